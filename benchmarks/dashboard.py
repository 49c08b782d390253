"""Times report.html in Chromium: from opening the file to a usable page, and from each control to its result.

python benchmarks/dashboard.py [--cases 5000] [--rounds 5]
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from gate.reports.html import html_parts
from gate.results.history import KEPT
from gate.results.record import BaselineInfo, Before, CaseResult, History, PastRun, Run, ScorerInfo, SuiteInfo
from gate.results.verdict import conclude
from gate.scorers.score import Score, Vote

USABLE_MS, RESPONSE_MS = 1000, 100
SCORERS = ["faithfulness", "factuality"]
TAGS = ["billing", "shipping", "account", "returns", "privacy"]

# Both clocks stop in a task queued from the next frame, so they include layout and paint.
PAINTED = "const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
WATCH_OPENING = f"""{PAINTED}
window.usable = new Promise((done) => addEventListener("DOMContentLoaded", async () => {{
  await painted();
  done(document.querySelector(".row") && performance.now());
}}));"""
OPERATE = f"""async ([selector, value]) => {{ {PAINTED}
  const control = document.querySelector(selector);
  const shown = () => document.getElementById("cases").textContent + document.getElementById("case").open;
  const before = shown();
  const started = performance.now();
  if (value === null) control.click();
  else Object.assign(control, {{ value }}).dispatchEvent(new Event("input", {{ bubbles: true }}));
  await painted();
  if (shown() === before) throw new Error(`${{selector}} changed nothing`);
  return performance.now() - started;
}}"""
ACTIONS = {
    "first search": ("[name=q]", "case-1"),
    "search without a match": ("[name=q]", "no-such-word"),
    "clear": ("#clear", None),
    "status": (".chip[value=pass]", None),
    "tag": ("[name=tag]", "billing"),
    "needs a look": ("[name=look]", None),
    "clear all": ("#clear", None),
    "sort by id": ("[name=sort]", "id"),
    "scorer": ("[name=scorer]", "failed:factuality"),
    "change": ("[name=change]", "regressed"),
    "open a case": (".row", None),
}


def sample_run(count: int) -> Run:
    """Retrieval cases of about 3.8 kB each, with two judged scorers and a baseline with a full history."""
    dice = random.Random(0)
    vocabulary = ["".join(dice.choices("etaoinshrdlucmé", k=dice.randint(2, 9))) for _ in range(3000)]

    def words(length: int) -> str:
        return " ".join(dice.choices(vocabulary, k=length))

    def score(scorer: str) -> Score:
        passed = dice.random() > 0.06
        said = {"score": float(passed), "passed": passed, "rationale": words(25), "confidence": dice.random()}
        votes = [Vote(judge="judge", **said)] * (1 if passed else 2)
        return Score(scorer=scorer, votes=votes, needs_look=dice.random() < 0.05, **said)

    def case(index: int) -> CaseResult:
        scores = [score(scorer) for scorer in SCORERS]
        results = "".join(dice.choices("01", weights=(dice.random() ** 9, 1), k=KEPT))
        history = History(results=results, by_scorer=dict.fromkeys(SCORERS, results))
        return CaseResult(
            id=f"case-{index}",
            position=index,
            status="pass" if all(each.passed for each in scores) else "fail",
            input=words(15),
            context=[words(60), words(60)],
            expected=[words(15)],
            output=words(50),
            tags=[dice.choice(TAGS)],
            latency=dice.random(),
            scorers=SCORERS,
            scores=scores,
            before=Before(status="pass", output=words(50), history=history),
            history=history,
        )

    scorers = [ScorerInfo(name=name, type=name, judges=["judge"]) for name in SCORERS]
    run = Run(
        suite=SuiteInfo(name="benchmark", path="gate.yaml", scorers=scorers),
        baseline=BaselineInfo(total=count, passed=count * 9 // 10),
        history=[PastRun(pass_rate=dice.uniform(0.85, 0.95), latency=dice.random()) for _ in range(KEPT)],
        cases=[case(index) for index in range(count)],
    )
    conclude(run)
    return run


def visit(browser: Browser, report: Path) -> dict[str, float]:
    """Milliseconds for each step, in a fresh page. The first search follows the opening with no pause."""
    with browser.new_page() as page:
        page.add_init_script(WATCH_OPENING)
        page.goto(report.as_uri(), timeout=300_000)
        times = {"usable": page.evaluate("window.usable")}
        page.click("#skip")
        return times | {name: page.evaluate(OPERATE, list(action)) for name, action in ACTIONS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("This benchmark needs chromium on PATH.")

    run = sample_run(options.cases)
    run_json = run.to_json()
    started = time.perf_counter()
    html = b"".join(html_parts(run, run_json))
    rendering = 1000 * (time.perf_counter() - started)
    print(f"{options.cases:,} cases, {len(html) / 1e6:.1f} MB, rendered in {rendering:.1f} ms")

    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        report.write_bytes(html)
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for _ in range(options.rounds):
            for name, milliseconds in visit(browser, report).items():
                samples[name].append(milliseconds)

    print(f"{'ms':<24}{'median':>8}{'worst':>8}{'target':>8}")
    for name, times in samples.items():
        target = USABLE_MS if name == "usable" else RESPONSE_MS
        median = statistics.median(times)
        print(f"{name:<24}{median:>8.0f}{max(times):>8.0f}{target:>8}{'  missed' if median > target else ''}")


if __name__ == "__main__":
    main()
