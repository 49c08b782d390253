"""History, retrials and extra rounds, with an app whose answers follow a script."""

import json
import subprocess

import pytest
from fakes import error, verdict
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from test_stored import STORED

from gate.errors import SetupError
from gate.results.changes import chance_of, compare
from gate.results.loading import load_run
from gate.results.merge import merge

# A script has a letter for each attempt, and its last one repeats. `!` crashes, and `?` is an outage.
APP = """
import collections, json, sys
scripts, seen = json.load(open("scripts.json")), collections.Counter()
for line in sys.stdin:
    name = json.loads(line)["input"]
    with open("calls", "a") as calls:
        print(name, file=calls)
    letter = scripts[name][min(seen[name], len(scripts[name]) - 1)]
    seen[name] += 1
    if letter in "!?":
        json.dump(scripts | {name: letter}, open("scripts.json", "w"))
        sys.exit(1 if letter == "!" else 75)
    print(json.dumps({"output": letter}), flush=True)
"""
TASK = {"command": "python -S app.py", "protocol": "jsonl", "concurrency": 1}


class App:
    """app("y", "ny") runs two cases. app.baseline(...) makes the run that later ones are compared with."""

    def __init__(self, project):
        self.project, self.options, self.suite, self.fields = project, {}, {}, {}
        project.file("app.py", APP)

    def __call__(self, *scripts, options=None, **suite):
        self.project.file("scripts.json", json.dumps({str(n): script for n, script in enumerate(scripts)}))
        self.project.file("calls", "")
        cases = [{"id": f"c{n}", "input": str(n)} | self.fields.get(n, {}) for n in range(len(scripts))]
        rules = {"task": TASK, "scorers": [{"regex": "[yY]"}], "threshold": 0, "max_regressions": 0}
        return self.project.run(cases, self.options | (options or {}), **rules | self.suite | suite)

    def baseline(self, *scripts, plain=False, **suite):
        run = self(*scripts, options={"as_baseline": not plain}, **suite)
        self.options["baseline"] = self.project.set_aside()
        return run

    @property
    def calls(self):
        names = (self.project.folder / "calls").read_text().split()
        return [names.count(str(n)) for n in range(len(set(names)))]


@pytest.fixture
def app(project, short_waits):
    return App(project)


def changes(run):
    return [case.change for case in run.cases]


def histories(run):
    return [case.history.results for case in run.cases]


@given(st.integers(0, 20), st.integers(0, 20), st.integers(1, 15), st.data())
def test_the_chance_of_a_departure_matches_scipy(kept, departed, attempts, data):
    departures = data.draw(st.integers(1, attempts))
    expected = sum(stats.betabinom.pmf(range(departures, attempts + 1), attempts, departed + 0.5, kept + 0.5))
    assert chance_of(departures, attempts, kept, departed) == pytest.approx(expected)


@given(st.text("01", min_size=1, max_size=20), st.booleans())
def test_ten_straight_results_always_settle_a_case(history, among_many):
    assert "undecided" not in {compare(history, mark * 10, True, among_many)[0] for mark in "01"}


def test_a_baseline_tries_each_case_5_times_and_15_if_it_varies(app):
    run = app.baseline("y", "yyyn", "yY", "n", threshold=1)
    assert histories(run) == ["11111", "111" + "0" * 12, "11111", "00000"]
    assert (run.verdict.pass_rate, run.verdict.answers, [case.flaky for case in run.cases]) == (
        0.75,
        4,
        [False] * 4,
    )


def test_an_app_that_repeats_itself_needs_two_rounds_and_then_pays_only_for_what_changed(app):
    app.baseline("y", "y", "y", "n")
    assert app.calls == [2] * 4
    run = app.baseline("y", "Y", "n", "n", threshold=0.5)
    assert (changes(run), app.calls) == (["same", "same", "regressed", "same"], [1, 2, 10, 1])
    assert histories(run) == ["111", "1111", "0" * 10, "000"]
    assert [past.pass_rate for past in run.history] == [0.75, 0.5]


