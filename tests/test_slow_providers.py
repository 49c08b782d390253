"""Slow, rate-limited and dead providers, through the command, on a fake clock."""

import json
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def run(gate, project):
    def against(provider, count):
        log = project.folder / "calls.json"
        cases = [{"id": str(n), "input": f"q{n}", "expected": "a", "output": "b"} for n in range(count)]
        with socket.socket() as reserved:  # its port refuses a connection that the fake does not intercept
            reserved.bind(("127.0.0.1", 0))
            judge = {"model": "gpt-6-luna", "base_url": f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"}
            project.write(cases, judge=judge, scorers=["factuality"], threshold="100%")
            install = f"install({provider!r}, {str(log)!r})"
            project.file("sitecustomize.py", f"from slow_providers import install\n{install}")
            path = {"PYTHONPATH": f"{project.folder}:{Path(__file__).parent}"}
            done = gate("run", env=path)
        assert "Traceback" not in done.stderr
        result = SimpleNamespace(code=done.returncode, record=project.record(), **json.loads(log.read_text()))
        result.refused = sum(call["status"] in (402, 429) for call in result.calls)
        return result

    return against


def test_a_reasoning_model_is_waited_for(run):
    result = run("reasoning", 100)
    assert (result.code, len(result.calls)) == (0, 100)


def test_a_few_slow_replies_are_waited_for_and_their_copies_are_billed(run):
    result = run("slow_tail", 100)
    assert result.code == 0
    assert 100 < len(result.calls) == result.record["usage"]["calls"] < 112
    assert result.seconds < 70


@pytest.mark.parametrize(
    ("provider", "count", "most_refused", "most_seconds"),
    [
        ("azure", 40, 60, 70),
        ("gemini", 200, 150, 900),
        ("bedrock", 100, 250, 220),
        ("openrouter", 60, 90, 70),
    ],
)
def test_a_rate_limit_loses_no_case(run, provider, count, most_refused, most_seconds):
    result = run(provider, count)
    assert result.code == 0
    assert 0 < result.refused <= most_refused
    assert result.seconds < most_seconds


@pytest.mark.parametrize(
    ("provider", "count"),
    [("always_500", 200), ("always_429", 200), ("always_retry_after", 200), ("always_retry_delay", 1)],
)
def test_an_endpoint_that_refuses_or_errors_ends_the_run_within_a_minute(run, provider, count):
    result = run(provider, count)
    assert (result.code, result.seconds < 60) == (3, True)


def test_an_endpoint_that_falls_silent_is_waited_for_once(run):
    result = run("falls_silent", 300)
    assert (result.code, result.seconds < 610) == (3, True)


def test_an_endpoint_that_never_answers_is_waited_for_once(run):
    result = run("hangs", 3)
    assert (result.code, len(result.calls), result.record["usage"]["calls"]) == (3, 3, 3)
    assert 600 <= result.seconds < 605
