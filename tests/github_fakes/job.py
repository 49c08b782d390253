"""One job's steps, called without a runner."""

import json
import subprocess
import sys

from click.testing import CliRunner

from gate.github.action.__main__ import steps

MODULE = [sys.executable, "-I", "-m", "gate.github.action"]


class Job:
    def __init__(self, folder, monkeypatch):
        self.temp, self.monkeypatch = folder, monkeypatch
        monkeypatch.setenv("RUNNER_TEMP", str(folder))
        monkeypatch.setenv("GITHUB_OUTPUT", str(folder / "outputs"))
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(folder / "event.json"))
        self.event("push", "refs/heads/main")

    def event(self, name, ref, payload=None, run_id=100, protected=False):
        payload = {"repository": {"default_branch": "main"}} | (payload or {})
        (self.temp / "event.json").write_text(json.dumps(payload))
        for variable, value in {
            "EVENT_NAME": name,
            "REF": ref,
            "RUN_ID": run_id,
            "REF_PROTECTED": protected,
        }.items():
            self.monkeypatch.setenv(f"GITHUB_{variable}", str(value).lower())

    def step(self, name, /, **inputs):
        for variable, value in inputs.items():
            self.monkeypatch.setenv(f"GATE_ACTION_{variable.upper()}", value)
        (self.temp / "outputs").write_text("")
        if name == "run":  # it takes over the signals of its process
            self.log = subprocess.check_output([*MODULE, name], text=True, stderr=subprocess.STDOUT)
        else:
            self.log = CliRunner().invoke(steps, [name], catch_exceptions=False).output
        return self.outputs()

    def prepare(self, **inputs):
        prepared = self.step("prepare", **inputs)
        self.monkeypatch.setenv("GATE_ACTION_INVOCATION", prepared["invocation"])
        return prepared

    def outputs(self):
        found, lines = {}, iter((self.temp / "outputs").read_text().splitlines())
        for line in lines:
            name, _, value = line.partition("=")
            if "<<" in name:
                name, end = name.split("<<")
                value = list(iter(lines.__next__, end))
            found[name] = value
        return found
