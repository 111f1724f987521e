"""Dividing rows into train, cv and test."""

import numpy as np

from playground.data.dataset import Dataset
from playground.nn import Array
from playground.nn.streams import stream

SPLITS = ("train", "cv", "test")
FEWEST_TO_SPLIT = 10


def balanced_order(data: Dataset, seed: int, purpose: str = "split") -> Array:
    """The rows, shuffled so that every stretch of them has the classes in proportion."""
    shuffled = stream(seed, purpose).permutation(len(data.y))
    if data.task == "regression":
        return shuffled
    y, place = data.y[shuffled], np.empty(len(shuffled))
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        # A class of one goes first, so that training always sees it.
        place[rows] = (np.arange(len(rows)) + 0.5) / len(rows) if len(rows) > 1 else 0
    return shuffled[np.argsort(place, kind="stable")]


def split_rows(data: Dataset, shares: tuple[int, ...], seed: int) -> dict[str, Array]:
    """Row numbers for each split. Held-out counts are rounded up, as scikit-learn's are."""
    rows = len(data.y)
    order = balanced_order(data, seed) if rows >= FEWEST_TO_SPLIT else np.arange(rows)
    held = -(-rows * (100 - shares[0]) // 100) if rows >= FEWEST_TO_SPLIT else 0
    test = -(-held * shares[2] // (100 - shares[0])) if held else 0
    return dict(zip(SPLITS, np.split(order, [rows - held, rows - test]), strict=True))


def subsample(data: Dataset, rows: int, seed: int) -> Dataset:
    """At most `rows` rows, with the classes in proportion and in their original order."""
    if rows >= len(data.y):
        return data
    return data.take(np.sort(balanced_order(data, seed, "sample")[:rows]))
