"""junit.xml: a test case for each case, for GitLab, Jenkins and the like."""

from collections.abc import Iterator
from typing import NamedTuple

from gate.reports import score_wording, wording
from gate.reports.escape import one_line
from gate.reports.plain import explanation
from gate.reports.rerun import rerun_command
from gate.reports.score_wording import Grades, grades_of
from gate.reports.templating import template
from gate.reports.triage import cause, unpassed_scores
from gate.results.record import CaseResult, Run

TEXT_LIMIT = 1000
MESSAGE_LIMIT = 300
MOST_EXPLAINED = 1000  # later problems get only their message, so that the file stays small


class Problem(NamedTuple):
    element: str
    message: str
    body: str = ""


def render_junit(run: Run) -> str:
    properties = {
        "status": "no verdict" if wording.undecided_shard(run) else run.verdict.status,
        "reason": run.verdict.reason,
        "commit": run.commit or "",
        "model_calls": run.usage.calls,
        "input_tokens": run.usage.input_tokens,
        "output_tokens": run.usage.output_tokens,
        "cost_usd": "unknown" if run.usage.cost is None else f"{run.usage.cost:.6f}",
    }
    return template("junit.xml.j2").render(run=run, properties=properties, cases=_with_problems(run))


def _with_problems(run: Run) -> Iterator[tuple[CaseResult, Problem | None]]:
    explained, grade = 0, grades_of(run)
    for case in run.cases:
        if case.status == "pass":
            yield case, None
        elif case.status == "skipped":
            yield case, Problem("skipped", one_line(run.stopped or "not reached", MESSAGE_LIMIT))
        else:
            explained += 1
            body = _body(run, case, grade) if explained <= MOST_EXPLAINED else "See report.html."
            element = "error" if case.status == "error" else "failure"
            yield case, Problem(element, one_line(_message(case, grade), MESSAGE_LIMIT), body)


def _message(case: CaseResult, grade: Grades) -> str:
    if case.error and case.turns:
        return f"In {wording.failed_turn(case)}: {case.error}"
    if case.status == "error":
        return cause(case)
    results = (f"{score.scorer} {score_wording.result(score, grade)}" for score in unpassed_scores(case))
    return case.error or "; ".join(results)


def _body(run: Run, case: CaseResult, grade: Grades) -> str:
    lines = [f"{label}: {text}" for label, text in explanation(case, TEXT_LIMIT, grade)]
    if command := rerun_command(run, [case]):
        lines.append(f"Run again: {command}")
    return "\n".join(lines)
