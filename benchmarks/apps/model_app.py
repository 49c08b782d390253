"""An app that makes one call with the `openai` client. Run as a script, it is a service."""

import asyncio
import os
from functools import cache

import openai

SETTINGS = {"base_url": os.environ["APP_MODEL_URL"], "api_key": "none"}


@cache
def client(kind):
    return kind(**SETTINGS)


def request(question):
    return {"model": "gpt-4o-mini", "messages": [{"role": "user", "content": question}]}


def finish(question, reply):
    """The question is repeated so that every answer differs, and no verdict comes from a cache."""
    return f"{question} {reply.choices[0].message.content}"


def answer(question):
    return finish(question, client(openai.OpenAI).chat.completions.create(**request(question)))


async def answer_async(question):
    return finish(question, await client(openai.AsyncOpenAI).chat.completions.create(**request(question)))


@cache
def service_client():
    import httpx2

    return httpx2.AsyncClient(timeout=120, limits=httpx2.Limits(max_connections=None))


async def ask_service(question):
    reply = await service_client().post(os.environ["APP_SERVICE_URL"], json={"input": question})
    return reply.json()["output"]


def answer_for_promptfoo(prompt, options, context):
    return {"output": answer(prompt)}


async def answer_async_for_promptfoo(prompt, options, context):
    """promptfoo gives each call a new event loop, and a client cannot outlive its loop."""
    async with openai.AsyncOpenAI(**SETTINGS) as own:
        return {"output": finish(prompt, await own.chat.completions.create(**request(prompt)))}


async def serve():
    from aiohttp import web

    async def handle(call):
        return web.json_response({"output": await answer_async((await call.json())["input"])})

    await answer_async("Are you ready?")
    service = web.Application()
    service.router.add_post("/", handle)
    await (runner := web.AppRunner(service)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    print(f"http://127.0.0.1:{runner.addresses[0][1]}/", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve())
