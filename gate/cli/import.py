"""`gate import`: a promptfoo config as suites."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from gate.importers.promptfoo import Imported, import_config
from gate.reports.escape import log_safe
from gate.runner.secrets import secrets_for
from gate.text import plural

EXIT_LEFT_OVER = 1


@click.command("import")
@click.argument("config", type=click.Path(path_type=Path), default="promptfooconfig.yaml")
@click.option("--out", type=click.Path(path_type=Path), help="The folder to write to. Default: the config's.")
def command(config: Path, out: Path | None) -> None:
    """Convert a promptfoo config. None of its code is run, and nothing is overwritten.

    Exits with 1 if anything was not carried over.
    """
    imported = import_config(config, out or config.parent)
    click.echo(log_safe(secrets_for(config).mask("\n".join(_lines(imported)).strip())))
    if imported.findings.left_over:
        sys.exit(EXIT_LEFT_OVER)


def _lines(imported: Imported) -> Iterator[str]:
    yield from (f"wrote {path} ({plural(count, 'case')})" for path, count in imported.suites.items())
    yield from (f"wrote {path}" for path in imported.other_files)
    for title, items in (
        ("Notes", imported.findings.notes),
        ("Not carried over", imported.findings.left_over),
    ):
        if items:
            yield f"\n{title}:"
            yield from (f"  - {item}" for item in items)
    if imported.suites and not imported.findings.left_over:
        first = shlex.quote(str(next(iter(imported.suites))))
        yield f"\nEverything was carried over. Next: gate check {first}"
