#!/usr/bin/env python3
"""Time each form of task through the command, on 20 and on 5,000 cases, with an app that answers at once."""

import shutil
import socket
import sys

from harness import (
    HERE,
    MODEL,
    Json,
    print_header,
    print_row,
    simulator,
    statuses,
    timed,
    timing_parser,
    workspace,
    write_jsonl,
    write_suite,
)

with socket.socket() as unused:
    unused.bind(("127.0.0.1", 0))
    PORT = unused.getsockname()[1]

SERVICE = {
    "start": f"{sys.executable} quick_app.py {PORT}",
    "body": {"question": "{{ input }}", "plan": "{{ plan }}"},
    "output": "answer",
    "context": "sources",
}
CHAT = [{"role": "system", "content": "Plan: {{ plan }}"}, {"role": "user", "content": "{{ input }}"}]
FORMS = {
    "command": "cat",
    "function": {"python": "quick_app:answer"},
    "async-with-paths": {"python": "quick_app:answer_async", "output": "data.text", "context": "hits"},
    "threads": {"python": "quick_app:answer", "shared": True},
    "generator": {"python": "quick_app:pieces"},
    "messages": {"python": "quick_app:messages"},
    **{
        f"service-{kind}": SERVICE | {"url": f"http://127.0.0.1:{PORT}/{kind}"}
        for kind in ("json", "events", "lines")
    },
    "three-turns": {"python": "quick_app:chat"},
    "three-turns-async": {"python": "quick_app:chat_async"},
    "chat-prompt": {"model": MODEL, "prompt": CHAT},
}


def in_turns(case: Json) -> Json:
    said = case["input"]
    return {"turns": [{"input": said, "expected": said}] * 3}


def main() -> None:
    args = timing_parser(__doc__, FORMS).parse_args()
    sizes = [20, round(5000 * args.scale)]
    print_header("Task", *(f"Seconds, {size:,} cases" for size in sizes), "Peak MB")
    for name in args.only:
        timings = []
        for size in sizes:
            with workspace(name, args.keep) as folder, simulator() as model:
                shutil.copy(HERE / "apps/quick_app.py", folder)
                cases = (
                    {"input": f"order {n}", "expected": f"order {n}", "plan": "pro"} for n in range(size)
                )
                write_jsonl(folder / "cases.jsonl", map(in_turns, cases) if "turns" in name else cases)
                scorer = {"contains": "Simulated"} if name == "chat-prompt" else "exact"
                write_suite(folder, task=FORMS[name], scorers=[scorer])
                timings.append(timed([args.gate, "run", "--out", "out"], folder, model.env, 300))
                if statuses(folder / "out") != ["pass"] * size:
                    sys.exit(f"{name} should pass every case:\n{timings[-1].output[-2000:]}")
        print_row(name, *timings, timings[-1].peak_mb)


if __name__ == "__main__":
    main()
