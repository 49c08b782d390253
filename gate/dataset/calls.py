"""A model call or tool call under gate's names, from those of DeepEval, Ragas, OpenAI and Anthropic."""

from typing import Any

_NAMES = {
    "type": ("kind",),
    "name": ("tool", "tool_name", "model"),
    "arguments": ("args", "input", "parameters", "input_parameters", "inputParameters"),
    "result": ("output",),
    "input_tokens": ("prompt_tokens",),
    "output_tokens": ("completion_tokens",),
}
_RENAMED = {other: name for name, others in _NAMES.items() for other in others}
_TYPES = {
    **dict.fromkeys(("tool", "tool_call", "tool_use", "function", "function_call", "mcp"), "tool"),
    **dict.fromkeys(("model", "model_call", "llm", "llm_call"), "model"),
}


def read_call(written: Any) -> dict[str, Any]:
    """A name alone is a tool call. Keys that gate does not know are kept."""
    fields = written if isinstance(written, dict) else {"name": written}
    if isinstance(fields.get("function"), dict):
        fields = {key: value for key, value in fields.items() if key != "function"} | fields["function"]
    call = {
        _RENAMED.get(key, key): value
        for key, value in fields.items()
        if value is not None and fields.get(_RENAMED.get(key)) is None
    }
    kind = call.get("type", "model" if "model" in fields else "tool")
    return call | {"type": _TYPES.get(str(kind).lower(), kind)}