def test_a_failure_that_does_not_repeat_is_flaky_and_does_not_raise_the_rate(app, project):
    app.baseline("yY", "y", "y", "n")
    run = app("ny", "nnnny", "y", "yn")
    assert (changes(run), run.exit_code) == (["flaky", "flaky", "same", "flaky"], 0)
    assert (run.verdict.pass_rate, [case.output for case in run.cases]) == (0.5, list("nnyy"))
    assert "<details><summary>Flaky (3)" in project.comment()
    assert "flaky: passed 1 of 2 here; passed 5 of 5 in the baseline" in project.comment()


def test_a_longer_history_needs_fewer_retrials_and_the_comment_gives_the_evidence(app, project):
    app.baseline("yY", "n", repeats=20)
    run = app("n", "y")
    assert (changes(run), app.calls, run.exit_code) == (["regressed", "fixed"], [4, 4], 1)
    assert "failed 4 of 4 here; passed 20 of 20 in the baseline" in project.comment()


def test_a_case_that_has_no_usual_result_gets_no_retrial(app):
    app.baseline("yn" * 8, "y")
    assert (changes(app("n", "y")), app.calls) == (["flaky", "same"], [1, 1])


def test_a_scorer_that_newly_fails_is_a_regression_in_a_failing_case(app, project):
    app.suite["scorers"] = [{"regex": "[yY]"}, {"regex": "[a-z]", "name": "lower"}]
    app.baseline("n")
    run = app("N")
    assert (changes(run), run.exit_code) == (["regressed"], 1)
    assert "`lower` failed 10 of 10 here; passed 2 of 2 in the baseline" in project.comment()


def test_a_case_renamed_as_it_breaks_is_a_regression(app):
    app.baseline("y", "y")
    app.fields = {0: {"id": "renamed"}}
    run = app("n", "y")
    assert (changes(run), run.baseline.easier) == (["regressed", "same"], [])


def test_many_solid_cases_that_fail_together_need_three_attempts_each(app):
    app.baseline("yY", *"y" * 29)
    run = app(*"n" * 15, *"y" * 15)
    assert changes(run) == ["regressed"] * 15 + ["same"] * 15
    assert sum(app.calls) <= 3 * 30


def test_no_retrial_excuses_a_critical_case(app):
    app.fields = {0: {"critical": True}, 1: {"critical": True}}
    app.baseline("y", "y")
    run = app("ny", "y")
    assert (run.exit_code, run.verdict.reason) == (1, "critical case `c0` failed")
    assert app("y", "yyn", repeats=3).exit_code == 1


def test_confirm_false_tries_once(app):
    app.baseline("y", "y")
    run = app("ny", "y", confirm=False, threshold=0.5)
    assert (changes(run), app.calls) == (["regressed", "same"], [1, 1])


def test_a_retrial_cut_short_by_an_outage_leaves_the_case_unjudged(app):
    app.baseline("y", "y")
    run = app("y", "nn?")
    assert ([case.status for case in run.cases], run.exit_code) == (["pass", "error"], 3)
    assert app("y", "nn?", options={"as_baseline": True}).cases[1].history.results == "11"


def test_a_retrial_cut_short_by_the_budget_leaves_the_case_unjudged(app, server):
    judge = server(lambda request: verdict("5" if "\ny\n" in request.text else "1")).judge
    app.suite = {"scorers": ["relevancy"], "judge": judge | {"price": {"input": 1000, "output": 0}}}
    app.baseline("y")
    assert app("abcdefghij", max_cost=5).exit_code == 3


def test_one_wrong_vote_does_not_end_a_retrial(app, server):
    def judge(request):
        return verdict(
            "5" if "\ny\n" in request.text or ("\nb\n" in request.text and not request.seen) else "1"
        )

    app.suite = {"scorers": ["relevancy"], "judge": server(judge).judge}
    app.baseline("y")
    assert changes(app("abc")) == ["regressed"]


def test_an_answer_that_is_repeated_gets_fresh_votes_in_its_retrial(app, server):
    judge = server(lambda request: verdict("1" if "\nb\n" in request.text and request.seen < 3 else "5"))
    app.suite = {"scorers": ["relevancy"], "judge": judge.judge}
    app.baseline("y")
    assert changes(app("b")) == ["flaky"]


