"""The gate's rules, baselines and shards."""

import json
from itertools import product

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gate.errors import SetupError
from gate.results.merge import merge
from gate.results.record import BaselineInfo, Before, CaseResult, Run, SuiteInfo
from gate.results.stats import mcnemar, paired_interval, wilson
from gate.results.verdict import conclude

EXACT = {"scorers": ["exact"]}


def dataset(outcomes, **fields):
    return [
        {"id": f"c{n}", "input": str(n), "expected": "y", "output": out} | fields
        for n, out in enumerate(outcomes)
    ]


CASES = st.tuples(
    st.sampled_from(["pass", "fail", "error", "skipped"]), st.booleans(), st.booleans(), st.booleans()
)


@given(st.lists(CASES, min_size=1, max_size=7), st.integers(0, 100), st.integers(0, 100), st.integers(0, 2))
def test_the_status_is_what_every_way_of_settling_the_unjudged_cases_agrees_on(cases, bar, tag_bar, most):
    def green(statuses):
        rows = [(status == "pass", *rest) for status, (_, *rest) in zip(statuses, cases, strict=True)]
        tagged = [passed for passed, tag, _, _ in rows if tag]
        return (
            100 * sum(row[0] for row in rows) >= bar * len(rows)
            and 100 * sum(tagged) >= tag_bar * len(tagged)
            and all(passed for passed, tag, critical, _ in rows if critical and not tag)
            and sum(before and not passed for passed, _, _, before in rows) <= most
        )

    ways = product(*([status] if status in ("pass", "fail") else ["pass", "fail"] for status, *_ in cases))
    outcomes = set(map(green, ways))
    run = Run(
        suite=SuiteInfo(
            name="s", path="s", threshold=bar / 100, thresholds={"t": tag_bar / 100}, max_regressions=most
        ),
        baseline=BaselineInfo(),
        cases=[
            CaseResult(
                id=str(n),
                status=status,
                tags=["t"] * tag,
                critical=critical and not tag,
                before=Before(status="pass" if before else "fail"),
            )
            for n, (status, tag, critical, before) in enumerate(cases)
        ],
    )
    conclude(run)
    assert run.exit_code == (3 if len(outcomes) == 2 else 0 if True in outcomes else 1)


@pytest.mark.parametrize(
    ("passed", "total", "threshold", "reason"),
    [
        (9, 10, "90%", "pass rate 90% meets the 90% threshold"),
        (7, 100, 0.07, "pass rate 7% meets the 7% threshold"),
        (2, 3, "66.66%", "pass rate 2/3 meets the 66.66% threshold"),
        (2, 3, "66.7%", "pass rate 66.6% is under the 66.7% threshold"),
        (2249, 2500, 90, "pass rate 89.9% is under the 90% threshold"),
    ],
)
def test_the_rate_is_compared_exactly_and_never_rounded_up(project, passed, total, threshold, reason):
    run = project.run(dataset("y" * passed + "n" * (total - passed)), threshold=threshold, **EXACT)
    assert run.verdict.reason == reason


def test_max_regressions_without_a_baseline_is_said_to_be_unchecked(project):
    assert project.run(dataset("y"), max_regressions=0, **EXACT).exit_code == 0
    assert "not checked" in project.comment().partition("\n")[0]


def test_cases_are_paired_with_the_baseline_by_id(project):
    project.run(dataset("yynn"), **EXACT)
    options = {"baseline": project.set_aside() / "run.json"}
    run = project.run(dataset("ynynn")[::-1], options, threshold=0, max_regressions=0, **EXACT)
    assert [case.change for case in run.cases] == ["new", "same", "fixed", "regressed", "same"]
    assert (run.exit_code, run.verdict.reason) == (1, "1 regression, over the limit of 0")
    assert (run.summary.shift.pairs, run.summary.shift.change, run.cases[3].before.output) == (4, 0, "y")


def test_failures_that_the_baseline_did_not_judge_are_said_to_be_unchecked(project, short_waits):
    task = 'test "$(cat)" = 1 && exit 75; echo y'
    cases = [case | {"input": str(n)} for n, case in enumerate(dataset("yy"))]
    assert project.run(cases, task=task, **EXACT).exit_code == 3
    project.run(dataset("yn"), {"baseline": project.set_aside()}, threshold=0.5, max_regressions=0, **EXACT)
    assert "was not checked for 1 failing case" in project.comment().partition("\n")[0]


