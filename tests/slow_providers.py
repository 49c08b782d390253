"""Providers that take minutes. `install` puts one, and a fake clock, inside the `gate` process under test."""

import asyncio
import atexit
import json
import math
import random
import socket
import time
import zlib
from pathlib import Path
from types import SimpleNamespace

import aiohappyeyeballs
from aiohttp import web
from fake_clock import FakeTimeLoop
from fakes import error, gemini_quota, verdict

OK = 200, verdict("C"), {}


async def reasoning(call, calls):
    return await asyncio.sleep(60 + call.text % 31, OK)


async def slow_tail(call, calls):
    return await asyncio.sleep(60 if call.text % 20 == 7 else 2, OK)


async def hangs(call, calls):
    await asyncio.Event().wait()


async def falls_silent(call, calls):
    return await (asyncio.sleep(1, OK) if len(calls) < 10 else hangs(call, calls))


def window_is_full(call, calls, seconds, allowed):
    return sum(other.status != 429 and other.at // seconds == call.at // seconds for other in calls) > allowed


async def azure(call, calls):
    headers = {
        "x-ratelimit-limit-requests": "10",
        "x-ratelimit-renewalperiod-requests": "10",
        "x-ratelimit-limit-tokens": "-1",
        "x-ratelimit-remaining-tokens": "-1",
    }
    if call.at < 6 or window_is_full(call, calls, 10, 10):
        headers |= {"retry-after": "1", "retry-after-ms": "0", "x-ratelimit-remaining-requests": "0"}
        return 429, error("Your requests have exceeded the rate limit.", code="RateLimitReached"), headers
    return await asyncio.sleep(1, OK)


async def gemini(call, calls):
    if window_is_full(call, calls, 60, 15):
        delay = f"{math.floor(60 - call.at % 60)}s"
        return 429, gemini_quota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", delay), {}
    return await asyncio.sleep(1, OK)


async def bedrock(call, calls):
    if window_is_full(call, calls, 60, 31):
        return 429, {"message": "Too many tokens, please wait before trying again."}, {}
    return await asyncio.sleep(1, OK)


async def openrouter(call, calls):
    if sum(other.status is None for other in calls) > 10:
        return 402, error("This request would exceed your in-flight budget", code=402), {"retry-after": "5"}
    return await asyncio.sleep(2, OK)


async def always_500(call, calls):
    return await asyncio.sleep(3, (500, error("Oops"), {}))


async def always_429(call, calls):
    return 429, error("Slow down"), {}


async def always_retry_after(call, calls):
    return 429, error("Slow down"), {"retry-after": "1"}


async def always_retry_delay(call, calls):
    return 429, gemini_quota("GenerateRequestsPerMinutePerProjectPerModel"), {}


def install(name, log):
    calls, loop = [], FakeTimeLoop()
    start = loop.time()

    async def handle(request):
        text = zlib.crc32(await request.read())
        call = SimpleNamespace(at=loop.time() - start, text=text, status=None)
        calls.append(call)
        call.status, body, headers = await globals()[name](call, calls)
        return web.json_response(body, status=call.status, headers=headers)

    async def open_connection(*addresses, **options):
        client_socket, server_socket = socket.socketpair()
        await loop.connect_accepted_socket(web.Server(handle, access_log=None), server_socket)
        return client_socket

    def report():
        Path(log).write_text(json.dumps({"seconds": loop.time() - start, "calls": list(map(vars, calls))}))

    aiohappyeyeballs.start_connection = open_connection  # aiohttp opens every socket through this function
    random.seed(0)  # for the jitter of retries
    time.monotonic = loop.time
    asyncio.events.new_event_loop = lambda: loop
    atexit.register(report)
