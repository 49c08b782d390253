"""Cached verdicts and calibrations are keyed by the local judge's version, so its results must not drift."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from conftest import ROOT
from records import SNAPSHOTS

from gate.judges.local.engine import Engine
from gate.judges.local.identity import JUDGE_VERSION
from gate.judges.local.model import EntailmentModel
from gate.text import digest


@pytest.mark.local_model
@pytest.mark.slow
def test_the_results_are_those_recorded_for_this_version(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "training")
    from rows import held_out_rows

    # The results of the quantized model depend on the CPU's instruction set.
    monkeypatch.setattr("gate.judges.local.engine.EntailmentModel", partial(EntailmentModel, quantize=False))
    engine = Engine()

    def judge_row(scorer, row):
        answer = getattr(engine, scorer)(row.question, row.given, row.output)
        return [answer.verdict, answer.confidence, digest(answer.rationale, answer.unsupported)[:8]]

    with ThreadPoolExecutor(2) as pool:
        results = [
            result
            for scorer, rows in held_out_rows().items()
            for result in pool.map(partial(judge_row, scorer), rows)
        ]
    snapshot = SNAPSHOTS / f"local-judge-{JUDGE_VERSION}.jsonl"
    if not snapshot.exists():
        snapshot.write_text("".join(json.dumps(result) + "\n" for result in results))
        pytest.fail(f"Recorded {snapshot.name}. Commit it, and delete the previous version's snapshot.")
    expected = [pytest.approx(json.loads(line), abs=0.002) for line in snapshot.read_text().splitlines()]
    assert results == expected, "The results changed: change JUDGE_VERSION in gate/judges/local/identity.py."
