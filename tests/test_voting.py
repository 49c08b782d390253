"""Second opinions, the recount, panels and people's labels."""

import os
import re
import signal
import threading
from itertools import product

import pytest
from fakes import verdict

from gate.dataset.labels import Label, save_labels
from gate.results.merge import merge
from gate.scorers.voting import majority

pytestmark = pytest.mark.usefixtures("short_waits")


@pytest.fixture
def scripted(server):
    """A judge whose votes on a case are the letters of its output. `x` is no verdict."""

    def answer(request):
        letter = re.search(r"<output-\w+>\n(\w+)", request.text)[1][request.seen]
        return (400, {"error": "no"}) if letter == "x" else verdict(letter)

    return server(answer)


def run(project, judge, *scripts, options=None, case=None, **suite):
    cases = [
        {"id": str(n), "input": str(n), "expected": "e", "output": s} | (case or {})
        for n, s in enumerate(scripts)
    ]
    return project.run(cases, options, judge=judge, scorers=["factuality"], **suite)


def votes(case):
    return "".join(vote.verdict or "x" for vote in case.scores[0].votes)


@pytest.mark.parametrize("seats", [1, 2, 3, 4, 5])
def test_there_is_a_verdict_only_where_the_missing_votes_cannot_change_it(seats):
    for cast in product([True, False, None], repeat=seats):
        ways = product(*([True, False] if vote is None else [vote] for vote in cast))
        outcomes = {sum(way) > seats / 2 for way in ways}
        assert majority(cast, seats) == (outcomes.pop() if len(outcomes) == 1 else None)


def test_a_failing_verdict_goes_to_best_of_three_and_stops_once_decided(project, scripted):
    scripts = ["C", "DD", "DCC", "DCD", "DxD", "DCx", "x"]
    result = run(project, scripted.judge, *scripts)
    assert [votes(case) for case in result.cases] == scripts
    assert [case.status for case in result.cases] == [
        "pass",
        "fail",
        "pass",
        "fail",
        "fail",
        "error",
        "error",
    ]
    assert [case.needs_look for case in result.cases[:4]] == [False, False, True, True]
    assert result.cases[2].scores[0].confidence == pytest.approx(0.9 * 2 / 3)


def test_a_case_that_could_break_the_gate_gets_best_of_five(project, scripted):
    (critical,) = run(project, scripted.judge, "DDCCC", case={"critical": True}).cases
    assert (votes(critical), critical.status) == ("DDCCC", "pass")
    run(project, scripted.judge, "C", "DD", options={"out": project.folder / "old"})
    result = run(
        project, scripted.judge, "DDD", "DDx", options={"baseline": project.folder / "old"}, max_regressions=0
    )
    assert [votes(case) for case in result.cases] == ["DDD", "DD"]


def test_confirm_false_asks_once(project, scripted):
    assert votes(run(project, scripted.judge, "DCC", confirm=False).cases[0]) == "D"


def test_passes_are_recounted_only_when_overturned_verdicts_pass_the_gate(project, scripted):
    scripts = ["DCC", "CDD", "CC", "CDC"]
    relaxed = run(project, scripted.judge, *scripts, threshold=0.75)
    assert ([votes(case) for case in relaxed.cases], relaxed.exit_code) == (["DCC", "C", "C", "C"], 0)
    strict = run(project, scripted.judge, *scripts, threshold=1)
    assert ([votes(case) for case in strict.cases], strict.exit_code) == (scripts, 1)
    assert project.run().usage.calls == 0


def test_a_recount_that_cannot_finish_is_not_green(project, scripted):
    assert run(project, scripted.judge, "DCC", "Cxx", threshold=1).exit_code == 3


def test_a_shard_recounts_whenever_it_overturned_a_verdict(project, scripted):
    result = run(project, scripted.judge, "DCC", "C", "CC", options={"shard": "1/2"}, threshold=0.1)
    assert [votes(case) for case in result.cases] == ["DCC", "CC"]


