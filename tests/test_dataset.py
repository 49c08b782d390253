"""Cases: their fields, names and ids, whatever the format."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_dataset_formats import FORMATS, load, read, refusal, save

from gate.errors import SetupError


def inline(folder, cases):
    return load(folder, json.dumps(cases))


@pytest.mark.parametrize(
    "names",
    [
        ("input", "expected", "output", "context"),
        ("input", "expected_output", "actual_output", "retrieval_context"),
        ("user_input", "reference", "response", "retrieved_contexts"),
        ("question", "ground_truth", "answer", "contexts"),
        ("Input", "Expected Output", "actualOutput", "RETRIEVAL-CONTEXT"),
    ],
)
@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_other_tools_names_need_no_mapping_and_stay_hidden_from_the_task(tmp_path, names, suffix):
    row = dict(zip(names, "qeoc", strict=True)) | {"label": "pass", "baseline": "b", "locale": "de"}
    (case,) = load(tmp_path, save(tmp_path, suffix, [row | {"scorers": "exact"}]))
    assert (case.expected, case.output, case.label, case.baseline) == (["e"], "o", "pass", "b")
    assert case.for_task() == {"id": case.id, "input": "q", "context": ["c"], "locale": "de"}


def test_a_second_name_for_an_answer_is_hidden_too(tmp_path):
    row = {"input": "q", "expected": "", "reference": "r", "ground_truth": "g", "context": "ideal"}
    (case,) = inline(tmp_path, [row | {"retrieval_context": ["real"]}])
    assert (case.expected, case.context, case.extra) == (["r"], ["real"], {})


def test_columns_of_ones_own(tmp_path):
    name = save(tmp_path, "csv", [{"Frage": "q", "Antwort": "a"}])
    (case,) = load(tmp_path, f"{{path: {name}, columns: {{input: frage, expected: Antwort}}}}")
    assert (case.input, case.expected, case.extra) == ("q", ["a"], {})
    with pytest.raises(SetupError, match="Did you mean `Frage`"):
        load(tmp_path, f"{{path: {name}, columns: {{input: Fragen}}}}")
    with pytest.raises(SetupError, match="It has `Frage`, `Antwort`"):
        load(tmp_path, name)


def test_paths_globs_and_inline_cases_are_joined_in_order(tmp_path):
    for name in ("b", "a", "gate.labels"):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"input": name}))
    cases = load(tmp_path, "[{input: first}, '*.jsonl', a.jsonl, {input: last}]")
    assert [case.input for case in cases] == ["first", "a", "b", "last"]


@pytest.mark.parametrize(
    "value", [[{"role": "user", "content": "Hi"}], {"order": 7, "gift": [True, None, 0.5]}]
)
@pytest.mark.parametrize("suffix", ["jsonl", "json", "yaml"])
def test_input_and_other_fields_may_be_any_json(tmp_path, suffix, value):
    (case,) = load(tmp_path, save(tmp_path, suffix, [{"input": value, "mine": value}]))
    assert (case.input, case.extra) == (value, {"mine": value})


@pytest.mark.parametrize("typed", ["no", "007", "1.10", "12:30", "NA", "2024-01-02", "1e3", "0x1F", "on"])
def test_unquoted_yaml_is_kept_as_typed(tmp_path, typed):
    fields = "".join(f"  {name}: {typed}\n" for name in ("id", "input", "expected", "output", "tags", "mine"))
    case, nested = read(tmp_path, "yaml", f"-\n{fields}- input:\n    version: {typed}")
    assert {case.id, case.input, *case.expected, case.output, *case.tags, case.extra["mine"]} == {typed}
    assert nested.input == {"version": typed}


def test_json_numbers_in_text_fields_keep_their_spelling(tmp_path):
    (case,) = read(tmp_path, "jsonl", '{"id": 7, "input": 1.10, "expected": [1.10, true], "output": 0}')
    assert (case.id, case.input, case.expected, case.output) == ("7", "1.10", ["1.10", "true"], "0")


def test_own_scorers_that_differ_only_in_a_numbers_spelling_stay_apart(project):
    cases = [f"{{input: q, output: '{n}', scorers: [exact: {n}]}}" for n in ("1.1", "1.10")]
    project.file("gate.yaml", f"dataset: [{', '.join(cases)}]")
    assert project.run().verdict.passed == 2


@pytest.mark.parametrize(
    ("field", "cell", "value"),
    [
        ("expected", '["a, b", "c"]', ["a, b", "c"]),
        ("expected", "a, b", ["a, b"]),
        ("expected", '{"a": 1}', ['{"a": 1}']),
        ("expected", "", None),
        ("context", "['it\\'s', \"b\"]", ["it's", "b"]),
        ("context", "['a'\n 'b']", ["a", "b"]),
        ("context", "[1] A source [2]", ["[1] A source [2]"]),
        ("context", "[]", []),
        ("output", '["a"]', '["a"]'),
        ("output", "", ""),
        ("input", '[{"role": "user", "content": "Hi"}]', [{"role": "user", "content": "Hi"}]),
        ("tags", "a, b,,a", ["a", "b"]),
        ("tags", '["a, b"]', ["a, b"]),
        ("expected_tools", "search, refund", ["search", "refund"]),
        *(("critical", cell, True) for cell in ("yes", "TRUE", " Y", "1")),
        *(("critical", cell, False) for cell in ("No", "false", "0", "")),
    ],
)
def test_what_a_cell_means(tmp_path, field, cell, value):
    (case,) = load(tmp_path, save(tmp_path, "csv", [{"id": "a", "input": "q", field: cell}]))
    assert getattr(case, field) == value


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_known_failure_has_a_reason_that_the_task_does_not_see(tmp_path, suffix):
    rows = [{"input": "q", "Known failure": reason} for reason in (" not indexed ", "", "no", "FALSE")]
    cases = load(tmp_path, save(tmp_path, suffix, rows))
    assert [case.known_failure for case in cases] == ["not indexed", None, None, None]
    assert cases[0].for_task().keys() == {"id", "input"}


def test_a_tag_in_another_letter_case_is_the_same_tag(project):
    cases = [{"input": tag, "expected": "a", "output": "a", "tags": tag} for tag in ("billing", "Billing")]
    cases[1]["output"] = "wrong"
    run = project.run(cases, scorers=["exact"], threshold=0, thresholds={"billing": 1})
    assert run.verdict.status == "fail"


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ({"id": "a", "input": "r"}, "the id `a` is repeated\nIt is also at cases.jsonl:1"),
        ({"input": "r", "critical": "high"}, "not a clear yes or no"),
        ({"input": "r", "known_failure": True}, "`known_failure` needs a reason"),
        ({"input": "r", "known_failure": "slow", "critical": True}, "cannot be a `known_failure`"),
        ({"input": "r", "known_failures": "slow"}, "Did you mean `known_failure`?"),
        ({"input": "r", "critcal": True}, "Did you mean `critical`?"),
        ({"input": "r", "expectd": "a"}, "Did you mean `expected`?"),
        ({"input": "r", "Input": "s"}, "name the same field"),
        ({"input": "r", "tags": "[a, b"}, "not a valid JSON array"),
        ({"input": "r", "expected_tools": [{"name": "f", "argumnts": {}}]}, "Did you mean `arguments`?"),
        ({"expected": "a"}, "this case has no `input`"),
        ("text", "this is not a case"),
    ],
)
def test_a_bad_case_is_named_with_its_line(tmp_path, second, words):
    message = refusal(tmp_path, "jsonl", '{"id": "a", "input": "q"}\n\n' + json.dumps(second))
    assert message.startswith("cases.jsonl:3: ")
    assert words in message


@pytest.mark.parametrize("scorer", [{"command": "touch ran"}, {"python": "os:system"}])
def test_a_case_cannot_bring_code(project, scorer):
    with pytest.raises(SetupError, match="cannot run code"):
        project.run([{"input": "q", "output": "a", "scorers": [scorer]}])
    assert not (project.folder / "ran").exists()


def test_derived_ids_never_change(tmp_path):
    """Stored baselines and labels are paired by these."""
    rows = [
        {"input": "Hi"},
        {"input": {"b": 1, "a": 2}},
        {"input": "q", "context": "c"},
        *[{"input": "q"}] * 2,
    ]
    assert [case.id for case in inline(tmp_path, rows)] == [
        "fa5b3ac1212d",
        "2f912482e8dd",
        "4ada650da6c4-16674696",
        "4ada650da6c4-114f5c4f",
        "4ada650da6c4-114f5c4f-2",
    ]


def test_a_derived_id_is_the_same_in_every_format(tmp_path):
    assert len({load(tmp_path, save(tmp_path, suffix, [{"input": "Hi"}]))[0].id for suffix in FORMATS}) == 1


FEW = st.sampled_from("abc")
ROWS = st.fixed_dictionaries(
    {"input": FEW}, optional=dict.fromkeys(("context", "expected", "tags", "mine"), FEW)
)


@given(st.lists(ROWS, min_size=1, max_size=12), st.integers())
def test_derived_ids_are_unique_and_survive_reordering(tmp_path_factory, rows, seed):
    def named(rows):
        cases = inline(tmp_path_factory.getbasetemp(), rows)
        return {case.id: row for case, row in zip(cases, rows, strict=True)}

    assert len(named(rows)) == len(rows)
    assert named(random.Random(seed).sample(rows, len(rows))) == named(rows)


def test_derived_ids_survive_edits_to_other_fields(tmp_path):
    rows = [{"input": "alone"}, {"input": "shared", "context": "a"}, {"input": "shared", "context": "b"}]
    edited = [row | {"expected": f"e{n}", "output": f"o{n}", "tags": f"t{n}"} for n, row in enumerate(rows)]
    edited[0]["context"] = "new"
    assert [case.id for case in inline(tmp_path, rows)] == [case.id for case in inline(tmp_path, edited)]
