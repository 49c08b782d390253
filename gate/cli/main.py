"""The `gate` command: finds the subcommand, and turns failures into exit codes."""

import gc
import io
import resource
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from gate.cli.outdated import mark_outdated
from gate.errors import SetupError
from gate.files import open_file_limit
from gate.version import __version__

COMMANDS = (
    "run",
    "init",
    "import",
    "check",
    "view",
    "merge",
    "comment",
    "calibrate",
    "review",
    "accept",
    "rank",
)
EXIT_WRONG_CALL = 2
EXIT_INCONCLUSIVE = 3
M_ARENA_MAX = -8  # from glibc's malloc.h


class Commands(click.Group):
    """Imports only the command that is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"gate.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # Left to click or Python, each of these would exit 1 and pass for a red gate.
        try:
            return super().invoke(ctx)
        except click.ClickException, click.exceptions.Exit:
            raise
        except SetupError as error:
            _complain(f"Error: {error}", EXIT_WRONG_CALL)
        except KeyboardInterrupt, click.Abort:
            _complain("Interrupted.", EXIT_INCONCLUSIVE)
        except (OSError, MemoryError) as error:
            _complain(f"Error: gate could not go on: {str(error) or 'out of memory'}", EXIT_INCONCLUSIVE)
        except Exception:
            import traceback

            _complain(f"{traceback.format_exc()}\ngate itself broke. Please report this.", EXIT_INCONCLUSIVE)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="gate")
def cli() -> None:
    """Stop a pull request from making an LLM app worse.

    Exit codes: 0 pass, 1 fail, 2 the suite or call is wrong, 3 inconclusive.
    """


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        mark_outdated(sys.argv[2:])
    # Imports and records make many objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(500_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    open_file_limit()  # raises it, for the app's processes too
    _fit_address_space()
    try:
        cli(prog_name="gate")
    finally:
        gc.freeze()  # spares the collection at exit


def _complain(message: str, exit_code: int) -> None:
    from gate.reports.escape import log_safe
    from gate.runner.secrets import secrets_for

    secrets = secrets_for(click.get_current_context().meta.get("suite", Path("gate.yaml")))
    with suppress(OSError):
        click.echo(log_safe(secrets.mask(message)), err=True)
    sys.exit(exit_code)


def _fit_address_space() -> None:
    """Limit glibc to one malloc arena under `RLIMIT_AS`. It otherwise reserves 64 MB for each thread."""
    if sys.platform == "linux" and resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        import ctypes

        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