@pytest.mark.parametrize(
    ("members", "status"),
    [("CCD", "pass"), ("CDD", "fail"), ("CCx", "pass"), ("DDx", "fail"), ("CDx", "error"), ("CD", "fail")],
)
def test_a_panel_decides_by_majority_with_a_member_wrong_or_down(project, server, members, status):
    def member(letter):
        return server(lambda _: (401, {"error": "bad key"}) if letter == "x" else verdict(letter)).judge

    result = run(project, [member(letter) for letter in members], *"abc")
    assert [(votes(case), case.status) for case in result.cases] == [(members, status)] * 3
    assert result.stopped is None
    assert ("A judge dropped out" in project.comment()) is ("x" in members)


def test_a_judge_listed_twice_votes_twice(project, scripted):
    assert sorted(votes(run(project, [scripted.judge] * 3, "CDD").cases[0])) == ["C", "D", "D"]


def test_a_label_overrides_the_judge_for_that_exact_output_only(project, scripted):
    (case,) = run(project, scripted.judge, "DD", options={"out": project.folder / "old"}).cases
    label = Label(case="0", scorer="factuality", output_digest=case.output_digest, passed=True)
    save_labels(project.folder / "gate.yaml", [label])
    labelled = project.run(options={"baseline": project.folder / "old"})
    assert (labelled.exit_code, labelled.cases[0].scores[0].human) == (0, True)
    assert labelled.baseline.easier == ["A new human label overrides the judge in 1 case: `0`."]
    assert run(project, scripted.judge, "DDD").exit_code == 1


def test_the_suite_sets_what_needs_a_look(project, server):
    judge = server(lambda _: verdict("C", confidence="medium")).judge
    assert not run(project, judge, "a").cases[0].needs_look
    assert run(project, judge, "a", review_below=0.8).cases[0].needs_look


def test_a_recount_that_is_interrupted_is_not_green(project, server):
    def answer(request):
        letter = re.search(r"<output-\w+>\n(\w+)", request.text)[1][request.seen]
        if letter == "i":
            os.kill(os.getpid(), signal.SIGINT)
            return 503, {"error": "busy"}
        return verdict(letter)

    result = run(project, server(answer).judge, "DCC", "C" + "i" * 9, threshold=1)
    assert (result.exit_code, result.stopped, result.cases[1].status) == (3, "interrupted", "skipped")


def test_one_wrong_vote_does_not_pass_a_critical_case(project, scripted):
    (case,) = run(project, scripted.judge, "CDDD", case={"critical": True}).cases
    assert (votes(case), case.status) == ("CDDD", "fail")


@pytest.mark.parametrize(("threshold", "code"), [(1, 1), (0.5, 0)])
def test_shards_give_the_verdict_that_one_run_would(project, scripted, threshold, code):
    outs = [project.folder / name for name in "ab"]
    for number, out in enumerate(outs, 1):
        run(
            project,
            scripted.judge,
            "DCC",
            "CDD",
            options={"shard": f"{number}/2", "out": out},
            threshold=threshold,
        )
    whole, merged = project.run(), merge(outs)
    assert (whole.exit_code, merged.exit_code) == (code, code)
    assert (list(map(votes, merged.cases)), merged.notes) == (list(map(votes, whole.cases)), whole.notes)


def test_a_shard_is_not_red_for_a_recount_that_the_whole_run_may_not_need(project, scripted):
    shard = run(project, scripted.judge, "CCC", "CDD", options={"shard": "2/2"}, threshold=1)
    assert (votes(shard.cases[0]), shard.exit_code, project.run().exit_code) == ("CDD", 0, 0)


def test_a_call_that_hangs_is_given_up_once_the_verdict_is_certain(project, server, monkeypatch):
    monkeypatch.setattr("gate.runner.sampler.STRAGGLER_SECONDS", 0.5)
    over = threading.Event()
    judge = server(lambda request: ("hangs" in request.text and over.wait(60), verdict("C"))[1]).judge
    try:
        result = run(project, judge, *"C" * 19, "hangs")
    finally:
        over.set()
    assert (result.exit_code, result.verdict.passed, result.verdict.skipped) == (0, 19, 1)
