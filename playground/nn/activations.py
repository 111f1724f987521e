"""Activations g(z), each with its slope g'(z) directly beneath it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.nn.ops import Array, Ops, copy, op, run

LEAK = 0.01


def linear(z: Array, a: Array) -> Ops:
    yield copy(z, a)


def linear_slope(z: Array, a: Array, slope: Array) -> Ops:
    yield copy(1, slope)


def sigmoid(z: Array, a: Array) -> Ops:
    """1 / (1 + e^-z). Where e^-z overflows, 1 / inf is the right answer, 0."""
    yield op(np.negative, z, a)
    yield op(np.exp, a, a)
    yield op(np.add, 1, a, a)
    yield op(np.divide, 1, a, a)


def sigmoid_slope(z: Array, a: Array, slope: Array) -> Ops:
    """a (1 - a)"""
    yield op(np.subtract, 1, a, slope)
    yield op(np.multiply, a, slope, slope)


def tanh(z: Array, a: Array) -> Ops:
    yield op(np.tanh, z, a)


def tanh_slope(z: Array, a: Array, slope: Array) -> Ops:
    """1 - a²"""
    yield op(np.square, a, slope)
    yield op(np.subtract, 1, slope, slope)


def relu(z: Array, a: Array) -> Ops:
    """max(z, 0). NumPy vectorises maximum only between two whole arrays."""
    yield op(np.maximum, z, np.zeros_like(z), a)


def relu_slope(z: Array, a: Array, slope: Array) -> Ops:
    """1 where z > 0, else 0"""
    positive = np.empty(z.shape, bool)
    yield op(np.greater, z, np.zeros((), z.dtype), positive)
    yield copy(positive, slope)


def leaky_relu(z: Array, a: Array) -> Ops:
    """max(z, 0.01 z)"""
    yield op(np.multiply, LEAK, z, a)
    yield op(np.maximum, z, a, a)


def leaky_relu_slope(z: Array, a: Array, slope: Array) -> Ops:
    """1 where z > 0, else 0.01"""
    yield from relu_slope(z, a, slope)
    yield op(np.maximum, slope, np.full_like(z, LEAK), slope)


def elu(z: Array, a: Array) -> Ops:
    """z where z > 0, else e^z - 1"""
    yield op(np.minimum, z, np.zeros_like(z), a)
    yield op(np.expm1, a, a)
    yield op(np.maximum, z, a, a)


def elu_slope(z: Array, a: Array, slope: Array) -> Ops:
    """1 where z > 0, else e^z = a + 1"""
    yield op(np.minimum, a, np.zeros_like(a), slope)
    yield op(np.add, 1, slope, slope)


def softplus(z: Array, a: Array) -> Ops:
    """log(1 + e^z), as max(z, 0) + log(1 + e^-|z|) so that it cannot overflow."""
    tail = np.empty_like(z)
    yield op(np.absolute, z, tail)
    yield op(np.negative, tail, tail)
    yield op(np.exp, tail, tail)
    yield op(np.log1p, tail, tail)
    yield from relu(z, a)
    yield op(np.add, a, tail, a)


def softplus_slope(z: Array, a: Array, slope: Array) -> Ops:
    yield from sigmoid(z, slope)


def swish(z: Array, a: Array) -> Ops:
    """z sigmoid(z)"""
    yield from sigmoid(z, a)
    yield op(np.multiply, z, a, a)


def swish_slope(z: Array, a: Array, slope: Array) -> Ops:
    """a + sigmoid(z) (1 - a)"""
    rest = np.empty_like(a)
    yield from sigmoid(z, slope)
    yield op(np.subtract, 1, a, rest)
    yield op(np.multiply, slope, rest, slope)
    yield op(np.add, a, slope, slope)


class Activation(NamedTuple):
    value_ops: Callable[[Array, Array], Ops]
    slope_ops: Callable[[Array, Array, Array], Ops]
    start: str  # the way of drawing first weights that suits it
    bounded: bool = False  # whether values stay within [-1, 1]

    def g(self, z: Array) -> Array:
        a = np.empty_like(z)
        run(self.value_ops(z, a))
        return a

    def slope(self, z: Array) -> Array:
        slope = np.empty_like(z)
        run(self.slope_ops(z, self.g(z), slope))
        return slope


ACTIVATIONS = {
    "tanh": Activation(tanh, tanh_slope, "glorot", bounded=True),
    "relu": Activation(relu, relu_slope, "he"),
    "sigmoid": Activation(sigmoid, sigmoid_slope, "glorot", bounded=True),
    "linear": Activation(linear, linear_slope, "glorot"),
    "leaky-relu": Activation(leaky_relu, leaky_relu_slope, "he"),
    "elu": Activation(elu, elu_slope, "he"),
    "softplus": Activation(softplus, softplus_slope, "he"),
    "swish": Activation(swish, swish_slope, "he"),
}
