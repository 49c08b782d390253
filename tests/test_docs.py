"""The manual's YAML goes through gate's own loader, and its links lead somewhere."""

import json
import re
import textwrap
from urllib.parse import unquote

import pytest
import yaml
from conftest import ROOT
from jsonschema import Draft202012Validator

from gate.dataset.loader import load_cases
from gate.scorers.registry import build_scorer
from gate.suite.loader import load_suite
from gate.tasks.registry import build_task

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]
FENCE = re.compile(r"^ *(`{3,})(\w*)[^\n]*\n(.*?)^ *\1$", re.MULTILINE | re.DOTALL)
EDITOR = Draft202012Validator(json.loads((ROOT / "gate.schema.json").read_text("utf-8")))


def yaml_blocks():
    for page in PAGES:
        text = page.read_text("utf-8")
        for block in FENCE.finditer(text):
            if block[2] in ("yaml", "yml"):
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(textwrap.dedent(block[3]), id=f"{page.relative_to(ROOT)}:{line}")


def check_steps(steps):
    assert steps
    assert all(("uses" in step) != ("run" in step) for step in steps)


def check_suite(text, file):
    """A fragment is given a dataset. Files that a block names are not there, so they are not opened."""
    if "dataset" not in yaml.safe_load(text):
        text += "dataset: cases.jsonl\n"
    file.write_text(text, "utf-8")
    suite = load_suite(file)
    entries = list(suite.scorers)
    if isinstance(suite.dataset, list) and all(
        isinstance(part, dict) and "input" in part for part in suite.dataset
    ):
        entries += [entry for case in load_cases(suite) for entry in case.scorers]
    for entry in entries:
        build_scorer(entry)
    build_task(suite)
    EDITOR.validate(json.loads(json.dumps(yaml.safe_load(text), default=str)))


@pytest.mark.parametrize("text", list(yaml_blocks()))
def test_yaml_block(text, tmp_path):
    loaded = yaml.safe_load(text)
    if text.startswith("- uses:"):
        check_steps(loaded)
    elif "jobs" in loaded:
        assert True in loaded or "on" in loaded  # YAML 1.1 reads the key `on` as true
        for job in loaded["jobs"].values():
            check_steps(job["steps"])
    elif re.search(r"^\s+script:", text, re.MULTILINE):
        assert any(isinstance(job, dict) and job.get("script") for job in loaded.values())
    else:
        check_suite(text, tmp_path / "gate.yaml")


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    def resolves(link):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))

    links = re.findall(r"\]\((?!\w+:)([^)\s]+)", re.sub(r"(`+).+?\1", "", prose(page)))
    assert [link for link in links if not resolves(link)] == []
