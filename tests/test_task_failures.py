"""Tasks that cannot start, outages of the app's provider, and runs that end badly."""

import socket
import subprocess
import time
from collections import Counter

import psutil
import pytest
from conftest import BIN

from gate.errors import SetupError
from gate.reports.triage import triage

ANY = [{"regex": "."}]


def cases(inputs):
    return [{"id": str(text), "input": str(text), "expected": str(text)} for text in inputs]


def free_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("cd . && nosuchcmd", "nosuchcmd: not found"),
        ("cd nowhere && cat", "nowhere"),
        ("python -S -m nosuchmod", "No module named nosuchmod"),
        ({"command": "python -S app.py", "protocol": "jsonl"}, "No module named 'not_installed'"),
        ({"python": "app:answer"}, "No module named 'not_installed'"),
    ],
)
def test_a_task_that_cannot_start_is_a_wrong_suite(project, task, cause):
    project.file("app.py", "import not_installed")
    with pytest.raises(SetupError, match=cause):
        project.run(cases(range(30)), task=task, scorers=ANY)


def test_a_command_that_is_missing_for_one_case_fails_that_case(project):
    task = {"command": 'read q; [ "$q" = a ] && exec nosuchcmd; echo $q', "concurrency": 1}
    assert [case.status for case in project.run(cases("ab"), task=task, scorers=ANY).cases] == [
        "fail",
        "pass",
    ]


def test_few_open_files_mean_fewer_calls_at_once(project):
    project.write(cases(range(60)), task={"command": "sleep 0.1; cat", "concurrency": 60}, scorers=["exact"])
    done = subprocess.run(
        f"ulimit -n 100; {BIN}/gate run", shell=True, cwd=project.folder, capture_output=True
    )
    assert (done.returncode, project.record()["verdict"]["passed"]) == (0, 60)


