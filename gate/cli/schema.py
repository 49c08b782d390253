"""A JSON Schema of the suite file, for completion and checks in an editor. It is built from the classes."""

import json
from functools import reduce
from operator import or_
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from gate.scorers.base import Scorer
from gate.scorers.registry import SCORERS, scorer_class
from gate.suite.field_names import DESCRIPTIONS
from gate.suite.schema import DatasetFile, SuiteKeys
from gate.suite.types import Name, Text
from gate.tasks.registry import TASKS, task_class

Schema = dict[str, Any]


class ScorerEntry(BaseModel):
    """Stands for an item of `scorers`, whose forms come from the scorers' classes."""


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_text() -> str:
    scorers = list[ScorerEntry] | ScorerEntry | None
    fields: Schema = {
        name: (scorers if name == "scorers" else Any, Field(None, description=text))
        for name, text in DESCRIPTIONS.items()
    }
    case: Any = create_model("Case", __doc__="Other fields are kept for the task.", **fields)
    forms: Schema = {
        "dataset": Name | DatasetFile | Annotated[list[Name | DatasetFile | case], Field(min_length=1)],
        "task": reduce(or_, map(task_class, TASKS), Text | None),
        "scorers": scorers,
    }
    typed: Schema = {key: (form, SuiteKeys.model_fields[key]) for key, form in forms.items()}
    suite = create_model("GateSuite", __base__=SuiteKeys, __doc__=SuiteKeys.__doc__, **typed)
    classes = list(map(scorer_class, SCORERS))
    models: list[Any] = [(model, "validation") for model in (suite, *classes)]
    defined = models_json_schema(models, schema_generator=_Untitled, union_format="primitive_type_array")[1][
        "$defs"
    ]
    defined["ScorerEntry"] = {"anyOf": [form for scorer in classes for form in _forms(scorer, defined)]}
    root = defined.pop("GateSuite")
    return json.dumps({"$schema": _Untitled.schema_dialect, **root, "$defs": defined}, indent=1) + "\n"


def _forms(scorer: type[Scorer], defined: Schema) -> list[Schema]:
    """`- kind`, `- kind: {options}` and `- kind: main option`, the last two with any options beside them."""
    kind, own, path = scorer.kind, defined[scorer.__name__], f"#/$defs/{scorer.__name__}"
    needs_options = own.pop("required", None)  # they may stand beside the name instead
    options = {name: {"$ref": f"{path}/properties/{name}"} for name in own["properties"]}
    values: list[Schema] = [{"$ref": path}, {"type": "null"}]
    if scorer.main_option:
        values.append(options[scorer.main_option] | {"not": {"type": "object"}})
    values += [{"type": "object", "required": [key]} for key in scorer.inline_keys]
    described = {"description": scorer.__doc__}
    mapping = own | {"required": [kind], "properties": options | {kind: described | {"anyOf": values}}}
    return [mapping] if needs_options else [described | {"const": kind}, mapping]
