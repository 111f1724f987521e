"""The penalty l1·Σ|w| + l2·Σw². `l1` and `l2` are per parameter, and zero for biases."""

import numpy as np

from playground.nn.ops import Array, Ops, op


def l2_gradient(w: Array, l2: Array, g: Array) -> Ops:
    """g += 2 λ w"""
    pull = np.empty_like(w)
    yield op(np.multiply, 2 * l2, w, pull)
    yield op(np.add, g, pull, g)


def l1_shrink(w: Array, l1: Array, step_size: Array) -> Ops:
    """Move w towards zero by step_size · λ, stopping at zero.

    Following the gradient λ·sign(w) would only jitter around zero. This reaches it exactly, and
    a large enough data gradient lifts the weight off it again.
    """
    reach, pull = np.empty_like(w), np.empty_like(w)
    yield op(np.multiply, step_size, l1, reach)
    yield op(np.minimum, w, reach, pull)
    yield op(np.negative, reach, reach)
    yield op(np.maximum, pull, reach, pull)
    yield op(np.subtract, w, pull, w)
