"""Run records built by hand, so that a report's tests depend on nothing but the record."""

import os
from pathlib import Path

from hypothesis import strategies as st

from gate.providers.usage import Usage
from gate.results.record import (
    Attempt,
    BaselineInfo,
    Before,
    CaseResult,
    Group,
    Run,
    ScorerInfo,
    Shift,
    SuiteInfo,
    Summary,
    Verdict,
)
from gate.scorers.score import Score, Vote
from gate.suite.agreement import Agreement

SNAPSHOTS = Path(__file__).with_name("snapshots")

HOSTILE_PIECES = [
    *"`\\|*_~<>[]()!#@&$:-+= \t\n\r\x00\x0b\x1b\x85\u2028\u202e\u200b\ud800\uffff😀'\"",
    *(
        "```",
        "````",
        "`" * 100,
        "`" * 300,
        "~~~",
        "\n\n",
        "\n```\n",
        "\n    ",
        "\n# ",
        "\n---\n",
        "1. ",
        "\\|",
    ),
    *("@octocat", "@org/team", "#12", "GH-12", "owner/repo#1", "&#64;octocat", ":octocat:"),
    *("https://example.com/x", "www.example.com", "me@example.com", "![x](x.png)", "[x](y)", "[^1]", "[ ] "),
    *("<img src=x>", "</details>", "</sub>", "<!--", "<!-- gate -->", "-->", "]]>", "$x$", "**x**", "_x_"),
    *("::error::x", "\n::stop-commands::x", "\n \t::add-mask::x", "##[error]", "##vso[task]", "#\u200b#["),
    *("\x1b[31m", "\x1b]0;title\x07", "#\x1b[0m#[", "{{ 7 * 7 }}", "{% raw %}", "$(id)", "word"),
]
hostile_text = st.lists(st.sampled_from(HOSTILE_PIECES) | st.text(max_size=3), max_size=8).map("".join)


def assert_snapshot(name, text):
    """UPDATE_SNAPSHOTS=1 rewrites the file."""
    if os.environ.get("UPDATE_SNAPSHOTS"):
        (SNAPSHOTS / name).write_text(text, "utf-8")
    assert text == (SNAPSHOTS / name).read_text("utf-8")


def passing(id, **fields):
    scores = [Score(scorer="faithfulness", score=1, passed=True, verdict="5")]
    return CaseResult(
        **{"id": id, "status": "pass", "input": "Hi?", "output": "Hi.", "scores": scores} | fields
    )


def failing(id, **fields):
    claim = "Refunds are accepted for 90 days."
    why = "The context gives 30 days, and the answer gives 90."
    score = Score(scorer="faithfulness", score=0.25, passed=False, verdict="2", rationale=why)
    score.unsupported = [claim]
    texts = {"input": "How long do I have to ask for a refund?", "expected": ["30 days."], "output": claim}
    return CaseResult(**{"id": id, "status": "fail", "scores": [score], **texts} | fields)


def regressed(id, old="Refunds are accepted for 30 days.", **fields):
    return failing(id, change="regressed", before=Before(status="pass", output=old), **fields)


def unjudged(id, error):
    return passing(id, status="error", scores=[Score(scorer="faithfulness", error=error)])


def record(cases, status="fail", reason="pass rate is under the 90% threshold", **fields):
    total = len(cases)
    passed, failed, errors, skipped = map(
        [c.status for c in cases].count, ("pass", "fail", "error", "skipped")
    )
    counts = {"total": total, "passed": passed, "failed": failed}
    scorer = ScorerInfo(name="faithfulness", type="faithfulness", judges=["gpt-6-luna"])
    defaults = {
        "suite": SuiteInfo(name="support-bot", path="evals/gate.yaml", scorers=[scorer]),
        "verdict": Verdict(status=status, reason=reason, errors=errors, skipped=skipped, **counts),
        "summary": Summary(scorers=[Group(name="faithfulness", **counts)]),
        "usage": Usage(calls=24, cached=16, input_tokens=15_300, output_tokens=2_100, cost=0.00258),
        "commit": "9fceb02d0ae598e95dc970b74767f19372d61af8",
        "started": "2027-01-02T10:00:00+00:00",
        "seconds": 3.21,
    }
    return Run(cases=cases, **defaults | fields)


def passes(count):
    return [passing(f"ok-{number}") for number in range(count)]


def green():
    return record(passes(20), "pass", "pass rate 100% reaches the 90% threshold")


