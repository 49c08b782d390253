"""People's verdicts, kept beside the suite in a file that is meant to be committed."""

import codecs
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError
from pydantic_core import to_json

from gate.errors import SetupError, Where
from gate.files import file_errors, write_atomically
from gate.masking import MASK, alike, matches
from gate.suite.types import Strict
from gate.suite.validation import first_problem
from gate.text import as_text, dig, digest

LabelKey = tuple[str, str, str]
LONGEST_IN_FULL = 100
MOST_PRECEDENTS = 3


def seen(input: Any, expected: Any, context: Any, baseline: Any, trace: list[Any] | None) -> dict[str, Any]:
    """What a label is bound to beside the output. Of a trace only the calls count, as times always differ."""
    calls = [
        [dig(step, "name"), dig(step, "arguments")] for step in trace or () if dig(step, "type") != "model"
    ]
    requests = [
        dig(step, "arguments", "messages", kind=list) for step in trace or () if dig(step, "type") == "model"
    ]
    prompt = [
        dig(each, "content") for sent in requests for each in sent or () if dig(each, "role") != "assistant"
    ]
    return {
        "input": input,
        "expected": expected,
        "context": context or None,
        "baseline": baseline,
        "trace": calls or None,
        "prompt": prompt or None,
    }


def asked(conversation: Any) -> list[Any]:
    """The user's side of it."""
    return [each for each in conversation or () if dig(each, "role") == "user"]


class ReviewedOutput(Strict):
    """One scorer's view of one exact output."""

    format: Literal[1] = 1
    case: str
    scorer: str
    turn: int | None = None  # of a live conversation; `input` is then the conversation up to there
    output_digest: str
    sampled: bool = False  # drawn at random, rather than picked for being doubtful
    # What the person saw, so that `gate calibrate` can use the label after the app or dataset has changed.
    input: Any = None
    output: str | None = None
    expected: list[str] | None = None
    baseline: str | None = None
    context: list[str] | None = None
    trace: list[Any] | None = None
    digests: dict[str, str] | None = None  # of those fields that were left out for their length

    @property
    def key(self) -> LabelKey:
        return self.case, self.scorer, self.output_digest

    @property
    def seen(self) -> dict[str, Any]:
        fields = seen(self.input, self.expected, self.context, self.baseline, self.trace)
        return fields | {"asked": asked(self.input)} if self.turn else fields

    @property
    def identity(self) -> str:
        """The same for two lines about one output in one setting."""
        return digest(self.key, self.seen, self.digests)

    def holds_for(self, now: Mapping[str, Any]) -> bool:
        """Whether the person saw these fields as they are now."""
        if self.output is None and self.digests is None:  # written by hand, with nothing to compare
            return True
        then, digests = self.seen, self.digests or {}
        return all(
            digest(value) == digests[name] if name in digests else alike(then.get(name), value)
            for name, value in now.items()
        )

    def labelled(self, passed: bool, note: str = "") -> Label:
        return Label(**dict(self), passed=passed, note=note)

    def shortened(self) -> Self:
        """With digests in place of long fields. A masked one stays, as its digest would match nothing."""
        long = {
            name: digest(value)
            for name, value in self.seen.items()
            if MASK not in as_text(value) and len(as_text(value)) > LONGEST_IN_FULL
        }
        calls = [{"name": name, "arguments": given} for name, given in self.seen["trace"] or ()]
        left_out = dict.fromkeys(long.keys() - {"prompt", "asked"})
        if self.turn and "input" in long:
            long["asked"] = digest(asked(self.input))
        if prompt := self.seen["prompt"]:  # the model's steps are not kept
            long["prompt"] = digest(prompt)
        return self.model_copy(update={"trace": calls or None, "digests": long or None} | left_out)

    def line(self) -> bytes:
        """The short fields come first, where a diff shows them."""
        fields = {name: value for name, value in self if value is not None}
        first = {
            name: fields[name]
            for name in ("format", "case", "turn", "scorer", "passed", "note")
            if name in fields
        }
        return to_json(first | fields, inf_nan_mode="null") + b"\n"


