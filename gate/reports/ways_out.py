"""The ways to turn a red run green: only those that would."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from gate.dataset.labels import labels_file
from gate.reports import rerun
from gate.reports.escape import fence, shell_word
from gate.reports.triage import Triage, unpassed_scores
from gate.results.record import CaseResult, Run
from gate.results.verdict import Tally
from gate.review.accept import label_line, obstacle

MOST_RERUN = 10  # cases in the command that runs them again
MOST_EXCUSED = 30  # cases that a person is offered to accept or mark
MOST_LABEL_CHARACTERS = 12_000
NOTE, REASON = "WHY IT IS RIGHT", "WHY IT MAY FAIL"

_KNOWN_FAILURE = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), f'"known_failure": {json.dumps(REASON)},'),
    **dict.fromkeys((".yaml", ".yml"), f"known_failure: {REASON}"),
}


class Branch(NamedTuple):
    """The pull request's own, on GitHub."""

    repository_url: str
    name: str

    def editor(self, path: str, line: int | None = None, exists: bool = True) -> str | None:
        if ".." in path.split("/"):  # a fork's record could point outside the repository
            return None
        start = f"{self.repository_url}/{'edit' if exists else 'new'}/{quote(self.name)}"
        path = quote(path, errors="replace")
        return f"{start}/{path}{f'#L{line}' if line else ''}" if exists else f"{start}?filename={path}"


@dataclass(slots=True)
class WaysOut:
    rerun: str | None = None
    accept: str | None = None
    label_lines: str = ""
    labels_path: str = ""
    labels_url: str | None = None
    known: list[tuple[CaseResult, str | None]] = field(default_factory=list)  # each with its editor
    known_lines: list[str] = field(default_factory=list)


def ways_out(run: Run, found: Triage, branch: Branch | None) -> WaysOut:
    """For a red run."""
    failing = found.regressed + found.failed + found.still_failing or found.flaky
    news = found.regressed + found.failed + [case for case in found.still_failing if case.critical]
    ways = WaysOut(rerun=rerun.rerun_command(run, (news or failing)[:MOST_RERUN]) if failing else None)
    if run.shard:
        return ways
    if accepted := _fewest_to_accept(run, found):
        _offer_labels(ways, run, accepted, branch)
    if len(found.regressed) <= MOST_EXCUSED and _turns_green(run, found.regressed, _as_known_failure):
        ways.known = [
            (case, branch.editor(case.file, case.line) if branch else None) for case in found.regressed
        ]
        lines = (_KNOWN_FAILURE.get(Path(case.file).suffix.lower()) for case in found.regressed)
        ways.known_lines = list(dict.fromkeys(filter(None, lines)))
    return ways


def _fewest_to_accept(run: Run, found: Triage) -> list[CaseResult]:
    critical = [case for case in found.failed + found.still_failing if case.critical]
    later = ([case for case in cases if not case.critical] for cases in (found.failed, found.still_failing))
    for cases in accumulate([found.regressed + critical, *later]):
        judged = list(islice((case for case in cases if _judge_decided(run, case)), MOST_EXCUSED + 1))
        if len(judged) > MOST_EXCUSED:
            break
        if _turns_green(run, judged, _as_passed):
            return judged
    return []


def _judge_decided(run: Run, case: CaseResult) -> bool:
    scores = unpassed_scores(case)
    return all(score.votes and not score.human for score in scores) and obstacle(run, case) is None


def _as_passed(case: CaseResult) -> CaseResult:
    return replace(case, status="pass", change="same", attempts=[])


def _as_known_failure(case: CaseResult) -> CaseResult:
    return replace(case, known_failure=REASON, change="same")


def _turns_green(run: Run, cases: list[CaseResult], mend: Callable[[CaseResult], CaseResult]) -> bool:
    if not cases or any(
        rule.holds is not True and rule.kind not in Tally.KINDS for rule in run.verdict.rules
    ):
        return False
    mended = [mend(case) if any(case is each for each in cases) else case for case in run.cases]
    return Tally.of(replace(run, cases=mended)).status() == "pass"


def _offer_labels(ways: WaysOut, run: Run, cases: list[CaseResult], branch: Branch | None) -> None:
    suite, ids = Path(run.suite.path), [case.id for case in cases]
    if not suite.name or sum(map(len, ids)) + len(run.suite.path) > rerun.LONGEST:
        return
    options = f"--note {shell_word(NOTE)}" + (
        rerun.option("--run", run.suite.path) if str(suite) != "gate.yaml" else ""
    )
    names = " ".join(map(shell_word, ids))
    ways.accept = (
        f"gate accept {options} -- {names}"
        if any(name.startswith("-") for name in ids)
        else f"gate accept {names} {options}"
    )
    lines = "\n".join(label_line(run, case, score, NOTE) for case in cases for score in unpassed_scores(case))
    if len(lines) <= MOST_LABEL_CHARACTERS and lines in fence(lines):  # an altered line would match nothing
        ways.label_lines, ways.labels_path = lines, labels_file(suite).as_posix()
        ways.labels_url = (
            branch.editor(ways.labels_path, exists=run.suite.has_labels_file) if branch else None
        )
