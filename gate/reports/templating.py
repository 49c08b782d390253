"""The one Jinja environment, over the files in `templates/`."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, select_autoescape

from gate.reports import escape, score_wording
from gate.text import percent, plural

_environment = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=select_autoescape(["html.j2", "xml.j2"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
    optimized=False,  # constant folding costs more in compiling than it saves in one run
)
_environment.globals["score_wording"] = score_wording
_environment.filters.update(
    cell=escape.cell,
    code=escape.code,
    fence=escape.fence,
    link=escape.link,
    prose=escape.prose,
    visible=escape.visible,
    percent=percent,
    plural=plural,
)


def template(name: str) -> Template:
    """Compiled on first use, so a report pays only for the templates that it needs."""
    return _environment.get_template(name)
