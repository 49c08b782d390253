"""Times `gate run` with each scorer, start-up included, and shows what slow ones add to `latency`.

python benchmarks/scorers.py [--cases 20 5000] [--only NAME ...]
"""

import argparse
import json
import resource
import sys
from pathlib import Path
from typing import Any

from harness import print_header, print_row, simulator, statuses, timed, workspace, write_jsonl, write_suite

# A text stands for a different expression in each case of the suite file.
SCORERS: dict[str, Any] = {
    "exact": {"exact": None},
    "contains any": {"contains": {"any": ["weeks", "days"]}},
    "contains a field": {"contains": "order {{ order }}"},
    "regex": {"regex": r"\d+ days"},
    "rouge": {"rouge": None},
    "forbidden tools": {"tool_calls": {"forbidden": "delete"}},
    "retrieval": {"retrieval": {"k": 1}},
    "python function": {"python": "checks:brief"},
    "python expression": {"python": "len(output) < 80"},
    "python expression a case": "'order %d' in output",
    "javascript function": {"javascript": "checks.mjs:brief"},
    "javascript expression": {"javascript": "output.length < 80"},
    "javascript expression a case": "output.includes('order %d')",
    "context_recall": {"context_recall": None},
    "context_precision": {"context_precision": None},
}


def case(number: int) -> dict[str, Any]:
    answer = f"We ship order {number} in 3 days."
    return {
        "input": f"When does order {number} ship?",
        "order": number,
        "expected": answer,
        "output": answer,
        "context": [{"id": "orders", "text": answer}, {"id": "returns", "text": "Returns are free."}],
        "expected_sources": ["orders"],
        "trace": ["find_order"],
    }


def run(folder: Path, env: dict[str, str]) -> str:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timing = timed([sys.executable, "-m", "gate", "run"], folder, env, limit=600)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if set(statuses(folder / ".gate" / "gate")) != {"pass"}:
        sys.exit(timing.output)
    return f"{timing} ({after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.2f})"


def time_scorer(name: str, count: int, env: dict[str, str]) -> str:
    scorer, cases = SCORERS[name], [case(number) for number in range(count)]
    with workspace("scorers", None) as folder:
        (folder / "checks.py").write_text("def brief(output):\n    return len(output) < 80\n")
        (folder / "checks.mjs").write_text("export const brief = (output) => output.length < 80;\n")
        if isinstance(scorer, str):
            own = [
                {"input": n, "output": f"order {n}", "scorers": [{name.split()[0]: scorer % n}]}
                for n in range(count)
            ]
            write_suite(folder, dataset=own)
        else:
            write_jsonl(folder / "cases.jsonl", cases)
            write_suite(folder, judge="m", scorers=[scorer])
        return run(folder, env)


def slowest_answer(scorer: Any, words: int) -> str:
    """The longest `latency` of `cat` on 24 long texts."""
    text = " ".join(f"w{number % 97}" for number in range(words))
    with workspace("latency", None) as folder:
        write_jsonl(folder / "cases.jsonl", ({"input": f"{n} {text}", "expected": text} for n in range(24)))
        write_suite(folder, task="cat", scorers=["latency", scorer])
        timed([sys.executable, "-m", "gate", "run"], folder, {}, limit=600)
        cases = json.loads((folder / ".gate" / "gate" / "run.json").read_bytes())["cases"]
    return f"{max(each['latency'] for each in cases):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, nargs="+", default=[20, 5000])
    parser.add_argument("--only", nargs="+", choices=[*SCORERS, "latency"], default=[*SCORERS, "latency"])
    arguments = parser.parse_args()
    print_header("Scorer", *(f"{count:,} cases: seconds (of CPU)" for count in arguments.cases))
    with simulator() as judge:
        env = {"OPENAI_BASE_URL": judge.url, "OPENAI_API_KEY": "sk-simulated"}
        for name in (name for name in SCORERS if name in arguments.only):
            print_row(name, *(time_scorer(name, count, env) for count in arguments.cases))
    if "latency" in arguments.only:
        print_header("Beside", "Slowest answer of 1,500 words, in seconds", "Of 20,000 words")
        for scorer in ({"contains": "w1"}, "rouge", "levenshtein", "bleu"):
            print_row(scorer, *(slowest_answer(scorer, words) for words in (1500, 20_000)))


if __name__ == "__main__":
    main()
