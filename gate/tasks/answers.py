"""Finds the answer in whatever a task gave, and sets its context, trace and reasoning apart."""

from typing import Any, Literal, NamedTuple

from gate.dataset.case import Case
from gate.dataset.passages import read_passages
from gate.errors import Unavailable
from gate.providers.completion import Completion
from gate.providers.formats.base import format_of_reply
from gate.providers.reasoning import split_reasoning
from gate.suite.field_names import FIELDS
from gate.suite.paths import at_path, path_steps
from gate.tasks import streams
from gate.tasks.reply import Reply, Step, TaskFailed, json_in, read_arguments, well_formed
from gate.tasks.traces import last_answer, read_messages, read_trace, reasoning_steps, steps_of
from gate.text import as_text, dig, quote, text_at

_ANSWER_KEYS = ("output", "answer", "result", "response", "output_text", "generation", "text")
_RETRIEVED_KEYS = (*FIELDS["context"], "source_documents", "sourceDocuments", "source_nodes")
_CITED_KEYS = ("sources", "documents")
_TRACE_KEYS = (*FIELDS["trace"], "intermediate_steps")
_ECHO_KEYS = ("input", "query", "question")  # LangChain's chains return their input beside the answer
_ERROR_KEYS = {"error", "code", "detail", "details", "message", "status", "status_code", "type", "traceback"}

# text: printed or recorded. value: returned by a function. object: has to be a reply object.
Form = Literal["text", "value", "object"]


class Paths(NamedTuple):
    output: str | None = None
    context: str | None = None


NO_PATHS = Paths()


def read_reply(value: Any, case: Case, form: Form, paths: Paths = NO_PATHS) -> Reply:
    """Raises TaskFailed for a reply that holds an error or no answer."""
    if isinstance(value, str):
        value = streams.stream_in(value) or value
    if isinstance(value, streams.Stream):
        found = streams.collect(value, paths.context) if paths.context else None
        whole = streams.provider_reply(value) or streams.join(value, paths.output)
        reply = _read(well_formed(whole), case, "object", None, is_foreign=True)
    else:
        parsed = json_in(value) if isinstance(value, str) and (form == "text" or any(paths)) else value
        parsed = well_formed(parsed)
        found = _passages_at(parsed, paths.context) if paths.context else None
        if paths.output or form == "object" or _is_wrapped(parsed, case, form, paths):
            reply = _read(parsed, case, form, paths.output, is_foreign=bool(paths.output))
        else:
            reply = Reply(output=as_text(well_formed(value)))
    if paths.context and found is None:
        raise TaskFailed(f"gave nothing at {quote(paths.context)}, the path of its `context`")
    if paths.context:
        reply.context, reply.sources = read_passages(well_formed(found))
    reply.output, reasoning = split_reasoning(reply.output)
    return _with_reasoning(reply, reasoning)


def holds_an_answer(fields: dict[str, Any], paths: Paths) -> bool:
    """A line of a JSON log does not."""
    if fields.get("error") and fields.keys() <= {"id", *_ERROR_KEYS, *_ANSWER_KEYS}:
        return True
    if paths.output:
        return at_path(fields, paths.output) is not None
    return bool(fields.keys() & _ANSWER_KEYS or _messages(fields) or _completion(fields))


def read_completion(completion: Completion) -> Reply:
    if completion.finish in ("blocked", "failed"):
        raise Unavailable(f"the task's model gave no whole reply ({completion.finish_reason})")
    output, cut_off = completion.text or completion.refusal or "", completion.finish == "length"
    if cut_off and not (output or completion.tool_calls):
        raise TaskFailed("was cut off at its token limit before it gave any answer")
    tools = [Step(name=name, arguments=read_arguments(written)) for name, written in completion.tool_calls]
    return Reply(output=output, trace=reasoning_steps(completion.reasoning) + tools, cut_off=cut_off)


def _is_wrapped(value: Any, case: Case, form: Form, paths: Paths) -> bool:
    """Whether JSON holds the answer among other things. If not, it is itself the answer."""
    if not isinstance(value, dict):
        return isinstance(value, list) and bool(_messages(value))
    if _messages(value) or _completion(value):
        return True
    if value.get("error") and all(name in _ERROR_KEYS or not held for name, held in value.items()):
        return True
    has_answer = not value.keys().isdisjoint(_ANSWER_KEYS)
    if form == "text":
        return has_answer and not value.keys().isdisjoint(_RETRIEVED_KEYS)
    if paths.context or not value.keys().isdisjoint(("output", "trace", *_RETRIEVED_KEYS)):
        return True
    echoes = case.input is not None and any(value.get(name) == case.input for name in _ECHO_KEYS)
    has_more = value.get("error") or not value.keys().isdisjoint((*_CITED_KEYS, *_TRACE_KEYS))
    return has_answer and bool(echoes or has_more)


