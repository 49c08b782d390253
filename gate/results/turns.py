"""One turn of a live conversation, seen as a case of its own. Pure functions of the record."""

from dataclasses import replace

from gate.results.record import Attempt, CaseResult, in_turn
from gate.text import conversation


def at_turn(case: CaseResult, attempt: Attempt, number: int) -> CaseResult:
    """Its input is the conversation up to there. Turns count from 1."""
    *earlier, turn = turns = attempt.turns[:number]
    before = case.before
    if before:
        before = replace(before, output=next(iter(before.answers[number - 1 :]), None))
    return replace(
        case,
        input=conversation([each.input for each in turns], [each.output for each in earlier]),
        expected=turn.expected,
        baseline=case.baseline if number == len(case.input) else None,
        output=turn.output,
        output_digest=turn.output_digest,
        context=turn.context,
        trace=turn.trace,
        scores=[score for score in attempt.scores if score.turn == number],
        before=before,
        turns=[],
    )


def failed_turns(attempt: Attempt) -> list[int]:
    """Those that failed or have no verdict."""
    if attempt.turns and attempt.turns[-1].output is None:
        return [len(attempt.turns)]
    return sorted({score.turn for score in attempt.scores if score.turn and not score.passed})


def turns_to_show(case: CaseResult, most: int) -> list[int]:
    """The turns that explain a case's result. Those that changed since the baseline are chosen first."""
    changed = {evidence.scorer for evidence in case.evidence}
    notable = [score.turn for score in case.scores if score.needs_look or score.human]
    news = [each.turn for each in case.scores if in_turn(each.scorer, each.turn) in changed]
    news += [each.turn for each in case.scores if each.scorer in changed and not each.passed]
    chosen = dict.fromkeys(filter(None, [*news, *failed_turns(case), *notable]))
    return sorted(list(chosen)[:most]) or [len(case.turns)]