@pytest.mark.parametrize("task", ["exit 75", "exit 1"], ids=["outage", "crash"])
def test_a_first_baseline_with_few_answers_lets_no_failure_through(project, short_waits, task):
    project.run(dataset("yy"), task=task, **EXACT)
    options, rules = {"baseline": project.set_aside()}, {"threshold": 0.5, "max_regressions": 0}
    assert project.run(dataset("yy"), options, **rules, **EXACT).exit_code == 0
    assert project.run(dataset("yn"), options, **rules, **EXACT).exit_code == 3
    assert "the baseline must be made again" in project.comment().partition("\n")[0]


def test_a_case_keeps_its_baseline_when_another_with_its_input_comes_or_goes(project):
    first, second = ({"input": "q", "context": name, "expected": "y", "output": "y"} for name in "ab")
    project.run([first], **EXACT)
    run = project.run([second, first | {"output": "n"}], {"baseline": project.set_aside()}, **EXACT)
    assert ([case.change for case in run.cases], run.baseline.easier) == (["new", "regressed"], [])
    assert project.run([first], {"baseline": project.set_aside()}, **EXACT).cases[0].change == "fixed"


def test_an_edited_context_is_named(project):
    project.run(dataset("y", context="old"), **EXACT)
    run = project.run(dataset("y", context="new"), {"baseline": project.set_aside()}, **EXACT)
    assert run.baseline.easier == ["Edited `context` in 1 case: `c0`."]


def test_whatever_made_the_gate_easier_is_named(project, sim):
    sim()
    old = dataset("yyyy", tags=["t"], critical=True, scorers=[{"contains": "y"}])
    strict = {"judge": "a", "thresholds": {"t": 1}, "max_regressions": 0}
    project.run(
        old, {"out": project.folder / "old"}, scorers=["exact", "relevancy", {"regex": "y"}], **strict
    )
    options = {"baseline": project.folder / "old"}
    assert project.run(options=options).baseline.easier == []
    assert project.run(options=options | {"cases": "c0"}).baseline.easier == []
    new = [old[0] | {"expected": "z"}, old[1] | {"critical": False, "tags": []}, old[2] | {"scorers": []}]
    lax = {"judge": "b", "threshold": 0.5, "thresholds": {"t": 0.6}}
    run = project.run(new, options, scorers=[{"relevancy": {"min_score": 0.5}}, {"regex": "."}], **lax)
    assert run.baseline.easier == [
        "Removed 1 case: `c3`.",
        "Lowered the threshold from 90% to 50%.",
        "Lowered the threshold of `t` from 100% to 60%.",
        "Removed `max_regressions`.",
        "Dropped the scorer `exact`.",
        "Lowered `min_score` of `relevancy` from 0.75 to 0.5.",
        "Changed the options of `regex`.",
        "Changed the judge of `relevancy` from `a` to `b`.",
        "Edited `expected` in 1 case: `c0`.",
        "Removed `critical` in 1 case: `c1`.",
        "Removed the tag `t` in 1 case: `c1`.",
        "Edited the case's own `scorers`, or a field that a scorer checks against in 1 case: `c2`.",
        "Dropped the scorer `contains` in 1 case: `c2`.",
    ]


@pytest.mark.parametrize("narrowed", [{"cases": "c0"}, {"tags": "t"}, {"shard": "1/1"}])
def test_a_partial_run_is_refused_as_a_baseline(project, narrowed):
    project.run(dataset("yy", tags=["t"]), narrowed, **EXACT)
    with pytest.raises(SetupError, match="partial"):
        project.run(options={"baseline": project.set_aside()})


def shards(project, count=4, **options):
    outs = [project.folder / f"shard{index}" for index in range(1, count + 1)]
    runs = [
        project.run(options=options | {"shard": f"{n}/{count}", "out": out}) for n, out in enumerate(outs, 1)
    ]
    return outs, runs


