"""Converts a config, writes the files, and checks the suites as `gate check` would."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from gate.errors import SetupError, Where
from gate.files import file_errors, make_folder
from gate.importers.config import Config
from gate.importers.findings import Findings
from gate.importers.suites import Conversion
from gate.runner.options import Options
from gate.runner.plan import make_plan


class Imported(NamedTuple):
    suites: dict[Path, int]  # the number of cases in each
    other_files: list[Path]
    findings: Findings


def import_config(file: Path, out: Path) -> Imported:
    config = Config(file, out)
    conversion = Conversion(config)
    files = {out / name: text for name, text in conversion.files().items()}
    for path in filter(os.path.lexists, files):
        raise SetupError(
            "this file exists, so nothing was written", "Give `--out` another folder.", Where(str(path))
        )
    for path, text in files.items():
        make_folder(path.parent)
        fix = "Give `--out` a folder that you can write to."
        with file_errors("cannot write this file", fix, path), path.open("x", encoding="utf-8") as opened:
            opened.write(text)
    if not files:
        config.findings.leave(config.where, "no suite was written, as no prompt, provider or test is left.")
    if config.variables:
        config.findings.note(f"Set {', '.join(sorted(config.variables))} before `gate check` or `gate run`.")
    with _stand_ins(config.variables):
        for suite in (out / draft.file for draft in conversion.drafts if "task" in draft.keys):
            with config.findings.attempt(Where(str(suite)), "`gate check` refuses the suite"):
                make_plan(Options(suite=suite))
    suites = {out / draft.file: len(draft.cases.rows) for draft in conversion.drafts}
    return Imported(suites, sorted(files.keys() - suites.keys()), config.findings)


@contextmanager
def _stand_ins(names: set[str]) -> Iterator[None]:
    """A variable that is not set yet is no fault of the suite. Nothing is sent while they are set."""
    unset = [name for name in names if not os.environ.get(name)]
    os.environ.update({name: "1" if "PORT" in name else "http://localhost" for name in unset})
    try:
        yield
    finally:
        for name in unset:
            del os.environ[name]
