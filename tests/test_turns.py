"""Live conversations: a case with `turns`."""

import csv
import json
import sys
import threading
from collections import defaultdict

import pytest
from fakes import completion, verdict
from replay_helpers import start_provider, suite, write_app

from gate.dataset.labels import load_labels, save_labels
from gate.dataset.loader import load_cases
from gate.errors import SetupError
from gate.results.merge import merge
from gate.review.accept import accepting, label_line
from gate.review.queue import judged_items
from gate.runner.estimate import estimate
from gate.runner.options import Options
from gate.runner.plan import make_plan
from gate.suite.loader import load_suite

PYTHON = {"python": "app:answer", "interpreter": sys.executable}
TURNS = ["one", {"input": "two", "expected": "said two"}, {"input": "three", "expected": "said three"}]
CHAT = {"id": "chat", "turns": TURNS}


def echo(request):
    return f"You said {request.body['input'][-1]['content']}"


def scored(case):
    return [(score.turn, score.scorer, score.passed) for score in case.scores]


def test_the_app_gets_the_messages_so_far_and_an_id_for_each_attempt(project, server):
    app = server(echo)
    (case,) = project.run(
        [CHAT | {"plan": "pro"}], task={"url": app.url}, scorers=["contains"], repeats=2
    ).cases
    assert (case.status, case.output) == ("pass", "You said three")
    assert scored(case) == [(2, "contains", True), (3, "contains", True)]
    ids = [request.body.pop("conversation_id") for request in app.requests]
    assert sorted(map(ids.count, set(ids))) == [3, 3]
    said = ["one", "You said one", "two", "You said two", "three"]
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(said)]
    assert [each.body for each, id in zip(app.requests, ids, strict=True) if id == ids[0]] == [
        {"id": "chat", "plan": "pro", "input": messages[:count]} for count in (1, 3, 5)
    ]


def test_a_body_a_prompt_and_a_text_command_get_the_id(project, server):
    app = server(lambda request: request.body["text"] + request.body["session"])
    model = server(lambda request: completion(request.text))
    project.file(
        "app.py",
        "import json, os; print(json.loads(input())[-1]['content'] + os.environ['GATE_CONVERSATION_ID'])",
    )
    for task in (
        {"url": app.url, "body": {"text": "{{ input[-1].content }}", "session": "{{ conversation_id }}"}},
        {"model": "m", "base_url": model.url, "prompt": "{{ input }}{{ conversation_id }}"},
        f"{sys.executable} app.py",
    ):
        (case,) = project.run([{"turns": ["a", "b"]}], task=task, scorers=[{"regex": "^[ab].{36}$"}]).cases
        first, second = (turn.output for turn in case.turns)
        assert (case.status, second) == ("pass", "b" + first[1:])
    assert [each["role"] for each in model.requests[-1].body["messages"]] == ["user", "assistant", "user"]


REMEMBERS = """
import asyncio, json, os, sys, time
memory = {}
def answer(messages, conversation_id):
    time.sleep(0.002 * (hash(conversation_id) % 5))
    memory.setdefault(conversation_id, []).append(messages[-1]["content"])
    return {"output": " ".join(memory[conversation_id]), "context": str(os.getpid())}
async def shared(messages, conversation_id):
    await asyncio.sleep(0)
    return answer(messages, conversation_id)
if __name__ == "__main__":
    for case in map(json.loads, sys.stdin):
        print(json.dumps(answer(case["input"], case["conversation_id"])))
"""


@pytest.mark.parametrize(
    "task",
    [PYTHON, PYTHON | {"python": "app:shared"}, {"command": f"{sys.executable} app.py", "protocol": "jsonl"}],
    ids=["function", "async", "jsonl"],
)
def test_a_conversation_stays_in_its_worker(project, task):
    project.file("app.py", REMEMBERS)
    cases = [{"turns": [f"a{n}", "b", "c"], "expected": f"a{n} b c"} for n in range(30)]
    run = project.run(cases, task=task | {"concurrency": 3}, scorers=["exact"], confirm=False)
    assert run.verdict.passed == 30
    assert len({worker for case in run.cases for worker in case.context}) <= 3


def test_a_conversation_that_loses_its_worker_starts_again(project):
    leaves = "        if not os.path.exists('left'): open('left', 'w'); break\n"
    project.file("app.py", REMEMBERS + leaves)
    task = {"command": f"{sys.executable} app.py", "protocol": "jsonl"}
    (case,) = project.run([{"turns": ["a", "b"], "expected": "a b"}], task=task, scorers=["exact"]).cases
    assert case.status == "pass"


