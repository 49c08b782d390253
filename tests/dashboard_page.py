"""Runs for the dashboard to show, and ways to read its page."""

from gate.providers.usage import Usage
from gate.results.record import Attempt, BaselineInfo, Before, CaseResult, Run, ScorerInfo, SuiteInfo
from gate.results.verdict import conclude
from gate.scorers.score import Score, Vote
from gate.tasks.reply import Step


def case(id, passed=True, **fields):
    fields.setdefault("scores", [Score(scorer="exact", score=float(passed), passed=passed)])
    fields.setdefault("status", "pass" if passed else "fail")
    return CaseResult(id=id, scorers=[score.scorer for score in fields["scores"]], **fields)


def run_of(cases, **fields):
    names = dict.fromkeys(name for each in cases for name in each.scorers)
    scorers = [ScorerInfo(name=name, type=name) for name in names]
    fields.setdefault("suite", SuiteInfo(name="shop", path="evals/gate.yaml", scorers=scorers))
    if any(each.before for each in cases):
        fields.setdefault("baseline", BaselineInfo(total=len(cases), passed=len(cases)))
    run = Run(cases=cases, **fields)
    conclude(run)
    return run


def shop():
    votes = [
        Vote(judge="judge-a", verdict="2", score=0.25, passed=False, rationale="The policy says 30 days."),
        Vote(judge="judge-b", verdict="5", score=1, passed=True, rationale="Looks grounded."),
        Vote(judge="judge-c", error="The request timed out."),
    ]
    unfaithful = Score(
        scorer="faithfulness",
        score=0.25,
        passed=False,
        rationale="It contradicts the policy.",
        unsupported=["Within 90  days.", "90 days", "we pay postage", "gift cards never expire"],
        votes=votes,
        split=True,
        needs_look=True,
    )
    refund = case(
        "refund",
        passed=False,
        input=[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Can I return it?"}],
        output="Return it within 90 days of delivery, and we pay postage.",
        expected=["Within 30 days."],
        context=["Returns are accepted for 30 days."],
        trace=[Step(name="find_order", arguments={"order": 12345678901234567890}, result="ok", seconds=0.2)],
        scores=[unfaithful],
        before=Before(status="pass", output="Return it within 30 days of delivery, and we pay postage."),
        tags=["billing"],
        latency=1.5,
        cost=0.0021,
    )
    labelled = Score(scorer="tone", score=1, passed=True, human=True, votes=votes[:1])
    eased = Before(status="pass", eased=["`expected` was edited"])
    attempts = [Attempt(status=status, output=f"said {status}") for status in ("pass", "fail", "pass")]
    cases = [
        case("hello", input="Grüße aus Köln", before=Before(status="fail"), latency=3, tags=["chat"]),
        case("invoice", passed=False, before=Before(status="fail"), tags=["billing"], latency=0.1),
        refund,
        case("polite", scores=[labelled], before=eased, attempts=attempts),
        case("outage", status="error", scores=[], error="The service answered 503."),
    ]
    scorers = [
        ScorerInfo(name="exact", type="exact"),
        ScorerInfo(name="faithfulness", type="faithfulness"),
        ScorerInfo(name="tone", type="geval", steps=["Check the greeting."]),
    ]
    return run_of(
        cases,
        suite=SuiteInfo(name="shop", path="evals/gate.yaml", repeats=3, scorers=scorers),
        baseline=BaselineInfo(total=4, passed=2, eased=["The threshold was lowered."]),
        notes=["The judge gave no logprobs."],
        usage=Usage(calls=7, cached=2, input_tokens=12_345, output_tokens=678, cost=0.0123),
    )


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def listed(page):
    return texts(page, ".row .id")
