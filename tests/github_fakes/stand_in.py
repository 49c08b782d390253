"""What the cache and artifact actions do, on a local folder. act runs this in their place."""

import fnmatch
import json
import os
import shutil
import sys
import time
from pathlib import Path

store = Path(os.environ["STAND_IN_STORE"])
inputs = json.loads(os.environ["STAND_IN_INPUTS"])
path = Path(inputs.get("path", ""))


def caches():
    entries = (json.loads(file.read_text()) for file in sorted(store.glob("caches/*.json"), reverse=True))
    return [entry for entry in entries if entry["path"] == inputs["path"]]


def restore():
    """A run reads its own ref's caches, then its base branch's, then the default branch's; newest first."""
    keys = [inputs["key"], *inputs["restore-keys"].split()]
    assert len(keys) <= 10
    scopes = [os.environ["GITHUB_REF"], f"refs/heads/{os.environ.get('GITHUB_BASE_REF')}", "refs/heads/main"]
    for scope, key, entry in ((s, k, e) for s in scopes for k in keys for e in caches()):
        if entry["scope"] == scope and entry["key"].startswith(key):
            shutil.copytree(entry["files"], path, symlinks=True, dirs_exist_ok=True)
            with open(os.environ["GITHUB_OUTPUT"], "a") as outputs:
                print(f"cache-matched-key={entry['key']}", file=outputs)
                print(f"cache-hit={json.dumps(entry['key'] == inputs['key'])}", file=outputs)
            return


def save():
    """It writes to its own ref only, and a key cannot be written twice."""
    entry = {"key": inputs["key"], "path": inputs["path"], "scope": os.environ["GITHUB_REF"]}
    assert len(entry["key"]) <= 512 and "," not in entry["key"]
    assert not any(entry.items() <= other.items() for other in caches())
    files = shutil.copytree(path, store / "caches" / str(time.time_ns()), symlinks=True)
    files.with_suffix(".json").write_text(json.dumps(entry | {"files": str(files)}))


def upload():
    name = path.name if inputs["archive"] == "false" else inputs["name"]
    assert not set(name) & set('":<>|*?\\/\r\n')
    assert inputs["include-hidden-files"] == "true" or not inputs["path"].startswith(".")
    target = store / "artifacts" / os.environ["GITHUB_RUN_ID"] / name
    target.mkdir(parents=True)  # fails if the name is taken
    for file in [path] if path.is_file() else path.glob("[!.]*"):
        shutil.copy(file, target)
    with open(os.environ["GITHUB_OUTPUT"], "a") as outputs:
        print(f"artifact-url=https://github.example/artifacts/{name}", file=outputs)


def download():
    uploaded = (store / "artifacts" / (inputs["run-id"] or os.environ["GITHUB_RUN_ID"])).glob("*")
    found = [artifact for artifact in uploaded if fnmatch.fnmatchcase(artifact.name, inputs["pattern"])]
    for artifact in found:
        shutil.copytree(artifact, path if len(found) == 1 else path / artifact.name)


{"restore": restore, "save": save, "upload": upload, "download": download}[sys.argv[1]]()
