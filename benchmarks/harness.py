"""What the benchmarks share: the simulated judge, the cases, a stopwatch and a table."""

import argparse
import contextlib
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HERE = Path(__file__).resolve().parent
MODEL = "gpt-4o-mini"
JUDGED: Json = {"judge": MODEL, "scorers": ["faithfulness", "factuality"]}
VOCABULARY = (
    "the plan covers a refund of each order within thirty days when customer support confirms that "
    "an invoice was paid and shipping to the regional warehouse is complete for annual accounts"
)


@dataclass
class Simulator:
    url: str

    @property
    def env(self) -> dict[str, str]:
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "sk-simulated-key"}

    def stats(self) -> Json:
        return self._call("stats", None)

    def reset(self) -> None:
        self._call("reset", b"")

    def _call(self, path: str, body: bytes | None) -> Json:
        with urllib.request.urlopen(self.url.removesuffix("v1") + path, body) as reply:
            stats: Json = json.load(reply)
        return stats


@contextlib.contextmanager
def running(*command: str | Path) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def simulator(options: str = "") -> Iterator[Simulator]:
    with running(sys.executable, HERE / "judge_sim.py", "--lifetime", "7200", *options.split()) as process:
        assert process.stdout
        yield Simulator(process.stdout.readline().strip())


def refusals(stats: Json) -> int:
    return int(stats["by_status"].get("429", 0))


def rag_case(number: int) -> Json:
    """A 300-word context, a 30-word expected answer and a recorded 60-word output."""
    rng, words = random.Random(number), VOCABULARY.split()

    def text(sentences: int) -> str:
        return " ".join(" ".join(rng.choices(words, k=15)).capitalize() + "." for _ in range(sentences))

    question = f"What does policy {number} say about refunds?"
    return {"input": question, "context": text(20), "expected": text(2), "output": text(4)}


def short_case(number: int) -> Json:
    answer = f"Order {number} ships in {number % 9 + 2} days."
    return {
        "id": f"case-{number}",
        "input": f"When does order {number} ship?",
        "context": f"{answer} Returns are free.",
        "expected": answer,
        "output": answer,
    }


def write_jsonl(file: Path, rows: Iterable[Json]) -> None:
    with file.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(row) + "\n" for row in rows)


def write_suite(folder: Path, **keys: Any) -> Path:
    file = folder / "gate.yaml"
    file.write_text(json.dumps({"dataset": "cases.jsonl", **keys}, indent=1), "utf-8")
    return file


def statuses(out: Path) -> list[str]:
    """Each case's status in the run that gate wrote to this folder, if it wrote one."""
    file = out / "run.json"
    return [case["status"] for case in json.loads(file.read_bytes())["cases"]] if file.exists() else []


@dataclass
class Timing:
    exit_code: int
    seconds: float
    peak_mb: int | None  # of the largest process; None if it was stopped at the limit
    output: str

    @property
    def stopped(self) -> bool:
        return self.exit_code == -signal.SIGKILL

    def __str__(self) -> str:
        return f"over {self.seconds:.0f}" if self.stopped else f"{self.seconds:.2f}"


def timed(command: Sequence[str | Path], folder: Path, env: dict[str, str], limit: float) -> Timing:
    """Run a command in a clean environment, and stop it after `limit` seconds."""
    log, memory = folder / "output.txt", folder / "peak_kb.txt"
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"} | env
    with log.open("w") as output:
        start = time.monotonic()
        # Under GNU time, because a direct child's peak memory starts at this process's own.
        process = subprocess.Popen(
            ["time", "--quiet", "--format=%M", f"--output={memory}", *command],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

        def stop() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(limit, stop)  # wait(timeout) polls, which would round the time up
        timer.start()
        try:
            exit_code = process.wait()
            seconds = time.monotonic() - start
        finally:
            timer.cancel()
            stop()
    peak_kb = memory.read_text().strip()
    return Timing(
        exit_code, seconds, int(peak_kb) // 1024 if peak_kb else None, log.read_text(errors="replace")
    )


def isolate() -> None:
    """Start this script again in a network namespace that has only loopback."""
    if "BENCHMARK_ISOLATED" not in os.environ:
        command = ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv]
        os.execvpe("unshare", command, os.environ | {"BENCHMARK_ISOLATED": "1"})
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Refusing to run: this namespace has more than loopback.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def timing_parser(description: str | None, choices: Iterable[str]) -> argparse.ArgumentParser:
    """The options of both timing scripts."""
    names = list(choices)

    def program(text: str) -> Path:
        if not (found := shutil.which(text)):
            raise argparse.ArgumentTypeError(f"no such program: {text}")
        return Path(found).absolute()

    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--gate", type=program, default="gate", metavar="PATH", help="the gate command (default: on PATH)")
    add("--only", nargs="+", choices=names, default=names, help="what to run (default: all)")
    add("--scale", type=float, default=1, help="multiplies the number of cases, for a quick trial")
    add("--keep", type=Path, metavar="DIR", help="keep each run's files and output under this folder")
    return parser


@contextlib.contextmanager
def workspace(name: str, keep: Path | None) -> Iterator[Path]:
    """A new, empty folder."""
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        yield Path(tempfile.mkdtemp(prefix=f"{name}-", dir=keep)).absolute()
    else:
        with tempfile.TemporaryDirectory(prefix=f"{name}-") as folder:
            yield Path(folder)


def print_row(*cells: object) -> None:
    texts = ("" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells)
    print("| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))
