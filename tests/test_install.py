"""gate as users install it: outside the checkout, from a wheel or a git URL, on each supported Python."""

import os
import shlex
import shutil
import subprocess

import pytest
from ci_tools import require_python, require_tool_path
from conftest import BIN
from github_fakes.origin import git
from github_fakes.tools import copy_gate_source

pytestmark = pytest.mark.slow


def run_command(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)


def run_checked(*command, **options):
    result = run_command(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def uv():
    return require_tool_path("bin/uv")


@pytest.fixture(scope="module")
def clone(uv, tmp_path_factory):
    """A repository with one commit of the working tree's files, and a wheel of them in dist/."""
    directory = copy_gate_source(tmp_path_factory.mktemp("clone"))
    for arguments in (["init"], ["add", "."], ["commit", "--message", "gate"]):
        git(directory, *arguments)
    run_checked(uv, "build", "--wheel", "--python", BIN / "python", cwd=directory)
    return directory


@pytest.fixture
def install_gate(uv, tmp_path_factory):
    """install_gate(python_version, requirement) returns the `gate` command of a new environment."""

    def install(python_version, requirement):
        venv = tmp_path_factory.mktemp("venv")
        python = BIN / "python" if python_version == "3.14" else require_python(python_version)
        run_checked(uv, "venv", "--no-project", "--python", python, venv)
        run_checked(uv, "pip", "install", "--python", venv, requirement)
        assert run_checked(venv / "bin/python", "-V").stdout.startswith(f"Python {python_version}.")
        return venv / "bin/gate"

    return install


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("python_version", ["3.14", "3.15"])
def test_the_package_without_extras_runs_a_suite(install_gate, clone, sim, project, python_version, source):
    requirement = next(clone.glob("dist/*.whl")) if source == "wheel" else f"git+{clone.as_uri()}"
    gate = install_gate(python_version, requirement)
    judge = sim()
    run_checked(gate, "init", cwd=project.folder)
    run_checked(gate, "run", cwd=project.folder)
    record = project.record()
    assert record["verdict"]["passed"] == 3
    assert record["usage"]["calls"] == len(judge.requests()) > 0


@pytest.mark.local_model
def test_on_python_3_15_the_local_judge_names_a_command_that_installs_it(install_gate, clone, uv, project):
    gate = install_gate("3.15", f"{clone}[local]")
    command = 'uv tool install --force --python 3.14 ".[local]"'
    fix = f"Reinstall gate on 3.14: in a clone, run `{command}`, then use that `gate`."
    assert fix in run_checked(gate, "init", "--judge", "local", cwd=project.folder).stdout
    refused = run_command(gate, "run", cwd=project.folder)
    assert refused.returncode == 2
    assert refused.stderr.endswith(f"needs onnxruntime, which has no build for Python 3.15\n{fix}\n")

    tools = project.folder / "tools"
    environment = os.environ | {"UV_TOOL_DIR": str(tools), "UV_TOOL_BIN_DIR": str(tools / "bin")}
    run_checked(uv, *shlex.split(command)[1:], cwd=clone, env=environment)
    run_checked(tools / "bin/gate", "run", cwd=project.folder)


@pytest.mark.parametrize(("python_version", "exit_code"), [("3.15", 0), ("3.8", 2)])
def test_the_actions_installer_on_a_runner_that_cannot_get_python_3_14(
    clone, uv, tmp_path, python_version, exit_code
):
    bin_directory = tmp_path / "bin"
    bin_directory.mkdir()
    programs = {
        name: shutil.which(name) for name in ("bash", "cksum", "cp", "cut", "dirname", "mkdir", "rm", "touch")
    }
    for name, target in (programs | {"uv": uv, "python3": require_python(python_version)}).items():
        (bin_directory / name).symlink_to(target)
    environment = os.environ | {
        "PATH": str(bin_directory),
        "UV_PYTHON_DOWNLOADS": "never",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_OUTPUT": str(tmp_path / "outputs"),
    }
    result = run_command("bash", clone / "action/install.sh", env=environment)
    assert result.returncode == exit_code, result.stdout + result.stderr
    if exit_code:
        assert result.stdout.startswith("::error title=gate::gate needs Python 3.14 or later")
    else:
        python = (tmp_path / "outputs").read_text().strip().removeprefix("python=")
        assert run_checked(python, "-I", "-m", "gate", "--version").stdout.startswith("gate, version")
