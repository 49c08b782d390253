"""The comment's lists of cases."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from gate.reports import causes, excerpt, wording
from gate.reports.escape import code, fence
from gate.reports.score_wording import Grades, grades_of
from gate.reports.templating import template
from gate.reports.triage import Triage, unpassed_scores
from gate.results.record import CaseResult, Difference, Run

OPEN_CASES = 5  # of a section; the rest are folded
MOST_MENTIONS = 50  # in a section that does not list failures
MOST_DIFFERENCES = 3
FOLD_BYTES = 100  # the markup that a section gains along with its cases


class SizeLimits(NamedTuple):
    """How much of each thing is shown."""

    text: int  # characters
    items: int


FULL, BRIEF = SizeLimits(text=700, items=20), SizeLimits(text=120, items=2)


@dataclass(slots=True)
class Section:
    title: str
    cases: list[CaseResult]
    render: Callable[[CaseResult, SizeLimits], str]
    most: int | None = None
    lead: str = ""  # Markdown
    open_cases: int = 0
    counted: bool = True  # its heading gives the number of its cases
    entries: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return f"{self.title} ({len(self.cases):,})" if self.counted else self.title

    @property
    def left_out(self) -> int:
        return len(self.cases) - len(self.entries)


def make_sections(run: Run, found: Triage, limits: SizeLimits) -> list[Section]:
    """In order of importance, and with no case rendered yet."""
    grade, red, old = grades_of(run), run.verdict.status == "fail", found.still_failing
    # Old failures are unfolded only where they are what makes the run red.
    old_matter = not (found.regressed or found.failed) or any(case.critical for case in old[:1])
    failures = [
        ("Regressions", "regressions", found.regressed, red),
        ("New failures" if run.baseline else "Failures", "failures", found.failed, red or bool(run.baseline)),
        ("Still failing", "old failures", old, red and old_matter),
    ]
    doubt = "The judge was unsure, or its votes were split. `gate review` lets a person decide."
    mentions = [
        ("Needs a look", list(map(_with_doubtful_output, found.doubtful)), doubt),
        ("Decided by a person's label", found.labelled, ""),
        ("Flaky", found.flaky, "These pass some attempts and fail others. They count in the pass rate."),
        ("Fixed", found.fixed, ""),
    ]
    mention = partial(_mention, grade)
    return [
        *(section for kind in failures for section in _failure_sections(*kind, grade, limits)),
        *(Section(title, cases, mention, MOST_MENTIONS, lead) for title, cases, lead in mentions if cases),
    ]


def fill(sections: list[Section], spare: int) -> None:
    """Render cases until one does not fit: the unfolded ones first, so that each section shows some."""
    spare -= FOLD_BYTES * len(sections)
    for unfolded_only in (True, False):
        for section in sections:
            end = section.open_cases if unfolded_only else section.most
            for case in section.cases[len(section.entries) : end]:
                entries = (section.render(case, limits) for limits in (FULL, BRIEF))
                entry = next((entry for entry in entries if len(entry.encode()) < spare), None)
                if entry is None:
                    return
                section.entries.append(entry)
                spare -= len(entry.encode()) + 1


def _failure_sections(
    title: str, noun: str, cases: list[CaseResult], unfolded: bool, grade: Grades, limits: SizeLimits
) -> Iterator[Section]:
    groups, rest = causes.group_by_cause(cases)
    for group in groups:
        ids = ", ".join(code(case.id) for case in group.cases[: limits.items])
        blocks = [_diff(each, limits) for each in group.shared.values()][:MOST_DIFFERENCES]
        blocks += [fence(excerpt.crash(group.crash, limits.text))] if group.crash else []
        yield Section(
            f"{len(group.cases):,} {noun} {group.claim}",
            group.cases[:1] if group.crash else group.cases,
            partial(_failure, grade, group),
            lead="\n\n".join([*blocks, ids + (", …" if group.cases[limits.items :] else "")]),
            open_cases=int(unfolded),
            counted=False,
        )
    if rest:
        render = partial(_failure, grade, None)
        yield Section(
            f"Other {noun}" if groups else title, rest, render, open_cases=OPEN_CASES if unfolded else 0
        )


def _with_doubtful_output(case: CaseResult) -> CaseResult:
    """The judge may have been unsure of another attempt than the one that the case shows."""
    attempt = next(each for each in (case, *case.attempts) if any(score.needs_look for score in each.scores))
    return (
        case
        if attempt is case
        else replace(case, output=attempt.output, scores=attempt.scores, turns=attempt.turns)
    )


def _failure(grade: Grades, group: causes.SharedCause | None, case: CaseResult, limits: SizeLimits) -> str:
    shown = excerpt.excerpts(case, limits.text)
    texts = [(label, _value(text)) for label, text in shown]
    if case.error and not (group and group.crash):
        texts.append(("Task failed", _value(excerpt.crash(case.error, limits.text))))
    if edit := excerpt.changed_words(case):
        texts.append(("Changed", f" {code(edit[0])} → {code(edit[1])}"))
    differences = (group.own(case) if group else case.differences)[:MOST_DIFFERENCES]
    return template("failure.md.j2").render(
        case=case,
        grade=grade,
        say=wording,
        limits=limits,
        texts=texts,
        shown=shown,
        scores=unpassed_scores(case),
        differences=[(causes.title(each), _indented(_diff(each, limits))) for each in differences],
    )


def _mention(grade: Grades, case: CaseResult, limits: SizeLimits) -> str:
    shown = excerpt.excerpts(case, limits.text // 4)
    scores = [score for score in case.scores if score.needs_look or score.human or score.passed is False]
    return template("mention.md.j2").render(
        case=case, grade=grade, say=wording, limits=limits, texts=shown, shown=shown, scores=scores
    )


def _diff(difference: Difference, limits: SizeLimits) -> str:
    return fence("\n".join(causes.diff_lines(difference, limits.text // 3, min(limits.items, 4))), "diff")


def _value(text: str) -> str:
    """What follows a label in a list. Inline code wraps, but only a code block keeps line breaks."""
    if not text:
        return " (empty)"
    return f" {code(text, len(text))}" if len(text.splitlines()) == 1 else _indented(fence(text))


def _indented(block: str) -> str:
    return "".join(f"\n  {line}" for line in block.split("\n"))