def test_a_turn_that_gate_repeats_is_not_remembered_twice(project, server):
    """The service breaks under load, but only after it has stored the message."""
    memory, all_at_once = defaultdict(list), threading.Barrier(8)

    def answer(request):
        (said := memory[request.body["conversation_id"]]).append(request.body["input"][-1]["content"])
        if any(request is each for each in app.requests[:8]):
            all_at_once.wait(30)
            return 500, "overloaded"
        return " ".join(said)

    app = server(answer)
    cases = [{"turns": [f"a{n}", "b"], "expected": f"a{n} b"} for n in range(8)]
    run = project.run(cases, task={"url": app.url}, scorers=["exact"], confirm=False)
    assert run.verdict.passed == 8


def test_which_scorers_judge_which_turn(project, server):
    judge = server(lambda request: verdict("5", claims=[]))
    app = server(
        lambda request: {"output": echo(request)} | ({"context": "c"} if request.body["input"][1:] else {})
    )
    turns = [{"input": "one", "scorers": [{"regex": "one$"}, "brief"]}, *TURNS[1:]]
    scorers = [
        {"contains": "{{ input }}"},
        {"contains": "{{ expected }}", "name": "as-expected"},
        "faithfulness",
        {"python": "len(output) < 13", "name": "brief", "only_if_named": True},
    ]
    cases = [{"turns": turns, "scorers": [{"regex": "three$"}]}]
    (case,) = project.run(cases, task={"url": app.url}, scorers=scorers, judge=judge.judge).cases
    assert case.status == "pass"
    assert [[each.scorer for each in case.scores if each.turn == turn] for turn in (1, 2, 3)] == [
        ["contains", "brief", "regex"],
        ["contains", "as-expected", "faithfulness"],
        ["contains", "as-expected", "faithfulness", "regex"],
    ]
    assert sorted("three" in request.text for request in judge.requests) == [False, True]


def test_reports_show_the_conversation_and_name_the_turn(project, server, gate):
    broken = []
    app = server(lambda request: "What?" if broken and echo(request).endswith("two") else echo(request))
    project.run([CHAT], task={"url": app.url}, scorers=["contains"])
    broken.append(True)
    terminal = gate("run", "--baseline", project.set_aside()).stdout
    entry = project.comment().partition("#### ")[2].partition("- **Evidence")[0]
    assert entry == (
        "`chat` · turn 2 of 3\n\n"
        "- **Turns 1 to 2:**\n  ```text\n  user: one\n  assistant: You said one\n  user: two\n  ```\n"
        "- **Expected:** `said two`\n- **Old output:** `You said two`\n- **New output:** `What?`\n"
        "- **`contains` failed in turn 2 (score 0)**: The output does not contain `said two`.\n"
    )
    assert "REGRESSED chat, turn 2 of 3" in terminal
    assert 'message="contains failed in turn 2' in (project.out / "junit.xml").read_text()


def test_a_long_conversation_is_shown_from_shortly_before_the_failure(project, server):
    turns = [f"q{number}" for number in range(1, 12)]
    project.run([{"turns": turns}], task={"url": server(echo).url}, scorers=[{"not_contains": "q10"}])
    shown = project.comment().partition("- **Turns 1 to 10:**")[2].splitlines()[2:13]
    assert (shown[:2], shown[-2:]) == (["  [… 10 messages …]", "  user: q6"], ["  user: q10", "  ```"])


@pytest.mark.parametrize(("code", "status"), [(500, "fail"), (503, "error")])
def test_a_turn_with_no_answer_ends_the_conversation(project, server, short_waits, code, status):
    app = server(lambda request: (code, "no") if echo(request).endswith("two") else echo(request))
    (case,) = project.run([CHAT], task={"url": app.url}, scorers=["contains"]).cases
    assert (case.status, [turn.output for turn in case.turns]) == (status, ["You said one", None])
    assert "In turn 2 of 3: " in (project.out / "junit.xml").read_text()


def test_a_turn_that_always_failed_does_not_hide_anothers_regression(project, server):
    wrong = ["two"]
    app = server(lambda request: "What?" if echo(request).split()[-1] in wrong else echo(request))
    project.run([CHAT], task={"url": app.url}, scorers=["contains"], threshold=0, max_regressions=0)
    options = {"baseline": project.set_aside()}
    assert project.run(options=options).verdict.status == "pass"
    wrong.append("three")
    run = project.run(options=options)
    assert (run.verdict.status, run.cases[0].evidence[0].scorer) == ("fail", "contains in turn 3")
    assert len({request.body["conversation_id"] for request in app.requests}) == 2 + 10


