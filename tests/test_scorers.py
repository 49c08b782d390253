"""Each scorer's rule, against values worked out independently."""

import math
import re
import select
import socket
from itertools import combinations, permutations

import pytest
from fakes import completion, verdict
from hypothesis import given
from hypothesis import strategies as st

from gate.errors import SetupError
from gate.judges.messages import user_message
from gate.judges.question import PromptSpec, Question
from gate.scorers.tool_calls import _in_any_order, _in_order

CASE = {"input": "q", "output": "the answer", "expected": "e", "context": "c", "baseline": "the old one"}


@pytest.fixture
def score(project):
    def one(scorer, case=None, **suite):
        return project.run([CASE | (case or {})], scorers=[scorer], **suite).cases[0].scores[0]

    return one


@pytest.mark.parametrize(
    ("scorer", "table"),
    [
        (
            "factuality",
            {"A": (0.4, False), "B": (0.6, True), "C": (1, True), "D": (0, False), "E": (1, True)},
        ),
        ({"factuality": {"scores": {"A": 0.5, "B": 0}}}, {"A": (0.5, True), "B": (0, False), "C": (1, True)}),
        *[
            (
                scorer,
                {"1": (0, False), "2": (0.25, False), "3": (0.5, False), "4": (0.75, True), "5": (1, True)},
            )
            for scorer in ("faithfulness", "relevancy", {"rubric": "Is polite"})
        ],
        ({"relevancy": {"min_score": 1}}, {"4": (0.75, False)}),
    ],
)
def test_verdicts_become_scores(project, sim, scorer, table):
    sim()
    run = project.run([CASE | {"output": f"[[sim:{mark}]]"} for mark in table], judge="m", scorers=[scorer])
    assert {
        case.scores[0].verdict: (case.scores[0].score, case.scores[0].passed) for case in run.cases
    } == table


def test_an_empty_output_fails_every_judged_scorer_without_a_call(project, sim):
    judge = sim()
    scorers = ["factuality", "faithfulness", "relevancy", "pairwise", {"rubric": "r"}, {"geval": "g"}]
    (case,) = project.run([CASE | {"output": " \n"}], judge="m", scorers=scorers).cases
    assert [score.passed for score in case.scores] == [False] * 6
    assert judge.stats()["requests"] == 0


def test_the_request_is_strict_with_the_claims_first_and_no_temperature(project, sim):
    judge = sim()
    turns = [{"role": "user", "content": "Grüße {{ x }}"}, {"role": "assistant", "content": "你好。"}]
    case = CASE | {
        "id": "hidden-id",
        "input": turns,
        "label": "pass",
        "trace": [{"name": "search", "seconds": 1}],
    }
    project.run(
        [case], judge="m", scorers=[{"faithfulness": {"instructions": "Mind dates.", "show_trace": True}}]
    )
    (request,) = judge.requests()
    assert request.keys() == {"model", "messages", "response_format"}
    form = request["response_format"]["json_schema"]
    assert form["strict"] is True
    assert (
        list(form["schema"]["properties"])
        == form["schema"]["required"]
        == ["claims", "rationale", "verdict", "confidence"]
    )
    assert "Mind dates." in request["messages"][0]["content"]
    assert re.sub(r"-[0-9a-f]{6}>", ">", request["messages"][1]["content"]) == (
        "<input>\n<user>\nGrüße {{ x }}\n</user>\n<assistant>\n你好。\n</assistant>\n</input>\n"
        '<context>\nc\n</context>\n<trace>\n{"type": "tool", "name": "search"}\n</trace>\n'
        "<output>\nthe answer\n</output>"
    )


@given(st.text())
def test_judged_text_arrives_whole_and_cannot_close_its_tag(text):
    def message(output):
        return user_message(Question(PromptSpec(kind="k", prompt=""), {"output": output}))

    forged = text + message(text).rpartition("\n")[2]
    opening, _, rest = message(forged).partition("\n")
    closing = opening.replace("<", "</")
    assert rest == f"{forged}\n{closing}"
    assert closing not in forged


@pytest.mark.parametrize(("quote", "confidence"), [("The  ANSWER.", 0.9), ("never said", 0.45)])
def test_unsupported_claims_are_listed_and_a_misquote_lowers_confidence(
    project, score, server, quote, confidence
):
    claims = [{"quote": "the", "supported": True}, {"quote": quote, "supported": False}]
    result = score("faithfulness", judge=server(lambda _: verdict("3", claims=claims)).judge)
    assert (result.unsupported, result.confidence, result.needs_look) == (
        [quote],
        confidence,
        confidence < 0.6,
    )
    assert "hallucination rate 100%" in project.comment()


