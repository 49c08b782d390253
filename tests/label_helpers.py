"""A judge that each output steers, and the command without its start-up time."""

import json
import re
from contextlib import chdir

import pytest
from click.testing import CliRunner
from fakes import completion, verdict

from gate.cli.main import cli


def obey(request):
    """`says-D` in an output gets the verdict D, `unsure` lowers the confidence, `says-nothing` errs."""
    said = re.search(r"says-(\w+)", request.text)[1]
    if said == "nothing":
        return completion("Hard to say.")
    return verdict(said, confidence="low" if "unsure" in request.text else "high")


def case(name, says, label=None, tail="", **fields):
    return {"id": name, "input": f"Question {name}", "expected": "Yes", "output": f"says-{says}{tail}"} | {
        "label": label,
        **fields,
    }


@pytest.fixture
def judge(server, short_waits):
    return server(obey)


@pytest.fixture
def call(tmp_path):
    def invoke(*arguments, exits=0):
        with chdir(tmp_path):
            result = CliRunner().invoke(cli, list(map(str, arguments)))
        assert result.exit_code == exits, result.output
        return result.stderr if exits == 2 else result.stdout

    return invoke


def saved_labels(project):
    file = project.folder / "gate.labels.jsonl"
    return [json.loads(line) for line in file.read_bytes().splitlines()] if file.exists() else []