def test_edits_to_turns_are_named_as_making_the_gate_easier(project, server):
    keys = {"task": {"url": server(echo).url}, "scorers": ["contains"]}
    project.run([CHAT, CHAT | {"id": "short"}], **keys)
    edited = [CHAT | {"turns": ["one", "two", TURNS[2]]}, {"id": "short", "turns": TURNS[1:]}]
    run = project.run(edited, {"baseline": project.set_aside()}, **keys)
    assert run.baseline.easier == [
        "Edited the case's own `scorers`, or a field that a scorer checks against "
        "in 2 cases: `chat`, `short`.",
        "Edited `input` in 1 case: `short`.",
    ]


def test_second_opinions_and_recounts_keep_to_their_turn_in_shards_too(project, server):
    judge = server(lambda request: verdict("1" if "three" not in request.text and not request.seen else "5"))
    keys = {"task": {"url": server(echo).url}, "scorers": ["relevancy"], "judge": judge.judge}
    whole = project.run([CHAT], {"no_cache": True}, **keys)
    judge.requests.clear()
    project.run(options={"shard": "1/1", "no_cache": True})
    for run in (whole, merge([project.out])):
        votes = [(score.turn, [vote.passed for vote in score.votes]) for score in run.cases[0].scores]
        assert votes == [(1, [False, True, True]), (2, [False, True, True]), (3, [True, True])]


def test_a_label_is_for_one_turn_and_stays_a_precedent_after_other_answers(project, server, gate):
    greeting = ["Hello. " * 20]
    app = server(lambda request: greeting[-1] if echo(request).endswith("one") else "Yes.")
    judge = server(
        lambda request: verdict("1" if "two" in request.text and "three" not in request.text else "5")
    )
    run = project.run([CHAT], task={"url": app.url}, scorers=["relevancy"], judge=judge.judge, confirm=False)
    items = {item.score.turn: item.material() for item in judged_items(run)}
    assert (len(items), items[2]["input"]) == (3, f"user: one\nassistant: {greeting[0]}\nuser: two")
    (case,), file = run.cases, project.folder / "gate.yaml"
    project.file("gate.labels.jsonl", label_line(run, case, case.scores[1], "It is terse.") + "\n")
    assert [score.human for score in project.run().cases[0].scores] == [False, True, False]

    greeting.append("Hi.")
    judge.requests.clear()
    run = project.run()
    assert run.cases[0].status == "fail"
    assert sum("It is terse." in json.dumps(request.body) for request in judge.requests) == 1
    save_labels(file, accepting(run, run.cases[0], "Fine."))
    assert [label.turn for label in load_labels(file).of("chat", "relevancy")] == [2, 2]
    assert project.run().verdict.status == "pass"
    judge.requests.clear()
    gate("calibrate", "--no-cache")
    assert {"Hi." in request.text and "two" in request.text for request in judge.requests} == {True}


def test_replay_has_a_sample_for_each_turn_whatever_the_id(project, server, monkeypatch):
    write_app(project, "def answer(messages, conversation_id): return chat(messages[-1]['content'])")
    model = start_provider(server, monkeypatch)
    first = project.run([{"turns": ["Go on.", "Go on."]}], **suite())
    second = project.run(options={"baseline": project.set_aside()})
    answers = [[turn.output for turn in run.cases[0].turns] for run in (first, second)]
    assert (answers[0], len(set(answers[0])), len(model.requests)) == (answers[1], 2, 2)
    assert second.cases[0].kept
    assert second.cases[0].tokens == 2 * 1100


def test_the_estimate_counts_each_turn(project):
    project.write(
        [CHAT], task={"model": "gpt-6-luna"}, judge="gpt-6-luna", scorers=["factuality", "relevancy"]
    )
    parts = estimate(make_plan(Options(suite=project.folder / "gate.yaml"))).parts
    assert {use: usage.calls for (use, _), usage in parts.items()} == {
        "task": 3,
        "factuality": 2,
        "relevancy": 3,
    }


def test_a_secret_in_an_earlier_turn_is_masked(project, server, monkeypatch):
    monkeypatch.setenv("APP_TOKEN", secret := "hunter2-hunter2")
    app = server(lambda request: secret if echo(request).endswith("one") else "No.")
    project.run([CHAT], task={"url": app.url}, scorers=["contains"])
    project.run(options={"baseline": project.set_aside()})
    assert "assistant: ***" in project.comment()
    assert not any(secret.encode() in file.read_bytes() for file in project.out.glob("*.*"))


def loaded(project, dataset, task="cat"):
    project.write([], dataset=dataset, task=task, scorers=["contains"])
    return load_cases(load_suite(project.folder / "gate.yaml"), isinstance(task, dict))


