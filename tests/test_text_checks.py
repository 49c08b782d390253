"""Text checks compare as a reader would, and take values from the case."""

import json
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gate.errors import SetupError
from gate.scorers.comparing import contains, same

ANSWER = {"a": 1, "b": [True, "it's"]}

# The scorer, the output, the case's `expected`, and the score.
CHECKS = [
    ({"not_contains": "I can't help"}, "I can\u2019t help", None, 0),
    ({"not_contains": "I can\u2019t help"}, "I can't\n  help", None, 0),
    ({"not_contains": "secret"}, "sec\u200bret", None, 0),
    ({"not_contains": "\u2019"}, "it's", None, 1),
    ({"not_contains": "\u200b"}, "a\u200bb", None, 0),
    ({"not_contains": "\u2014"}, "well-known", None, 1),
    ({"not_contains": "\n\n"}, "one line", None, 1),
    ({"not_contains": "  "}, "two  spaces", None, 0),
    ("contains", "It is Oslo.", "Oslo\n", 1),
    ({"contains": "3-5 days"}, "3\u20135\u00a0days", None, 1),
    ({"contains": "café"}, "cafe\u0301", None, 1),
    ({"contains": "ABC 12"}, "\uff21\uff22\uff23\u3000\uff11\uff12", None, 1),
    ({"contains": "refund"}, "refunded", None, 1),
    ({"contains": {"value": "istanbul", "ignore_case": True}}, "İSTANBUL", None, 1),
    ({"contains": "30 days"}, "130 days", None, 0),
    ({"not_contains": 12}, "812 euros", None, 1),
    *[("contains", text, "12", 0) for text in ("812 euros", "12.5", "0.12", "12,000", "it is -12", "120")],
    *[("contains", text, "12", 1) for text in ("812 or 12.", "$12.00", "12kg", "10-12", "有12个", "12, 13")],
    ("contains", "as far as I know", "no", 0),
    ("contains", "I know: no.", "no", 1),
    ("contains", "You can\u2019t.", "can", 0),
    ("contains", "Oslo's harbour", "Oslo", 1),
    ("contains", "Привет", "вет", 0),
    ("contains", "दिनांक", "दिन", 0),
    ("contains", "首都是北京市", "北京", 1),
    ("contains", "答案是Oslo市", "Oslo", 1),
    ("contains", "서울입니다", "서울", 1),
    ({"contains": {"any": ["a cat", "a dog"]}}, "a dog", None, 1),
    ({"contains": {"any": ["a cat", "a dog"]}}, "a cow", "a cow", 0),
    ({"contains": {"value": "pet", "any": ["cat", "dog"]}}, "a dog", None, 0),
    ({"not_contains": {"any": ["cat", "dog"]}}, "a dog", None, 0),
    ({"regex": {"any": [r"\d", "x+"]}}, "xx", None, 1),
    ({"regex": r"can't \w+"}, "I can\u2019t help", None, 1),
    ({"regex": "^[ -~]*$"}, "3\u20135\u00a0days", None, 0),
    ({"regex": "^café$"}, "cafe\u0301", None, 1),
    ("exact", '{"b": [true, "it\u2019s"],\n "a": 1.0}', ANSWER, 1),
    ("exact", '{"b": [1, "it\'s"], "a": 1}', ANSWER, 0),
    ("exact", "a \r\nb", "a\nb", 1),
    ("exact", "a b", "a\nb", 0),
    ("exact", "10²", "102", 0),
    ("levenshtein", "can\u2019t", "can't", 1),
    ("rouge", "दिन", "दान", 0),
    ("rouge", "यह दिन", "यह दान", 0.5),
    ("rouge", "👍", "👍", 1),
    ({"rouge": {"variant": "rouge2"}}, "Oslo.", "oslo", 1),
    ({"rouge": {"variant": "rouge2"}}, "Bergen", "Oslo", 0),
    *[(kind, " ", "", 1) for kind in ("exact", "contains", "regex", "levenshtein", "rouge", "bleu")],
    *[(kind, "text", "", 0) for kind in ("exact", "contains", "regex", "levenshtein", "rouge", "bleu")],
    ("not_contains", "text", "", 1),
    # These are long enough to be measured in another process.
    ("rouge", "a b " * 3000, "a c " * 3000, 0.5),
    ({"contains": 1.10}, "word " * 30_000 + "1.1", None, 1),
    ("json_schema", "[" * 20_000, None, 0),
]


