"""One verdict of `gate review`, fitted to the terminal."""

import unicodedata
from collections.abc import Iterator
from itertools import islice

import click

from gate.reports.escape import one_line, visible
from gate.review.queue import Item, ReviewState
from gate.text import plural

KEYS = "[p]ass  [f]ail  [s]kip  [u]ndo  [n]ote  [v]iew all  [q]uit"
HEADING_WIDTH = 10


def render_screen(state: ReviewState, question: str, width: int, height: int) -> str:
    """Short sections are shown whole, and the long ones share the lines that remain."""
    item = state.current
    if item is None:
        return f"End of the queue, {plural(state.saved, 'label')} saved.\n\n[u]ndo  [q]uit"
    doubtful = item.score.needs_look or item.score.error
    kind = "random sample" if item.sampled else "needs a look" if doubtful else "not in doubt"
    place = f"{len(state.answers) + 1:,}/{len(state.items):,}"
    title = f"{place}  {one_line(item.case.id, 60)}  {item.score.scorer}  ({kind}, {state.saved:,} saved)"
    top = [click.style(line, bold=True) for line in _wrap(title, width)]
    bottom = list(_wrap(KEYS, width))
    sections = _sections(item, question, state.note)
    wrapped = {
        name: list(islice(_wrap(text, width - HEADING_WIDTH), height)) for name, text in sections.items()
    }
    room = height - len(top) - len(bottom) - 2
    for index, name in enumerate(sorted(wrapped, key=lambda name: len(wrapped[name]))):
        share = max(room // (len(wrapped) - index), 2)
        if len(wrapped[name]) > share:
            wrapped[name][share - 1 :] = [click.style("… [v] shows the rest", fg="yellow")]
        room -= len(wrapped[name])
    body = [line for name, lines in wrapped.items() for line in _headed(name, lines)]
    return "\n".join([*top, "", *body, "", *bottom])


def render_whole(item: Item, question: str, width: int) -> str:
    sections = _sections(item, question, "").items()
    return "\n\n".join(
        "\n".join(_headed(name, list(_wrap(text, width - HEADING_WIDTH)))) for name, text in sections
    )


def _sections(item: Item, question: str, note: str) -> dict[str, str]:
    sections = item.material() | {"judge": item.judge_says(), "decide": question, "note": note}
    return {name: text for name, text in sections.items() if text.strip()}


def _headed(name: str, lines: list[str]) -> list[str]:
    heading = click.style(name.capitalize().ljust(HEADING_WIDTH), fg="cyan")
    return [(" " * HEADING_WIDTH if index else heading) + line for index, line in enumerate(lines)]


def _wrap(text: str, width: int) -> Iterator[str]:
    """Breaks at spaces where it can. Unlike textwrap, it counts a CJK character as two columns."""
    width = max(width - 1, 10)
    for paragraph in visible(text).strip().expandtabs(4).split("\n"):
        start = used = 0
        for index, char in enumerate(paragraph):
            used += _columns(char)
            if used > width:
                end = paragraph.rfind(" ", start + 1, index + 1) + 1 or index
                yield paragraph[start:end].rstrip()
                start, used = end, sum(map(_columns, paragraph[end : index + 1]))
        yield paragraph[start:]


def _columns(char: str) -> int:
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1
