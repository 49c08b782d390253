"""One of promptfoo's assertions as one of gate's scorers."""

import ast
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gate.errors import SetupError
from gate.importers.code import NAME, Checks, js_function, literal
from gate.importers.config import Config, is_file
from gate.importers.findings import expect, number
from gate.importers.nunjucks import dump, js_text, texts_in
from gate.importers.text_checks import built_in, expression
from gate.text import quote

Scorer = dict[str, Any]  # the kind comes first; options may stand beside it

JUDGED = {
    "llm-rubric": "rubric",
    "model-graded-closedqa": "rubric",
    "is-refusal": "rubric",
    "g-eval": "geval",
    "factuality": "factuality",
    "model-graded-factuality": "factuality",
    "answer-relevance": "relevancy",
    "context-faithfulness": "faithfulness",
    "context-recall": "context_recall",
    "context-relevance": "context_precision",
}
_INSTEAD = {
    "tool-call-f1": "Use `tool_calls`.",
    "moderation": "Use a `rubric`.",
    "select-best": "Use `gate rank`, or `pairwise`.",
}
_RUBRIC_PASS = 0.75


def kind_of(assertion: dict[str, Any]) -> tuple[str, bool]:
    """Its type, and whether it is negated."""
    written = expect(assertion.get("type"), str, "type")
    return written.removeprefix("not-"), written.startswith("not-")


