"""Which saved run becomes the baseline, with real commits, a shallow checkout and a fake GitHub."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from github_fakes.api import REPOSITORY, TOKEN, FakeGitHub
from github_fakes.job import Job
from github_fakes.origin import Origin
from github_fakes.records import case, green, record, save
from replay_helpers import CLIENT, questions, start_provider, suite

from gate.github.action.baselines import stage
from gate.github.action.inputs import Inputs
from gate.text import digest

SUITE = {
    "dataset": [{"id": "a", "input": "q", "output": "no", "expected": "yes"}],
    "scorers": ["exact"],
    "threshold": 0,
    "max_regressions": 0,
}


def stored_name(branch="main", judge=""):
    """Spelled out, because entries that gate 1.0.0 saved start like this and must still be found."""
    return f"gate-baseline-gate_yaml-{digest('gate.yaml')[:12]}-{digest(branch)[:12]}-{digest(judge)[:8]}"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """main has 12 commits and gains the suite in main[1]. `below` leaves it at main[2]."""
    origin = Origin(tmp_path_factory.mktemp("history") / "origin")
    main = [origin.commit(), origin.commit({"gate.yaml": json.dumps(SUITE)})]
    main += [origin.commit() for _ in range(10)]
    below = [origin.commit(branch="below", start=main[2]), *(origin.commit(branch="below") for _ in range(9))]
    head = origin.commit({"gate.yaml": json.dumps(SUITE)}, "feature", start=main[0])
    return SimpleNamespace(origin=origin, main=main, below=below, head=head)


class World:
    def __init__(self, folder, monkeypatch, history, github):
        self.folder, self.monkeypatch, self.history, self.github = folder, monkeypatch, history, github
        self.job = Job(folder, monkeypatch)
        self.entries = {}  # of the cache, oldest first
        self.run_id = 100

    def cache(self, commit, branch="main", judge="", earlier=None, old_key=False):
        self.run_id += 1
        folder = save(record([case("a")], commit=commit), self.folder / f"run-{self.run_id}")
        if earlier:
            (folder / "earlier.json").write_bytes(green(commit=earlier).to_json())
        keyed = "" if old_key else f"{commit}-"
        self.entries[f"{stored_name(branch, judge)}-{keyed}{self.run_id}-1-0123abcd"] = folder
        return folder

    def artifact(self, commit, event="push", **fields):
        self.run_id += 1
        folder = save(green(commit=commit), self.folder / f"run-{self.run_id}")
        self.github.add_artifact(stored_name(), folder, event, id=self.run_id, head_sha=commit, **fields)
        return folder

    def event(self, name, ref, commit, payload=None, whole=False, checked_out=None, **options):
        self.run_id += 1
        checkout = self.folder / f"checkout-{self.run_id}"
        self.history.origin.check_out(checked_out or commit, checkout, whole)
        self.monkeypatch.chdir(checkout)
        self.monkeypatch.setenv("GITHUB_SHA", commit)
        self.job.event(name, ref, payload, self.run_id, **options)

    def pull_request(self, parent, base="main", **options):
        """The event's `base.sha` lags behind, as it can on GitHub."""
        head, lagging = self.history.head, self.history.main[1]
        payload = {"pull_request": {"head": {"sha": head}, "base": {"ref": base, "sha": lagging}}}
        self.event(
            "pull_request", "refs/pull/7/merge", self.history.origin.merge(head, parent), payload, **options
        )

    def choose(self, **inputs):
        """The commit of the chosen baseline, and the note on it."""
        self.prepared = self.job.prepare(**inputs)
        prefixes = self.job.step("search")["keys"]
        assert len(prefixes) < 10
        keys = (key for prefix in prefixes for key in reversed(self.entries) if key.startswith(prefix))
        if restored := next(keys, ""):
            shutil.copytree(self.entries[restored], self.prepared["baseline-path"])
        self.job.step("choose", restored=restored)
        chosen = Path(self.prepared["out"]).with_name("chosen")
        run, note = chosen / "earlier.json", chosen / "baseline-note.txt"
        return (
            json.loads(run.read_bytes())["commit"] if run.exists() else None,
            note.read_text() if note.exists() else "",
        )

    def run(self, **inputs):
        self.choose(**inputs)
        return self.finish()

    def finish(self):
        outputs = self.job.step("run")
        if key := outputs.get("baseline-key"):
            self.entries[key] = shutil.copytree(self.prepared["baseline-path"], self.folder / key)
        return outputs


@pytest.fixture
def world(tmp_path, monkeypatch, history):
    with FakeGitHub() as github:
        github.repository = history.origin
        monkeypatch.setenv("GITHUB_API_URL", github.url)
        monkeypatch.setenv("GITHUB_REPOSITORY", REPOSITORY)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        yield World(tmp_path, monkeypatch, history, github)