def test_four_merged_shards_equal_one_run(gate, project):
    project.run(dataset("y" * 23, tags=["t"]), {"out": project.folder / "old"}, **EXACT)
    now = dataset("nnn" + "y" * 19, tags=["t"])
    now[9]["expected"] = now[10]["expected"] = ["y", "z"]
    project.run(now, {"baseline": project.folder / "old"}, thresholds={"t": 0.5}, **EXACT)
    outs, runs = shards(project, baseline=project.folder / "old")
    assert [run.exit_code for run in runs] == [0] * 4
    assert "no verdict" in (outs[0] / "comment.md").read_text("utf-8")
    assert gate("merge", *reversed(outs), "--out", "merged").returncode == 1
    whole, merged = project.record(), project.record("merged")
    merged["history"][-1]["started"] = whole["started"]
    assert merged | {"started": 0, "seconds": 0} == whole | {"started": 0, "seconds": 0}
    late = merge(shards(project)[0], project.folder / "old")
    assert json.loads(late.to_json())["baseline"] == whole["baseline"]

    result = gate("merge", *outs[:3], "--out", "merged")
    assert (result.returncode, "shard 4/4 is missing" in result.stderr) == (2, True)
    assert not (project.folder / "merged/run.json").exists()


def test_a_shard_is_red_only_if_its_own_cases_make_the_whole_run_red(project):
    project.write(dataset("nnny" + "y" * 6), **EXACT)
    assert [run.exit_code for run in shards(project, 2)[1]] == [1, 0]


def test_more_shards_than_cases_still_merge(project):
    project.write(dataset("yy"), **EXACT)
    assert merge(shards(project)[0]).exit_code == 0


def test_a_repeated_or_foreign_shard_is_refused(project):
    project.run(dataset("yyyy"), **EXACT)
    (one, two), _ = shards(project, 2)
    with pytest.raises(SetupError, match="repeated"):
        merge([one, two, one])
    with pytest.raises(SetupError, match="not a shard"):
        merge([one, project.out])
    for cases, suite in ((dataset("yyyn"), {}), (dataset("yyyy"), {"threshold": 0.1})):
        project.run(cases, {"shard": "2/2", "out": two}, **EXACT, **suite)
        with pytest.raises(SetupError, match="another run"):
            merge([one, two])


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_the_paired_test_and_wilson_interval_match_scipy(better, worse):
    reference = stats.binomtest(better, better + worse)
    assert mcnemar(better, worse) == pytest.approx(reference.pvalue, rel=1e-6, abs=1e-200)
    assert wilson(better, better + worse) == pytest.approx(tuple(reference.proportion_ci(method="wilson")))


@pytest.mark.parametrize(("pairs", "up", "down"), [(20, 0.02, 0.15), (50, 0.1, 0.1), (200, 0.01, 0.06)])
def test_the_interval_of_a_change_covers_the_truth_95_times_in_100(pairs, up, down):
    ways = numpy.array([(b, w, pairs - b - w) for b in range(pairs + 1) for w in range(pairs + 1 - b)])
    intervals = numpy.array([paired_interval(better, worse, pairs) for better, worse, _ in ways])
    covered = (intervals[:, 0] <= up - down) & (up - down <= intervals[:, 1])
    assert 0.94 <= stats.multinomial.pmf(ways[covered], pairs, [up, down, 1 - up - down]).sum() <= 0.99


def test_replacing_the_task_with_recorded_outputs_is_named(project):
    project.run(dataset("y"), task="echo y", **EXACT)
    run = project.run(dataset("y"), {"baseline": project.set_aside()}, **EXACT)
    assert run.baseline.easier == ["Replaced the task with recorded outputs, so the app is not run."]


def test_with_no_baseline_yet_the_scorers_beside_pairwise_decide(project, sim):
    sim()
    run = project.run(dataset("yn"), judge="m", scorers=["pairwise", "exact"])
    assert [(case.status, case.scorers) for case in run.cases] == [("pass", ["exact"]), ("fail", ["exact"])]


def test_a_scorer_of_a_case_that_was_left_out_is_not_said_to_be_dropped(project):
    cases = dataset("yy")
    cases[1]["scorers"] = ["contains"]
    project.run(cases, **EXACT)
    assert project.run(options={"baseline": project.set_aside(), "cases": "c0"}).baseline.easier == []
