"""`context: prompt`: what the app gave its model, as the context of its answer."""

from gate.dataset.case import Case
from gate.providers.request import content_text
from gate.tasks.reply import Step
from gate.tasks.spending import model_steps
from gate.text import as_text, is_chat, objects


def prompt_context(trace: list[Step] | None, case: Case) -> list[str] | None:
    """The instructions, passages and tool results. None if the trace holds no request.

    The user's words and the model's earlier replies are left out, or a claim could support itself.
    """
    turns = case.input if is_chat(case.input) else [{"role": "user", "content": case.input}]
    not_sources = [
        content_text(turn.get("content")) for turn in turns if turn["role"] in ("user", "assistant")
    ]
    passages: list[str] = []
    requests = [step for step in model_steps(trace) if objects(step.arguments, "messages")]
    for step in requests:
        for message in objects(step.arguments, "messages"):
            if message.get("role") != "assistant":
                text = content_text(message.get("content"))
                is_tools = message.get("role") in ("tool", "function")
                passages.append(text if is_tools else _without(text, not_sources))
        not_sources.append(as_text(step.result or ""))
    return list(dict.fromkeys(filter(None, map(str.strip, passages)))) if requests else None


def _without(text: str, parts: list[str]) -> str:
    for part in filter(None, map(str.strip, parts)):
        # A word or two, such as a topic that the model chose, may be part of a passage as well.
        if len(part.split()) > 2 or text.strip() == part:
            before, _, after = text.rpartition(part)
            text = before + after
    return text
