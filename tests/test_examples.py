import json
import shutil
import socket

import jsonschema
import pytest
import yaml
from conftest import ROOT

EXAMPLES = ROOT / "examples"


@pytest.fixture
def example(tmp_path):
    """Copies an example to the test's folder, so that no test leaves files in the checkout."""
    ignored = shutil.ignore_patterns(".gate", "__pycache__")
    return lambda name: shutil.copytree(EXAMPLES / name, tmp_path, ignore=ignored, dirs_exist_ok=True)


def failed(project):
    return [case["id"] for case in project.record()["cases"] if case["status"] != "pass"]


@pytest.mark.parametrize("suite", sorted(EXAMPLES.glob("*/gate.yaml")), ids=lambda suite: suite.parent.name)
def test_fits_the_editor_schema_that_it_names(suite):
    text = suite.read_text("utf-8")
    schema = suite.parent / text.splitlines()[0].partition("$schema=")[2]
    jsonschema.Draft202012Validator(json.loads(schema.read_text("utf-8"))).validate(yaml.safe_load(text))


@pytest.mark.slow
@pytest.mark.local_model
def test_support_bot_is_green_until_its_switch_is_on(example, gate, project):
    example("support-bot")
    assert gate("run", "--as-baseline").returncode == 0
    assert failed(project) == []

    regressed = gate("run", "--baseline", project.set_aside(), env={"USE_SAVED_ANSWERS": "1"})
    assert (regressed.returncode, "+ saved_answer()" in regressed.stdout) == (1, True)
    assert "4 regressions share this change to their tool calls" in project.comment()
    assert failed(project) == ["refund-window", "trial-length", "trash", "attachment-size"]
    refund = project.record()["cases"][0]
    assert [score["passed"] for score in refund["scores"]] == [False, False]
    assert "90 days" in refund["scores"][0]["unsupported"][0]
    assert "within 90 days" in project.comment()
    assert "within 30 days" in project.comment()


def test_support_bot_shows_an_api_judge_what_it_retrieved(example, gate, project, sim):
    example("support-bot")
    judge = sim()
    assert gate("run", "--judge", "gpt-6-luna").returncode == 0
    assert judge.stats()["requests"] == 48  # with second opinions on the two critical cases
    assert all(case["output"] in case["context"][0] for case in project.record()["cases"])


@pytest.mark.slow
def test_support_bot_with_a_model_is_replayed_with_no_key(example, gate, sim):
    example("support-bot")
    provider = sim()
    command = ("run", "with-model.yaml", "--judge", "gpt-6-luna", "--case", "trash")
    assert [gate(*command, env=env).returncode for env in ({}, {"OPENAI_API_KEY": ""})] == [0, 0]
    asked, *judged = provider.requests()
    assert (asked["temperature"], len(judged)) == (0.8, 2)
    assert any("After that, nobody can bring them back." in str(request) for request in judged)


def test_prompt_only_sends_its_files_and_catches_an_unsigned_reply(example, gate, project, sim):
    example("prompt-only")
    model = sim()
    assert gate("run", "--case", "monday").returncode == 1
    system, user = model.requests()[0]["messages"]
    assert system["content"] == (project.folder / "system.md").read_text()
    assert user["content"] == "A customer wrote:\n\nAre you open on Monday?"
    scores = project.record()["cases"][0]["scores"]
    assert {score["scorer"]: score["passed"] for score in scores} == {"contains": False, "factuality": True}


def test_tool_agent_passes_until_it_skips_a_tool(example, gate, project):
    example("tool-agent")
    assert gate("run").returncode == 0
    agent = (project.folder / "agent.py").read_text()
    project.file("agent.py", agent.replace("use(refund_order, order=order)", "refund_order(order)"))
    assert gate("run").returncode == 1
    assert failed(project) == ["refund"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_javascript(example, gate, project):
    example("javascript")
    assert gate("run").returncode == 0
    assert project.record()["verdict"]["passed"] == 4


def test_the_manuals_pytest_example_follows_the_verdict(project, monkeypatch):
    manual = (ROOT / "docs/local-loop.md").read_text("utf-8")
    names = {}
    exec(manual.partition("```python\n")[2].partition("```")[0], names)
    monkeypatch.chdir(project.folder)
    (project.folder / "evals").mkdir()
    suite = "dataset: [{id: refund, input: q, output: '30', tags: billing}]\nscorers: [exact: 30]"
    project.file("evals/gate.yaml", suite)
    names["test_billing_answers"]()
    project.file("evals/gate.yaml", suite.replace("'30'", "'90'"))
    with pytest.raises(AssertionError, match="refund"):
        names["test_billing_answers"]()


@pytest.mark.slow
def test_retrieval_service_passes_until_it_ignores_the_plan(example, gate, project):
    example("retrieval-service")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = str(unused.getsockname()[1])
    project.file("gate.yaml", (project.folder / "gate.yaml").read_text().replace("8765", port))
    assert gate("run").returncode == 0
    refund = project.record()["cases"][0]
    assert (
        refund["output"] == refund["context"][0] == "You can ask for a refund within 30 days of a purchase."
    )
    project.file(
        "service.py", (project.folder / "service.py").read_text().replace(" | words(asked.plan)", "")
    )
    assert gate("run").returncode == 1
    assert failed(project) == ["pro-support"]


def test_conversation_passes_until_the_bot_forgets(example, gate, project):
    example("conversation")
    assert gate("run").returncode == 0
    bot = (project.folder / "bot.py").read_text()
    project.file("bot.py", bot.replace("bookings.setdefault(conversation_id, {})", "{}"))
    assert gate("run").returncode == 1
    assert "`book-a-table` · turn 3 of 3" in project.comment()
