"""Functions and expressions, in the user's own Python and Node."""

import json
import shutil

import pytest

from gate.errors import SetupError

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")

CASE = {"input": "q", "output": 'Oslo "æ" \u2028 😀', "expected": "Oslo", "limit": 20}
FILES = {
    "checks.py": "def brief(output, limit):\n    print('noise')\n    return len(output) < limit\n",
    "checks.mjs": """
export const byName = (limit /* a, b */, output, slack = Math.max(0, 1)) => output.length < limit + slack;
export async function pattern({ output, expected }) { console.log("x"); return output.includes(expected); }
export const whole = testCase => ({ pass: false, reason: testCase.output.slice(0, -1) });
export const unknown = (output, nonesuch) => true;
export default (output) => output.startsWith("Oslo");
""",
    "checks.cjs": "module.exports = { limit: 3, short(output) { return output.length < this.limit; } };",
    "default.js": "module.exports = function (output) { return 0.75; };",
}


def outcomes(project, scorers):
    for name, text in FILES.items():
        project.file(name, text)
    dataset = [CASE | {"id": number, "scorers": [scorer]} for number, scorer in enumerate(scorers)]
    project.file(
        "gate.yaml", json.dumps({"dataset": dataset}, ensure_ascii=False).replace("\u2028", "\\u2028")
    )
    return project.run().cases


def test_python(project):
    table = {
        "checks:brief": "pass",
        "len(output) < limit and expected in output": "pass",
        "all(word in output[:limit] for word in ['Oslo', 'Rome'])": "fail",
        "re.search(r'O\\w+', output)": "pass",
        "re.search('Rome', output)": "fail",
        "{'score': 0.2, 'rationale': case['input']}": "fail",
        "json.loads(output)": "error",
        "output.upper()": "error",
    }
    cases = outcomes(project, [{"python": code} for code in table])
    assert dict(zip(table, (case.status for case in cases), strict=True)) == table
    assert cases[4].scores[0].rationale == "`re.search('Rome', output)` gave false."
    assert cases[6].error.startswith("the scorer raised JSONDecodeError: Expecting value")


@needs_node
def test_javascript(project):
    table = {
        "checks.mjs:byName": "pass",
        "checks.mjs:pattern": "pass",
        "checks.mjs:whole": "fail",
        "checks.mjs:unknown": "error",
        "JSON.parse(output).ok": "error",
        "checks.mjs": "pass",
        "./checks.cjs:short": "fail",
        "default.js": "pass",
        "output.length < limit && output.includes(fields.expected);": "pass",
        "output.length>99?true:false": "fail",
        "output.match(/Oslo/)": "pass",
        "output.match(/Rome/)": "fail",
        "const words = output.split(' ');\nreturn words[0] === expected": "pass",
        "require('./checks.cjs').limit === 3": "pass",
        "output.nonesuch === undefined ? undefined : true": "error",
        "(process.exit(3), true)": "error",
    }
    cases = outcomes(project, [{"javascript": code} for code in table])
    assert dict(zip(table, (case.status for case in cases), strict=True)) == table
    assert cases[2].scores[0].rationale == 'Oslo "æ" \u2028 \ufffd'
    assert "the parameter `nonesuch`" in cases[3].error
    assert cases[4].error.startswith("the scorer threw SyntaxError: ")


@pytest.mark.parametrize(
    ("kind", "expression"),
    [
        ("python", "dict(score=1, rationale=__import__('os').getpid(), n=%d)"),
        pytest.param("javascript", "({score: 1, rationale: process.pid, n: %d})", marks=needs_node),
    ],
)
def test_different_expressions_share_their_workers(project, kind, expression):
    cases = outcomes(project, [{kind: expression % number, "concurrency": 2} for number in range(50)])
    assert {case.status for case in cases} == {"pass"}
    assert len({case.scores[0].rationale for case in cases}) <= 2


@needs_node
def test_code_that_never_ends_costs_only_its_own_case(project):
    limits = {"timeout": 1, "concurrency": 1}
    cases = outcomes(project, [{"javascript": code} | limits for code in ("for (;;); return 1", "1 < 2")])
    assert [case.status for case in cases] == ["error", "pass"]
    assert "timed out" in cases[0].error