def test_a_scorers_retrial_that_gives_no_verdict_is_not_green_in_a_failing_case(app, server):
    def judge(request):
        if "\nc\n" in request.text:
            return 400, error("Blocked.", code="content_filter")
        return verdict("5" if "\na\n" in request.text else "1")

    app.suite = {"scorers": [{"contains": "y"}, "relevancy"], "judge": server(judge).judge}
    app.baseline("a")
    assert app("bc").exit_code == 3


def test_a_critical_case_needs_a_verdict_on_every_repeat(app):
    app.fields = {0: {"critical": True}}
    assert app("yy?", repeats=3).exit_code == 3


def test_an_app_that_goes_down_after_the_verdict_leaves_the_history_sound(app):
    assert histories(app.baseline("yY!")) == ["11"]
    assert changes(app("n")) == ["regressed"]


def test_an_app_that_is_slower_than_the_wait_for_stragglers_gets_its_history(app, project, monkeypatch):
    monkeypatch.setattr("gate.runner.sampler.STRAGGLER_SECONDS", 0.1)
    project.file("app.py", APP.replace("    seen[name] += 1", "    import time; time.sleep(0.5)"))
    assert histories(app.baseline("y")) == ["11"]


def test_an_interrupted_run_is_not_green_without_the_round_that_it_needed(app, project, gate):
    app(*"n" + "y" * 19, threshold=0.9, max_regressions=None)
    interrupt = "    if name == '19': import os, time; time.sleep(1); os.kill(os.getppid(), 15); input()\n"
    project.file("app.py", APP.replace("    letter = ", interrupt + "    letter = "))
    project.file("gate.yaml", (project.folder / "gate.yaml").read_text().replace("python", "exec python"))
    assert gate("run").returncode == 3
    assert (project.record()["stopped"], project.record()["verdict"]["passed"]) == ("interrupted", 18)


@pytest.mark.parametrize("ending", ["!", "?"], ids=["crash", "outage"])
def test_a_run_with_few_answers_never_replaces_a_history(app, ending):
    app.baseline("y", "y", "y")
    assert histories(app.baseline("y", ending, ending)) == ["11"] * 3
    run = app("y", "y", "n")
    assert (changes(run), run.cases[2].before.output) == (["same", "same", "regressed"], "y")


@pytest.mark.parametrize(
    ("scripts", "code"),
    [(["ny"] * 3 + ["y"] * 17, 0), (["n"] + ["yn"] * 4 + ["y"] * 15, 1)],
    ids=["under at first", "over at first"],
)
def test_a_rate_too_close_to_call_gets_more_rounds_on_either_side(app, scripts, code):
    run = app(*scripts, threshold=0.9)
    assert run.exit_code == code
    assert len(set(app.calls)) == 1
    assert run.verdict.pass_rate == pytest.approx(
        sum((script + script[-1] * 6)[: app.calls[0]].count("y") for script in scripts) / sum(app.calls)
    )


def test_a_clear_rate_gets_no_round_and_a_steady_app_one(app):
    assert (app(*"y" * 20, threshold=0.9).exit_code, app.calls) == (0, [1] * 20)
    assert (app(*"y" * 18, *"nn", threshold=0.9).exit_code, app.calls) == (0, [2] * 20)


def test_a_round_that_cannot_finish_is_not_green(app):
    assert app(*["y?"] * 9, "n", threshold=0.9).exit_code == 3


def test_with_repeats_the_rate_is_the_share_of_answers(app):
    run = app("yyn", "yny", repeats=3, threshold=1)
    assert (run.verdict.passed, run.exit_code) == (2, 1)
    assert run.verdict.reason.startswith("pass rate 66.6% is under")


def test_fail_fast_waits_for_the_retrials(app):
    app.baseline(*"y" * 40)
    assert app("ny", *"y" * 39, options={"fail_fast": True}).exit_code == 0
    run = app("y", "n", *"y" * 38, options={"fail_fast": True})
    assert (run.exit_code, run.cases[1].change) == (1, "regressed")


