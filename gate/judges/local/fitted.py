"""The fitted weights, which turn measurements into a probability."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

Features = Mapping[str, float]
RULE_RISK = 0.75  # the least probability given to a fault that a rule finds, whatever a head says


@dataclass(frozen=True, slots=True)
class Head:
    """A logistic model whose decision changes at one half."""

    bias: float
    weights: Features

    def probability(self, features: Features) -> float:
        odds = self.bias + math.fsum(weight * features[name] for name, weight in self.weights.items())
        return (1 + math.tanh(odds / 2)) / 2


@dataclass(frozen=True, slots=True)
class Heads:
    unsupported: Head  # Does the context fail to support this claim?
    wrong_yes_or_no: Head  # Does it fail to support this yes or no?
    answerable: Head  # Does the context answer this question?
    correct: Head  # Does the answer give the expected one?


def load_heads() -> Heads:
    fitted = json.loads(files("gate.judges.local").joinpath("weights.json").read_bytes())
    return Heads(**{name: Head(**head) for name, head in fitted.items()})


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def margin(probability: float) -> float:
    """The confidence in whichever side of one half the probability is on."""
    return round(max(probability, 1 - probability), 3)
