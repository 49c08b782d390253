"""The secrets of a suite and its app, and masking a run's record with them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from gate.errors import SetupError
from gate.masking import Secrets
from gate.masking.sources import in_field, in_value
from gate.results.record import Run
from gate.suite.loader import load_suite
from gate.suite.schema import Suite
from gate.suite.variables import expand, variable_names
from gate.text import digest


def suite_secrets(suite: Suite) -> Secrets:
    return Secrets([Path.cwd(), suite.folder, *_app_folders(suite)], _credentials(suite.written))


def secrets_for(file: Path) -> Secrets:
    """For messages outside a session. One about a broken suite may quote any of its lines."""
    with suppress(Exception):  # the message may be about this very failure
        return suite_secrets(load_suite(file))
    text = ""
    if os.path.isfile(file):
        with suppress(OSError), file.open(encoding="utf-8", errors="replace") as stream:
            text = stream.read(100_000)
    return Secrets([file.parent], in_value(text, secret=False))


def mask_run(run: Run, secrets: Secrets) -> Run:
    """The names that rules and later commands go by are kept. They stand in the repository anyway."""
    names = {run.suite.path, run.commit or "", *run.suite.thresholds, *(case.file for case in run.cases)}
    names.update(name for scorer in run.suite.scorers for name in (scorer.name, scorer.type))
    ids = [case.id for case in run.cases]
    for case, original in zip(secrets.mask(run, keep=names).cases, ids, strict=True):
        if case.id != original:
            case.id_digest = digest(original)
    return run


def _app_folders(suite: Suite) -> Iterator[Path]:
    """Those that the task names, as in `cd ../api && …` or `backend.bot:answer`."""
    for word in set(re.findall(r"(?<![\w./-])[\w.][\w./-]*", str(suite.task))):
        for path in (suite.folder / word, suite.folder.joinpath(*word.split(".")[:-1])):
            if os.path.exists(path):
                yield path


def _credentials(written: Any, key: str = "") -> Iterator[str]:
    """Wherever a task or a judge is described: in its command, address, headers and key variable."""
    if isinstance(written, list):
        for item in written:
            yield from _credentials(item, key)
    elif isinstance(written, dict) and key == "headers":
        for name, value in written.items():
            for variable in variable_names(str(value)):
                yield from in_value(os.environ.get(variable), secret=True)
            yield from in_field(str(name), _filled(value))
    elif isinstance(written, dict):
        for name in written.keys() - {"dataset"}:
            yield from _credentials(written[name], name)
    elif key == "api_key_env":
        yield from in_value(os.environ.get(str(written)), secret=True)
    elif key in ("url", "base_url", "task", "command", "start"):
        yield from in_value(_filled(written), secret=False)


def _filled(written: Any) -> str:
    with suppress(SetupError):
        return expand(str(written), "")
    return str(written)
