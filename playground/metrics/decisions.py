"""The one rule that turns a network's output into a decision."""

from functools import lru_cache

import numpy as np

from playground.nn import HEADS, Array


@lru_cache(maxsize=256)
def cutoff(threshold: float) -> np.float32:
    """The least float32 logit whose probability, as `predict` gives it, is at least `threshold`.

    Comparing logits with this agrees on every row with comparing probabilities, and costs less.
    """

    def value(rank: int) -> np.float32:  # the float32 values in order, with zero at rank 0
        size = np.array(abs(rank), np.int32).view(np.float32)[()]
        return np.float32(size if rank >= 0 else -size)

    low, high = -0x7F800000, 0x7F800000
    while low < high:
        middle = (low + high) // 2
        if HEADS["sigmoid"].output(np.array([[value(middle)]], float))[0, 0] >= threshold:
            high = middle
        else:
            low = middle + 1
    return value(low)


def decide(output: Array, head: str, threshold: float = 0.5) -> Array:
    """Answers (..., m) as a Dataset holds them, from probabilities (..., m, outputs)."""
    if head == "softmax":
        return np.asarray(output.argmax(axis=-1))
    return np.asarray((output >= threshold) @ 2 ** np.arange(output.shape[-1]))