@pytest.mark.parametrize(
    ("scorer", "words"),
    [
        ({"python": "len(output) <"}, "is not a Python expression"),
        ({"python": "checks.brief"}, "names no function"),
        ({"python": "checks:long"}, "has no function `long`"),
        ({"python": "broken:f"}, "raised ZeroDivisionError"),
        ({"javascript": "1", "interpreter": "no-such-node"}, "there is no command `no-such-node`"),
        ({"javascript": "gone.mjs:f"}, "there is no file `gone.mjs`"),
        pytest.param({"javascript": "checks.mjs:gone"}, "exports no function `gone`", marks=needs_node),
        pytest.param({"javascript": "output.length <"}, "threw SyntaxError", marks=needs_node),
    ],
)
def test_code_that_cannot_run_is_refused_before_the_task_is_called(project, scorer, words):
    for name, text in (FILES | {"broken.py": "1 / 0"}).items():
        project.file(name, text)
    with pytest.raises(SetupError, match=rf"gate.yaml:4: .*{words}"):
        project.run([CASE], task="touch called", scorers=[scorer])
    assert not (project.folder / "called").exists()


def test_a_cases_own_code_is_loaded_before_the_task_is_called(project):
    project.write([], dataset=[CASE | {"scorers": [{"python": "nonesuch:f"}]}], task="touch called")
    with pytest.raises(SetupError, match="there is no module `nonesuch`"):
        project.run()
    assert not (project.folder / "called").exists()


def test_a_dataset_file_may_name_a_scorer_of_the_suite_but_not_bring_one(project):
    scorers = ["contains", {"python": "len(output) < 3", "name": "tiny", "only_if_named": True}]
    run = project.run([CASE | {"id": "a"}, CASE | {"id": "b", "scorers": ["tiny"]}], scorers=scorers)
    assert [(case.scorers, case.status) for case in run.cases] == [
        (["contains"], "pass"),
        (["contains", "tiny"], "fail"),
    ]
    with pytest.raises(SetupError, match="Did you mean `tiny`"):
        project.run([CASE | {"scorers": ["tiny", "tinny"]}], scorers=scorers)
    own = {"javascript": "true"}
    project.write(
        [CASE | {"id": "file", "scorers": [own]}], dataset=[CASE | {"scorers": [own]}, "cases.jsonl"]
    )
    if shutil.which("node"):
        with pytest.raises(SetupError, match=r"cases.jsonl:1: a scorer in a dataset file cannot run code"):
            project.run()


@pytest.mark.parametrize(
    ("scorer", "source", "commented"),
    [
        (
            {"python": "check:f"},
            "def f(output):\n    return False\n",
            'def f(output):\n    """Doc."""\n    return False  # no\n',
        ),
        ({"command": "sh check.sh"}, "echo false\n", "# no\n\necho false\n"),
        pytest.param(
            {"javascript": "check.js"},
            "module.exports = () => false\n",
            "// no\nmodule.exports = () => false\n",
            marks=needs_node,
        ),
    ],
)
def test_a_change_to_a_scorers_code_is_named_and_one_to_its_comments_is_not(
    project, scorer, source, commented
):
    file = {"python": "check.py", "command": "check.sh", "javascript": "check.js"}[next(iter(scorer))]
    old = project.folder / "old"
    project.file(file, source)
    project.run([CASE], {"out": old}, scorers=[scorer | {"name": "mine"}])
    project.file(file, commented)
    assert project.run(options={"baseline": old}).baseline.easier == []
    project.file(file, source.replace("False", "True").replace("false", "true"))
    assert project.run(options={"baseline": old}).verdict.status == "pass"
    assert f"Changed the code of `mine`, in `{file}`." in project.comment()


def test_annotations_of_a_task_and_a_scorer_may_name_what_only_a_type_checker_imports(project):
    source = """
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from models import Answer, Question

def answer(question: Question, limit: int) -> Answer | str:
    return "a" * limit

def check(output: Answer, limit: int) -> bool:
    return len(output) == limit
"""
    project.file("app.py", source)
    run = project.run(
        [{"input": "q", "limit": 3}], task={"python": "app:answer"}, scorers=[{"python": "app:check"}]
    )
    assert [(case.status, case.output) for case in run.cases] == [("pass", "aaa")]
