"""action.yml, the workflows, the docs' recipes, the pins and the Dockerfile, as files."""

import os
import re
import subprocess
import tomllib

import pytest
import yaml
from github_fakes.tools import ROOT, TOOLS_PATH, tool, yaml_blocks
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ACTIONS = [ROOT / "action.yml", ROOT / "action" / "comment" / "action.yml"]


def load(file):
    return yaml.safe_load(file.read_text("utf-8"))


def assert_clean(name, *arguments, cwd=ROOT):
    done = subprocess.run([tool(name), *arguments], cwd=cwd, env={"PATH": TOOLS_PATH}, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def copy_workflows(root, gate_as):
    """The repository's actions and workflows, and every recipe with `gate_as` in place of OWNER/REPO@v2."""
    subprocess.run(["git", "init", "--quiet", root], check=True)
    for file in (*ACTIONS, *ROOT.glob(".github/workflows/*.yml")):
        copy = root / file.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_bytes())
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    recipes = [
        block for page in pages for block in yaml_blocks(page) if re.search("^jobs:", block, re.MULTILINE)
    ]
    assert len(recipes) >= 3
    subprocess.run(["gate", "init"], cwd=root, check=True, capture_output=True)
    started = root / ".github" / "workflows" / "gate.yml"
    recipes.append(started.read_text())
    for file in (started, root / "gate.yaml"):
        file.unlink()
    for number, recipe in enumerate(recipes):
        text = re.sub(r"OWNER/REPO(\S*)@v2", gate_as, recipe)
        (root / ".github" / "workflows" / f"recipe-{number}.yml").write_text(text)


def test_actionlint_is_clean(tmp_path):
    tool("shellcheck")  # actionlint passes over scripts without it
    copy_workflows(tmp_path, r"./.\1")  # it checks the inputs of a local action
    assert_clean("actionlint", cwd=tmp_path)


def test_zizmor_is_clean(tmp_path):
    copy_workflows(tmp_path, rf"OWNER/REPO\1@{'a' * 40}")  # pinned, as docs/action.md advises
    # Given a folder, it would take the workflow named action.yml for an action.
    assert_clean("zizmor", "--offline", "--strict-collection", *tmp_path.rglob("*.yml"), cwd=tmp_path)


def test_shellcheck_is_clean(tmp_path):
    scripts = [step["run"] for action in ACTIONS for step in load(action)["runs"]["steps"] if "run" in step]
    for number, script in enumerate(scripts):
        (tmp_path / f"{number}.sh").write_text(script)
    files = [*tmp_path.glob("*.sh"), *ROOT.glob("action/*.sh"), *ROOT.glob(".ci/*")]
    assert_clean("shellcheck", "--shell=bash", *files)


def test_hadolint_is_clean():
    assert_clean("hadolint", "Dockerfile")


@pytest.mark.parametrize("action", ACTIONS)
def test_no_step_that_loads_the_project_gets_the_token_and_no_input_reaches_a_script(action):
    steps = load(action)["runs"]["steps"]
    with_token = [step["run"] for step in steps if "token" in str(step).lower()]
    assert with_token and all(
        re.search(r"no_verdict\.py|action (search|choose|comment)", run) for run in with_token
    )
    assert not any("${{" in step.get("run", "") for step in steps)
    assert all(re.fullmatch(r"\S+@[0-9a-f]{40}", step["uses"]) for step in steps if "uses" in step)


@pytest.mark.parametrize(
    ("tags", "call"),
    [
        ("v1 v1.9.0 v1.10.0 v10.0.0", "PATCH repos/acme/gate/git/refs/tags/v1 --raw-field sha=abc"),
        ("v1.10.0 v1.11.0-rc1", "POST repos/acme/gate/git/refs --raw-field ref=refs/tags/v1"),
        ("v1 v1.10.0 v1.11.0", "v1 stays at v1.11.0"),
    ],
)
def test_only_the_latest_release_moves_the_major_tag(tags, call):
    (step,) = load(ROOT / ".github/workflows/release.yml")["jobs"]["major-tag"]["steps"]
    gh = f'gh() {{ if [[ $2 == --method ]]; then echo "$@"; else printf "%s\\n" {tags}; fi; }}\n'
    job = {
        "PATH": TOOLS_PATH,
        "GITHUB_REF_NAME": "v1.10.0",
        "GITHUB_REPOSITORY": "acme/gate",
        "GITHUB_SHA": "abc",
    }
    (line,) = subprocess.check_output(["bash", "-ec", gh + step["run"]], env=job, text=True).splitlines()
    assert call in line


def test_the_docs_list_every_input_and_output():
    listed = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "action.md").read_text("utf-8"), re.MULTILINE)
    action = load(ACTIONS[0])
    assert {*action["inputs"], *action["outputs"]} <= set(re.findall(r"`(.*?)`", " ".join(listed)))


@pytest.mark.parametrize("python", ["3.14", "3.15"])
def test_the_pins_satisfy_pyproject(python):
    lines = (ROOT / "action" / "constraints.txt").read_text().splitlines()
    environment = {"python_version": python, "python_full_version": f"{python}.0"}
    pins = {}
    for pin in (Requirement(line) for line in lines if not line.startswith("#")):
        (exact,) = pin.specifier
        assert exact.operator == "==" and not pin.url
        if not pin.marker or pin.marker.evaluate(environment):
            pins[canonicalize_name(pin.name)] = exact.version
    pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    extras = pyproject["project"]["optional-dependencies"]
    wanted = [*pyproject["project"]["dependencies"], *pyproject["build-system"]["requires"], "uv"]
    for need in map(Requirement, [*wanted, *extras["local"], *extras["metrics"], *extras["parquet"]]):
        if need.marker and not need.marker.evaluate(environment):
            continue
        version = pins.get(canonicalize_name(need.name))
        assert version and version in need.specifier, f"{need} is pinned to {version}: run action/pin.sh"


def test_the_gitlab_job_gates_and_keeps_a_baseline(tmp_path):
    (job,) = yaml.safe_load(*yaml_blocks("docs/other-ci.md")).values()
    (tmp_path / "evals").mkdir()
    for rule, output, code in zip(job["rules"], ("yes", "no"), (0, 1), strict=True):
        cases = [{"input": "q", "output": output, "expected": "yes"}]
        suite = {"dataset": cases, "scorers": ["exact"], "threshold": 0, "max_regressions": 0}
        (tmp_path / "evals" / "gate.yaml").write_text(yaml.safe_dump(suite))
        done = subprocess.run(["sh", "-ec", *job["script"]], cwd=tmp_path, env=os.environ | rule["variables"])
        assert done.returncode == code
    assert (tmp_path / job["artifacts"]["reports"]["junit"]).exists()