def red():
    """A pull request that breaks two cases and fixes one, with a little of everything else."""
    votes = [
        Vote(judge="gpt-6-luna", verdict="3", passed=False, rationale="The fee is not in the context."),
        Vote(judge="gpt-6.1-terra", verdict="4", passed=True, rationale="The fee follows from the table."),
        Vote(judge="claude-haiku-5-5", verdict="5", passed=True, rationale="All is grounded."),
    ]
    split = Score(scorer="faithfulness", score=0.75, passed=True, votes=votes, split=True, needs_look=True)
    labelled = Score(scorer="faithfulness", score=1, passed=True, votes=votes[:1], human=True)
    crash = "the task exited with code 1:\nTraceback (most recent call last):\nKeyError: 'region'"
    cases = [
        failing("warranty", change="same", before=Before(status="fail")),
        regressed("refund-window", tags=["billing"]),
        regressed("invoice copy", "Open Billing.", critical=True, output=None, scores=[], error=crash),
        passing("greeting", change="fixed", before=Before(status="fail", output="Go away.")),
        passing("late-fee", scores=[split]),
        passing("small-talk", scores=[labelled]),
        passing("hours", flaky=True, attempts=[Attempt(status=s) for s in ("pass", "fail", "pass")]),
        *passes(13),
    ]
    run = record(
        cases, reason="pass rate 85% is under the 90% threshold; critical case `invoice copy` failed"
    )
    run.baseline = BaselineInfo(commit="1b2e1d63ff3ec0d2b1a7c5b9e1f04f7d2c8a9b10", total=21, passed=19)
    run.baseline.easier = ["1 case was removed: `vat`"]
    shift = Shift(
        pairs=20, passed_before=18, better=1, worse=2, change=-0.05, low=-0.24, high=0.14, p_value=1
    )
    run.summary.shift = run.summary.scorers[0].shift = shift
    run.summary.scorers[0].mean_score = 0.899
    run.summary.scorers[0].remark = "hallucination rate 10%"
    run.summary.tags = [Group(name="billing", total=3, passed=2, failed=1, threshold=0.95)]
    run.suite.scorers[0].agreement = Agreement(
        scorer="faithfulness", n=120, agreement=0.925, date="2026-12-01"
    )
    run.suite.scorers.append(
        ScorerInfo(name="tone", type="geval", steps=["Read the answer.", "Is it polite?"])
    )
    return run


def inconclusive():
    cases = [
        *passes(12),
        failing("refund-window"),
        *(unjudged(f"slow-{n}", f"the judge answered HTTP 503 (request req_{n}a81f)") for n in range(4)),
        unjudged("manual", "the input is too long for the model"),
        *(CaseResult(id=f"late-{n}", status="skipped") for n in range(2)),
    ]
    reason = "7 cases have no verdict, and they decide the 90% threshold"
    return record(cases, "inconclusive", reason, stopped="the judge's endpoint stopped answering")


def with_text(text, status="fail"):
    """A run whose every free-text field holds the result of calling `text`."""

    def score(**fields):
        votes = [Vote(judge=text(), verdict=text(), rationale=text()), Vote(judge=text(), error=text())]
        return Score(
            scorer=text(), rationale=text(), verdict=text(), unsupported=[text()], votes=votes, **fields
        )

    def case(status, **fields):
        texts = {name: text() for name in ("id", "file", "input", "output", "baseline", "label", "error")}
        before = Before(status="pass", output=text())
        return CaseResult(status=status, expected=[text()], tags=[text()], before=before, **texts, **fields)

    cases = [
        case("fail", change="regressed", scores=[score(passed=False), score(error=text())]),
        case("fail", change="same", scores=[score(passed=False, human=True)]),
        case("pass", change="fixed", flaky=True, scores=[score(passed=True, needs_look=True)]),
        case("error"),
        case("skipped"),
    ]
    agreement = Agreement(scorer=text(), n=5, agreement=1, date=text())
    scorer = ScorerInfo(name=text(), type=text(), judges=[text()], steps=[text()], agreement=agreement)
    return record(
        cases,
        status,
        text(),
        suite=SuiteInfo(name=text(), path=text(), judge_override=text(), scorers=[scorer]),
        summary=Summary(scorers=[Group(name=text(), remark=text())], tags=[Group(name=text())]),
        baseline=BaselineInfo(commit=text(), started=text(), easier=[text()]),
        notes=[text()],
        **{name: text() for name in ("version", "started", "commit", "stopped")},
    )
