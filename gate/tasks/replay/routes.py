"""Where the app's model clients would connect, and the environment that sends them to the proxy instead."""

import io
import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from gate.env_files import read_env_files
from gate.errors import Where
from gate.git import repository_root
from gate.providers.address import check_url
from gate.providers.network import check_network

PLACEHOLDER = "gate-has-no-key-for-"  # followed by the name of the key's variable
_KEY_NAME = re.compile("(?i)key|token|secret|auth")
_ELSEWHERE = ("*.env", "*/.env*", "*/*.env", "*/*/.env*", "*/*/*.env")


class KnownProvider(NamedTuple):
    url_variables: tuple[str, ...]
    key_variables: tuple[str, ...]
    default_url: str = ""
    key_prefixes: tuple[str, ...] = ()  # of keys that can only be this provider's


PROVIDERS = (
    KnownProvider(
        ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        ("OPENAI_API_KEY",),
        "https://api.openai.com/v1",
        ("sk-proj-", "sk-svcacct-"),
    ),
    KnownProvider(
        ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"),
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        "https://api.anthropic.com",
        ("sk-ant-",),
    ),
    KnownProvider(
        ("GOOGLE_GEMINI_BASE_URL",),
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "https://generativelanguage.googleapis.com",
        ("AIza",),
    ),
    KnownProvider(("AZURE_OPENAI_ENDPOINT",), ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN")),
    KnownProvider(("GOOGLE_VERTEX_BASE_URL",), ()),
)


class Route(NamedTuple):
    upstream: SplitResult
    provider: KnownProvider
    is_default: bool  # no variable names this address

    @property
    def origin(self) -> str:
        return f"{self.upstream.scheme}://{self.upstream.netloc.rpartition('@')[2]}"

    def url(self, path: str) -> str:
        """`path` is the whole path and query, from its first slash."""
        if self.is_default and path.startswith("/messages"):
            path = f"/v1{path}"  # Vercel's Anthropic client expects the variable to end in /v1
        query = self.upstream.query and ("&" if "?" in path else "?") + self.upstream.query
        return f"{self.upstream.scheme}://{self.upstream.netloc}{path}{query}"


class Routes:
    def __init__(self, folders: list[Path], more_variables: Iterable[str], where: Where) -> None:
        self._files = {path: _variables_in(text) for path, text in read_env_files(folders)}
        elsewhere = set(_set_elsewhere(folders, self._files))
        self.by_variable: dict[str, Route] = {}
        self.unclear: list[str] = []  # variables that are left alone, as the app's own value is not known
        self.unset: list[str] = []  # those that the suite names and nothing sets
        for provider in (*PROVIDERS, *(KnownProvider((name,), ()) for name in more_variables)):
            named = [name for name in provider.url_variables if self._values(name) or name in elsewhere]
            # Clients differ in which variable they read, so one that is set says nothing about the others.
            for name in named or self._defaults(provider):
                if url := self._url(name) if named else provider.default_url:
                    check_url(url, name, where, may_log_in=True)
                    check_network(url)
                    self.by_variable.setdefault(name, Route(urlsplit(url), provider, not named))
                else:
                    self.unclear.append(name)
            if not named and provider not in PROVIDERS and provider.url_variables[0] not in self.by_variable:
                self.unset += provider.url_variables

    def environment(self, prefix: str) -> dict[str, str]:
        """Each address keeps its path, because some clients look at how it ends."""
        addresses = {
            name: f"{prefix}/{name}{route.upstream.path}" for name, route in self.by_variable.items()
        }
        # Behind HTTP_PROXY, clients would send their calls to loopback there too.
        direct = sorted(self._values("no_proxy") | self._values("NO_PROXY"))
        bypass = "*" if "*" in direct else ",".join([*direct, "127.0.0.1"])
        return addresses | {"no_proxy": bypass, "NO_PROXY": bypass}

    def notes(self) -> Iterator[str]:
        for name in self.unclear:
            yield (
                f"Calls to {name} are not replayed, because gate cannot tell which `.env` file the app takes "
                "it from. Set it in the environment."
            )
        for name in self.unset:
            yield f"`replay` names {name}, which is not set, so gate does not know where its calls would go."

    def missing_keys(self) -> list[str]:
        """The usual key variable of each provider that has no key."""
        providers = dict.fromkeys(route.provider for route in self.by_variable.values())
        return [each.key_variables[0] for each in providers if each.key_variables and not self._keys(each)]

    def placeholders(self, used_before: Collection[str]) -> dict[str, str]:
        """Clients refuse to start without a key.

        An app may choose its provider by which key it finds, so it is given only those that it used
        when it was recorded, or all of them if there is no key at all.
        """
        names = used_before or ([] if any(map(self._keys, PROVIDERS)) else self.missing_keys())
        return {name: PLACEHOLDER + name for name in names if not self._values(name)}

    def variables_holding(self, key: str) -> set[str]:
        variables = (item for source in (os.environ, *self._files.values()) for item in source.items())
        return {name for name, value in variables if value.strip() == key and _KEY_NAME.search(name)}

    def may_send(self, route: Route, key: str) -> bool:
        """The app's code may have a default of its own for the variable, and the key may be for that host."""
        is_providers = key in self._keys(route.provider) or key.startswith(route.provider.key_prefixes)
        return not route.is_default or not key or is_providers

    def _defaults(self, provider: KnownProvider) -> list[str]:
        """LangChain's Azure client refuses to start where OPENAI_API_BASE is set."""
        uses_azure = any(self._values(f"AZURE_OPENAI_{name}") for name in ("ENDPOINT", "API_KEY"))
        names = provider.url_variables if provider.default_url else ()
        return [name for name in names if not (uses_azure and name == "OPENAI_API_BASE")]

    def _keys(self, provider: KnownProvider) -> set[str]:
        return {value for name in provider.key_variables for value in self._values(name)}

    def _values(self, name: str) -> set[str]:
        """As in the dotenv libraries, the environment comes before the files."""
        if value := os.environ.get(name, "").strip():
            return {value}
        return {value for file in self._files.values() if (value := file.get(name, "").strip())}

    def _url(self, name: str) -> str | None:
        """None if the files disagree, or if only a file that the app may not load has the variable."""
        values = self._values(name)
        loaded = [file for path, file in self._files.items() if path.name == ".env" or len(self._files) == 1]
        is_loaded = any(source.get(name, "").strip() for source in (os.environ, *loaded))
        return values.pop() if len(values) == 1 and is_loaded else None


def _set_elsewhere(folders: list[Path], usual: Collection[Path]) -> Iterator[str]:
    """The variables of the project's other `.env` files, which the app may or may not load."""
    real = [Path(os.path.realpath(folder)) for folder in folders]
    roots = {*real, *filter(None, map(repository_root, real))}
    for path in {path for root in roots for name in _ELSEWHERE for path in root.glob(name)}:
        if path not in usual and os.path.isfile(path) and not re.search("example|sample|template", path.name):
            with suppress(OSError):
                variables = _variables_in(path.read_text("utf-8-sig", errors="replace"))
                yield from filter(variables.get, variables)


def _variables_in(text: str) -> dict[str, str]:
    from dotenv import dotenv_values

    return {name: value or "" for name, value in dotenv_values(stream=io.StringIO(text)).items()}
