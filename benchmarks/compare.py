#!/usr/bin/env python3
"""Time gate beside other tools, on the same work against a simulated judge.

A case has a recorded output and two judged scorers, or an app that calls a model and one judged scorer.
The judge always says yes, so a case that did not pass was lost.
Linux only: everything runs in a network namespace that has only loopback.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from contenders import PEERS, Contender, Gate, LiveApp, Work
from harness import (
    HERE,
    Json,
    Timing,
    isolate,
    print_header,
    print_row,
    rag_case,
    refusals,
    running,
    simulator,
    timed,
    timing_parser,
    workspace,
)

QUIET = {  # no telemetry, update checks or sharing
    "CI": "true",
    "DO_NOT_TRACK": "1",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "PROMPTFOO_DISABLE_REDTEAM_REMOTE_GENERATION": "1",
}
# In each tool's own verdicts.
SAYS_NO = " [[sim:D]] [[sim:I]] [[sim:no]] [[sim:false]] [[sim:0]] [[sim:1]]"


@dataclass
class Scenario:
    title: str
    cases: int
    judge: str  # the simulator's options
    concurrency: dict[str, int | None]  # who takes part; None means default settings
    rerun: bool = False  # time the second of two runs, with the cache on
    app: str | None = None  # the form of a live app, whose model takes 2 s a call


# A tuned tool has every case in flight. gate counts calls, two a case; the peers count cases.
# autoevals has no cache, and no runner whose defaults could be timed.
# With no latency, each peer has the fastest of the settings tried between 2 and 64.
SCENARIOS = {
    "defaults": Scenario(
        "200 cases, 1 s latency", 200, "--latency 1", {"gate": None, "inspect": None, "promptfoo": None}
    ),
    "tuned": Scenario(
        "The same, all tuned by hand",
        200,
        "--latency 1",
        {"gate": 400, "autoevals": 200, "inspect": 200, "promptfoo": 200},
    ),
    "overhead": Scenario(
        "1,000 cases, no latency, peers tuned",
        1000,
        "",
        {"gate": None, "autoevals": 8, "inspect": 4, "promptfoo": 64},
    ),
    "capped": Scenario(
        "200 cases, 1 s latency, capped at 32 in flight",
        200,
        "--latency 1 --max-concurrent 32",
        dict.fromkeys(["gate", "autoevals", "inspect", "promptfoo"]),
    ),
    "cached": Scenario(
        "Unchanged re-run of 200, peers tuned",
        200,
        "--latency 1",
        {"gate": None, "inspect": 200, "promptfoo": 200},
        rerun=True,
    ),
}
APP_PEERS = ["pydantic-evals", "inspect", "promptfoo"]
APP_FORMS = {
    "async": "An async function",
    "url": "A service",
    "model": "A prompt",
    "plain": "A plain function",
    "shared": "A plain function, with gate's `shared: true`",
}
for form, title in APP_FORMS.items():
    SCENARIOS[form] = Scenario(title, 200, "--latency 1", dict.fromkeys(["gate", *APP_PEERS]), app=form)
    if form in ("async", "url", "model"):
        # Tuned, promptfoo would start 200 Python processes, so its function gets 32.
        tuned = {"gate": None, **dict.fromkeys(APP_PEERS, 200), "promptfoo": 32 if form == "async" else 200}
        SCENARIOS[f"{form}-tuned"] = Scenario(f"{title}, peers tuned", 200, "--latency 1", tuned, app=form)


@dataclass
class Result:
    timing: Timing
    cases: int
    lost: int | None  # unknown if the run was stopped
    stats: Json


def attempts_to_leave_loopback() -> int:
    names, values = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    return int(values[names.index("OutNoRoutes")])


@contextmanager
def live_app(form: str | None, folder: Path) -> Iterator[LiveApp | None]:
    """The app's model and its service are up before the clock starts."""
    if not form:
        yield None
        return
    app = shutil.copy(HERE / "apps/model_app.py", folder)
    with simulator("--latency 2") as model, ExitStack() as stack:
        url = ""
        if form == "url":
            service = stack.enter_context(running("env", f"APP_MODEL_URL={model.url}", sys.executable, app))
            url = service.stdout.readline().strip()
        yield LiveApp(form, model.url, url)


