"""How stress.py sets up a run of gate, times it and checks how it ended."""

import argparse
import csv
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import openpyxl
import yaml
from harness import (
    JUDGED,
    Json,
    Simulator,
    Timing,
    print_row,
    refusals,
    short_case,
    simulator,
    statuses,
    timed,
    write_jsonl,
    write_suite,
)

PASS, FAIL, REFUSED, INCONCLUSIVE = range(4)
MEMORY_CAP = 1 << 30


@dataclass
class Bench:
    """Runs gate in one folder and prints a row for each run."""

    folder: Path
    args: argparse.Namespace
    surprises: list[str] = field(default_factory=list)

    def cases(self, count: int, make: Callable[[int], Json] = short_case) -> list[Json]:
        cases = [make(number) for number in range(max(4, round(count * self.args.scale)))]
        write_jsonl(self.folder / "cases.jsonl", cases)
        return cases

    def suite(self, **keys: Any) -> Path:
        """A new suite, with no verdicts cached."""
        shutil.rmtree(self.folder / ".gate", ignore_errors=True)
        return write_suite(self.folder, **keys)

    def time(self, *arguments: str, env: dict[str, str] | None = None, capped: bool = False) -> Timing:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        cap = ["prlimit", f"--as={MEMORY_CAP}"] if capped else []
        command = [*cap, self.args.gate, *(arguments or ["run"]), "--out", "out"]
        return timed(command, self.folder, env or {}, self.args.limit)

    def statuses(self) -> list[str]:
        return statuses(self.folder / "out")

    def show(
        self, title: str, timing: Timing, expect: int = PASS, remark: str = "", right: bool = True
    ) -> None:
        found = self.statuses()
        counts = ", ".join(f"{found.count(status):,} {status}" for status in sorted(set(found)))
        lost = expect != INCONCLUSIVE and {"error", "skipped"} & set(found)
        if timing.exit_code != expect or lost or not right or "Traceback" in timing.output:
            self.surprises.append(f"{title}: should exit {expect}. It printed:\n{timing.output[-1500:]}")
            remark = f"**Unexpected.** {remark}"
        print_row(title, timing, timing.peak_mb, timing.exit_code, counts, remark)

    def judged(self, title: str, options: str, expect: int = PASS) -> Timing:
        self.suite(**JUDGED)
        with simulator(options) as judge:
            timing = self.time(env=judge.env)
            self.show(title, timing, expect, traffic(judge))
        return timing


def traffic(judge: Simulator) -> str:
    stats = judge.stats()
    return f"{stats['requests']:,} requests, {refusals(stats):,} refused, {stats['peak_concurrency']} at once"


def write_dataset(file: Path, cases: list[Json]) -> None:
    rows = [list(cases[0]), *(list(case.values()) for case in cases)]
    match file.suffix:
        case ".jsonl":
            write_jsonl(file, cases)
        case ".json":
            file.write_text(json.dumps(cases))
        case ".yaml":
            file.write_text(yaml.dump(cases, Dumper=yaml.CSafeDumper))
        case ".csv" | ".tsv":
            with file.open("w", newline="") as text:
                csv.writer(text, "excel" if file.suffix == ".csv" else "excel-tab").writerows(rows)
        case ".xlsx":
            book = openpyxl.Workbook(write_only=True)
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
            book.save(file)
