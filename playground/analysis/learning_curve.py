"""The learning curve: J_train and J_cv against the number of training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.experiment.setup import Rows, Setup
from playground.nn import Array
from playground.texts import Problem
from playground.training.fit import Trial
from playground.training.stacks import figures_so_far, train_trials


class LearningCurve(NamedTuple):
    rows: Array  # (sizes,)
    figures: Array  # (sizes, seeds, 4): history.FIGURES; NaN before a run begins, or if it diverged
    share: float  # of the training done, from 0 to 1


def with_seeds(setup: Setup, seeds: int, epochs: int) -> list[Setup]:
    """The same experiment from several starts, the first its own, each trained for `epochs`."""
    settings = setup.settings
    starts = [(settings.run_seed + offset) % 2**32 for offset in range(seeds)]
    return [replace(setup, settings=settings.changed(start_seed=s, epochs=epochs)) for s in starts]


def spread_evenly(rows: Rows, regression: bool) -> Rows:
    """Reorder so that every prefix has the classes in proportion, placed points included."""
    if regression:
        return rows.take(np.argsort(np.arange(len(rows.y)) * 0.6180339887 % 1))
    place = np.empty(len(rows.y))
    for label in np.unique(rows.y):
        own = np.flatnonzero(rows.y == label)
        place[own] = np.arange(len(own)) / len(own)
    return rows.take(np.argsort(place, kind="stable"))


def curve_sizes(rows: int, count: int) -> Sequence[int]:
    """Sizes that grow geometrically up to all the rows."""
    fewest = min(max(4, rows // 20), max(2, rows // 2))
    return [int(n) for n in np.unique(np.geomspace(fewest, rows, count).round())]


def learning_curve(
    setup: Setup, epochs: int, seeds: int = 3, sizes: int = 7
) -> Iterator[LearningCurve]:
    """Train a stack on growing parts of the training rows, yielding the curve as it forms."""
    if not len(setup.splits["cv"].y):
        raise Problem("run.needs_cv")
    if setup.obstacle:
        raise Problem(setup.obstacle.key)
    train = spread_evenly(setup.splits["train"], setup.data.task == "regression")
    counts = curve_sizes(len(train.y), sizes)
    starts = with_seeds(setup, seeds, epochs)
    trials = [Trial(start, train.take(slice(n))) for n in counts for start in starts]
    for update in train_trials(trials, epochs):
        figures = figures_so_far(update).reshape(len(counts), seeds, -1)
        yield LearningCurve(np.array(counts), figures, update.share)