def measure(
    name: str, tool: Contender, scenario: Scenario, cases: list[Json], args: argparse.Namespace
) -> Result:
    strays = attempts_to_leave_loopback()
    with (
        workspace(name, args.keep) as folder,
        simulator(scenario.judge) as judge,
        live_app(scenario.app, folder) as app,
    ):
        work = Work(folder, cases, judge.url, scenario.concurrency[name], scenario.rerun, app)
        command = tool.prepare(work)
        env = QUIET | judge.env | {"PATH": f"{args.peers}/node/bin:{os.environ['PATH']}"}
        env |= {"APP_MODEL_URL": app.model_url, "APP_SERVICE_URL": app.service_url} if app else {}
        timing = timed(command, folder, env, args.limit)
        if scenario.rerun and not timing.stopped:
            judge.reset()
            shutil.rmtree(folder / "out", ignore_errors=True)  # a crash must not inherit the first result
            (folder / "out.json").unlink(missing_ok=True)
            timing = timed(command, folder, env, args.limit)
        try:
            lost = None if timing.stopped else len(cases) - tool.passed(work)
        except FileNotFoundError, subprocess.CalledProcessError:
            print(f"{name} left no result:\n{timing.output[-2000:]}", file=sys.stderr)
            lost = len(cases)
        if strays := attempts_to_leave_loopback() - strays:
            print(f"{name} tried {strays} times to leave loopback", file=sys.stderr)
        return Result(timing, len(cases), lost, judge.stats())


def warm_up(tools: dict[str, Contender], args: argparse.Namespace) -> None:
    """Fills the file cache, and proves that a case which the judge fails is counted as not passed."""
    cases = [rag_case(0), {key: text + SAYS_NO for key, text in rag_case(1).items()}]
    for name, tool in tools.items():
        used = [SCENARIOS[each].app for each in args.only if name in SCENARIOS[each].concurrency]
        for app in {form and "async" for form in used}:
            result = measure(name, tool, Scenario("", 2, "", {name: None}, app=app), cases, args)
            if result.lost != 1:
                sys.exit(f"{name} should pass one of the two control cases:\n{result.timing.output[-2000:]}")


def race(scenario: Scenario, tools: dict[str, Contender], args: argparse.Namespace) -> dict[str, Result]:
    """Each tool's median run. The tools take turns, so that drift in the machine hits all alike."""
    cases = [rag_case(number) for number in range(max(1, round(scenario.cases * args.scale)))]
    runs: dict[str, list[Result]] = {name: [] for name in tools if name in scenario.concurrency}
    for _ in range(args.repeat):
        for name, results in runs.items():
            if not (results and results[0].timing.stopped):
                results.append(measure(name, tools[name], scenario, cases, args))
                print(f"{scenario.title}: {name} {results[-1].timing} s", file=sys.stderr)
    return {
        name: sorted(results, key=lambda result: result.timing.seconds)[len(results) // 2]
        for name, results in runs.items()
    }


def lead(results: dict[str, Result]) -> str | None:
    """How many times faster gate was than the fastest peer that lost no case."""
    rivals = {name: r.timing.seconds for name, r in results.items() if name != "gate" and r.lost == 0}
    if not rivals or "gate" not in results or results["gate"].lost != 0:
        return None
    best = min(rivals, key=rivals.__getitem__)
    return f"{rivals[best] / results['gate'].timing.seconds:.2f}x ({best})"


def report(table: dict[str, dict[str, Result]], tools: dict[str, Contender], repeat: int) -> None:
    versions = ", ".join(f"{name} {tool.version()}" for name, tool in tools.items())
    print(f"\nWhole-process seconds on {os.cpu_count()} cores, median of {repeat}: {versions}.")
    print_header("Work", *tools, "Best peer / gate")
    for title, results in table.items():
        cells = {name: f"{r.timing}, {r.lost} lost" if r.lost else r.timing for name, r in results.items()}
        print_row(title, *map(cells.get, tools), lead(results))
    print_header("Work", "Tool", "Cases lost", "Refusals", "Calls", "Prompt tokens a case", "Peak MB")
    for title, results in table.items():
        for name, result in results.items():
            if result.timing.stopped:
                continue
            stats, peak = result.stats, result.timing.peak_mb
            tokens = round(stats["prompt_tokens"] / result.cases)
            print_row(title, name, result.lost, refusals(stats), stats["ok"], tokens, peak)


def main() -> None:
    parser = timing_parser(__doc__, SCENARIOS)
    add = parser.add_argument
    add("peers", type=lambda text: Path(text).absolute(), help="the folder given to install_peers.sh")
    add("--tools", nargs="+", choices=["gate", *PEERS], default=["gate", *PEERS], help="default: all")
    add("--repeat", type=int, default=1, help="runs of each tool; the median is shown")
    add("--limit", type=float, default=35, help="seconds before a run is stopped, and not repeated (35)")
    args = parser.parse_args()
    isolate()
    tools = {
        name: Gate(args.gate) if name == "gate" else PEERS[name](args.peers / name) for name in args.tools
    }
    warm_up(tools, args)
    table = {}
    for name in args.only:
        # `shared` is gate's own option, so the peers' results on the plain function stand.
        earlier = table.get(APP_FORMS["plain"], {}) if name == "shared" else {}
        racing = {key: tool for key, tool in tools.items() if key == "gate" or key not in earlier}
        table[SCENARIOS[name].title] = earlier | race(SCENARIOS[name], racing, args)
    report(table, tools, args.repeat)


if __name__ == "__main__":
    main()
