"""The command that runs cases again."""

from gate.reports.escape import shell_word
from gate.results.record import CaseResult, Run

LONGEST = 1000
BASELINE_PLACEHOLDER = "BASELINE/run.json"


def rerun_command(run: Run, cases: list[CaseResult], suite_path: str | None = None) -> str | None:
    """None where it is too long to show: a clipped command would be a wrong one."""
    path = suite_path or run.suite.path
    if len(path) + sum(len(case.id) for case in cases) + len(run.suite.judge_override or "") > LONGEST:
        return None
    options = "".join(map(case_option, cases))
    return command_start(path) + options + command_end(run, any(map(needs_baseline, cases)))


def command_start(path: str) -> str:
    return "gate run " + shell_word(f"./{path}" if path.startswith("-") else path)


def case_option(case: CaseResult) -> str:
    return option("--case", case.id)


def command_end(run: Run, with_baseline: bool) -> str:
    baseline = BASELINE_PLACEHOLDER if with_baseline else None
    return option("--judge", run.suite.judge_override) + option("--baseline", baseline)


def needs_baseline(case: CaseResult) -> bool:
    """Whether the answer that the case had to beat came from the baseline run."""
    return case.baseline is not None and case.before is not None and case.baseline == case.before.output


def option(name: str, value: str | None) -> str:
    return "" if value is None else f" {name}{'=' if value.startswith('-') else ' '}{shell_word(value)}"
