"""A help desk that retrieves articles and streams its answer. It knows nothing of gate."""

import json
import re

from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

ARTICLES = {
    "refunds": "You can ask for a refund within 30 days of a purchase.",
    "shipping": "Shipping takes 3 to 5 working days, and is free for orders over 50 euros.",
    "password": "To reset your password, choose Forgot password on the sign-in page.",
    "support-free": "On the free plan, support answers by email within 2 days.",
    "support-pro": "On the pro plan, support answers by phone within 1 hour.",
}

api = FastAPI()


class Question(BaseModel):
    question: str
    plan: str


def words(text):
    return set(re.findall(r"\w{3,}", text.lower()))


def retrieve(asked):
    wanted = words(asked.question) | words(asked.plan)
    ranked = sorted(ARTICLES, key=lambda name: len(wanted & words(ARTICLES[name])), reverse=True)
    return [{"id": name, "text": ARTICLES[name]} for name in ranked[:2]]


@api.post("/ask")
def ask(asked: Question):
    def events():
        found = retrieve(asked)
        yield {"sources": found}
        for word in re.findall(r"\S+\s*", found[0]["text"]):  # a model would write this
            yield {"answer": word}

    return StreamingResponse(
        (f"data: {json.dumps(event)}\n\n" for event in events()), media_type="text/event-stream"
    )
