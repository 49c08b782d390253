"""What is within a limit loads. Beyond it, the command refuses with little memory."""

import json
import resource
import sys

import pytest
from test_dataset_formats import FORMATS, load, read, refusal, save, sheet_with

from gate.errors import SetupError
from gate.suite.limits import MB

MEMORY_CAP = 600 * MB
DOUBLING = "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def nested(levels):
    return "[" * levels + "]" * levels


def endless_line(file):
    with file.open("w") as opened:
        opened.write("input, and no end of line")
        opened.truncate(2000 * MB)  # a hole, which takes no space on disk


def text(content):
    return lambda file: file.write_text(content())


def sheet(part, times):
    return lambda file: file.write_bytes(sheet_with(file.parent, part * times))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("name", "write", "words"),
    [
        ("gate.yaml", endless_line, "limit of 1 MB"),
        ("cases.jsonl", text(lambda: '{"input": "q"}\n' * 2_000_000), ":200001: there are more cases"),
        ("cases.json", text(lambda: f'[{{"input": {nested(10**6)}}}]'), "limit of 100 levels"),
        ("cases.yaml", text(lambda: f"- input: {nested(10**6)}"), "limit of 100 levels"),
        ("cases.yaml", text(lambda: f"- input: &a0 q\n{DOUBLING}"), "the aliases expand beyond the limit"),
        ("cases.jsonl", endless_line, ":1: this line is longer than the limit of 32 MB"),
        ("cases.csv", endless_line, ":1: this line is longer than the limit of 32 MB"),
        ("cases.json", endless_line, "limit of 256 MB"),
        ("cases.xlsx", sheet(" ", 51 * MB), "limit of 100 times its size"),
        ("cases.xlsx", sheet("<c/>", 10 * MB), "more rows or cells than the limit"),
    ],
)
def test_refused_under_a_memory_cap(gate, project, name, write, words):
    project.file("gate.yaml", f"dataset: {name}\nscorers: [exact]")
    write(project.folder / name)
    result = gate(
        "run",
        env={"OPENBLAS_NUM_THREADS": "1"},  # openpyxl imports NumPy, which reserves memory for each core
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    (project.folder / name).unlink()
    assert result.returncode == 2, result.stderr
    assert result.stderr.startswith(f"Error: {name}")
    assert words in result.stderr


def test_a_suite_of_exactly_one_megabyte(tmp_path):
    cases = "[{input: q}] #".ljust(MB - len("dataset: "))
    assert len(load(tmp_path, cases)) == 1
    with pytest.raises(SetupError, match="limit of 1 MB"):
        load(tmp_path, cases[:-1] + "é")


@pytest.mark.parametrize("suffix", FORMATS)
def test_cases_are_counted_over_all_files(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("gate.suite.limits.CASES", 3)
    name = save(tmp_path, suffix, [{"input": letter} for letter in "abc"])
    assert len(load(tmp_path, name)) == 3
    with pytest.raises(SetupError, match="more cases than the limit of 3"):
        load(tmp_path, f"[{{input: one more}}, {name}]")


@pytest.mark.parametrize("field", ["input", "expected", "mine"])
def test_a_case_is_the_first_of_a_hundred_levels(tmp_path, field):
    def case(levels):
        return json.dumps({"input": "q", field: json.loads(nested(levels - 1))})

    assert len(read(tmp_path, "jsonl", case(100))) == 1
    assert "limit of 100 levels" in refusal(tmp_path, "jsonl", case(101))


def test_aliases_count_as_expanded(tmp_path):
    def chain(levels):
        return f"- input: &a {nested(60)}\n  mine: {'[' * (levels - 62)}*a{']' * (levels - 62)}"

    assert len(read(tmp_path, "yaml", chain(100))) == 1
    assert refusal(tmp_path, "yaml", chain(101)).startswith("cases.yaml:2: this is nested deeper")
    assert "never ends" in refusal(tmp_path, "yaml", "- input: &a [*a]")


def test_a_long_cell_loads(tmp_path):
    assert len(read(tmp_path, "csv", "input\n" + "x" * MB)[0].input) == MB


@pytest.mark.slow
def test_many_endless_workers_fail_their_cases_under_a_memory_cap(gate, project):
    cases = [{"input": str(number), "expected": "y"} for number in range(20)]
    project.write(
        cases, task={"command": "cat /dev/zero", "protocol": "jsonl", "concurrency": 20}, scorers=["exact"]
    )
    result = gate("run", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)))
    assert (result.returncode, project.record()["verdict"]["failed"]) == (1, 20)
