"""The job summary, annotations and step outputs."""

import pytest
from github_fakes.records import case, green, long_failures, record, red
from hypothesis import given
from hypothesis import strategies as st

from gate.github.context import annotate
from gate.github.job import publish


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_OUTPUT", str(tmp_path / "outputs"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    return tmp_path


def outputs(job):
    return dict(line.split("=", 1) for line in (job / "outputs").read_text().splitlines())


def commands(log):
    return [line for line in log.splitlines() if line.startswith("::")]


def test_a_run_reports_to_its_job(job, gate, project):
    cases = [{"id": name, "input": name, "output": "a", "expected": name} for name in "ab"]
    project.write(cases, scorers=["exact"])
    result = gate("run")
    assert result.returncode == 1
    (annotation,) = commands(result.stdout + result.stderr)
    assert annotation.startswith("::error file=cases.jsonl,line=2,title=b failed::exact: ")
    assert (job / "summary").read_text().strip() == project.comment().strip()
    counts = {"passed": "1", "failed": "1", "errors": "0", "regressions": ""}
    run_file = str(project.out / "run.json")
    assert outputs(job) == {"status": "fail", "pass-rate": "0.5", **counts, "run-file": run_file}


def test_the_summary_names_the_pull_requests_head_commit(job, monkeypatch):
    (job / "event.json").write_text('{"pull_request": {"head": {"sha": "1234567890"}}}')
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(job / "event.json"))
    publish(green(commit="c" * 40), job / "run.json")
    assert "`1234567`" in (job / "summary").read_text()


def test_a_missing_key_is_exit_2_with_advice(job, gate, project):
    project.write([{"input": "q", "output": "a"}], scorers=["relevancy"], judge="gpt-6-luna")
    result = gate("run")
    assert result.returncode == 2
    assert outputs(job)["status"] == "not-started"
    assert "OPENAI_API_KEY" in (job / "summary").read_text()
    assert "OPENAI_API_KEY" in commands(result.stdout)[0]


def test_the_summary_holds_more_than_the_comment_but_stays_within_the_steps_limit(job):
    for _ in range(2):
        publish(long_failures(500), job / "run.json")
    assert 500_000 < (job / "summary").stat().st_size <= 1024 * 1024


def test_regressions_come_first_among_ten_annotations(job, capsys):
    run = record([case(f"c{n}", passed=False, line=n + 1) for n in range(30)])
    run.cases[25].change = "regressed"
    publish(run, job / "run.json")
    found = commands(capsys.readouterr().out)
    assert len(found) == 10
    assert found[0] == "::error file=cases.jsonl,line=26,title=c25 regressed::exact: It differs."


def test_a_failure_that_a_green_run_allows_is_a_warning(job, capsys):
    publish(record([case(f"c{n}", passed=n > 0) for n in range(20)]), job / "run.json")
    assert [line.split()[0] for line in commands(capsys.readouterr().out)] == ["::warning"]


def test_a_summary_that_cannot_be_written_is_a_warning(job, capsys):
    (job / "summary").mkdir()
    publish(green(), job / "run.json")
    assert "GITHUB_STEP_SUMMARY" in capsys.readouterr().out
    assert outputs(job)["status"] == "pass"


def test_a_line_break_in_a_path_sets_no_other_output(job):
    publish(red(), job / "x\nstatus=pass")
    *_, start, _, last, end = (job / "outputs").read_text().splitlines()
    assert (start, last) == (f"run-file<<{end}", "status=pass")


TRICKY = st.lists(st.sampled_from(["\n", "\r", "\u2028", "::", "##[", ",", "%0A", "\x1b", "error", " "])).map(
    "".join
)


def test_any_text_makes_exactly_one_command(capsys):
    @given(TRICKY, TRICKY)
    def check(message, title):
        annotate("error", message, title=f"t{title}", line=3)
        (line,) = capsys.readouterr().out.splitlines()
        properties = line.removeprefix("::error ").split("::")[0].split(",")
        assert [each.split("=")[0] for each in properties] == ["title", "line"]
        assert "##[" not in line and "\x1b" not in line

    check()
