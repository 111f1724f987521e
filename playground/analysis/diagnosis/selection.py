"""Model selection: J_train and J_cv along one setting. Test rows play no part in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground import limits
from playground.analysis.diagnosis.subject import Subject, encoded_for
from playground.analysis.groups import Train, one_by_one
from playground.analysis.learning_curve import over_starts
from playground.experiment.settings import CONTROLS
from playground.experiment.setup import Setup, prepare
from playground.nn import Array, Network
from playground.texts import Problem
from playground.training.fit import Trial

AXES = {
    "l2": ("0", "0.0001", "0.0003", "0.001", "0.003", "0.01", "0.03", "0.1", "0.3", "1"),
    "degree": tuple(str(degree) for degree in range(1, limits.DEGREE + 1)),
    "hidden": ("none", "1", "2", "4", "8", "4,4", "8,8", "16,16", "32,32"),
}
MOST_FOLDS = 10
FOLD_ROWS = 5_000  # with more train and cv rows than this, one cv set is steady enough


class Candidate(NamedTuple):
    value: str  # of the setting, as a link spells it
    setup: Setup
    network: Network | None  # from the experiment's own start and split; None until trained
    diverged: bool


class Selection(NamedTuple):
    axis: str
    folds: int  # 0 where the cv set is used, with several starts
    candidates: list[Candidate]
    figures: Array  # (candidates, starts or folds, 4): history.FIGURES; NaN unless all finished
    share: float

    @property
    def best(self) -> int | None:
        """The place of the lowest mean J_cv so far."""
        j_cv = over_starts(self.figures[:, :, 1])[0]
        return None if np.isnan(j_cv).all() else int(np.nanargmin(j_cv))


def _variants(subject: Subject, axis: str) -> Iterator[tuple[str, Subject]]:
    """The usual values, and the experiment's own, as far as they fit the data."""
    for value in dict.fromkeys([*AXES[axis], subject.setup.settings.spelled()[axis]]):
        try:
            yield value, subject.variant({axis: value})
        except Problem:
            continue


def _size(axis: str, variant: Subject) -> float:
    setup = variant.setup
    return setup.blueprint.parameter_count if axis == "hidden" else getattr(setup.settings, axis)


def fold_trials(subject: Subject, k: int) -> list[Trial]:
    """Each fold in turn is the cv set. Scaling is fitted afresh on the rest, so nothing leaks."""
    setup, pool, trials = subject.trials()[0].setup, subject.train.joined(subject.cv), []
    for fold in subject.folds(k):
        rest, held = pool.take(np.delete(np.arange(len(pool.y)), fold)), pool.take(fold)
        of_the_set = rest.ids[rest.ids < len(setup.data.y)]  # placed points never set the scale
        base = prepare(setup.settings, setup.data, {"train": of_the_set})
        own = replace(setup, base=replace(setup.base, encoder=base.encoder))
        trials.append(
            Trial(own, encoded_for(own, rest), encoded_for(own, held), subject.own_start())
        )
    return trials


def select(
    subject: Subject, axis: str, folds: int = 0, train: Train = one_by_one
) -> Iterator[Selection]:
    """Train one model per value of `axis`, one of AXES, yielding as each finishes."""
    rows = len(subject.train.y) + len(subject.cv.y)
    if folds and not (2 <= folds <= MOST_FOLDS and rows <= FOLD_ROWS):
        raise Problem("diagnose.bad_folds", most=MOST_FOLDS, rows=FOLD_ROWS)
    folds = min(folds, rows)
    # The model that Adopt gives trains on every training row, so it may not be among those scored.
    apart = int(bool(folds) or subject.borrowed_cv)
    plans: list[tuple[str, Subject, list[Trial]]] = []
    for value, variant in _variants(subject, axis):
        trials = variant.trials()
        scored = fold_trials(variant, folds) if folds else trials
        plans.append((value, variant, [trials[0]._replace(train=None, cv=None)] * apart + scored))
        yield Selection(axis, folds, [], np.empty((0, 1, 4)), 0)  # preparing data takes a while too
    plans.sort(key=lambda plan: _size(axis, plan[1]))
    if len({len(variant.setup.encoder.terms) for _, variant, _ in plans}) < 2 and axis == "degree":
        raise Problem("diagnose.no_degrees")

    # Only λ leaves the shape alone, so only its models can all share one stack.
    together = CONTROLS[axis].live
    groups: Sequence[list[Trial]] = [trials for _, _, trials in plans]
    each = len(groups[0])
    for stage in train([[t for group in groups for t in group]] if together else groups):
        figures = np.concatenate(stage.figures).reshape(len(plans), each, -1)[:, apart:]
        figures[np.isnan(figures[:, :, 1]).any(axis=1)] = np.nan  # luck must not hide a divergence
        owns = stage.outcomes[0][::each] if together else [o[0] for o in stage.outcomes if o]
        candidates = [Candidate(value, variant.setup, None, False) for value, variant, _ in plans]
        for i, own in enumerate(owns):
            lost = own.status == "diverged" or bool(np.isnan(figures[i, 0, 1]))
            candidates[i] = candidates[i]._replace(network=own.network, diverged=lost)
        yield Selection(axis, folds, candidates, figures, stage.share)
