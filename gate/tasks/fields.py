"""Why a task cannot have a field that it names."""

from gate.dataset.case import Case
from gate.errors import suggest
from gate.suite.field_names import FIELD_BY_NAME, fold
from gate.text import quote


def unknown_field(name: str, case: Case) -> tuple[str, str]:
    """The cause and the fix."""
    field, fields = FIELD_BY_NAME.get(fold(name)), case.for_task()
    if field in fields:
        return f"tasks get {quote(name)} under another name", f"Write `{field}`."
    if name == "conversation_id":
        cause = f"case {quote(case.id)} has no `conversation_id`, which comes with `turns`"
        return cause, "Write its input as a conversation of one turn: `turns: [TEXT]`."
    if name in case.withheld or field not in (None, "input", "context", "tags"):
        cause = f"{quote(name)} is withheld from tasks, so that none can see the right answer"
        return cause, "Take it out, or rename the field if it is meant for the task."
    return f"case {quote(case.id)} has no field {quote(name)}", suggest(name, fields)
