"""Which rows make up each batch. It follows from the seed and the epoch alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.nn.network import Network
from playground.nn.ops import Array
from playground.nn.passes import dropped_units
from playground.nn.streams import stream


@dataclass(frozen=True, eq=False)
class Member:
    """What one network trains on, and the settings that may differ within a stack."""

    x: Array  # (rows, n_in)
    y: Array  # (rows, n_out); one-hot for softmax
    learning_rate: float = 0.01
    l1: float = 0.0
    l2: float = 0.0
    dropout: float = 0.0
    seed: int = 0
    row_weights: Array | None = None  # (rows,), such as each row's class weight


def _epochs_per_draw(rows: int) -> int:
    # Making a generator costs as much as a small epoch, so one shuffles many epochs at once.
    return max(1, min(64, 2**14 // rows))


class Batches:
    """Lays out batches as `Backprop.batch` wants them.

    Every batch has m places. A short batch is padded with a row whose share of the loss is zero,
    so its gradient is still the mean over its real rows.
    """

    def __init__(
        self, network: Network, members: Sequence[Member], size: int | None, shuffle: bool
    ) -> None:
        self._members, self._shuffle, self._stack = members, shuffle, network.stack
        rows = np.array([len(member.x) for member in members])
        self.m = int(min(size or rows.max(), rows.max()))
        self.counts: Array = -(-rows // self.m)  # batches per epoch, for each member
        self.count = int(self.counts.max())
        self.dropout = any(member.dropout for member in members)
        self._units = sum(dropped_units(network)) * self.dropout

        n_in, n_out = network.layers[0].n_in, network.layers[-1].n_out
        self._starts = np.cumsum([0, *rows])
        self._table = np.zeros((rows.sum() + 1, n_in + n_out + 2), network.params.dtype)
        for member, part in zip(members, np.split(self._table, self._starts[1:]), strict=False):
            part[:, :n_in], part[:, n_in], part[:, n_in + 1 : -1] = member.x, 1, member.y
            part[:, -1] = 1 if member.row_weights is None else member.row_weights

        real = np.clip(rows - self.m * np.arange(self.count)[:, None], 1, self.m)
        self._share = (1 / real).astype(self._table.dtype).reshape(self.count, *self._stack, 1)
        places = np.full((len(members), self.count * self.m), rows.sum())
        self._places = [own[:n] for own, n in zip(places, rows, strict=True)]
        self._order = np.moveaxis(places.reshape(*self._stack, self.count, self.m), -2, 0)
        self._drawn: list[tuple[int, Array]] = [(-1, places)] * len(members)
        self._epoch = -1
        self._axes = (0, self._order.ndim, *range(1, self._order.ndim))

    def _arrange(self, epoch: int) -> None:
        for j, places in enumerate(self._places):
            span = _epochs_per_draw(len(places))
            draw, within = divmod(epoch, span)
            if self._drawn[j][0] != draw:
                orders = np.tile(np.arange(self._starts[j], self._starts[j + 1]), (span, 1))
                if self._shuffle:
                    rng = stream(self._members[j].seed, "order", draw)
                    rng.permuted(orders, axis=1, out=orders)
                self._drawn[j] = draw, orders
            places[:] = self._drawn[j][1][within]
        self._epoch = epoch

    def take(self, epoch: int, first: int, stop: int) -> Array:
        """Batches first to stop of an epoch, as (batches, fields, *stack, m)."""
        if epoch != self._epoch:
            self._arrange(epoch)
        block = self._table.take(self._order[first:stop], axis=0).transpose(self._axes).copy()
        block[:, -1] *= self._share[first:stop]
        if self._units:
            return np.concatenate([block, self._keep(epoch, first, stop)], axis=1)
        return block

    def _keep(self, epoch: int, first: int, stop: int) -> Array:
        """Dropout's factors: 0 for a dropped unit, and for the rest what keeps the mean."""
        shape = (stop - first, self.m, self._units)
        keep = np.empty((len(self._members), *shape), self._table.dtype)
        for own, member in zip(keep, self._members, strict=True):
            rng = stream(member.seed, "dropout", epoch)
            assert isinstance(rng.bit_generator, np.random.PCG64)
            rng.bit_generator.advance(first * self.m * self._units)
            own[...] = (rng.random(shape) >= member.dropout) / (1 - member.dropout)
        return keep.transpose(1, 3, 0, 2).reshape(stop - first, self._units, *self._stack, self.m)
