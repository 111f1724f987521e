"""Heads: an output activation with its loss, both computed from the logits z.

In the `_ops` functions z, y, a and dz are (outputs, ..., m), and loss is (..., m).
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from playground.nn.activations import linear, relu, relu_slope, sigmoid, softplus
from playground.nn.ops import Array, Ops, op, run


def _over_outputs(ufunc: np.ufunc, values: Array, out: Array) -> Ops:
    yield partial(ufunc.reduce, values, 0, None, out)


def _shifted_exp(z: Array, e: Array, top: Array, total: Array) -> Ops:
    """e = exp(z - top) and its total, where top is each example's own largest logit."""
    yield from _over_outputs(np.maximum, z, top)
    yield op(np.subtract, z, top, e)
    yield op(np.exp, e, e)
    yield from _over_outputs(np.add, e, total)


def softmax(z: Array, a: Array) -> Ops:
    total = np.empty(z.shape[1:], z.dtype)
    yield from _shifted_exp(z, a, np.empty_like(total), total)
    yield op(np.divide, a, total, a)


def categorical_cross_entropy(z: Array, y: Array, loss: Array) -> Ops:
    """log Σ e^z - z of the true class; y is one-hot."""
    e, top = np.empty_like(z), np.empty_like(loss)
    yield from _shifted_exp(z, e, top, loss)
    yield op(np.log, loss, loss)
    yield op(np.subtract, z, top, e)
    yield op(np.multiply, e, y, e)
    yield from _over_outputs(np.add, e, top)
    yield op(np.subtract, loss, top, loss)


def binary_cross_entropy(z: Array, y: Array, loss: Array) -> Ops:
    """log(1 + e^-z) where y = 1 and log(1 + e^z) where y = 0, averaged over the labels."""
    signed, each = np.empty_like(z), np.empty_like(z)
    yield op(np.multiply, 1 - 2 * y, z, signed)
    yield from softplus(signed, each)
    yield from _over_outputs(np.add, each, loss)
    if len(z) > 1:
        yield op(np.divide, loss, len(z), loss)


def squared_error(output: Callable[[Array, Array], Ops], z: Array, y: Array, loss: Array) -> Ops:
    """(ŷ - y)² / 2, averaged over the outputs."""
    error = np.empty_like(z)
    yield from output(z, error)
    yield op(np.subtract, error, y, error)
    yield op(np.square, error, error)
    yield from _over_outputs(np.add, error, loss)
    yield op(np.divide, loss, 2 * len(z), loss)


class Head(NamedTuple):
    output_ops: Callable[[Array, Array], Ops]
    loss_ops: Callable[[Array, Array, Array], Ops]  # y must be filled in before this is called
    # Only where the loss does not already cancel the output's slope.
    slope_ops: Callable[[Array, Array, Array], Ops] | None = None

    def gradient_ops(self, z: Array, y: Array, dz: Array) -> Ops:
        """dL/dz = ŷ - y: each loss is paired with the output that makes it so."""
        yield from self.output_ops(z, dz)
        slope = np.empty_like(z)
        if self.slope_ops:
            yield from self.slope_ops(z, dz, slope)
        yield op(np.subtract, dz, y, dz)
        if self.slope_ops:
            yield op(np.multiply, dz, slope, dz)
        if len(z) > 1 and self.output_ops is not softmax:
            yield op(np.divide, dz, len(z), dz)

    def output(self, z: Array) -> Array:
        """Predictions for logits (..., m, outputs)."""
        a = np.empty_like(z)
        run(self.output_ops(np.moveaxis(z, -1, 0), np.moveaxis(a, -1, 0)))
        return a

    def loss(self, z: Array, y: Array) -> Array:
        """Each example's loss (..., m), for logits and targets (..., m, outputs)."""
        loss = np.empty(z.shape[:-1], z.dtype)
        y = np.broadcast_to(y, z.shape).astype(z.dtype)
        run(self.loss_ops(np.moveaxis(z, -1, 0), np.moveaxis(y, -1, 0), loss))
        return loss


HEADS = {
    "sigmoid": Head(sigmoid, binary_cross_entropy),
    "softmax": Head(softmax, categorical_cross_entropy),
    "linear": Head(linear, partial(squared_error, linear)),
    "relu": Head(relu, partial(squared_error, relu), relu_slope),
}
