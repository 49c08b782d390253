"""Progress on stderr: a bar on a terminal, a few plain lines in a log."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from gate.runner.grader import Progress

QUIET_SECONDS = 2  # the shortest time between two lines in a log
HEARTBEAT_SECONDS = 30  # the longest, as long as cases finish


def progress_bar() -> AbstractContextManager[Progress]:
    on_terminal = sys.stderr.isatty() and not os.environ.get("CI") and os.environ.get("TERM") != "dumb"
    return _bar() if on_terminal else nullcontext(PlainLines())


class PlainLines:
    """A line for each tenth of the run."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self.printed_at = clock()
        self.tenths = 0

    def __call__(self, done: int, total: int, failed: int) -> None:
        now, tenths = self.clock(), 10 * done // max(total, 1)
        wait = QUIET_SECONDS if tenths > self.tenths else HEARTBEAT_SECONDS
        if now - self.printed_at >= wait or done == total:
            print(f"{done:,}/{total:,} cases done, {failed:,} failed", file=sys.stderr, flush=True)
            self.printed_at, self.tenths = now, tenths


@contextmanager
def _bar() -> Iterator[Progress]:
    from tqdm import tqdm

    layout = "{bar} {n_fmt}/{total_fmt} cases{postfix} [{elapsed}<{remaining}]"
    with tqdm(total=1, bar_format="starting", leave=False, dynamic_ncols=True, miniters=1) as bar:

        def show(done: int, total: int, failed: int) -> None:
            first = bar.bar_format != layout
            bar.total, bar.bar_format = total, layout
            bar.set_postfix_str(f"{failed:,} failed", refresh=False)
            bar.update(done - bar.n)
            if first:
                bar.refresh()

        yield show