def test_killing_gate_ends_the_tasks_processes(project):
    daemon = "python -S -c 'import os, time; os.setsid(); time.sleep(60)'"
    project.write(
        cases("a"), task=f"({daemon} & echo $! > a); env -i sleep 60 & echo $$ $! > b; wait", scorers=ANY
    )
    files = [project.folder / name for name in "ab"]
    with subprocess.Popen([BIN / "gate", "run"], cwd=project.folder) as run:
        while run.poll() is None and not (files[1].exists() and files[1].read_text()):
            time.sleep(0.02)
        run.kill()
    pids = [int(pid) for file in files for pid in file.read_text().split()]
    deadline = time.monotonic() + 20
    while any(map(is_alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert [is_alive(pid) for pid in pids] == [False] * 3


def test_a_scorers_exception_is_named_in_every_report(project, gate):
    source = "def f(n):\n    return f(n - 1) + g(n) if n else 1 // int('not a number')\nf(40)"
    project.file("check.py", source)
    project.write([{"input": "q", "output": "x"}], scorers=[{"command": "python -S check.py"}])
    shown = [gate("run").stdout, *((project.out / name).read_text() for name in ("comment.md", "junit.xml"))]
    assert all("ValueError" in text and "invalid literal" in text for text in shown)


CLIENT_APP = """
import os, openai
client = openai.AsyncOpenAI(base_url=os.environ["PROVIDER"], api_key="k", max_retries=0)
async def ask(text, client=client):
    return await client.chat.completions.create(model="m", messages=[{"role": "user", "content": text}])
async def answer(text):
    if text == "own": raise ConnectionError("a bug of the app")
    if text == "keyless": openai.AsyncOpenAI()
    if text == "refused": await ask(text, client.with_options(base_url=os.environ["NOBODY"]))
    try:
        return await ask(text)
    except openai.APIError as error:
        if text == "503 wrapped": raise RuntimeError("the chain failed") from error
        if text == "503 mishandled": undefined_name
        raise
"""


@pytest.fixture
def provider(project, server, monkeypatch, short_waits):
    def answer(request):
        status = int(request.text[:3])
        if status == 200 or (request.text == "429 once" and request.seen):
            return {"choices": [{"message": {"role": "assistant", "content": request.text}}]}
        return status, {"error": {"message": f"request {time.monotonic_ns():x} of {request.text}"}}

    fake = server(answer)
    monkeypatch.setenv("PROVIDER", fake.url)
    monkeypatch.setenv("NOBODY", f"http://127.0.0.1:{free_port()}")
    project.file("app.py", CLIENT_APP)
    return fake


def test_the_providers_errors_leave_a_case_unjudged_and_the_apps_own_fail_it(project, provider):
    wanted = dict.fromkeys(["200", "429 once"], "pass") | dict.fromkeys(
        ["own", "400", "503 mishandled"], "fail"
    )
    wanted |= dict.fromkeys(["429", "500", "503 wrapped", "529", "401", "keyless", "refused"], "error")
    run = project.run(cases(wanted), task={"python": "app:answer"}, scorers=["exact"], confirm=False)
    assert {case.id: case.status for case in run.cases} == wanted
    tries = Counter(request.text for request in provider.requests)
    assert (tries["401"], tries["500"]) == (1, 3)


@pytest.mark.slow
@pytest.mark.parametrize("status", [401, 429, 503])
def test_an_outage_of_the_provider_is_one_cause(project, provider, status):
    run = project.run(cases(f"{status} {n}" for n in range(50)), task={"python": "app:answer"}, scorers=ANY)
    assert (run.exit_code, run.verdict.failed) == (3, 0)
    assert [cause.text for cause in triage(run).causes] == [run.stopped]


@pytest.mark.slow
def test_a_python_command_that_dies_of_its_providers_error_is_unjudged_too(project, provider):
    project.file("app.py", CLIENT_APP + "import asyncio; asyncio.run(answer(input()))")
    wanted = {"400": "fail", "503 mishandled": "fail", "401": "error"}
    run = project.run(cases(wanted), task="python app.py", scorers=["exact"], confirm=False)
    assert {case.id: case.status for case in run.cases} == wanted


def test_a_spent_quota_is_not_waited_for(project, server, monkeypatch, short_waits):
    fake = server(lambda request: (429, {"error": {"message": "Pay up.", "code": "insufficient_quota"}}))
    monkeypatch.setenv("PROVIDER", fake.url)
    project.file("app.py", CLIENT_APP)
    run = project.run(cases("a"), task={"python": "app:answer"}, scorers=ANY)
    assert (run.exit_code, len(fake.requests)) == (3, 1)


@pytest.mark.parametrize("status", [502, 504])
def test_a_gateways_error_is_an_outage(project, server, short_waits, status):
    service = server(lambda request: (status, f"ray {request.body['input']}"))
    run = project.run(cases(range(40)), task={"url": service.url}, scorers=ANY)
    assert (run.exit_code, run.verdict.failed, len(triage(run).causes)) == (3, 0, 1)


SERVICE = """
import os, sys
from http.server import BaseHTTPRequestHandler, HTTPServer
class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(str(os.getpid()).encode())
print("starting")
HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def test_gate_starts_a_service_and_ends_it(project):
    project.file("service.py", SERVICE)
    port = free_port()
    task = {"url": f"http://localhost:{port}", "start": f"python -S service.py {port}"}
    (case,) = project.run(cases("a"), task=task, scorers=ANY).cases
    assert (case.status, is_alive(int(case.output))) == ("pass", False)


def test_a_service_that_never_comes_up_is_a_wrong_suite(project, server, monkeypatch):
    monkeypatch.setattr("gate.tasks.server.SHORTEST_START_UP", 0.3)
    url = f"http://127.0.0.1:{free_port()}"
    for task, message in [
        ({"url": url, "start": "echo no database; exit 3"}, "exited with code 3:\nno database"),
        ({"url": url, "start": "echo loading; sleep 60", "timeout": 0.1}, "did not open port .*\nloading"),
        ({"url": server(str).url, "start": "sleep 60"}, "already in use"),
    ]:
        with pytest.raises(SetupError, match=message):
            project.run(cases("a"), task=task, scorers=ANY)
