"""Runs Python scorers for `function_workers.py`.

This file runs in the user's own Python, so it uses only the standard library of Python 3.8.
"""

from __future__ import annotations

import sys

del sys.path[0]  # this file's folder

import functools  # noqa: E402
import inspect  # noqa: E402
import json  # noqa: E402
import math  # noqa: E402
import os  # noqa: E402
import re  # noqa: E402
import runpy  # noqa: E402
import traceback  # noqa: E402
from typing import Any  # noqa: E402

OUTPUT_NAMES = ("answer", "response", "text", "actual", "actual_output", "prediction", "completion")
# Functions are found, and their results made into JSON, as a task's are.
LOADING = runpy.run_path(os.path.join(os.path.dirname(__file__), "..", "tasks", "python_loading.py"))


def names_of(case: dict[str, Any]) -> dict[str, Any]:
    return {"input": None, "tags": [], **dict.fromkeys(OUTPUT_NAMES, case["output"]), **case, "case": case}


def evaluate(expression: Any, case: dict[str, Any]) -> Any:
    result = eval(expression, {"json": json, "math": math, "re": re, **names_of(case)})
    return bool(result) if result is None or isinstance(result, re.Match) else result


def call(function: Any, case: dict[str, Any]) -> Any:
    """Give it the fields that its parameters name. `case`, or a lone other name, gets them all."""
    parameters, fields = LOADING["get_parameters"](function), names_of(case)
    required = [each for each in parameters if each.default is each.empty and each.kind != each.VAR_KEYWORD]
    if len(required) == 1 and required[0].name not in fields:
        return function(case)
    named = {each.name: fields[each.name] for each in parameters if each.name in fields}
    takes_the_rest = any(each.kind == each.VAR_KEYWORD for each in parameters)
    return function(**{**(case if takes_the_rest else {}), **named})


@functools.lru_cache(maxsize=None)
def load(code: str, is_expression: bool) -> Any:
    if is_expression:
        return functools.partial(evaluate, compile(code, "<expression>", "eval"))
    return functools.partial(call, LOADING["load"](code))


@functools.lru_cache(maxsize=None)
def event_loop() -> Any:
    """One for the worker's life, as clients that the code keeps are bound to it."""
    import asyncio

    return asyncio.new_event_loop()


def describe(error: Exception) -> str:
    """The type and message come first, as a report may show only the start."""
    if isinstance(error, LOADING["Missing"]):
        return f"cannot be found: {error}. Modules are looked for in the suite's folder first."
    ours = re.compile(r"\bimportlib\b|(function|python)_worker\.py$")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not ours.search(frame.filename)]
    return f"raised {type(error).__name__}: {error}\n{''.join(traceback.format_list(frames[-5:]))}"


def answer(request: dict[str, Any], answers: Any) -> Any:
    try:
        scorer = load(request["code"], request["isExpression"])
    finally:
        print("loaded", file=answers, flush=True)
    result = request["fields"] and scorer(request["fields"])
    return event_loop().run_until_complete(result) if inspect.isawaitable(result) else result


def main() -> None:
    sys.path.insert(0, os.getcwd())
    with os.fdopen(3, "rb") as requests, os.fdopen(4, "w") as answers:
        for line in requests:
            try:
                text = json.dumps({"result": answer(json.loads(line), answers)}, default=LOADING["plain"])
            except Exception as error:
                text = json.dumps({"error": describe(error)})
            print(text, file=answers, flush=True)


if __name__ == "__main__":
    main()