@pytest.mark.parametrize(
    ("cached", "uploaded", "parent", "chosen"),
    [
        ([2, 3, 4], [], 3, 3),
        ([2, 1, 5], [], 4, 2),  # the nearest, not the last to be saved
        ([1], [], 11, 1),  # further back than the restore keys go
        ([1, 11], [1, 11], 10, 1),  # the same, behind a later entry
        ([1], [1, 3], 3, 3),
        ([], [1, 2, 5], 4, 2),
        ([4], [4], 3, None),
        ([], [], 3, None),
    ],
)
def test_the_baseline_is_of_the_first_parent_or_its_nearest_ancestor(
    world, history, cached, uploaded, parent, chosen
):
    main = history.main
    for index in cached:
        world.cache(main[index])
    for index in uploaded:
        world.artifact(main[index])
    world.pull_request(main[parent])
    commit, note = world.choose()
    assert commit == (chosen and main[chosen])
    if chosen is None:
        assert f"No baseline was found for `main` at or before `{main[parent][:7]}`" in note
    elif chosen != parent:
        assert f"from an earlier commit, `{main[chosen][:7]}`" in note
    else:
        assert note == ""


def test_an_ancestor_beyond_the_listed_commits_is_found(world, history, monkeypatch):
    monkeypatch.setattr("gate.github.action.commits.MAX_COMMITS", 2)
    for index in (1, 2, 11):
        world.artifact(history.main[index])
    world.pull_request(history.main[10])
    assert world.choose()[0] == history.main[2]


@pytest.mark.parametrize(("parent", "chosen"), [(5, 5), (6, 5), (3, 3), (2, None)])
def test_entries_of_the_first_release_are_found(world, history, parent, chosen):
    world.cache(history.main[5], earlier=history.main[3], old_key=True)
    world.pull_request(history.main[parent])
    assert world.choose()[0] == (chosen and history.main[chosen])


def test_a_stacked_pull_request_falls_back_on_where_its_base_left_main(world, history):
    for index in (1, 2, 3):
        world.cache(history.main[index])
    world.pull_request(history.below[-1], "below")
    commit, note = world.choose()
    assert commit == history.main[2] and note.startswith("`below` has no saved run") and "on `main`" in note
    world.cache(history.below[0], "below")
    assert world.choose()[0] == history.below[0]


def test_each_judge_prefers_its_own_baseline_but_a_name_takes_no_others(world, history):
    world.cache(history.main[2], judge="own")
    world.cache(history.main[3], judge="other")
    world.pull_request(history.main[3])
    assert [world.choose(judge=judge)[0] for judge in ("own", "new")] == history.main[2:4]
    assert world.choose(name="small")[0] is None


@pytest.mark.parametrize(
    "fields",
    [
        {"head_repository_id": 2},
        {"head_branch": "feature"},
        {"event": "pull_request_target"},
        {"expired": True},
    ],
)
def test_only_an_artifact_of_the_branchs_own_run_is_trusted(world, history, fields):
    world.artifact(history.main[2])
    world.artifact(history.main[3], **fields)
    world.pull_request(history.main[3])
    assert world.choose()[0] == history.main[2]


def test_damaged_baselines_are_passed_over(world, history):
    world.artifact(history.main[1])
    world.artifact(history.main[2])
    world.github.faults = [("GET", "/storage/2", (200, b"not a zip"))]
    for folder in (world.cache(history.main[3]), world.artifact(history.main[3])):
        (folder / "run.json").write_text('{"format": 1, "cas')
    world.pull_request(history.main[3])
    assert world.choose()[0] == history.main[1]
    assert world.job.log.count("cannot be used") == 3


def test_no_baseline_is_expected_for_a_new_suite(world, history):
    world.pull_request(history.main[0])
    assert world.choose() == (None, "")
    world.github.repository = None  # a 404 that is a refusal does not show that the suite is new
    assert "No baseline was found" in world.choose()[1]


