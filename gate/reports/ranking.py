"""The terminal report of `gate rank`."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from gate.ranking.standings import Ranking, Standing
from gate.reports.columns import columns
from gate.reports.escape import log_safe, one_line
from gate.reports.wording import spending
from gate.text import plural, quote

CLEAR_LEAD = 0.975  # of resamples: the 95% interval of the gap lies above zero


def render_ranking(ranking: Ranking, file: Path) -> str:
    header = ["Variant", "Rating", "95% interval", "Wins", "Ties", "Losses", "No verdict", "Crashed or empty"]
    judges = f", judged by {', '.join(ranking.judges)}" if ranking.judges else ""
    lines = [
        f"{len(ranking.variants)} variants on {plural(ranking.cases, 'case')}{judges}",
        "",
        *columns([header, *map(_row, ranking.variants)]),
        "",
        *_findings(ranking),
        spending(ranking.usage),
        f"Every match: {file}",
    ]
    return log_safe("\n".join(lines))


def _row(variant: Standing) -> list[str]:
    counts = variant.wins, variant.ties, variant.losses, variant.unjudged, variant.crashes
    return [
        one_line(variant.name, 60),
        "none" if variant.rating is None else f"{variant.rating:.0f}",
        f"{variant.interval[0]:.0f} to {variant.interval[1]:.0f}" if variant.interval else "",
        *(f"{count:,}" for count in counts),
    ]


def _findings(ranking: Ranking) -> Iterator[str]:
    if ranking.status == "inconclusive":
        yield "INCONCLUSIVE: the matches with no verdict could change the order."
    else:
        for upper, lower in pairwise(ranking.variants):
            first, second = quote(upper.name), quote(lower.name)
            clear = (upper.ahead_of_next or 0) >= CLEAR_LEAD
            finding = f"is ahead of {second}" if clear else f"and {second} are too close to call"
            yield f"{first} {finding}."
    total = len(ranking.matches)
    if unjudged := [match for match in ranking.matches if match.points is None]:
        cause = one_line(unjudged[0].rationale, 200)
        yield f"No verdict on {len(unjudged):,} of {total:,} matches. The first: {cause}"
    if changed := sum(match.order_mattered for match in ranking.matches):
        yield f"Swapping the answers changed a vote, making it a tie, in {changed:,} of {total:,} matches."
    yield from (f"Note: {note}" for note in ranking.notes)