def test_shards_retry_and_their_merge_carries_the_history(app, project):
    app.baseline("yY", "y", "y", "y")
    outs = [project.folder / name for name in "ab"]
    for number, out in enumerate(outs, 1):
        app("ny", "n", "y", "y", options={"shard": f"{number}/2", "out": out, "as_baseline": True})
    run = merge(outs, app.options["baseline"])
    assert (changes(run), len(run.history)) == (["flaky", "regressed", "same", "same"], 2)
    assert histories(run) == ["111110" + "1" * 9, "0" * 9, "111111", "111111"]


def test_a_merge_cannot_retry_against_a_baseline_that_the_shards_lacked(app, project):
    app.baseline("y", "y")
    baseline = app.options.pop("baseline")
    app("ny", "y", options={"shard": "1/1"})
    with pytest.raises(SetupError, match="Give `--baseline` to each shard"):
        merge([project.out], baseline)


def test_a_shard_runs_the_rounds_that_the_history_calls_for(app):
    scripts = ["yYyyn" * 3] * 5 + ["y"] * 5
    app.baseline(*scripts)
    app(*scripts, options={"shard": "1/1"}, threshold=0.9)
    assert app.calls == [6] * 10
    app(*scripts, options={"shard": "1/1"}, threshold=0.2)
    assert app.calls == [1] * 10


def test_a_known_failure_counts_in_the_rate_but_is_no_regression(app, project):
    app.baseline("y", "y")
    app.fields = {0: {"known_failure": "the index is being rebuilt"}}
    run = app.baseline("n", "y")
    assert (run.exit_code, run.verdict.pass_rate, run.verdict.regressions) == (0, 0.5, 0)
    assert run.baseline.easier == ["Added `known_failure` in 1 case: `c0`."]
    app("y", "y")
    assert "Marked as a `known_failure`, but passes again: `c0`" in project.comment()


def test_a_missing_baseline_is_inconclusive_only_where_failures_could_break_the_limit(app, project):
    options = {"baseline_note": "Run the workflow on main."}
    assert app("y", "y", options=options).exit_code == 0
    assert app("n", "y", options=options, max_regressions=1).exit_code == 0
    assert app("n", "y", options=options).exit_code == 3
    assert "Run the workflow on main." in project.comment()


def test_check_estimates_the_retrials(app, gate):
    app.baseline(*["yYyny" * 3] * 8)
    shown = gate("check", "--baseline", app.options["baseline"]).stdout
    assert "about 2 more task runs if the app is unchanged, and at most 112 more task runs" in shown


def test_a_git_ref_finds_the_run_kept_for_the_merge_base_or_an_earlier_one(app, project, gate):
    def git(*arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *who, *arguments], cwd=project.folder, check=True, capture_output=True)

    def commit():
        git("add", "gate.yaml", "scripts.json")
        git("commit", "--allow-empty", "-m", "A change")

    git("init", "-b", "main")
    app("y", "y")
    commit()
    refused = gate("run", "--baseline", "main")
    assert (refused.returncode, "make one with `gate run --as-baseline`" in refused.stderr) == (2, True)
    assert "no git ref" in gate("run", "--baseline", "mian").stderr
    assert "uncommitted changes" in app("n", "y", options={"as_baseline": True}).notes[0]
    assert gate("run", "--baseline", "main").returncode == 2
    assert app("y", "y", options={"as_baseline": True}).notes == []
    commit()
    git("branch", "change")
    app("n", "y")
    commit()
    gate("run", "--as-baseline")  # newer than the merge base, so it must not be used
    git("switch", "change")
    run = app("n", "y", options={"baseline": "main"})
    assert changes(run) == ["regressed", "same"]
    assert run.notes == ["The baseline is 1 commit older than the merge base with `main`."]


def test_a_stored_run_with_history_is_a_baseline(app, project):
    stored = STORED / "run-with-history.json"
    assert histories(load_run(stored)) == ["11111", "11101" * 3, "00000"]
    assert changes(app("n", "ny", "n", options={"baseline": stored})) == ["regressed", "flaky", "same"]
