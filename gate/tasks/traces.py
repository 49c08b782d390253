"""A trace, from a list of steps or from the chat messages of OpenAI, Anthropic or LangChain."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from gate.dataset.calls import read_call
from gate.dataset.chat import Message, read_chat
from gate.providers.request import content_text
from gate.tasks.reply import Step, TaskFailed, read_arguments
from gate.text import objects, text_at

REASONING = "reasoning"  # the name of the step that holds a model's reasoning


def read_trace(value: Any) -> list[Step] | None:
    if value is None:
        return None
    if messages := read_messages(value):
        return steps_of(messages)
    try:
        steps = _step_reader().validate_python(
            list(map(_named_step, value)) if isinstance(value, list) else value
        )
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, ("trace", *first["loc"])))
        raise TaskFailed(f"gave a trace that is not a list of calls (`{place}`: {first['msg']})") from None
    for step in steps:
        step.arguments = read_arguments(step.arguments)
    return steps


def read_messages(value: Any) -> list[Message] | None:
    """As `read_chat`, with the other fields of each message, and the items of OpenAI's Responses API."""
    items = value.get("messages", [value]) if isinstance(value, dict) else value
    if not isinstance(items, list) or not any(read_chat([item]) for item in items):
        return None
    items = list(map(_as_message, items))
    messages = read_chat(items)
    return messages and [item | message for item, message in zip(items, messages, strict=True)]


def steps_of(messages: list[Message]) -> list[Step]:
    """The reasoning and the tool calls that follow the user's last message."""
    steps: list[Step] = []
    by_id: dict[str, Step] = {}
    for message in messages:
        parts = objects(message, "content")
        results = [part for part in parts if part.get("type") == "tool_result"]
        if message["role"] in ("tool", "function"):
            results = [message]
        for result in results:
            if step := by_id.get(str(result.get("tool_call_id", result.get("tool_use_id")))):
                step.result = result.get("content")
        if message["role"] in ("user", "human") and not results:
            steps = []
        thoughts = [text_at(message, "reasoning_content"), *(text_at(part, "thinking") for part in parts)]
        steps += reasoning_steps("\n".join(filter(None, thoughts)))
        # LangChain lists Anthropic's calls in both places.
        calls = objects(message, "tool_calls") or [part for part in parts if part.get("type") == "tool_use"]
        for call in map(read_call, calls):
            step = Step(name=text_at(call, "name"), arguments=read_arguments(call.get("arguments")))
            steps.append(step)
            by_id[str(call.get("id"))] = step
    return steps


def last_answer(messages: list[Message]) -> str:
    """Empty if the assistant did not speak last."""
    last = messages[-1]
    if last["role"] not in ("assistant", "ai", "model"):
        return ""
    content = last.get("content")
    if isinstance(content, list):
        return "".join(part if isinstance(part, str) else text_at(part, "text") for part in content)
    return content_text(content) or text_at(last, "refusal")


def reasoning_steps(reasoning: str) -> list[Step]:
    return [Step(type="model", name=REASONING, result=reasoning)] if reasoning else []


@cache
def _step_reader() -> TypeAdapter[list[Step]]:
    return TypeAdapter(list[Step])


def _named_step(written: Any) -> dict[str, Any]:
    match written:
        case [{"tool": name, "tool_input": arguments}, result]:  # one of LangChain's `intermediate_steps`
            return {"name": name, "arguments": arguments, "result": result}
    return read_call(written)


def _as_message(item: Any) -> Any:
    match item:
        case {"type": "function_call"}:
            return {"role": "assistant", "tool_calls": [item | {"id": item.get("call_id")}]}
        case {"type": "function_call_output"}:
            return {"role": "tool", "tool_call_id": item.get("call_id"), "content": item.get("output")}
        case {"type": "reasoning"}:
            thought = content_text(objects(item, "content") or objects(item, "summary"))
            return {"role": "assistant", "content": None, "reasoning_content": thought}
    return item
