"""The terminal report of `gate calibrate`."""

from collections.abc import Iterator
from pathlib import Path

import click

from gate.calibration.calibrate import Calibration, JudgeResult
from gate.calibration.diagnostics import ConfidenceCheck, Cutoff, LengthBias, Proportion
from gate.calibration.labelled_verdict import NO_VERDICT
from gate.calibration.metrics import Metrics
from gate.providers.usage import Usage
from gate.reports.columns import columns
from gate.reports.escape import log_safe, one_line
from gate.reports.terminal import COLOURS
from gate.results.stats import Interval
from gate.text import plural

TAGS_SHOWN = 10
DISAGREEMENTS_SHOWN = 5


def render_calibration(calibration: Calibration, file: Path) -> str:
    lines: list[str] = []
    for result in calibration.judges:
        own = [metrics for metrics in calibration.scorers if metrics.judge == result.judge]
        if any(metrics.shared for metrics in own):
            own.append(result.overall)
        for metrics in own:
            judge = f", judged by {metrics.judge}" if metrics.asks_judge else ""
            title = f"{metrics.scorer}{judge}: {plural(metrics.n, 'label')}"
            lines.append(click.style(log_safe(title), bold=True))
            lines += [*(f"  {log_safe(line)}" for line in _details(metrics)), ""]
    lines += [*map(log_safe, _judges(calibration.judges)), ""]
    lines += [log_safe(f"Note: {note}") for note in calibration.notes]
    status = click.style(calibration.status.upper(), fg=COLOURS[calibration.status], bold=True)
    lines += [f"{status}: {log_safe(calibration.reason)}", log_safe(f"All figures: {file}")]
    return "\n".join(line.rstrip() for line in lines)


def _details(metrics: Metrics) -> Iterator[str]:
    if metrics.shared:
        yield f"{metrics.shared:,} of them cover other scorers too, which may have caught its misses."
    kappa = "undefined" if metrics.kappa is None else f"{metrics.kappa:z.2f}"
    accuracy = f"{metrics.balanced_accuracy:.1%}"
    figures = [
        ["Agreement", _rate(metrics.agreed, metrics.n), _span(metrics.agreement_interval, ".1%")],
        ["Balanced accuracy", accuracy, _span(metrics.balanced_accuracy_interval, ".1%")],
        ["Cohen's kappa", kappa, _span(metrics.kappa_interval, "z.2f")],
    ]
    yield from columns(figures)
    if metrics.errors:
        cause = one_line(metrics.first_error or "not reached", 200)
        yield f"No verdict on {plural(metrics.errors, 'label')}, counted as wrong. The first: {cause}"
    if metrics.errors == metrics.n:
        return
    yield ""
    yield from _confusion(metrics)
    yield ""
    yield f"Misses (bad outputs passed): {_share(metrics.misses)}"
    yield f"False alarms (good outputs failed): {_share(metrics.false_alarms)}"
    if ratings := metrics.ratings:
        yield f"Ratings: {ratings.exact:.0%} the same as the label, {ratings.within_one:.0%} within one"
    if metrics.confidence:
        yield from _confidence(metrics.confidence)
    if metrics.length_bias:
        yield _length(metrics.length_bias)
    if metrics.best_min_score:
        yield _cutoff(metrics.best_min_score)
    if metrics.shared < metrics.n:  # else they are listed for all scorers together
        yield from _tags(metrics)
        yield from _disagreements(metrics)


def _span(interval: Interval | None, style: str) -> str:
    return f"(95% interval {interval[0]:{style}} to {interval[1]:{style}})" if interval else ""


def _rate(part: int, whole: int) -> str:
    """Rounded down, so that it never appears to reach a threshold that it misses."""
    return f"{1000 * part // whole / 10:.1f}%"


def _share(share: Proportion) -> str:
    return f"{share.count:,} of {share.of:,}" + (f" ({share.count / share.of:.0%})" if share.of else "")


