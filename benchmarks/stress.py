#!/usr/bin/env python3
"""Time gate alone: misbehaving providers, large suites, each task protocol, each format and each limit.

Exits 1 if any run ends otherwise than it should. Linux only, in a network namespace that has only
loopback. Run it with a Python that has gate's dependencies.
"""

import json
import shlex
import shutil
import sys
from pathlib import Path

from bench import FAIL, INCONCLUSIVE, REFUSED, Bench, traffic, write_dataset
from harness import (
    HERE,
    JUDGED,
    MODEL,
    Json,
    Simulator,
    isolate,
    print_header,
    print_row,
    rag_case,
    running,
    short_case,
    simulator,
    timing_parser,
    workspace,
    write_jsonl,
)

PORT = 8000  # free, in a namespace of our own
PYTHON = shlex.quote(sys.executable)


def rpm(bench: Bench) -> None:
    bench.cases(200, rag_case)
    bench.judged(
        "0.5 s latency, 1,200 requests a minute in bursts of 40", "--latency 0.5 --rpm 1200 --burst 40"
    )


def scale(bench: Bench) -> None:
    bench.cases(5_000)
    small = bench.judged("Short cases", "")
    bench.cases(50_000)
    large = bench.judged("Ten times as many", "")
    print_row("Ratio of the two", f"{large.seconds / small.seconds:.1f}x", *[None] * 4)


def faults(bench: Bench) -> None:
    def case(number: int) -> Json:
        return rag_case(number) | ({} if number % 5 else {"output": f"No {number}. [[sim:D]] [[sim:2]]"})

    def verdicts() -> list[object]:
        cases = json.loads((bench.folder / "out/run.json").read_bytes())["cases"]
        return [(case["status"], [score["score"] for score in case["scores"]]) for case in cases]

    bench.cases(500, case)
    bench.judged("A fifth of the outputs bad, clean replies", "--latency 0.1", FAIL)
    clean = verdicts()
    mix = " ".join(f"--fault {kind}:0.04" for kind in ("500", "429", "reset", "malformed", "truncated"))
    bench.suite(**JUDGED)
    with simulator(f"--latency 0.1 {mix}") as judge:
        timing = bench.time(env=judge.env)
        faulty = sum(judge.stats()["faults"].values())
    changed = len(clean) if timing.stopped else sum(a != b for a, b in zip(clean, verdicts(), strict=True))
    remark = f"{faulty} faulty replies, {changed} verdicts changed"
    bench.show("The same, 20% of replies faulty", timing, FAIL, remark, right=not changed)


def hangs(bench: Bench) -> None:
    bench.cases(200, rag_case)
    bench.judged("0.2 s latency, 5% of replies hang", "--latency 0.2 --fault hang:0.05")


def slots(bench: Bench) -> None:
    bench.cases(100, rag_case)
    bench.judged("0.2 s latency, one request at a time", "--latency 0.2 --slots 1")


def dead(bench: Bench) -> None:
    bench.cases(2_000)
    bench.suite(**JUDGED)
    bench.show(
        "Every connection refused", bench.time(env=Simulator(f"http://127.0.0.1:{PORT}/v1").env), INCONCLUSIVE
    )
    bench.judged("Every reply a 500", "--fault 500:1", INCONCLUSIVE)


def tasks(bench: Bench) -> None:
    bench.cases(
        100, lambda number: {"input": f"Question {number}", "expected": f"You asked: Question {number}"}
    )
    app = shutil.copy(HERE / "apps/slow_app.py", bench.folder)
    for protocol in ("text", "json", "jsonl"):
        bench.suite(
            task={"command": f"{PYTHON} slow_app.py {protocol}", "protocol": protocol}, scorers=["exact"]
        )
        bench.show(f"App that starts in 2 s: {protocol}", bench.time())
    bench.suite(task={"python": "slow_app:answer", "interpreter": sys.executable}, scorers=["exact"])
    bench.show("App that starts in 2 s: python", bench.time())
    bench.suite(task={"url": f"http://127.0.0.1:{PORT}/"}, scorers=["exact"])
    with running(sys.executable, app, "url", str(PORT)):
        bench.show("App that starts in 2 s: url", bench.time(), remark="started together with gate")
    bench.suite(task={"model": MODEL, "prompt": "{{ input }}"}, scorers=[{"contains": "Simulated"}])
    with simulator("--latency 2") as model:
        bench.show("Model that answers in 2 s", bench.time(env=model.env), remark=traffic(model))


DATASETS = [f"cases.{suffix}" for suffix in ("jsonl", "json", "yaml", "csv", "tsv", "xlsx")]


def formats(bench: Bench) -> None:
    cases = bench.cases(50_000)
    for name in DATASETS:
        write_dataset(bench.folder / name, cases)
        bench.suite(dataset=name, scorers=["exact"])
        timing = bench.time()
        bench.show(f"Exact match on {name}", timing, right=len(bench.statuses()) == len(cases))


def baseline(bench: Bench) -> None:
    bench.cases(50_000)
    bench.suite(scorers=["exact"])
    bench.show("Exact match", bench.time())
    (bench.folder / "out").rename(bench.folder / "main")
    bench.cases(50_000, lambda number: short_case(number) | ({"output": "No."} if number % 20 == 19 else {}))
    bench.show("Against that baseline, with 5% regressed", bench.time("run", "--baseline", "main/run.json"))


