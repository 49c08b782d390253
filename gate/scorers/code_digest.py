"""Digests of a scorer's code, so that a change to it can be named. Comments do not count."""

import ast
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gate.text import digest

_JAVASCRIPT = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
SCRIPT_SUFFIXES = (".py", *_JAVASCRIPT, ".sh", ".rb", ".pl", ".php", ".go", ".jq", ".awk")
_MASK_QUOTES, _UNMASK_QUOTES = str.maketrans("'\"", "\0\1"), str.maketrans("\0\1", "'\"")


class FileDigests(NamedTuple):
    """A Python file's digest without comments depends on gate's Python version, so a file has several."""

    code: str  # goes into the scorer's fingerprint: `variants[0]`, or the baseline's for an unedited file
    text: str  # of the exact text, so the same on every Python version
    variants: tuple[str, ...]  # without comments: as computed here, then by other versions of Python or gate

    def is_edited_since(self, old: FileDigests) -> bool:
        return self.text != old.text and old.variants[0] not in self.variants


def keep_baseline_digests(
    code: dict[str, FileDigests], baseline_code: Mapping[str, FileDigests]
) -> dict[str, FileDigests]:
    """Give each unedited file the baseline's `code` digest, so that the baseline's verdicts stay reusable."""
    return code | {
        file: digests._replace(code=old.code)
        for file, digests in code.items()
        if (old := baseline_code.get(file)) and not digests.is_edited_since(old)
    }


def code_digests(folder: Path, names: list[str]) -> dict[str, FileDigests]:
    """For those of the names that are text files of the project."""
    digests = {}
    for name in names:
        if not os.path.isabs(name):
            with suppress(OSError, ValueError):
                source = (folder / name).read_text("utf-8-sig")
                variants = _digest_variants(name, source)
                digests[os.path.normpath(name)] = FileDigests(variants[0], digest(source), variants)
    return digests


@lru_cache(maxsize=64)  # many cases may name one file
def _digest_variants(name: str, source: str) -> tuple[str, ...]:
    comment = "//" if name.endswith((*_JAVASCRIPT, ".go")) else "#"
    lines = [line for line in source.splitlines() if line.strip() and not line.strip().startswith(comment)]
    stripped_digest = digest([line.strip() for line in lines])
    if not name.endswith(".py"):
        return (stripped_digest,)
    try:
        tree = _WithoutDocstrings().visit(ast.parse(source))
    except SyntaxError:  # the user's Python may be newer than gate's
        return digest(lines), stripped_digest
    syntax_digest = digest(ast.unparse(tree))
    reused_quotes_digest = digest(ast.unparse(_MaskFieldQuotes().visit(tree)).translate(_UNMASK_QUOTES))
    return syntax_digest, digest(lines), stripped_digest, reused_quotes_digest


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


class _MaskFieldQuotes(ast.NodeTransformer):
    """Hide the quotes in an f-string's fields, so that `ast.unparse` reuses them as the f-string's own.

    Early releases of Python 3.12 and 3.13 did that, and runs that gate 2.0.0 stored have no `text` digest.
    """

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.FormattedValue:
        field = ast.unparse(self.generic_visit(node))[1:-1]
        return ast.FormattedValue(ast.Name(field.translate(_MASK_QUOTES)), conversion=-1)