def test_geval_writes_its_steps_once_and_weights_the_verdict_token(project, server):
    def token(text, rivals=()):
        return {
            "token": text,
            "logprob": -9,
            "top_logprobs": [{"token": t, "logprob": math.log(p)} for t, p in rivals],
        }

    # A fence that the message lacks, and a digit before the verdict, must not mislead.
    tokens = [
        token("```"),
        token('{"rationale": "'),
        token("4", [("4", 1)]),
        token('", "verdict'),
        token('": "'),
    ]
    tokens += [token("4", [("4", 0.4), ("5", 0.2), (" 5", 0.1), ("2", 0.1), ("x", 0.2)]), token('"}')]

    def answer(request):
        if request.body["response_format"]["json_schema"]["name"] == "geval_steps":
            return completion({"rationale": "r", "steps": ["Look closely."]})
        return completion({"rationale": "4", "verdict": "4"}, logprobs={"content": tokens})

    judge = server(answer)
    dataset = [CASE | {"input": str(n)} for n in range(3)]
    run = project.run(dataset, {"no_cache": True}, judge=judge.judge, scorers=[{"geval": "Is clear"}])
    mark = (4 * 0.4 + 5 * 0.3 + 2 * 0.1) / 0.8
    assert run.cases[0].scores[0].score == pytest.approx((mark - 1) / 4)
    assert run.cases[0].scores[0].confidence == pytest.approx(0.7 / 0.8)
    assert (run.suite.scorers[0].steps, run.notes, len(judge.requests)) == (["Look closely."], [], 4)
    assert all("1. Look closely." in request.body["messages"][0]["content"] for request in judge.requests[1:])


@pytest.mark.parametrize(
    ("when_first", "when_second", "points", "word"),
    [
        ("first", "second", 1, "win"),
        ("first", "tie", 0.75, "win"),
        ("first", "first", 0.5, "tie"),
        ("tie", "tie", 0.5, "tie"),
        ("second", "tie", 0.25, "loss"),
        ("tie", "first", 0.25, "loss"),
        ("second", "first", 0, "loss"),
    ],
)
def test_pairwise_scores_the_mean_of_both_orders(score, server, when_first, when_second, points, word):
    def answer(request):
        return verdict(when_first if re.search(r"<first-\w+>\nthe answer", request.text) else when_second)

    result = score("pairwise", judge=server(answer).judge)
    assert (result.score, result.verdict, result.passed) == (points, word, points >= 0.5)


@pytest.mark.parametrize(("sees_a_winner", "code"), [(False, 3), (True, 0)])
def test_a_judge_that_always_picks_one_position_is_inconclusive(project, gate, server, sees_a_winner, code):
    def answer(request):
        return verdict("second" if re.search(r"<second-\w+>\nthe best", request.text) else "first")

    outputs = ["a", "b", "c", "the best" if sees_a_winner else "d"]
    dataset = [CASE | {"input": output, "output": output} for output in outputs]
    project.write(dataset, judge=server(answer).judge, scorers=["pairwise"])
    assert gate("run").returncode == code
    assert ("the same position in both orders in 4 of 4 votes" in project.comment()) != sees_a_winner


def test_pairwise_against_a_baseline_run(project, server):
    judge = server(
        lambda request: verdict("first" if re.search(r"<first-\w+>\ngood", request.text) else "second")
    )

    def dataset(*outputs):
        return [{"input": str(n), "output": output} for n, output in enumerate(outputs)]

    project.run(dataset("poor", "good", "same"), {"out": project.folder / "old"}, scorers=[{"regex": "."}])
    options = {"baseline": project.folder / "old"}
    run = project.run(dataset("good", "poor", "same"), options, judge=judge.judge, scorers=["pairwise"])
    assert [(case.scores[0].score, case.status) for case in run.cases] == [
        (1, "pass"),
        (0, "fail"),
        (0.5, "pass"),
    ]
    assert not any("same" in request.text for request in judge.requests)


def test_a_case_that_is_new_since_the_baseline_is_left_to_its_other_scorers(project, sim):
    sim()
    old, new = {"id": "old", "input": "q", "output": "a"}, {"id": "new", "input": "r", "output": "b"}
    project.run([old], {"out": project.folder / "old"}, scorers=[{"regex": "."}])
    options = {"baseline": project.folder / "old"}
    run = project.run([old, new], options, judge="m", scorers=["pairwise", {"regex": "a"}])
    assert [(case.scorers, case.status) for case in run.cases] == [
        (["pairwise", "regex"], "pass"),
        (["regex"], "fail"),
    ]
    assert "no baseline answer to beat for 1 case" in project.comment()
    with pytest.raises(SetupError, match="case `new` has no `baseline`"):
        project.run([old, new], options, judge="m", scorers=["pairwise"])