class Label(ReviewedOutput):
    """A person's verdict on it."""

    passed: bool
    note: str = ""


def labels_file(suite: Path) -> Path:
    return suite.with_name(f"{suite.stem}.labels.jsonl")


def load_labels(suite: Path) -> LabelIndex:
    return LabelIndex(label for label, _ in read_lines(labels_file(suite), Label))


def latest_labels(suite: Path) -> dict[str, Label]:
    """By identity."""
    return {label.identity: label for label, _ in read_lines(labels_file(suite), Label)}


class LabelIndex:
    """Finds the labels of a case, whose id may have been masked when it was labelled."""

    def __init__(self, labels: Iterable[Label]) -> None:
        self._by_case: defaultdict[str, list[tuple[int, Label]]] = defaultdict(list)
        for number, label in enumerate(labels):
            self._by_case[label.case].append((number, label))
        self._masked = [name for name in self._by_case if MASK in name]

    def of(self, case_id: str, scorer: str) -> list[Label]:
        """The latest first."""
        if not self._by_case:
            return []
        names = {case_id, *(name for name in self._masked if matches(name, case_id))}
        lines = sorted((line for name in names for line in self._by_case.get(name, ())), reverse=True)
        return [label for _, label in lines if label.scorer == scorer]

    def holding(self, key: LabelKey, now: Mapping[str, Any]) -> list[Label]:
        """The labels for this output in this setting. The first is the one that counts."""
        case_id, scorer, output_digest = key
        return [
            one
            for one in self.of(case_id, scorer)
            if one.output_digest == output_digest and one.holds_for(now)
        ]

    def precedents(self, case_id: str, scorer: str, now: Mapping[str, Any]) -> list[Label]:
        """Outputs that a person picked out and passed. A random sample only measures the judge."""
        accepted: dict[str, Label] = {}
        for label in reversed(self.of(case_id, scorer)):
            if not label.holds_for(now):
                continue
            if not label.passed:
                accepted.pop(label.output_digest, None)
            elif not label.sampled and (label.output or "").strip():
                accepted[label.output_digest] = label
        return list(accepted.values())[-MOST_PRECEDENTS:]


def save_labels(suite: Path, labels: Iterable[Label]) -> None:
    append_lines(labels_file(suite), labels)


def withdraw_label(suite: Path, label: Label) -> None:
    """Take back a label that was just saved. All other lines stay as they are."""
    file = labels_file(suite)
    with _access(file):
        before, _, after = file.read_bytes().rpartition(label.line())
        write_atomically(file.resolve(), before + after)


def read_lines[Line: ReviewedOutput](file: Path, model: type[Line]) -> Iterator[tuple[Line, Where]]:
    if not file.exists():
        return
    with _access(file), file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            where = Where(str(file), number)
            if text := line.removeprefix(codecs.BOM_UTF8).strip():
                try:
                    yield model.model_validate_json(text), where
                except ValidationError as error:
                    raise _damaged(error, where) from error


def append_lines(file: Path, outputs: Iterable[ReviewedOutput]) -> None:
    """Append in one write and flush to disk, so that a kill loses nothing."""
    lines = b"".join(reviewed.line() for reviewed in outputs)
    if not lines:
        return
    with _access(file), file.open("ab+") as stream:
        stream.seek(max(stream.tell() - 1, 0))
        ends_cleanly = stream.read() in (b"", b"\n")
        stream.write(lines if ends_cleanly else b"\n" + lines)
        stream.flush()
        os.fsync(stream.fileno())


def _damaged(error: ValidationError, where: Where) -> SetupError:
    if any(problem["loc"] == ("format",) for problem in error.errors(include_input=False)):
        return SetupError("this label has a format from a newer gate", "Upgrade gate.", where)
    fix = "Repair or delete the line; a merge conflict is a common cause."
    return SetupError(f"this line is not a label ({first_problem(error)})", fix, where)


def _access(file: Path) -> AbstractContextManager[None]:
    return file_errors("cannot use this file", "Check its permissions and the space on the disk.", file)
