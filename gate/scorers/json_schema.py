from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator
from pydantic_core import from_json

from gate.dataset.case import Case
from gate.errors import SetupError, Unavailable, Where
from gate.scorers.base import Subject
from gate.scorers.measure import Measure
from gate.suite.schema import Suite
from gate.text import dig, quote


class JsonSchema(Measure):
    """Is the output JSON that fits a schema? With no schema, any JSON passes."""

    kind: ClassVar[str] = "json_schema"
    main_option: ClassVar[str | None] = "schema"
    inline_keys: ClassVar[tuple[str, ...]] = ("file", "type", "properties", "required", "$schema")

    definition: dict[str, Any] | str = Field(
        {}, alias="schema", description="A JSON Schema, or the path of a JSON file that holds one."
    )

    @model_validator(mode="before")
    @classmethod
    def _schema_in_any_place(cls, options: dict[str, Any]) -> dict[str, Any]:
        if "schema" not in options and options.keys() & cls.inline_keys:
            own = {key: options[key] for key in options.keys() & cls.model_fields.keys()}
            return own | {"schema": {key: value for key, value in options.items() if key not in own}}
        return options

    @property
    def file(self) -> str | None:
        if isinstance(self.definition, str):
            return self.definition
        return str(self.definition["file"]) if self.definition.keys() == {"file"} else None

    def privilege(self) -> str | None:
        return None if self.file is None else "read a file"

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        schema: Any = self.definition
        if self.file is not None:
            try:
                schema = from_json((suite.folder / self.file).read_text("utf-8-sig"))
            except (OSError, ValueError) as error:
                fix = "Give a JSON file, by its path from the suite's folder."
                raise SetupError(f"cannot read the schema {quote(self.file)}: {error}", fix, where) from None
        for wrapper in ("json_schema", "schema"):  # as OpenAI's `response_format` holds it
            schema = dig(schema, wrapper, kind=dict) or schema
        if not isinstance(schema, dict):
            raise SetupError(
                "the schema is not a JSON object", 'Write one such as {"type": "object"}.', where
            )
        return self.changed(definition=schema)

    @cached_property
    def _validator(self) -> Any:
        from jsonschema import Draft202012Validator, SchemaError, validators
        from referencing import Registry

        schema: Any = self.definition
        kind = validators.validator_for(schema, default=Draft202012Validator)
        try:
            kind.check_schema(schema)
        except SchemaError as error:
            raise ValueError(f"the schema is not valid at {error.json_path}: {error.message}") from None
        for mistake in _ignored_keys(schema, kind):
            raise ValueError(mistake)
        # An empty registry, so that a `$ref` is never fetched from the network.
        return kind(schema, registry=Registry(), format_checker=kind.FORMAT_CHECKER)

    def check(self, case: Case) -> None:
        _ = self._validator

    def is_slow(self, subject: Subject) -> bool:
        return len(subject.output) > 10_000

    def measure(self, subject: Subject) -> tuple[float, str]:
        from referencing.exceptions import Unresolvable

        try:
            value = from_json(subject.output, allow_inf_nan=False)
        except ValueError as error:
            return 0, f"The output is not JSON: {error}."
        try:
            problem = next(self._validator.iter_errors(value), None)
        except (Unresolvable, RecursionError) as error:
            raise Unavailable(
                f"a `$ref` in the schema cannot be followed: {quote(str(error), 200)}"
            ) from None
        if problem is None:
            return 1, "The output fits the schema."
        return 0, f"At {quote(problem.json_path)}: {quote(problem.message, 300)}"


def _ignored_keys(schema: dict[str, Any], validator: Any) -> Iterator[str]:
    """JSON Schema ignores keys that it does not know, so a slip would pass every output."""
    from difflib import get_close_matches

    from referencing.jsonschema import specification_with

    known = {*validator.VALIDATORS, "minContains", "maxContains", "then", "else"}
    specification = specification_with(validator.META_SCHEMA["$schema"])
    parts: list[Any] = [schema]
    for part in parts:
        if isinstance(part, dict):
            parts.extend(specification.subresources_of(part))
            for key in part.keys() - known - {"id", "$id", "$defs", "exclusiveMinimum", "exclusiveMaximum"}:
                for meant in get_close_matches(key, known, n=1, cutoff=0.85):
                    yield f"the schema's key {quote(key)} checks nothing. Did you mean `{meant}`?"
    if schema and known.isdisjoint(schema):
        yield "the schema checks nothing. Put its fields under `properties`."