def _confusion(metrics: Metrics) -> list[str]:
    verdicts = [*metrics.confusion, NO_VERDICT] if metrics.errors else list(metrics.confusion)
    rows = [
        [f"Labelled {label}", *(f"{row[v]:,}" for v in verdicts)] for label, row in metrics.confusion.items()
    ]
    return columns([["", *(f"Judge: {verdict}" for verdict in verdicts)], *rows])


def _confidence(check: ConfidenceCheck) -> Iterator[str]:
    if check.auc is None:
        yield "Confidence: cannot be tested without both right and wrong verdicts"
        return
    finding = "predicts being right" if check.predicts else "is not shown to predict being right"
    yield f"Confidence {finding}: AUC {check.auc:.2f} {_span(check.auc_interval, '.2f')}"
    if check.wrong_when_flagged.of:
        flagged, rest = _share(check.wrong_when_flagged), _share(check.wrong_otherwise)
        yield f'Wrong verdicts: {flagged} under "needs a look", {rest} elsewhere'


def _length(bias: LengthBias) -> str:
    finding = f"{bias.favours} outputs are favoured" if bias.favours else "no bias shown"
    gap = f"{bias.difference:+z.0%} {_span(bias.interval, '+z.0%')}"
    return f"Length: {finding}; with the same label, long minus short pass rate is {gap}"


def _cutoff(cutoff: Cutoff) -> str:
    if cutoff.min_score == cutoff.current_min_score:
        return f"Best min_score: the current {cutoff.min_score:g}"
    return (
        f"Best min_score: {cutoff.min_score:g} agrees on {cutoff.agreement:.1%} of passes and fails,"
        f" the current {cutoff.current_min_score:g} on {cutoff.current_agreement:.1%}"
    )


def _tags(metrics: Metrics) -> Iterator[str]:
    wrong = [tag for tag in metrics.tags if tag.agreed < tag.n]
    if not wrong:
        return
    rows = [
        [
            one_line(t.tag, 36),
            f"{t.n:,}",
            _rate(t.agreed, t.n),
            _share(t.misses),
            _share(t.false_alarms),
        ]
        for t in wrong[:TAGS_SHOWN]
    ]
    yield ""
    yield from columns([["Tag", "Labels", "Agreement", "Misses", "False alarms"], *rows])
    if len(wrong) > TAGS_SHOWN:
        yield f"… and {plural(len(wrong) - TAGS_SHOWN, 'more tag')} with mistakes"


def _disagreements(metrics: Metrics) -> Iterator[str]:
    if metrics.disagreements:
        yield ""
        yield "Worst disagreements"
    for one in metrics.disagreements[:DISAGREEMENTS_SHOWN]:
        sure = "" if one.confidence is None else f" with confidence {one.confidence:.0%}"
        yield f"- {one_line(one.case, 80)}: labelled {one.label}, judged {one.judge}{sure}"
        texts = {"input": one.input, "expected": one.expected, "baseline": one.baseline, "output": one.output}
        yield from (f"    {name:<9} {one_line(text, 100)}" for name, text in texts.items() if text)
        yield f"    {'judge':<9} {one_line(one.rationale, 300)}"


def _judges(results: list[JudgeResult]) -> list[str]:
    rows = [
        [
            one_line(result.judge, 40),
            _rate(result.overall.agreed, result.overall.n),
            f"{result.overall.agreement_interval[0]:.1%} to {result.overall.agreement_interval[1]:.1%}",
            f"{result.overall.errors:,}",
            f"{result.usage.calls:,}",
            f"{result.usage.cached:,}",
            _dollars(result.usage.cost, result.usage),
            _dollars(result.cost_per_1000, result.usage),
        ]
        for result in sorted(results, key=lambda result: -result.overall.agreement)
    ]
    header = ["Judge", "Agreement", "95% interval", "Errors", "Calls", "Cached", "Spent", "Per 1,000 labels"]
    return columns([header, *rows])


def _dollars(amount: float | None, usage: Usage) -> str:
    if amount is None:
        return "unknown" if usage.calls or not usage.cached else "cached"
    return f"${amount:,.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
