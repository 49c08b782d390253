"""A scorer's code is reported as changed when it was edited, whichever Python each run used."""

import json
from pathlib import Path

import pytest

from gate.results.merge import merge
from gate.runner.options import Options
from gate.runner.plan import make_plan

CASES = [{"id": "a", "input": "q", "output": "a"}]
SOURCES = {
    "plain.py": "def check(output):\n    return len(output) < 10\n",
    # `ast.unparse` quotes this f-string differently on Python 3.13.0.
    "quotes.py": "def check(case):\n    return len(f\"<{case['output']}>\") < 10\n",
    # Python 3.11 cannot parse this file, though the scorer's own interpreter can.
    "syntax.py": "type Output = str\ndef check(output: Output):\n    return len(output) < 10\n",
}
SCORERS = [{"python": f"{file}:check", "name": Path(file).stem} for file in SOURCES]


@pytest.mark.parametrize("python_version", ["3.11.7", "3.13.0"])
def test_a_baseline_that_release_2_stored_on_an_older_python(project, python_version):
    options = {"baseline": Path(__file__).parent / "stored" / f"run-2.0-python-{python_version}.json"}
    for file, source in SOURCES.items():
        project.file(file, f"# A new comment.\n{source}")
    upgraded = project.run(CASES, options, scorers=SCORERS)
    assert upgraded.baseline.easier == []
    # A replayed case reuses the baseline's verdicts only while these fingerprints match.
    stored_scorers = json.loads(options["baseline"].read_bytes())["suite"]["scorers"]
    expected_fingerprints = [scorer["fingerprint"] for scorer in stored_scorers]
    assert [scorer.fingerprint for scorer in upgraded.suite.scorers] == expected_fingerprints
    next_run = project.run(options={"baseline": project.set_aside()})
    assert [scorer.fingerprint for scorer in next_run.suite.scorers] == expected_fingerprints

    project.run(options={"shard": "1/1"})  # this shard has no baseline, so the merge compares the code
    assert merge([project.out], options["baseline"]).baseline.easier == []

    for file, source in SOURCES.items():
        project.file(file, source.replace("10", "99"))
    expected = [f"Changed the code of `{Path(file).stem}`, in `{file}`." for file in SOURCES]
    assert project.run(options=options).baseline.easier == expected


def test_unchanged_text_is_unchanged_code_whatever_its_stored_syntax_digest(project):
    project.file("plain.py", SOURCES["plain.py"])
    project.run(CASES, scorers=SCORERS[:1])
    record = project.record()
    future_digest = "0" * 32  # as from another `ast.unparse`
    record["suite"]["scorers"][0] |= {
        "code": {"plain.py": future_digest},
        "code_variants": {"plain.py": [future_digest]},
    }
    project.file("baseline.json", json.dumps(record))
    assert project.run(options={"baseline": project.folder / "baseline.json"}).baseline.easier == []


def test_a_digest_that_was_kept_from_release_2_does_not_hide_a_change_of_indentation(project):
    project.file("syntax.py", SOURCES["syntax.py"])
    stored_run = Path(__file__).parent / "stored" / "run-2.0-python-3.11.7.json"
    project.run(CASES, {"baseline": stored_run}, scorers=SCORERS[2:])
    options = {"baseline": project.set_aside()}
    project.file("syntax.py", SOURCES["syntax.py"].replace("    return", "return"))
    plan = make_plan(Options(suite=project.folder / "gate.yaml", **options))
    assert plan.run.baseline.eased == ["Changed the code of `syntax`, in `syntax.py`."]


def test_indentation_counts_in_a_file_that_gate_cannot_parse(project):
    source = "syntax of a later Python\nif strict:\n    check_length()\n    check_tone()\n"
    project.file("check.py", source)
    project.run(CASES, scorers=[{"command": "sh -c 'echo true' check.py", "name": "mine"}])
    options = {"baseline": project.set_aside()}
    project.file("check.py", source.replace("    check_tone", "check_tone"))
    assert project.run(options=options).baseline.easier == ["Changed the code of `mine`, in `check.py`."]
