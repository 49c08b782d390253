"""`gate import`: what it writes, what it lists, and what it refuses."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gate.errors import SetupError
from gate.importers.layout import cases_yaml
from gate.importers.promptfoo import import_config
from gate.suite.values import as_json
from gate.suite.yaml_reader import read_yaml

CONFIG = """\
description: Support bot
prompts: [file://prompt.txt]
providers: [openai:gpt-4o-mini]
defaultTest:
  options: {provider: "anthropic:messages:claude-haiku-4-5"}
  assert:
    - {type: not-icontains, value: "{{rival}}"}
assertionTemplates:
  polite: {type: llm-rubric, value: Is polite., metric: tone}
tests:
  - description: Refunds
    vars: {question: "Can I return it?", rival: Acme}
    assert:
      - {type: icontains, value: refund}
      - {type: icontains, value: receipt}
      - $ref: "#/assertionTemplates/polite"
  - file://more.csv
"""
SUITE = """\
# Imported from ../promptfooconfig.yaml.

name: Support bot

task:
  model: gpt-4o-mini
  params:
    temperature: 0
    max_tokens: 1024
  prompt:
    file: ../prompt.txt

judge:
  model: claude-haiku-4-5
  api: anthropic

threshold: 100%

scorers:
  - not_contains: {value: '{{ rival }}', ignore_case: true}

dataset:
  - id: Refunds
    question: Can I return it?
    rival: Acme
    scorers:
      - contains: {value: [refund, receipt], ignore_case: true}
      - rubric: Is polite.
        name: tone

  - question: Open on Sunday?
    rival: Bolt
    scorers:
      - exact: 'no'
"""
ONE_TEST = {"vars": {"q": "Hi"}, "assert": [{"type": "contains", "value": "a"}]}


@pytest.fixture
def convert(tmp_path):
    def call(**keys):
        config = {"prompts": ["Say {{q}}"], "providers": ["openai:gpt-4o"], "tests": [ONE_TEST]} | keys
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        imported = import_config(tmp_path / "config.yaml", tmp_path / "out")
        suites = {path.name: yaml.safe_load(path.read_text()) for path in imported.suites}
        return suites.get("gate.yaml", suites), "\n".join(imported.findings.left_over)

    return call


def test_the_command_writes_a_suite_and_overwrites_nothing(gate, project):
    project.file("promptfooconfig.yaml", CONFIG)
    project.file("prompt.txt", "Answer: {{question}}\n")
    project.file("more.csv", "\ufeffquestion,rival,__expected\r\nOpen on Sunday?,Bolt,no\r\n")
    done = gate("import", "promptfooconfig.yaml", "--out", "evals")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "wrote evals/gate.yaml (2 cases)" in done.stdout
    assert (project.folder / "evals/gate.yaml").read_text() == SUITE

    project.file("evals/gate.yaml", "mine")
    again = gate("import", "promptfooconfig.yaml", "--out", "evals")
    assert (again.returncode, (project.folder / "evals/gate.yaml").read_text()) == (2, "mine")
    assert "nothing was written" in again.stderr


@pytest.mark.parametrize(
    ("name", "text", "arguments"),
    [
        ("evals.yaml", CONFIG, ("run", "evals.yaml")),
        ("promptfooconfig.js", "export default {", ("check", "promptfooconfig.js")),
        ("promptfooconfig.yaml", CONFIG, ("check",)),
    ],
    ids=["by keys", "by name", "beside a missing suite"],
)
def test_other_commands_point_to_it(gate, project, name, text, arguments):
    project.file(name, text)
    done = gate(*arguments)
    assert done.returncode == 2
    assert f"gate import {name}" in done.stderr


def test_what_is_left_over_is_exit_1_and_no_code_is_run(gate, project):
    project.file("mark.py", "open('ran', 'w')")
    project.file("mark.js", "require('fs').writeFileSync('ran', '')")
    project.file(
        "promptfooconfig.yaml",
        "prompts: [file://mark.js]\nproviders: [file://mark.py]\ntests:\n  - file://mark.py:tests\n"
        "  - vars: {q: 'file://mark.js'}\n    assert:\n      - {type: moderation}\n"
        "      - {type: javascript, value: \"require('fs').writeFileSync('ran', '')\"}\n",
    )
    done = gate("import")
    assert done.returncode == 1
    for text in (done.stdout, (project.folder / "gate.yaml").read_text()):
        assert "promptfooconfig.yaml:4: these tests: `file://mark.py:tests` is code" in text
        assert "promptfooconfig.yaml:7: the assertion `moderation`" in text
    assert not list(project.folder.rglob("ran"))


def asserting(*assertions, **keys):
    return {"tests": [ONE_TEST | {"assert": list(assertions)} | keys, ONE_TEST]}


RUBRIC = {"type": "llm-rubric", "value": "Kind"}


@pytest.mark.parametrize(
    ("keys", "listed"),
    [
        ({"extensions": ["file://hooks.js"]}, "`extensions`"),
        ({"redteam": {"plugins": ["pii"]}}, "`redteam`"),
        ({"providers": ["bedrock:x"]}, "no counterpart of `bedrock:x`"),
        ({"providers": [{"id": "openai:gpt-4o", "config": {"mcp": {"enabled": True}}}]}, "`mcp`"),
        ({"providers": [{"id": "http://localhost/", "config": {"sessionParser": "x"}}]}, "`sessionParser`"),
        ({"prompts": ["file://gone.txt"]}, "no file `gone.txt`"),
        ({"prompts": ["{{q}} {{_conversation}}"]}, "`_conversation`"),
        ({"tests": None}, "no test sets the prompt's variables"),
        ({"tests": ["{{env.NO_SUCH_VARIABLE}}"]}, "needs NO_SUCH_VARIABLE"),
        ({"tests": [7, {"vars": 7}, {"assert": [7]}]}, "`vars` is not a mapping"),
        ({"tests": [{"vars": {"q": {"expected": 1}}}]}, "a key such as `expected`"),
        (asserting(RUBRIC, RUBRIC, threshold=0.5), "weighted mean"),
        (asserting(RUBRIC, options={"rubricPrompt": "Grade"}), "`rubricPrompt`"),
        (asserting(RUBRIC | {"provider": "webhook:x"}), "the grader"),
        (asserting(RUBRIC, options={"storeOutputAs": "x"}), "`storeOutputAs`"),
        (asserting(RUBRIC, providerOutput="x"), "`providerOutput`"),
        (asserting(RUBRIC, providers=["other"]), "names no prompt or provider"),
        (asserting({"type": "perplexity"}), "none of its assertions"),
        (asserting({"type": "javascript", "value": "output.("}), "not valid JavaScript"),
        (asserting({"type": "python", "value": "output.("}), "not valid Python"),
        (asserting({"type": "regex", "value": "("}), "`gate check` refuses"),
        (asserting({"type": "latency", "threshold": "soon"}), "not a number"),
    ],
)
def test_nothing_is_dropped_in_silence(convert, keys, listed):
    assert listed in convert(**keys)[1]


@pytest.mark.parametrize(
    ("provider", "task"),
    [
        ("openai:chat:gpt-5", {"model": "gpt-5"}),
        ("ollama:chat:llama3:8b", {"model": "llama3:8b", "base_url": "http://localhost:11434/v1"}),
        (
            {"id": "openai:responses:gpt-4o", "config": {"temperature": 0.5, "apiKey": "sk-secret"}},
            {
                "model": "gpt-4o",
                "api": "responses",
                "params": {"temperature": 0.5, "max_output_tokens": 1024},
            },
        ),
        (
            {"azure:chat:o3": {"config": {"apiHost": "a.example", "apiKey": "{{ env.MINE }}"}}},
            {"model": "o3", "base_url": "https://a.example/openai/v1", "api_key_env": "MINE"},
        ),
    ],
)
def test_models(convert, provider, task):
    suite, left_over = convert(providers=[provider])
    assert (suite["task"], left_over) == (task | {"prompt": "Say {{ input }}"}, "")


def test_a_service_needs_no_adapter(convert):
    settings = {
        "url": "{{ env.APP }}/ask",
        "headers": {"Authorization": "Bearer {{env.TOKEN}}"},
        "body": '{"text": {{ prompt | dump }}}',
        "transformResponse": "json.choices?.[0].text",
    }
    suite, left_over = convert(providers=[{"id": "https", "config": settings}])
    assert not left_over
    assert suite["task"] == {
        "url": "${APP}/ask",
        "headers": {"Authorization": "Bearer ${TOKEN}"},
        "body": {"text": "Say {{ input }}"},
        "output": "choices[0].text",
    }


def test_each_prompt_and_provider_has_a_suite_and_they_share_the_cases(convert, tmp_path):
    check = {"type": "javascript", "value": "output.length < 9", "metric": "brief"}
    suites, left_over = convert(
        prompts=[{"raw": "A {{q}}", "label": "short"}, {"raw": "B {{q}}", "label": "long"}],
        providers=["openai:gpt-4o", {"id": "openai:gpt-5", "label": "new", "prompts": ["long"]}],
        tests=[{"description": "Same", "vars": {"q": ["a", "b"]}, "assert": [check]}],
    )
    assert not left_over
    assert list(suites) == [
        "gate-openai-gpt-4o-short.yaml",
        "gate-openai-gpt-4o-long.yaml",
        "gate-new-long.yaml",
    ]
    assert yaml.safe_load((tmp_path / "out" / suites["gate-new-long.yaml"]["dataset"]).read_text()) == [
        {"id": "Same", "input": "a", "scorers": ["brief"]},
        {"id": "Same #2", "input": "b", "scorers": ["brief"]},
    ]


def test_scenarios_and_tests_with_no_variables(convert):
    scenario = {"config": [{"vars": {"q": "a"}}, {"vars": {"q": "b"}}], "tests": [{"assert": [RUBRIC]}]}
    suite, left_over = convert(prompts=["Say hello"], tests=[{"assert": [RUBRIC]}], scenarios=[scenario])
    assert ([case.get("q") for case in suite["dataset"]], left_over) == ([None, "a", "b"], "")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("config.js", "module.exports = {}", "not a YAML or JSON file"),
        ("gate.yaml", "dataset: cases.jsonl", "not a promptfoo config"),
        ("config.yaml", "providers: [", "not valid YAML"),
        ("config.json", json.dumps({"providers": {"$ref": "#/providers"}}), "leads back to itself"),
    ],
)
def test_a_config_that_cannot_be_read(project, name, text, cause):
    project.file(name, text)
    with pytest.raises(SetupError, match=cause):
        import_config(project.folder / name, project.folder / "out")


TEXTS = st.text("a0.e-:# \n\t'\"{[é\x85\u2028") | st.sampled_from(["no", "007", "1e3", "null", "~", "a\n\n"])


@given(st.lists(st.dictionaries(st.sampled_from("ab"), TEXTS | st.lists(TEXTS), min_size=1), min_size=1))
def test_gate_reads_back_the_text_that_was_written(rows):
    assert as_json(read_yaml(f"dataset:\n{cases_yaml(rows, '  ')}", "")) == {"dataset": rows}
