"""The real action.yml and the docs' recipes, run by act against a fake GitHub."""

import json

import pytest
import yaml
from github_fakes.api import TOKEN, FakeGitHub
from github_fakes.runner import OWN_GATE, Repository
from github_fakes.tools import ROOT, yaml_blocks
from replay_helpers import CLIENT, start_provider

pytestmark = pytest.mark.act

ONE_STEP, FOR_FORKS, SHARDS, *_ = (block for block in yaml_blocks("docs/action.md") if "jobs:" in block)
TOPICS = ["refund", "delivery", "password", "invoice", "legacy"]
SUITE = """
dataset: cases.jsonl
task: python3 bot.py
judge: gpt-6-luna
scorers: [factuality]
threshold: 50%
max_regressions: 0
"""
KEYLESS = "dataset: cases.jsonl\ntask: python3 bot.py\nscorers: [contains]\nthreshold: 70%\n"
STRICT = KEYLESS.replace("70%", "50%") + "max_regressions: 0\n"
BOT = f"""
import json, os, sys
assert "{TOKEN[:9]}" not in str(os.environ.values()), "the task can see the token"
assert "gate/install-" not in os.environ["PATH"] + sys.executable, "the task runs in gate's Python"
assert os.environ.get("PROVIDER") != "down", "the provider is down"
print(json.load(open(os.environ.get("ANSWERS", "answers.json")))[sys.stdin.read().strip()])
"""
AFTERWARDS = """\
        id: gate
      - if: always()
        run: |
          echo "OUTPUTS ${{ steps.gate.outputs.status }} ${{ steps.gate.outputs.pass-rate }}" \\
            "${{ steps.gate.outputs.regressions }}"
          test -s "${{ steps.gate.outputs.run-file }}"
          test -z "$(git status --porcelain)"
          [[ $PATH != *gate/install-* ]]
"""


def answers(**changed):
    """The simulated judge finds a conflict wherever it reads [[sim:D]]."""
    usual = {topic: f"About {topic}." for topic in TOPICS} | {"legacy": "Always wrong. [[sim:D]]"}
    return {"evals/answers.json": json.dumps(usual | changed)}


def outcome(repository, job=0):
    """The status of the last run, the commit of its baseline, and the cases that regressed."""
    run = json.loads((repository.artifacts("report")[job] / "run.json").read_bytes())
    regressed = [case["id"] for case in run["cases"] if case["change"] == "regressed"]
    return run["verdict"]["status"], run["baseline"] and run["baseline"]["commit"], regressed


@pytest.fixture
def github():
    with FakeGitHub() as fake:
        yield fake


@pytest.fixture
def repository(tmp_path, github):
    repository = Repository(tmp_path, github)
    cases = "".join(json.dumps({"id": topic, "input": topic, "expected": topic}) + "\n" for topic in TOPICS)
    files = {"evals/gate.yaml": SUITE, "evals/bot.py": BOT, "evals/cases.jsonl": cases, **answers()}
    repository.commit(files | {"gate.py": "raise SystemExit('the project was imported in place of gate')"})
    return repository


