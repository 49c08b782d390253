"""The cases and scorers of one suite."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from gate.errors import SetupError, Where
from gate.importers.assertions import JUDGED, Assertions, Scorer, kind_of
from gate.importers.code import Checks, read_from_context
from gate.importers.config import Config, listed
from gate.importers.findings import expect, number
from gate.importers.nunjucks import (
    PLAIN_NAME,
    fill,
    is_template,
    js_text,
    map_texts,
    names_in,
    rename,
    texts_in,
)
from gate.importers.providers import model_of, read_provider
from gate.importers.tests import FileVariable, Located, Test
from gate.importers.variables import Variables
from gate.text import dig, quote

_KEYS = {"type", "value", "threshold", "weight", "metric", "provider", "config", "transform", "assert"}
_KEYS |= {"contextTransform", "rubricPrompt"}
_TAKE_TEMPLATES = ("contains", "not_contains", "exact", "rubric", "geval")


class Cases:
    def __init__(self, config: Config, checks: Checks, variables: Variables, tests: list[Test]) -> None:
        self._config, self._checks, self._variables = config, checks, variables
        self._assertions, self._findings = Assertions(config, checks), config.findings
        self.judge: Any = None  # the grader that the first judged assertion names
        self.is_judged = False
        self.scorers: list[Scorer] = []
        rows = [(test, self._row(test, id)) for test, id in zip(tests, _ids(tests), strict=True)]
        found = [self._scorers(test, row) for test, row in rows]
        for index, (assertion, _) in enumerate(tests[0].defaults):
            self._share(assertion, [scorers.get(index) for scorers in found], tests, index, found)
        self.rows: list[tuple[Test, dict[str, Any]]] = []
        for (test, row), scorers in zip(rows, found, strict=True):
            own = list(scorers.values())
            if not own and not self.scorers:
                if any(each.get("weight") != 0 for each, _ in (*test.defaults, *test.assertions)):
                    self._findings.leave(test.where, "this test, as none of its assertions was carried over.")
                    continue
                self._findings.note("A test with no assertion now checks that the answer is not empty.")
                own = [{"regex": r"\S", "name": "answers"}]
            self.rows.append((test, row | {"scorers": own} if own else row))

    def _row(self, test: Test, id: str | None) -> dict[str, Any]:
        row = ({"id": id} if id else {}) | self._variables.of(test)
        for name in self._variables.cut_for_the_task(test):
            text = f"{quote(name)} has a key such as `expected`, which gate keeps from the task"
            if name in self._variables.prompted:
                self._findings.leave(test.where, f"a part of the prompt: {text}. Rename that key.")
            else:
                self._findings.note(f"The variable {text}. Assertions still get it.")
        if tags := texts_in([test.metadata.get("category"), test.metadata.get("tags")]):
            row["tags"] = tags
        return row | {"metadata": test.metadata} if test.metadata else row

    def _scorers(self, test: Test, row: dict[str, Any]) -> dict[Any, Scorer]:
        """Those of `defaultTest` are under their positions in it."""
        written, found = [*test.defaults, *test.assertions], dict[Any, Scorer]()
        if test.threshold is not None and written:
            with self._findings.attempt(test.where, "this test's `threshold`"):
                if len(written) == 1 and kind_of(written[0][0])[0] in JUDGED:
                    written = [({"threshold": test.threshold} | written[0][0], written[0][1])]
                elif number(test.threshold, "threshold") < 1:
                    parts = [self._filled(assertion, test) for assertion, _ in written]
                    source = self._assertions.weighted(test.threshold, parts)
                    return {"all": self._checks.add_js(source, test.description)}
        for index, (assertion, where) in enumerate(written):
            for part, each in enumerate(_flattened(assertion)):
                key = index if index < len(test.defaults) and each is assertion else (index, part)
                with self._findings.attempt(where, f"the assertion {quote(js_text(each.get('type')))}"):
                    if each.get("weight") == 0:
                        self._findings.note("Assertions with `weight: 0` are left out. They never fail.")
                    else:
                        found[key] = self._scorer((each, where), test, row, index < len(test.defaults))
        return found

    def _scorer(self, located: Located, test: Test, row: dict[str, Any], is_default: bool) -> Scorer:
        assertion, where = located
        self._findings.ignored(assertion.keys() - _KEYS, "an assertion")
        metric = js_text(fill(assertion.get("metric"), test.variables))
        hint = metric or ("all cases" if is_default else test.description)
        scorer = self._assertions.scorer(self._filled(assertion, test), hint, partial(_expect, row))
        if not scorer.keys() & {"javascript", "json_schema"}:  # gate would fill in these braces
            scorer = map_texts(
                scorer, lambda text: f"{{% raw %}}{text}{{% endraw %}}" if is_template(text) else text
            )
        if kind_of(assertion)[0] in JUDGED:
            self._set_judge(scorer, test.options | assertion, where)
        return scorer | {"name": metric} if metric else scorer

    def _filled(self, assertion: dict[str, Any], test: Test) -> dict[str, Any]:
        if isinstance(assertion.get("assert"), list):
            return assertion | {
                "assert": [self._filled(expect(a, dict, "assert"), test) for a in assertion["assert"]]
            }
        value, variables = assertion.get("value"), dict(test.variables)
        if kind_of(assertion)[0] in JUDGED:
            value = self._config.with_files(value)
        if isinstance(value, dict):
            return assertion
        if (kind := kind_of(assertion)[0]) in ("javascript", "python") and isinstance(value, str):
            value = read_from_context(value, variables, is_python=kind == "python")
        for name in names_in(value):
            if isinstance(variables.get(name), FileVariable):
                variables[name] = self._config.with_files(f"file://{variables[name]['from_file']}")
            elif name not in variables and (name == "env" or test.options.get("transformVars")):
                raise SetupError(f"it uses {quote(name)}, which is not known before a run")
        return assertion | {"value": fill(value, variables)}

    def _set_judge(self, scorer: Scorer, options: dict[str, Any], where: Where) -> None:
        for key in options.keys() & {"rubricPrompt", "factuality"}:
            fix = "gate's judges have their own prompts. Add to them with a scorer's `instructions`."
            self._findings.leave(self._config.where, f"`{key}`. {fix}")
        judge = None
        if written := dig(options, "provider", "text") or options.get("provider"):
            place = where if written != dig(self._config.keys, "defaultTest", "options", "provider") else None
            with self._findings.attempt(place := place or self._config.at("defaultTest"), "the grader"):
                judge = model_of(self._config, read_provider(self._config, written, place), is_judge=True)
        if not self.is_judged:
            self.is_judged, self.judge = True, judge
        elif judge and judge != self.judge:
            scorer["judge"] = judge

    def _share(
        self, assertion: dict[str, Any], each: list[Any], tests: list[Test], index: int, found: list[Any]
    ) -> None:
        """Moves a default assertion from the cases to the suite, if one scorer can stand for all."""
        if not all(each):
            return
        shared = each[0] if all(scorer == each[0] for scorer in each) else None
        if (used := names_in(assertion.get("value"))) and used <= self._variables.fields.keys():
            shared = self._as_template(assertion, each, tests, used) or shared
        if shared:
            self.scorers.append(shared)
            for scorers in found:
                del scorers[index]

    def _as_template(
        self, assertion: dict[str, Any], each: list[Any], tests: list[Test], used: set[str]
    ) -> Any:
        kind = next(iter(each[0]))
        if kind not in _TAKE_TEMPLATES or any(
            is_template(PLAIN_NAME.sub("", t)) for t in texts_in(assertion)
        ):
            return None
        template = each[0] | self._assertions.scorer(assertion, "", lambda _: None)
        for test, scorer in zip(tests, each, strict=True):
            are_texts = all(
                isinstance(test.variables.get(name), str) and test.variables[name] for name in used
            )
            if not are_texts or fill(template, test.variables) != scorer:
                return None
        return rename(template, self._variables.fields)


def _flattened(assertion: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A set with no threshold asks only that each of its assertions passes."""
    if assertion.get("type") == "assert-set" and assertion.get("threshold") in (None, 1):
        for part, _ in listed(assertion.get("assert"), Where("")):
            yield from _flattened(part if isinstance(part, dict) else {"type": js_text(part)})
    else:
        yield assertion


def _expect(row: dict[str, Any], answer: str) -> None:
    if not answer or row.setdefault("expected", answer) != answer:
        raise SetupError("a case has one `expected` answer, and this is empty or another", "Use a `rubric`.")


def _ids(tests: list[Test]) -> Iterator[str | None]:
    """With no description, gate derives an id from the case's fields, if they tell it from the others."""
    alike, seen = Counter(repr(test.variables) for test in tests), Counter[str]()
    for position, test in enumerate(tests, 1):
        if not test.description and test.variables and alike[repr(test.variables)] == 1:
            yield None
            continue
        id = test.description or f"test {position}"
        seen[id] += 1
        yield id if seen[id] == 1 else f"{id} #{seen[id]}"
