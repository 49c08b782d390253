"""junit.xml, as a JUnit parser reads it."""

from itertools import cycle

from hypothesis import example, given
from hypothesis import strategies as st
from junitparser import Error, Failure, JUnitXml, Skipped
from records import HOSTILE_PIECES, failing, hostile_text, inconclusive, record, with_text

from gate.reports.junit import render_junit


def parsed(run):
    (suite,) = JUnitXml.fromstring(render_junit(run).encode())
    return suite


def test_failures_errors_and_skipped_cases_are_told_apart():
    run = inconclusive()
    suite = parsed(run)
    kinds = [[type(result) for result in case.result] for case in suite]
    assert kinds == [[]] * 12 + [[Failure]] + [[Error]] * 5 + [[Skipped]] * 2
    assert [case.name for case in suite] == [case.id for case in run.cases]
    assert (suite.name, suite.tests, suite.failures, suite.errors, suite.skipped) == (
        "support-bot",
        20,
        1,
        5,
        2,
    )
    assert list(suite)[17].result[0].message == "the input is too long for the model"


def test_verdict_tokens_and_cost_are_properties():
    properties = {each.name: each.value for each in parsed(inconclusive()).properties()}
    assert properties["status"] == "inconclusive"
    assert (properties["input_tokens"], properties["cost_usd"]) == ("15300", "0.002580")


def test_failure_explains_itself():
    (case,) = parsed(record([failing("<退款>", output='a & "b" ]]> 😀 \x00\x1b', latency=1.5)]))
    assert (case.name, case.classname, case.time) == ("<退款>", "support-bot", 1.5)
    assert case.result[0].message == "faithfulness failed (rated 2 of 5, score 0.25)"
    assert case.result[0].text.split("\n") == [
        "Input: How long do I have to ask for a refund?",
        "Expected: 30 days.",
        'Output: a & "b" ]]> 😀 \\x00\\x1b',
        "faithfulness: failed (rated 2 of 5, score 0.25): "
        "The context gives 30 days, and the answer gives 90.",
        "Unsupported: Refunds are accepted for 90 days.",
        "Run again: gate run evals/gate.yaml --case '<退款>'",
    ]


@given(st.lists(hostile_text, min_size=1, max_size=7))
@example(["".join(HOSTILE_PIECES)])
@example([chr(point) for point in (*range(32), 0xFFFE, 0xDFFF)])
def test_valid_whatever_the_characters(texts):
    assert [len(case.result) for case in parsed(with_text(cycle(texts).__next__))] == [1, 1, 0, 1, 1]


def test_every_failure_is_listed_but_only_the_first_thousand_are_explained():
    results = [case.result[0] for case in parsed(record([failing(f"case-{n}") for n in range(1_002)]))]
    assert [result.message for result in results] == [
        "faithfulness failed (rated 2 of 5, score 0.25)"
    ] * 1_002
    assert sum("Input:" in result.text for result in results) == 1_000
