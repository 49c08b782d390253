"""The outputs that people have labelled, and the scorers that each label speaks of."""

from dataclasses import replace
from typing import Any, NamedTuple

from gate.dataset.case import Case
from gate.dataset.label_parser import Opinion, read_opinions
from gate.dataset.labels import Label, labels_file, read_lines
from gate.errors import SetupError, Where
from gate.masking import Secrets, look_up
from gate.runner.secrets import suite_secrets
from gate.scorers.base import Scorer
from gate.scorers.scorer_set import ScorerSet
from gate.suite.schema import Suite
from gate.text import digest, plural, quote, quote_some


class Labelled(NamedTuple):
    case: Case
    opinion: Opinion
    scorers: list[Scorer]
    picked: bool = False  # for being doubtful or wrong, and so no fair test of the judge


def gather(suite: Suite, cases: list[Case], scorer_set: ScorerSet) -> tuple[list[Labelled], list[str]]:
    """The labelled outputs of the dataset and of the labels file, and notes on what was left out."""
    with_label = [case for case in cases if (case.label or "").strip()]
    opinions = read_opinions([(case.label or "", case.where) for case in with_label])
    reviewed, unused = _reviewed(suite, cases, scorer_set)
    outputs, notes = [], []
    for case, opinion in zip(with_label, opinions, strict=True):
        scorers = _scorers_of(case, opinion, scorer_set)
        if len(scorers) == 1 and (again := reviewed.get(key := _identity(case, scorers[0]))):
            reviewed[key] = again._replace(picked=False)  # a run, too, follows the label from the file
        else:
            outputs.append(Labelled(case, opinion, scorers))
    outputs += reviewed.values()
    if not outputs:
        cause = "no label applies to this suite's scorers" if unused else "this suite has no labels"
        fix = "Give cases an `output` and a `label` (pass or fail), or use `gate review --sample 100`."
        raise SetupError(cause, fix, Where(str(suite.file)))
    sampled = {scorer.name for one in outputs if not one.picked for scorer in one.scorers}
    fair = [one for one in outputs if not (one.picked and one.scorers[0].name in sampled)]
    if 0 < len(with_label) < len(cases):
        notes.append(
            f"Cases with no label were not judged: {len(cases) - len(with_label):,} of {len(cases):,}."
        )
    if unused:
        notes.append(
            f"Left out: {plural(len(unused), 'label')} of {labels_file(suite.file).name} whose scorer"
            f" no longer applies or whose texts are not stored ({quote_some(unused)})."
        )
    if len(fair) < len(outputs):
        notes.append(f"Left out: {plural(len(outputs) - len(fair), 'label')} not drawn at random.")
    if any(one.picked for one in fair):
        notes.append(
            "Labels that were not drawn at random make a judge look worse than it is, so the comment will not"
            " quote their figure. `gate review --sample 100` gives a fair one."
        )
    if with_label and any(_is_timed(scorer) for scorer, _ in scorer_set.all):
        notes.append("`latency` was left out, because a recorded output has none.")
    return fair, notes


def _reviewed(
    suite: Suite, cases: list[Case], scorer_set: ScorerSet
) -> tuple[dict[str, Labelled], list[str]]:
    """The latest label in the file for each output, and the cases of the labels that cannot be used."""
    by_id, secrets = {case.id: case for case in cases}, suite_secrets(suite)
    reviewed: dict[str, Labelled] = {}
    unused = []
    for label, where in read_lines(labels_file(suite.file), Label):
        whole = look_up(label.case, by_id) or Case(id=label.case, where=where)
        turn = label.turn if label.turn and label.turn <= len(whole.turns) else None
        case = _as_seen(label, whole.at_turn(turn) if turn else whole, secrets)
        try:
            found = scorer_set.for_turn(whole if turn else case, turn) if case else []
            scorers = [each for each in found if each.name == label.scorer]
        except SetupError:
            if look_up(label.case, by_id):
                raise
            scorers = []  # the case is gone, and with it a field that a scorer uses
        if case and scorers:
            earlier = reviewed.get(key := _identity(case, scorers[0]))
            picked = not label.sampled and (earlier is None or earlier.picked)
            reviewed[key] = Labelled(replace(case, where=where), Opinion(label.passed), scorers, picked)
        else:
            unused.append(label.case)
    return reviewed, unused


def _identity(case: Case, scorer: Scorer) -> str:
    baseline = case.baseline if scorer.compares else None
    return digest(case.id, scorer.name, case.output, case.input, case.expected, case.context, baseline)


def _is_timed(scorer: Scorer) -> bool:
    return "seconds" in scorer.needs()


def _scorers_of(case: Case, opinion: Opinion, scorer_set: ScorerSet) -> list[Scorer]:
    if case.output is None:
        fix = "Add the `output` that the person saw. The task may answer differently today."
        raise SetupError(f"case {quote(case.id)} has a `label` but no `output`", fix, case.where)
    scorers = [scorer for scorer in scorer_set.for_case(case) if not _is_timed(scorer)]
    if opinion.preference:
        scorers = [scorer for scorer in scorers if scorer.compares]
        if not scorers:
            cause = f"the label {quote(case.label or '')} is for `pairwise`, which does not score this case"
            raise SetupError(cause, "Add `pairwise` to `scorers`, or write `pass` or `fail`.", case.where)
    return scorers


def _as_seen(label: Label, case: Case, secrets: Secrets) -> Case | None:
    """The case as the person saw it, unmasked where that can be done. None where a text is lost."""
    is_recorded = digest(case.output) == label.output_digest
    if label.output is None:
        return case if is_recorded else None
    nearby = [case.input, case.expected, case.context]
    then: dict[str, Any] = {
        "output": case.output if is_recorded else secrets.restore(label.output, label.output_digest, nearby),
        "trace": label.trace,
    }
    for name in ("input", "expected", "baseline", "context"):
        if not label.holds_for({name: getattr(case, name)}):
            then[name] = getattr(label, name)
    return None if then.keys() & (label.digests or {}) else replace(case, **then)