def _read(value: Any, case: Case, form: Form, path: str | None, is_foreign: bool) -> Reply:
    """`is_foreign`: it was not written for gate, so its `context` may be a session and its `trace` an id."""
    fields = value if isinstance(value, dict) else {}
    if fields.get("error"):
        return _expected_error(fields, case)
    completion = _completion(value)
    if completion and not (path and at_path(value, path) not in (None, completion.text)):
        return read_completion(completion)
    keys = [key for key in _ANSWER_KEYS if fields.get(key) is not None]
    answer = at_path(value, path) if path else fields[keys[0]] if keys else None
    if messages := _messages(value if answer is None and not path else answer):
        reply = Reply(output=last_answer(messages), trace=steps_of(messages))
        reply.cut_off = dig(messages, -1, "response_metadata", "finish_reason") == "length"
    elif answer is not None:
        beside = _messages(fields.get("messages"))
        reply = Reply(output=as_text(answer), trace=steps_of(beside) if beside else None)
    elif not path and fields.get("trace") and fields.keys() <= {"id", "output", "context", "trace"}:
        reply = Reply(output="")  # the app only called tools
    elif path:
        raise TaskFailed(f"answered {quote(as_text(value), 200)}, with nothing at {quote(path)}")
    else:
        advice = "" if form == "text" else ". Set the task's `output` to the answer's path"
        raise TaskFailed(f"answered {quote(as_text(value), 200)}, not an object with an `output`{advice}")
    if completion:
        reply.cut_off = read_completion(completion).cut_off
    context = _first(fields, _RETRIEVED_KEYS, list | str if is_foreign else object)
    if context is None and case.context is None:  # these may be mere citations, so the dataset's context wins
        context = _first(fields, _CITED_KEYS, list)
    if context is not None and dig(context, 0, kind=int) is None:  # Ollama's `context` holds token numbers
        reply.context, reply.sources = read_passages(context)
    if (trace := _first(fields, _TRACE_KEYS, list if is_foreign else object)) is not None:
        reply.trace = read_trace(trace)
    used = {*(path_steps(path) if path else keys[:1]), *FIELDS["context"], *FIELDS["trace"]}
    reply.extra = {name: held for name, held in fields.items() if name not in used}
    return _with_reasoning(reply, text_at(fields, "reasoning") or text_at(fields, "reasoning_content"))


def _passages_at(value: Any, path: str) -> Any:
    """None where the path leads nowhere. A null at its end means that nothing was retrieved."""
    *way, last = path_steps(path)
    holder, found = at_path(value, way), at_path(value, path)
    return [] if found is None and isinstance(holder, dict) and last in holder else found


def _expected_error(fields: dict[str, Any], case: Case) -> Reply:
    """A case may test that the app reports an error."""
    error = fields["error"]
    reason = text_at(error, "message") or (text_at(fields, "message") if error is True else "")
    reason = reason or as_text(fields if error is True else error)
    for expected in case.expected or ():
        if json_in(expected) in (fields, error):
            return Reply(output=expected)
        if expected.strip().casefold() == reason.strip().casefold():
            return Reply(output=reason)
    raise TaskFailed(f"reported an error: {quote(reason, 500)}")


def _messages(value: Any) -> list[dict[str, Any]] | None:
    """A record such as {role: user, content: ...} may be a structured answer, so the assistant must speak."""
    messages = read_messages(value) or []
    return messages if any(message["role"] in ("assistant", "ai", "model") for message in messages) else None


def _completion(value: Any) -> Completion | None:
    """A provider's reply that the app passed on whole."""
    wire = format_of_reply(value)
    return wire.read_reply(value) if wire else None


def _first(fields: dict[str, Any], names: tuple[str, ...], kind: Any) -> Any:
    return next((held for name in names if (held := dig(fields, name, kind=kind)) is not None), None)


def _with_reasoning(reply: Reply, reasoning: str) -> Reply:
    if reasoning:
        reply.trace = [*(reply.trace or ()), *reasoning_steps(reasoning)]
    return reply
