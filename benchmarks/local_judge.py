"""Times `gate run` with the local judge, from an empty verdict cache and with the model's loading included.

python benchmarks/local_judge.py [--cases 100] [FAITHFULNESS.jsonl FACTUALITY.jsonl]

Without files, the cases are the short answers of training/everyday.yaml.
"""

import argparse
import json
import random
import sys
from pathlib import Path

import yaml
from harness import HERE, Json, print_header, print_row, timed, workspace

from gate.judges.local.model import fetch_model

# The field that each scorer compares with, and its lists of answers in everyday.yaml.
SCORERS = {
    "faithfulness": ("context", "faithful", "unfaithful"),
    "factuality": ("expected", "correct", "wrong"),
}


def read_cases(file: Path | None, field: str, *lists: str) -> list[Json]:
    if file:
        rows = map(json.loads, file.read_bytes().splitlines())
        return [{name: row[name] for name in ("input", field, "output")} for row in rows]
    return [
        {"input": topic["question"], field: topic[field], "output": output}
        for topic in yaml.safe_load((HERE.parent / "training" / "everyday.yaml").read_bytes())
        for name in lists
        for output in topic[name]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=100, help="how many to draw for each scorer")
    for scorer in SCORERS:
        parser.add_argument(scorer, type=Path, nargs="?")
    options = parser.parse_args()
    env = {"HF_HUB_CACHE": str(fetch_model().parents[2])}
    print_header("Scorer", "Cases", "Seconds", "Cases a second", "Peak MB")
    for scorer, fields in SCORERS.items():
        cases = read_cases(getattr(options, scorer), *fields)
        cases = random.Random(0).sample(cases, min(options.cases, len(cases)))
        with workspace(scorer, None) as folder:
            lines = (json.dumps(case | {"id": str(index)}) for index, case in enumerate(cases))
            (folder / "cases.jsonl").write_text("\n".join(lines), "utf-8")
            suite = {"dataset": "cases.jsonl", "judge": "local", "scorers": [scorer]}
            (folder / "gate.yaml").write_text(json.dumps(suite), "utf-8")
            timing = timed([Path(sys.executable).with_name("gate"), "run"], folder, env, limit=3600)
        if timing.exit_code not in (0, 1):
            sys.exit(timing.output)
        print_row(f"`{scorer}`", len(cases), timing, f"{len(cases) / timing.seconds:.1f}", timing.peak_mb)


if __name__ == "__main__":
    main()