def test_every_format_holds_turns(project):
    import openpyxl
    import pyarrow
    import pyarrow.parquet

    rows = [
        ["id", "input", "Turns", "expected"],
        ["chat", "", json.dumps(TURNS), ""],
        ["single", "Hi", "", "x"],
    ]
    with (project.folder / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(project.folder / "a.xlsx")
    padded = [CHAT | {"turns": [{"input": "one", "expected": None}, *TURNS[1:]]}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(padded), project.folder / "a.parquet")
    project.file("a.json", json.dumps({"chat": {"turns": TURNS}}))
    project.file("a.yaml", json.dumps([CHAT]))
    project.file("a.jsonl", json.dumps({"id": "chat", "item": {"dialog": TURNS}}))
    nested = {"path": "a.jsonl", "columns": {"turns": "item.dialog"}}
    for dataset in ("a.csv", "a.xlsx", "a.parquet", "a.json", "a.yaml", nested, [CHAT]):
        case = loaded(project, dataset)[0]
        assert [turn.expected for turn in case.turns] == [None, ["said two"], ["said three"]], dataset
        assert (case.id, "said" in json.dumps(case.at_turn(3).for_task())) == ("chat", False), dataset


def test_a_turns_field_of_another_shape_stays_the_users_own(project):
    recorded = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    cases = [{"turns": recorded}, {"topic": "tea", "turns": 3}, {"input": "q", "turns": [{"n": 1}]}]
    found = loaded(project, cases, task={"command": "cat", "protocol": "json"})
    assert [(case.turns, case.for_task()["turns"]) for case in found] == [
        ([], each["turns"]) for each in cases
    ]
    project.file("a.json", json.dumps([{"turns": recorded}]))
    (case,) = loaded(project, {"path": "a.json", "columns": {"input": "turns"}})
    assert (case.input, case.expected) == (recorded[:1], ["Hello"])


LAST = "    - {input: b, expected: b}"


@pytest.mark.parametrize(
    ("lines", "line", "cause", "fix"),
    [
        (f"    - {{input: a, expectd: a}}\n{LAST}", 3, "turn 1: there is no key `expectd`", "`expected`?"),
        (f"{LAST}\n    - Note: late", 4, "turn 2: there is no key `Note`", "in quotes"),
        (f"{LAST}\n    - expected: a", 4, "turn 2: it has no `input`", "what the user says"),
        (f"    - [a, b]\n{LAST}", 3, "turn 1: the user's message is not text", "such as"),
        (f"{LAST}\n    - bye", 4, "turn 2 of case `c` has no `expected`", "always judge the last"),
        (
            f"    - {{input: a, scorers: exact}}\n{LAST}",
            3,
            "turn 1 of case `c` has no `expected`",
            "{input, exp",
        ),
        (f"    - {{input: a, scorers: exatc}}\n{LAST}", 3, "there is no scorer `exatc`", "`exact`?"),
        (f"    - {{input: a, scorers: [command: ls]}}\n{LAST}", 3, "cannot run code", "Move it to the suite"),
        (f"{LAST}\n  input: q", 2, "both `input` and `turns`", "first of the `turns`"),
        (f"{LAST}\n  expected: z", 3, "both the case and its last turn have `expected`", "Keep one"),
        (
            "    - {role: assistant, content: a, expected: a}",
            3,
            "has the role `assistant`",
            "only what the user",
        ),
        ("    []", 2, "not a list of the user's messages", "such as"),
        ("    hello", 2, "not a list of the user's messages", "such as"),
        ("    - {role: assistant, content: a}", 2, "more than the user's messages", "{input: turns}"),
    ],
)
def test_a_wrong_turn_is_refused_before_the_run(project, lines, line, cause, fix):
    project.file("cases.yaml", f"- id: c\n  turns:\n{lines}\n")
    project.write([], dataset="cases.yaml", task="cat", scorers=["contains"])
    with pytest.raises(SetupError) as raised:
        make_plan(Options(suite=project.folder / "gate.yaml"))
    error = raised.value
    assert (error.where.file.endswith("cases.yaml"), error.where.line) == (True, line)
    assert cause in error.cause
    assert fix in error.fix


def test_turns_need_a_task_and_only_they_have_an_id(project):
    with pytest.raises(SetupError, match="the suite has no task"):
        project.run([CHAT], scorers=["contains"])
    task = {"url": "http://127.0.0.1:9", "body": {"session": "{{ conversation_id }}"}}
    with pytest.raises(SetupError, match=r"(?s)`single` has no `conversation_id`.*turns: \[TEXT\]"):
        project.run([CHAT, {"id": "single", "input": "q", "expected": "a"}], task=task, scorers=["contains"])
