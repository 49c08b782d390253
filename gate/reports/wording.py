"""The sentences that the reports share. They may hold users' text: each report escapes them."""

from collections import Counter

from gate.providers.usage import Usage
from gate.reports.triage import cause
from gate.results.history import earlier, results_of
from gate.results.record import CaseResult, Run, ScorerInfo, Shift, Verdict
from gate.results.turns import failed_turns
from gate.text import clip, percent, plural, quote, quote_some

SIGNIFICANT = 0.05
FEWEST_FOR_AN_INTERVAL = 30  # cases
_OUTCOMES = {"pass": "passed", "fail": "failed", "inconclusive": "is inconclusive"}


def rounded_down(number: float, places: int = 2) -> str:
    """Rounded down, so that a figure never appears to reach a threshold that it misses."""
    return f"{(number * 10**places + 1e-9) // 1 / 10**places:g}"


def undecided_shard(run: Run) -> bool:
    return run.shard is not None and run.verdict.status != "fail"


def outcome(run: Run) -> str:
    """What follows the suite's name in the headline."""
    if run.shard and undecided_shard(run):
        return f"shard {run.shard.index} of {run.shard.count} is no verdict on its own"
    return _OUTCOMES[run.verdict.status] + (" (partial run)" if run.partial else "")


def tally(verdict: Verdict) -> str:
    passed = f"{verdict.passed:,} of {plural(verdict.total, 'case')} passed"
    others = [
        (verdict.failed, f"{verdict.failed:,} failed"),
        (verdict.errors, plural(verdict.errors, "error")),
        (verdict.skipped, f"{verdict.skipped:,} not reached"),
    ]
    rest = [text for count, text in others if count]
    if verdict.answers > verdict.total:
        answers = f"pass rate {rate(verdict.pass_rate)} over {verdict.answers:,} answers"
        return f"{', '.join([passed, *rest])}; {answers}"
    return ", ".join([f"{passed} ({percent(verdict.passed, verdict.total)})", *rest])


def rate(share: float) -> str:
    return f"{rounded_down(100 * share, 1)}%"


def caveats(run: Run) -> list[str]:
    """What limits the meaning of the verdict, most important first."""
    sentences = [_stop(run)] if run.stopped else []
    if run.shard and not undecided_shard(run):
        shard = f"Shard {run.shard.index} of {run.shard.count} is no verdict on its own"
        sentences.append(
            f"{shard}, but its failures already make the whole run red. `gate merge` joins them all."
        )
    if run.shard.filtered if run.shard else run.partial:
        sentences.append(
            "Only the cases chosen with `--case` or `--tag` ran, so this is not the suite's verdict."
        )
    if passing := [
        case.id for case in run.cases if case.known_failure and case.status == "pass" and not case.flaky
    ]:
        sentences.append(f"Marked as a `known_failure`, but passes again: {quote_some(passing)}.")
    return sentences + run.notes


def _stop(run: Run) -> str:
    listed = any(case.status == "error" and cause(case) == run.stopped for case in run.cases)
    return "Stopped early, as cases could not be judged." if listed else f"Stopped early: {run.stopped}"


def comparison(run: Run) -> str:
    shift = run.summary.shift
    if run.baseline is None:
        return "No baseline to compare with."
    failing = sum(case.change == "new" and case.status == "fail" for case in run.cases)
    news = f"{plural(failing, 'new case')} failed. " if failing else ""
    if shift is None:
        return f"{news}No case was judged both here and in the baseline."
    scope = (
        ""
        if shift.pairs == run.verdict.total
        else f" on the {plural(shift.pairs, 'case')} that both runs judged"
    )
    changes = Counter(case.change for case in run.cases)
    if moved := _moved(max(shift.worse, changes["regressed"]), shift.better):
        was = "" if run.baseline.pass_rate is None else f" ({rate(run.baseline.pass_rate)})"
        return f"{news}Against the baseline{was}{scope}: {moved}."
    flaky = f"; {plural(changes['flaky'], 'flaky case')} varied as usual" if changes["flaky"] else ""
    return f"{news}{'Nothing else changed' if news else 'No change'} from the baseline{scope}{flaky}."


