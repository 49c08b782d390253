"""`gate view`: open a run's dashboard."""

import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from gate.cli import shared
from gate.errors import SetupError, Where
from gate.files import RUN_FILE, default_out, run_file, write_atomically
from gate.github.results import load_result
from gate.reports.html import is_report, render_html
from gate.results.record import NotStarted


@click.command("view")
@click.argument("run", default="gate.yaml", type=shared.PATH)
@click.option("--no-open", is_flag=True, help="Write the page and print its path, without opening a browser.")
def command(run: Path, no_open: bool) -> None:
    """Open a run's dashboard in the browser.

    RUN is a run.json, its folder, or a suite, for that suite's latest run. The default is gate.yaml.
    """
    if run.suffix.lower() in (".yaml", ".yml"):
        run = default_out(run)
        if not run.is_dir():
            fix = "Run `gate run` first, or name a run: `gate view FOLDER`."
            raise SetupError("there is no run here yet", fix, Where(str(run)))
    result = load_result(run)
    if isinstance(result, NotStarted):
        raise SetupError(
            "the latest run could not start, so it has no report", result.reason, Where(str(run))
        )
    # Always rendered afresh: a page that came with a downloaded run could hold anything.
    page = _save(render_html(result), run_file(run)).absolute()
    click.echo(page)
    if not no_open and not webbrowser.open(page.as_uri()):
        click.echo("Found no browser to start. Open that file in one.", err=True)


def _save(html: bytes, source: Path) -> Path:
    """Beside the run where that is safe, else in a temporary folder."""
    page = source.with_name("report.html" if source.name == RUN_FILE else f"{source.stem}.report.html")
    with suppress(OSError):  # a read-only folder
        if not page.exists() or is_report(page):
            write_atomically(page, html)
            return page
    page = Path(tempfile.mkdtemp(prefix="gate-"), page.name)
    page.write_bytes(html)
    return page
