"""What a person is asked to decide: the same thing as the judge."""

from functools import cached_property

from gate.dataset.case import Case
from gate.dataset.loader import load_cases
from gate.masking import look_up
from gate.review.queue import Item
from gate.runner.secrets import suite_secrets
from gate.scorers.scorer_set import ScorerSet
from gate.scorers.templates import has_templates
from gate.suite.schema import Suite
from gate.tasks.registry import build_task


class Questions:
    """A run does not record a scorer's criteria, so they come from the suite."""

    def __init__(self, suite: Suite) -> None:
        self._suite, self._secrets = suite, suite_secrets(suite)
        self._scorer_set = ScorerSet(suite, resolve=False)

    def __call__(self, item: Item) -> str:
        scorers = {scorer.name: scorer for scorer, _ in self._scorer_set.of_suite}
        is_shared = item.score.scorer in scorers and not has_templates(scorers[item.score.scorer])
        if not is_shared and (case := look_up(item.case.id, self._cases)):
            scorers |= {scorer.name: scorer for scorer in self._scorer_set.for_turn(case, item.score.turn)}
        if item.score.scorer not in scorers:
            return "Should this output pass? The suite no longer has this scorer."
        return self._secrets.mask(scorers[item.score.scorer].question_for_people())

    @cached_property
    def _cases(self) -> dict[str, Case]:
        return {
            case.id: case for case in load_cases(self._suite, build_task(self._suite).reads_other_fields())
        }
