"""The sentences about one score and its votes. They may hold users' text: each report escapes them."""

import re
from collections.abc import Callable

from gate.reports.wording import rounded_down
from gate.results.record import Run
from gate.scorers.registry import scorer_class
from gate.scorers.score import Score, Vote

MOST_VOTES = 20
SHORTEST_REPEAT = 20  # characters; a shorter quotation reads better than a reference to it
_VOTES = {True: "pass", False: "fail", None: "no verdict"}

Grades = Callable[[str, str], str]  # from a scorer's name and a verdict to the words for it


def grades_of(run: Run) -> Grades:
    kinds = {info.name: info.type for info in run.suite.scorers}
    return lambda scorer, verdict: scorer_class(kinds.get(scorer, "")).grade(verdict)


def result(score: Score, grade: Grades) -> str:
    """What follows a scorer's name."""
    turn = f" in turn {score.turn}" if score.turn else ""
    if score.passed is None:
        return f"gave no verdict{turn}"
    word = ("passed" if score.passed else "failed") + turn
    if score.human:
        votes = [vote.passed for vote in score.votes if vote.passed is not None]
        overruled = 2 * votes.count(not score.passed) > len(votes)
        return f"{word} by a person's label{', overriding the judge' if overruled else ''}"
    details = [
        grade(score.scorer, score.verdict) if score.verdict else "",
        f"score {rounded_down(score.score)}" if score.score is not None else "",
        f"{len(score.votes)} votes agree" if _confirmed(score) else "",
        "on a second opinion" if score.overturned else "",
        _doubt(score) if score.needs_look else "",
    ]
    return f"{word} ({', '.join(filter(None, details))})".removesuffix(" ()")


def _doubt(score: Score) -> str:
    if score.split or score.confidence is None:
        return "split vote" if score.split else "needs a look"
    return f"confidence only {rounded_down(score.confidence)}"


def without_repeats(rationale: str, shown: list[tuple[str, str]]) -> str:
    """A quotation of a whole text that is already shown gives way to that text's label."""
    for label, text in reversed(shown):
        bare = text.strip().rstrip(".")
        if len(text) >= SHORTEST_REPEAT and bare in rationale:
            name = f"the {label.partition(' (')[0].lower()}".replace("the expected", "the expected answer")
            rationale = re.sub(rf'["“‘]{re.escape(bare)}\.?["”’]', f"({name})", rationale)
    # A heading such as "Weakest claim:" adds nothing once its quotation is gone.
    return re.sub(r"(?<=[.”)]) [A-Z][a-z ]{1,20}: \(the [a-z ]+\)", "", rationale)


def claims_to_list(score: Score, shown: list[tuple[str, str]]) -> list[str]:
    """The unsupported claims that neither the rationale quotes nor a whole shown text is."""
    whole = {text.strip(" .") for _, text in shown}
    return [
        claim
        for claim in score.unsupported
        if (bare := claim.strip(" .")) not in whole and bare not in score.rationale
    ]


def shown_votes(score: Score) -> list[Vote]:
    """Votes that only repeat the score are left out, unless a person overruled them."""
    informative = score.human or (len(score.votes) > 1 and not _confirmed(score))
    return score.votes[:MOST_VOTES] if informative else []


def _confirmed(score: Score) -> bool:
    """One judge was asked again and gave the same verdict."""
    return len(score.votes) > 1 and len({(vote.judge, vote.verdict, vote.error) for vote in score.votes}) == 1


def vote_result(score: Score, vote: Vote, grade: Grades) -> str:
    """What follows a judge's name."""
    verdict = f" ({grade(score.scorer, vote.verdict)})" if vote.verdict else ""
    return f"{_VOTES[vote.passed]}{verdict}{', order changed the vote' if vote.order_mattered else ''}"
