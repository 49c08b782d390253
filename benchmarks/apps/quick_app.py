"""An app that answers at once, in each form. Run as a script with a port, it is a service."""

import json
import sys


def answer(question):
    return {"output": question, "context": [{"id": "a", "text": question}]}


async def answer_async(question, plan):
    return {"data": {"text": question}, "hits": [plan]}


first_messages = {}


def chat(messages, conversation_id):
    return first_messages.setdefault(conversation_id, messages[0]["content"])


async def chat_async(messages, conversation_id):
    return chat(messages, conversation_id)


def pieces(question):
    yield from question.partition(" ")


def messages(question):
    call = {"id": "1", "function": {"name": "search", "arguments": json.dumps({"q": question})}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "found"},
        {"role": "assistant", "content": question},
    ]


def serve(port):
    from aiohttp import web

    async def ask(request):
        question = (await request.json())["question"]
        events = [{"sources": [question]}, *({"answer": piece} for piece in pieces(question))]
        match request.match_info["kind"]:
            case "events":
                text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
                return web.Response(text=text, content_type="text/event-stream")
            case "lines":
                return web.Response(
                    text="\n".join(map(json.dumps, events)), content_type="application/x-ndjson"
                )
        return web.json_response({"answer": question, "sources": [question]})

    service = web.Application()
    service.router.add_post("/{kind}", ask)
    web.run_app(service, host="127.0.0.1", port=port)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
