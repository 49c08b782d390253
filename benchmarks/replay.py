#!/usr/bin/env python3
"""Time an unchanged pull request with `replay`, and the proxy itself. Linux only.

It exits with 1 if a replayed run makes a call or loses a case.
"""

import argparse
import json
import shutil
import statistics
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from compare import SCENARIOS, measure
from contenders import PEERS, RUBRIC
from harness import (
    HERE,
    MODEL,
    isolate,
    print_header,
    print_row,
    rag_case,
    short_case,
    simulator,
    statuses,
    timed,
    timing_parser,
    workspace,
    write_jsonl,
    write_suite,
)

# The command itself, which leaves its own CPU time apart from that of the app's processes.
COUNTING_CPU = (
    "import atexit, pathlib, time; from gate.cli.main import main; "
    "atexit.register(lambda: pathlib.Path('cpu.txt').write_text(str(time.process_time()))); main()"
)


def require(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(problem)


def unchanged_pull_request(args: argparse.Namespace) -> None:
    """compare.py's async app: 2 s a call, and a judge that takes 1 s."""
    cases = [{"input": rag_case(number)["input"]} for number in range(round(200 * args.scale))]
    with (
        workspace("pull-request", args.keep) as folder,
        simulator("--latency 1") as judge,
        simulator("--latency 2") as model,
    ):
        shutil.copy(HERE / "apps/model_app.py", folder)
        write_jsonl(folder / "cases.jsonl", cases)
        task = {"python": "model_app:answer_async", "interpreter": str(args.gate.with_name("python"))}
        replay = {"env": ["APP_MODEL_URL"]}
        write_suite(folder, task=task, replay=replay, judge=MODEL, scorers=[{"rubric": RUBRIC}])
        env = judge.env | {"APP_MODEL_URL": model.url}
        recording = timed([args.gate, "run", "--as-baseline", "--out", "main"], folder, env, 120)
        judge.reset()
        model.reset()
        del env["OPENAI_API_KEY"]
        command = [args.gate, "run", "--baseline", "main", "--out", "out"]
        seconds = statistics.median(timed(command, folder, env, 120).seconds for _ in range(5))
        calls = judge.stats()["requests"] + model.stats()["requests"]
        require(statuses(folder / "out") == ["pass"] * len(cases), f"Cases were lost:\n{recording.output}")
        require(calls == 0, f"The unchanged runs made {calls} calls.")
    print_header("Run", "Seconds", "Times gate's replay")
    print_row("gate, `--as-baseline` with no recordings", recording, None)
    print_row("gate, unchanged pull request with no key (median of 5)", f"{seconds:.2f}", None)
    for name in args.tools if args.peers else ():
        for scenario, how in (("async", "at its defaults"), ("async-tuned", "tuned")):
            result = measure(name, PEERS[name](args.peers / name), SCENARIOS[scenario], cases, args)
            lost = f", {result.lost} lost" if result.lost else ""
            print_row(
                f"{name}, uncached, {how}{lost}", result.timing, f"{result.timing.seconds / seconds:.1f}"
            )


def proxy(args: argparse.Namespace) -> None:
    """One call a case. The proxy's CPU is what gate's process uses beyond the same run without `replay`."""
    print_header("Calls", "Run", "Seconds", "gate's CPU a case, ms", "Of that, for `replay`", "Peak MB")
    python = args.gate.with_name("python")
    for count in (round(2000 * args.scale), round(20_000 * args.scale)):
        with workspace("proxy", args.keep) as folder, simulator() as model:
            shutil.copy(HERE / "apps/many_calls_app.py", folder)
            write_jsonl(folder / "cases.jsonl", ({"input": short_case(n)["input"]} for n in range(count)))
            task, plain = {"python": "many_calls_app:answer", "interpreter": str(python)}, 0.0
            for name, replay, calls in (
                ("no replay", False, count),
                ("records", True, count),
                ("replays", True, 0),
            ):
                write_suite(folder, task=task, replay=replay, scorers=[{"contains": "Answer"}])
                model.reset()
                timing = timed([python, "-c", COUNTING_CPU, "run", "--out", "out"], folder, model.env, 600)
                require(
                    statuses(folder / "out") == ["pass"] * count, f"Cases were lost:\n{timing.output[-2000:]}"
                )
                require(
                    model.stats()["requests"] == calls, f"The run that {name} did not make {calls} calls."
                )
                cpu = 1000 * float((folder / "cpu.txt").read_text()) / count
                plain = plain or cpu
                print_row(
                    count,
                    name,
                    timing,
                    f"{cpu:.2f}",
                    f"{cpu - plain:.2f}" if replay else None,
                    timing.peak_mb,
                )


class SlowStream(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self.wfile.write(b"HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n")
        for end in (None, "stop"):
            time.sleep(0.1)
            choice = {"delta": {"content": str(time.time())}, "finish_reason": end}
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def first_piece(args: argparse.Namespace) -> None:
    print_header("A stream's first piece, 100 ms before its last", "Median delay of 20, ms")
    with (
        workspace("stream", args.keep) as folder,
        ThreadingHTTPServer(("127.0.0.1", 0), SlowStream) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        shutil.copy(HERE / "apps/many_calls_app.py", folder)
        write_jsonl(folder / "cases.jsonl", ({"input": str(number)} for number in range(20)))
        python = str(args.gate.with_name("python"))
        task = {"python": "many_calls_app:first_piece", "interpreter": python, "concurrency": 1}
        for name, replay in (("Direct", False), ("Through the proxy", True)):
            write_suite(folder, task=task, replay=replay, scorers=[{"contains": "."}])
            env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1"}
            timed([args.gate, "run", "--out", "out"], folder, env, 60)
            cases = json.loads((folder / "out/run.json").read_bytes())["cases"]
            print_row(name, f"{1000 * statistics.median(float(case['output']) for case in cases):.1f}")
        server.shutdown()


PARTS = {"pull-request": unchanged_pull_request, "proxy": proxy, "stream": first_piece}


def main() -> None:
    parser = timing_parser(__doc__, PARTS)
    add = parser.add_argument
    add(
        "peers",
        nargs="?",
        type=lambda text: Path(text).absolute(),
        help="the folder given to install_peers.sh",
    )
    add("--tools", nargs="+", choices=list(PEERS), default=["pydantic-evals"], help="default: pydantic-evals")
    add("--limit", type=float, default=60, help="seconds before a peer's run is stopped (60)")
    args = parser.parse_args()
    isolate()
    for name in args.only:
        PARTS[name](args)


if __name__ == "__main__":
    main()
