"""Finding secrets in variables and `.env` files, and inside URLs, lists and JSON."""

import base64
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from gate.env_files import read_env_files

SHORTEST_SECRET = 8  # a shorter value, such as "true", would blank ordinary text
# Defaults that everybody knows. Masking one in "Reset your ***" would hide nothing, and spoil the text.
STOCK_VALUES = {"password", "changeme", "postgres", "localhost", "production", "development", "disabled"}

_SECRET_NAME = re.compile(
    r"secret|passw(or)?d|passphrase|credential|connection_?string|webhook|(key|token)s?(_|\d*$)"
    r"|(^|_)(auth|authorization|bearer|pass|pwd|pw|pat|dsn|cookie|jwt|salt|sig|signature)(_|$)"
)
_SETTING_NAME = re.compile(
    r"_(file|path|dir|sock|name|model|mode|type|method|provider|user|username|host|domain|version)$"
)
_LOGIN = re.compile(r"://(?:[^/\s:@]*:(?!\d+/)([^\s,]+)|([^/\s:@]{16,}))@")
_PAIR = re.compile(r"""(?<![\w.-])(?=([\w.-]+)["']?\s*[=:]\s*["']?((?:\w+ )?[^\s"'&,;{}]+))""")
_PARAMETER = re.compile(r"[?&]([\w.-]+)=([^\s&#,]+)")
_WORD = re.compile(r"[A-Za-z][a-z]{,11}")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=%.~-]{16,}")


def in_variables(variables: Iterable[tuple[str, str]]) -> Iterator[str]:
    for name, value in variables:
        if len(value) >= SHORTEST_SECRET and name != "PWD":
            yield from in_value(value, _is_secret(name))


def env_variables(folders: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Every value in the `.env` files for these folders, even one that a later line replaces."""
    for _, text in read_env_files(folders):
        from dotenv.parser import parse_stream

        lines = parse_stream(io.StringIO(text))
        yield from ((line.key, line.value) for line in lines if line.key and line.value)


def in_value(value: Any, secret: bool) -> Iterator[str]:
    """The secrets inside a value, and the value itself if its name marks it as one."""
    if isinstance(value, dict):
        # In a credentials file only some fields are secret. In {"openai": KEY, "cohere": KEY} all are.
        every = secret and not any(map(_is_secret, value))
        for name, item in value.items():
            yield from in_value(item, every or _is_secret(name))
    elif isinstance(value, list):
        for item in value:
            yield from in_value(item, secret)
    elif isinstance(value, str):
        yield from _in_text(value.strip(), secret)


def _in_text(text: str, secret: bool) -> Iterator[str]:
    if text.startswith(("{", "[")):
        with suppress(ValueError):
            yield from in_value(json.loads(text, strict=False), secret)
            return
    for found in _LOGIN.finditer(text):
        yield from (found[1] or found[2], unquote(found[1] or found[2]))
    for name, value in _PARAMETER.findall(text):
        yield from in_field(name, value)
    for name, value in _PAIR.findall(text):
        if _is_secret(name) and not value.startswith(("/", "$")):
            yield from _with_parts(value)
    if secret and (url := re.fullmatch(r"[\w+]+://[^/\s]*([^\s,]*)", text)):
        # A webhook's secret is its path. Its host, and a short path such as /login, are ordinary text.
        yield from (part for part in (url[1], *url[1].split("/")) if len(part) >= 16)
    elif secret:
        yield from _with_parts(text)


def in_field(name: str, value: str) -> Iterator[str]:
    """Services give the header or query parameter for their key all kinds of names."""
    looks_random = _RANDOM.fullmatch(value.rpartition(" ")[2]) and not _SETTING_NAME.search(_fold(name))
    if looks_random or _is_secret(name) or name.lower().endswith(("code", "session")):
        yield from _with_parts(value)


def _with_parts(secret: str) -> Iterator[str]:
    """Also each key of a list, each line of a private key, and what follows `Bearer` or `user:`."""
    secret = re.sub(r"^(?i:bearer|basic|token) ", "", secret)
    for text in {secret, unquote(secret)}:
        yield text
        yield from map(str.strip, text.splitlines())
        for part in re.split(r"""[\s,;|:="']+|\\n""", text):
            if not _WORD.fullmatch(part):
                yield part
            with suppress(ValueError):  # as in `Basic dXNlcjpwYXNz`
                decoded = base64.b64decode(part + "=" * (-len(part) % 4), validate=True).decode()
                if len(decoded) >= SHORTEST_SECRET:
                    yield from in_value(decoded, secret=True)


def _is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(_fold(name)) and not _SETTING_NAME.search(_fold(name)))


def _fold(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")
