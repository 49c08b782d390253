"""A repository whose workflows act runs on this machine, with nothing listening beyond loopback."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from github_fakes.api import REPOSITORY, TOKEN
from github_fakes.origin import Origin, git
from github_fakes.tools import ROOT, copy_gate_source, tool

# The inputs that each stand-in takes, under the real action's names.
STAND_INS = {
    "actions/cache/restore": ("restore", "path", "key", "restore-keys"),
    "actions/cache/save": ("save", "path", "key"),
    "actions/upload-artifact": ("upload", "name", "path", "archive", "include-hidden-files", "overwrite"),
    "actions/download-artifact": ("download", "pattern", "path", "run-id", "github-token"),
}

OWN_GATE = f'echo "python={sys.executable}" >>"$GITHUB_OUTPUT"'


class Repository:
    def __init__(self, folder, github):
        self.act, self.github = tool("act"), github
        self.home, self.store = folder, folder / "store"
        self.origin = github.repository = Origin(folder / "origin")
        self.commit = self.origin.commit
        self.run_id = 100
        self.actions = {"OWNER/REPO@v2": copy_gate_source(folder / "gate"), **self._write_stand_ins()}
        self.install_with(OWN_GATE)

    def install_with(self, script):
        """The real install takes seconds in each job, so by default the tests' own gate is used."""
        (self.home / "gate" / "action" / "install.sh").write_text(script)

    def push(self, branch="main", **variables):
        commit, ref = self.origin.git("rev-parse", branch), f"refs/heads/{branch}"
        return self.run("push", {"ref": ref, "after": commit}, ref, commit, **variables)

    def propose(self, files, base="main", **options):
        """Open a pull request with one commit on top of `base`."""
        self.commit(files, "feature", start=base)
        return self.pull_request(base, **options)

    def pull_request(self, base="main", merged_into=None, **options):
        self.head = self.github.pulls[7]["sha"] = self.origin.git("rev-parse", "feature")
        pull = {"number": 7, "head": {"sha": self.head, "ref": "feature"}, "base": {"ref": base}}
        merge = self.origin.merge(self.head, merged_into or base)
        return self.run(
            "pull_request", {"number": 7, "pull_request": pull}, "refs/pull/7/merge", merge, **options
        )

    def run(self, event, payload, ref, commit, cancel_on=None, **variables):
        """Run the workflows of an event. `cancel_on` is the step at which to cancel them."""
        self.run_id += 1
        checkout = self.home / f"checkout-{self.run_id}"
        self.origin.check_out(commit, checkout)
        git(checkout, "remote", "add", "origin", f"{self.github.origin}/{REPOSITORY}")
        repository = {"default_branch": "main", "full_name": REPOSITORY}
        (self.home / "event.json").write_text(json.dumps(payload | {"repository": repository}))
        variables |= {
            "GITHUB_API_URL": self.github.url,
            "GITHUB_SERVER_URL": self.github.origin,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_REF": ref,
            "GITHUB_RUN_ID": self.run_id,
            "STAND_IN_STORE": self.store,
        }
        command = [
            *(self.act, event, "--eventpath", self.home / "event.json", "-P", "ubuntu-latest=-self-hosted"),
            *(
                "--container-daemon-socket",
                "-",
                "--no-cache-server",
                "--action-cache-path",
                self.home / "act",
            ),
            *("--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"),
            *("-s", f"GITHUB_TOKEN={TOKEN}", "-s", f"OPENAI_API_KEY={os.environ.get('OPENAI_API_KEY', '')}"),
            *(f"--env={name}={value}" for name, value in variables.items()),
            *(f"--local-repository={name}={folder}" for name, folder in self.actions.items()),
        ]
        environment = os.environ | {"ACT_DISABLE_VERSION_CHECK": "1"}
        environment.pop("OPENAI_API_KEY", None)
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        log = ""
        with subprocess.Popen(command, cwd=checkout, env=environment, text=True, **pipes) as act:
            for line in act.stdout:
                log += line
                if cancel_on and f"Run Main {cancel_on}" in line:
                    act.send_signal(signal.SIGINT)
        print(log)  # shown if the test fails
        for artifact in self.store.glob(f"artifacts/{self.run_id}/*"):
            run = {"id": self.run_id, "head_sha": commit, "head_branch": ref.removeprefix("refs/heads/")}
            self.github.add_artifact(artifact.name, artifact, event, **run)
        return subprocess.CompletedProcess(command, act.returncode, log)

    def caches(self, kind):
        entries = (json.loads(file.read_text()) for file in sorted(self.store.glob("caches/*.json")))
        return [entry for entry in entries if entry["key"].startswith(f"gate-{kind}-")]

    def artifacts(self, kind):
        return sorted(self.store.glob(f"artifacts/{self.run_id}/gate-{kind}-*"))

    def evict_caches(self):
        shutil.rmtree(self.store / "caches")

    def _write_stand_ins(self):
        folders = {}
        for name, commit in re.findall(r"uses: (\S+)@(\w{40})", (ROOT / "action.yml").read_text()):
            verb, *inputs = STAND_INS[name]
            step = {
                "id": "main",
                "if": "always()",
                "shell": "bash",
                "run": f"'{sys.executable}' -I -S '{Path(__file__).with_name('stand_in.py')}' {verb}",
                "env": {"STAND_IN_INPUTS": "${{ toJSON(inputs) }}"},
            }
            outputs = ("cache-hit", "cache-matched-key", "artifact-url")
            action = {
                "inputs": {name: {"default": ""} for name in inputs},
                "outputs": {name: {"value": f"${{{{ steps.main.outputs.{name} }}}}"} for name in outputs},
                "runs": {"using": "composite", "steps": [step]},
            }
            (self.home / name).mkdir(parents=True, exist_ok=True)
            (self.home / name / "action.yml").write_text(yaml.safe_dump(action))
            repository = "/".join(name.split("/")[:2])
            folders[f"{repository}@{commit}"] = self.home / repository
        return folders
