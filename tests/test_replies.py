"""What tasks and custom scorers give back, in the spellings that people use."""

import json
import signal
import subprocess
import time

import pytest
from conftest import BIN
from fakes import completion

from gate.errors import SetupError

CASE = {"id": "a", "input": "q", "expected": "Paris", "output": "Paris", "plan": "pro"}
ANY = [{"regex": "."}]


def replying(project, reply):
    project.file("reply.json", json.dumps(reply))
    return {"command": "cat reply.json", "protocol": "json"}


@pytest.mark.parametrize(
    "step",
    [
        {"name": "refund", "args": {"order": 12}},
        {"tool": "refund", "parameters": {"order": 12}},
        {"type": "tool_use", "name": "refund", "input": {"order": 12}},
        {"type": "function", "id": "x", "function": {"name": "refund", "arguments": '{"order": 12}'}},
    ],
)
def test_a_trace_reads_the_same_live_and_recorded(project, step):
    trace = [{"kind": "llm", "model": "m"}, {"model": "m", "prompt_tokens": 5}, step]
    case = CASE | {"trace": trace, "expected_tools": [{"name": "refund", "arguments": {"order": 12}}]}
    scorers = [{"tool_calls": {"allow_extra": False}}]
    (recorded,) = project.run([case], scorers=scorers).cases
    (live,) = project.run(
        [case], task=replying(project, {"output": "x", "trace": trace}), scorers=scorers
    ).cases
    assert (recorded.status, live.status) == ("pass", "pass")
    assert recorded.trace == live.trace
    assert live.trace[1].input_tokens == 5


def test_retrieved_context_replaces_the_datasets_under_any_of_its_names(project):
    task = replying(project, {"output": "x", "retrieval_context": ["live"]})
    assert project.run([CASE | {"context": "gold"}], task=task, scorers=ANY).cases[0].context == ["live"]


def test_a_functions_context_is_never_scored_as_its_answer(project):
    source = """
import datetime
def answer(text):
    if text == "q": return {"answer": "no idea", "context": ["Paris"]}
    return {"city": "Paris", "on": datetime.date(2020, 1, 2)}
"""
    project.file("app.py", source)
    cases = [CASE, CASE | {"id": "b", "input": "json"}]
    misnamed, structured = project.run(cases, task={"python": "app:answer"}, scorers=["contains"]).cases
    assert (misnamed.status, misnamed.output, misnamed.context) == ("fail", "no idea", ["Paris"])
    assert (structured.status, structured.output) == ("pass", '{"city": "Paris", "on": "2020-01-02"}')


def test_a_workers_start_up_is_not_part_of_its_timeout(project):
    task = {
        "command": """sleep 1.2; while read l; do echo '{"output": "Paris"}'; done""",
        "protocol": "jsonl",
    }
    assert project.run([CASE], task=task | {"timeout": 1}, scorers=["exact"]).exit_code == 0


def test_a_worker_that_never_reads_is_waited_for_once(project, monkeypatch):
    monkeypatch.setattr("gate.tasks.programs.SHORTEST_START_UP", 0.5)
    task = {"command": "echo >> starts; sleep 60", "protocol": "jsonl", "timeout": 0.1, "concurrency": 1}
    run = project.run([CASE | {"id": name} for name in "abc"], task=task, scorers=ANY)
    assert (run.verdict.failed, (project.folder / "starts").read_text()) == (3, "\n")


def test_an_answer_out_of_turn_is_not_scored(project):
    task = {
        "command": """while read l; do echo '{"id": "a", "output": "Paris"}'; done""",
        "protocol": "jsonl",
    }
    run = project.run([CASE, CASE | {"id": "b"}], task=task | {"concurrency": 1}, scorers=["exact"])
    assert [case.status for case in run.cases] == ["pass", "fail"]
    assert "out of turn" in run.cases[1].error


def test_a_signal_during_the_apps_import_ends_it(project):
    project.file("app.py", "import time\nopen('started', 'w')\ntime.sleep(600)")
    project.write([CASE], task={"python": "app:answer"}, scorers=ANY)
    with subprocess.Popen(
        [BIN / "gate", "run"], cwd=project.folder, stderr=subprocess.PIPE, text=True
    ) as run:
        while run.poll() is None and not (project.folder / "started").exists():
            time.sleep(0.02)
        run.send_signal(signal.SIGTERM)
        assert "Traceback" not in run.stderr.read()
    assert (run.returncode, project.record()["stopped"]) == (3, "interrupted")


