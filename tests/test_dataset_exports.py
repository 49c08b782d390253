"""Other tools' datasets: what is read, what the app is kept from seeing, and what is refused."""

import csv
import io
import json
import sys
from datetime import date
from decimal import Decimal

import pyarrow
import pytest
from pyarrow import parquet
from test_dataset_formats import load, read, refusal

from gate.errors import SetupError
from gate.github.action.extras import required_extras

Q, A = "Capital of Norway?", "Oslo"
USER, ASSISTANT = {"role": "user", "content": Q}, {"role": "assistant", "content": A}
CALL = {"id": "1", "type": "function", "function": {"name": "atlas", "arguments": '{"of": "Norway"}'}}
SQUAD = {"text": [A, A], "answer_start": [13, 13]}
SPY = """
import json, sys
for line in sys.stdin:
    with open("seen.jsonl", "a") as seen:
        seen.write(line)
    print(json.dumps({"output": "Oslo"}), flush=True)
"""


def table(**cells):
    text = io.StringIO()
    values = [cell if isinstance(cell, str) else json.dumps(cell) for cell in cells.values()]
    csv.writer(text).writerows([cells, values])
    return text.getvalue()


def as_file(content):
    return content if isinstance(content, str) else json.dumps(content)


# By name: the extension, the content and `columns`.
EXPORTS = {
    "langsmith": ("jsonl", {"inputs": {"question": Q}, "outputs": {"answer": A}, "metadata": {}}, {}),
    "langsmith-own-key": ("jsonl", {"inputs": {"q": Q}, "outputs": {"capital": A}}, {}),
    "langsmith-mapped": (
        "json",
        [{"inputs": {"question": Q}, "outputs": {"answer": A}}],
        {"input": "inputs.question", "expected": "outputs"},
    ),
    "langsmith-siblings": (
        "jsonl",
        {"inputs": {"question": Q, "answer": A}, "outputs": {"city": A, "why": f"It is {A}"}},
        {"input": "inputs.question", "expected": "outputs.city"},
    ),
    "langsmith-csv": ("csv", table(input_question=Q, output_answer=A, output_why=A), {}),
    "langsmith-csv-objects": ("csv", table(inputs={"question": Q}, outputs={"answer": A}), {}),
    "langsmith-csv-path": (
        "csv",
        table(inputs={"q": Q}, outputs={"a": A, "b": A}),
        {"input": "inputs.q", "expected": "outputs.a"},
    ),
    "llamaindex": (
        "json",
        {"examples": [{"query": Q, "query_by": None, "reference_contexts": [A], "reference_answer": A}]},
        {},
    ),
    "openai-evals": ("jsonl", {"input": Q, "ideal": [A]}, {}),
    "openai-item": (
        "jsonl",
        {"item": {"question": Q, "correct_answer": A}, "sample": {"output_text": A}},
        {},
    ),
    "openai-item-mapped": (
        "jsonl",
        {"item": {"q": Q, "a": A, "solution": A}},
        {"input": "item.q", "expected": "item.a"},
    ),
    "azure": ("jsonl", {"query": Q, "response": A, "tool_calls": [A], "ground_truth": A}, {"input": "query"}),
    "azure-results": (
        "json",
        {"rows": [{"inputs.query": Q, "inputs.ground_truth": A, "outputs.response": A}], "metrics": {}},
        {"input": "inputs.query", "expected": "inputs.ground_truth"},
    ),
    "hugging-face-rows": (
        "json",
        {
            "features": [{"name": "question"}],
            "rows": [{"row_idx": 0, "row": {"question": Q, "answers": SQUAD}, "truncated_cells": []}],
        },
        {},
    ),
    "hugging-face-columns": ("json", {"question": [Q], "answer": [A]}, {"expected": "answer"}),
    "hugging-face-csv": (
        "csv",
        table(
            question=Q,
            answers="{'text': array(['Oslo'], dtype=object), 'answer_start': array([13], dtype=int32)}",
        ),
        {},
    ),
    "squad-mapped": ("jsonl", {"question": Q, "answers": SQUAD}, {"expected": "answers"}),
    "squad-path": ("jsonl", {"question": Q, "answers": SQUAD}, {"expected": "answers.text[0]"}),
    "squad-original": (
        "json",
        {
            "version": "1.1",
            "data": [
                {
                    "title": "Norway",
                    "paragraphs": [
                        {
                            "context": "c",
                            "qas": [{"question": Q, "answers": [{"text": A, "answer_start": 1}]}],
                        }
                    ],
                }
            ],
        },
        {},
    ),
    "pandas": ("json", {"input": {"0": Q}, "expected": {"0": A}}, {}),
    "pandas-split": ("json", {"columns": ["input", "expected"], "index": [0], "data": [[Q, A]]}, {}),
    "by-id": ("yaml", {"norway": {"input": Q, "expected": A}}, {}),
    "yaml-columns": ("yaml", {"input": [Q], "Expected answer": [A]}, {}),
    "by-position": (
        "jsonl",
        {"messages": [USER, ASSISTANT]},
        {"input": "messages[0].content", "expected": "messages[-1].content"},
    ),
    "nested": ("jsonl", {"input": Q, "expected": A, "meta": {"gold": {"expected_answer": A}}}, {}),
    "nested-in-a-cell": ("csv", table(input=Q, expected=A, meta={"ideal": A}, expected_city=A), {}),
}
CONVERSATIONS = {
    "fine-tuning": ("jsonl", {"messages": [USER, ASSISTANT]}, {}),
    "fine-tuning-mapped": ("jsonl", {"chat": [USER, ASSISTANT]}, {"input": "chat"}),
    "fine-tuning-csv": ("csv", table(messages=[USER, ASSISTANT]), {}),
    "with-tools": (
        "jsonl",
        {
            "messages": [
                USER,
                {"role": "assistant", "tool_calls": [CALL]},
                {"role": "tool", "content": A},
                ASSISTANT,
            ]
        },
        {},
    ),
    "azure-conversation": ("jsonl", {"conversation": {"messages": [USER, ASSISTANT]}}, {}),
    "sharegpt": (
        "json",
        [{"conversations": [{"from": "human", "value": Q}, {"from": "gpt", "value": A}]}],
        {},
    ),
    "langsmith-chat": (
        "jsonl",
        {
            "inputs": {"input": [{"type": "human", "data": {"content": Q}}]},
            "outputs": {"output": {"type": "ai", "data": {"content": A}}},
        },
        {},
    ),
}


