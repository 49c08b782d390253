"""An app that does little but call its model, so that gate's proxy is most of the work."""

import json
import os
import time
from functools import cache

import aiohttp

SYSTEM = "You answer questions about orders, briefly and politely. " * 20


@cache
def session():
    return aiohttp.ClientSession()


def post(question, **more):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    body = {"model": "gpt-4o-mini", "messages": messages, **more}
    return session().post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json=body)


async def answer(question):
    async with post(question) as reply:
        return "Answer: " + (await reply.json())["choices"][0]["message"]["content"]


async def first_piece(question):
    """The stream's first piece says when it was sent. The answer is the seconds that it took to arrive."""
    async with post(question, stream=True) as reply:
        piece = json.loads((await reply.content.readline()).removeprefix(b"data:"))
        delay = time.time() - float(piece["choices"][0]["delta"]["content"])
        await reply.read()
    return f"{delay:.6f}"
