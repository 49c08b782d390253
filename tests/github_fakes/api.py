"""GitHub's API for comments, pull requests, commits and artifacts, on loopback."""

import io
import json
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from zipfile import ZipFile

TOKEN = "token-for-the-fake-api"
BOT = "github-actions[bot]"
REPOSITORY = "acme/bot"
HEAD = "a" * 40


class FakeGitHub:
    def __init__(self, prefix=""):
        self.prefix = prefix  # "/api/v3" on Enterprise Server
        self.comments = []
        self.pulls = {7: {"sha": HEAD, "label": "acme:feature"}}
        self.artifacts = []  # oldest first
        self.artifact_folders = {}  # by id
        self.events = {}  # that started each workflow run, by its id
        self.may_read_actions = True
        self.repository = None  # an Origin
        self.login = BOT
        self.read_only = False
        self.longest_body = 65_536
        self.faults = []  # (method, path pattern, reply or a function that returns one), each used once
        self.requests = []
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.github = self
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = self.origin + prefix

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def add(self, body, login="reviewer", number=7):
        comment = {"id": len(self.comments) + 1, "body": body, "user": {"login": login}, "number": number}
        self.comments.append(comment)
        return comment

    def add_artifact(self, name, folder, event, expired=False, **run):
        run = {"repository_id": 1, "head_repository_id": 1, "head_branch": "main"} | run
        id = len(self.artifacts) + 1
        self.artifacts.append({"id": id, "name": name, "expired": expired, "workflow_run": run})
        self.artifact_folders[id], self.events[run["id"]] = folder, event

    @property
    def bodies(self):
        return [comment["body"] for comment in self.comments if comment["user"]["login"] == self.login]

    def answer(self, method, target, token, body):
        self.requests.append((method, target))
        for fault in self.faults:
            if fault[0] == method and re.search(fault[1], target):
                self.faults.remove(fault)
                return fault[2](body) if callable(fault[2]) else fault[2]
        if target.startswith("/storage/"):
            return REFUSED if token else (200, _zip(self.artifact_folders[int(target.split("/")[2])]))
        if token != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        url = urlsplit(target)
        if url.path == self.prefix.removesuffix("/v3") + "/graphql":
            return 200, {"data": {"viewer": {"login": self.login}}}
        if url.path == f"{self.prefix}/user":
            return REFUSED if self.login.endswith("[bot]") else (200, {"login": self.login})
        if method != "GET" and self.read_only:
            return REFUSED
        if method != "GET" and len(body["body"]) > self.longest_body:
            return 422, {"message": "Validation Failed", "errors": [{"message": "Body is too long"}]}
        if "/actions/" in url.path and not self.may_read_actions:
            return REFUSED
        try:
            return self._route(method, unquote(url.path), dict(parse_qsl(url.query)), body)
        except subprocess.CalledProcessError:
            return NOT_FOUND

    def _route(self, method, path, query, body):
        match method, *path.removeprefix(f"{self.prefix}/repos/{REPOSITORY}/").split("/"):
            case "GET", "pulls":
                pulls = [{"number": number, "head": head} for number, head in self.pulls.items()]
                return self._page(path, query, [p for p in pulls if p["head"]["label"] == query["head"]])
            case "GET", "pulls", number if int(number) in self.pulls:
                return 200, {"number": int(number), "head": self.pulls[int(number)]}
            case "GET", "issues", number, "comments":
                return self._page(path, query, [c for c in self.comments if c["number"] == int(number)])
            case "POST", "issues", number, "comments":
                return 201, self.add(body["body"], self.login, int(number))
            case "GET", "actions", "runs", run, "artifacts":
                return 200, {"artifacts": [a for a in self.artifacts if a["workflow_run"]["id"] == int(run)]}
            case "GET", "actions", "runs", run:
                return 200, {"event": self.events[int(run)]}
            case "GET", "actions", "artifacts":
                return 200, {"artifacts": [a for a in reversed(self.artifacts) if a["name"] == query["name"]]}
            case "GET", "actions", "artifacts", id, "zip":
                return 302, b"", {"Location": f"http://localhost:{self.server.server_port}/storage/{id}"}
            case "GET", "commits" if self.repository:
                listed = self.repository.git("rev-list", "--parents", f"-{query['per_page']}", query["sha"])
                rows = map(str.split, listed.splitlines())
                return 200, [{"sha": sha, "parents": [{"sha": each} for each in rest]} for sha, *rest in rows]
            case "GET", "compare", *refs if self.repository:
                base = self.repository.git("merge-base", *"/".join(refs).split("..."))
                return 200, {"merge_base_commit": {"sha": base}}
            case "GET", "contents", *file if self.repository:
                return 200, {"sha": self.repository.git("rev-parse", f"{query['ref']}:{'/'.join(file)}")}
            case "PATCH", "issues", "comments", number:
                # As on GitHub, a token with write access can edit anyone's comment.
                (comment,) = (c for c in self.comments if c["id"] == int(number))
                comment["body"] = body["body"]
                return 200, comment
        return NOT_FOUND

    def _page(self, path, query, items):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        link = f'<{self.origin}{path}?per_page={size}&page={page + 1}>; rel="next"'
        return 200, items[(page - 1) * size : page * size], {"Link": link} if items[page * size :] else {}


REFUSED = 403, {"message": "Resource not accessible by integration"}
NOT_FOUND = 404, {"message": "Not Found"}


def _zip(folder):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    return content.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        github = self.server.github
        status, reply, *headers = github.answer(self.command, self.path, self.headers["Authorization"], body)
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = serve

    def log_message(self, *_):
        pass
