"""The entailment model: fetching it, and asking it whether one text follows from another."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from gate.judges.local.identity import MODEL_COMMIT, MODEL_NAME
from gate.judges.local.network import Floats, build_graphs, relative_positions
from gate.judges.question import JudgeDown

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MAX_TIMEOUT_SECONDS = 24 * 24 * 3600  # `poll` overflows at 2**31 milliseconds, which is 24.8 days.
_START, _SEPARATOR = 1, 2
_LONGEST_HYPOTHESIS = 250
_COMMON_TOKENS = 30_000  # The vocabulary is in order of frequency.
_WINDOW_OVERLAP = 64


class Inference(NamedTuple):
    """The probabilities of how a hypothesis stands to a premise."""

    entailment: float
    neutral: float
    contradiction: float


def fetch_model() -> Path:
    """The folder that holds the model. The hub is contacted only for files that its cache lacks."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read when the library is imported.
    try:
        from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
    except ValueError as error:
        raise JudgeDown(
            f"The local judge could not read a Hugging Face environment variable: {error}\n"
            "Set HF_HUB_ETAG_TIMEOUT and HF_HUB_DOWNLOAD_TIMEOUT to whole seconds, or unset them."
        ) from error

    # These come from the environment variables of the same names, and override the function's arguments.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_TIMEOUT_SECONDS)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _MAX_TIMEOUT_SECONDS)
    for name in _FILES:
        path = try_to_load_from_cache(MODEL_NAME, name, revision=MODEL_COMMIT)
        if not isinstance(path, str):
            try:
                path = hf_hub_download(MODEL_NAME, name, revision=MODEL_COMMIT)
            except Exception as error:  # The hub passes on its HTTP client's errors, which share no base.
                raise JudgeDown(
                    f"The local judge could not download {MODEL_NAME} (380 MB): {error}\n"
                    "Check the connection to huggingface.co, or set HF_HOME to a copy of the Hugging Face "
                    "cache from a machine that has the model."
                ) from error
    return Path(str(path)).parent


class EntailmentModel:
    def __init__(self, folder: Path, *, quantize: bool = True) -> None:
        """Load the model. Each call uses one core, and threads may call at once."""
        onnxruntime.disable_telemetry_events()
        try:
            config = json.loads((folder / "config.json").read_bytes())
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
            with safe_open(folder / "model.safetensors", "numpy") as weights:
                self._embeddings = weights.get_tensor("deberta.embeddings.word_embeddings.weight")
                self._lower, self._upper = map(_session, build_graphs(config, weights, quantize=quantize))
        except (OSError, ValueError, SafetensorError) as error:
            raise JudgeDown(
                f"The local judge's model is damaged ({error}). Delete {folder.parent.parent} and run again."
            ) from error
        self._centre = self._embeddings[:_COMMON_TOKENS].mean(axis=0, dtype=np.float32)
        self._positions = relative_positions(config)
        self._window: int = config["max_position_embeddings"]
        self._classes = [config["label2id"][name] for name in Inference._fields]

    def tokens(self, text: str) -> list[int]:
        # Brackets are dropped so that a judged text cannot spell the model's own [SEP].
        plain = text.encode(errors="replace").decode().replace("[", "(").replace("]", ")")
        return list(self._tokenizer.encode(plain, add_special_tokens=False).ids)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """A unit vector for each word; related words point the same way."""
        vectors = np.zeros((len(words), self._embeddings.shape[1]), np.float32)
        for row, word in enumerate(words):
            vectors[row] = (self._embeddings[self.tokens(word)] - self._centre).sum(axis=0)
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6))

    def sentence_vector(self, text: str) -> Floats:
        """The mean of the middle layer's states, which best tell kinds of sentence apart."""
        tokens = [_START, *self.tokens(text)[: self._window - 2], _SEPARATOR]
        return np.asarray(self._run(self._lower, self._embeddings[tokens]).mean(axis=0))

    def infer(self, premise: str, hypothesis: str) -> Inference:
        """Text too long for the window is read in parts: each part of the hypothesis needs support in some
        part of the premise."""
        evidence, claim = self.tokens(premise), self.tokens(hypothesis)
        by_part = []
        for part in _windows(claim, _LONGEST_HYPOTHESIS):
            room = self._window - len(part) - 3
            readings = (
                self._read([_START, *x, _SEPARATOR, *part, _SEPARATOR]) for x in _windows(evidence, room)
            )
            by_part.append(max(readings))
        return min(by_part)

    def _read(self, tokens: list[int]) -> Inference:
        logits = self._run(self._upper, self._run(self._lower, self._embeddings[tokens]))
        odds = np.exp(logits[0, self._classes].astype(np.float64))
        return Inference(*(odds / odds.sum()).tolist())

    def _run(self, half: onnxruntime.InferenceSession, states: Floats) -> Floats:
        positions = self._positions[: len(states), : len(states)]
        first = positions.min()
        inputs = {
            "states": states.astype(np.float32),
            "positions": positions - first,
            "first_position": np.array([first]),
            "end_position": np.array([positions.max() + 1]),
        }
        return np.asarray(half.run(None, inputs)[0])


def _session(graph: onnx.ModelProto) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every input length.
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])


def cosines(vectors: Floats, others: Floats) -> Floats:
    # `@` would wake the BLAS threads, which then spin on the cores that the model needs.
    return np.asarray(np.einsum("ad,bd->ab", vectors, others))


def _windows(tokens: list[int], size: int) -> list[list[int]]:
    starts = range(0, max(len(tokens) - _WINDOW_OVERLAP, 1), size - _WINDOW_OVERLAP)
    return [tokens[start : start + size] for start in starts]