def test_exports_are_read_and_no_answer_reaches_the_app(project, gate):
    files = []
    for name, (suffix, content, columns) in (EXPORTS | CONVERSATIONS).items():
        project.file(f"{name}.{suffix}", as_file(content))
        files.append({"path": f"{name}.{suffix}", "columns": columns})
    project.file("spy.py", SPY)
    task = {"command": f"{sys.executable} spy.py", "protocol": "jsonl", "concurrency": 1}
    project.file("gate.yaml", json.dumps({"dataset": files, "task": task, "scorers": ["exact"]}))
    result = gate("run")
    assert result.returncode == 0, result.stderr
    cases = project.record()["cases"]
    assert [(case["expected"], case["status"]) for case in cases] == [([A], "pass")] * len(files)
    seen = (project.folder / "seen.jsonl").read_text().splitlines()
    assert [line for line in seen if A in line] == []
    inputs = [json.loads(line)["input"] for line in seen]
    assert (inputs.count(Q), inputs.count([USER])) == (len(EXPORTS), len(CONVERSATIONS))


def test_the_app_keeps_what_is_no_answer_and_scorers_keep_the_rest(tmp_path):
    examples = [{"input": "Sweden?", "expected_output": "Stockholm"}]
    own = {
        "answer": "a pupil's",
        "order": {"reference": "A1"},
        "examples": examples,
        "messages": [USER, ASSISTANT],
    }
    meta = {"user": 7, "ground_truth": A}
    (case,) = read(
        tmp_path, "jsonl", json.dumps({"input": Q, "expected": "B", "meta": meta, "ideal": A} | own)
    )
    assert case.for_task() == {"id": case.id, "input": Q, "meta": {"user": 7}} | own
    assert (case.expected, case.own_fields) == (["B"], own | {"meta": meta, "ideal": A})


