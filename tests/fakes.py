"""A scripted HTTP server on loopback, for replies that the simulator cannot give."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest


def completion(content, **choice):
    text = content if isinstance(content, str) else json.dumps(content)
    message = {"role": "assistant", "content": text}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop", **choice}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
    }


def verdict(value, **fields):
    return completion({"rationale": f"Because {value}.", "verdict": value, "confidence": "high", **fields})


def response(*output, **fields):
    """A reply of the Responses API. A text stands for a message that holds it."""

    def message(text):
        part = {"type": "output_text", "text": text, "annotations": []}
        return {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]}

    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": "m",
        "status": "completed",
        "output": [message(item) if isinstance(item, str) else item for item in output],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": 1000,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": 100,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 1100,
        },
    } | fields


def claude(*content, **fields):
    """A reply of Anthropic's Messages API. A text stands for a text block."""
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [
            {"type": "text", "text": block} if isinstance(block, str) else block for block in content
        ],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 1000, "output_tokens": 100},
    } | fields


def error(message, **fields):
    return {"error": {"message": message, **fields}}


def gemini_quota(quota, delay="34s"):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    return [error(message, code=429, status="RESOURCE_EXHAUSTED", details=details)]


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, answer, tls=None):
        """answer(request) gives a body, (status, body) or (status, body, headers)."""
        self.requests = []
        lock = threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(handler):
                body = json.loads(handler.rfile.read(int(handler.headers["content-length"])))
                text = body["messages"][-1]["content"] if "messages" in body else ""
                with lock:
                    seen = sum(earlier.body == body for earlier in self.requests)
                    request = SimpleNamespace(
                        body=body, headers=handler.headers, path=handler.path, text=text, seen=seen
                    )
                    self.requests.append(request)
                reply = answer(request)
                status, content, headers = (*reply, {})[:3] if isinstance(reply, tuple) else (200, reply, {})
                is_text = isinstance(content, str)
                handler.send_response(status)
                for name, value in (
                    {"content-type": "text/plain" if is_text else "application/json"} | headers
                ).items():
                    handler.send_header(name, value)
                handler.end_headers()
                handler.wfile.write((content if is_text else json.dumps(content)).encode())

            def log_message(handler, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/v1"
        self.judge = {"model": "gpt-6-luna", "base_url": self.url}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        pass  # a client that hangs up is part of several tests


@pytest.fixture
def server():
    started = []

    def start(answer, tls=None):
        started.append(Server(answer, tls))
        return started[-1]

    yield start
    for each in started:
        each.shutdown()
        each.server_close()
