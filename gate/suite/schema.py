"""The keys of a suite file. The descriptions go into the editor schema."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gate.errors import Where
from gate.suite.field_names import FIELDS
from gate.suite.model_spec import ModelSpec
from gate.suite.replay_spec import MaxIncrease, Replay, ReplaySpec
from gate.suite.types import (
    NUMERIC,
    Dollars,
    Name,
    Strict,
    Text,
    as_list,
    read_later,
)
from gate.suite.values import locate


def _as_panel(written: Any) -> Any:
    if written == []:
        raise ValueError("this panel has no judges")
    return [member if isinstance(member, dict) else {"model": member} for member in as_list(written) or ()]


_Judge = Name | ModelSpec
Judges = Annotated[
    list[ModelSpec],
    BeforeValidator(
        _as_panel, json_schema_input_type=_Judge | Annotated[list[_Judge], Field(min_length=1)] | None
    ),
]
_Rate = (
    Annotated[float, Field(ge=0, le=100)]
    | Annotated[str, Field(pattern=r"^\s*(100(\.0*)?|[0-9]{1,2}(\.[0-9]*)?|\.[0-9]+)\s*%?\s*$")]
)


class DatasetFile(Strict):
    """A file of cases, and how to read it."""

    path: Name = Field(description="A path or glob, relative to the suite file.")
    columns: dict[str, Name] = Field(
        default={},
        description="Your column for each of gate's fields.",
        json_schema_extra={"propertyNames": {"enum": [*FIELDS]}},
    )
    sheet: Name | None = Field(default=None, description="A workbook's sheet; the first if unset.")
    encoding: Name = Field(default="utf-8", description="A text file's encoding, such as cp1252.")


class SuiteKeys(Strict):
    """A gate suite: cases, the task that answers them, and the rules that the answers must meet."""

    name: Text | None = Field(default=None, description="A title for the reports.")
    dataset: Any = Field(description="A path, a glob, a list of those, or a list of cases.")
    task: Any = Field(default=None, description="The app. Leave it out to score recorded outputs.")
    judge: Judges = Field(default=[], description="A model, `local`, or a list that decides by majority.")
    scorers: Any = Field(default=None, description="What each case must pass.")
    threshold: Annotated[Any, read_later(_Rate)] = Field(
        default="90%", description="The pass rate to reach: 90%, 0.9 or 90."
    )
    thresholds: dict[str, Annotated[Text, read_later(_Rate)]] | None = Field(
        default=None, description="Pass rates by tag."
    )
    max_regressions: Annotated[int, Field(ge=0), NUMERIC] | None = Field(
        default=None, description="Most cases that may newly fail against the baseline."
    )
    repeats: Annotated[int, Field(ge=1), NUMERIC] = Field(
        default=1, description="Runs of the task for each case, which passes on a strict majority."
    )
    confirm: bool = Field(default=True, description="Put a single judge's failing verdict to a vote.")
    max_cost: Dollars | None = Field(default=None, description="US dollars after which no call is started.")
    replay: Replay = Field(
        default=None, description="Record the app's model calls, and replay unchanged ones."
    )
    max_increase: MaxIncrease | None = Field(
        default=None, description="Limits on the growth of the app's tokens, cost and latency."
    )
    review_below: Annotated[float, Field(ge=0, le=1), NUMERIC] = Field(
        default=0.6, description="A score with less confidence than this needs a look."
    )


@dataclass(slots=True)
class ScorerEntry:
    """A scorer as written. `gate.scorers.registry` knows the names and checks the options."""

    written: Any  # "name", or a mapping such as {"name": {options}}
    where: Where


@dataclass(kw_only=True)
class Suite:
    """A suite file, checked and with its shorthands spelled out."""

    file: Path
    name: str  # the file's stem when none is written
    dataset: Any  # read through `gate.dataset.loader.load_cases`
    task: Any = None  # read through `gate.tasks.registry.build_task`
    judge: list[ModelSpec] = field(default_factory=list)  # more than one is a panel
    scorers: list[ScorerEntry] = field(default_factory=list)
    threshold: Fraction = Fraction(9, 10)
    thresholds: dict[str, Fraction] = field(default_factory=dict)
    max_regressions: int | None = None
    repeats: int = 1
    confirm: bool = True
    max_cost: float | None = None
    replay: ReplaySpec | None = None
    max_increase: dict[str, float] = field(default_factory=dict)  # by measure; 0.25 is 25%
    review_below: float = 0.6  # a score with less confidence "needs a look"
    written: Any = field(default=None, repr=False, compare=False)  # the file's keys, with their lines

    @property
    def folder(self) -> Path:
        return self.file.parent

    def where(self, *keys: str | int) -> Where:
        """The line of a key, such as where("thresholds", "billing"), for an error message."""
        return locate(self.written, Where(str(self.file)), *keys)


def scorer_entries(written: Any, where: Where) -> list[ScorerEntry]:
    """A `scorers` key, of a suite or a case. One scorer needs no list around it."""
    if isinstance(written, list):
        return [ScorerEntry(entry, locate(written, where, index)) for index, entry in enumerate(written)]
    return [] if written is None else [ScorerEntry(written, where)]
