"""Formulas as lists of NumPy calls, bound once to their buffers and then run many times.

A small network's speed is set by the cost of a NumPy call, not by arithmetic. So a formula yields
calls such as `op(np.multiply, a, b, out)`, whose last argument receives the result, and a training
step is one loop over them that allocates nothing.

Buffers hold examples on their last axis, (units, *stack, m), the transpose of the textbook's A.
That keeps a layer's values contiguous with a row of ones beneath them, which lets one product
apply both W and b. `stack` is () for one network and (k,) for k of them.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Op = Callable[[], object]
Ops = Iterator[Op]


def op(function: Callable[..., object], *arrays: Array | float) -> Op:
    """Bind a call whose last argument is its output."""
    *inputs, out = arrays
    assert isinstance(out, np.ndarray)
    # A Python number would be converted to an array again on every call.
    bound = [np.array(a, out.dtype) if isinstance(a, int | float) else a for a in inputs]
    if function in (np.maximum, np.minimum):  # these two take their output by keyword only
        return partial(function, *bound, out=out)
    return partial(function, *bound, out)


def copy(source: Array | float, out: Array) -> Op:
    return partial(out.__setitem__, ..., source)


def product(left: Array, right: Array, out: Array) -> Op:
    """out = left @ right. On plain matrices, `dot` costs half as much per call as `matmul`."""
    if out.ndim == 2 and out.flags.c_contiguous:
        return partial(left.dot, right, out)
    if left.shape[-1] == 1:  # matmul has no fast path for an outer product
        return op(np.multiply, left, right, out)
    return op(np.matmul, left, right, out)


def matrices(buffer: Array) -> Array:
    """View a buffer (units, ..., m) as the matrices (..., units, m) that products work on."""
    return buffer if buffer.ndim == 2 else np.moveaxis(buffer, 0, -2)


def run(ops: Iterable[Op]) -> None:
    # Overflow is expected: exp(-z) may be infinite, and divergence is caught from the weights.
    with np.errstate(all="ignore"):
        for call in ops:
            call()