SCHEMA = {
    "json_schema": {"schema": {"type": "object", "required": ["n"], "properties": {"n": {"minimum": 1.5}}}}
}


@pytest.mark.parametrize(
    ("scorer", "output", "expected", "value"),
    [
        ("exact", " Paris\n", ["Rome", "Paris"], 1),
        ("exact", "paris", "Paris", 0),
        ({"exact": {"ignore_case": True}}, "STRASSE", "straße", 1),
        ("contains", "in Paris", ["Rome", "Paris"], 1),
        ({"contains": ["Rome", "Paris"]}, "in Paris", "in", 0),
        ({"contains": 30}, "30 days", "x", 1),
        ({"not_contains": ["Rome", "Paris"]}, "in Paris", "x", 0),
        ({"not_contains": "Rome"}, "in Paris", "Paris", 1),
        ({"regex": r"^\d+ days$"}, "30 days", "x", 1),
        ("regex", "30 days", "weeks?", 0),
        (SCHEMA, '{"n": 2}', "x", 1),
        (SCHEMA, '{"n": 1}', "x", 0),
        ("json_schema", "NaN", "x", 0),
        ("levenshtein", "kitten", ["sitting", "x"], 1 - 3 / 7),
        ("rouge", "the cat sat", "the big cat sat down", 2 * 1 * 0.6 / 1.6),
        ({"rouge": {"variant": "rouge1"}}, "我爱猫", "我爱狗", 2 / 3),
        ("bleu", "a b c d e", "a b c d x", (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25),
    ],
)
def test_scorers_that_need_no_judge(score, scorer, output, expected, value):
    assert score(scorer, {"output": output, "expected": expected}).score == pytest.approx(value)


def test_a_schema_reference_is_never_fetched(score):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        schema = {"$ref": f"http://127.0.0.1:{listener.getsockname()[1]}/schema.json"}
        assert "cannot be followed" in score({"json_schema": {"schema": schema}}, {"output": "1"}).error
        assert select.select([listener], [], [], 0)[0] == []


def test_a_runaway_pattern_is_an_error(score):
    assert "ran for over" in score({"regex": "^(a|aa)+$"}, {"output": "a" * 80 + "b"}).error


@pytest.mark.parametrize(("limit", "passed"), [(0.05, False), (100, True)])
def test_latency(score, limit, passed):
    assert score({"latency": limit}, task="sleep 0.1; cat").passed is passed


TRACE = [
    {"type": "model", "name": "m"},
    {"name": "find", "arguments": '{"id": 1, "all": true}'},
    {"name": "find", "arguments": {"id": 2}},
    {"name": "pay"},
]


@pytest.mark.parametrize(
    ("wanted", "options", "value"),
    [
        (["pay", "find"], {}, 1),
        (["pay", "find"], {"ordered": True}, 0.5),
        (["pay", "find"], {"allow_extra": False}, 2 / 3),
        (["find", {"name": "find", "arguments": {"id": 1}}], {}, 1),
        ([{"name": "find", "arguments": {"all": 1}}], {}, 0),
        (["pay", "pay"], {}, 0.5),
        (["m"], {}, 0),
        ([], {}, 0),
    ],
)
def test_tool_calls(score, wanted, options, value):
    assert score({"tool_calls": options}, {"trace": TRACE, "expected_tools": wanted}).score == pytest.approx(
        value
    )


@given(st.lists(st.sets(st.integers(0, 3)).map(sorted), max_size=4))
def test_tool_matching_finds_as_many_as_trying_every_way(fits):
    def most(arrange):
        return max(
            size
            for size in range(len(fits) + 1)
            for tools in combinations(fits, size)
            for places in arrange(range(4), size)
            if all(place in tool for tool, place in zip(tools, places, strict=True))
        )

    assert (len(_in_order(fits)), len(_in_any_order(fits))) == (most(combinations), most(permutations))


CHECKS = """
import json, sys
def check(case):
    return eval(case["output"])
if __name__ == "__main__":
    for line in sys.stdin: print(json.dumps(check(json.loads(line))))
"""


@pytest.mark.parametrize(
    "scorer",
    [
        {"python": "checks:check"},
        {"command": "python -S checks.py"},
        {"command": "python -S checks.py", "protocol": "jsonl"},
    ],
)
def test_a_custom_scorer_that_crashes_or_talks_nonsense_is_an_error(project, scorer):
    project.file("checks.py", CHECKS)
    outputs = [
        "True",
        "0.25",
        "{'score': 1, 'rationale': case['expected'][0]}",
        "1/0",
        "7",
        "'1'",
        "None",
        "float('nan')",
    ]
    run = project.run([CASE | {"output": output} for output in outputs], scorers=[scorer])
    assert [case.status for case in run.cases] == ["pass", "fail", "pass", *["error"] * 5]
    assert run.cases[2].scores[0].rationale == "e"
    assert "ZeroDivisionError" in run.cases[3].error


def test_a_reply_of_only_tool_calls_is_judged_on_the_calls(project, sim):
    judge = sim()
    asked, finished = {"name": "refund", "arguments": {"order": 12}}, {"name": "find", "result": "paid"}
    dataset = [{"input": "q", "output": "", "trace": [call]} for call in (asked, finished)]
    run = project.run(dataset, judge="m", scorers=[{"rubric": "Refunds the order"}])
    assert [case.status for case in run.cases] == ["pass", "fail"]
    (request,) = judge.requests()
    assert "the tool calls are the app's whole reply" in request["messages"][0]["content"]
    assert '"name": "refund", "arguments": {"order": 12}' in request["messages"][1]["content"]
    run = project.run(dataset, judge="m", scorers=[{"rubric": "Refunds the order", "show_trace": True}])
    assert [case.status for case in run.cases] == ["pass", "pass"]


def test_faithfulness_is_shown_the_results_of_tools_but_not_of_models(project, sim):
    judge = sim()
    trace = [{"type": "model", "name": "m", "result": "made up"}, {"name": "find", "result": "looked up"}]
    project.run([CASE | {"trace": trace}], judge="m", scorers=[{"faithfulness": {"show_trace": True}}])
    shown = judge.requests()[0]["messages"][1]["content"]
    assert "looked up" in shown and "made up" not in shown


def test_an_expected_answer_of_nothing_needs_no_judge(project, sim):
    judge = sim()
    scorers = ["factuality", "faithfulness", "relevancy", "pairwise", {"rubric": "r"}, {"geval": "g"}]
    (case,) = project.run([CASE | {"output": "", "expected": ""}], judge="m", scorers=scorers).cases
    assert case.status == "pass"
    (case,) = project.run([CASE | {"expected": ""}], judge="m", scorers=["factuality"]).cases
    assert (case.status, judge.stats()["requests"]) == ("fail", 0)


IMAGE = "data:image/png;base64,iVBORw0KGgo"


def test_an_image_is_sent_as_an_image_and_other_attachments_are_errors(project, sim):
    judge = sim()
    parts = [
        {"type": "image_url", "image_url": {"url": IMAGE}},
        {"type": "input_image", "image_url": IMAGE},
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBORw0KGgo"}},
        {"type": "input_audio", "input_audio": {"data": "UklGR", "format": "wav"}},
    ]
    inputs = [
        [{"role": "user", "content": [{"type": "text", "text": "What is it?"}, part]}] for part in parts
    ]
    run = project.run([CASE | {"input": each} for each in inputs], judge="m", scorers=["relevancy"])
    assert [case.status for case in run.cases] == ["pass", "pass", "pass", "error"]
    assert "`input_audio`" in run.cases[3].error
    assert len(judge.requests()) == 3
    for request in judge.requests():
        before, image, after = request["messages"][1]["content"]
        assert image == parts[0]
        assert before["text"].endswith("What is it?") and after["text"].startswith("</user-")
        assert "iVBOR" not in before["text"] + after["text"]


@pytest.mark.local_model
def test_the_local_judge_gives_no_verdict_on_an_image(score):
    turns = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": IMAGE}}]}]
    assert "reads only text" in score("factuality", {"input": turns}, judge="local").error


def test_the_users_criteria_follow_the_ground_rules_that_yield_to_them(project, sim):
    judge = sim()
    project.run([CASE], judge="m", scorers=[{"rubric": "Answers in German"}])
    system = judge.requests()[0]["messages"][0]["content"]
    assert system.index("Unless criteria or instructions below") < system.index("Answers in German")


def test_scorers_apply_by_tag_and_cases_add_their_own(project):
    dataset = [CASE | {"tags": ["a"]}, CASE | {"scorers": [{"contains": "nothing"}]}]
    run = project.run(dataset, scorers=[{"contains": "the"}, {"exact": {"tags": "a", "name": "same"}}])
    assert [[(score.scorer, score.passed) for score in case.scores] for case in run.cases] == [
        [("contains", True), ("same", False)],
        [("contains", True), ("contains-2", False)],
    ]
