"""Shard results, which the merge job downloads as artifacts."""

import hashlib
import re
from pathlib import Path

from gate.github.action.inputs import EARLIER_FILE, Inputs, run_and_attempt
from gate.github.results import result_folders


def folder(inputs: Inputs) -> Path:
    return inputs.temp_folder / "shards"


def artifact_prefix(inputs: Inputs) -> str:
    return f"gate-shard-{inputs.suite_name}-{inputs.judge_name}-"


def label(inputs: Inputs) -> str:
    return "of".join(re.findall(r"\d+", inputs.shard)[:2]) or "all"


def downloaded(inputs: Inputs) -> list[Path]:
    """Each shard's last attempt, shard 1 first. Two from one attempt stay, for `gate merge` to refuse."""
    by_shard: dict[str, list[Path]] = {}
    for found in result_folders(folder(inputs)):
        by_shard.setdefault(found.name.removeprefix(artifact_prefix(inputs)).split("-")[0], []).append(found)
    return [
        found
        for _, attempts in sorted(by_shard.items(), key=lambda item: not item[0].startswith("1of"))
        for found in attempts
        if run_and_attempt(found.name) == max(run_and_attempt(other.name) for other in attempts)
    ]


def share_baseline(found: list[Path]) -> bool:
    """Each shard looks for its own, and a newer one can be saved between their starts."""
    files = (shard / EARLIER_FILE for shard in found)
    return len({hashlib.sha256(file.read_bytes()).digest() if file.exists() else None for file in files}) == 1