def test_a_pull_request_regresses_is_fixed_and_has_an_answer_accepted(repository, github, sim, gate):
    judge = sim()
    main = repository.commit({".github/workflows/gate.yml": ONE_STEP + AFTERWARDS})
    pushed = repository.push()
    assert pushed.returncode == 0 and "OUTPUTS pass 0.8" in pushed.stdout
    assert {method for method, _ in github.requests} == {"GET"}

    broken = repository.propose(answers(refund="No refunds, ever. [[sim:D]]", invoice="Invoices, reworded."))
    assert broken.returncode == 1 and "OUTPUTS fail 0.6 1" in broken.stdout
    (red,) = github.bodies
    assert "❌" in red and "About refund." in red
    assert red.index("No refunds, ever.") < red.index("Always wrong.")
    (artifact,) = repository.artifacts("report")
    assert {file.name for file in artifact.iterdir()} == {
        "run.json",
        "comment.md",
        "report.html",
        "junit.xml",
    }

    (dashboard,) = repository.artifacts("dashboard")
    assert f"[Full report](https://github.example/artifacts/{dashboard.name})" in red
    assert (dashboard / dashboard.name).read_bytes() == (artifact / "report.html").read_bytes()

    repository.install_with((ROOT / "action" / "install.sh").read_text())
    asked = len(judge.requests())
    repository.commit(answers(refund="Refunds take a week.", invoice="Invoices, reworded."), "feature")
    fixed = repository.pull_request()
    assert fixed.returncode == 0 and "OUTPUTS pass 0.8 0" in fixed.stdout
    (green,) = github.bodies
    assert "✅" in green and len(github.comments) == 1
    assert len(judge.requests()) == asked + 1  # the red run's verdict on the invoice was saved
    assert [entry["scope"] for entry in repository.caches("baseline")] == ["refs/heads/main"]
    assert "Failure - " not in pushed.stdout + fixed.stdout  # no step failed behind continue-on-error

    # A person accepts the answer that was red. It is green, and stays so once it is merged.
    repository.install_with(OWN_GATE)
    repository.commit(answers(refund="No refunds, ever. [[sim:D]]"), "feature")
    accepted = gate(
        "accept", "refund", "--note", "New policy.", "--run", artifact, cwd=repository.origin.folder
    )
    assert accepted.returncode == 0, accepted.stderr
    repository.commit(branch="feature")
    assert repository.pull_request().returncode == 0 and "✅" in github.bodies[0]
    repository.origin.git("branch", "--force", "main", "HEAD")  # the merge commit
    assert repository.push().returncode == 0
    assert outcome(repository) == ("pass", main, [])


def test_a_forks_sharded_run_passes_on_replay_with_no_key(repository, github, server, monkeypatch):
    model = start_provider(server, monkeypatch)
    model.answer = lambda request: f"About {request.text.replace('legacy', 'nothing')}."
    two_shards = SHARDS.replace("[1, 2, 3, 4]", "[1, 2]").replace("}}/4", "}}/2")
    repository.commit({".github/workflows/gate.yml": two_shards, ".github/workflows/comment.yml": FOR_FORKS})
    app = {"evals/gate.yaml": STRICT + "replay: true\n", "evals/bot.py": CLIENT + "print(chat(input()))"}
    main = repository.commit(app)
    assert repository.push().returncode == 0

    calls = len(model.requests)
    monkeypatch.delenv("OPENAI_API_KEY")
    github.read_only = True
    proposed = repository.propose({"README.md": "A typo less."})
    assert proposed.returncode == 0 and "could not comment" in proposed.stdout
    assert outcome(repository) == ("pass", main, []) and len(model.requests) == calls >= 5

    github.read_only = False
    github.pulls[7]["label"] = "guest:feature"
    fork = {"full_name": "guest/bot", "owner": {"login": "guest"}}
    run = {
        "id": repository.run_id,
        "event": "pull_request",
        "head_branch": "feature",
        "head_repository": fork,
    }
    payload = {"workflow_run": run | {"head_sha": repository.head}}
    assert (
        repository.run(
            "workflow_run", payload, "refs/heads/main", repository.origin.git("rev-parse", "main")
        ).returncode
        == 0
    )
    (green,) = github.bodies
    assert "✅" in green and "4 of 5" in green


def test_a_run_that_ends_early_does_not_leave_the_earlier_green(repository, github):
    workflow = ONE_STEP.replace("# Install your app's dependencies here.", "- run: sh setup.sh")
    repository.commit({".github/workflows/gate.yml": workflow, "evals/gate.yaml": KEYLESS, "setup.sh": ""})
    assert repository.propose({}).returncode == 0
    (green,) = github.bodies
    assert "✅" in green

    def ends_with_no_verdict(files, **options):
        github.comments[0]["body"] = green
        repository.commit(files, "feature")
        assert repository.pull_request(**options).returncode != 0
        (body,) = github.bodies
        return "✅" not in body and f"gave no verdict\n\nThe run on `{repository.head[:7]}`" in body

    assert ends_with_no_verdict({"evals/bot.py": "import time; time.sleep(60)"}, cancel_on="Run gate")
    assert ends_with_no_verdict({"setup.sh": "exec sleep 60"}, cancel_on="sh setup.sh")
    repository.install_with("exit 1")
    assert ends_with_no_verdict({"setup.sh": ""})


