"""Reading run.json."""

from pathlib import Path
from typing import BinaryIO

from pydantic import TypeAdapter, ValidationError

from gate.errors import SetupError, Where
from gate.files import run_file
from gate.results.record import CASES_START, FORMAT, CaseResult, Run
from gate.suite.validation import first_problem


def load_run(path: Path) -> Run:
    file = run_file(path)
    where = Where(str(file))
    try:
        with file.open("rb") as stream:
            run = _read_run(stream)
    except OSError as error:
        fix = "Give the run.json that `gate run` wrote, or its folder."
        raise SetupError(f"cannot read this run: {error.strerror}", fix, where) from error
    except ValidationError as error:
        cause = f"this is not a gate run ({first_problem(error)})"
        raise SetupError(cause, "Run `gate run` again.", where) from error
    if run.format > FORMAT:
        raise SetupError(f"this run has format {run.format}, from a newer gate", "Upgrade gate.", where)
    return run


def _read_run(stream: BinaryIO) -> Run:
    """Parsing all the cases at once takes several times the memory."""
    head = stream.readline()
    if not head.endswith(CASES_START):
        return TypeAdapter(Run).validate_json(head + stream.read())
    cases = TypeAdapter(CaseResult)
    read: list[CaseResult] = []
    rest = b""
    for line in stream:
        if line.startswith(b"{"):
            read.append(cases.validate_json(line.rstrip(b",\n")))
        else:
            rest += line
    run = TypeAdapter(Run).validate_json(head + rest)
    run.cases += read
    return run
