"""The optional dependencies and the model that a suite needs."""

from contextlib import suppress
from pathlib import Path

from gate.dataset.loader import dataset_files, load_cases
from gate.errors import SetupError
from gate.judges.local.identity import MODEL_COMMIT, MODEL_NAME
from gate.scorers.registry import build_scorer
from gate.suite.loader import load_suite
from gate.tasks.registry import build_task


def required_extras(suite_file: Path, judge: str) -> list[str]:
    needed: set[str] = set()
    with suppress(Exception):  # `gate run` reports the same error later, in the comment too
        suite = load_suite(suite_file)
        entries = list(suite.scorers)
        if any(file.suffix.lower() == ".parquet" for file in dataset_files(suite)):
            needed.add("parquet")  # its cases cannot be read until that is installed
        else:
            cases = load_cases(suite, build_task(suite).reads_other_fields())
            entries += (entry for case in cases for entry in case.scorers)
        for entry in {repr(entry.written): entry for entry in entries}.values():
            with suppress(SetupError):  # a case may name one of the suite's scorers
                needed.update(build_scorer(entry).extras(suite, judge))
    return sorted(needed)


def local_model() -> dict[str, object]:
    """Step outputs. Cache keys are immutable, so an incomplete download must not be saved."""
    from huggingface_hub import constants, try_to_load_from_cache

    weights = try_to_load_from_cache(MODEL_NAME, "model.safetensors", revision=MODEL_COMMIT)  # fetched last
    return {
        "model-path": Path(constants.HF_HUB_CACHE, f"models--{MODEL_NAME.replace('/', '--')}"),
        "model-key": f"gate-model-{MODEL_COMMIT}",
        "has-model": "true" if isinstance(weights, str) else "",
    }
