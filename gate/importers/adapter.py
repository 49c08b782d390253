"""A prompt and provider as a short program, where the task needs the team's code or promptfoo's rules."""

import shlex
from typing import Any

from gate.errors import SetupError
from gate.importers.code import FOLDER, js_file, js_function, js_mistakes, literal
from gate.importers.config import Code, Config
from gate.importers.nunjucks import PLAIN_NAME, is_template, js_text, names_in, needs_nunjucks, texts_in
from gate.importers.prompts import Prompt
from gate.importers.providers import Provider, model_of
from gate.importers.tasks import http_settings
from gate.importers.tests import FileVariable, Test

Rows = list[tuple[Test, dict[str, Any]]]

_PYTHON_TASK = '''"""Calls the promptfoo provider for each case."""

from promptfoo_support import {imports}

PROMPT = {prompt}
OPTIONS = {options}

if __name__ == "__main__":
    serve({provider}, PROMPT, OPTIONS)
'''


def steps_around(config: Config, provider: Provider, rows: Rows) -> dict[str, str]:
    """What promptfoo did before and after the provider, as the options of the adapter's `serve`."""
    steps, tests = {}, [test for test, _ in rows]
    files = {v["from_file"] for test in tests for v in test.variables.values() if isinstance(v, FileVariable)}
    if scripts := [code for file in sorted(files) if (code := config.code(file))]:
        calls = (
            f"python({literal(f'{c}:get_var')})" if c.is_python else f"fromFile({literal(str(c))})"
            for c in scripts
        )
        table = "".join(
            f"    {literal(code.path)}: {call},\n" for code, call in zip(scripts, calls, strict=True)
        )
        steps["scripts"] = f"{{\n{table}  }}"
    if source := _per_test(config, rows, "transformVars", "transform_vars", "vars"):
        steps["transformVars"] = source
    for key in ("prefix", "suffix"):
        if len(texts := {js_text(test.options.get(key)) for test in tests}) > 1:
            config.findings.leave(config.at("tests"), f"a `{key}` that differs by test. Make it a variable.")
        elif text := texts.pop():
            steps[key] = literal(text)
    transforms = [js_function(config, provider.transform, "output, context")] if provider.transform else []
    transforms += filter(None, [_per_test(config, rows, "transform", "transform", "output")])
    if transforms:
        steps["transforms"] = f"[{', '.join(transforms)}]"
    assertions = [each for test in tests for each, _ in (*test.defaults, *test.assertions)]
    sources = list(
        {js_text(each["contextTransform"]): None for each in assertions if "contextTransform" in each}
    )
    if len(sources) > 1:
        config.findings.leave(config.where, "each `contextTransform` but the first. A reply has one context.")
    if sources:
        steps["context"] = js_function(config, sources[0], "output, context")
    elif any(js_text(each.get("type")).startswith("context-") for each in assertions) and (
        steps or any("var_context" in row for _, row in rows)
    ):
        steps["context"] = "(output, context) => context.vars.context"
    return steps


def _per_test(config: Config, rows: Rows, option: str, field: str, subject: str) -> str | None:
    """Where the tests differ, each case names its function in `field`."""
    written = [test.options.get(option) for test, _ in rows]
    sources = [each and js_function(config, each, f"{subject}, context") for each in written]
    if len(set(sources)) == 1:
        return sources[0] or None
    names: dict[str, str] = {}
    for (_, row), source in zip(rows, sources, strict=True):
        if source:
            row[field] = names.setdefault(source, f"{field}_{len(names) + 1}")
    table = "".join(f"    {name}: {source},\n" for source, name in names.items())
    return f"perCase({literal(field)}, {{\n{table}  }})"


