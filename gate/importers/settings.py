"""A config's keys that say how to run, not what to test."""

from typing import Any

from gate.importers.config import Config
from gate.importers.findings import number
from gate.importers.nunjucks import js_text
from gate.importers.providers import Provider
from gate.importers.tests import Test
from gate.suite.values import as_json
from gate.text import quote, quote_some

_READ = {"description", "providers", "targets", "prompts", "tests", "defaultTest", "scenarios", "env"}
_READ |= {"evaluateOptions", "commandLineOptions", "assertionTemplates", "$schema"}
_NOT_CARRIED = {
    "redteam": "gate generates no attacks. Import the file that `promptfoo redteam generate` writes.",
    "extensions": "gate has no hooks. Run that code before and after `gate run`.",
    "nunjucksFilters": "Apply the filters in a prompt function.",
}
_RUN_OPTIONS = {"maxConcurrency", "repeat", "delay", "timeoutMs", "grader"}
_TEST_OPTIONS = {"provider", "transform", "transformVars", "prefix", "suffix", "rubricPrompt", "factuality"}
_TEST_OPTIONS |= {"disableVarExpansion", "disableDefaultAsserts", "runSerially"}
_NO_EFFECT = {
    "cache",
    "showProgressBar",
    "share",
    "table",
    "verbose",
    "write",
    "output",
    "timeout",
    "timeoutMs",
}
_NO_EFFECT |= {"maxConcurrency", "progressBar", "maxEvalTimeMs", "disableConversationVar"}


def run_options(config: Config) -> dict[str, Any]:
    findings = config.findings
    for key, value in config.keys.items():
        if key in _NOT_CARRIED and value:
            findings.leave(config.at(key), f"`{key}`. {_NOT_CARRIED[key]}")
        elif key not in _READ:
            findings.ignored([key], "the config")
    if names := list(config.section("env")):
        findings.note(f"gate does not set the config's `env`. Set {quote_some(names, 20)} where it runs.")
    if (config.folder / ".env").exists():
        findings.note("gate does not load `.env`. Export its variables before a run.")
    options = {}
    for section in ("evaluateOptions", "commandLineOptions"):
        for key, value in as_json(config.section(section)).items():
            with findings.attempt(config.at(section, key), quote(key)):
                if key in _RUN_OPTIONS:
                    options[key] = value if key == "grader" else number(value, key)
                elif key == "envPath":
                    findings.note(f"gate does not load {quote(js_text(value))}. Export its variables first.")
                elif key in _NO_EFFECT:
                    findings.ignored([key], f"`{section}`")
                else:
                    findings.leave(config.at(section, key), f"{quote(key)}. gate has no counterpart.")
    return options


def task_options(
    config: Config, options: dict[str, Any], provider: Provider, tests: list[Test]
) -> dict[str, Any]:
    unread = {key: test.where for test in reversed(tests) for key in test.options if key not in _TEST_OPTIONS}
    for key, where in unread.items():
        if key in _NO_EFFECT:
            config.findings.ignored([key], "a test's `options`")
        else:
            config.findings.leave(where, f"the option {quote(key)}. gate has no counterpart.")
    found = {"concurrency": options.get("maxConcurrency"), "timeout": options.get("timeoutMs", 0) / 1000}
    if options.get("delay") or provider.delay:
        config.findings.note("`delay` became `concurrency: 1`. gate waits by itself when it is throttled.")
    if options.get("delay") or provider.delay or any(test.options.get("runSerially") for test in tests):
        found["concurrency"] = 1
    return {key: value for key, value in found.items() if value}
