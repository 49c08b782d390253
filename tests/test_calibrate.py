"""`gate calibrate`: its report, exit codes and the figure that it leaves for the comment."""

import json

import pytest
from conftest import ROOT
from fakes import verdict
from label_helpers import case, obey


def agreeing(right, wrong=0, unanswered=0):
    says = ["C"] * right + ["D"] * wrong + ["nothing"] * unanswered
    return [case("bad", "D", "fail"), *(case(f"c{at}", said, "pass") for at, said in enumerate(says[1:]))]


def report(project):
    return json.loads((project.out / "calibration.json").read_bytes())


def test_the_whole_report(project, judge, gate):
    cases = [case(f"good{at}", "C", "pass", tags=["faq"]) for at in range(5)]
    cases += [case(f"bad{at}", "D", "fail", tags=["faq"]) for at in range(3)]
    cases += [
        case("missed", "C", "fail", " \x1b[2J\n::error::x", tags=["billing"]),
        case("alarm", "D", "pass", " unsure", tags=["billing"]),
        case("unlabelled", "C"),
    ]
    priced = judge.judge | {"price": {"input": 1, "output": 10}}
    project.write(cases, judge=priced, scorers=["factuality"], task="python -c 'raise SystemExit(1)'")
    result = gate("calibrate")
    assert result.returncode == 1
    assert result.stdout == (ROOT / "tests/snapshots/calibration.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("counts", "options", "code"),
    [
        ((17, 3), [], 0),
        ((16, 4), [], 1),
        ((16, 4), ["--min-agreement", "0.8"], 0),
        ((17, 2, 1), [], 0),
        ((16, 3, 1), [], 3),
        ((15, 4, 1), [], 1),
    ],
)
def test_exit_code(project, judge, call, counts, options, code):
    project.write(agreeing(*counts), judge=judge.judge, scorers=["factuality"])
    call("calibrate", *options, exits=code)
    assert report(project)["scorers"][0]["agreement"] == counts[0] / 20


@pytest.mark.parametrize(
    ("on_bad", "code", "finding"),
    [
        (["C"] * 10, 1, "it caught 0 of 10 bad outputs, under the 50% needed"),
        (["D"] * 4 + ["C"] * 6, 1, "it caught 4 of 10 bad outputs"),
        (["D"] * 5 + ["C"] * 5, 0, "and caught 5 of 10 bad outputs"),
        (["D"] * 4 + ["nothing"] + ["C"] * 5, 3, "it caught 4 of 10 bad outputs"),
        (["C"] * 4, 3, "too few are labelled to tell"),
        ([], 3, "too few are labelled to tell"),
        (["D"] * 2, 0, "2 bad outputs among its labels: too few to tell"),
    ],
)
def test_the_judge_must_also_catch_bad_outputs(project, judge, call, on_bad, code, finding):
    cases = [case(f"good{at}", "C", "pass", input="Q") for at in range(90)]
    cases += [case(f"bad{at}", said, "fail", input="Q") for at, said in enumerate(on_bad)]
    project.write(cases, judge=judge.judge, scorers=["factuality"])
    assert finding in call("calibrate", exits=code)


def test_the_figure_comes_from_random_labels_and_enough_of_them(project, judge, call):
    def quoted(labelled):
        doubted = [case(f"d{at}", "D", input="Q") for at in range(25)]
        project.run(labelled + doubted, judge=judge.judge, scorers=["factuality"])
        if not labelled:
            call("accept", *(one["id"] for one in doubted), "--note", "Fine.")
        shown = call("calibrate", exits=0 if labelled else 1)
        project.run()
        return shown, "agreed with people" in project.comment()

    shown, in_comment = quoted([])
    assert "the comment will not quote" in shown and not in_comment
    shown, in_comment = quoted(agreeing(18, 1))
    assert "no figure from fewer than 20 labels" in shown and not in_comment
    shown, in_comment = quoted(agreeing(18, 2))
    assert "90% of 20 labels" in shown and "Left out: 25 labels not drawn at random" in shown and in_comment


def test_another_address_ends_the_figure_and_is_named(project, server, call, monkeypatch):
    def run(url, baseline):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        done = project.run(options={"baseline": baseline, "out": project.folder / "next"})
        return bool(done.suite.scorers[0].agreement), done.baseline.easier

    first, second = server(obey), server(obey)
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    monkeypatch.setenv("OPENAI_BASE_URL", first.url)
    project.run(agreeing(20), judge="gpt-6-luna", scorers=["factuality"])
    call("calibrate")
    assert run(first.url + "/", project.out) == (True, [])
    assert run(second.url, project.out) == (
        False,
        ["Changed the judge of `factuality` in its address or settings."],
    )
    _, against_version_1 = run(first.url, ROOT / "tests/stored/run-format-1.json")
    assert not any("Changed the judge" in sentence for sentence in against_version_1)


@pytest.mark.parametrize("count", [99, 100])
def test_it_says_when_labels_are_few(project, call, count):
    project.write(agreeing(count), scorers=[{"contains": "says-C"}])
    assert ("fewer than 100" in call("calibrate")) == (count < 100)


