"""Calibration figures against scikit-learn and values worked out by hand."""

import json
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from label_helpers import case
from scipy.stats import binomtest
from sklearn import metrics

from gate.calibration import confusion
from gate.dataset.label_parser import Opinion, read_opinions
from gate.errors import SetupError, Where

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")

OPPOSITE = {"pass": "fail", "fail": "pass"}
SAYS = {"pass": "C", "fail": "D", "error": "nothing"}


@pytest.fixture
def figures(project, judge, call):
    def measure(cases, scorer="factuality"):
        project.write(cases, judge=judge.judge, scorers=[scorer], confirm=False)
        call("calibrate", "--min-agreement", "0")
        return json.loads((project.out / "calibration.json").read_bytes())["scorers"][0]

    return measure


@pytest.mark.parametrize(
    "table",
    [
        {("pass", "pass"): 17, ("pass", "fail"): 3, ("fail", "fail"): 6, ("fail", "pass"): 4},
        {("pass", "pass"): 9, ("pass", "fail"): 3},
        {("pass", "pass"): 9, ("pass", "error"): 1},
        {("pass", "pass"): 9, ("pass", "error"): 1, ("fail", "fail"): 4, ("fail", "error"): 2},
    ],
    ids=["mixed", "one class", "one class with an error", "errors"],
)
def test_figures_match_scikit_learn(figures, table):
    pairs = list(Counter(table).elements())
    found = figures([case(f"c{at}", SAYS[said], label) for at, (label, said) in enumerate(pairs)])
    people = [label for label, _ in pairs]
    judged = [OPPOSITE[label] if said == "error" else said for label, said in pairs]
    assert found["n"] == len(pairs)
    assert found["agreement"] == pytest.approx(metrics.accuracy_score(people, judged))
    assert found["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(people, judged))
    assert found["kappa"] == pytest.approx(metrics.cohen_kappa_score(people, judged))
    wilson = binomtest(found["agreed"], len(pairs)).proportion_ci(method="wilson")
    assert found["agreement_interval"] == pytest.approx(list(wilson))
    cells = {(label, said): n for label, row in found["confusion"].items() for said, n in row.items() if n}
    assert cells == table


def test_a_flawless_single_class_has_no_kappa_and_no_certainty(figures):
    found = figures([case(f"c{at}", "C", "pass") for at in range(5)])
    assert (found["agreement"], found["balanced_accuracy"], found["kappa"]) == (1, 1, None)
    assert found["balanced_accuracy_interval"][0] < 0.8


def test_failing_to_answer_on_the_bad_outputs_earns_nothing(figures):
    found = figures([case("a", "C", "pass"), case("b", "nothing", "fail")])
    assert (found["agreement"], found["balanced_accuracy"], found["kappa"]) == (0.5, 0.5, 0)
    assert found["misses"] == {"count": 0, "of": 0}


SIDES = ["output", "tie", "baseline"]


@given(st.data(), st.sampled_from([list(OPPOSITE), SIDES]))
def test_an_error_scores_no_better_than_any_verdict_in_its_place(data, classes):
    name = st.sampled_from(classes)
    rest, label = data.draw(st.lists(st.tuples(name, name), min_size=1)), data.draw(name)
    with_error = confusion.count_as_wrong(Counter([*rest, (label, "error")]), "error", classes)
    for said in classes:
        table = Counter([*rest, (label, said)])
        for figure in (confusion.agreement, confusion.balanced_accuracy):
            assert figure(with_error) <= figure(table) + 1e-12
        if confusion.kappa(table) is not None:
            assert confusion.kappa(with_error) <= confusion.kappa(table) + 1e-12


@given(st.lists(st.tuples(st.sampled_from(SIDES), st.sampled_from(SIDES)), min_size=1, max_size=40))
def test_three_classes_match_scikit_learn(pairs):
    table, (people, judged) = Counter(pairs), zip(*pairs, strict=True)
    assert confusion.balanced_accuracy(table) == pytest.approx(
        metrics.balanced_accuracy_score(people, judged)
    )
    if len({*people, *judged}) > 1:
        assert confusion.kappa(table) == pytest.approx(metrics.cohen_kappa_score(people, judged), abs=1e-9)


def test_the_intervals_have_the_textbook_width():
    table = {("pass", "pass"): 400, ("pass", "fail"): 100, ("fail", "fail"): 400, ("fail", "pass"): 100}
    accuracy, kappa = confusion.intervals(table, list(OPPOSITE))
    margin = 1.96 * (0.8 * 0.2 / 1000) ** 0.5
    assert accuracy == pytest.approx((0.8 - margin, 0.8 + margin), abs=0.003)
    assert kappa == pytest.approx((0.6 - 2 * margin, 0.6 + 2 * margin), abs=0.006)


def test_confidence_is_scored_as_scikit_learn_does(figures):
    rng = random.Random(1)
    right = [rng.random() < 0.6 for _ in range(50)]
    unsure = [rng.random() < (0.1 if is_right else 0.8) for is_right in right]
    rows = enumerate(zip(right, unsure, strict=True))
    found = figures([case(f"c{at}", "C" if ok else "D", "pass", " unsure" * low) for at, (ok, low) in rows])
    check = found["confidence"]
    assert check["auc"] == pytest.approx(metrics.roc_auc_score(right, [not low for low in unsure]))
    assert check["predicts"] is True
    assert check["wrong_when_flagged"]["of"] == sum(unsure)


@pytest.mark.parametrize("biased", [True, False])
def test_length_is_a_bias_only_within_a_label(figures, biased):
    cases = []
    for at in range(40):
        long = at >= 20
        label = ("pass", "fail")[at % 2] if biased else "pass" if long else "fail"
        cases.append(case(f"c{at}", "C" if long else "D", label, " more" * at))
    bias = figures(cases)["length_bias"]
    assert (bias["favours"], bias["difference"]) == (("long", 1) if biased else (None, 0))


def test_ratings_give_the_best_min_score(figures):
    marks = [(5, 5), (3, 4), (3, 5), (2, 2), (1, 1), (2, 3)]  # the judge's, then the person's
    found = figures([case(f"c{at}", *mark) for at, mark in enumerate(marks)], {"rubric": "Is it kind?"})
    best = {"min_score": 0.5, "agreement": 1, "current_min_score": 0.75, "current_agreement": 4 / 6}
    assert found["best_min_score"] == pytest.approx(best)
    assert found["ratings"] == pytest.approx({"n": 6, "exact": 3 / 6, "within_one": 5 / 6})
    assert {one["label"] for one in found["disagreements"]} == {"pass (4/5)", "pass (5/5)"}


def read(*typed):
    return read_opinions([(text, Where("cases.csv", line)) for line, text in enumerate(typed, 2)])


def test_labels_are_read_as_people_type_them():
    passes = ["PASS", " Pass. ", "Yes", "TRUE", "WAHR", "ok", "Thumbs up", "✔️", "👍", "1", "1.0"]
    fails = ["Failed", "no", "False", "not ok", "NOT_OK", "thumbs-down", "Hallucinated", "❌", "0"]
    assert read(*passes, *fails) == [Opinion(True)] * len(passes) + [Opinion(False)] * len(fails)
    ratings = read("1", "2,0", "3 stars", "4/5", "5 out of 5")
    assert ratings == [Opinion(rating >= 4, rating) for rating in range(1, 6)]
    assert [one.preference for one in read("Output", "win", "Tie", "BASELINE", "worse")] == [
        *("output", "output", "tie", "baseline", "baseline")
    ]


@pytest.mark.parametrize(
    "typed",
    [("pass", "maybe"), ("pass", "1"), ("4", "0"), ("4", "3.5"), ("4", "7"), ("tie", "A"), ("0", "-1")],
)
def test_an_unclear_label_is_refused_with_its_line(typed):
    with pytest.raises(SetupError, match=f"cases.csv:3: .*`{typed[1]}`"):
        read(*typed)
