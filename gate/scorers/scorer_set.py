"""Which scorers apply to which case, each named, checked and given its judges."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.providers.address import check_model
from gate.scorers.base import Scorer
from gate.scorers.code_digest import FileDigests, keep_baseline_digests
from gate.scorers.registry import SCORERS, build_scorer
from gate.scorers.templates import Templates, has_templates
from gate.suite.model_spec import ModelSpec
from gate.suite.schema import ScorerEntry, Suite
from gate.text import quote

_OF_A_TURN = ("expected", "expected_tools", "expected_sources", "baseline")


class Placed(NamedTuple):
    scorer: Scorer
    where: Where


class ScorerSet:
    def __init__(
        self,
        suite: Suite,
        judge_override: str | None = None,
        resolve: bool = True,
        cases: Sequence[Case] = (),
        baseline_code: Mapping[str, FileDigests] = {},
    ) -> None:
        """`cases` is the whole dataset. Without `resolve`, the scorers are only named, and cannot score."""
        self._suite, self._override, self._resolve = suite, judge_override, resolve
        self._baseline_code = baseline_code
        self._templates = Templates(cases)
        self._of_cases: dict[tuple[object, ...], Placed] = {}  # many cases write the same one
        self._templated: set[Where] = set()
        self.of_suite: list[Placed] = []
        for entry in suite.scorers:
            self.of_suite.append(self._build(entry, [scorer.name for scorer, _ in self.of_suite]))
        for scorer, where in self.of_suite:
            if scorer.only_if_named and cases and not any(_names(case, scorer) for case in cases):
                fix = f"Give some case `scorers: [{scorer.name}]`, or remove `only_if_named`."
                raise SetupError(f"no case names the scorer {quote(scorer.name)}", fix, where)

    @property
    def all(self) -> list[Placed]:
        return [*self.of_suite, *self._of_cases.values()]

    def for_turn(self, case: Case, number: int | None) -> list[Scorer]:
        """Those of the whole case, if it has no such turn. In a template, `input` is the user's message."""
        if not number or number > len(case.turns):
            return self.for_case(case)
        turn = replace(case.at_turn(number), input=case.turns[number - 1].input)
        return self.for_case(turn, self.optional_in(case, number))

    def optional_in(self, case: Case, number: int) -> list[str]:
        """The suite's scorers judge a turn before the last only if it has what they need, or names them."""
        entries = case.turns[number - 1].scorers
        return [
            scorer.name
            for scorer, _ in (self.of_suite if number < len(case.turns) else ())
            if not any(_is_name(entry, scorer) for entry in entries)
        ]

    def for_case(self, case: Case, optional: Collection[str] = ()) -> list[Scorer]:
        placed = list(self.of_suite)
        for entry in case.scorers:
            if not any(_is_name(entry, scorer) for scorer, _ in self.of_suite):
                taken = [scorer.name for scorer, _ in placed]
                key = (repr(entry.written), self._is_in_suite(entry.where), *taken)
                if key not in self._of_cases:
                    self._of_cases[key] = self._build(entry, taken)
                placed.append(self._of_cases[key])
        scorers = []
        for scorer, where in placed:
            may_pass_over = scorer.name in optional
            if not _applies(scorer, case) or (may_pass_over and _lacks_a_field(scorer, case)):
                continue
            try:
                scorers.append(
                    self._templates.fill(scorer, case, where) if where in self._templated else scorer
                )
            except SetupError:  # a wrong template is reported at the last turn
                if not may_pass_over:
                    raise
        # A comparison does not count, as it is left out where there is no baseline.
        if all(scorer.only_forbids(case) or scorer.compares for scorer in scorers):
            return [scorer.requiring_an_answer() for scorer in scorers]
        return scorers

    def _is_in_suite(self, where: Where) -> bool:
        return where.file == str(self._suite.file)

    def _build(self, entry: ScorerEntry, taken: list[str]) -> Placed:
        scorer, where = build_scorer(entry, taken), entry.where
        if not self._is_in_suite(where):
            if privilege := scorer.privilege():
                fix = (
                    "Move it to the suite, with a `name` and `only_if_named: true`, and write that name here."
                )
                raise SetupError(f"a scorer in a dataset file cannot {privilege}", fix, where)
        elif has_templates(scorer):
            self._templated.add(where)
        if scorer.only_if_named and not any(entry is each for each in self._suite.scorers):
            raise SetupError("a case's own scorer cannot be `only_if_named`", "Remove the option.", where)
        if scorer.name in taken:
            raise SetupError(
                f"two scorers are named {quote(scorer.name)}", "Give each its own `name`.", where
            )
        numbered = (f"{scorer.kind}-{number}" for number in range(2, len(taken) + 3))
        name = scorer.name or next(name for name in (scorer.kind, *numbered) if name not in taken)
        scorer = scorer.changed(name=name)
        if self._resolve:
            scorer = scorer.resolve(self._suite, self._override, where)
        if code := scorer.code():
            scorer = scorer.with_code(keep_baseline_digests(code, self._baseline_code))
        return Placed(scorer, where)

    def models(self) -> list[tuple[ModelSpec, Where]]:
        """The judges behind an API, each with the place that names it."""
        found: dict[str, tuple[ModelSpec, Where]] = {}
        for scorer, where in self.all:
            for judge in scorer.judges:
                if not judge.is_local and repr(judge) not in found:
                    place = self._suite.where("judge") if judge in self._suite.judge else where
                    found[repr(judge)] = judge, place
                    check_model(judge, place)
        return list(found.values())


def _is_name(entry: ScorerEntry, scorer: Scorer) -> bool:
    """A bare `contains` stays the built-in scorer, even where the suite has one of that name."""
    return entry.written == scorer.name and (scorer.name not in SCORERS or scorer.only_if_named)


def _names(case: Case, scorer: Scorer) -> bool:
    return any(_is_name(entry, scorer) for entry in case.scorers)


def _lacks_a_field(scorer: Scorer, case: Case) -> bool:
    return any(name in _OF_A_TURN and getattr(case, name) is None for name in scorer.needs())


def _applies(scorer: Scorer, case: Case) -> bool:
    if scorer.tags or scorer.only_if_named:
        return not set(scorer.tags).isdisjoint(case.tags) or _names(case, scorer)
    return True
