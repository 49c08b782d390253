"""A failing case as plain text, for the terminal and junit.xml."""

from collections.abc import Iterator

from gate.reports import wording
from gate.reports.causes import diff_lines, title
from gate.reports.escape import one_line
from gate.reports.excerpt import crash, excerpts
from gate.reports.score_wording import Grades, result, shown_votes, vote_result
from gate.reports.triage import unpassed_scores
from gate.results.record import CaseResult
from gate.text import clip

MOST_ITEMS = 10  # scorers or claims
MOST_DIFFERENCES = 3


def explanation(case: CaseResult, limit: int, grade: Grades) -> Iterator[tuple[str, str]]:
    """Labelled texts, not yet escaped."""
    yield from ((label, text or "(empty)") for label, text in excerpts(case, limit))
    if evidence := wording.evidence(case):
        yield "Evidence", evidence
    if case.error:
        yield "Task failed" if case.status == "fail" else "Error", crash(case.error, limit)
    for difference in case.differences[:MOST_DIFFERENCES]:
        yield "Cause", "\n".join([f"{title(difference)}:", *diff_lines(difference, limit // 2, 4)])
    for score in unpassed_scores(case)[:MOST_ITEMS]:
        why = clip(score.error or score.rationale, limit)
        yield one_line(score.scorer, 80), result(score, grade) + (f": {why}" if why else "")
        for claim in score.unsupported[:MOST_ITEMS]:
            yield "Unsupported", clip(claim, limit)
        if votes := shown_votes(score):
            results = (f"{clip(vote.judge, 80)}: {vote_result(score, vote, grade)}" for vote in votes)
            yield "Votes", "; ".join(results)
