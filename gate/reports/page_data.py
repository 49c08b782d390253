"""What the dashboard needs beside the run, worked out by the same functions as the comment.

Cases are named by their index in the run, and only those that need an entry have one.
"""

import re
from collections import defaultdict
from typing import Any

from gate.reports import causes, rerun, wording
from gate.reports.score_wording import grades_of
from gate.reports.triage import Triage, triage
from gate.results.record import CaseResult, Rule, Run
from gate.text import clip, plural, quote, quote_some


def page_data(run: Run) -> dict[str, Any]:
    found = triage(run)
    index = {case.id: number for number, case in enumerate(run.cases)}
    return {
        "rules": _rules(run),
        "remarks": _remarks(run),
        "worst_first": list(dict.fromkeys(index[case.id] for case in _worst_first(run, found))),
        "needs_look": [index[case.id] for case in found.doubtful],
        "causes": [f"{plural(len(cause.ids), 'case')}: {clip(cause.text, 300)}" for cause in found.causes],
        "caveats": wording.caveats(run),
        "significance": wording.significance(run),
        "shared_causes": [
            f"{len(group.cases):,} regressions {group.claim}: {quote_some([case.id for case in group.cases])}"
            for group in causes.group_by_cause(found.regressed)[0]
        ],
        "differences": {
            number: [[causes.title(each), causes.diff_lines(each, 1000, 20)] for each in case.differences]
            for number, case in enumerate(run.cases)
            if case.differences
        },
        "failed_turns": {
            number: words for number, case in enumerate(run.cases) if (words := wording.failed_turn(case))
        },
        "evidence": _evidence(run),
        "grades": _grades(run),
        "command": _command(run),
    }


def _rules(run: Run) -> list[dict[str, Any]]:
    """Broken, then undecided, then those that hold."""
    rules = sorted(run.verdict.rules, key=lambda rule: (False, None, True).index(rule.holds))
    return [
        {"holds": rule.holds, "text": rule.text, "view": None if rule.holds else _view(run, rule)}
        for rule in rules
    ]


def _view(run: Run, rule: Rule) -> dict[str, str]:
    """The filters that list the cases which break a rule, or leave it undecided."""
    if rule.kind == "max_regressions" and rule.holds is False:
        return {"change": "regressed"}
    if rule.kind == "scorer":
        return {}
    view, cases = {}, run.cases
    if rule.kind == "critical":
        view, cases = {"critical": "1"}, [case for case in cases if case.critical]
    if rule.kind == "tag":
        tag = next((tag for tag in run.suite.thresholds if quote(tag) in rule.text), "")
        view, cases = {"tag": tag}, [case for case in cases if tag in case.tags]
    present = {case.status for case in cases}
    wanted = ("fail",) if rule.holds is False else ("error", "skipped", "fail")
    return view | {"status": next((status for status in wanted if status in present), "")}


def _remarks(run: Run) -> list[str]:
    """What the verdict's reason says apart from the rules."""
    rest = run.verdict.reason
    for rule in run.verdict.rules:
        rest = rest.replace(rule.text, "")
    return [part for part in rest.split("; ") if part and not re.fullmatch(r"[\d,]+ more rules?", part)]


def _worst_first(run: Run, found: Triage) -> list[CaseResult]:
    failed, errors, skipped = (
        [c for c in run.cases if c.status == name] for name in ("fail", "error", "skipped")
    )
    failures = found.regressed + found.failed + found.still_failing + failed
    return failures + errors + found.doubtful + found.flaky + skipped


def _evidence(run: Run) -> dict[str, list[int]]:
    """The sentences that show a case to have changed or to be flaky, each with its cases."""
    cases = defaultdict(list)
    for number, case in enumerate(run.cases):
        if sentence := wording.flakiness(case) if case.flaky else wording.evidence(case):
            cases[sentence].append(number)
    return cases


def _grades(run: Run) -> dict[str, dict[str, str]]:
    """By scorer, the words for each verdict that occurs in the run."""
    scores = (score for case in run.cases for attempt in (case, *case.attempts) for score in attempt.scores)
    given = dict.fromkeys(
        (score.scorer, verdict)
        for score in scores
        for verdict in (score.verdict, *[vote.verdict for vote in score.votes])
        if verdict
    )
    grade = grades_of(run)
    grades: dict[str, dict[str, str]] = defaultdict(dict)
    for scorer, verdict in given:
        grades[scorer][verdict] = grade(scorer, verdict)
    return grades


def _command(run: Run) -> dict[str, Any]:
    """The parts of the re-run command, so that those which cases share are sent once."""
    return {
        "start": rerun.command_start(run.suite.path),
        "quoted": {
            number: option
            for number, case in enumerate(run.cases)
            if (option := rerun.case_option(case)) != f" --case {case.id}"
        },
        "end": rerun.command_end(run, with_baseline=False),
        "baseline_end": rerun.command_end(run, with_baseline=True),
        "needs_baseline": [number for number, case in enumerate(run.cases) if rerun.needs_baseline(case)],
    }
