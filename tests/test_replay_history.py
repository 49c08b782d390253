"""Replay beside a baseline: kept verdicts, histories, drift and `max_increase`."""

import random
import shutil

import pytest
from fakes import completion, verdict
from replay_helpers import questions, start_provider, suite, write_app

from gate.errors import SetupError
from gate.results.increase import increase_rules
from gate.results.merge import merge
from gate.results.record import AppUsage, BaselineInfo, Before, CaseResult, Run, SuiteInfo

TASK = {"python": "app:answer", "shared": True}


@pytest.fixture
def model(server, monkeypatch, project):
    write_app(project)
    return start_provider(server, monkeypatch)


def make_baseline(project, cases, **keys):
    run = project.run(
        cases, {"as_baseline": True, "out": project.folder / "main"}, **suite(task=TASK, **keys)
    )
    return run, {"baseline": project.folder / "main"}


def results(run):
    return [(case.status, case.history, [each.output for each in case.all_attempts]) for case in run.cases]


def test_an_unchanged_pull_request_gets_mains_verdict_with_no_call_and_no_key(
    project, model, server, monkeypatch
):
    chance = random.Random(3)
    model.answer = lambda request: f"{'good' if chance.random() < 0.8 else 'bad'} {chance.random()}"
    judge = server(lambda request: verdict("5" if "good" in request.text and chance.random() < 0.9 else "1"))
    judged = {"scorers": ["relevancy"], "judge": judge.judge | {"api_key_env": "OPENAI_API_KEY"}}
    main, options = make_baseline(project, questions(12), threshold="78%", max_regressions=0, **judged)
    assert main.verdict.answers > 12  # it was too close to call
    calls = len(model.requests), len(judge.requests)
    monkeypatch.delenv("OPENAI_API_KEY")
    for file in (project.folder / ".gate/cache").glob("verdicts*"):
        file.unlink()
    runs = [project.run(options=options), project.run(options=options | {"as_baseline": True})]
    shards = [project.folder / f"shard{n}" for n in (1, 2)]
    for n, out in enumerate(shards, 1):
        project.run(options=options | {"shard": f"{n}/2", "out": out, "as_baseline": True})
    for run in [*runs, merge(shards)]:
        assert (run.verdict.status, run.verdict.pass_rate) == (main.verdict.status, main.verdict.pass_rate)
        assert (results(run), run.verdict.regressions) == (results(main), 0)
    assert (len(model.requests), len(judge.requests)) == calls


def test_a_changed_request_gets_retrials_with_new_samples(project, model):
    _, options = make_baseline(project, questions(4), max_regressions=0, threshold=0)
    before, answer = len(model.requests), model.answer
    model.answer = lambda request: answer(request).replace("good", "bad")
    write_app(project, "def answer(q): return chat(q, 'Be rude.' if '2' in q else 'Be brief.')")
    run = project.run(options=options)
    assert [case.change for case in run.cases] == ["same", "same", "regressed", "same"]
    assert {request.text for request in model.requests[before:]} == {"What is item 2?"}
    assert len({each.output for each in run.cases[2].attempts}) == len(run.cases[2].attempts) > 2
    assert "drifted" not in " ".join(run.notes)


@pytest.mark.parametrize("edit", ["expected", "instructions", "code"])
def test_changed_checks_are_applied_to_the_replayed_answer(project, model, server, edit):
    judge = server(lambda request: verdict("D" if "STRICT" in str(request.body) else "C"))
    project.file("check.py", "def check(output): return True")
    keys = {"judge": judge.judge, "scorers": ["factuality", {"python": "check:check"}], "confirm": False}
    main, options = make_baseline(project, questions(1, expected="Yes"), **keys)
    if edit == "instructions":
        keys["scorers"][0] = {"factuality": {"instructions": "STRICT"}}
    if edit == "code":
        project.file("check.py", "def check(output): return not output")
    cases = questions(1, expected="STRICT" if edit == "expected" else "Yes")
    run = project.run(cases, options, **suite(task=TASK, **keys))
    assert (main.verdict.status, run.verdict.status, run.replay.live) == ("pass", "fail", 0)


