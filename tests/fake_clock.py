"""An event loop whose time jumps to the next timer when it is idle, so minutes of waiting take no time."""

import asyncio
import selectors


class _Selector(selectors.DefaultSelector):
    now = 1000.0

    def select(self, timeout=None):
        if timeout is None:
            return super().select(None)
        events = super().select(0)
        self.now += 1e-6 if events else timeout + 1e-6
        return events


class FakeTimeLoop(asyncio.SelectorEventLoop):
    """Never reads the real clock, so the machine's load cannot change a result.

    The loop cannot detect work in another process or in the kernel's TCP stack. A test's server must run on
    it, behind a `socket.socketpair()`, whose bytes are readable as soon as they are sent.
    """

    def __init__(self):
        self.clock = _Selector()
        super().__init__(self.clock)

    def time(self):
        return self.clock.now

    def run_in_executor(self, executor, function, *arguments):
        """Call `function` inline. While a thread ran it, the loop would be idle and its time would jump."""

        async def call_function():
            return function(*arguments)

        return self.create_task(call_function())
