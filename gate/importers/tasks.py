"""A prompt and provider as gate's own `model` or `url` task, where that sends what promptfoo sent."""

import re
from contextlib import suppress
from typing import Any

from gate.dataset.builder import CaseBuilder
from gate.dataset.columns import Row
from gate.errors import SetupError
from gate.importers.config import Config
from gate.importers.findings import expect
from gate.importers.nunjucks import (
    fill,
    is_template,
    js_text,
    map_texts,
    names_in,
    rename,
    texts_in,
    with_variables,
)
from gate.importers.prompts import Prompt, includes_files, parsed
from gate.importers.providers import Provider
from gate.importers.tests import FileVariable, Test
from gate.importers.variables import Variables
from gate.suite.schema import Suite
from gate.tasks.model import ModelTask, TextFile
from gate.tasks.prompted import Prompt as FilledPrompt
from gate.text import as_text, is_chat

_HTTP_KEYS = {"url", "method", "headers", "body", "queryParams", "transformResponse", "responseParser"}
_PATH = re.compile(r"json\??\.((?:\w+|\??\.\w+|(?:\?\.)?\[\d+\])+?);?")
# gate gives a scorer the output as text, where promptfoo may give an object.
_USES_AN_OBJECT = re.compile(
    r"file://|providerResponse|(typeof |stringify\(|[^=!]= ?)output\b(?!\.)|output\[|output\??\."
    r"(?!length|includes|to(Lower|Upper)Case|trim|split|match|(starts|ends)[wW]ith|replace|indexOf|lower|strip)"
)


def model_task(
    config: Config, model: dict[str, Any], prompt: Prompt, tests: list[Test], variables: Variables
) -> dict[str, Any] | None:
    # promptfoo's assertions read tool calls as the output.
    if includes_files(prompt) or model.get("params", {}).keys() & {"tools", "functions"}:
        return None
    written = rename(prompt.template, variables.fields)
    suite = Suite(file=config.file, name="", dataset=None, task=model)
    with suppress(SetupError, ValueError):
        source = TextFile(file=config.from_config(prompt.file)) if prompt.file else written
        filled = FilledPrompt(ModelTask(model="any", prompt=source), suite)
        rows = [Row(variables.of(test), test.where) for test in tests]
        builder = CaseBuilder(rows, {}, suite, shows_other_fields=True)
        for test, row in zip(tests, rows, strict=True):
            sent = fill(prompt.template, test.variables)
            sent = parsed(sent) if isinstance(sent, str) else sent
            sent = sent if is_chat(sent) else [{"role": "user", "content": as_text(sent)}]
            if map_texts(sent, str.strip) != map_texts(filled.messages(builder.build(row)), str.strip):
                return None
        if not _uses_files(prompt.template, tests):
            return model | {"prompt": {"file": config.from_out(prompt.file)} if prompt.file else written}
    return None


def http_settings(config: Config, provider: Provider) -> dict[str, Any]:
    settings = {key: value for key, value in provider.settings.items() if key in _HTTP_KEYS}
    for key in sorted(provider.settings.keys() - _HTTP_KEYS):
        if key in ("maxRetries", "timeout", "timeoutMs", "stateful", "tokenEstimation"):
            config.findings.ignored([key], "an `http` provider")
        else:
            config.findings.leave(provider.where, f"`{key}` of an `http` provider. gate has no counterpart.")
    settings = {"url": provider.id} | settings
    if js_text(settings["url"]) in ("http", "https"):
        raise SetupError("it has no `url`", "Write the suite's `task` by hand.")
    if "responseParser" in settings:
        settings.setdefault("transformResponse", settings.pop("responseParser"))
    if "body" in settings:
        body = config.with_files(settings["body"])
        if isinstance(body, str):  # `{{ name | dump }}` writes the quotes itself
            quoted = parsed(re.sub(r"(?<=[:\[,])\s*\{\{\s*(\w+)\s*\|\s*dump\s*\}\}", r'"{{ \1 }}"', body))
            body = body if isinstance(quoted, str) else quoted
        settings["body"] = body
    return settings


def url_task(
    config: Config, settings: dict[str, Any], prompt: Prompt, tests: list[Test], variables: Variables
) -> dict[str, Any] | None:
    path = _PATH.fullmatch(js_text(settings.get("transformResponse")).strip())
    body, headers = settings.get("body"), expect(settings.get("headers"), dict, "headers")
    is_json_post = isinstance(body, dict | list) and js_text(settings.get("method", "POST")).upper() == "POST"
    if not path or not is_json_post or settings.get("queryParams") or _reads_objects(tests):
        return None
    if "prompt" in names_in(body):
        if prompt.file or not isinstance(prompt.template, str):
            return None
        body = map_texts(body, lambda text: re.sub(r"\{\{\s*prompt\s*\}\}", lambda _: prompt.template, text))
    used = names_in(body)
    # promptfoo sends a number as text, and text that holds JSON as data.
    values = [test.variables.get(name) for test in tests for name in used]
    if not used or not all(isinstance(value, str) and parsed(value) is value for value in values):
        return None
    if any(is_template(re.sub(r"\{\{\s*\w+\s*\}\}", "", text)) for text in texts_in(body)):
        return None
    if names_in([settings["url"], headers]) - {"env"}:
        return None
    task = {
        "url": with_variables(js_text(settings["url"]), config),
        "headers": {
            name: with_variables(js_text(value), config)
            for name, value in headers.items()
            if (name.lower(), value) != ("content-type", "application/json")
        },
        "body": rename(body, variables.fields),
        "output": path[1].replace("?.[", "[").replace("?.", "."),
    }
    if any(map(is_template, texts_in([task["url"], task["headers"]]))):
        return None
    return {key: value for key, value in task.items() if value}


def _uses_files(template: Any, tests: list[Test]) -> bool:
    used = names_in(template)
    return any(isinstance(test.variables.get(name), FileVariable) for test in tests for name in used)


def _reads_objects(tests: list[Test]) -> bool:
    return any(
        _USES_AN_OBJECT.search(as_text(assertion.get("value")))
        if js_text(assertion.get("type")).endswith(("javascript", "python"))
        else assertion.get("transform")
        for test in tests
        for assertion, _ in (*test.defaults, *test.assertions)
    )
