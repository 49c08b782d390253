"""Naming the edits since the baseline that may have made the gate easier."""

from collections.abc import Iterator

from gate.masking import alike
from gate.results.record import CaseResult, SuiteInfo
from gate.text import quote, quote_some


def _rate(threshold: float) -> str:
    return f"{100 * threshold:.10g}%"


def suite_edits(old: SuiteInfo, new: SuiteInfo, filtered: bool) -> Iterator[str]:
    if new.threshold < old.threshold:
        yield f"Lowered the threshold from {_rate(old.threshold)} to {_rate(new.threshold)}."
    for tag, rate in old.thresholds.items():
        if tag not in new.thresholds:
            yield f"Removed the {_rate(rate)} threshold of {quote(tag)}."
        elif new.thresholds[tag] < rate:
            yield f"Lowered the threshold of {quote(tag)} from {_rate(rate)} to {_rate(new.thresholds[tag])}."
    if old.max_regressions is not None:
        if new.max_regressions is None:
            yield "Removed `max_regressions`."
        elif new.max_regressions > old.max_regressions:
            yield f"Raised `max_regressions` from {old.max_regressions} to {new.max_regressions}."
    for measure, limit in old.max_increase.items():
        if measure not in new.max_increase:
            yield f"Removed the `max_increase` of {measure}."
        elif (raised := new.max_increase[measure]) > limit:
            yield f"Raised the `max_increase` of {measure} from {_rate(limit)} to {_rate(raised)}."
    if new.repeats != old.repeats:
        yield f"Changed `repeats` from {old.repeats} to {new.repeats}."
    scorers = {scorer.name: scorer for scorer in new.scorers}
    rejudged: dict[str, list[str]] = {}
    for before in old.scorers:
        name, now = quote(before.name), scorers.get(before.name)
        if now is None:
            if before.fingerprint or not filtered:  # otherwise it may belong to a case that was left out
                yield f"Dropped the scorer {name}."
            continue
        old_code, new_code = before.get_file_digests(), now.get_file_digests()
        shared_files = [file for file in old_code if file in new_code]
        if edited := [file for file in shared_files if new_code[file].is_edited_since(old_code[file])]:
            yield f"Changed the code of {name}, in {quote_some(edited)}."
        if not before.fingerprint or not now.fingerprint:
            continue  # cases' own scorers are compared case by case
        if now.min_score < before.min_score:
            yield f"Lowered `min_score` of {name} from {before.min_score:g} to {now.min_score:g}."
        if now.options != before.options:
            yield f"Changed the options of {name}."
        if now.judge_digest != before.judge_digest or before.address_digest not in ("", now.address_digest):
            change = f"from {quote_some(before.judges)} to {quote_some(now.judges)}"
            rejudged.setdefault(
                "in its address or settings" if now.judges == before.judges else change, []
            ).append(now.name)
    for change, names in rejudged.items():
        yield f"Changed the judge of {quote_some(names)} {change}."


def case_edits(old: CaseResult, new: CaseResult, suite: SuiteInfo) -> Iterator[str]:
    if old.expected is not None and not alike(old.expected, new.expected):
        yield "Edited `expected`"
    if not (old.input_is_prompt or new.input_is_prompt) and not alike(old.input, new.input):
        yield "Edited `input`"
    if old.given_context and old.given_context != new.given_context:
        yield "Edited `context`"
    if old.critical and not new.critical:
        yield "Removed `critical`"
    if new.known_failure and not old.known_failure:
        yield "Added `known_failure`"
    if old.demands and old.demands != new.demands:
        yield "Edited the case's own `scorers`, or a field that a scorer checks against"
    for name in old.scorers:
        if name not in new.scorers and any(scorer.name == name for scorer in suite.scorers):
            yield f"Dropped the scorer {quote(name)}"
    for tag in old.tags:
        if tag in suite.thresholds and tag not in new.tags:
            yield f"Removed the tag {quote(tag)}"
