"""How fast calls go out and how long they are waited for, against scripted servers on a fake clock."""

import asyncio
import json
import sys
import time
from types import SimpleNamespace

import httpx2
import pytest
from fake_clock import FakeTimeLoop
from fakes import completion

from gate.providers.client import ModelClient
from gate.providers.meter import Meter
from gate.providers.request import Request
from gate.suite.model_spec import ModelSpec


def now():
    return asyncio.get_running_loop().time()


class Endpoint:
    """A connection. `await answer(call)` gives None for a plain reply, or (status, headers)."""

    def __init__(self, answer):
        self.answer, self.calls, self.open = answer, [], 0

    async def post(self, url, content):
        self.open += 1
        call = SimpleNamespace(number=len(self.calls), at=now(), open=self.open, status=None)
        call.text = json.loads(content)["messages"][0]["content"]
        self.calls.append(call)
        try:
            call.status, headers = await self.answer(call) or (200, {})
        finally:
            self.open -= 1
        body = completion("a") if call.status == 200 else {"error": {"message": "Slow down"}}
        return httpx2.Response(call.status, headers=headers, json=body)

    def refused(self):
        return sum(call.status == 429 for call in self.calls)


@pytest.fixture
def on_fake_clock(monkeypatch):
    with asyncio.Runner(loop_factory=FakeTimeLoop) as runner:
        for name, module in list(sys.modules.items()):
            if name.startswith("gate.providers.") and vars(module).get("monotonic") is time.monotonic:
                monkeypatch.setattr(module, "monotonic", runner.get_loop().time)
        yield runner.run


@pytest.fixture
def send(on_fake_clock):
    """send(answer, count) makes that many calls at once, and gives the endpoint with the seconds taken."""

    def run(answer, count, padding="", **options):
        endpoint = Endpoint(answer)
        client = ModelClient(ModelSpec(model="m", price={"input": 1, "output": 1}, **options), Meter(None))
        client._connection, endpoint.usage = endpoint, client.meter.total

        async def all_calls():
            start = now()
            requests = (
                Request(messages=[{"role": "user", "content": f"{n}{padding}"}]) for n in range(count)
            )
            await asyncio.gather(*(client.complete(request, lambda reply: reply) for request in requests))
            endpoint.seconds = now() - start

        on_fake_clock(all_calls())
        return endpoint

    return run


def test_one_call_goes_ahead_and_then_the_limit_ramps_up(send):
    calls = send(lambda _: asyncio.sleep(1), 1500).calls
    assert calls[1].at - calls[0].at == pytest.approx(0.25, abs=0.01)
    assert sum(call.at < calls[0].at + 1 for call in calls) == 96
    assert max(call.open for call in calls) == 512


def test_a_server_that_queues_gets_few_calls_at_once(send):
    slot = asyncio.Lock()

    async def answer(_):
        async with slot:
            await asyncio.sleep(0.5)

    calls = send(answer, 400).calls
    assert len(calls) == 400
    assert max(call.open for call in calls[-100:]) <= 10


def test_bare_429s_lower_the_limit_to_what_is_accepted(send):
    async def answer(call):
        return (429, {}) if call.open > 8 else await asyncio.sleep(1)

    endpoint = send(answer, 800)
    assert endpoint.refused() < 150
    assert endpoint.seconds < 1.2 * 800 / 8


def test_retry_after_pauses_every_call(send):
    async def answer(call):
        return (429, {"retry-after": "20"}) if call.number == 10 else await asyncio.sleep(1)

    calls = send(answer, 40, concurrency=2).calls
    assert not [call for call in calls if 0.1 < call.at - calls[10].at < 20]


@pytest.mark.parametrize(
    ("header", "limit", "each", "period"),
    [
        ("x-ratelimit-{}-tokens", 60_000, 1000, 60),
        ("x-ratelimit-{}-requests", 60, 1, 60),
        ("x-ratelimit-{}-requests", 10, 1, 10),
        ("anthropic-ratelimit-input-tokens-{}", 60_000, 1000, 60),
    ],
)
def test_calls_are_spaced_to_fit_the_stated_allowance(send, header, limit, each, period):
    bucket = SimpleNamespace(level=limit, at=0)

    async def answer(call):
        bucket.level, bucket.at = min(limit, bucket.level + (call.at - bucket.at) * limit / period), call.at
        fits = bucket.level >= each
        bucket.level -= each * fits
        figures = {"limit": limit, "remaining": bucket.level} | (
            {"renewalperiod": period} if period < 60 else {}
        )
        await asyncio.sleep(0.1)
        return 200 if fits else 429, {header.format(name): f"{value:.0f}" for name, value in figures.items()}

    endpoint = send(answer, 200, padding="x" * 4000)
    assert endpoint.refused() <= 10
    assert endpoint.seconds < 1.1 * (200 - limit / each)


@pytest.mark.parametrize(("usual", "waited"), [(1, 10), (20, 80)])
def test_a_hung_call_gets_a_copy_after_a_wait_that_follows_the_other_replies(send, usual, waited):
    async def answer(call):
        await asyncio.sleep(10**6 if call.number == 5 else usual)

    endpoint = send(answer, 6)
    calls = endpoint.calls
    assert (calls[6].text, calls[6].open) == (calls[5].text, 2)
    assert calls[6].at - calls[5].at == pytest.approx(usual + waited, abs=1.1)
    assert (endpoint.open, endpoint.usage.calls, endpoint.usage.output_tokens) == (0, 7, 700)


@pytest.mark.parametrize("concurrency", [1, None])
def test_hung_calls_do_not_hold_up_the_others(send, concurrency):
    async def answer(call):
        await asyncio.sleep(10**6 if call.number % 5 == 4 else 0.1)

    assert send(answer, 50, concurrency=concurrency).seconds < (200 if concurrency else 120)


def test_one_quick_reply_does_not_get_every_slow_call_copied(send):
    assert len(send(lambda call: asyncio.sleep(90 if call.number else 1), 90).calls) <= 93


def test_time_in_a_queue_does_not_count_towards_the_timeout(send):
    slot = asyncio.Lock()

    async def answer(_):
        async with slot:
            await asyncio.sleep(20)

    assert len(send(answer, 90).calls) == 90


@pytest.mark.parametrize("status", [429, 503])
def test_a_slow_model_is_not_given_up_for_errors_beside_its_open_calls(send, status):
    async def answer(call):
        if status == 429 and call.open > 8:
            return 429, {}
        if status == 503 and call.number % 3 == 2:
            await asyncio.sleep(call.number % 60)
            return 503, {}
        return await asyncio.sleep(90)

    assert sum(call.status == 200 for call in send(answer, 90).calls) == 90


def test_cancelled_calls_end_at_once_and_those_sent_are_billed(on_fake_clock):
    endpoint = Endpoint(lambda _: asyncio.sleep(10**6))
    client = ModelClient(ModelSpec(model="m", concurrency=3, price={"input": 1, "output": 1}), Meter(5))
    client._connection = endpoint

    async def cancel_midway():
        request = Request(messages=[{"role": "user", "content": "x" * 4000}])
        calls = asyncio.gather(*(client.complete(request, str) for _ in range(9)), return_exceptions=True)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(calls, 30)
        assert len(asyncio.all_tasks()) == 1

    on_fake_clock(cancel_midway())
    assert (endpoint.open, client.meter.total.calls) == (0, 3)
    assert client.meter.total.cost == pytest.approx(3 * 1500 / 1e6)
    assert "3 unanswered calls" in client.notes()[0]
