"""A judge's verdict beside a person's label."""

from dataclasses import dataclass

from gate.dataset.label_parser import Opinion
from gate.results.record import CaseResult
from gate.scorers.score import Score

NO_VERDICT = "error"
_PREFERRED = {"win": "output", "tie": "tie", "loss": "baseline"}


@dataclass(slots=True)
class LabelledVerdict:
    result: CaseResult
    score: Score
    opinion: Opinion

    def classes(self, three_way: bool = False) -> tuple[str, str]:
        """What the person and the judge said, as a cell of the confusion table."""
        if not (three_way or self.opinion.preference):
            return _outcome(self.opinion.passed), _outcome(self.score.passed)
        judge = NO_VERDICT
        if self.score.passed is not None:
            judge = _PREFERRED.get(self.score.verdict or "") or _side(self.score.passed)
        if self.opinion.preference:
            return self.opinion.preference, judge
        # A plain pass or fail does not say whether it was a tie.
        return judge if self.opinion.passed == self.score.passed else _side(self.opinion.passed), judge

    @property
    def agreed(self) -> bool:
        person, judge = self.classes()
        return person == judge

    @property
    def miss(self) -> bool:
        return self.score.passed is True and not self.opinion.passed

    @property
    def false_alarm(self) -> bool:
        return self.score.passed is False and self.opinion.passed


def _outcome(passed: bool | None) -> str:
    return NO_VERDICT if passed is None else "pass" if passed else "fail"


def _side(passed: bool) -> str:
    return "output" if passed else "baseline"
