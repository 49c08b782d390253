import json
import sys
from types import SimpleNamespace

import pytest
import yaml
from conftest import ROOT
from jsonschema import Draft202012Validator

from gate.errors import SetupError, Where
from gate.runner.estimate import estimate
from gate.runner.options import Options
from gate.runner.plan import make_plan
from gate.scorers.registry import SCORERS, build_scorer
from gate.suite.schema import ScorerEntry

SCHEMA = json.loads((ROOT / "gate.schema.json").read_text("utf-8"))
PRICED = {"model": "judge", "price": {"input": 2, "output": 10}}


def cases(count, **more):
    return [
        {"input": f"Question {n}?", "expected": "Yes.", "context": "Yes. " * 100, "output": f"Yes {n}."}
        | {"baseline": "No."}
        | more
        for n in range(count)
    ]


def estimated(project):
    return estimate(make_plan(Options(suite=project.folder / "gate.yaml")))


def test_needs_no_key_makes_no_call_and_starts_no_task(gate, project, sim):
    judge = sim()
    scorers = ["factuality", {"command": "touch scored"}]
    project.write(cases(4), task="touch started", judge=PRICED, scorers=scorers, repeats=3, max_cost=0.001)
    result = gate("check", env={"OPENAI_API_KEY": ""})
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("gate.yaml is valid: 4 cases, 2 scorers.\n\nEstimate: 12 API calls, ")
    for expected in ("opinion: 36 API calls", "150 for each output", "is not set", "over `max_cost`"):
        assert expected in result.stdout
    assert judge.stats()["requests"] == 0
    assert sorted(file.name for file in project.folder.iterdir()) == ["cases.jsonl", "gate.yaml"]


def test_a_bad_last_case_is_found(gate, project):
    project.write([*cases(50), {"input": "q", "output": "a"}], judge="gpt-6-luna", scorers=["factuality"])
    result = gate("check")
    assert result.returncode == 2
    assert "cases.jsonl:51" in result.stderr


@pytest.mark.parametrize(
    "suite",
    [
        {"judge": PRICED, "repeats": 3, "scorers": ["faithfulness", "pairwise", {"geval": "Is kind"}]},
        {"judge": [PRICED, PRICED, PRICED | {"model": "other"}], "scorers": ["factuality", "contains"]},
    ],
)
def test_the_estimate_for_recorded_outputs_is_what_a_run_sends(gate, project, sim, suite):
    judge = sim()
    uncalled = [{**cases(1)[0], "output": ""}, {**cases(1)[0], "output": "No."}]
    project.write([*cases(5), *cases(1), *uncalled], confirm=False, **suite)
    expected = estimated(project)
    gate("run")
    assert expected.total.calls == expected.ceiling.calls == judge.stats()["requests"]
    assert expected.total.input_tokens == pytest.approx(judge.stats()["prompt_tokens"], rel=0.1)
    total = expected.total
    assert total.cost == pytest.approx((total.input_tokens * 2 + total.output_tokens * 10) / 1e6)


def test_a_model_task_is_counted_for_each_repeat(project):
    task = PRICED | {"model": "app", "system": "s" * 400, "prompt": "{{ input }}"}
    project.write(cases(2, input="q" * 40), task=task, judge=PRICED, scorers=["pairwise"], repeats=3)
    parts = estimated(project).parts
    assert (parts["task", "app"].calls, parts["task", "app"].input_tokens) == (6, 6 * 110)
    assert parts["pairwise", "judge"].calls == 12


def test_second_opinions_are_best_of_five_for_a_critical_case(project):
    project.write([*cases(2), *cases(1, input="q", critical=True)], judge=PRICED, scorers=["factuality"])
    assert estimated(project).ceiling.calls == 3 + 3 + 5


def test_an_unknown_price_is_not_shown_as_free(gate, project):
    project.write(cases(1), judge="gpt-6-luna", scorers=["factuality"])
    output = gate("check", "--judge", "home-made").stdout
    assert "cost unknown" in output
    assert "the price of `home-made` is unknown" in output


def test_the_committed_schema_is_current(gate):
    Draft202012Validator.check_schema(SCHEMA)
    printed = json.loads(gate("check", "--schema").stdout)
    assert printed == SCHEMA, "Run `gate check --schema > gate.schema.json`."


@pytest.mark.parametrize(
    "written",
    [
        *SCORERS,
        "factualty",
        "{contains: refund}",
        "{contains: [refund, 30]}",
        "{contains: {value: refund, tags: billing}}",
        "{contains: refund, name: mentions, ignore_case: true}",
        "{contains: {valeu: refund}}",
        "{contains: refund, exact: refund}",
        "{factuality: }",
        "{factuality: strict}",
        "{factuality: {min_score: 4}}",
        "{factuality: {scores: {A: 1}, judge: [a, {model: b}]}}",
        "{factuality: {scores: {F: 1}}}",
        "{rubric: [Is polite, Is short]}",
        "{rubric: {criteria: Is polite, levels: {'5': Very}}}",
        "{json_schema: answer.json}",
        "{json_schema: {schema: {type: object}}}",
        "{json_schema: {type: object}}",
        "{latency: 2}",
        "{python: 'checks:tone'}",
        "{command: ./check, timeout: 5}",
        "{command: {command: ./check, protocol: jsonl}}",
    ],
)
def test_the_schema_and_the_registry_agree_on_a_scorer(written):
    entry = yaml.safe_load(written)
    try:
        accepted = bool(build_scorer(ScorerEntry(entry, Where("gate.yaml"))))
    except SetupError:
        accepted = False
    assert Draft202012Validator(SCHEMA).is_valid({"dataset": "x.csv", "scorers": [entry]}) == accepted


def test_the_local_judge_on_an_intel_mac_names_the_alternatives(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr("gate.extras.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    with pytest.raises(SetupError, match="onnxruntime, which has no build for Intel Macs\nUse an API judge"):
        project.run([{"input": "q", "output": "a", "expected": "a"}], judge="local", scorers=["factuality"])
