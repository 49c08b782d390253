"""Scorers that look for given text."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated, Any, ClassVar

from pydantic import Field

from gate.dataset.case import Case
from gate.errors import Unavailable
from gate.scorers.base import Subject
from gate.scorers.comparing import LOOKALIKES, contains, same
from gate.scorers.measure import Measure
from gate.suite.types import Texts
from gate.text import quote_some

REGEX_SECONDS = 2.0
QUICK_SECONDS = 0.005

SomeTexts = Annotated[Texts, Field(min_length=1)]


class TextScorer(Measure):
    """Compares the output with `value`, or else with the case's accepted answers."""

    main_option: ClassVar[str | None] = "value"
    templates: ClassVar[tuple[str, ...]] = ("value",)
    quick_length: ClassVar[int] = 100_000  # characters that it compares in a few milliseconds

    value: SomeTexts | None = Field(None, description="Used in place of the case's `expected`.")
    ignore_case: bool = False

    @property
    def uses_expected(self) -> bool:
        return self.value is None

    def needs(self) -> tuple[str, ...]:
        return ("expected",) if self.uses_expected else ()

    def targets(self, case: Case) -> list[str]:
        return (case.expected if self.uses_expected else self.value) or []

    def check(self, case: Case) -> None:
        if not self.targets(case) and not self.only_forbids(case):
            raise ValueError("the list that it compares with is empty")

    def is_slow(self, subject: Subject) -> bool:
        return len(subject.output) + sum(map(len, self.targets(subject.case))) > self.quick_length


class Exact(TextScorer):
    """Is the output one of the given texts? Space at either end is ignored."""

    kind: ClassVar[str] = "exact"

    def measure(self, subject: Subject) -> tuple[float, str]:
        targets = self.targets(subject.case)
        if any(same(target, subject.output, self.ignore_case) for target in targets):
            return 1, "The output matches."
        if targets == [""]:
            return 0, "The output should be empty."
        return 0, f"The output is not {'any of ' if len(targets) > 1 else ''}{quote_some(targets)}."


class TextSearch(TextScorer):
    templates: ClassVar[tuple[str, ...]] = ("value", "any")
    verb: ClassVar[str] = "contain"

    any: SomeTexts | None = Field(None, description="Texts of which one is enough.")

    @property
    def uses_expected(self) -> bool:
        return self.value is None and self.any is None

    def targets(self, case: Case) -> list[str]:
        return [*super().targets(case), *(self.any or ())]

    def check(self, case: Case) -> None:
        super().check(case)
        if not self.uses_expected and not all(self.targets(case)):
            raise ValueError("every output contains the empty text")

    def found(self, target: str, output: str) -> bool:
        if self.uses_expected:
            return contains(target.strip() or target, output, self.ignore_case, whole_words=True)
        return contains(target, output, self.ignore_case, whole_words=False)

    def matches(self, subject: Subject) -> list[str]:
        return [
            target for target in self.targets(subject.case) if target and self.found(target, subject.output)
        ]

    def measure(self, subject: Subject) -> tuple[float, str]:
        found = self.matches(subject)
        if missing := [target for target in self.value or () if target not in found]:
            return 0, f"The output does not {self.verb} {quote_some(missing)}."
        # Each `value` is a demand, whereas `any` and `expected` list alternatives.
        alternatives = subject.case.expected if self.uses_expected else self.any
        if alternatives is None or set(alternatives) & set(found):
            return 1, f"The output does {self.verb} {quote_some(found)}."
        if "" in alternatives and not subject.output.strip():
            return 1, "The output is empty, as expected."
        if not (texts := list(filter(None, alternatives))):
            return 0, "The output should be empty."
        return 0, f"The output does not {self.verb} {'any of ' if len(texts) > 1 else ''}{quote_some(texts)}."


class Contains(TextSearch):
    """Does the output contain every `value` and one of `any`, or else one of the expected answers?"""

    kind: ClassVar[str] = "contains"


class NotContains(TextSearch):
    """Does the output contain none of the given texts?"""

    kind: ClassVar[str] = "not_contains"

    def only_forbids(self, case: Case) -> bool:
        return True

    def measure(self, subject: Subject) -> tuple[float, str]:
        if found := self.matches(subject):
            return 0, f"The output does contain {quote_some(found)}."
        texts = list(filter(None, self.targets(subject.case)))
        return 1, f"The output does not contain {quote_some(texts)}." if texts else "Nothing is forbidden."


class Regex(TextSearch):
    """Does the output match every pattern in `value` and one in `any`, or else one in `expected`?"""

    kind: ClassVar[str] = "regex"
    verb: ClassVar[str] = "match"

    def literal(self, text: str) -> str:
        return re.escape(text)

    def check(self, case: Case) -> None:
        super().check(case)
        for pattern in self.targets(case):
            _compile(pattern, self.ignore_case)

    def is_slow(self, subject: Subject) -> bool:
        """Only trying a pattern tells."""
        if super().is_slow(subject):
            return True
        try:
            for pattern in self.targets(subject.case):
                self._search(pattern, subject.output, QUICK_SECONDS)
        except TimeoutError:
            return True
        return False

    def found(self, target: str, output: str) -> bool:
        try:
            return self._search(target, output, REGEX_SECONDS)
        except TimeoutError:
            raise Unavailable(
                f"the pattern {quote_some([target])} ran for over {REGEX_SECONDS:g} s"
            ) from None

    def _search(self, pattern: str, output: str, seconds: float) -> bool:
        if not output.isascii():
            output = unicodedata.normalize("NFC", output).translate(_lookalikes(pattern))
        return _compile(pattern, self.ignore_case).search(output, timeout=seconds) is not None


def _lookalikes(pattern: str) -> dict[int, str]:
    """For the characters that the pattern spells out. A class such as `[ -~]` means just what it says."""
    spelt = re.sub(r"\\(.)|\[(?:\\.|[^]])*\]", r"\1", pattern)
    pairs = ((other, plain) for plain in LOOKALIKES if plain in spelt for other in LOOKALIKES[plain])
    return {ord(other): plain for other, plain in pairs if other not in pattern}


@lru_cache(maxsize=512)
def _compile(pattern: str, ignore_case: bool) -> Any:
    import regex  # unlike `re`, it can be stopped

    try:
        return regex.compile(unicodedata.normalize("NFC", pattern), regex.IGNORECASE if ignore_case else 0)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"{quote_some([pattern])} is not a regular expression: {error}") from None
