"""Replacing secrets with `***` in what gate stores or shows, and comparing text that was so masked."""

import dataclasses
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

from pydantic_core import SchemaValidator, core_schema, to_json

from gate.masking.patterns import (
    KEY_SHAPES,
    PLACES,
    base64_spellings,
    however_escaped,
    known_pattern,
    longest_run,
    shapes,
)
from gate.masking.sources import SHORTEST_SECRET, STOCK_VALUES, env_variables, in_variables
from gate.text import as_text, digest

MASK = "***"
SHORTEST_PART = 6  # of a secret that clipping has cut
MOST_GUESSES = 2000
SCANNED_AT_ONCE = 32
_DIGEST = re.compile(r"[0-9a-f]{32}")


class Secrets:
    def __init__(self, folders: Iterable[Path] = (), others: Iterable[str] = ()) -> None:
        """Those of the environment, of the `.env` files for these folders, and any others."""
        found = {*in_variables([*os.environ.items(), *env_variables(folders)]), *others}
        self.values = sorted(
            value
            for value in found
            if len(value) >= SHORTEST_SECRET
            and value.lower() not in STOCK_VALUES
            and value.strip("01")  # a dummy, which would match the passes and failures in a history
            and "".join(value.split()).isprintable()
        )
        self._spellings = {*self.values, *chain.from_iterable(map(base64_spellings, self.values))}

    def mask[T](self, value: T, keep: Collection[str] = ()) -> T:
        """Mask every text inside a value, bar those that equal one of `keep`. Dataclasses change in place."""
        masked: T = self._walk(value, keep)
        return masked

    def held_in(self, text: str) -> list[str]:
        """The known secrets that the text holds, in any spelling."""
        return [
            value
            for value in self.values
            if any(
                longest_run(spelling) in text and known_pattern(spelling, spelling != value).search(text)
                for spelling in (value, *base64_spellings(value))
            )
        ]

    def restore(self, stored: str, original_digest: str | None, nearby: Iterable[Any] = ()) -> str:
        """The text before masking, if known secrets or words from nearby give it back exactly."""
        first, *rest = stored.split(MASK)
        if not rest or digest(stored) == original_digest:
            return stored
        words = re.findall(rf"\w{{{SHORTEST_SECRET},}}", " ".join(map(as_text, nearby)))
        fillers = list(dict.fromkeys([*self.values, MASK, *words, *map(str.lower, words)]))
        one_throughout = ((filler,) * len(rest) for filler in fillers)
        for guess in islice(chain(one_throughout, product(fillers, repeat=len(rest))), MOST_GUESSES):
            text = first + "".join(filler + part for filler, part in zip(guess, rest, strict=True))
            if digest(text) == original_digest:
                return text
        return stored

    def _walk(self, value: Any, keep: Collection[str]) -> Any:
        if isinstance(value, str):
            # A short secret can turn up inside a digest by chance.
            is_digest = _DIGEST.fullmatch(value) and value not in self.values
            return value if is_digest or value in keep else self._mask_text(value)
        if isinstance(value, list) and value and dataclasses.is_dataclass(value[0]):
            # One scan of their JSON is far quicker than a walk, and nearly always finds nothing.
            for start in range(0, len(value), SCANNED_AT_ONCE):
                if self._may_hold_one(to_json(batch := value[start : start + SCANNED_AT_ONCE])):
                    for item in batch:
                        self._walk(item, keep)
            return value
        if isinstance(value, list):
            return [self._walk(item, keep) for item in value]
        if isinstance(value, dict):
            return {self._walk(key, keep): self._walk(item, keep) for key, item in value.items()}
        if isinstance(value, int) and str(value) in self.values:
            return MASK
        if dataclasses.is_dataclass(value):
            for name in _free_fields(value.__class__):
                object.__setattr__(value, name, self._walk(getattr(value, name), keep))
        return value

    def _may_hold_one(self, written: bytes) -> bool:
        return self._detector.isinstance_python(written)

    @cached_property
    def _detector(self) -> SchemaValidator:
        """Pydantic's regular expressions look for all of these in one pass, many times faster than `re`."""
        ends = {end for text in self._spellings for end in (text[:SHORTEST_PART], text[-SHORTEST_PART:])}
        patterns = [KEY_SHAPES, *map("".join, PLACES), *map(however_escaped, ends)]
        return SchemaValidator(core_schema.str_schema(pattern="|".join(patterns)))

    def _mask_text(self, text: str) -> str:
        if len(text) < SHORTEST_PART or not self._may_hold_one(text.encode(errors="replace")):
            return text
        # All are found before any is replaced, because one secret may overlap another.
        pieces, end = [], 0
        for start, stop in sorted(self._spans(text)):
            if start >= end:
                pieces += [text[end:start], MASK]
            end = max(end, stop)
        return "".join(pieces) + text[end:]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for shape in shapes():
            yield from (found.span(1) for found in shape.finditer(text))
        for spelling in self._spellings:
            if longest_run(spelling) in text:
                yield from (
                    found.span()
                    for found in known_pattern(spelling, spelling not in self.values).finditer(text)
                )
            if "…" in text and (spelling[:SHORTEST_PART] in text or spelling[-SHORTEST_PART:] in text):
                yield from _clipped(text, spelling)


@cache
def _free_fields(kind: Any) -> list[str]:
    """A number, or one of a fixed set of words, is part of the record's structure and never masked."""
    fixed = re.compile(r"<class '(int|float|bool)'>|(int|float|bool) \| None|.*\bLiteral\[.*")
    return [field.name for field in dataclasses.fields(kind) if not fixed.fullmatch(str(field.type))]


def _clipped(text: str, secret: str) -> Iterator[tuple[int, int]]:
    """The start of the secret just before an ellipsis, and its end just after one."""
    for cut in (found.start() for found in re.finditer("…", text)):
        for size in range(SHORTEST_PART, len(secret)):
            if text.endswith(secret[:size], 0, cut):
                yield cut - size, cut
            if text.startswith(secret[-size:], cut + 1):
                yield cut + 1, cut + 1 + size


def matches(stored: Any, actual: Any) -> bool:
    """Whether masking `actual` could have given `stored`, whichever secrets were known at the time."""
    if stored == actual:
        return True
    if isinstance(stored, dict) and isinstance(actual, dict):
        return matches(list(stored.items()), list(actual.items()))
    if isinstance(stored, list | tuple) and isinstance(actual, list | tuple):
        return len(stored) == len(actual) and all(map(matches, stored, actual, strict=True))
    first, *rest = as_text(stored).split(MASK)
    text, at = as_text(actual), len(first)
    if len(rest) <= text.count(MASK) or not text.startswith(first):  # Markdown has asterisks of its own
        return False
    for part in rest[:-1]:
        if (found := text.find(part, at + 1)) < 0:
            return False
        at = found + len(part)
    return len(text) - len(rest[-1]) > at and text.endswith(rest[-1])


def alike(one: Any, other: Any) -> bool:
    """Whether two stored values could be the same but for masking."""
    return matches(one, other) or matches(other, one)


def look_up[T](stored: str, by_name: Mapping[str, T]) -> T | None:
    """The value under a name that may have been masked."""
    if stored in by_name or MASK not in stored:
        return by_name.get(stored)
    return next((value for name, value in by_name.items() if matches(stored, name)), None)