def test_text_checks(project, gate):
    project.write(
        [
            {"id": number, "input": "q", "output": output, "expected": expected, "scorers": [scorer]}
            for number, (scorer, output, expected, _) in enumerate(CHECKS)
        ]
    )
    assert gate("run").returncode == 1
    scores = [case["scores"][0]["score"] for case in project.record()["cases"]]
    assert [check for check, score in zip(CHECKS, scores, strict=True) if score != check[-1]] == []


def test_long_texts_are_measured_outside_the_process_that_times_the_app(project, monkeypatch):
    monkeypatch.setattr("gate.scorers.similarity.Rouge.similarity", lambda *_: 0.125)
    dataset = [{"input": n, "output": "a b " * n, "expected": "a c " * n} for n in (1, 3000)]
    assert [case.scores[0].score for case in project.run(dataset, scorers=["rouge"]).cases] == [0.125, 0.5]


@given(st.text(min_size=1).filter(lambda text: text.strip()))
def test_a_text_equals_and_holds_itself_in_either_unicode_form(text):
    assert same(text, unicodedata.normalize("NFD", text), False)
    assert contains(text, f"({text})", True, whole_words=True)


@given(st.integers(0, 999), st.integers(0, 99_999))
def test_a_whole_number_is_found_only_as_itself(wanted, written):
    assert contains(str(wanted), f"It costs {written:,} euros.", False, False) == (wanted == written)


@pytest.mark.parametrize("variant", ["rouge1", "rouge2", "rougeL"])
def test_rouge_agrees_with_the_reference_implementation(project, variant):
    reference = pytest.importorskip("rouge_score.rouge_scorer").RougeScorer([variant])
    rng = random.Random(1)
    texts = [" ".join(rng.choices(["a", "b", "cc", "Dd", "e,"], k=rng.randint(2, 30))) for _ in range(60)]
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    dataset = [{"output": output, "expected": expected, "input": output} for output, expected in pairs]
    run = project.run(dataset, scorers=[{"rouge": {"variant": variant}}])
    assert [case.scores[0].score for case in run.cases] == pytest.approx(
        [reference.score(expected, output)[variant].fmeasure for output, expected in pairs]
    )


def test_checks_that_only_forbid_do_not_pass_an_empty_answer(project):
    cases = {
        "empty": ({}, "fail"),
        "answered": ({"output": "Hello"}, "pass"),
        "nothing is expected": ({"expected": ""}, "pass"),
        "called a tool": ({"trace": ["search"]}, "pass"),
        "called a forbidden tool": ({"output": "Done", "trace": ["search", "delete"]}, "fail"),
        "missed an expected tool": ({"output": "Done", "expected_tools": ["search"]}, "fail"),
        "another check wants it empty": ({"scorers": [{"regex": r"^\s*$"}]}, "pass"),
        "invisible": ({"output": "\u200b\ufeff"}, "fail"),
    }
    dataset = [{"input": name, "output": " ", "trace": []} | case for name, (case, _) in cases.items()]
    run = project.run(dataset, scorers=[{"not_contains": "sorry"}, {"tool_calls": {"forbidden": "delete"}}])
    assert [case.status for case in run.cases] == [status for _, status in cases.values()]
    assert run.cases[4].scores[1].rationale == "Forbidden, but called: `delete`."
    run = project.run([{"input": "q"}], task="false | tail -1", scorers=[{"not_contains": "x"}, "latency"])
    assert [score.passed for score in run.cases[0].scores] == [False, False]


