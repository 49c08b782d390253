"""`gate rank`, and its ratings against choix."""

import json
import math
import random
import re

import choix
import pytest
from fakes import completion, verdict

from gate.ranking import bradley_terry


def reference_ratings(count, cases):
    """choix knows no ties, so every result counts twice and a tie is a win each way."""
    games = []
    for results in cases:
        for (first, second), points in zip(bradley_terry.pairs(count), results, strict=True):
            if points is not None:
                games += [(first, second)] * int(2 * points) + [(second, first)] * int(2 - 2 * points)
    return [1000 + 400 * value / math.log(10) for value in choix.ilsr_pairwise(count, games)]


@pytest.mark.parametrize("count", [2, 3, 6])
def test_ratings_match_choix(count):
    rng = random.Random(count)
    cases = [
        [rng.choices([1, 0.5, 0, None], [1 + b - a, 1, 1, 1])[0] for a, b in bradley_terry.pairs(count)]
        for _ in range(40)
    ]
    assert bradley_terry.ratings(count, cases) == pytest.approx(reference_ratings(count, cases), abs=0.01)


@pytest.mark.parametrize("size", [400, 2000], ids=["by case", "by block"])
def test_resampling_has_the_textbook_spread(size):
    cases = [[float(at % 4 > 0)] for at in range(size)]
    draws = sorted(draw[0] for draw in bradley_terry.resampled_ratings(2, cases))
    error = 200 / math.log(10) / math.sqrt(size * 0.75 * 0.25)  # of half the log-odds
    assert draws[974] - draws[25] == pytest.approx(2 * 1.96 * error, rel=0.15)


def prefer_higher(request):
    first, second = map(int, re.findall(r"quality-(\d)", request.text))
    if 0 in (first, second):
        return completion("Hard to say.")
    return verdict("first" if first > second else "second" if second > first else "tie")


@pytest.fixture
def runs(project, server, short_waits, monkeypatch):
    """runs(old="123") makes a run `old` with outputs of those qualities. 0 stumps the judge, _ is empty."""
    monkeypatch.chdir(project.folder)

    def make(answer=prefer_higher, **variants):
        api = server(answer)
        for name, marks in variants.items():
            outputs = ["" if mark == "_" else f"{name} quality-{mark}" for mark in marks]
            cases = [{"id": f"c{at}", "input": f"Q{at}", "output": text} for at, text in enumerate(outputs)]
            settings = {"judge": api.judge, "scorers": [{"contains": "quality"}]}
            project.run(cases, {"out": project.folder / name}, **settings)
        return api

    return make


def standings(project):
    variants = json.loads((project.out / "ranking.json").read_bytes())["variants"]
    return {one["name"]: one for one in variants}


def test_three_runs(project, runs, gate):
    api = runs(old="1235" * 5, new="5554" * 5, mid="2224" * 5)
    result = gate("rank", "old", "new", "mid/run.json", "--criteria", "Brevity wins.")
    assert result.returncode == 0
    found = standings(project)
    expected = reference_ratings(3, [[0, 0, 1], [0, 0.5, 1], [0, 1, 1], [1, 1, 0.5]])
    assert [found[name]["rating"] for name in ("old", "new", "mid")] == pytest.approx(expected, abs=0.01)
    assert [(name, one["wins"], one["ties"], one["losses"]) for name, one in found.items()] == [
        ("new", 30, 5, 5),
        ("old", 15, 5, 20),
        ("mid", 5, 10, 25),
    ]
    assert all(one["interval"][0] < one["rating"] < one["interval"][1] for one in found.values())
    assert "`new` is ahead of `old`.\n`old` and `mid` are too close to call." in result.stdout
    assert len(api.requests) == 20 * 3 * 2
    assert all("Brevity wins." in json.dumps(request.body) for request in api.requests)


def test_a_judge_that_always_picks_the_first_answer_gives_only_ties(project, runs, call):
    runs(lambda _: verdict("first"), a="111", b="555", c="333")
    assert "making it a tie, in 9 of 9 matches" in call("rank", "a", "b", "c")
    assert {(one["rating"], one["ties"]) for one in standings(project).values()} == {(1000, 6)}


@pytest.mark.parametrize(("size", "finding"), [(2, "too close to call"), (20, "`best` is ahead of `worst`")])
def test_an_unbeaten_run_has_a_finite_rating(project, runs, call, size, finding):
    runs(worst="1" * size, best="5" * size)
    assert finding in call("rank", "worst", "best")
    best = standings(project)["best"]
    assert best["rating"] == pytest.approx(1000 + 200 * math.log10((size + 0.5) / 0.5), abs=0.01)
    assert best["interval"][0] < best["rating"]


def test_an_empty_output_loses_without_a_call(project, runs, call):
    api = runs(a="__1", b="1__")
    call("rank", "a", "b")
    assert [(one["wins"], one["ties"], one["losses"]) for one in standings(project).values()] == [
        (1, 1, 1)
    ] * 2
    assert not api.requests


@pytest.mark.parametrize(("marks", "code"), [("5550", 0), ("5100", 3), ("0000", 3)])
def test_judge_errors_are_no_ties_and_may_leave_it_open(project, runs, call, marks, code):
    runs(a=marks, b="1111")
    shown = call("rank", "a", "b", exits=code)
    assert f"No verdict on {marks.count('0')} of 4 matches" in shown
    assert ("INCONCLUSIVE" in shown) == (code == 3)
    one = standings(project)["a"]
    assert (one["unjudged"], one["ties"]) == (marks.count("0"), marks.count("1"))
    assert (one["rating"] is None) == (marks == "0000")


def test_batches_change_nothing(project, runs, call, monkeypatch):
    runs(a="12345", b="33333", c="54321")
    call("rank", "a", "b", "c")
    whole = standings(project)
    monkeypatch.setattr("gate.ranking.matches.MATCHES_AT_ONCE", 4)
    assert "30 cached verdicts" in call("rank", "a", "b", "c")
    assert standings(project) == whole


def test_a_rejected_key_ends_all_batches(runs, call, monkeypatch):
    api = runs(lambda _: (401, {"error": {"message": "Bad key"}}), a="12345", b="33333")
    monkeypatch.setattr("gate.ranking.matches.MATCHES_AT_ONCE", 1)
    assert "Stopped early" in call("rank", "a", "b", exits=3)
    assert len(api.requests) <= 2


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a", "short"], "lacks 1 case of `a`: `c1`"),
        (["short", "a"], "has 1 case that `short` lacks: `c1`"),
        (["a", "edited"], "the `input` is not the same as in `a` for `c0`"),
        (["a", "a/run.json"], "given twice"),
        (["a"], "at least two runs"),
    ],
)
def test_runs_must_be_of_the_same_cases(project, runs, call, names, message):
    api = runs(a="12", short="3", edited="45")
    file = project.folder / "edited" / "run.json"
    file.write_bytes(file.read_bytes().replace(b'"Q0"', b'"Another"'))
    assert message in call("rank", *names, exits=2)
    assert not api.requests


def test_the_judge_can_come_from_the_command_line(project, runs, call, monkeypatch):
    api = runs(a="5", b="1")
    project.write([], judge="local", scorers=["factuality"])
    assert "ranking takes an API judge" in call("rank", "a", "b", exits=2)
    (project.folder / "gate.yaml").unlink()
    assert "cannot find this run's suite" in call("rank", "a", "b", exits=2)
    monkeypatch.setenv("OPENAI_BASE_URL", api.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-simulated-key")
    call("rank", "b", "a", "--judge", "gpt-6-luna")
    assert list(standings(project)) == ["a", "b"]