def history(bench: Bench) -> None:
    """The baseline is given a full history directly, as making 20 runs would take minutes."""
    bench.cases(50_000)
    bench.suite(scorers=["exact", "contains"])
    bench.time()
    for name in ("first", "main"):
        (bench.folder / "out").rename(bench.folder / name)
        if name == "first":
            bench.time("run", "--baseline", "first/run.json")
    file = bench.folder / "main" / "run.json"
    full = file.read_text().replace('"11"', f'"{"1" * 20}"').replace('"1"', f'"{"1" * 20}"')
    file.write_text(full)
    del full
    bench.show(
        "Extending 20 runs of history", bench.time("run", "--baseline", "main/run.json", "--as-baseline")
    )


def merge(bench: Bench) -> None:
    bench.cases(50_000)
    bench.suite(scorers=["exact"])
    shards = range(1, 5)
    for index in shards:
        bench.time("run", "--shard", f"{index}/{len(shards)}")
        (bench.folder / "out").rename(bench.folder / f"shard{index}")
    bench.show("Merge of four shards", bench.time("merge", *(f"shard{index}/run.json" for index in shards)))


def agents(bench: Bench) -> None:
    def case(number: int) -> Json:
        turns = rag_case(number)["context"].split(". ")[:5]
        return {
            "input": [
                {"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(turns)
            ],
            "expected_tools": ["search", "refund"],
        }

    bench.cases(5_000, case)
    shutil.copy(HERE / "apps/agent_app.py", bench.folder)
    scorers = [
        "tool_calls",
        "relevancy",
        {"rubric": {"criteria": "Checks before it acts", "show_trace": True}},
    ]
    bench.suite(
        task={"python": "agent_app:answer", "interpreter": sys.executable}, judge=MODEL, scorers=scorers
    )
    with simulator() as judge:
        timing = bench.time(env=judge.env)
        bench.show("Five turns and a trace: tool_calls and two judges", timing, remark=traffic(judge))


def limits(bench: Bench) -> None:
    """Each is refused with 1 GB of address space. The remark is gate's own message."""

    def refuse(title: str) -> None:
        timing = bench.time(capped=True)
        bench.show(title, timing, REFUSED, " ".join(timing.output.split())[:160])

    def append(file: Path, text: str) -> None:
        file.write_text(file.read_text() + text)

    write_jsonl(bench.folder / "cases.jsonl", [short_case(0)])
    append(bench.suite(scorers=["exact"]), "\n# padding" * 200_000)
    refuse("A 2 MB suite file")

    nested = "[" * 100_000 + "]" * 100_000
    aliases = ", ".join(f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(30))
    for title, value in {
        "Nesting 100,000 deep": nested,
        "Aliases that expand 9^30 times": f"[&a0 x, {aliases}]",
    }.items():
        case = f'{{"output": "a", "expected": "a", "input": {value}}}'
        (bench.folder / "gate.yaml").write_text(f"scorers: [exact]\ndataset: [{case}]")
        refuse(f"{title} in the suite")
        for name in ["bad.yaml", "bad.json", "bad.jsonl"] if value is nested else ["bad.yaml"]:
            (bench.folder / name).write_text(case if name.endswith("jsonl") else f"[{case}]")
            bench.suite(dataset=name, scorers=["exact"])
            refuse(f"{title} in {name}")

    endless = {
        "lines": {"command": "yes"},
        "with no line break, as jsonl": {"command": "cat /dev/zero", "protocol": "jsonl"},
    }
    for title, task in endless.items():
        bench.suite(task=task, scorers=["exact"])
        bench.cases(20)
        timing = bench.time(capped=True)
        run = bench.folder / "out/run.json"
        message = json.loads(run.read_bytes())["cases"][0]["error"] if run.exists() else ""
        bench.show(f"A task that prints without end: {title}", timing, FAIL, (message or "")[:160])

    too_many = [{"input": f"Question {number}", "expected": "a", "output": "a"} for number in range(200_001)]
    for name in DATASETS:
        write_dataset(bench.folder / name, too_many)
        bench.suite(dataset=name, scorers=["exact"])
        refuse(f"200,001 cases in {name}")


EXPERIMENTS = {
    experiment.__name__: experiment
    for experiment in (
        rpm,
        scale,
        faults,
        hangs,
        slots,
        dead,
        tasks,
        formats,
        baseline,
        history,
        merge,
        agents,
        limits,
    )
}


def main() -> None:
    parser = timing_parser(__doc__, EXPERIMENTS)
    parser.add_argument("--limit", type=float, default=240, help="seconds before a run is stopped (240)")
    args = parser.parse_args()
    isolate()
    print_header("Work", "Seconds", "Peak MB", "Exit", "Cases", "Remark")
    surprises: list[str] = []
    for name in args.only:
        with workspace(name, args.keep) as folder:
            EXPERIMENTS[name](Bench(folder, args, surprises))
    if surprises:
        sys.exit("\n\n".join(["", *surprises]))


if __name__ == "__main__":
    main()
