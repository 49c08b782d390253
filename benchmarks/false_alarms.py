#!/usr/bin/env python3
"""Count how often an imperfect judge turns a healthy suite red or a broken one green.

Each run has 100 fresh outputs, faithfulness and factuality, and a 90% threshold. A bad output is bad
for just one of the two scorers, so one wrong verdict lets it through. Runs with and without the second
opinion get the same outputs. Run it with a Python that has gate installed.
"""

import argparse
import os
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness import (
    JUDGED,
    Json,
    print_header,
    print_row,
    short_case,
    simulator,
    workspace,
    write_jsonl,
    write_suite,
)

import gate

CASES = 100
FAILS = {"context": " [[sim:2]]", "expected": " [[sim:D]]"}  # only one scorer is shown each of these fields
NEVER_FLIPS_TO_FAIL = " [[sim:steady]]"  # a flipped vote on a request with any marker is a pass


@dataclass
class Judge:
    title: str
    suites: tuple[int, ...]  # good outputs in each suite
    flip: float = 0  # votes that go the other way, each on its own
    lenient: bool = False  # only failing votes flip
    blind: float = 0  # verdicts that are wrong however often they are asked for


JUDGES = {
    "noisy": Judge("Flips 5% of votes", (95, 85), flip=0.05),
    "lenient": Judge("Passes 5% of bad outputs", (85,), flip=0.05, lenient=True),
    "very-lenient": Judge("Passes 20% of bad outputs", (85,), flip=0.2, lenient=True),
    "stubborn": Judge("Wrong on 5%, and repeats itself", (95, 85), blind=0.05),
}


def outputs(judge: Judge, good: int, run: int) -> list[Json]:
    rng = random.Random(run)
    cases = [short_case(number) for number in range(CASES)]
    for number, case in enumerate(cases):
        case["output"] += f" Reference {run}." + NEVER_FLIPS_TO_FAIL * judge.lenient
        for parity, (field, marker) in enumerate(FAILS.items()):
            bad = number >= good and number % 2 == parity
            if bad != (rng.random() < judge.blind):
                case[field] += marker
    return cases


def count(judge: Judge, good: int, confirm: bool, runs: int, folder: Path) -> None:
    suite = write_suite(folder, **JUDGED, confirm=confirm)
    ends: Counter[str] = Counter()
    passed = 0
    with simulator(f"--flip {judge.flip}") as provider:
        os.environ.update(provider.env)
        for run in range(runs):
            write_jsonl(folder / "cases.jsonl", outputs(judge, good, run))
            verdict = gate.run(suite, no_cache=True).verdict
            ends[verdict.status] += 1
            passed += verdict.passed
        calls = provider.stats()["requests"] / runs
    extra = calls / (CASES * len(FAILS)) - 1
    rates = f"{good}%", "on" if confirm else "off", ends["fail"], ends["pass"], f"{passed / runs / CASES:.1%}"
    print_row(judge.title, *rates, f"{calls:.1f} ({extra:+.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=JUDGES, default=JUDGES, help="which judges (default: all)"
    )
    parser.add_argument("--runs", type=int, default=100, help="runs for each row (100)")
    args = parser.parse_args()
    print_header("Judge", "True pass rate", "Second opinion", "Red", "Green", "Mean pass rate", "Calls a run")
    with workspace("false-alarms", None) as folder:
        for judge in map(JUDGES.__getitem__, args.only):
            for good in judge.suites:
                for confirm in (True, False):
                    count(judge, good, confirm, args.runs, folder)


if __name__ == "__main__":
    main()
