"""Imported suites give promptfoo's verdicts. A test's description starts with the one that it must get."""

import json

import pytest
import yaml
from fakes import claude, completion

from gate import run
from gate.importers.promptfoo import import_config


@pytest.fixture
def check(project):
    def call(tests, **config):
        for position, test in enumerate(tests):
            test["description"] += f" {position}"
        project.file("config.yaml", yaml.safe_dump({"prompts": ["{{q}}"], "tests": tests} | config))
        imported = import_config(project.folder / "config.yaml", project.folder / "out")
        assert not imported.findings.left_over
        run(project.folder / "out/gate.yaml")
        cases = project.record("out/.gate/gate")["cases"]
        assert {case["id"]: case["status"][:4] for case in cases} == {
            test["description"]: test["description"][:4] for test in tests
        }

    return call


def case(verdict, q, kind, value=None, variables=None, **options):
    assertion = {"type": kind, "value": value, **options}
    return {"description": verdict, "vars": {"q": q, **(variables or {})}, "assert": [assertion]}


def test_assertions(check, project):
    project.file("own.mjs", "export const has = (output, { config }) => output.includes(config.word);")
    project.file(
        "own.py", "def get_assert(output, context):\n    return {'pass': output == context['vars']['q']}"
    )
    names = {"expected": 5, "output": "o", "context": "c", "label": "l", "skip": True, "question": "x"}
    mean = [{"type": "contains", "value": "a", "weight": 3}, {"type": "contains", "value": "b"}]
    check(
        [
            case("pass", "812", "contains", 12),
            case("fail", "41111", "not-contains", "4111"),
            case("pass", "A b", "icontains-any", "x, B"),
            case("pass", "a", "not-contains-all", ["a", "b"]),
            case("fail", "a/b", "not-regex", "a/b"),
            case("fail", "xa.", "starts-with", "a."),
            case("pass", 'See {"a": 1}.', "contains-json"),
            case("fail", "{a}", "contains-json"),
            case("pass", "kitten", "levenshtein", "sitting", threshold=3),
            case("fail", "kitten", "levenshtein", "sitting", threshold=2),
            case("fail", "a b c", "word-count", {"max": 2}),
            case("pass", "a", "contains", "A", transform="output.toUpperCase()"),
            case("pass", "a", "javascript", "0.3"),
            case("pass", "a", "javascript", "7"),
            case("fail", "a", "javascript", "0.3", threshold=0.5),
            case("fail", "a", "javascript", "JSON.parse(output).ok"),
            case("fail", "a", "not-javascript", "JSON.parse(output).ok"),
            case("pass", "a", "javascript", "const n = output.length; n === 1"),
            case("pass", "a", "javascript", "function ok() { return true }\nreturn { pass: ok(), score: 0 }"),
            case("pass", "it's", "javascript", "output === '{{q}}'"),
            case("pass", "it's", "python", "output == '{{q}}'"),
            case("pass", "a", "javascript", """`'${output}'` === "'{{q}}'" && {{n}} === 2""", {"n": 2}),
            case("pass", "a", "javascript", "file://own.mjs:has", config={"word": "a"}),
            case(
                "pass",
                "a",
                "javascript",
                f"Object.entries({json.dumps(names)}).every(([k, v]) => context.vars[k] === v)",
                names,
            ),
            case("pass", "a", "python", "file://own.py"),
            case("pass", "a", "python", "0.3"),
            case("fail", "a", "python", "x = json.loads(output)\nreturn True"),
            case("pass", "a", "python", "context['vars']['expected'] == 5", names),
            case("pass", "{{ nothing }}", "contains", "{% raw %}{{ nothing }}{% endraw %}"),
            case("pass", "a", "assert-set", threshold=0.7, **{"assert": mean}),
            {"description": "fail", "vars": {"q": "b"}, "threshold": 0.7, "assert": mean},
        ],
        providers=["echo"],
    )


def test_a_model_gets_promptfoos_request(check, project, server):
    api = server(lambda request: completion(request.text))
    turns = [{"role": "system", "content": "Use {{context}}{{extra}}"}, {"role": "user", "content": "{{q}}"}]
    project.file("chat.json", json.dumps(turns))
    check(
        [
            case("pass", 'Say "hi"', "contains", '"hi"', {"context": "the page"}),
            case("fail", "Bye", "contains", "hi", {"context": "none", "extra": "!"}),
        ],
        prompts=["file://chat.json"],
        providers=[{"id": "openai:gpt-4o-mini", "config": {"apiBaseUrl": api.url, "apiKey": "local"}}],
    )
    assert not (project.folder / "out/adapters").exists()
    messages = [{"role": "system", "content": "Use the page"}, {"role": "user", "content": 'Say "hi"'}]
    sent = {"model": "gpt-4o-mini", "messages": messages, "temperature": 0, "max_tokens": 1024}
    assert sent in [request.body for request in api.requests]