def test_a_withheld_field_still_tells_cases_with_one_input_apart(tmp_path):
    """Stored baselines and labels are paired by these ids."""
    cases = read(tmp_path, "csv", "input,target\nc,a\nc,c")
    assert [(case.id, case.extra) for case in cases] == [
        ("eb0b14306d21-85238888", {}),
        ("eb0b14306d21-97c31bde", {}),
    ]


def test_fields_beside_a_mapped_input_reach_the_app(tmp_path):
    content = json.dumps({"item": {"q": Q, "ideal": A, "topic": "maps"}})
    (case,) = read(tmp_path, "jsonl", content, "columns: {input: item.q}")
    assert case.extra == {"topic": "maps", "item": {"q": Q, "topic": "maps"}}
    content = json.dumps({"inputs": {"q": Q, "user": 7}})
    assert read(tmp_path, "jsonl", content, "columns: {input: inputs.q}")[0].extra["inputs"]["user"] == 7


@pytest.mark.parametrize(
    ("suffix", "content", "field", "value"),
    [
        ("jsonl", {"inputs": {"q": Q, "ground_truth": A}}, "input", {"q": Q}),
        ("jsonl", {"input": Q, "expected": ""}, "expected", [""]),
        ("yaml", 'input: q\nexpected: ["none", ""]', "expected", ["none", ""]),
        ("yaml", "input: q\nexpected:", "expected", None),
        ("csv", "input,expected\nq, ", "expected", None),
        ("jsonl", {"question": Q, "answers": {"text": [], "answer_start": []}}, "expected", [""]),
        ("jsonl", {"input": Q, "expected": {"answer": A}}, "expected", ['{"answer": "Oslo"}']),
        ("jsonl", {"input": Q, "reference": {"city": A}}, "expected", ['{"city": "Oslo"}']),
        ("csv", table(input=Q, retrieval_context="a|b"), "context", ["a", "b"]),
        ("jsonl", {"input": Q, "retrieval_context": None, "context": "a|b"}, "context", ["a", "b"]),
        ("jsonl", {"input": Q, "retrieval_context": ["a|b"]}, "context", ["a|b"]),
        ("csv", table(input=Q, retrieval_context="| a | b |\n|--|--|"), "context", ["| a | b |\n|--|--|"]),
        ("csv", table(input=Q, context="a|b"), "context", ["a|b"]),
        ("jsonl", {"input": Q, "output": [USER, ASSISTANT]}, "output", A),
        ("csv", table(input=Q, output={"messages": [{"type": "ai", "content": A}]}), "output", A),
        ("jsonl", {"query": Q, "response": [ASSISTANT | {"content": [{"text": A}]}]}, "output", A),
        ("csv", table(input=Q, output='{"a": NaN}'), "output", '{"a": NaN}'),
        ("jsonl", {"input": Q, "expected": "", "ideal": A, "best_answer": ""}, "expected", [A]),
        ("jsonl", {"input": Q, "output": [{"role": "admin"}]}, "output", '[{"role": "admin"}]'),
        ("jsonl", {"messages": [USER, ASSISTANT | {"context": "c"}]}, "output", A),
        ("jsonl", {"messages": [USER, ASSISTANT | {"context": "c"}]}, "context", ["c"]),
        ("jsonl", {"input": "FILE://a.txt", "source": "file:///a.pdf"}, "input", "FILE://a.txt"),
        ("csv", "input,skip,enabled,__expected\nq,no,yes,", "input", "q"),
    ],
)
def test_what_a_value_means(tmp_path, suffix, content, field, value):
    (case,) = read(tmp_path, suffix, as_file(content))
    assert getattr(case, field) == value


def test_the_calls_in_a_list_of_messages_are_the_trace(tmp_path):
    output = [
        {"role": "assistant", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "1", "content": "r"},
        ASSISTANT,
    ]
    (case,) = read(tmp_path, "jsonl", json.dumps({"input": Q, "output": output}))
    assert [(step["name"], step["result"]) for step in case.trace] == [("atlas", "r")]


