"""The forms of task, and how one is written in a suite."""

from pkgutil import resolve_name

from gate.errors import SetupError
from gate.suite.schema import Suite
from gate.suite.validation import unknown_key, validate
from gate.tasks.base import Task
from gate.tasks.recorded import RecordedOutputs

# By the option that selects it, each form's module and class. A run imports only its own.
TASKS = {
    "command": "command:CommandTask",
    "python": "function:PythonTask",
    "url": "service:UrlTask",
    "model": "model:ModelTask",
}


def task_class(form: str) -> type[Task]:
    found: type[Task] = resolve_name(f"gate.tasks.{TASKS[form]}")
    return found


def build_task(suite: Suite) -> Task:
    written, where = suite.task, suite.where("task")
    if written is None:
        return RecordedOutputs()
    if isinstance(written, list):
        raise SetupError("`task` is a list", "Write the command on one line: `task: python app.py`.", where)
    if not isinstance(written, dict):
        return validate(task_class("command"), {"command": written}, where)
    forms = [key for key in written if key in TASKS]
    if len(forms) == 1:
        return validate(task_class(forms[0]), written, where)
    if forms:
        cause = f"a task cannot have both `{forms[0]}` and `{forms[1]}`"
        raise SetupError(cause, "Keep one of the two.", suite.where("task", forms[1]))
    classes = map(task_class, TASKS)
    valid = {field.alias or name for task in classes for name, field in task.model_fields.items()}
    for key in written:
        if key not in valid:
            raise unknown_key(key, valid, suite.where("task", key))
    raise SetupError("this task has nothing to run", f"Give it one of `{'`, `'.join(TASKS)}`.", where)
