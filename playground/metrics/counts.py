"""Confusion counts at every threshold. Every two-class figure and curve is read from this table."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.nn import Array


def ratio(top: Array | int, bottom: Array | int) -> Array:
    """top / bottom, and NaN where that is 0 / 0: undefined, which is not the same as zero."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.divide(top, bottom))


class Counts(NamedTuple):
    """Counts at one threshold, or arrays of them at many."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array

    @property
    def precision(self) -> Array:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Array:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Array:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def f1(self) -> Array:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> Array:
        return ratio(self.tp + self.tn, self.tp + self.fp + self.fn + self.tn)


@dataclass(frozen=True, eq=False)
class ThresholdTable:
    """Row i counts the scores that are ≥ thresholds[i] as positive.

    Thresholds fall from infinity, where nothing is positive, through every distinct score.
    """

    thresholds: Array
    counts: Counts

    @staticmethod
    def of(positive: Array, scores: Array) -> "ThresholdTable":
        rising, hits = np.sort(scores), np.sort(scores[np.asarray(positive, bool)])
        firsts = np.flatnonzero(np.diff(rising, prepend=-np.inf))
        thresholds = np.append(rising[firsts], np.inf)
        called = len(scores) - np.append(firsts, len(scores))[::-1]
        tp = len(hits) - np.searchsorted(hits, thresholds)[::-1]
        fp = called - tp
        return ThresholdTable(thresholds[::-1], Counts(tp, fp, tp[-1] - tp, fp[-1] - fp))

    def at(self, threshold: float) -> Counts:
        row = np.count_nonzero(self.thresholds >= threshold) - 1
        return Counts(*(column[row] for column in self.counts))

    @property
    def auc(self) -> float:
        """The area under the ROC curve, in which a tie counts half. NaN with only one class."""
        tp, fp = self.counts.tp, self.counts.fp
        return float(ratio(np.trapezoid(tp, fp), tp[-1] * fp[-1]))

    @property
    def average_precision(self) -> float:
        """Precision averaged over the steps in recall. NaN with no positives."""
        tp = self.counts.tp
        return float(ratio(np.diff(tp) @ self.counts.precision[1:], tp[-1]))