@pytest.mark.parametrize(
    ("suffix", "content", "columns", "words"),
    [
        ("yaml", "- input: q\n  assert: [{type: is-json}]", "", ":2: `assert` is promptfoo's"),
        *(
            ("csv", f"input,{name}\nq,not-contains:x", "", "`gate import")
            for name in ("__expected", "__expected2")
        ),
        *(
            ("jsonl", {"input": Q, name: value}, "", "`known_failure: REASON`")
            for name, value in {"skip": True, "xfail": "why", "Quarantine": "yes", "enabled": False}.items()
        ),
        ("jsonl", {"input": Q, "must_contain": [A]}, "", "no scorer reads it"),
        ("jsonl", {"input": Q, "expectations": {"must": ["be brief"]}}, "", "no scorer reads it"),
        ("yaml", "- input: q\n  doc: file://doc.txt", "", ":2: a case cannot read the file `file://doc.txt`"),
        ("csv", table(input=Q, context=["file:///my doc.txt"]), "", "cannot read the file"),
        ("jsonl", {"input": [USER | {"content": "file://q.md"}]}, "", "cannot read the file"),
        ("jsonl", {"input": Q, "ideal": A, "best_answer": "B"}, "", "both look like the expected answer"),
        ("jsonl", {"inputs": Q, "outputs": {"answer": A, "why": "…"}}, "", "{expected: outputs.answer}"),
        ("jsonl", {"input": Q, "a": {"value": A, "aliases": [A]}}, "expected: a", "{expected: a.aliases}"),
        ("jsonl", {"in": {"q": Q}}, "input: in.qq", "no case has `qq`\nDid you mean `q`?"),
        ("jsonl", {"in": {"q": Q, "a": A}}, "input: in, expected: in.a", "`in.a` is inside `input`"),
        (
            "json",
            {"rows": [{"row_idx": 0, "row": {"input": Q}, "truncated_cells": ["input"]}]},
            "",
            "cut short",
        ),
        ("json", {"input": ["q", "r"], "ideal": ["a"]}, "", "`input` has 2, `ideal` has 1"),
        ("yaml", "input: [q, r]\ncritical:\n- no\n- perhaps", "", ":4: `critical` is `perhaps`"),
        ("parquet", "version 1", "", "cannot read this as a Parquet file"),
    ],
)
def test_what_is_refused(tmp_path, suffix, content, columns, words):
    assert words in refusal(tmp_path, suffix, as_file(content), f"columns: {{{columns}}}")


@pytest.mark.parametrize(
    ("case", "task", "words"),
    [
        ({"question": Q, "answer": A}, "cat", r"(?s)`question`, `answer`.*columns: \{expected: answer\}"),
        ({"input": Q, "target": A}, {"command": "cat", "protocol": "json"}, "may be the right answer"),
        ({"input": [USER, ASSISTANT]}, "cat", "ends with the assistant's answer"),
    ],
)
def test_an_unclear_answer_is_refused(project, case, task, words):
    with pytest.raises(SetupError, match=words):
        project.run([case], task=task, scorers=["exact"])


@pytest.mark.parametrize("scorer", ["{python: 'mine:check'}", "{contains: '{{ must_contain }}'}"])
def test_a_check_that_a_scorer_may_read_is_kept_for_it(tmp_path, scorer):
    (case,) = load(tmp_path, f"[{{input: q, must_contain: Oslo}}]\nscorers: [{scorer}]")
    assert (case.extra, case.own_fields) == ({}, {"must_contain": A})


def test_parquet(tmp_path, monkeypatch):
    row = {
        "question": Q,
        "answers": SQUAD,
        "day": date(2024, 3, 15),
        "price": Decimal("1.10"),
        "n": float("nan"),
    }
    parquet.write_table(pyarrow.Table.from_pylist([row | {"__index_level_0__": 7}] * 2), tmp_path / "saved")
    saved = (tmp_path / "saved").read_bytes()
    case = read(tmp_path, "parquet", saved)[1]
    assert (case.input, case.expected, case.where.line) == (Q, [A], 2)
    assert case.extra == {"day": "2024-03-15", "price": "1.10", "n": None}
    monkeypatch.setattr("gate.suite.limits.DOCUMENT_BYTES", 10)
    assert "larger than the limit" in refusal(tmp_path, "parquet", saved)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert 'pip install ".[parquet]"' in refusal(tmp_path, "parquet", saved)


def test_the_action_installs_the_extra_for_parquet(project):
    project.file("cases.parquet", "")
    project.file("gate.yaml", "dataset: cases.parquet\nscorers: [bleu]")
    assert required_extras(project.folder / "gate.yaml", "") == ["metrics", "parquet"]
