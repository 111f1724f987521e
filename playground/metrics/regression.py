"""How far predicted values lie from the actual ones."""

import math
from typing import NamedTuple

import numpy as np

from playground.metrics.counts import ratio
from playground.nn import Array


class Errors(NamedTuple):
    """In the target's own units, but for r2. NaN where undefined."""

    r2: float
    rmse: float
    mae: float


def r_squared(actual: Array, mean_squared_error: float) -> float:
    """The share of the variance that is explained. NaN if the values do not vary."""
    varies = len(actual) and actual.min() < actual.max()
    return float(1 - mean_squared_error / actual.var()) if varies else math.nan


def errors(actual: Array, predicted: Array | float) -> Errors:
    residuals = actual - predicted
    squared, absolute = (float(ratio((np.abs(residuals) ** k).sum(), len(actual))) for k in (2, 1))
    return Errors(r_squared(actual, squared), math.sqrt(squared), absolute)
