"""The same bot, with a model that words the answer. Nothing here knows of gate or its proxy."""

import os
from pathlib import Path

from bot import retrieve
from openai import AsyncOpenAI

PROMPT = Path(__file__).with_name("prompt.md").read_text("utf-8")
client = AsyncOpenAI()


async def answer(question):
    passages = "\n".join(retrieve(question))
    reply = await client.chat.completions.create(
        model=os.environ.get("BOT_MODEL", "gpt-6-luna"),
        messages=[
            {"role": "system", "content": PROMPT},
            {"role": "user", "content": f"{passages}\n\nQuestion: {question}"},
        ],
        temperature=0.8,
        max_completion_tokens=40,
    )
    return reply.choices[0].message.content