def test_a_pull_request_is_compared_with_the_commit_that_it_was_merged_into(repository, github):
    first = repository.commit({".github/workflows/gate.yml": ONE_STEP, "evals/gate.yaml": STRICT})
    repository.push()
    unchecked = repository.commit({"README.md": "No workflow ran on this commit."})
    repository.commit({"notes.md": ""}, "feature", start=first)
    newest = repository.commit(answers(legacy="About legacy."))
    repository.push()

    # Newer: main has since fixed a case, which the pull request is not blamed for.
    assert repository.pull_request(merged_into=first).returncode == 0
    assert outcome(repository) == ("pass", first, []) and "earlier commit" not in github.bodies[0]

    # Older: the merge commit's parent has no run.
    assert repository.pull_request(merged_into=unchecked).returncode == 0
    assert outcome(repository) == ("pass", first, [])
    assert f"no saved run at `{unchecked[:7]}`, so the baseline is from an earlier commit" in github.bodies[0]

    # Stacked: the base branch has no run at all.
    repository.commit({"below.md": ""}, "below", start=first)
    assert repository.propose(answers(refund="No."), base="below").returncode == 1
    assert outcome(repository) == ("fail", first, ["refund"]) and "on `main`" in github.bodies[0]

    # Evicted: the artifact takes the cache's place.
    repository.evict_caches()
    assert repository.propose(answers()).returncode == 1
    assert outcome(repository) == ("fail", newest, ["legacy"])

    # Evicted, in a workflow that may not read artifacts.
    github.may_read_actions = False
    assert repository.pull_request().returncode == 1
    assert outcome(repository) == ("inconclusive", None, [])
    assert "Run this workflow on `main`" in github.bodies[0] and "actions: read" in github.bodies[0]


def test_the_jobs_of_a_matrix_have_a_baseline_and_a_comment_each(repository, github):
    workflow = yaml.safe_load(ONE_STEP)
    workflow["on"] = workflow.pop(True)
    job = workflow["jobs"]["gate"]
    job["strategy"] = {"fail-fast": False, "matrix": {"model": ["large", "small"]}}
    job["steps"][-1]["with"]["name"] = "${{ matrix.model }}"
    job["steps"][-1]["env"] = {"ANSWERS": "${{ matrix.model }}.json"}
    (weak,), (strong,) = answers().values(), answers(legacy="About legacy.").values()
    files = {"evals/gate.yaml": STRICT, "evals/large.json": strong, "evals/small.json": weak}
    main = repository.commit({".github/workflows/gate.yml": yaml.safe_dump(workflow), **files})
    repository.push()

    repository.propose({"evals/large.json": weak})
    assert (outcome(repository, 0), outcome(repository, 1)) == (
        ("fail", main, ["legacy"]),
        ("pass", main, []),
    )
    headlines = sorted(body.splitlines()[2] for body in github.bodies)
    assert [("✅" in line, "(small)" in line, "(large)" in line) for line in headlines] == [
        (True, True, False),
        (False, False, True),
    ]


def test_an_outage_on_main_does_not_hide_the_next_regression(repository, github):
    repository.commit({".github/workflows/gate.yml": ONE_STEP, "evals/gate.yaml": STRICT})
    assert repository.push().returncode == 0
    outage = repository.commit({"README.md": "The app's provider is down while this commit is checked."})
    assert repository.push(PROVIDER="down").returncode == 1
    assert repository.propose(answers(refund="No.")).returncode == 1
    status, _, regressed = outcome(repository)
    assert (status, regressed) == ("fail", ["refund"])
    assert outage in repository.caches("baseline")[-1]["key"] and "no saved run" not in github.bodies[0]