def test_with_no_api_a_whole_checkout_gives_the_history(world, history, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    for index in (2, 5):
        world.cache(history.main[index])
    world.pull_request(history.main[4], whole=True)
    assert world.choose()[0] == history.main[2]
    world.pull_request(history.main[0], whole=True)
    assert world.choose() == (None, "")


def test_with_no_history_the_order_of_the_runs_decides(world, history, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    world.github.faults = [("GET", "", (503, b""))] * 99
    world.cache(history.main[2])
    world.pull_request(history.main[4])
    commit, note = world.choose()
    assert commit == history.main[2] and "the last run before this one" in note
    world.cache(history.main[5])
    assert world.choose()[0] is None
    world.cache(history.main[4])
    assert world.choose() == (history.main[4], "")


def test_each_event_is_compared_with_the_branch_without_its_change(world, history):
    main, below = history.main, history.below
    for commit in main[1:7]:
        world.cache(commit)
    world.cache(below[0], "below")

    def chosen(*event, **options):
        world.event(*event, **options)
        commit, note = world.choose()
        return note or commit

    assert chosen("push", "refs/heads/main", main[6], {"before": main[3]}) == main[3]
    assert chosen("push", "refs/heads/main", main[4], {"before": main[6], "forced": True}) == main[3]
    assert chosen("push", "refs/heads/main", main[4], {"before": "0" * 40}) == main[3]
    assert chosen("schedule", "refs/heads/main", main[5]) == main[5]
    assert chosen("push", "refs/heads/below", below[1], {"before": below[0]}) == main[2]
    assert chosen("push", "refs/heads/below", below[1], {"before": below[0]}, protected=True) == below[0]
    group = {"merge_group": {"base_ref": "refs/heads/main", "base_sha": main[4]}}
    assert chosen("merge_group", "refs/heads/gh-readonly-queue/main/pr-7", main[6], group) == main[4]
    pull = {"pull_request": {"head": {"sha": below[1]}, "base": {"ref": "main", "sha": main[6]}}}
    merge = history.origin.merge(below[1], main[6])
    assert chosen("pull_request", "refs/pull/7/merge", merge, pull, checked_out=below[1]) == main[2]


@pytest.mark.parametrize(
    ("event", "ref", "saved"),
    [
        ("push", "refs/heads/main", "main"),
        ("schedule", "refs/heads/main", "main"),
        ("workflow_dispatch", "refs/heads/below", "below"),
        ("push", "refs/tags/main", None),
        ("pull_request", "refs/pull/7/merge", None),
        ("pull_request", "refs/heads/main", None),  # once it is merged
        ("pull_request_target", "refs/heads/main", None),
        ("workflow_run", "refs/heads/main", None),
        ("merge_group", "refs/heads/gh-readonly-queue/main/pr-7", None),
        ("push", "refs/heads/gh-readonly-queue/main/pr-7", None),
    ],
)
def test_only_the_branchs_own_runs_become_its_baseline(world, history, event, ref, saved):
    world.event(event, ref, history.main[3])
    world.job.prepare()
    outputs = stage(Inputs.from_environment(), green(commit=history.main[3]))
    assert outputs.get("baseline-artifact") == (saved and stored_name(saved))


def test_a_dispatched_run_of_another_commit_is_not_saved(world, history):
    world.event("workflow_dispatch", "refs/heads/main", history.main[3], checked_out=history.below[0])
    outputs = world.run()
    assert outputs["status"] == "pass" and "baseline-key" not in outputs


@pytest.mark.slow
def test_a_red_scheduled_run_stays_red_when_it_is_run_again(world, history, monkeypatch):
    world.cache(history.main[3])
    world.event("schedule", "refs/heads/main", history.main[3])
    assert world.run()["regressions"] == "1"
    monkeypatch.setenv("GITHUB_RUN_ATTEMPT", "2")
    assert world.run()["regressions"] == "1"


@pytest.mark.slow
def test_a_run_on_main_mends_a_missing_baseline(world, history):
    world.pull_request(history.main[3])
    assert world.run()["exit-code"] == "3"
    world.event("workflow_dispatch", "refs/heads/main", history.main[3])
    assert world.run()["exit-code"] == "0"
    world.pull_request(history.main[3])
    outputs = world.run()
    assert (outputs["exit-code"], outputs["regressions"]) == ("0", "0")


@pytest.fixture
def model(server, monkeypatch):
    return start_provider(server, monkeypatch)


def write_app(question="q"):
    Path("app.py").write_text(f"{CLIENT}\ndef answer(q): return chat({question})")
    Path("gate.yaml").write_text(json.dumps(suite(dataset=questions(4), confirm=False)))


def answers(outputs):
    return [case["output"] for case in json.loads(Path(outputs["run-file"]).read_bytes())["cases"]]


@pytest.mark.slow
def test_a_pull_request_replays_its_baselines_recordings_and_then_its_own(world, history, model, tmp_path):
    def run(question="q"):
        write_app(question)
        return answers(world.run())

    world.event("push", "refs/heads/main", history.main[3])
    pushed = run()
    assert not list(Path(world.prepared["verdicts-path"]).glob("recordings*"))
    world.event("schedule", "refs/heads/main", history.main[4])
    assert not set(run()) & set(pushed)

    calls = len(model.requests)
    world.pull_request(history.main[3])
    edited = run("q.replace('3', 'three')")
    assert edited[:3] == pushed[:3] and len(model.requests) == calls + 1

    # The next push has the pull request's verdict cache, which holds its one new answer and none of main's.
    cached = shutil.copytree(world.prepared["verdicts-path"], tmp_path / "verdicts")
    world.entries.clear()
    world.choose()
    shutil.copytree(cached, world.prepared["verdicts-path"])
    again = answers(world.finish())
    assert again[3] == edited[3] and not set(again[:3]) & set(edited)


@pytest.mark.slow
def test_a_live_run_in_shards_replaces_every_recording(world, history, model, tmp_path):
    world.event("push", "refs/heads/main", history.main[3])
    write_app()
    pushed = answers(world.run())
    world.job.event("workflow_dispatch", "refs/heads/main", run_id=200)
    for shard in ("1/2", "2/2"):
        world.run(shard=shard)
        shutil.copytree(world.prepared["out"], tmp_path / "shards" / world.prepared["artifact"])
    world.prepared = world.job.prepare(shard="", merge="true")
    shutil.copytree(tmp_path / "shards", world.prepared["shards-path"])
    live = answers(world.finish())

    world.pull_request(history.main[3])
    write_app()
    assert answers(world.run(merge="")) == live and not set(live) & set(pushed)
