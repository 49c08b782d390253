"""The suite's `replay` and `max_increase`."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gate.suite.model_spec import Price
from gate.suite.types import Strict, as_list

_PERCENTAGE = r"^\s*\+?([0-9]{1,9}(?:\.[0-9]+)?)\s*%\s*$"
_Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class ReplaySpec(Strict):
    """Replay, for an app that needs more than `replay: true`."""

    env: Annotated[
        list[_Variable], BeforeValidator(as_list, json_schema_input_type=_Variable | list[_Variable])
    ] = Field(default=[], description="More variables that hold a model's base URL.")
    prices: dict[str, Price] = Field(default={}, description="By model, where gate knows no price.")


def _switch(written: Any) -> Any:
    if not isinstance(written, bool | dict | None):
        raise ValueError("should be `true`, `false` or a mapping such as `{env: [MY_GATEWAY_URL]}`")
    return {} if written is True else None if written is False else written


def _share(written: Any) -> float:
    """A bare number above 1 could be a percentage or a factor."""
    if found := re.match(_PERCENTAGE, str(written)):
        return float(found[1]) / 100
    if isinstance(written, int | float) and not isinstance(written, bool) and 0 <= written < 1:
        return written
    raise ValueError("should be a percentage, such as 25%")


Replay = Annotated[
    ReplaySpec | None, BeforeValidator(_switch, json_schema_input_type=bool | ReplaySpec | None)
]
_Written = Annotated[str, Field(pattern=_PERCENTAGE)] | Annotated[float, Field(ge=0, lt=1)]
_Increase = Annotated[float, BeforeValidator(_share, json_schema_input_type=_Written)]


class MaxIncrease(Strict):
    """How much more the app may use than in the baseline."""

    tokens: _Increase | None = Field(default=None, description="For an average answer, such as 25%.")
    cost: _Increase | None = Field(default=None, description="For an average answer, such as 25%.")
    latency: _Increase | None = Field(default=None, description="At the 95th percentile, such as 25%.")
