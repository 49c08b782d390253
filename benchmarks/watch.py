"""Times `gate run --watch`: from saving an edit to one recorded output until its new result is printed.

python benchmarks/watch.py [--cases 1000] [--rounds 10]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gate.cli.watch import WATCHING

TARGET_SECONDS = 1.0


def dataset(count: int, first_output: str) -> str:
    outputs = [first_output] + ["You have 30 days."] * (count - 1)
    cases = (
        {"id": f"case-{n}", "input": f"How long for order {n}?", "expected": "30 days", "output": output}
        for n, output in enumerate(outputs)
    )
    return "".join(json.dumps(case) + "\n" for case in cases)


def read_run(watcher: subprocess.Popen) -> str:
    printed = ""
    for line in watcher.stdout:
        printed += line
        if line.startswith(WATCHING):
            return printed
    sys.exit(f"The watch ended:\n{printed}")


def measure(folder: Path, count: int, rounds: int) -> list[float]:
    (folder / "gate.yaml").write_text("dataset: cases.jsonl\nscorers: [contains]\n")
    cases = folder / "cases.jsonl"
    cases.write_text(dataset(count, "30 days"))
    edits = [("90 days", "Now failing: `case-0`"), ("30 days", "Now passing: `case-0`")]
    command = [sys.executable, "-m", "gate", "run", "--watch"]
    seconds = []
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as watcher:
        try:
            read_run(watcher)
            for number in range(rounds):
                output, expected = edits[number % 2]
                text = dataset(count, output)
                time.sleep(0.5)
                started = time.perf_counter()
                cases.write_text(text)
                printed = read_run(watcher)
                seconds.append(time.perf_counter() - started)
                if expected not in printed:
                    sys.exit(f"The edit's result is missing:\n{printed}")
        finally:
            watcher.terminate()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        seconds = measure(Path(folder), arguments.cases, arguments.rounds)
    print(f"{arguments.cases:,} cases: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")
    sys.exit(max(seconds) > TARGET_SECONDS)


if __name__ == "__main__":
    main()
