"""`gate init`: a suite, cases, a task and a workflow that work together."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.resources import files
from itertools import chain, count
from os.path import lexists, relpath
from pathlib import Path
from string import Template

import click
import yaml

from gate.cli.schema import schema_text
from gate.errors import SetupError
from gate.extras import require_extra
from gate.files import file_errors, make_folder
from gate.git import default_branch, repository_root
from gate.reports.escape import log_safe
from gate.version import __version__

UNKNOWN_REPOSITORY = "OWNER/REPO"
SECRET = "        env:\n          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}"


@click.command("init")
@click.option("--judge", default="gpt-6-luna", show_default=True, help="A model name, or `local` (no key).")
def command(judge: str) -> None:
    """Start a suite in this folder, and a workflow that runs it. Nothing is overwritten."""
    if not judge.strip():
        raise SetupError("--judge is empty", "Give a model name, or `local`.")
    suite = Path.cwd() / "gate.yaml"
    if lexists(suite):
        report("kept", suite)
    else:
        write_suite(suite, judge)
    create(suite.with_name("gate.schema.json"), schema_text())
    workflow = write_workflow(suite, judge)
    click.echo("\nNext:")
    for number, step in enumerate(next_steps(judge, workflow), 1):
        click.echo(f"  {number}. {log_safe(step)}")


def write_suite(suite: Path, judge: str) -> None:
    cases, task = free_name(suite.with_name("cases.jsonl")), free_name(suite.with_name("gate_task.py"))
    create(cases, starter("cases.jsonl"))
    create(task, starter("task.py"))
    create(suite, starter("gate.yaml", cases=cases.name, module=task.stem, judge=yaml_scalar(judge)))


def write_workflow(suite: Path, judge: str) -> Path:
    """GitHub reads workflows only at the repository's root, wherever the suite is."""
    root = repository_root(suite.parent) or suite.parent
    folder = root / ".github" / "workflows"
    path = suite.relative_to(root).as_posix()
    for existing in sorted(folder.glob("*.y*ml")):
        if f"suite: {yaml_scalar(path)}" in existing.read_text("utf-8", errors="replace"):
            report("kept", existing)
            return existing
    workflow = free_name(folder / "gate.yml")
    text = starter(
        "workflow.yml",
        title=yaml_scalar(f"gate {path.removesuffix(suite.name)}".rstrip("/ ")),
        check=yaml_scalar(f"gate {path}"),
        branches=f"[{yaml_scalar(branch)}]" if (branch := default_branch(root)) else "[main, master]",
        action=action_reference(),
        suite=yaml_scalar(path),
        secret="" if judge == "local" else SECRET,
    )
    create(workflow, text)
    return workflow


def action_reference() -> str:
    """The commit that this gate was installed from, where that was on GitHub."""
    origin = json.loads(distribution("judge-gate").read_text("direct_url.json") or "{}")
    found = re.search(r"[/@]github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?$", origin.get("url", ""))
    if found and "vcs_info" in origin:
        return f"{found[1]}@{origin['vcs_info']['commit_id']}"
    return f"{UNKNOWN_REPOSITORY}@v{__version__.partition('.')[0]}"


def next_steps(judge: str, workflow: Path) -> Iterator[str]:
    if judge != "local":
        yield "Set OPENAI_API_KEY here, and as a secret of the repository on GitHub."
    else:
        try:
            require_extra("The local judge", "local")
        except SetupError as error:
            yield f"{error.cause}. {error.fix}"
    yield "Run `gate check` to see what a run costs, then `gate run`."
    yield "Point the task at your app and write your own cases; `gate run --watch` follows your edits."
    if UNKNOWN_REPOSITORY.encode() in workflow.read_bytes():
        yield f"In {relpath(workflow)}, replace {UNKNOWN_REPOSITORY} with the repository that holds gate."
    yield "Commit these files and open a pull request. Once it is merged, make the job a required check."


def starter(name: str, **values: str) -> str:
    template = (files("gate.cli") / "starter" / f"{name}.in").read_text("utf-8")
    return Template(template).safe_substitute(values).rstrip() + "\n"


def yaml_scalar(text: str) -> str:
    """Text as a YAML value, in quotes unless it is plainly a name or a path."""
    plain = re.fullmatch(r"[A-Za-z][\w./ -]*\w", text) and yaml.safe_load(text) == text
    return text if plain else json.dumps(text, ensure_ascii=False)


def free_name(wanted: Path) -> Path:
    others = (wanted.with_stem(f"{wanted.stem}_{number}") for number in count(2))
    return next(path for path in chain([wanted], others) if not lexists(path))


def create(path: Path, text: str) -> None:
    make_folder(path.parent)
    if lexists(path):
        report("kept", path)
        return
    with file_errors("cannot write this file", "Run `gate init` where you can write.", relpath(path)):
        path.write_text(text, "utf-8")
    report("wrote", path)


def report(verb: str, path: Path) -> None:
    click.echo(f"{verb:5} {log_safe(relpath(path))}")
