"""Reads the output folder of `gate run`: a run, or the reason why it did not start."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from gate.errors import SetupError, Where
from gate.files import NOT_STARTED_FILE, RUN_FILE, run_file
from gate.results.loading import load_run
from gate.results.record import NotStarted, Run
from gate.text import digest

Result = Run | NotStarted
NAME_FILE = "name.txt"  # the action's `name` input, beside the result


@dataclass(frozen=True)
class Report:
    """A result to comment on."""

    result: Result
    name: str = ""  # tells apart the jobs of a matrix that run one suite
    dashboard_url: str = ""

    @property
    def suite_path(self) -> str:
        return self.result.path if isinstance(self.result, NotStarted) else self.result.suite.path

    @property
    def key(self) -> str:
        """Identifies the comment. action/no_verdict.py computes it too."""
        return digest(self.suite_path, self.name) if self.name else digest(self.suite_path)

    @property
    def named_result(self) -> Result:
        """The result as the comment shows it."""
        result, suffix = self.result, f" ({self.name})" if self.name else ""
        if isinstance(result, NotStarted):
            return replace(result, path=result.path + suffix)
        return replace(result, suite=replace(result.suite, name=result.suite.name + suffix))

    @property
    def dashboard_prefix(self) -> str:
        """How the name of the dashboard's artifact starts."""
        return f"gate-dashboard-{self.key}-"


def load_report(path: Path, dashboard_url: str = "") -> Report:
    result, file = load_result(path), run_file(path).with_name(NAME_FILE)
    return Report(result, file.read_text("utf-8", errors="replace") if file.is_file() else "", dashboard_url)


def load_result(path: Path) -> Result:
    """Prefer not-started.json: a run.json beside it is an earlier run that served as the baseline."""
    file = run_file(path)
    reason = file.with_name(NOT_STARTED_FILE)
    if file.name not in (RUN_FILE, NOT_STARTED_FILE) or not reason.exists():
        return load_run(file)
    try:
        return TypeAdapter(NotStarted).validate_json(reason.read_bytes())
    except (OSError, ValidationError) as error:
        raise SetupError("this file is damaged", "Run `gate run` again.", Where(str(reason))) from error


def result_folders(root: Path) -> list[Path]:
    """Several artifacts are downloaded to a folder each, but a single one to the root itself."""
    return sorted({file.parent for name in (RUN_FILE, NOT_STARTED_FILE) for file in root.rglob(name)})
