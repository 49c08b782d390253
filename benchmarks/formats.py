"""Times `gate check`, start-up included, on the same cases in each dataset format.

python benchmarks/formats.py [--cases 50000] [--rounds 3]
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl
import yaml


def write_datasets(folder: Path, count: int) -> None:
    cases = [
        {
            "input": f"How long do I have to return order {n}?",
            "expected": f"{n} days",
            "context": f"Order {n} may be returned. " * 8,
            "output": f"You have {n} days to return it.",
            "tags": "billing, returns",
        }
        for n in range(count)
    ]
    rows = [list(cases[0]), *(list(case.values()) for case in cases)]
    (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    (folder / "cases.json").write_text(json.dumps(cases, indent=2))
    (folder / "cases.yaml").write_text(yaml.dump(cases, Dumper=yaml.CSafeDumper))
    for name, separator in (("cases.csv", ","), ("cases.tsv", "\t")):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "cases.xlsx")


def cpu_seconds(dataset: Path, count: int) -> float:
    (dataset.parent / "gate.yaml").write_text(f"dataset: {dataset.name}\nscorers: [contains]\n")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output([sys.executable, "-m", "gate", "check"], cwd=dataset.parent, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if f"valid: {count:,} case" not in printed:
        sys.exit(printed)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_datasets(Path(folder), arguments.cases)
        for dataset in sorted(Path(folder).glob("cases.*")):
            best = min(cpu_seconds(dataset, arguments.cases) for _ in range(arguments.rounds))
            print(f"{dataset.suffix:7} {best:.2f} s of CPU")


if __name__ == "__main__":
    main()
