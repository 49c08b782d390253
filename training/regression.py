"""Logistic regression on bags of items: a positive label says that at least one item is positive."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from gate.judges.local.fitted import Features, Head


class Bag(NamedTuple):
    items: Sequence[Features]
    is_positive: bool
    weight: float = 1.0


def fit_head(bags: Sequence[Bag], penalty: float) -> Head:
    """With one item in each bag, this is ordinary ridge logistic regression on standardised features."""
    bags = [bag for bag in bags if bag.items]
    names = list(bags[0].items[0])
    values = np.array([[item[name] for name in names] for bag in bags for item in bag.items], float)
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-9
    design = np.column_stack([(values - mean) / spread, np.ones(len(values))])
    owner = np.repeat(np.arange(len(bags)), [len(bag.items) for bag in bags])
    positive, weight = np.array([bag.is_positive for bag in bags]), np.array([bag.weight for bag in bags])
    ridge = np.append(np.full(len(names), penalty), 0)

    def loss_and_gradient(coefficients):
        odds = design @ coefficients
        hazard = np.bincount(owner, np.logaddexp(0, odds)) + 1e-9  # -log P(no item is positive)
        loss = weight @ np.where(positive, -np.log(-np.expm1(-hazard)), hazard)
        slope = weight * np.where(positive, -1 / np.expm1(np.minimum(hazard, 50)), 1)
        shrinkage = ridge * coefficients
        return loss + shrinkage @ coefficients / 2, design.T @ (slope[owner] * expit(odds)) + shrinkage

    *scaled, bias = minimize(loss_and_gradient, np.zeros(len(ridge)), jac=True, method="L-BFGS-B").x
    weights = scaled / spread
    return Head(
        round(float(bias - weights @ mean), 4), dict(zip(names, weights.round(4).tolist(), strict=True))
    )
