"""How each tool is given the same work, and how its result is read. Only the command is timed."""

import json
import shutil
import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from harness import HERE, JUDGED, MODEL, Json, statuses, write_jsonl, write_suite

Command = list[str | Path]
RUBRIC = "The answer is polite and on topic."


@dataclass
class Work:
    folder: Path
    cases: list[Json]
    url: str
    concurrency: int | None  # None: the tool's default settings
    cache: bool
    app: LiveApp | None = None


@dataclass
class LiveApp:
    """apps/model_app.py, in the form in which a tool is given it."""

    form: str  # async, plain, shared, url or model
    model_url: str
    service_url: str

    @property
    def function(self) -> str:
        return "answer" if self.form in ("plain", "shared") else "answer_async"


@dataclass
class Contender(ABC):
    home: Path

    @abstractmethod
    def prepare(self, work: Work) -> Command:
        """Write the tool's input files and return its command."""

    @abstractmethod
    def passed(self, work: Work) -> int:
        """The number of cases that have all their verdicts, and only passing ones."""

    @abstractmethod
    def version(self) -> str: ...


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()


def package_version(venv: Path, package: str) -> str:
    return output_of(
        venv / "bin/python", "-c", f"import importlib.metadata as m; print(m.version({package!r}))"
    )


class Gate(Contender):
    """Always writes its cache and all four reports."""

    def prepare(self, work: Work) -> Command:
        cases = ({"input": case["input"]} for case in work.cases) if work.app else work.cases
        write_jsonl(work.folder / "cases.jsonl", cases)
        tuning = {"judge": {"model": MODEL, "concurrency": work.concurrency}} if work.concurrency else {}
        if app := work.app:
            task: Json = {
                "url": {"url": app.service_url},
                "model": {"model": MODEL, "base_url": app.model_url},
                "shared": {"python": "model_app:answer", "shared": True},
            }.get(app.form, {"python": f"model_app:{app.function}"})
            task |= {"interpreter": str(self.home.with_name("python"))} if "python" in task else {}
            tuning |= {"task": task, "scorers": [{"rubric": RUBRIC}]}
        write_suite(work.folder, **JUDGED | tuning)
        return [self.home, "run", "--out", "out"]

    def passed(self, work: Work) -> int:
        return statuses(work.folder / "out").count("pass")

    def version(self) -> str:
        return output_of(self.home, "--version").split()[-1]


class Autoevals(Contender):
    def prepare(self, work: Work) -> Command:
        write_jsonl(work.folder / "cases.jsonl", work.cases)
        at_once = work.concurrency or len(work.cases)
        return [self.home / "bin/python", HERE / "peers/run_autoevals.py", MODEL, str(at_once)]

    def passed(self, work: Work) -> int:
        return int((work.folder / "passed.txt").read_text())

    def version(self) -> str:
        return package_version(self.home, "autoevals")


class PydanticEvals(Autoevals):
    def prepare(self, work: Work) -> Command:
        assert work.app
        write_jsonl(work.folder / "cases.jsonl", work.cases)
        shutil.copy(HERE / "peers/run_pydantic_evals.py", work.folder)
        function = "ask_service" if work.app.form == "url" else work.app.function
        return [
            self.home / "bin/python",
            "run_pydantic_evals.py",
            MODEL,
            RUBRIC,
            function,
            str(work.concurrency or 0),
        ]

    def version(self) -> str:
        return package_version(self.home, "pydantic-evals")


class Inspect(Contender):
    def prepare(self, work: Work) -> Command:
        write_jsonl(work.folder / "cases.jsonl", work.cases)
        shutil.copy(HERE / "peers/inspect_task.py", work.folder)
        command: Command = [
            self.home / "bin/inspect",
            "eval",
            "inspect_task.py@" + ("judge_an_app" if work.app else "judge_recorded_outputs"),
            "--model",
            f"openai/{MODEL}",
        ]
        if app := work.app:
            command += ["-T", f"function={'ask_service' if app.form == 'url' else app.function}"]
            command += ["-T", f"rubric={RUBRIC}"]
        if work.concurrency:
            command += ["--max-connections", str(work.concurrency), "--display", "none", "--no-log-realtime"]
        return [*command, "--cache", "1D"] if work.cache else command

    def passed(self, work: Work) -> int:
        return int(output_of(self.home / "bin/python", "inspect_task.py", folder=work.folder))

    def version(self) -> str:
        return package_version(self.home, "inspect-ai")


class Promptfoo(Contender):
    def prepare(self, work: Work) -> Command:
        tests = (
            {
                "vars": {"query": case["input"], "context": case["context"], "expected": case["expected"]},
                "providerOutput": case["output"],
            }
            for case in work.cases
        )
        write_jsonl(work.folder / "tests.jsonl", tests)
        judge = {"id": f"openai:chat:{MODEL}", "config": {"apiBaseUrl": work.url}}
        checks = [
            {"type": "context-faithfulness", "threshold": 0.5},
            {"type": "factuality", "value": "{{expected}}"},
        ]
        config = {
            "prompts": ["{{query}}"],
            "providers": ["echo"],
            "tests": "file://tests.jsonl",
            "sharing": False,
            "defaultTest": {"options": {"provider": judge}, "assert": checks},
        }
        if app := work.app:
            write_jsonl(work.folder / "tests.jsonl", ({"vars": {"query": c["input"]}} for c in work.cases))
            request = {"method": "POST", "body": {"input": "{{prompt}}"}, "transformResponse": "json.output"}
            python = {"pythonExecutable": str(self.home.with_name("pydantic-evals") / "bin/python")}
            provider = {
                "url": {"id": app.service_url, "config": request},
                "model": {"id": f"openai:chat:{MODEL}", "config": {"apiBaseUrl": app.model_url}},
            }.get(app.form, {"id": f"file://model_app.py:{app.function}_for_promptfoo", "config": python})
            config["providers"] = [provider]
            checks[:] = [{"type": "llm-rubric", "value": RUBRIC}]
        (work.folder / "promptfooconfig.json").write_text(json.dumps(config))
        command: Command = [self.home / "node_modules/.bin/promptfoo", "eval", "--no-share", "-o", "out.json"]
        if work.concurrency:
            command += ["-j", str(work.concurrency), "--no-table", "--no-progress-bar", "--no-write"]
            command += [] if work.cache else ["--no-cache"]
        return command

    def passed(self, work: Work) -> int:
        rows = json.loads((work.folder / "out.json").read_bytes())["results"]["results"]
        parts = ((row.get("gradingResult") or {}).get("componentResults") or [] for row in rows)
        return sum([part["pass"] for part in checks] == [True] * (1 if work.app else 2) for checks in parts)

    def version(self) -> str:
        return str(json.loads((self.home / "node_modules/promptfoo/package.json").read_bytes())["version"])


PEERS: dict[str, type[Contender]] = {
    "autoevals": Autoevals,
    "pydantic-evals": PydanticEvals,
    "inspect": Inspect,
    "promptfoo": Promptfoo,
}
