"""Other tools' instructions in a case. gate would not follow them, so it refuses them."""

import re
from typing import Any

from gate.dataset.cells import YES_OR_NO
from gate.errors import SetupError
from gate.suite.field_names import fold
from gate.text import as_text, quote

_PROMPTFOO = re.compile(r"asserts?|assertions|__(expected\d*|prefix|suffix|threshold|config:.*)")
_SKIPS = re.compile("skip(ped|reason)?|xfail|quarantined?|disabled|ignored?|flaky|expect(ed)?(to)?fail(ure)?")
_CHECKS = re.compile(
    "(must|should)(not)?(contain|include)s?|(not)?contains|checks|evaluators|expectations|rubric"
)
_SCORER_CODE = re.compile(r"\{'(python|command|javascript)':|, '(python|command|javascript)':")
_FILE = re.compile(r"file://(\S+|[^\n]+\.\w{1,5})\s*")


def is_instruction(name: str, suite_keys: Any) -> bool:
    if _PROMPTFOO.fullmatch(name.strip().lower()) or _SKIPS.fullmatch(fold(name)) or fold(name) == "enabled":
        return True
    if not _CHECKS.fullmatch(fold(name)):
        return False
    # A template or the user's own scorer may be what reads it.
    in_template = re.search(rf"\{{[{{%][^}}]*\b{re.escape(name)}\b", repr(suite_keys))
    return not in_template and not _SCORER_CODE.search(repr((suite_keys or {}).get("scorers")))


def refuse_instruction(name: str, value: Any) -> None:
    """A value that asks for nothing, such as `skip: false` or an empty cell, is accepted."""
    text = as_text(value).strip().lower()
    if text in ("", "null", "[]", "{}"):
        return
    if _PROMPTFOO.fullmatch(name.strip().lower()):
        fix = "Convert promptfoo's config with `gate import CONFIG --out DIR`, or use `scorers`."
        raise SetupError(f"{quote(name)} is promptfoo's, and gate would not check it", fix)
    if _CHECKS.fullmatch(fold(name)):
        fix = (
            "Write it under the case's `scorers`, or read it from a scorer of the suite as "
            f"`{{{{ {name} }}}}`. If it is meant for the task, rename it."
        )
        raise SetupError(f"{quote(name)} looks like a check, but no scorer reads it", fix)
    if YES_OR_NO.get(text, True) != (fold(name) == "enabled"):
        fix = (
            "Give a case that fails for now `known_failure: REASON`, or remove the case. "
            f"If {quote(name)} is meant for the task, rename it."
        )
        raise SetupError(f"{quote(name)} would do nothing: gate runs and counts every case", fix)


def refuse_file_reference(value: Any, absolute_too: bool) -> None:
    """promptfoo would put the file's text here. A dataset is data, and may not choose files to read."""
    if isinstance(value, str):
        if value.startswith("file://") and _FILE.fullmatch(value) and (absolute_too or value[7] != "/"):
            fix = (
                "Put the file's text here, or convert a promptfoo config with `gate import`. "
                "If the address itself is meant, write `FILE://`."
            )
            raise SetupError(f"a case cannot read the file {quote(value)}", fix)
    elif isinstance(value, list):
        for item in value:
            refuse_file_reference(item, absolute_too)
    elif isinstance(value, dict):
        for item in value.values():
            refuse_file_reference(item, False)  # such as the address of a passage's source
