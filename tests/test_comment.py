"""What the comment says."""

import re
import subprocess
import sys

import pytest
from records import assert_snapshot, failing, green, inconclusive, passes, record, red, regressed

from gate.providers.usage import Usage
from gate.reports.markdown import render_comment, render_not_started
from gate.results.record import BaselineInfo, Before, Group, NotStarted, Shard, Shift
from gate.scorers.score import Vote

URL = "https://github.com/acme/bot/actions/runs/7"


@pytest.mark.parametrize("build", [red, green, inconclusive])
def test_whole_comment(build):
    assert_snapshot(f"comment-{build.__name__}.md", render_comment(build(), run_url=URL))


def test_run_that_could_not_start():
    reason = "gate.yaml:4: unknown key `treshold`\nDid you mean `threshold`?"
    not_started = NotStarted(path="evals/gate.yaml", reason=reason, commit="9fceb02d0ae5")
    assert_snapshot("comment-not-started.md", render_not_started(not_started, run_url=URL))


def unfolded(comment):
    return re.sub("<details>.*?</details>", "", comment, flags=re.DOTALL)


def test_green_run_names_regressions_and_an_easier_gate_but_folds_the_cases():
    run = record([regressed("refund"), *passes(19)], "pass")
    run.baseline = BaselineInfo(easier=["the threshold fell from 99% to 90%"])
    seen = unfolded(render_comment(run))
    assert "**1 regression:** `refund`" in seen
    assert "the threshold fell from 99% to 90%" in seen
    assert "90 days" not in seen


def test_old_failures_are_unfolded_when_they_are_why_the_run_is_red():
    old = failing("old", change="same", before=Before(status="fail"))
    assert "#### `old`" in unfolded(render_comment(record([old])))
    assert "#### `old`" not in unfolded(render_comment(record([old, regressed("new")])))
    old.critical = True
    assert "#### `old`" in unfolded(render_comment(record([old, regressed("new")])))


def test_an_outage_that_stops_the_run_is_explained_once(project, sim):
    sim()
    cases = [{"input": "[[sim:fault=401]]", "output": "a", "expected": "a"}]
    project.run(cases, judge="gpt-6-luna", scorers=["factuality"])
    assert project.comment().count("Incorrect API key") == 1
    assert "Stopped early" in project.comment()


def test_shard_is_no_verdict():
    shard = Shard(index=2, count=4, plan="", total=12)
    run = record(passes(3), "inconclusive", "`gate merge` decides", shard=shard, partial=True)
    headline = "## ⏳ support-bot shard 2 of 4 is no verdict on its own: `gate merge` decides\n"
    assert render_comment(run).startswith(headline)
    run.verdict.status = "fail"
    assert "its failures already make the whole run red" in render_comment(run)


def test_partial_run_says_so_in_the_headline():
    assert "passed (partial run)" in render_comment(record(passes(1), "pass", partial=True)).split("\n")[0]


def test_figures_are_not_rounded_up_to_the_mark_they_miss():
    run = record([failing("a")])
    run.verdict.passed, run.verdict.total = 8_999, 10_000
    run.cases[0].scores[0].score = 0.4999
    comment = render_comment(run)
    assert "(89.9%)" in comment
    assert "score 0.49)" in comment


@pytest.mark.parametrize(
    ("pairs", "p_value", "words"),
    [
        (20, 0.03, []),
        (200, 0.06, ["-3 points (95% interval -5 to -1)."]),
        (
            200,
            0.03,
            ["-3 points (95% interval -5 to -1), which is unlikely to be chance (exact paired test)."],
        ),
    ],
)
def test_an_interval_needs_more_than_a_handful_of_cases(pairs, p_value, words):
    run = red()
    run.summary.shift = Shift(
        pairs=pairs, passed_before=20, better=0, worse=6, change=-0.03, low=-0.05, high=-0.01, p_value=p_value
    )
    assert re.findall("moved by (.*)", render_comment(run)) == words


def test_a_run_with_no_call_says_nothing_of_its_cost():
    assert "$" not in render_comment(record(passes(1), "pass", usage=Usage()))


def test_a_new_case_that_fails_is_shown_on_a_green_run(project):
    cases = [{"id": name, "input": name, "output": "y", "expected": "y"} for name in "ab"]
    project.run(cases[:1], scorers=["exact"])
    project.run(
        [cases[0], cases[1] | {"output": "n"}],
        {"baseline": project.set_aside()},
        scorers=["exact"],
        threshold=0,
    )
    assert "1 new case failed. Nothing else changed" in project.comment()
    assert "#### `b` · new case" in unfolded(project.comment())


def test_a_sentence_is_shown_once():
    case = regressed("refund", expected=["Refunds are accepted for 30 days."])
    case.scores[0].rationale = f"It says “{case.output}”. Nearest evidence: “{case.before.output}”"
    comment = render_comment(record([case]))
    assert (comment.count("for 90 days"), comment.count("for 30 days")) == (1, 1)
    assert "**: It says (the new output).\n" in comment


@pytest.mark.parametrize(("cost", "words"), [(None, "unknown"), (0.00001, "under $0.0001"), (12.5, "$12.50")])
def test_cost(cost, words):
    run = green()
    run.usage.cost = cost
    assert f"cost {words}" in render_comment(run)


def test_long_outputs_are_clipped_around_the_difference_and_the_unsupported_claim():
    filler = "All is as before. " * 200_000
    claim = "Refunds are accepted for 90 days."
    case = regressed("long", f"{filler}It is red. {filler}", output=f"{filler}It is blue. {filler}{claim}")
    comment = render_comment(record([case]))
    old, new = re.findall(r"(?:Old|New) output:\*\* (.*)", comment)
    assert "It is red." in old
    assert "It is blue." in new
    assert claim in new
    assert len(comment) < 4_000


