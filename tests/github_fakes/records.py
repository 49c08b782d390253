"""Run records for tests that need no run."""

from gate.results.record import CaseResult, Run, SuiteInfo
from gate.results.verdict import conclude
from gate.scorers.score import Score


def case(id, passed=True, rationale="It differs.", **fields):
    score = Score(scorer="exact", score=float(passed), passed=passed, rationale=rationale)
    defaults = {"input": "Question?", "output": "Answer.", "file": "cases.jsonl", "scorers": ["exact"]}
    return CaseResult(id=id, status="pass" if passed else "fail", scores=[score], **defaults | fields)


def record(cases, path="gate.yaml", **fields):
    run = Run(suite=SuiteInfo(name="bot", path=path), cases=cases, **fields)
    conclude(run)
    return run


def green(**fields):
    return record([case("refund")], **fields)


def red(**fields):
    return record([case("refund", passed=False)], **fields)


def long_failures(count):
    return record([case(f"case-{n}", False, "why " * 400, output="答え " * 2000) for n in range(count)])


def save(run, folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "run.json").write_bytes(run.to_json())
    return folder
