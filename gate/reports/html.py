"""report.html: the dashboard's files and the run's JSON in one offline page."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from string import Template

from pydantic_core import to_json

from gate.reports.page_data import page_data
from gate.results.record import Run

ASSETS = Path(__file__).with_name("dashboard")
STYLES = ("theme", "overview", "cases")
# Joined into one module, so they share a scope: a file may use those before it.
SCRIPTS = (
    *("dom", "data", "format", "text", "diff", "claims", "theme", "query", "search"),
    *("charts", "history", "overview", "filters", "list", "scores", "case", "turns", "main"),
)


def render_html(run: Run) -> bytes:
    return b"".join(html_parts(run, run.to_json()))


def html_parts(run: Run, run_json: bytes) -> list[bytes]:
    """For a caller that has `run.to_json()` already, and need not hold a second copy of it."""
    head, middle, tail = _shell()
    return [head, _embed(run_json), middle, _embed(to_json(page_data(run))), tail]


def _embed(json: bytes) -> bytes:
    """With no "<" in it, the data cannot close its element or open a comment."""
    return json.replace(b"<", rb"\u003c")


def is_report(path: Path) -> bool:
    """Whether gate, of any release, wrote this page."""
    with path.open("rb") as file:
        return b'<meta name="generator" content="gate">' in file.read(512)


@cache
def _shell() -> list[bytes]:
    """The page before, between and after its two blocks of JSON."""
    style = "\n".join(_read(f"{name}.css") for name in STYLES)
    script = "\n".join(_read(f"{name}.js") for name in SCRIPTS)
    values = {"style": style, "style_hash": _hash(style), "script": script, "script_hash": _hash(script)}
    return [Template(part).substitute(values).encode() for part in _read("page.html").split("$json")]


def _read(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
