"""From rows in original units to a network's inputs and targets, and back."""

from dataclasses import dataclass, replace

import numpy as np

from playground.data.dataset import Column, Dataset, Task
from playground.data.features import Term
from playground.nn import Array


@dataclass(frozen=True, eq=False)
class Encoder:
    """Fill missing cells, scale the columns, form the terms, then scale those.

    A text cell that is missing counts as the commonest value; one that holds -1, for a value never
    seen in training, sets none of its column's inputs.
    """

    columns: tuple[Column, ...]
    terms: tuple[Term, ...]
    task: Task
    outputs: int
    typical: Array  # (columns,): the training rows' median, or commonest value
    centre: Array  # (columns,)
    spread: Array
    term_centre: Array  # (terms,)
    term_spread: Array
    target_centre: float = 0.0
    target_spread: float = 1.0

    @property
    def names(self) -> list[str]:
        return [term.name(self.columns) for term in self.terms]

    def inputs(self, x: Array, dtype: type[np.floating] = np.float32) -> Array:
        """(rows, terms) for rows (rows, columns)."""
        out = np.empty((len(self.terms), len(x)), dtype)
        scaled: dict[int, Array] = {}
        for i, term in enumerate(self.terms):
            for c in term.columns:
                if c not in scaled:
                    filled = np.where(np.isnan(x[:, c]), self.typical[c], x[:, c])
                    scaled[c] = (filled - self.centre[c]) / self.spread[c]
            values = scaled[term.columns[0]]
            for c in term.columns[1:]:
                values = values * scaled[c]
            if term.category is not None:
                values = values == term.category
            elif term.sine:
                values = np.sin(values)
            # A far outlier's high power must not overflow float32.
            out[i] = np.clip((values - self.term_centre[i]) / self.term_spread[i], -1e15, 1e15)
        return out.T

    def targets(self, y: Array) -> Array:
        """(rows, outputs) for answers (rows,) as a Dataset holds them."""
        if self.task == "multiclass":
            return np.asarray(y[:, None] == np.arange(self.outputs), np.float32)
        if self.task == "multilabel":
            return np.asarray(y.astype(int)[:, None] >> np.arange(self.outputs) & 1, np.float32)
        return np.asarray((y[:, None] - self.target_centre) / self.target_spread, np.float32)

    def original(self, output: Array) -> Array:
        """A network's output in the target's units. Probabilities pass unchanged."""
        return output * self.target_spread + self.target_centre

    def original_coefficients(self, w: Array, b: Array) -> tuple[Array, Array] | None:
        """The first layer's W (terms, units) and b (units,) for columns in their own units.

        None if a term is a product or sine of scaled columns, which has no such form.
        """
        scaled = self.centre.any() or (self.spread != 1).any()
        if scaled and not all(term.plain for term in self.terms):
            return None
        first = [term.columns[0] for term in self.terms]
        slopes = w / (self.spread[first] * self.term_spread)[:, None]
        return slopes, b - (self.centre[first] + self.term_centre * self.spread[first]) @ slopes


def _typical(column: Column, values: Array) -> float:
    known = values[~np.isnan(values)]
    if column.categories:
        return float(np.bincount(known.astype(int), minlength=1).argmax())
    return float(np.median(known)) if len(known) else (column.low + column.high) / 2


def _standard(values: Array) -> tuple[float, float]:
    """Mean and standard deviation. A constant column is only centred."""
    known = values[~np.isnan(values)]
    if not len(known):
        return 0.0, 1.0
    deviation = float(known.std()) if known.min() < known.max() else 0.0
    return float(known.mean()), deviation or 1.0  # tiny values' squares round to zero too


def fit_encoder(
    data: Dataset,
    train: Array,
    terms: tuple[Term, ...],
    *,
    scale: bool = True,
    scale_terms: bool = False,
    centre_target: bool = True,
) -> Encoder:
    """Fit on the rows numbered in `train`. With no rows to go by, the axes' ranges serve."""
    x, scaling = data.x[train], data.scaling if scale else "none"
    centre, spread = np.zeros(x.shape[1]), np.ones(x.shape[1])
    for c, column in enumerate(data.columns):
        if column.categories or scaling == "none":
            continue
        if scaling == "range":
            centre[c], spread[c] = column.low, column.high - column.low
        elif len(x) < 2:
            centre[c], spread[c] = (column.low + column.high) / 2, (column.high - column.low) / 4
        else:
            centre[c], spread[c] = _standard(x[:, c])
    typical = np.array([_typical(*pair) for pair in zip(data.columns, x.T, strict=True)])
    same = np.zeros(len(terms)), np.ones(len(terms))
    encoder = Encoder(data.columns, terms, data.task, data.outputs, typical, centre, spread, *same)

    if scale and (scale_terms or scaling == "standard"):
        # High powers would otherwise swamp the rest.
        sample = (
            x if len(x) > 1 else np.linspace(*np.array([(c.low, c.high) for c in data.columns]).T)
        )
        for i, term in enumerate(terms):
            if not term.plain or (scaling == "none" and term.category is None):
                alone = replace(
                    encoder, terms=(term,), term_centre=np.zeros(1), term_spread=np.ones(1)
                )
                same[0][i], same[1][i] = _standard(alone.inputs(sample, np.float64))
    if data.task == "regression" and scaling != "none":
        mean, deviation = _standard(data.y[train])
        if not centre_target:  # an output that is never negative needs zero to stay at zero
            mean, deviation = 0.0, float(np.hypot(mean, deviation))
        return replace(encoder, target_centre=mean, target_spread=deviation)
    return encoder
