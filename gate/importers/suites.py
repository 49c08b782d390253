"""A promptfoo config as files: a suite for each prompt and provider, and their adapters."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from gate.importers.adapter import adapter_task, steps_around
from gate.importers.cases import Cases
from gate.importers.code import Checks, js_mistakes, support_files
from gate.importers.config import Config
from gate.importers.layout import arranged, as_yaml, cases_yaml, comment, needs_a_file
from gate.importers.nunjucks import js_text, names_in
from gate.importers.prompts import Prompt, is_selected, read_prompts
from gate.importers.providers import Provider, model_of, read_providers
from gate.importers.settings import run_options, task_options
from gate.importers.tasks import http_settings, model_task, url_task
from gate.importers.tests import Test, read_tests
from gate.importers.variables import Variables
from gate.text import as_text, dig, quote

CASES_FILE = "data/cases.yaml"
TITLE_LENGTH = 80


@dataclass
class Draft:
    name: str  # empty for the only suite
    keys: dict[str, Any]
    cases: Cases

    @property
    def file(self) -> str:
        return f"gate-{self.name}.yaml" if self.name else "gate.yaml"


class Conversion:
    def __init__(self, config: Config) -> None:
        self._config, self._findings = config, config.findings
        self._description = " ".join(js_text(config.keys.get("description")).split())
        self._options = run_options(config)
        self._providers, self._prompts = read_providers(config), read_prompts(config)
        self._tests = read_tests(config)
        if grader := self._options.get("grader"):
            self._tests = [replace(test, options=test.options | {"provider": grader}) for test in self._tests]
        self._variables = self._name_variables()
        self._checks = Checks()
        self._files: dict[str, str] = {}
        self._parses_output = False
        self.drafts = self._draft()
        # One syntax error would stop the whole file of checks from loading.
        sources = list(self._checks.javascript)
        if mistakes := {s: m for s, m in zip(sources, js_mistakes(sources), strict=True) if m}:
            self._checks = Checks()
            self._checks.mistakes = mistakes
            self.drafts = self._draft()

    def files(self) -> dict[str, str]:
        """Each one's text, by its path in the output folder."""
        rows = [[row for _, row in draft.cases.rows] for draft in self.drafts]
        are_alike = all(each == rows[0] for each in rows)
        found: dict[str, str] = {}
        for draft, own in zip(self.drafts, rows, strict=True):
            in_file = needs_a_file(own, is_shared=are_alike and len(rows) > 1)
            scorers, cases = arranged(draft.cases.scorers, own, in_file)
            keys = draft.keys | ({"scorers": scorers} if scorers else {})
            parts = [self._heading(), *(as_yaml({key: value}) for key, value in keys.items())]
            if in_file:
                path = CASES_FILE if are_alike else CASES_FILE.replace("cases", f"cases-{draft.name}")
                found[path] = found.get(path) or cases_yaml(cases)
            parts.append(f"dataset: {path}\n" if in_file else f"dataset:\n{cases_yaml(cases, '  ')}")
            found[draft.file] = "\n".join(parts)
        found |= self._files | self._checks.files() if found else {}
        return found | support_files(self._config, found, self._variables.renamed, self._parses_output)

    def _heading(self) -> str:
        lines = [f"Imported from {self._config.from_out(self._config.file)}."]
        if len(self._description) > TITLE_LENGTH:
            lines = [*textwrap.wrap(self._description, 100), *lines]
        if self._findings.left_over:
            lines += ["Not carried over:", *(f"- {each}" for each in self._findings.left_over)]
        return comment(lines)

    def _name_variables(self) -> Variables:
        providers, prompts = self._providers, self._prompts
        templates = [[p.template for p in prompts], [p.settings for p in providers if p.is_http]]
        has_code = any(p.is_code or p.transform or p.id.startswith("exec:") for p in providers)
        has_code |= any(p.code for p in prompts)
        has_code |= any(test.options.keys() & {"transform", "transformVars"} for test in self._tests)
        keeps_names = any(p.file for p in prompts) and not has_code and not any(p.is_http for p in providers)
        if names_in(templates[0]) - {"env"} and not (
            has_code or not self._tests or any(test.variables for test in self._tests)
        ):
            fix = "If its tests are given on the command line, name them in `tests`."
            self._findings.leave(self._config.at("prompts"), f"no test sets the prompt's variables. {fix}")
        if "_conversation" in names_in(templates):
            fix = "Write the conversation as one case with `turns`."
            self._findings.leave(self._config.at("prompts"), f"`_conversation`. {fix}")
        return Variables(
            self._tests, names_in(templates), None if has_code else as_text(templates), keeps_names
        )

    def _draft(self) -> list[Draft]:
        drafts, by_tests = [], dict[tuple[int, ...], Cases]()
        for name, provider, prompt in self._pairs():
            tests = [
                test
                for test in self._tests
                if is_selected(test.providers, provider.id, provider.label)
                and is_selected(test.prompts, prompt.label)
            ]
            if tests and (key := tuple(map(id, tests))) not in by_tests:
                by_tests[key] = Cases(self._config, self._checks, self._variables, tests)
            if tests and by_tests[key].rows:
                drafts.append(Draft(name, self._keys(name, provider, prompt, by_tests[key]), by_tests[key]))
        used = {number for key in by_tests for number in key}
        for test in self._tests if self._providers and self._prompts else ():
            if id(test) not in used:
                self._findings.leave(
                    test.where, "this test, as it names no prompt or provider of the config."
                )
        return drafts

    def _pairs(self) -> list[tuple[str, Provider, Prompt]]:
        providers = _distinct(
            [p.label or re.sub(r".*/|:(chat|messages)(?=:)", "", p.id) for p in self._providers], "provider"
        )
        prompts = _distinct([prompt.label for prompt in self._prompts], "prompt")
        return [
            ("-".join(filter(None, (first, second))), provider, prompt)
            for first, provider in zip(providers, self._providers, strict=True)
            for second, prompt in zip(prompts, self._prompts, strict=True)
            if is_selected(provider.prompts, prompt.label)
        ]

    def _keys(self, name: str, provider: Provider, prompt: Prompt, cases: Cases) -> dict[str, Any]:
        title = self._description if len(self._description) <= TITLE_LENGTH else ""
        keys: dict[str, Any] = {"name": f"{title} ({name})" if title and name else title}
        provider = replace(provider, settings=provider.settings | prompt.settings)
        with self._findings.attempt(provider.where, f"the provider {quote(provider.id)}"):
            tests = [test for test, _ in cases.rows]
            keys["task"] = self._task(name, provider, prompt, cases, tests)
            keys["task"] |= task_options(self._config, self._options, provider, tests)
        if cases.is_judged:
            judge = cases.judge or self._default_judge()
            keys["judge"] = judge["model"] if len(judge) == 1 else judge
        keys |= {"threshold": "100%", "repeats": self._options.get("repeat")}
        return {key: value for key, value in keys.items() if value and (key, value) != ("repeats", 1)}

    def _task(self, name: str, provider: Provider, prompt: Prompt, cases: Cases, tests: list[Test]) -> Any:
        config, task = self._config, None
        steps = steps_around(config, provider, cases.rows)
        if steps or prompt.code or provider.is_code or provider.id.startswith(("exec:", "echo")):
            pass
        elif provider.is_http:
            task = url_task(config, http_settings(config, provider), prompt, tests, self._variables)
        else:
            model = model_of(config, provider)
            forms = (
                dig(model, "params", "response_format", "type"),
                dig(model, "params", "text", "format", "type"),
            )
            # promptfoo gives assertions a structured answer as an object.
            if "json_schema" not in forms or not (self._checks.python or len(self._providers) > 1):
                task = model_task(config, model, prompt, tests, self._variables)
                self._parses_output |= "json_schema" in forms
        if task is None:
            task, files = adapter_task(config, name, provider, prompt, tests, steps)
            self._files |= files
        return task

    def _default_judge(self) -> dict[str, str]:
        is_anthropic = all(provider.id.startswith("anthropic") for provider in self._providers)
        model = "claude-haiku-5-5" if is_anthropic else "gpt-6-luna"
        self._findings.note(f"The config names no grader that gate can call, so the judge is {model}.")
        return {"model": model}


def _distinct(labels: list[str], noun: str) -> list[str]:
    """A part of a file's name for each. One alone needs none."""
    slugs = ["-".join(re.findall("[a-z0-9]+", label.lower()))[:40].strip("-") or noun for label in labels]
    counts = Counter(slugs)
    numbered = [slug if counts[slug] == 1 else f"{slug}-{at}" for at, slug in enumerate(slugs, 1)]
    return numbered if len(labels) > 1 else [""] * len(labels)
