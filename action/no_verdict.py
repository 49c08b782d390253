"""Replaces the verdict in a suite's comment with a notice that this run has given none.

It must work when gate could not be installed, so it uses only the standard library of Python 3.8. It edits
the comment that gate/github/comment.py writes, and never creates one.
"""

import hashlib
import json
import os
import re
import sys
from itertools import count
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

NOTICES = {
    "started": "## ⏳ gate has no verdict yet\n\nSee [the run]({url}) that is checking `{commit}`.",
    "ended": (
        "## ⚠️ gate gave no verdict\n\nThe run on `{commit}` was cancelled, timed out or could not install "
        "gate. See [its log]({url}), then run it again."
    ),
}
PAGE_SIZE = 100
API = (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")


def call(url, method="GET", body=None):
    request = Request(url, json.dumps(body).encode() if body else None, method=method)
    request.add_header("Content-Type", "application/json")
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['GITHUB_TOKEN'].strip()}")
    with urlopen(request, timeout=20) as reply:
        return json.load(reply)


def comments(url):
    for page in count(1):
        listed = call(f"{url}?per_page={PAGE_SIZE}&page={page}")
        yield from listed
        if len(listed) < PAGE_SIZE:
            return


def login():
    """As `Api.login` in gate/github/api.py."""
    try:
        return call(f"{API}/user")["login"]
    except HTTPError:
        pass
    try:
        found = call(re.sub("/v3$", "", API) + "/graphql", "POST", {"query": "{ viewer { login } }"})
        return found["data"]["viewer"]["login"].replace("[bot]", "") + "[bot]"
    except (HTTPError, KeyError, TypeError):
        return "github-actions[bot]"


def comment_key():
    """As `Report.key` in gate/github/results.py."""
    suite = Path(os.environ["GATE_ACTION_SUITE"].strip() or "gate.yaml").resolve()
    root = next((folder for folder in suite.parents if (folder / ".git").exists()), Path.cwd())
    parts = [Path(os.path.relpath(suite, root)).as_posix()]
    if name := os.environ.get("GATE_ACTION_NAME", "").strip():
        parts.append(name)
    encoded = json.dumps(parts, ensure_ascii=False, separators=(",", ":")).encode()
    return hashlib.blake2b(encoded, digest_size=16).hexdigest()


def replace_verdict(notice):
    pull = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())["pull_request"]
    repository, run_id = os.environ["GITHUB_REPOSITORY"], int(os.environ["GITHUB_RUN_ID"])
    key, head = comment_key(), pull["head"]["sha"]
    url = f"{os.environ['GITHUB_SERVER_URL']}/{repository}/actions/runs/{run_id}"
    marker = f"<!-- gate suite={key} commit={head} run={run_id} -->"
    body = f"{marker}\n\n{notice.format(url=url, commit=head[:7])}\n"
    issues = f"{API}/repos/{repository}/issues"
    for comment in comments(f"{issues}/{pull['number']}/comments"):
        found = re.match(rf"<!-- gate suite={key} commit=\w* run=(\d{{1,20}}) -->", comment["body"] or "")
        # A run that a newer one has cancelled must leave that run's comment alone.
        if found and int(found[1]) <= run_id and (comment["user"] or {}).get("login") == login():
            call(f"{issues}/comments/{comment['id']}", "PATCH", {"body": body})


if __name__ == "__main__":
    try:
        replace_verdict(NOTICES[sys.argv[1]])
    except Exception as error:  # its text could quote the token
        print(f"Could not replace an earlier comment ({getattr(error, 'code', type(error).__name__)}).")
