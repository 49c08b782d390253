"""Where a model's calls go, in which format, and which key goes with them."""

import os
from typing import Any
from urllib.parse import urlsplit

from gate.errors import SetupError, Where
from gate.providers.formats.base import WireFormat, wire_format
from gate.providers.network import check_network
from gate.suite.model_spec import Api, ModelSpec
from gate.suite.variables import expand, expand_headers
from gate.text import quote

_KEY_HEADERS = {"authorization", "x-api-key", "api-key"}
_SET_BY_CLIENT = {"content-length", "transfer-encoding"}


def _variable(name: str | None) -> str:
    return os.environ.get(name or "", "").strip()


def api(spec: ModelSpec) -> Api:
    is_claude = spec.model.startswith("claude-") and not spec.base_url and not _variable("OPENAI_BASE_URL")
    return spec.api or ("anthropic" if is_claude else "chat")


def format_of(spec: ModelSpec) -> WireFormat:
    return wire_format(api(spec))


def _chosen_url(spec: ModelSpec, where: Where | None = None) -> str:
    if spec.base_url:
        return expand(spec.base_url, "`base_url`", where)
    return _variable(format_of(spec).url_variable)


def base_url(spec: ModelSpec) -> str:
    return (_chosen_url(spec) or format_of(spec).default_url).rstrip("/")


def request_url(spec: ModelSpec, wire: WireFormat) -> str:
    base, mark, query = base_url(spec).partition("?")
    return wire.url(base.rstrip("/")) + mark + query


def host(spec: ModelSpec) -> str:
    return urlsplit(base_url(spec)).netloc.rpartition("@")[2]


def routing(spec: ModelSpec) -> list[Any]:
    """Headers count, as gateways choose a model by them, but as written: a new key changes nothing."""
    return [api(spec), sorted(spec.headers.items())] if spec.headers or api(spec) != "chat" else []


def key_variable(spec: ModelSpec) -> str | None:
    """A `base_url` written in the suite is sent only the key that `api_key_env` names."""
    has_own_key = not _KEY_HEADERS.isdisjoint(map(str.lower, spec.headers))
    return spec.api_key_env or (None if spec.base_url or has_own_key else format_of(spec).key_variable)


def request_headers(spec: ModelSpec) -> dict[str, str]:
    return format_of(spec).headers(_variable(key_variable(spec))) | expand_headers(spec.headers)


def check_url(url: str, what: str, where: Where, may_log_in: bool = False) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise SetupError(f"{what} is not an HTTP address", "Write it as https://HOST/PATH.", where)
    if "@" in parts.netloc and not may_log_in:
        fix = "Take it out: a request has one Authorization header, and the key or `headers` sets that."
        raise SetupError(f"{what} holds a user name", fix, where)


def check_model(spec: ModelSpec, where: Where) -> None:
    """Find the mistakes that show without a call, apart from a missing key."""
    wire = format_of(spec)
    expand(spec.model, "`model`", where)
    url = _chosen_url(spec, where) or wire.default_url
    check_url(url, "`base_url`" if spec.base_url else wire.url_variable, where)
    for name, value in expand_headers(spec.headers, where).items():
        if name in _SET_BY_CLIENT:
            raise SetupError(f"`headers` cannot set {quote(name)}", "Remove it.", where)
        if not value.isascii():
            raise SetupError(f"the header {quote(name)} is not ASCII", "Percent-encode its value.", where)
    if fixed := spec.params.keys() & {"model", "stream", *wire.prompt_fields}:
        raise SetupError(f"`params` cannot set `{min(fixed)}`", "Remove it.", where)
    check_network(url)


def missing_key(spec: ModelSpec) -> str | None:
    """The variable that should hold the key, if it does not."""
    variable = key_variable(spec)
    return None if _variable(variable) else variable


def check_key(spec: ModelSpec, where: Where) -> None:
    variable = key_variable(spec)
    key = _variable(variable)
    if variable and not key:
        fix = f"Set {variable}, or use `--judge local`, which needs no key."
        if os.environ.get("GITHUB_ACTIONS"):
            fix = (
                f"Pass the secret to this step: `env: {{{variable}: ${{{{ secrets.{variable} }}}}}}`. "
                "Pull requests from forks and Dependabot get no secrets: use `judge: local` for those, "
                "or push the branch to this repository."
            )
        raise SetupError(f"`{spec.model}` needs an API key, and {variable} is not set", fix, where)
    if not (key.isascii() and key.isprintable()):
        raise SetupError(f"{variable} holds characters that no key has", "Copy the key again.", where)