@pytest.mark.parametrize(
    ("new", "changed"),
    [
        ("Refunds are accepted for 300 days only.", "`30` → `300`"),
        ("Refunds are not accepted for 30 days only.", "`accepted` → `not accepted`"),
        ("Refunds are accepted for 30 days.", "`days only.` → `days.`"),
        ("Returns are accepted for 30 days only.", "`Refunds` → `Returns`"),
        ("Refunds are accepted for @all days only.", "`30` → `@all`"),
        ("Refunds are accepted for 30 days only. ", None),
        ("Ask our shop about that.", None),
    ],
)
def test_a_small_edit_is_pointed_out(new, changed):
    case = regressed("refund", "Refunds are accepted for 30 days only.", output=new)
    assert re.findall(r"Changed:\*\* (.*)", render_comment(record([case]))) == [changed] * bool(changed)


@pytest.mark.parametrize(
    ("ballots", "listed"), [(["a2", "a2"], 0), (["a2", "b2"], 2), (["a2", "a5", "a2"], 3)]
)
def test_votes_are_listed_unless_one_judge_only_repeated_itself(ballots, listed):
    case = failing("refund")
    case.scores[0].votes = [Vote(judge=judge, verdict=mark, passed=mark > "3") for judge, mark in ballots]
    comment = render_comment(record([case]))
    assert (comment.count("- Vote "), "2 votes agree" in comment) == (listed, not listed)


def test_long_conversation_keeps_its_last_turn():
    turns = [{"role": "user", "content": f"Question {number}?"} for number in range(500)]
    assert "  user: Question 499?\n" in render_comment(record([failing("chat", input=turns)]))


def command_words(run):
    command, *_ = re.findall(r"`+sh\n(.*)\n", render_comment(run))
    shell = subprocess.run(["bash", "-c", rf"printf '%s\0' {command}"], capture_output=True, check=True)
    return shell.stdout.decode().split("\0")[:-1]


@pytest.mark.parametrize(
    "id",
    ["it's $(echo x) `a`", "<!-- x -->", "##[error]", "::a", "a\nb'\x1b7", "退款 *", "`" * 40, "", "a\\"],
)
def test_shell_reads_the_command_back_exactly(id):
    assert command_words(record([failing(id)])) == ["gate", "run", "evals/gate.yaml", "--case", id]


def test_command_repeats_what_the_case_needs():
    run = record([regressed("-x", "old", baseline="old")])
    run.suite.path, run.suite.judge_override = "-a b.yaml", "local"
    expected = ["./-a b.yaml", "--case=-x", "--judge", "local", "--baseline", "BASELINE/run.json"]
    assert command_words(run)[2:] == expected


def test_500_long_failures_keep_the_most_important_and_count_the_rest():
    long = {"input": "问" * 5_000, "output": "A long answer. " * 1_000}
    old = [failing(f"old-{n}", change="same", before=Before(status="fail"), **long) for n in range(200)]
    new = [regressed(f"new-{n}", critical=n == 299, **long) for n in range(300)]
    comment = render_comment(record(old + new, baseline=BaselineInfo()))
    shown = re.findall("#### `(.*?)`", comment)
    assert 60_000 < len(comment.encode()) <= 65_000
    assert comment.startswith("## ❌ support-bot failed: pass rate is under")
    assert shown == ["new-299", *(f"new-{n}" for n in range(len(shown) - 1))]
    assert f"Regressions: {300 - len(shown)} more cases not shown" in comment
    assert "Still failing: 200 cases not shown" in comment
    assert comment.endswith("</sub>\n")


def test_cases_that_cannot_be_shown_are_not_rendered(monkeypatch):
    rendered = set()
    monkeypatch.setattr("gate.reports.excerpt.changed_words", lambda case: rendered.add(case.id))
    comment = render_comment(record([failing(f"case-{n}") for n in range(5_000)]), limit=5_000)
    assert len(rendered) == comment.count("#### ") + 1


def test_thousands_of_tags_leave_room_for_the_one_that_matters():
    run = red()
    run.summary.tags = [Group(name=f"tag-{n}", total=1, passed=1) for n in range(5_000)] + run.summary.tags
    comment = render_comment(run)
    assert "| tag `billing` | 66.6% (2/3), needs 95%" in comment
    assert "Not shown: 4,981 more tags." in comment
    assert "#### `refund-window`" in comment


def test_passing_run_compiles_no_template_for_cases():
    script = """
import jinja2, records
from gate.reports.markdown import render_comment
load = jinja2.FileSystemLoader.get_source
jinja2.FileSystemLoader.get_source = lambda self, env, name: print(name) or load(self, env, name)
render_comment(records.green())
"""
    tests = __file__.removesuffix("test_comment.py")
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tests, capture_output=True, text=True)
    assert loaded.stdout.split() == ["comment.md.j2", "table.md.j2"]


def test_command_in_the_comment_runs_the_failures_alone(gate, project):
    hostile = "-it's <!-- ##[a] $HOME"
    cases = [{"id": id, "input": "Hi?", "output": id, "expected": "other"} for id in (hostile, "other")]
    project.write(cases, scorers=["exact"])
    assert gate("run").returncode == 1
    command = re.findall("```sh\n(.*)\n", project.comment())[0]
    assert subprocess.run(["sh", "-c", command], cwd=project.folder, capture_output=True).returncode == 1
    assert [case["id"] for case in project.record()["cases"]] == [hostile]
