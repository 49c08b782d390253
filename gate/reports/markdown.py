"""comment.md: the pull request's comment and the job summary."""

from functools import partial

from gate.reports import wording
from gate.reports.app_usage import app_usage
from gate.reports.escape import fence, link_target, prose
from gate.reports.rerun import BASELINE_PLACEHOLDER
from gate.reports.sections import BRIEF, FULL, SizeLimits, fill, make_sections
from gate.reports.table import table
from gate.reports.templating import template
from gate.reports.triage import triage
from gate.reports.ways_out import Branch, ways_out
from gate.results.record import NotStarted, Run
from gate.text import clip, quote_some

OPEN_ROWS = 8  # a longer table is folded
_ICONS = {"pass": "✅", "fail": "❌", "inconclusive": "⚠️"}


def render_comment(
    run: Run, *, limit: int = 65_000, run_url: str | None = None, branch: Branch | None = None
) -> str:
    """The comment, in at most `limit` bytes of UTF-8."""
    found = triage(run)
    red = run.verdict.status == "fail"
    ways = ways_out(run, found, branch) if red else None
    for limits in (FULL, BRIEF):
        sections = make_sections(run, found, limits)
        if ways and limits is BRIEF:
            ways.label_lines = ""
        render = partial(
            template("comment.md.j2").render,
            run=run,
            say=wording,
            limits=limits,
            headline=_headline(run, limits),
            app_usage=app_usage(run),
            found=found,
            table=(figures := table(run, limits.items)),
            fold_table=not red or bool(found.regressed) or len(figures.rows) > OPEN_ROWS,
            stepped=[scorer for scorer in run.suite.scorers if scorer.steps],
            regressions="" if red else quote_some([case.id for case in found.regressed]),
            sections=sections,
            ways=ways,
            placeholder=BASELINE_PLACEHOLDER,
            url=link_target(run_url),
        )
        spare = limit - len(render().encode())
        # Detail about the run as a whole must leave space for the cases.
        if spare >= (limit // 2 if limits is FULL else 0):
            fill(sections, spare)
            return render()
    return _verdict_only(run, limit)


def render_not_started(not_started: NotStarted, *, run_url: str | None = None) -> str:
    return template("not_started.md.j2").render(
        record=not_started, reason=fence(clip(not_started.reason, 3000)), url=link_target(run_url)
    )


def _headline(run: Run, limits: SizeLimits) -> str:
    icon = "⏳" if wording.undecided_shard(run) and not run.stopped else _ICONS[run.verdict.status]
    verdict = f"{prose(run.suite.name, 60)} {wording.outcome(run)}"
    return f"## {icon} {verdict}: {prose(run.verdict.reason, limits.text)}"


def _verdict_only(run: Run, limit: int) -> str:
    """For a limit that leaves space for nothing but the verdict."""
    rest = f"\n\n{wording.tally(run.verdict)}. No case is shown here.\n"
    plainest = f"## gate {wording.outcome(run)}"
    choices = (_headline(run, BRIEF) + rest, plainest + rest)
    return next((text for text in choices if len(text.encode()) <= limit), plainest[:limit])