FIELDS = {
    "question": "Where?",
    "secret": "{{ city }}",
    "city": "Oslo",
    "price": "$5 (net)",
    "words": ["red", "blue"],
    "none": [],
    "user": {"names": ["Ada"]},
    "Order ID": 7,
}


@pytest.mark.parametrize(
    ("scorer", "passing", "failing"),
    [
        ({"not_contains": "{{ secret }}"}, "Oslo", "It is {{ city }}"),
        ({"contains": "in {{city}}, order {{ Order ID }}"}, "in Oslo, order 7", "in Bergen, order 7"),
        ({"contains": "{{ words }}"}, "blue and red", "red"),
        ({"contains": {"any": "{{ words }}"}}, "red", "green"),
        ({"not_contains": ["{{ none }}", "{{ question }}"]}, "Here", "Where?"),
        ({"exact": "{{ user.names[0] }}"}, "Ada", "Bo"),
        ({"regex": "^Total: {{ price }}$"}, "Total: $5 (net)", "Total: 5 net"),
        ({"not_contains": "{{ name }}"}, "Dear Ada", "Dear {{ name }}"),
        ({"not_contains": "{% raw %}{{ city }}{% endraw %}"}, "Oslo", "{{ city }}"),
    ],
)
def test_a_scorer_of_the_suite_takes_the_cases_fields(project, scorer, passing, failing):
    dataset = [FIELDS | {"id": output, "output": output} for output in (passing, failing)]
    assert [case.status for case in project.run(dataset, scorers=[scorer]).cases] == ["pass", "fail"]


def test_a_scorer_is_a_template_in_the_suite_file_and_never_in_a_dataset_file(project):
    case = {"input": "q", "city": "Oslo", "output": "Oslo", "scorers": [{"contains": "{{ city }}"}]}
    project.file("cases.jsonl", json.dumps(case | {"id": "file"}))
    project.file("gate.yaml", json.dumps({"dataset": [case | {"id": "inline"}, "cases.jsonl"]}))
    assert [case.status for case in project.run().cases] == ["pass", "fail"]


def test_criteria_take_the_cases_fields(project, sim):
    judge = sim()
    dataset = [{"input": "q", "id": city, "output": "a", "city": city} for city in ("Oslo", "Rome")]
    project.run(dataset, judge="m", scorers=[{"rubric": ["Names {{ city }}", "Is brief"]}])
    prompts = sorted(request["messages"][0]["content"] for request in judge.requests())
    assert "- Names Oslo\n- Is brief" in prompts[0] and "- Names Rome\n" in prompts[1]


def test_a_case_that_lacks_a_field_of_other_cases_is_refused_even_when_run_alone(project, gate):
    dataset = [FIELDS | {"id": "a", "output": "x"}, {"id": "b", "input": "q", "output": "x"}]
    project.write(dataset, scorers=[{"not_contains": "{{ secret }}"}])
    result = gate("run", "--case", "b")
    assert result.returncode == 2
    assert "cases.jsonl:2: case `b` has no `secret`, which the scorer at gate.yaml:3 uses" in result.stderr


def test_an_edit_to_a_field_that_a_scorer_uses_is_named(project):
    scorers, old = [{"not_contains": "{{ city }}"}], project.folder / "old"
    project.run([FIELDS | {"output": "Oslo"}], {"out": old}, scorers=scorers)
    project.run([FIELDS | {"output": "Oslo", "city": "Rome"}], {"baseline": old}, scorers=scorers)
    assert "a field that a scorer checks against" in project.comment()


def test_a_filter_is_refused(project):
    with pytest.raises(SetupError, match=r"gate.yaml:3: `city \| upper` is more than a field"):
        project.run([FIELDS | {"output": "a"}], scorers=[{"not_contains": "{{ city | upper }}"}])
