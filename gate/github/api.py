"""GitHub's API, as far as gate needs it: pages, rate limits and the token's identity."""

import os
import time
from collections.abc import Iterator
from typing import Any

import httpx2

from gate.text import clip

ATTEMPTS = 3
MAX_WAIT = 150  # seconds over all requests: no request is worth holding a job for longer
MAX_PAGES = 100


class GitHubError(Exception):
    """Reported as a warning. `status` is GitHub's, where it answered."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class OutcomeUnknown(GitHubError):
    """The server or the connection broke, so the request may have taken effect."""


class Api(httpx2.Client):
    """A client that talks to one origin only, wherever a redirect or a Link header points."""

    def __init__(self, url: str, token: str) -> None:
        self._has_token = bool(token)
        super().__init__(
            base_url=url,
            headers={"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"},
            timeout=20,
            follow_redirects=True,
            event_hooks={"request": [self._check_origin]},
        )
        self._waited = 0.0

    @classmethod
    def from_environment(cls) -> Api:
        token = (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip()
        return cls(os.environ.get("GITHUB_API_URL") or "https://api.github.com", token)

    def call(self, method: str, url: str | httpx2.URL, body: Any = None) -> httpx2.Response:
        """Retries on errors and rate limits, except a POST that may have taken effect."""
        if not self._has_token:
            raise GitHubError("GITHUB_TOKEN is not set")
        attempt = 0
        while True:
            attempt += 1
            try:
                reply = self._send(method, url, body)
            except OutcomeUnknown:
                if method == "POST" or attempt == ATTEMPTS:
                    raise
                self.wait(attempt / 2)
                continue
            if reply.is_success:
                return reply
            delay = _rate_limit_delay(reply)
            if delay is None:
                raise GitHubError(_error_message(reply), reply.status_code)
            if attempt == ATTEMPTS or self._waited + delay > MAX_WAIT:
                raise GitHubError(f"GitHub's rate limit asks for another {delay:.0f} s")
            self.wait(delay)

    def wait(self, seconds: float) -> None:
        self._waited += seconds
        time.sleep(seconds)

    def listing(self, path: str, field: str = "", **query: str) -> Iterator[Any]:
        """The items of every page. Some endpoints wrap them in an object, under `field`."""
        url: str | httpx2.URL = httpx2.URL(path, params={**query, "per_page": 100})
        for _ in range(MAX_PAGES):
            reply = self.call("GET", url)
            yield from reply.json()[field] if field else reply.json()
            if "next" not in reply.links:
                return
            url = reply.url.join(reply.links["next"]["url"])
        raise GitHubError(f"GitHub's list goes on for more than {MAX_PAGES} pages")

    def download(self, url: str) -> bytes:
        """GitHub redirects to another origin, which is not sent the token."""
        try:
            reply = self.get(url, follow_redirects=False)
            if reply.next_request:
                reply = httpx2.get(reply.next_request.url, timeout=self.timeout)
            return reply.raise_for_status().content
        except httpx2.HTTPError as error:  # its text can quote the signed address
            raise GitHubError(f"the download failed ({type(error).__name__})") from error

    def login(self) -> str:
        """Who the token's comments appear as. Only a person's token may read /user."""
        try:
            return str(self.call("GET", "user").json()["login"])
        except GitHubError as error:
            if error.status is None:
                raise
        graphql = str(self.base_url).rstrip("/").removesuffix("/v3") + "/graphql"
        try:
            app = self.call("POST", graphql, {"query": "{ viewer { login } }"}).json()["data"]["viewer"]
            return f"{app['login'].removesuffix('[bot]')}[bot]"
        except GitHubError, KeyError, TypeError:
            return "github-actions[bot]"

    def _send(self, method: str, url: str | httpx2.URL, body: Any) -> httpx2.Response:
        try:
            reply = self.request(method, url, json=body)
        except httpx2.HTTPError as error:  # its text can quote the request's headers
            raise OutcomeUnknown(f"no answer from {self.base_url.host} ({type(error).__name__})") from error
        if reply.is_server_error:
            raise OutcomeUnknown(_error_message(reply))
        return reply

    def _check_origin(self, request: httpx2.Request) -> None:
        if (request.url.scheme, request.url.netloc) != (self.base_url.scheme, self.base_url.netloc):
            raise GitHubError(f"the API pointed to another server, {request.url.netloc.decode()}")


def _rate_limit_delay(reply: httpx2.Response) -> float | None:
    if reply.status_code not in (403, 429):
        return None
    after, reset = reply.headers.get("retry-after", ""), reply.headers.get("x-ratelimit-reset", "")
    if after.isdecimal():
        return int(after)
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 1)
    return 60 if reply.status_code == 429 or "rate limit" in reply.text.lower() else None


def _error_message(reply: httpx2.Response) -> str:
    try:
        message = clip(reply.json()["message"], 200)
    except ValueError, KeyError, TypeError:
        message = reply.reason_phrase
    return f"GitHub answered {reply.status_code} ({message})"