def test_a_prompt_function_and_a_file_variable_reach_a_model(check, project, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-key-for-the-mock")
    api = server(lambda request: claude(f"{request.body['system']}: {request.text}"))
    project.file("page.md", "The page\n")
    project.file(
        "prompt.py",
        "def build(context):\n    print('noise')\n    v = context['vars']\n"
        "    return [{'role': 'system', 'content': v['page']}, {'role': 'user', 'content': v['q']}]",
    )
    page = {"page": "file://page.md"}
    check(
        [
            case("pass", "Hi", "equals", "The page: Hi", page),
            case("pass", "Hi", "cost", None, page, threshold=1),
            case("fail", "Hi", "cost", None, page, threshold=0.00001),
        ],
        prompts=["file://prompt.py:build"],
        providers=[{"id": "anthropic:messages:claude-haiku-4-5", "config": {"apiBaseUrl": api.url}}],
    )
    assert (api.requests[0].path, api.requests[0].headers["x-api-key"]) == (
        "/v1/messages",
        "a-key-for-the-mock",
    )


def test_a_service_with_a_transform(check, server):
    api = server(
        lambda request: (500, {"a": "x"}) if request.body["q"] == "boom" else {"a": request.body["q"]}
    )
    settings = {"body": {"q": "{{prompt}}"}, "transformResponse": "json.a + '!'"}
    check(
        [
            case("pass", 'a "b"', "equals", 'a "b"!'),
            case("fail", "boom", "not-contains", "secret"),
            case("pass", "a", "equals", "A!") | {"options": {"transform": "output.toUpperCase()"}},
        ],
        providers=[{"id": api.url, "config": settings}],
    )


PROVIDERS = {
    "app.py": """
def call_api(prompt, options, context):
    print("noise")
    if prompt == "bad":
        return {"error": "broke"}
    answer = {"text": prompt + options["config"]["end"] + context["vars"]["reference"]}
    return {"output": answer, "metadata": {"steps": 2}}
""",
    "app.mjs": """
export default class {
  constructor({ config }) { this.end = config.end; }
  async callApi(prompt, { vars }) {
    console.log("noise");
    if (prompt === "bad") return { error: "broke" };
    return { output: { text: prompt + this.end + vars.reference }, metadata: { steps: 2 } };
  }
}
""",
}


@pytest.mark.parametrize("file", PROVIDERS)
def test_a_provider_file_is_called_unchanged(check, project, file):
    project.file(file, PROVIDERS[file])
    check(
        [
            case("pass", "a", "javascript", "output.text === 'a!r' && context.metadata.steps === 2"),
            case("pass", "a", "python", "output['text'] == 'a!r' and context['prompt'] == 'a'"),
            case("pass", "a", "contains", '{"text":"a!r"}'),
            case("fail", "bad", "not-contains", "secret"),
        ],
        providers=[{"id": f"file://{file}", "config": {"end": "!"}}],
        defaultTest={"vars": {"reference": "r"}},
    )


def test_a_command_with_computed_variables(check, project):
    project.file("app.sh", 'echo "$1"')
    project.file("made.cjs", "module.exports = (name, prompt, vars) => ({ output: name + vars.q });")
    check(
        [case("pass", "a; b", "equals", "> A; B madeA; B", {"made": "file://made.cjs"})],
        prompts=["{{q}} {{made}}"],
        providers=["exec: sh app.sh"],
        defaultTest={"options": {"prefix": "> ", "transformVars": "{ ...vars, q: vars.q.toUpperCase() }"}},
    )


def test_similar(check, server, monkeypatch):
    vectors = {"cat": [1, 0], "kitten": [4, 1], "car": [1, 4]}
    api = server(lambda request: {"data": [{"embedding": vectors[text]} for text in request.body["input"]]})
    monkeypatch.setenv("OPENAI_BASE_URL", api.url)
    check(
        [case("pass", "kitten", "similar", "cat"), case("fail", "car", "similar", "cat")], providers=["echo"]
    )
