"""Telling a claim from a courtesy, a citation or a refusal, by a linear classifier on the model's states."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Literal

import numpy as np

from gate.judges.local.model import EntailmentModel, cosines

Role = Literal["claim", "courtesy", "citation", "refusal"]


class RoleClassifier:
    def __init__(self, model: EntailmentModel, weights: Mapping[Role, Sequence[float]] | None = None) -> None:
        """Each role has a weight for each dimension of a sentence's vector, and then a bias."""
        fitted = weights or json.loads(files("gate.judges.local").joinpath("roles.json").read_bytes())
        self._model = model
        self._roles: list[Role] = list(fitted)
        self._weights = np.array(list(fitted.values()), np.float32)
        self.probabilities = lru_cache(maxsize=10_000)(self._probabilities)

    def _probabilities(self, text: str) -> dict[Role, float]:
        vector = np.append(self._model.sentence_vector(text), np.float32(1))
        logits = cosines(vector[None], self._weights)[0]
        odds = np.exp(logits - logits.max())
        return dict(zip(self._roles, (odds / odds.sum()).tolist(), strict=True))
