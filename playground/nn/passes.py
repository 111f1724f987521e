"""Forward and backward passes, wired once for a number of rows and then run many times."""

import numpy as np

from playground.nn.activations import ACTIVATIONS
from playground.nn.heads import HEADS
from playground.nn.layers import Dense, Wiring
from playground.nn.network import Network
from playground.nn.ops import Array, Op, Ops, op, run

CHUNK = 2**18  # numbers in flight while predicting: about what a core's cache holds


class Forward:
    """a[0] = x, then z[l] = W·a[l] + b and a[l + 1] = g(z[l]); z[-1] holds the logits.

    Every buffer is (units, *stack, m). The pass reads the network's parameters as they are when
    it runs. `x`, if given, is the buffer to read inputs from, with ones in its last row.
    """

    def __init__(self, network: Network, m: int, x: Array | None = None) -> None:
        self.network = network
        self._shape = (*network.stack, m)
        below = self._buffer(network.layers[0].n_in + 1) if x is None else x
        self.a, self.z = [below[:-1]], list[Array]()
        self.ops: list[Op] = []
        self._wirings: list[Wiring] = []
        for index, (layer, wb) in enumerate(zip(network.layers, network.wb, strict=True)):
            above = self._buffer(layer.n_out + 1)
            a = above[:-1]
            z = a if layer.activation == "linear" else self._buffer(layer.n_out)
            self._wirings.append(layer.wire(below, wb, z))
            self.ops += self._wirings[-1].forward
            if z is not a:
                self.ops += ACTIVATIONS[layer.activation].value_ops(z, a)
            self.z.append(z)
            self.a.append(a)
            self.ops += self._after_layer(index)
            below = above

    def _buffer(self, units: int) -> Array:
        return np.ones((units, *self._shape), self.network.params.dtype)

    def _after_layer(self, index: int) -> Ops:
        yield from ()

    def load(self, x: Array) -> None:
        """Take rows (m, n_in), or (*stack, m, n_in) to give each member its own."""
        np.moveaxis(self.a[0], 0, -1)[...] = x

    def run(self) -> None:
        run(self.ops)


def dropped_units(network: Network) -> list[int]:
    """How many units of each layer dropout applies to: those of the hidden dense layers."""
    return [layer.n_out * isinstance(layer, Dense) for layer in network.layers[:-1]] + [0]


class Backprop(Forward):
    """The forward pass, then the chain rule from the loss back to every parameter.

    It reads one buffer, `batch`, whose rows are: x, ones, y, each example's share of the loss and,
    with dropout, a factor per hidden unit. Running it fills `dz` and `gradient`.
    """

    def __init__(self, network: Network, m: int, dropout: bool = False) -> None:
        n_in, n_out = network.layers[0].n_in, network.layers[-1].n_out
        dropped = [units * dropout for units in dropped_units(network)]
        edges = np.cumsum([n_in + 1, n_out, 1, *dropped])
        self.batch = np.ones((edges[-1], *network.stack, m), network.params.dtype)
        x, self.y, self.share, *self._keep = np.split(self.batch, edges[:-1])
        self._slopes: dict[int, Array] = {}
        super().__init__(network, m, x)

        self.gradient = np.zeros_like(network.params)
        self.dz = [np.zeros_like(z) for z in self.z]
        self.ops += HEADS[network.head].gradient_ops(self.z[-1], self.y, self.dz[-1])
        self.ops.append(op(np.multiply, self.dz[-1], self.share, self.dz[-1]))
        lowest = next((i for i, x in enumerate(network.layers) if not x.frozen), len(self.z))
        dwb = network.split(self.gradient)
        for index in reversed(range(lowest, len(self.z))):
            dz = self.dz[index]
            if index in self._slopes:  # dz = da · g'(z)
                self.ops.append(op(np.multiply, dz, self._slopes[index], dz))
            da_in = self.dz[index - 1] if index > lowest else None
            self.ops += self._wirings[index].backward(dz, dwb[index], da_in)

    def _after_layer(self, index: int) -> Ops:
        z, a, keep = self.z[index], self.a[index + 1], self._keep[index]
        if z is not a or len(keep):
            slope = self._slopes[index] = np.empty_like(z)
            yield from ACTIVATIONS[self.network.layers[index].activation].slope_ops(z, a, slope)
            if len(keep):
                yield op(np.multiply, a, keep, a)
                yield op(np.multiply, slope, keep, slope)

    def gradient_of(self, x: Array, y: Array) -> Array:
        """The gradient of the mean loss on rows x (m, n_in) with targets y (m, n_out)."""
        self.load(x)
        np.moveaxis(self.y, 0, -1)[...] = y
        self.share[...] = 1 / self._shape[-1]
        self.run()
        return self.gradient


class Evaluator:
    """Logits for fixed rows, again and again as the weights change, in bounded memory."""

    def __init__(self, network: Network, x: Array) -> None:
        self._x, rows = x, x.shape[-2]
        self._m = min(rows, max(64, CHUNK // (network.width * int(np.prod(network.stack)))))
        self._forward = Forward(network, self._m)
        self.z = self._forward.z[-1]  # (outputs, *stack, rows)
        if self._m == rows:
            self._forward.load(x)
            self.ops = self._forward.ops
        else:
            self.z = np.empty((*self.z.shape[:-1], rows), self.z.dtype)
            self.ops = [self._in_chunks]

    def _in_chunks(self) -> None:
        rows = self.z.shape[-1]
        for start in range(0, rows, self._m):
            chunk = slice(min(start, rows - self._m), start + self._m)
            self._forward.load(self._x[..., chunk, :])
            self._forward.run()
            self.z[..., chunk] = self._forward.z[-1]


def logits(network: Network, x: Array) -> Array:
    """The last layer's z, (*stack, m, outputs), for rows (m, n_in) or (*stack, m, n_in)."""
    evaluator = Evaluator(network, x)
    run(evaluator.ops)
    return np.moveaxis(evaluator.z, 0, -1)


def predict(network: Network, x: Array) -> Array:
    """Probabilities, or values for regression, shaped like `logits` and in float64."""
    return HEADS[network.head].output(logits(network, x).astype(np.float64))