def significance(run: Run) -> str:
    """Empty where no case changed, or there are too few for an interval to say anything."""
    shift = run.summary.shift
    if shift is None or not (shift.better or shift.worse) or shift.pairs < FEWEST_FOR_AN_INTERVAL:
        return ""
    moved = f"{_points(shift.change)} points (95% interval {_points(shift.low)} to {_points(shift.high)})"
    test = ", which is unlikely to be chance (exact paired test)" if shift.p_value < SIGNIFICANT else ""
    return f"On inputs like these, the pass rate moved by {moved}{test}."


def _points(change: float) -> str:
    return f"{round(100 * change, 1):+g}" if change else "0"


def movement(shift: Shift) -> str:
    return _moved(shift.worse, shift.better)


def _moved(worse: int, better: int) -> str:
    return ", ".join(f"{count:,} {word}" for count, word in ((worse, "worse"), (better, "better")) if count)


def spending(usage: Usage) -> str:
    """Calls, tokens and cost. Empty where nothing was asked."""
    cached = [plural(usage.cached, "cached verdict")] if usage.cached else []
    if not usage.calls:
        return "".join(cached)
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return ", ".join([plural(usage.calls, "API call"), *cached, tokens, _cost(usage.cost)])


def _cost(dollars: float | None) -> str:
    if dollars is None:
        return "cost unknown"
    if 0 < dollars < 0.0001:
        return "cost under $0.0001"
    return f"cost ${dollars:,.{4 if 0 < dollars < 1 else 2}f}"


def judges(run: Run) -> list[str]:
    return list(dict.fromkeys(judge for scorer in run.suite.scorers for judge in scorer.judges))


def agreement(scorer: ScorerInfo) -> str:
    if (figure := scorer.agreement) is None:
        return ""
    labels = plural(figure.n, "label")
    said = f"the judge agreed with people on {rate(figure.agreement)} of {labels}"
    if figure.bad:
        said += f", and caught {figure.caught:,} of {plural(figure.bad, 'bad output')}"
    elif figure.bad == 0:
        said += ", but none was a bad output for it to catch"
    return f"{said} ({clip(figure.date, 20)})"


def marks(case: CaseResult) -> list[str]:
    """The labels that follow a case's id."""
    labels = [
        (turn := failed_turn(case), turn),
        (case.critical, "critical"),
        (case.change == "new", "new case"),
        (case.known_failure, "known failure"),
    ]
    return [label for applies, label in labels if applies] + ([flakiness(case)] if case.flaky else [])


def failed_turn(case: CaseResult) -> str:
    """Such as "turn 2 of 3"."""
    if not (numbers := failed_turns(case)):
        return ""
    listed = ", ".join(map(str, numbers[:5])) + (", …" if numbers[5:] else "")
    return f"turn{'s' if numbers[1:] else ''} {listed} of {len(case.input)}"


def flakiness(case: CaseResult) -> str:
    now, before = _count(results_of(case.all_attempts, ()).results, "1"), earlier(case).results
    return f"flaky: {now} here; {_count(before, '1')} in the baseline" if before else f"flaky: {now}"


def evidence(case: CaseResult) -> str:
    """What shows that the case has changed. Empty where that is one result on each side."""
    if not case.evidence:
        return ""
    shown = min(case.evidence, key=lambda each: each.change != "regressed")
    if shown.scorer is None and len(shown.now + shown.before) == 2:
        return ""
    now, before = ("0", "1") if shown.change == "regressed" else ("1", "0")
    subject = "" if shown.scorer is None else f"{quote(shown.scorer)} "
    return f"{subject}{_count(shown.now, now)} here; {_count(shown.before, before)} in the baseline"


def _count(results: str, mark: str) -> str:
    return f"{'passed' if mark == '1' else 'failed'} {results.count(mark)} of {len(results)}"
