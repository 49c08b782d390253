"""A task that is an HTTP service."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field
from pydantic_core import to_json

from gate.dataset.case import Case
from gate.errors import SetupError
from gate.providers.address import check_url
from gate.providers.headers import retry_after
from gate.providers.retry import Retry
from gate.suite.schema import Suite
from gate.suite.types import Name, Text
from gate.suite.variables import expand, expand_headers
from gate.tasks import streams
from gate.tasks.answers import Form, read_reply
from gate.tasks.base import App, Launch, Occasion
from gate.tasks.callee import Callee
from gate.tasks.command import check_command, words_of
from gate.tasks.load import Answer
from gate.tasks.program_task import Close, ProgramTask
from gate.tasks.reply import OUTPUT_LIMIT, TOO_MUCH_OUTPUT, Reply, TaskFailed, TimedOut, read_json, read_text
from gate.tasks.server import Server
from gate.tasks.serving import serving
from gate.text import quote

if TYPE_CHECKING:
    import aiohttp

CONNECT_SECONDS = (
    0.5  # beyond the usual. A full queue drops a connection, which the system retries ever later
)
_UNAVAILABLE = (429, 502, 503, 504)
_JSON_LINES = ("ndjson", "jsonl", "json-lines", "stream+json")


class UrlTask(ProgramTask):
    """A service, which gets each case as a JSON POST."""

    labels_calls: ClassVar[bool] = False

    url: str = Field(pattern=r"^(https?://|\$)", description="It starts with http://, https:// or `${NAME}`.")
    headers: dict[str, Text] = Field(default={}, description="`${NAME}` is an environment variable.")
    body: dict[str, Any] | list[Any] | None = Field(
        default=None, description='The JSON to send, such as `{question: "{{ input }}"}`.'
    )
    start_command: Name | None = Field(
        default=None, alias="start", description="A command that starts the service. gate ends it too."
    )

    def reads_other_fields(self) -> bool:
        return True

    def starts_app(self) -> bool:
        return self.start_command is not None

    def app_paths(self) -> list[str]:
        return words_of(self.start_command or "")

    def check(self, suite: Suite, cases: list[Case]) -> None:
        self._address(suite)
        expand_headers(self.headers, suite.where("task", "headers"))
        if self.start_command:
            check_command(self.start_command, suite.folder, suite.where("task", "start"))
        body = self._body(suite)
        for case in cases if self.body is not None else ():
            body(case)

    async def open(self, launch: Launch, closers: list[Close]) -> App:
        suite = launch.suite
        url, body = self._address(suite), self._body(suite)
        service = Service(self, url, expand_headers(self.headers, suite.where("task", "headers")))
        service.is_stopped = launch.is_stopped
        if self.start_command:
            service.server = Server(self.start_command, url, suite.where("task", "start"))
            closers.append(service.server.close)
            await service.server.start(suite.folder, launch.variables, self.timeout)
        await service.start(launch.calls)
        closers.append(service.close)

        async def answer(case: Case, occasion: Occasion) -> Reply:
            (content, kind), seconds = await service.call(body(case), launch.time_limit(case))
            value, form = _parse(read_text(content), kind, self.output is not None)
            reply = read_reply(value, case, form, self.paths)
            reply.seconds = seconds
            return reply

        return answer

    def _address(self, suite: Suite) -> str:
        what, where = "the task's `url`", suite.where("task", "url")
        if "{{" in self.url:
            raise SetupError(f"{what} is not a template", "Send the case's fields in `body`.", where)
        url = expand(self.url, what, where)
        check_url(url, what, where, may_log_in="authorization" not in map(str.lower, self.headers))
        return url

    def _body(self, suite: Suite) -> Callable[[Case], Any]:
        if self.body is None:
            return Case.for_task
        from gate.tasks.templates import Template  # Jinja is slow to import

        where = suite.where("task", "body")
        template = Template(self.body, "the `body`", where, keeps_types=True)
        if not template.names:
            raise SetupError("the `body` uses no field of the case", 'Put "{{ input }}" in it.', where)
        return template.fill


def _parse(text: str, content_type: str, has_path: bool) -> tuple[Any, Form]:
    if content_type == "text/event-stream":
        events = streams.server_sent_events(text)
        # Many services send plain text or JSON lines under this type.
        if events or streams.has_event_fields(text):
            return events, "object"
    if any(name in content_type for name in _JSON_LINES):
        return streams.json_lines(text), "object"
    try:
        value = read_json(text)
    except TaskFailed:
        with suppress(TaskFailed):
            if (lines := streams.json_lines(text)) and all(isinstance(line.data, dict) for line in lines):
                return lines, "object"
        if not streams.stream_in(text) and ("json" in content_type or has_path):
            raise
        return text, "text"
    if isinstance(value, dict) and ("json" in content_type or "output" in value):
        return value, "object"
    return (value, "value") if "json" in content_type and value is not None else (text, "text")


class Service(Callee):
    files_per_call = 1
    _session: aiohttp.ClientSession

    def __init__(self, spec: UrlTask, url: str, headers: dict[str, str]) -> None:
        super().__init__(spec, "task")
        self._url, self._headers = url, {"content-type": "application/json"} | headers
        self._causes: dict[int, str] = {}
        self._open_calls, self._fastest_connection = 0, 0.0
        self.server: Server | None = None

    async def start(self, calls: int) -> None:
        import aiohttp

        async def connected(session: Any, trace: Any, details: Any) -> None:
            took = monotonic() - trace.trace_request_ctx["sent"]
            self._fastest_connection = min(self._fastest_connection or took, took)

        tracing = aiohttp.TraceConfig()
        tracing.on_connection_create_end.append(connected)
        # A connection and no cookies for each case: no state passes between cases, and a
        # dropped connection means that the app broke, not that an idle one was closed.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),
            trace_configs=[tracing],
            headers=self._headers,
        )

    async def close(self) -> None:
        await self._session.close()

    async def _call(self, value: Any) -> Answer:
        import aiohttp

        started = monotonic()
        try:
            with serving(self.server.child if self.server else None, shared=True):
                reply, body = await self.load.within(self.timeout, self._post(value))
        except aiohttp.ConnectionTimeoutError:
            raise Retry("no connection: the service accepts no more", "throttled") from None
        except aiohttp.ClientConnectorError as error:
            raise Retry((self.server and self.server.ending()) or f"no connection ({error})") from None
        except TimeoutError:
            raise TimedOut(f"timed out after {self.timeout:g} s") from None
        except aiohttp.ClientError as error:
            raise TaskFailed(f"dropped the connection: {error}") from None
        if reply.status < 300:
            return (body, reply.content_type), monotonic() - started
        problem = f"answered HTTP {reply.status}: {quote(body.decode(errors='replace'), 300)}"
        if reply.status not in _UNAVAILABLE:
            raise TaskFailed(problem)
        # The first body stands for all with its status, which differ in request ids and times.
        problem = self._causes.setdefault(reply.status, problem)
        raise Retry(problem, "throttled" if reply.status == 429 else "down", retry_after(reply.headers))

    async def _post(self, value: Any) -> tuple[aiohttp.ClientResponse, bytearray]:
        import aiohttp

        patience = CONNECT_SECONDS + 3 * self._fastest_connection if self._open_calls else None
        timeout = aiohttp.ClientTimeout(sock_connect=patience)
        body, context = bytearray(), {"sent": monotonic()}
        self._open_calls += 1
        try:
            async with self._session.post(
                self._url,
                data=to_json(value),
                allow_redirects=False,
                timeout=timeout,
                trace_request_ctx=context,
            ) as reply:
                async for chunk in reply.content.iter_any():
                    body += chunk
                    if len(body) > OUTPUT_LIMIT:
                        raise TaskFailed(TOO_MUCH_OUTPUT)
        finally:
            self._open_calls -= 1
        return reply, body