def test_a_services_own_fields_are_not_taken_for_gates(project, server):
    service = server(lambda _: {"items": ["x", "Paris"], "trace": "4bf92f35", "context": {"session": "s"}})
    headers = {"CONTENT-TYPE": "application/vnd.app+json", "X-Price": "$$5"}
    task = {"url": service.url, "output": "$['items'][-1]", "headers": headers}
    (result,) = project.run([CASE | {"context": "gold"}], task=task, scorers=["exact"]).cases
    assert (result.status, result.context) == ("pass", ["gold"])
    sent = service.requests[0].headers
    assert (sent.get_all("content-type"), sent["x-price"]) == (["application/vnd.app+json"], "$5")


def test_a_model_that_is_cut_off_before_any_answer_fails(project, server):
    model = server(lambda _: completion("", finish_reason="length"))
    (result,) = project.run([CASE], task=model.judge, scorers=[{"not_contains": "x"}]).cases
    assert (result.status, "token limit" in result.error) == ("fail", True)


def test_a_scorers_parameters_name_what_it_gets(project):
    functions = {
        "(output)": "output",
        "(answer)": "answer",
        "(expected, plan, limit=3)": "[expected, plan, limit]",
        "(input, **rest)": "[input, rest['output']]",
        "(row)": "row['expected']",
        "(output, case)": "case['id']",
    }
    source = "".join(
        f"def f{n}{signature}: return {{'score': 1, 'reason': {value}}}\n"
        for n, (signature, value) in enumerate(functions.items())
    )
    project.file("checks.py", source)
    scorers = [{"python": f"checks:f{n}"} for n in range(len(functions))]
    rationales = [score.rationale for score in project.run([CASE], scorers=scorers).cases[0].scores]
    assert rationales == ["Paris", "Paris", '["Paris", "pro", 3]', '["q", "Paris"]', "Paris", "a"]


@pytest.mark.parametrize(
    ("reply", "options", "passed"),
    [
        ({"passed": True}, {}, True),
        ({"score": 0.6, "passed": False}, {}, False),
        ({"score": 0.3, "pass": True}, {}, True),
        ({"score": 0.3, "passed": True}, {"min_score": 0.5}, False),
        ({"score": 1, "passed": "no"}, {}, None),
    ],
)
def test_a_scorers_own_decision_counts(project, reply, options, passed):
    scorer = {"command": replying(project, reply) | options}
    assert project.run([CASE], scorers=[scorer]).cases[0].scores[0].passed is passed


def test_a_scorer_that_cannot_be_imported_is_a_wrong_suite(project):
    project.file("checks.py", "import not_installed")
    with pytest.raises(SetupError, match="the scorer raised ModuleNotFoundError"):
        project.run([CASE], scorers=[{"python": "checks:f"}])


SCHEMA = {"required": ["at"], "properties": {"at": {"format": "date-time"}, "link": {"format": "uri"}}}


@pytest.mark.parametrize(
    "written", [SCHEMA, "s.json", {"file": "s.json"}, {"schema": {"file": "openai.json"}}]
)
def test_a_schema_checks_the_same_wherever_it_is_written(project, written):
    project.file("s.json", json.dumps(SCHEMA))
    project.file("openai.json", json.dumps({"name": "n", "strict": True, "schema": SCHEMA}))
    good = {"at": "2020-01-02T03:04:05Z"}
    outputs = [good, {}, {"at": "soon"}, good | {"link": "no link"}]
    run = project.run([{"output": json.dumps(each)} for each in outputs], scorers=[{"json_schema": written}])
    assert [case.status for case in run.cases] == ["pass", "fail", "fail", "fail"]


def test_a_number_after_a_similarity_scorer_is_its_pass_mark(project):
    cases = [CASE, CASE | {"id": "b", "output": "Parts"}]
    assert [case.status for case in project.run(cases, scorers=[{"levenshtein": 0.9}]).cases] == [
        "pass",
        "fail",
    ]


def test_a_case_is_found_by_its_masked_id(project, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "sunshine")
    shown = project.run([CASE, CASE | {"id": "sunshine-reset"}], scorers=ANY).cases[1].id
    assert [case.id for case in project.run(options={"cases": shown}).cases] == ["***-reset"]