def test_a_sample_counts_once_in_a_history(project, model):
    main, options = make_baseline(project, questions(2))
    calls = len(model.requests)
    scorers = [{"contains": "good"}, {"not_contains": "bad"}]
    run = project.run(questions(2), options | {"as_baseline": True}, **suite(task=TASK, scorers=scorers))
    assert [case.history.results for case in run.cases] == [case.history.results for case in main.cases]
    assert (run.cases[0].history.by_scorer["not_contains"], len(model.requests)) == ("1", calls)


@pytest.mark.slow
def test_a_live_run_that_goes_red_on_the_same_requests_names_drift(project, model):
    _, options = make_baseline(project, questions(3), max_regressions=0)
    model.answer = lambda request: "bad"
    assert project.run(options=options).verdict.status == "pass"
    shutil.copytree(project.folder / ".gate/cache", project.folder / "other")
    run = project.run(options=options | {"live": True, "cache": project.folder / "other"})
    assert (run.verdict.regressions, "The model has drifted: 3 cases" in project.comment()) == (3, True)
    write_app(project, "def answer(q): return chat(q, 'Be rude.')")
    assert "drifted" not in " ".join(project.run(options=options | {"live": True}).notes)


def test_max_increase_gates_the_apps_tokens(project, model):
    def reply(request):
        tokens = len(str(request.body))
        return completion("good") | {"usage": {"prompt_tokens": tokens, "completion_tokens": 1}}

    model.answer = reply
    main, options = make_baseline(project, questions(3), max_increase={"tokens": "25%", "cost": "1000%"})
    assert "`max_increase` was not checked" in main.verdict.reason
    assert (main.history[-1].tokens, project.run(options=options).verdict.status) == (131, "pass")
    write_app(project, "def answer(q): return chat(q, 'Be brief.' + 'x' * 66)")
    run = project.run(options=options)
    assert run.verdict.reason == "the app's tokens rose 50%, over the 25% that `max_increase` allows"
    assert "197 tokens (was 131)" in project.comment()
    raised = project.run(questions(3), options, **suite(task=TASK, max_increase={"tokens": "60%"}))
    assert (raised.verdict.status, raised.baseline.easier) == (
        "pass",
        ["Raised the `max_increase` of tokens from 25% to 60%.", "Removed the `max_increase` of cost."],
    )
    model.answer = lambda request: completion("good") | {"usage": None}
    run = project.run(options=options | {"live": True})
    assert (run.exit_code, "tokens, unknown for 3 cases" in run.verdict.reason) == (3, True)


@pytest.mark.parametrize("limit", [{"token": "5%"}, {"tokens": "much"}, {"tokens": 25}, {"tokens": "-5%"}])
def test_a_limit_that_is_unclear_is_refused(project, limit):
    with pytest.raises(SetupError):
        project.run(questions(1), **suite(task="cat", max_increase=limit))


def compared(measure, before, now):
    def case(n, was, value):
        usage = AppUsage(**{measure: was})
        earlier = Before(status="pass", output_digest="old", usage=usage)
        return CaseResult(id=str(n), status="pass", output="new", before=earlier, **{measure: value})

    cases = [case(n, *pair) for n, pair in enumerate(zip(before, now, strict=True))]
    info = SuiteInfo(name="s", path="s", max_increase={measure: 0.1})
    return [rule.holds for rule in increase_rules(Run(suite=info, cases=cases, baseline=BaselineInfo()))]


@pytest.mark.parametrize("measure", ["tokens", "latency"])
def test_max_increase_tells_variation_from_growth(measure):
    chance = random.Random(1)

    def red(cases, spread, growth):
        before, now = (
            [100 * by * chance.lognormvariate(0, spread) for _ in range(cases)] for by in (1, growth)
        )
        return compared(measure, before, now) != [True]

    assert sum(red(cases, 0.5, 1) for cases in (5, 20, 60) for _ in range(100)) <= 1
    assert all(red(60, 0.3, 1.6) and red(5, 0.3, 10) for _ in range(20))
