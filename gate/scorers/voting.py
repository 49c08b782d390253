"""One voting rule for second opinions, panels and repeats."""

from collections.abc import Sequence
from statistics import fmean

from gate.scorers.score import Score, Vote


def majority(votes: Sequence[bool | None], max_votes: int) -> bool | None:
    """Passing takes more than half of `max_votes`. None where missing votes could change the result."""
    if 2 * votes.count(True) > max_votes:
        return True
    return False if 2 * (max_votes - votes.count(False)) <= max_votes else None


def count_votes(scorer: str, votes: list[Vote], max_votes: int) -> Score:
    passed = majority([vote.passed for vote in votes], max_votes)
    cast = [vote for vote in votes if vote.error is None]
    split = len({vote.passed for vote in cast}) > 1
    if passed is None:
        error = next(vote.error for vote in votes if vote.error)
        return Score(scorer=scorer, votes=votes, split=split, error=error)
    winners = sorted((vote for vote in cast if vote.passed == passed), key=lambda vote: vote.score or 0)
    typical = winners[(len(winners) - 1) // 2]
    stated = [vote.confidence for vote in winners if vote.confidence is not None]
    share = len(winners) / len(cast)
    return Score(
        scorer=scorer,
        score=typical.score,
        passed=passed,
        rationale=typical.rationale,
        confidence=round(fmean(stated or [1]) * share, 4) if stated or len(cast) > 1 else None,
        verdict=typical.verdict,
        unsupported=typical.unsupported,
        votes=votes,
        split=split,
    )
