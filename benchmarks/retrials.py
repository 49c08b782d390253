#!/usr/bin/env python3
"""Count red runs for an app whose answers vary, through the `gate` on your PATH.

Each trial draws 100 cases with a true pass rate of 93%, makes a baseline with `--as-baseline`, and runs one
pull request for each row, under `threshold: 90%` and `max_regressions: 0`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from harness import print_header, print_row, simulator, workspace

CASES = 100
TRIALS_FOR_EACH_LONG_HISTORY = 20
APP = Path(__file__).with_name("apps") / "sampling_app.py"
CHANCES = [1.0] * 60 + [0.9] * 7 + [0.8, 0.7] * 4 + [0.6, 0.5, 0.4, 0.3, 0.2, 0.1] * 3 + [0.0] * 7
RULES = {"scorers": [{"contains": "Right"}], "threshold": "90%", "max_regressions": 0}
JUDGED = {"scorers": ["factuality", "faithfulness"], "judge": "gpt-6-luna"}


class Outcome(NamedTuple):
    red: bool
    regressed: list[int]
    runs: float  # of the task, for each case


def draw(pool: list[float], rng: random.Random) -> list[float]:
    """Cases that passed once, as a team's do, with some swapped until 93% pass."""

    def passed_once() -> float:
        return rng.choices(pool, weights=pool)[0]

    chances = [passed_once() for _ in range(CASES)]
    while abs(sum(chances) - 93) > 0.15:
        too_low = sum(chances) < 93
        place = rng.choice([at for at, chance in enumerate(chances) if (chance < 1) == too_low])
        chances[place] = passed_once() if too_low else rng.choice([each for each in pool if each < 1])
    return chances


class Runner:
    def __init__(self, folder: Path, confirm: bool, environment: dict[str, str]) -> None:
        self.folder, self.confirm, self.environment = folder, confirm, environment
        self.rng = random.Random(0)

    def __call__(self, chances: list[float], *arguments: str, out: str = "pull", **rules: object) -> Outcome:
        cases = [
            {"id": str(n), "input": str(n), "expected": "Right", "context": "Right"} for n in range(CASES)
        ]
        task = {"command": f"exec {sys.executable} -S {APP}", "protocol": "jsonl", "concurrency": 1}
        suite = {"dataset": cases, "task": task, "confirm": self.confirm} | RULES | rules
        (self.folder / "gate.yaml").write_text(json.dumps(suite))
        variables = {"CHANCES": json.dumps(chances), "SEED": str(self.rng.random()), "CALLS": "calls"}
        command = ["gate", "run", "--no-cache", "--out", out, *arguments]
        ended = subprocess.run(
            command, cwd=self.folder, env=os.environ | self.environment | variables, capture_output=True
        )
        assert ended.returncode in (0, 1), ended
        results = json.loads((self.folder / out / "run.json").read_bytes())["cases"]
        regressed = [int(case["id"]) for case in results if case["change"] == "regressed"]
        return Outcome(ended.returncode == 1, regressed, (self.folder / "calls").stat().st_size / CASES)


def measure(run: Runner, pools: list[list[float]], trials: int) -> None:
    rows = defaultdict(list)

    def note(title: str, outcome: Outcome, named: bool | float | None = None) -> None:
        rows[title].append((outcome.red, named, outcome.runs))

    for trial in range(trials):
        rng, pool = random.Random(trial), pools[trial // TRIALS_FOR_EACH_LONG_HISTORY % len(pools)]
        chances, against = draw(pool, rng), ("--baseline", "main")
        note("The first baseline", run(chances, "--as-baseline", out="main"))
        note("Changes nothing", run(chances, *against))
        if trial % TRIALS_FOR_EACH_LONG_HISTORY == 0:
            lasting = chances
            for number in range(20):
                run(lasting, "--as-baseline", *(("--baseline", "long") if number else ()), out="long")
        note("The same, with 20 runs of history", run(lasting, "--baseline", "long"))
        run(chances, out="plain")
        note("The same, against one plain run", run(chances, "--baseline", "plain"))
        for title, chance in {
            "Breaks one that always passed": 1,
            "Breaks one that passed 9 in 10": 0.9,
        }.items():
            if chance in chances:
                broken = chances.index(chance)
                outcome = run([*chances[:broken], 0, *chances[broken + 1 :]], *against)
                note(title, outcome, outcome.regressed == [broken])
        lowered = [chance * 87 / 93 for chance in chances]
        note("Lowers the rate to 87%", run(lowered, *against, max_regressions=None))
        outcome = run([0] * 50 + chances[50:], *against)
        could_break = [number for number in range(50) if chances[number] >= 0.7]
        note("Breaks half the cases", outcome, fmean(number in outcome.regressed for number in could_break))
        if trial % TRIALS_FOR_EACH_LONG_HISTORY == 0:
            run([1] * CASES, "--as-baseline", out="judged", **JUDGED)
        note("Rewords every answer, with a noisy judge", run([1] * CASES, "--baseline", "judged", **JUDGED))
        print(f"{trial + 1}/{trials}", end="\r", file=sys.stderr)
    for title, results in rows.items():
        red, named, runs = zip(*results, strict=True)
        naming = "" if named[0] is None else f"{fmean(named):.1%}"
        print_row(title, len(red), f"{fmean(red):.1%}", naming, f"{fmean(runs):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200, help="for each row (200)")
    parser.add_argument("--no-confirm", action="store_true", help="set `confirm: false`")
    parser.add_argument(
        "--samples", type=Path, help="JSON: for each model, how many of 10 answers to each problem were right"
    )
    args = parser.parse_args()
    pools = [CHANCES]
    if args.samples:
        pools = [[right / 10 for right in model] for model in json.loads(args.samples.read_bytes()).values()]
    print_header("The pull request", "Trials", "Red", "Named", "Task runs a case")
    with workspace("retrials", None) as folder, simulator("--flip 0.05") as provider:
        measure(Runner(folder, not args.no_confirm, provider.env), pools, args.trials)


if __name__ == "__main__":
    main()
