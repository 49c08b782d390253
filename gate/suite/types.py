"""The value types and base class that every part of a suite file is declared with."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from gate.suite.values import as_json, as_typed


def _refuse_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def as_list(value: Any) -> Any:
    return value if value is None or isinstance(value, list) else [value]


def read_later(form: Any) -> BeforeValidator:
    """For a key that stays as written, with its lines, until its own reader checks it. Editors see `form`."""
    return BeforeValidator(lambda value: value, json_schema_input_type=form)


_AS_TYPED = BeforeValidator(as_typed)
NUMERIC = BeforeValidator(_refuse_bool)

Text = Annotated[str, BeforeValidator(as_typed, json_schema_input_type=str | float | bool)]
"""Text exactly as typed, even where it looks like a number or a boolean: `1.10`, `007`, `true`."""

Texts = Annotated[list[Text], BeforeValidator(as_list, json_schema_input_type=Text | list[Text])]
Name = Annotated[str, Field(min_length=1), _AS_TYPED]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False), NUMERIC]
Concurrency = Annotated[int, Field(ge=1, le=4096), NUMERIC]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False), NUMERIC]


class Strict(BaseModel):
    """Unknown keys are errors. Validators are built on first use, to keep start-up short."""

    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    @field_validator("*")
    @classmethod
    def _plain_json(cls, value: Any, info: ValidationInfo) -> Any:
        """A field typed Any stays as written, with its lines, for whoever reads its shorthands."""
        return value if cls.model_fields[str(info.field_name)].annotation is Any else as_json(value)
