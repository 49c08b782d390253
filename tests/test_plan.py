"""Mistakes that stop a run before anything is spent."""

import pytest

from gate.errors import SetupError

CASE = {"id": "a", "input": "q", "output": "x", "expected": "x", "tags": ["billing"]}
EXACT = {"scorers": ["exact"]}

MISTAKES = [
    ({}, {}, {}, "cases.jsonl:1: no scorer applies to case `a`"),
    ({}, EXACT, {"tags": ["biling"]}, "no case has the tag `biling`\nDid you mean `billing`?"),
    ({}, EXACT, {"cases": ["b"]}, "no case has the id `b`"),
    ({}, EXACT, {"shard": "0/2"}, "`0/2` is not a shard"),
    ({}, EXACT, {"baseline": "nowhere.json"}, "cannot read this run"),
    ({}, EXACT | {"thresholds": {"biling": 1}}, {}, "gate.yaml:5: no case has the tag `biling`"),
    ({}, {"scorers": [{"exact": {"tags": ["biling"]}}]}, {}, "gate.yaml:3: no case has the tag `biling`"),
    ({}, {"scorers": [{"exact": {"min_score": 4}}]}, {}, "gate.yaml:4: `min_score`: scores run from 0 to 1"),
    (
        {},
        {"scorers": [{"exact": {"min_scor": 1}}]},
        {},
        "gate.yaml:4: unknown key `min_scor`\nDid you mean `min_score`?",
    ),
    ({}, {"scorers": [{"exact": {"name": "n"}}] * 2}, {}, "two scorers are named `n`"),
    ({}, {"scorers": [{"regex": "("}]}, {}, "is not a regular expression"),
    ({}, {"scorers": [{"contains": ""}]}, {}, "every output contains the empty text"),
    ({}, {"scorers": [{"json_schema": {"schema": {"type": "thing"}}}]}, {}, "the schema is not valid"),
    ({}, {"scorers": ["latency"]}, {}, "A recorded output has no latency"),
    ({}, {"scorers": ["factuality"]}, {}, "`factuality` needs a judge, and the suite names none"),
    ({}, {"judge": "m", "scorers": ["factuality"]}, {}, "needs an API key, and OPENAI_API_KEY is not set"),
    ({}, {"judge": "m", "scorers": ["faithfulness"]}, {}, "cases.jsonl:1: case `a` has no `context`"),
    ({}, {"judge": "m", "scorers": ["faithfulness"], "task": "cat"}, {}, "has no `context`"),
    ({}, {"judge": "m", "scorers": ["pairwise"]}, {}, "has no `baseline`"),
    ({}, {"judge": "m", "scorers": ["factuality"], "max_cost": 1}, {}, "needs the price of `m`"),
    ({}, {"judge": {"model": "m", "base_url": "host"}, "scorers": ["factuality"]}, {}, "not an HTTP address"),
    ({}, {"judge": "local", "scorers": ["relevancy"]}, {}, "faithfulness and factuality, not `relevancy`"),
    ({}, EXACT | {"task": "no-such-program --x"}, {}, "gate.yaml:4: there is no command `no-such-program`"),
    ({}, EXACT | {"task": "x" * 5000}, {}, "there is no command `xxx"),
    ({}, EXACT | {"task": "echo 'open"}, {}, "the shell cannot read this command"),
    ({}, EXACT | {"task": {"python": "nothing:here"}}, {}, "there is no module `nothing`"),
    ({}, EXACT | {"task": {"python": "json:here"}}, {}, "`json` has no function `here`"),
    ({}, EXACT | {"task": {"model": "m", "prompt": "{{ expected }}"}}, {}, "`expected` is withheld"),
    ({}, EXACT | {"task": {"model": "m", "system": "sytem.md"}}, {}, "cannot read `sytem.md`"),
    ({}, EXACT | {"task": {"model": "m", "prompt": "{{ id }}: {input}"}}, {}, "`input` would not reach"),
    ({"plan": "pro"}, EXACT | {"task": {"model": "m", "system": "{{ plan }}"}}, {}, "`plan` would not reach"),
    ({}, EXACT | {"task": "A=1 python gone.py"}, {}, "there is no file `gone.py`"),
    ({}, EXACT | {"task": "app:answer"}, {}, "write `python: module:function`"),
    ({}, EXACT | {"task": "http://127.0.0.1:9/ask"}, {}, "write `task: {url: ADDRESS}`"),
    (
        {},
        EXACT | {"task": {"url": "http://127.0.0.1:9", "headers": {"a": "${A:-x}"}}},
        {},
        "names no variable",
    ),
    (
        {},
        EXACT | {"task": {"url": "http://a:b@127.0.0.1:9", "headers": {"Authorization": "x"}}},
        {},
        "user name",
    ),
    (
        {},
        {"judge": {"model": "m", "base_url": "http://a:b@127.0.0.1:9"}, "scorers": ["factuality"]},
        {},
        "user",
    ),
    ({}, EXACT | {"judge": {"model": "m", "api_key_env": "sk-123"}}, {}, "variable, not the key"),
    (
        {},
        {"scorers": [{"json_schema": {"type": "object", "require": ["a"]}}]},
        {},
        "Did you mean `required`?",
    ),
    ({}, {"scorers": [{"json_schema": {"properties": {"a": {"maxLenght": 1}}}}]}, {}, "mean `maxLength`?"),
    ({}, {"scorers": [{"json_schema": {"schema": {"team": "string"}}}]}, {}, "the schema checks nothing"),
    ({"scorers": [{"json_schema": {"file": "s.json"}}]}, {}, {}, "in a dataset file cannot read a file"),
    ({}, {"scorers": [{"rubric": {"criteria": "c", "levels": {1: "bad", 3: "best"}}}]}, {}, "describe 5 too"),
    ({}, EXACT | {"task": {"url": "http://127.0.0.1:9", "headers": {"a": "${UNSET}"}}}, {}, "names UNSET"),
    ({"output": None}, EXACT, {}, "has no `output`, and the suite has no task"),
    ({"scorers": [{"command": "touch ran"}]}, {}, {}, "in a dataset file cannot run code"),
    ({"scorers": [{"python": "os:system"}]}, {}, {}, "in a dataset file cannot run code"),
    ({"scorers": [{"relevancy": {"judge": "m"}}]}, {}, {}, "in a dataset file cannot name a judge"),
]


@pytest.mark.parametrize(
    ("case", "suite", "options", "message"), MISTAKES, ids=[row[3][:40] for row in MISTAKES]
)
def test_a_mistake_names_its_place_and_cause(project, case, suite, options, message):
    with pytest.raises(SetupError) as caught:
        project.run([CASE | case], options, **suite)
    assert message in str(caught.value)
    assert not (project.out / "run.json").exists()
