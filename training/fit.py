"""Fit the local judge's weights, and print its accuracy on rows that were held out.

    python training/fit.py FAITHFULNESS.jsonl FACTUALITY.jsonl

docs/local-judge.md describes the files. It needs the `local` and `dev` extras.
"""

import argparse
import dataclasses
import json
import os
from pathlib import Path

import numpy as np
from regression import Bag, fit_head
from rows import (
    EVERYDAY,
    FAILING_VERDICTS,
    factuality_rows,
    faithfulness_rows,
    refusal_rows,
    role_examples,
    yes_or_no_rows,
)
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold
from tqdm.contrib.concurrent import thread_map

from gate.judges.local import factuality, faithfulness
from gate.judges.local.fitted import Heads
from gate.judges.local.model import EntailmentModel, fetch_model
from gate.judges.local.roles import RoleClassifier
from gate.judges.local.terms import keys

WEIGHTS = Path(faithfulness.__file__).with_name("weights.json")
EVERYDAY_WEIGHT = 2  # They have fewer claims than the public rows, and are what the judge is mostly used for.
FOLDS, REPEATS = 5, 5


def fit_roles(model, public):
    texts, roles = zip(*role_examples(public), strict=True)
    vectors = np.array([model.sentence_vector(text) for text in texts], float)
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0)
    fitted = LogisticRegression(C=0.05, class_weight="balanced", max_iter=1000).fit(
        (vectors - mean) / spread, roles
    )
    weights = fitted.coef_ / spread
    rows = np.column_stack([weights, fitted.intercept_ - weights @ mean]).round(4)
    return dict(zip(fitted.classes_.tolist(), rows.tolist(), strict=True))


def measure_rows(model, roles, rows, name):
    measure = factuality.compare if name == "correct" else faithfulness.audit

    def with_measurements(row):
        return row, measure(model, roles, row.question, row.given, row.output)

    return thread_map(with_measurements, rows, desc=name, max_workers=os.cpu_count(), disable=None)


def fit_unsupported(measured):
    """Where spans were marked, the fault is in a claim that touches one, and the other claims are sound."""
    bags = []
    for row, audit in measured:
        marked = [claim for claim in audit.claims if touches_a_span(row, claim.quote)] or audit.claims
        weight = EVERYDAY_WEIGHT if row.source.startswith(EVERYDAY) else 1
        bags.append(Bag([claim.features for claim in marked], row.fails, weight))
        bags.append(Bag([claim.features for claim in audit.claims if claim not in marked], False, weight / 2))
    return fit_head(bags, penalty=3)


def touches_a_span(row, quote):
    start = row.output.find(quote)
    places = ((row.output.find(span), len(span)) for span in row.spans)
    return any(start < place + length and place < start + len(quote) for place, length in places)


def fit_wrong_yes_or_no(measured):
    bags = [Bag([audit.yes_or_no.features], row.fails) for row, audit in measured if audit.yes_or_no]
    return fit_head(bags, penalty=1)


def fit_answerable(measured):
    return fit_head([Bag([audit.refusal.features], row.fails) for row, audit in measured], penalty=1)


def fit_correct(measured):
    return fit_head(
        [Bag([found[0].features], not row.fails) for row, found in measured if isinstance(found, list)],
        penalty=5,
    )


def context_overlap(row):
    """The share of the output's content words that the context holds."""
    return share(keys(row.output), keys(" ".join(row.given)))


def answer_overlap(row):
    """The largest share of an expected answer's content words that the output holds."""
    return max(share(keys(expected), keys(row.output)) for expected in row.given)


def share(words, others):
    return len(words & others) / (len(words) or 1)


def held_out(rows):
    for repeat in range(REPEATS):
        folds = GroupKFold(FOLDS, shuffle=True, random_state=repeat)
        for train, test in folds.split(rows, groups=[row.group for row in rows]):
            yield repeat, train, test


def judge_failures(measured, heads, name, fit, grade):
    """For each repeat, which rows fail under weights that were fitted without their group."""
    failed = np.zeros((REPEATS, len(measured)), bool)
    for repeat, train, test in held_out([row for row, _ in measured]):
        refitted = dataclasses.replace(heads, **{name: fit([measured[index] for index in train])})
        failed[repeat, test] = [grade(measured[i][1], refitted).verdict in FAILING_VERDICTS for i in test]
    return failed


def overlap_failures(rows, overlap):
    scores, truth = np.array([overlap(row) for row in rows]), np.array([row.fails for row in rows])
    failed = np.zeros((REPEATS, len(rows)), bool)
    for repeat, train, test in held_out(rows):
        train = [i for i in train if not rows[i].source.startswith(EVERYDAY)] or train
        cut = max(np.linspace(0, 1, 101), key=lambda cut: np.mean((scores[train] < cut) == truth[train]))
        failed[repeat, test] = scores[test] < cut
    return failed


def print_table(title, rows, *judges):
    truth = np.array([row.fails for row in rows])
    slices = {"all public rows": [not row.source.startswith(EVERYDAY) for row in rows]}
    for field in ("source", "writer"):
        values = np.array([getattr(row, field) for row in rows])
        slices |= {value: values == value for value in sorted(set(values) - {""})}
    print(f"\n{title}: rows, then balanced accuracy and false alarms of the judge and of token overlap")
    for name, chosen in slices.items():
        if len(set(truth[chosen])) == 2:
            cells = [name, str(sum(chosen))]
            for failed in judges:
                accuracy = np.mean([balanced_accuracy_score(truth[chosen], run[chosen]) for run in failed])
                cells += [f"{accuracy:.3f}", f"{failed[:, chosen & ~truth].mean():.0%}"]
            print(f"| {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("faithfulness", type=Path)
    parser.add_argument("factuality", type=Path)
    files = parser.parse_args()
    model = EntailmentModel(fetch_model())
    rows = faithfulness_rows(files.faithfulness)
    role_weights = fit_roles(model, [row for row in rows if not row.source.startswith(EVERYDAY)])
    WEIGHTS.with_name("roles.json").write_text(json.dumps(role_weights) + "\n", "utf-8")
    roles = RoleClassifier(model, role_weights)
    jobs = [
        ("wrong_yes_or_no", yes_or_no_rows(), fit_wrong_yes_or_no, None),
        ("unsupported", rows, fit_unsupported, context_overlap),
        ("answerable", refusal_rows(), fit_answerable, None),
        ("correct", factuality_rows(files.factuality), fit_correct, answer_overlap),
    ]
    measured = {name: measure_rows(model, roles, rows, name) for name, rows, _, _ in jobs}
    heads = Heads(**{name: fit(measured[name]) for name, _, fit, _ in jobs})
    WEIGHTS.write_text(json.dumps(dataclasses.asdict(heads), indent=2) + "\n", "utf-8")
    for name, rows, fit, overlap in jobs:
        grade = factuality.grade if name == "correct" else faithfulness.grade
        baselines = [overlap_failures(rows, overlap)] if overlap else []
        print_table(name, rows, judge_failures(measured[name], heads, name, fit, grade), *baselines)


if __name__ == "__main__":
    main()
