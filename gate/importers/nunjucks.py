"""Fills in promptfoo's templates. Jinja stands in for Nunjucks, which was modelled on it."""

import json
import re
from functools import lru_cache
from typing import Any

from jinja2 import ChainableUndefined, Template, TemplateError, Undefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from gate.errors import SetupError
from gate.importers.config import ENV, Config
from gate.text import dig, quote

PLAIN_NAME = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_SIMPLE = re.compile(r"\{\{\s*[\w.]+\s*(\|\s*(dump|trim|safe)\s*)*\}\}")


def dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def js_text(value: Any) -> str:
    """As JavaScript writes a value, except that an object is JSON."""
    if value is None or isinstance(value, Undefined):
        return ""
    if isinstance(value, list):
        return ",".join(map(js_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else dump(value)


_JINJA = ImmutableSandboxedEnvironment(
    undefined=ChainableUndefined, finalize=js_text, keep_trailing_newline=True
)
_JINJA.filters |= {"dump": dump, "load": json.loads}


def is_template(text: str) -> bool:
    return _TAG.search(text) is not None


def needs_nunjucks(text: str) -> bool:
    """The adapters fill in plain names themselves."""
    return is_template(_SIMPLE.sub("", text))


def texts_in(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def map_texts(value: Any, change: Any) -> Any:
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def names_in(value: Any) -> set[str]:
    return {name for text in texts_in(value) if is_template(text) for name in _names(text)}


@lru_cache(maxsize=1024)
def _names(text: str) -> set[str]:
    try:
        return meta.find_undeclared_variables(_JINJA.parse(text))
    except TemplateError:
        return set(re.findall(r"\{\{\s*(\w+)", text))


@lru_cache(maxsize=1024)
def _compile(text: str) -> Template:
    return _JINJA.from_string(text)


def fill(value: Any, variables: dict[str, Any]) -> Any:
    def filled(text: str) -> str:
        try:
            return _compile(text).render(variables) if is_template(text) else text
        except Exception as error:  # a template can raise anything
            raise SetupError(f"the template {quote(text)} cannot be filled in: {error}") from error

    return map_texts(value, filled)


def rename(value: Any, names: dict[str, str]) -> Any:
    def in_tag(tag: re.Match[str]) -> str:
        return re.sub(r"""(["']).*?\1|(?<![\w.])\w+""", lambda word: names.get(word[0], word[0]), tag[0])

    def renamed(text: str) -> str:
        return PLAIN_NAME.sub(r"{{ \1 }}", _TAG.sub(in_tag, text))

    return map_texts(value, renamed)


def with_variables(text: str, config: Config) -> str:
    """`{{ env.NAME }}` as gate writes it. gate has no defaults, so a default becomes the value."""

    def variable(found: re.Match[str]) -> str:
        given = dig(config.keys, "env", found[1])
        if given is None or is_template(js_text(given)):
            given = found[3]
        if given and not is_secret(found[1]):
            config.findings.note(f"The suite has the config's value for {found[1]}, and does not read it.")
            return js_text(given)
        config.variables.add(found[1])
        return f"${{{found[1]}}}"

    return ENV.sub(variable, re.sub(r"\$(?=[A-Z_$])", "$$", text))


def is_secret(name: str) -> bool:
    return re.search("KEY|TOKEN|SECRET|PASSWORD", name) is not None