def adapter_task(
    config: Config, name: str, provider: Provider, prompt: Prompt, tests: list[Test], steps: dict[str, str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The task, and its file."""
    name = f"task_{name}".rstrip("_").replace("-", "_")
    code = config.code(provider.id.removeprefix("python:")) if provider.is_code else None
    if "pythonExecutable" in provider.settings:
        config.findings.note(
            "`pythonExecutable` is left out. Activate that environment, so that it is `python3`."
        )
    if code and code.is_python and not code.function:
        code = code._replace(function="call_api")
    options = {"id": provider.id, "config": provider.settings} | (
        {"label": provider.label} if provider.label else {}
    )
    if code and code.is_python and not steps and _is_plain(prompt, provider, tests):
        path = f"{FOLDER}/promptfoo_{name}.py"
        text = (
            f"read({literal(config.from_config(prompt.file))})" if prompt.file else literal(prompt.template)
        )
        source = _PYTHON_TASK.format(
            imports="read, serve" if prompt.file else "serve",
            prompt=text,
            options="{\n" + "".join(f"    {key!r}: {value!r},\n" for key, value in options.items()) + "}",
            provider=literal(str(code)),
        )
        return {"command": f"python3 {path}", "protocol": "jsonl"}, {path: source}
    parts = {
        "prompt": _prompt(config, prompt),
        "provider": _provider(config, provider, code, options),
    } | steps
    body = "serve({\n" + "".join(f"  {key}: {source},\n" for key, source in parts.items()) + "});"
    if mistake := js_mistakes([body])[0]:
        raise SetupError(f"a transform is not valid JavaScript: {mistake}", "Mend it, and import again.")
    if any(map(needs_nunjucks, texts_in([prompt.template, provider.settings.get("body")]))):
        config.findings.note(
            "A template has logic, which the adapter needs `npm install nunjucks` to fill in."
        )
    path = f"{FOLDER}/{name}.cjs"
    return {"command": f"node {path}", "protocol": "jsonl"}, {path: js_file("The suite's task.", body)}


def _is_plain(prompt: Prompt, provider: Provider, tests: list[Test]) -> bool:
    """Python's adapter fills in names and no more."""
    if not isinstance(prompt.template, str) or is_template(PLAIN_NAME.sub("", prompt.template)):
        return False
    values = (test.variables.get(name, "") for name in names_in(prompt.template) for test in tests)
    files = (v for test in tests for v in test.variables.values() if isinstance(v, FileVariable))
    are_plain = all(isinstance(value, str | int | FileVariable) for value in values)
    return are_plain and all(file.is_text for file in files) and not names_in(provider.settings)


def _prompt(config: Config, prompt: Prompt) -> str:
    if prompt.code and prompt.code.is_python:
        if not prompt.code.function:
            raise SetupError(
                f"the prompt `{prompt.code}` is a script", "Name a function in it, after a colon."
            )
        return f"python({literal(str(prompt.code))})"
    if prompt.code:
        return f"fromFile({literal(str(prompt.code))})"
    if prompt.file and prompt.file.suffix not in (".yaml", ".yml"):
        return f"() => read({literal(config.from_config(prompt.file))})"
    if prompt.file:
        config.copied(prompt.file)
    source = literal(prompt.template, "  ")
    return f"() => ({source})" if isinstance(prompt.template, dict) else f"() => {source}"


def _provider(config: Config, provider: Provider, code: Code | None, options: dict[str, Any]) -> str:
    if code and code.is_python:
        return f"(prompt, context) => python({literal(str(code))})(prompt, {literal(options, '  ')}, context)"
    if code:
        return f"custom({literal(str(code))}, {literal(options, '  ')})"
    if provider.id == "echo":
        return "echo"
    if provider.id.startswith("exec:"):
        try:
            words = shlex.split(provider.id.removeprefix("exec:"))
        except ValueError as error:
            raise SetupError(f"its command cannot be read: {error}") from error
        return f"exec({literal(words)}, {literal(options, '  ')})"
    if not provider.is_http:
        return f"model({literal(model_of(config, provider), '  ')})"
    settings = http_settings(config, provider)
    reader = settings.pop("transformResponse", None)
    reader = f", {js_function(config, reader, 'json, text, context')}" if reader else ""
    return f"http({literal(settings, '  ')}{reader})"
