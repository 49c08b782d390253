"""Nothing in a record comes alive in the comment, or pushes it over its limit."""

import re
from collections import Counter
from html.parser import HTMLParser
from itertools import count, cycle

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st
from records import HOSTILE_PIECES, failing, hostile_text, record, red, with_text

from gate.reports.markdown import render_comment, render_not_started
from gate.results.record import NotStarted

FRAME = ["details", "summary", "h2", "h3", "h4", "table", "tr", "td", "sub"]
LIVE = re.compile(r"@\w|#\d|GH-\d|://|www\.|:\w+:|\$[^\d]|`|\*", re.IGNORECASE)


class Page(HTMLParser):
    """The comment as GitHub's parser renders it."""

    def __init__(self, comment):
        super().__init__()
        self.tags, self.open, self.prose, self.code = Counter(), [], "", []
        options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
        self.feed(cmarkgfm.github_flavored_markdown_to_html(comment, options))
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.open.append(tag)
        self.prose += " "

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if "code" in self.open:
            self.code.append(data)
        else:
            self.prose += data


def assert_inert(comment, harmless):
    page = Page(comment)
    assert [page.tags[tag] for tag in FRAME] == [harmless.tags[tag] for tag in FRAME]
    assert set(page.tags - harmless.tags) <= {"code", "pre", "p"}
    assert not LIVE.search(page.prose)
    assert "<!--" not in comment
    assert not re.search(
        r"^\s*::|##(vso)?\[|[\x00-\x08\x0b-\x1f]", comment.replace("\u200b", ""), re.MULTILINE
    )


def harmless_page(status):
    words = (f"word{number}" for number in count())
    return Page(render_comment(with_text(words.__next__, status)))


HARMLESS = {status: harmless_page(status) for status in ("pass", "fail")}


@given(st.lists(hostile_text, min_size=1, max_size=7), st.sampled_from(sorted(HARMLESS)))
def test_arbitrary_text_in_every_field(texts, status):
    assert_inert(render_comment(with_text(cycle(texts).__next__, status)), HARMLESS[status])


def test_each_known_trick_in_every_field():
    for piece in HOSTILE_PIECES:
        assert_inert(render_comment(with_text(cycle([piece]).__next__)), HARMLESS["fail"])


@given(hostile_text)
def test_reason_for_not_starting(text):
    harmless = Page(render_not_started(NotStarted(path="a", reason="b", commit="c")))
    assert_inert(render_not_started(NotStarted(path=text, reason=text, commit=text)), harmless)


@pytest.mark.parametrize("text", ["`a` **b** <i>&amp; @c | \\", " padded ", "```js\n\tx = `y`\n\n```"])
def test_output_is_shown_as_it_was_written(text):
    shown = Page(render_comment(record([failing("a", output=text)]))).code
    assert text in shown or text + "\n" in shown


def test_link_to_the_run_cannot_break_out():
    assert Page(render_comment(red(), run_url="https://example.com/) ![x](y)")).tags["img"] == 0
    assert Page(render_comment(red(), run_url="javascript:alert(1)")).tags["a"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("limit", [150, 400, 1_500, 3_000, 10_000, 65_000])
@pytest.mark.parametrize("piece", ["😀", "\ud800", "@ a "])
def test_everything_huge_at_once(piece, limit):
    run = with_text(cycle([piece * 100_000]).__next__)
    for items in (run.notes, run.baseline.easier, run.summary.tags, run.summary.scorers, run.suite.scorers):
        items *= 1_000
    for items in (run.cases[0].scores, run.cases[0].scores[0].votes, run.cases[0].expected, run.cases):
        items *= 30
    comment = render_comment(run, limit=limit)
    assert len(comment.encode()) <= limit
    assert " failed" in comment.split("\n")[0]
    assert "not shown" in comment or "No case is shown" in comment
    assert Page(comment).tags["h4"] > 0 or limit < 65_000


def test_every_limit_is_kept():
    run = red()
    for limit in range(50, 4_500, 37):
        comment = render_comment(run, limit=limit)
        assert len(comment.encode()) <= limit
        assert Page(comment).tags["h2"]


@pytest.mark.parametrize(
    ("rationale", "shown"),
    [
        ("It's 80% of $2.50 (see max_cost).", "It's 80% of $2.50 (see max_cost)."),
        ("Claim #1 names @octocat.", "`Claim #1 names @octocat.`"),
        ("1. Wrong.", "`1. Wrong.`"),
        ("Tag `@a`, not `b`.", "Tag `@a`, not `b`."),
    ],
)
def test_rationale_stays_in_one_piece(rationale, shown):
    run = record([failing("a")])
    run.cases[0].scores[0].rationale = rationale
    assert f"**: {shown}\n" in render_comment(run)
