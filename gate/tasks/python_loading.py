"""Finding the user's function, and making JSON of its result. Tasks and scorers both use it.

This file runs in the user's own Python, so it uses only the standard library of Python 3.8.
"""

from __future__ import annotations

import importlib.util
import inspect
import os
import sys
from typing import Any


class Missing(Exception):
    pass


def load(target: str) -> Any:
    module, _, attributes = target.rpartition(":")
    found = _import(module)
    for attribute in attributes.split("."):
        found = getattr(found, attribute, None)
    if not callable(found):
        raise Missing(f"`{module}` has no function `{attributes}`")
    return found


def _import(written: str) -> Any:
    folder, name = os.path.split(written[:-3]) if written.endswith(".py") else ("", written)
    file = os.path.abspath(os.path.join(folder, name + ".py"))
    if written.endswith(".py") and not os.path.isfile(file):
        raise Missing(f"there is no file `{written}`")
    loaded = getattr(sys.modules.get(name), "__file__", None)
    is_taken = name in sys.modules or name in getattr(sys, "stdlib_module_names", ()) or "." in name
    if os.path.isfile(file) and is_taken and loaded != file:
        # A file such as `token.py` gets another name, and leaves the standard library's module alone.
        sys.path.append(os.path.dirname(file))
        spec: Any = importlib.util.spec_from_file_location(f"{name.replace('.', '_')}_of_the_app", file)
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
        return sys.modules[spec.name]
    if folder:
        sys.path.insert(0, os.path.dirname(file))
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if (name + ".").startswith(f"{error.name}."):
            raise Missing(f"there is no module `{name}`") from None
        raise


def get_parameters(function: Any) -> list[inspect.Parameter]:
    """Leave the annotations unevaluated: from Python 3.14 they may name what only a type checker imports."""
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        options["annotation_format"] = Format.STRING
    return list(inspect.signature(function, **options).parameters.values())


def plain(value: Any) -> Any:
    """Pydantic models, numpy values, dates and dataclasses as JSON."""
    if type(value).__name__ in ("Decimal", "UUID") or isinstance(value, os.PathLike):
        return str(value)
    if hasattr(value, "response_gen"):  # LlamaIndex's streamed response
        return {"response": "".join(value.response_gen), "source_nodes": value.source_nodes}
    for method in ("model_dump", "tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__ if name[0] != "_"}
    if hasattr(value, "page_content"):
        return {name: getattr(value, name, None) for name in ("id", "page_content", "metadata")}
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=str)
    if hasattr(type(value), "__members__"):
        return value.value
    raise TypeError(f"the function returned a {type(value).__name__}, which is not text or JSON")