@pytest.mark.parametrize("confirm", [True, False])
def test_second_opinions_are_asked_as_in_a_run(project, server, call, confirm):
    fickle = server(lambda request: verdict("C" if request.seen else "D"))
    project.write(agreeing(3)[1:], judge=fickle.judge, scorers=["factuality"], confirm=confirm)
    call("calibrate", exits=3 if confirm else 1)
    asked = len(fickle.requests)
    assert project.run().verdict.passed == report(project)["scorers"][0]["agreed"] == 2 * confirm
    assert len(fickle.requests) == asked


def test_pairwise_labels_have_three_classes(project, server, call):
    def prefer(request):
        return verdict("first" if request.text.index("GOOD") < request.text.index("POOR") else "second")

    rows = [("GOOD", "POOR", "Output"), ("POOR", "GOOD", "baseline"), ("=", "=", "tie"), ("=", "=", "win")]
    cases = [
        {"id": row[2], "input": "Q"} | dict(zip(("output", "baseline", "label"), row, strict=True))
        for row in rows
    ]
    project.write(cases, judge=server(prefer).judge, scorers=["pairwise"])
    call("calibrate", exits=1)
    (found,) = report(project)["scorers"]
    assert found["agreement"] == 0.75
    assert found["confusion"]["output"] == {"output": 1, "tie": 1, "baseline": 0, "error": 0}


def test_a_label_on_a_case_speaks_of_all_its_scorers_together(project, judge, call):
    cases = [
        case("good", "C", "pass", " thanks"),
        case("curt", "C", "fail"),
        case("wrong", "D", "fail", " thanks"),
    ]
    project.write(cases, judge=judge.judge, scorers=["factuality", {"contains": "thanks"}])
    shown = call("calibrate")
    assert "\ncontains: 3 labels" in shown
    assert "PASS: all scorers together agreed with 100% of 3 labels" in shown
    assert [(one["scorer"], one["agreed"]) for one in report(project)["scorers"]] == [
        ("factuality", 2),
        ("contains", 2),
    ]


def test_judges_are_compared_by_agreement_and_cost(project, server, call):
    api = server(lambda request: verdict("C") if request.body["model"] == "lenient" else obey(request))
    judges = [
        api.judge | {"model": model, "price": {"input": price, "output": 0}}
        for model, price in (("lenient", 1), ("careful", 3))
    ]
    cases = [case("a", "C", "pass"), case("b", "D", "fail")]
    project.write(cases, judge=judges, scorers=["factuality"], confirm=False)
    shown = call("calibrate", "--judge", "lenient", "--judge", "careful", exits=1)
    rows = [line.split() for line in shown.splitlines() if line.startswith(("lenient", "careful"))]
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("careful", "100.0%", "$3.00"),
        ("lenient", "50.0%", "$1.00"),
    ]


def test_one_budget_covers_all_judges(project, judge, call):
    judges = [judge.judge | {"model": model, "price": {"input": 1000, "output": 0}} for model in "ab"]
    project.write(agreeing(4), judge=judges, scorers=["factuality"], max_cost=5)
    assert "the budget of $5 " in call("calibrate", "--judge", "a", "--judge", "b", exits=3)
    assert len(judge.requests) < 8


def test_the_comment_quotes_the_figure_only_while_it_applies(project, judge, call, monkeypatch):
    def quoted(**changes):
        project.run(agreeing(18, 2), **{"judge": judge.judge, "scorers": ["factuality"]} | changes)
        return "agreed with people on 90% of 20 labels, and caught 1 of 1 bad output" in project.comment()

    assert not quoted()
    call("calibrate")
    assert quoted()
    assert quoted(threshold="50%", scorers=["factuality", {"contains": "says"}])
    assert not quoted(judge=judge.judge | {"model": "another"})
    assert not quoted(judge=judge.judge | {"params": {"temperature": 1}})
    assert not quoted(scorers=[{"factuality": {"instructions": "Be strict."}}])
    assert not quoted(scorers=[{"factuality": {"min_score": 0.9}}])
    assert not quoted(confirm=False)
    monkeypatch.setattr("gate.scorers.judged.read_prompt", lambda name: "A later release's prompt.")
    assert not quoted()


def test_an_outage_replaces_no_figure(project, server, call):
    down = []
    api = server(lambda request: (401, {"error": {"message": "Bad key"}}) if down else obey(request))
    project.write(agreeing(20), judge=api.judge, scorers=["factuality"])
    call("calibrate")
    before = (project.folder / "gate.agreement.json").read_bytes()
    down.append(True)
    assert "No verdict on 20 labels" in call("calibrate", "--no-cache", exits=3)
    assert (project.folder / "gate.agreement.json").read_bytes() == before


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (case("b", "C", "meh"), "cases.jsonl:2: `meh` is not a label"),
        (case("b", "C", "tie"), "cases.jsonl:2: the label `tie` is for `pairwise`"),
        (case("b", "C", "pass", output=None), "cases.jsonl:2: case `b` has a `label` but no `output`"),
    ],
)
def test_a_bad_label_spends_nothing_and_leaves_no_old_figures(project, judge, call, second, message):
    project.write([case("a", "C", True), second], judge=judge.judge, scorers=["factuality"], task="cat")
    project.out.mkdir(parents=True)
    (project.out / "calibration.json").write_text("{}")
    assert message in call("calibrate", exits=2)
    assert not judge.requests
    assert not (project.out / "calibration.json").exists()


def test_no_labels(project, judge, call):
    project.write([case("a", "C")], judge=judge.judge, scorers=["factuality"])
    assert "this suite has no labels" in call("calibrate", exits=2)
