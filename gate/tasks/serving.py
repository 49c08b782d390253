"""Tells the replay proxy which process is working on the current attempt."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

from gate.tasks.child import Child

Observer = Callable[[Child, bool], AbstractContextManager[None]]

observer: ContextVar[Observer | None] = ContextVar("observer", default=None)


def serving(child: Child | None, shared: bool = False) -> AbstractContextManager[None]:
    """Put this around each try at a call. `shared`: the process may have other cases at the same time."""
    observe = observer.get()
    return observe(child, shared) if observe and child else nullcontext()
