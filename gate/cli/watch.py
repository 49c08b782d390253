"""`gate run --watch`: run again after each edit, and say what the edit changed."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import NamedTuple

import click
import watchfiles

from gate.cli.shared import say
from gate.cli.watched import Snapshot, Watched, is_wanted
from gate.errors import SetupError
from gate.pipeline import run_suite
from gate.reports.progress import progress_bar
from gate.reports.terminal import render_terminal
from gate.results.record import CaseResult
from gate.runner.options import Options
from gate.runner.run import INTERRUPTED
from gate.runner.secrets import secrets_for
from gate.suite.loader import load_suite
from gate.text import quote_some

WATCHING = "Watching for changes. Ctrl-C stops."
MAX_RERUNS = 5
LATE_WRITE_SECONDS = 1.0  # a service may still be writing this long after a run
_NOW = {"fail": "Now failing", "error": "Now unjudged", "skipped": "Now skipped", "pass": "Now passing"}


class Outcome(NamedTuple):
    status: str
    output: str | None
    scores: list[tuple[str, float | None]]

    @classmethod
    def of(cls, case: CaseResult) -> Outcome:
        return cls(case.status, case.output_digest, [(score.scorer, score.score) for score in case.scores])


Outcomes = dict[str, Outcome]


def watch(options: Options) -> None:
    if not options.suite.exists():
        load_suite(options.suite)  # raises: no edit would fix a wrong path
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _keep_running(options)
    say("\nStopped watching.")


def _keep_running(options: Options) -> None:
    """Nothing tells who wrote a file. docs/local-loop.md gives the rule for changes during a run."""
    watched = Watched(options)
    left_alone: set[str] = set()  # by at least one run
    ignored: set[str] = set()  # during runs, having started too many
    last: Outcomes | None = None
    before, edits, reruns = watched.scan(), set[str](), 0
    while True:
        last = _run(options, last) or last
        time.sleep(0.05)  # lets a pipe save the report before the run counts as over
        after = watched.scan()
        changed = after.changed_since(before)
        left_alone = (left_alone | (before.files.keys() - changed)) & after.files.keys()
        followed = left_alone | before.sources(changed) | after.inputs
        if reruns >= MAX_RERUNS:
            ignored |= edits | (changed & followed)
            say(f"Changed during {reruns} runs in a row, so now ignored during runs: {_names(ignored)}")
        say(WATCHING)
        edits, during_run = (changed & followed) - ignored, True
        if not edits:
            after, edits, during_run = _wait(watched, after, followed - ignored)
        reruns, ignored = (reruns + 1, ignored) if during_run else (0, ignored - edits)
        say(f"\nChanged: {_names(edits)}\n")
        _drop_bytecode(edits)
        before = after


def _run(options: Options, last: Outcomes | None) -> Outcomes | None:
    try:
        with progress_bar() as progress:
            run = run_suite(options, progress)
    except (SetupError, OSError) as error:
        say(secrets_for(options.suite).mask(f"Error: {error}"))
        return None
    click.echo(render_terminal(run, options.out_folder))
    if run.stopped == INTERRUPTED:
        raise KeyboardInterrupt
    now = {case.id: Outcome.of(case) for case in run.cases}
    if last:
        say("\n  ".join(["\nSince the last run:", *(list(_differences(last, now)) or ["No case changed."])]))
    return now


def _differences(last: Outcomes, now: Outcomes) -> Iterator[str]:
    titles = (*_NOW.values(), "New output, same result", "New score, same result", "Added")
    groups: dict[str, list[str]] = {title: [] for title in titles}
    for name, outcome in now.items():
        if name not in last:
            groups["Added"].append(name)
        elif outcome.status != last[name].status:
            groups[_NOW[outcome.status]].append(name)
        elif outcome != last[name]:
            news = "score" if outcome.output == last[name].output else "output"
            groups[f"New {news}, same result"].append(name)
    groups["Removed"] = [name for name in last if name not in now]
    return (f"{title}: {quote_some(names, 10)}" for title, names in groups.items() if names)


def _wait(watched: Watched, seen: Snapshot, followed: set[str]) -> tuple[Snapshot, set[str], bool]:
    """Blocks until files change. Also says whether the last run may have written them."""
    settled = time.monotonic() + LATE_WRITE_SECONDS
    while True:
        with suppress(FileNotFoundError):  # a folder was deleted before the watch on it began
            for _ in _file_events(seen.folders):
                earlier, seen = seen, watched.scan()
                changed = seen.changed_since(earlier)
                if edits := seen.sources(changed) if time.monotonic() < settled else changed:
                    return seen, edits, False
                if changed & followed:
                    return seen, changed & followed, True
                if seen.folders != earlier.folders:
                    break
        time.sleep(0.05)
        seen.folders = watched.scan().folders


def _file_events(folders: set[str]) -> Iterator[None]:
    """Yields once as soon as the watch has begun, for edits made before that, and then on each event."""
    events = watchfiles.watch(
        *folders,
        watch_filter=lambda change, path: is_wanted(Path(path).name),
        recursive=False,
        debounce=200,  # the longest that a busy log file can hold back an edit
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changes in enumerate(events):
        if changes or number == 0:
            yield


def _drop_bytecode(edits: set[str]) -> None:
    """Python would run its stale copy of a file that kept its size and was saved twice in one second."""
    for source in (Path(file) for file in edits if file.endswith(".py")):
        for compiled in source.parent.glob(f"__pycache__/{escape(source.stem)}.*.pyc"):
            with suppress(OSError):
                compiled.unlink()


def _names(files: set[str]) -> str:
    return quote_some(sorted(map(os.path.relpath, files)))
