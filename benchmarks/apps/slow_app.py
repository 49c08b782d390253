"""An app that takes 2 s to start and then answers at once, in each task protocol."""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

time.sleep(2)


def answer(question):
    return f"You asked: {question.strip()}"


def reply(case):
    return json.dumps({"output": answer(json.loads(case)["input"])})


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        body = reply(self.rfile.read(int(self.headers["content-length"]))).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["text"]:
            print(answer(sys.stdin.read()))
        case ["json"]:
            print(reply(sys.stdin.read()))
        case ["jsonl"]:
            for line in sys.stdin:
                print(reply(line), flush=True)
        case ["url", port]:
            ThreadingHTTPServer.request_queue_size = 128
            ThreadingHTTPServer(("127.0.0.1", int(port)), Service).serve_forever()