class Assertions:
    def __init__(self, config: Config, checks: Checks) -> None:
        self._config, self._checks = config, checks

    def scorer(self, assertion: dict[str, Any], hint: str, expects: Callable[[str], None]) -> Scorer:
        """`hint` names any code that is written. `expects` sets the case's `expected`."""
        (kind, negated), value = kind_of(assertion), assertion.get("value")
        threshold = assertion.get("threshold")
        threshold = None if threshold is None else number(threshold, "threshold")
        if is_file(value) and (code := self._config.code(value)):
            hint = code.function or Path(code.path).stem
        if assertion.get("transform") or kind in ("javascript", "assert-set"):
            return self._checks.add_js(self.javascript(assertion), hint)
        if kind == "python":
            return self._checks.add_python(self._python(assertion), hint)
        if kind == "is-json" and not negated and is_file(value) and value.endswith(".json"):
            return {"json_schema": {"schema": self._config.from_out(self._config.find(value))}}
        value = self._config.with_files(value)
        if kind in JUDGED:
            return self._judged(kind, value, threshold, negated, expects)
        if found := built_in(kind, value, negated) or (not negated and _measure(kind, value, threshold)):
            return found
        # These cannot throw and need no adapter, so they can stand in the suite.
        source = expression(kind, value, "output")
        if source and "parsed(" not in source and _is_sound(kind, value):
            return {"javascript": f"!({source})" if negated else source}
        return self._checks.add_js(self.javascript(assertion), f"{assertion['type']} {hint}")

    def javascript(self, assertion: dict[str, Any]) -> str:
        (kind, negated), value = kind_of(assertion), assertion.get("value")
        if kind == "assert-set":
            parts = [expect(part, dict, "assert") for part in expect(assertion.get("assert"), list, "assert")]
            return self.weighted(assertion.get("threshold"), parts)
        if kind == "javascript":
            function = js_function(self._config, js_text(value), "output, context")
        elif kind == "python" and is_file(value) and (code := self._config.code(value)):
            function = f"python({literal(str(code) if code.function else f'{code}:get_assert')})"
        elif source := expression(kind, self._config.with_files(value), "asText(output)"):
            function = f"(output) => {source}"
        elif source := self._without_counterpart(kind, assertion):
            function = source
            if kind == "similar":
                assertion = {"threshold": 0.75} | {k: v for k, v in assertion.items() if v is not None}
        elif assertion.get("transform"):
            raise SetupError("this type cannot have a `transform`", "Move it to the test's `options`.")
        else:
            raise SetupError("gate has no such scorer", _INSTEAD.get(kind, "Write a scorer of your own."))
        options = {
            key: dump(assertion[key]) for key in ("threshold", "config") if assertion.get(key) is not None
        }
        if negated:
            options["not"] = "true"
        if assertion.get("transform"):
            options["transform"] = js_function(self._config, assertion["transform"], "output, context")
        listed = ", ".join(f"{key}: {source}" for key, source in options.items())
        return f"assertion({function}, {{ {listed} }})" if options else f"assertion({function})"

    def _without_counterpart(self, kind: str, assertion: dict[str, Any]) -> str | None:
        value, threshold = self._config.with_files(assertion.get("value")), assertion.get("threshold")
        if kind == "levenshtein":
            most = 5 if threshold is None else number(threshold, "threshold")
            return f"withinEdits({literal(js_text(value))}, {most})"
        if kind == "similar":
            model = js_text(assertion.get("provider") or "openai:embedding:text-embedding-3-large")
            if not model.startswith("openai:embedding"):
                raise SetupError("only OpenAI's embeddings are carried over", "Use `factuality`, or `rouge`.")
            self._config.findings.note(
                "`similar` calls OpenAI's embeddings on each run, with OPENAI_API_KEY."
            )
            return f"similarity({dump(texts_in(value))}, {literal(model.rpartition(':')[2])})"
        if kind == "contains-json" and not value:
            return "containsJson()"
        if kind not in ("contains-json", "is-json", "is-valid-openai-tools-call"):
            return None
        self._config.findings.note(f"`{kind}` checks a schema in the adapter, which needs `npm install ajv`.")
        if kind == "is-json":
            return f"(output) => fits({literal(value)})(JSON.parse(asText(output)))"
        return f"containsJson(fits({literal(value)}))" if kind == "contains-json" else "validCalls()"

    def weighted(self, threshold: Any, parts: list[dict[str, Any]]) -> str:
        try:
            pairs = [
                f"[{number(part.get('weight', 1), 'weight')}, {self.javascript(part)}]," for part in parts
            ]
        except SetupError as error:
            cause = "gate takes a weighted mean only of text checks and JavaScript"
            raise SetupError(cause, "Each assertion must now pass by itself.") from error
        return "\n  ".join([f"weighted({number(threshold, 'threshold')}, [", *pairs]) + "\n])"

    def _python(self, assertion: dict[str, Any]) -> str:
        options = {key: assertion[key] for key in ("threshold", "config") if assertion.get(key) is not None}
        options |= {"negated": True} if kind_of(assertion)[1] else {}
        listed = "".join(f", {key}={value!r}" for key, value in options.items())
        source = js_text(assertion.get("value")).strip()
        if is_file(source) and (code := self._config.code(source)):
            reference = str(code) if code.function else f"{code}:get_assert"
            return f"{NAME} = assertion(from_file({literal(reference)}){listed})"
        body = source if "\n" in source or source.startswith("return ") else f"return {source}"
        function = f"def {NAME}(output, context):\n{textwrap.indent(body, '    ')}"
        try:
            ast.parse(function.replace(NAME, "check"))
        except (SyntaxError, ValueError) as error:
            raise SetupError(f"it is not valid Python: {error.args[0]}") from error
        return f"{function}\n\n\n{NAME} = assertion({NAME}{listed})" if listed else f"@assertion\n{function}"

    def _judged(
        self, kind: str, value: Any, threshold: float | None, negated: bool, expects: Callable[[str], None]
    ) -> Scorer:
        name, note = JUDGED[kind], self._config.findings.note
        note(f"`{kind}` became `{name}`, which has gate's own prompt and scale. Compare their verdicts once.")
        if kind == "is-refusal":
            return {name: f"The output {'does not refuse' if negated else 'refuses'} the request."}
        if name in ("rubric", "geval"):
            if not value:
                raise SetupError("it has no criteria")
            criteria = (
                [js_text(item) for item in value] if isinstance(value, list) else js_text(value).strip()
            )
            scorer: Scorer = {name: f"This is not true of the output: {criteria}" if negated else criteria}
            # `llm-rubric` needs the grader's own pass as well as the threshold.
            if name == "geval" or (threshold or 0) > _RUBRIC_PASS:
                scorer["min_score"] = 0.7 if threshold is None else threshold
            return scorer
        if negated:
            raise SetupError(f"`{name}` cannot be negated", "Use a `rubric`.")
        if name in ("factuality", "context_recall"):
            expects(js_text(value))
        if name == "factuality":
            return {name: {"scores": {"A": 1}}}  # promptfoo accepts a part of the expected answer
        if threshold is not None:
            note(
                f"The `threshold` of {quote(kind)} is on another scale, so `{name}` keeps its own pass mark."
            )
        return {name: None}


def _is_sound(kind: str, value: Any) -> bool:
    """A wrong pattern goes to the file of checks, whose syntax is checked."""
    try:
        return kind != "regex" or (
            "(?" not in re.sub(r"\(\?[:=!<]", "", str(value)) and bool(re.compile(str(value)))
        )
    except re.error:
        return False


def _measure(kind: str, value: Any, threshold: float | None) -> Scorer | None:
    if kind == "latency":
        return {"latency": {"max_seconds": number(threshold, "threshold") / 1000}}
    if kind == "cost":
        return {"cost": {"max_dollars": number(threshold, "threshold")}}
    if kind == "rouge-n":
        return {
            "rouge": {
                "value": value,
                "variant": "rouge1",
                "min_score": 0.75 if threshold is None else threshold,
            }
        }
    if kind == "bleu":
        return {"bleu": {"value": value, "min_score": 0.5 if threshold is None else threshold}}
    return None
