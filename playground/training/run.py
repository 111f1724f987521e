"""An experiment being trained: it replays its log, takes new edits, and can go back in time."""

import math
import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from playground import limits
from playground.experiment.edits import Change, Edit, Experiment, Points, SetWeight, Sketch, merge
from playground.experiment.settings import CONTROLS, Settings, field_name
from playground.experiment.setup import Base, Setup, base_for
from playground.nn import Array, Network, predict
from playground.texts import Problem
from playground.training.fit import DIVERGED, RUNNING, Fit, FitState, Trial
from playground.training.history import History

CHECKPOINTS, CHECKPOINT_BYTES = 32, 16 * 2**20


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A run at one moment. With the experiment and the history, it is all there is to save."""

    state: FitState
    applied: int  # how many of the log's edits have taken effect
    records: int  # the history's length
    marks: tuple[tuple[int, Edit], ...]  # (epoch, edit) for changes made along the way
    settings: Settings
    sketch: Sketch


class Run:
    """The same experiment gives the same numbers, however it is paused, stepped or resumed.

    `epochs` is where to stop if the settings do not say. `base` saves preparing the data again.
    """

    def __init__(
        self,
        experiment: Experiment | Settings,
        epochs: int = limits.EPOCHS,
        base: Base | None = None,
    ) -> None:
        self.experiment = Experiment(experiment) if isinstance(experiment, Settings) else experiment
        settings = self.experiment.settings
        self.setup = Setup(settings, base or base_for(settings, self.experiment.table)).checked()
        self._default_epochs, self.applied = epochs, 0
        self.marks: tuple[tuple[int, Edit], ...] = ()
        self._refit(None, None)
        self._apply_due()
        self._checkpoints, self._spacing = [self.checkpoint()], 16
        self.furthest = 0  # the latest epoch that `seek` can return to
        self.lifted: dict[str, object] = {}  # stopping rules that Play switched off, as they were

    def _refit(self, state: FitState | None, history: History | None) -> None:
        trials, epochs = [Trial(self.setup)], self._default_epochs
        self.fit = Fit(trials, epochs=epochs, gradients=True, state=state, history=history)
        self._revised: History | None = None

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def network(self) -> Network:
        return self.fit.network

    @property
    def history(self) -> History:
        """The figures by epoch. After an edit, this epoch's are those of the run as it stands.

        `fit.history` keeps them as they were when the epoch ended, which is what a file holds.
        """
        recorded = self.fit.history
        edited_now = self.applied and self.experiment.edits[self.applied - 1].step == self.step
        if not edited_now or self.fit.progress.row or recorded.epochs[-1] != self.epoch:
            return recorded
        self._revised = self._revised or recorded.ending_with(self.fit.figures())
        return self._revised

    @property
    def epoch(self) -> int:
        return self.fit.progress.epoch

    @property
    def step(self) -> int:
        return self.fit.progress.step

    @property
    def status(self) -> str:
        """One of fit.STATUSES, or "blocked" while `setup.obstacle` leaves nothing to train on."""
        return "blocked" if self.setup.obstacle else self.fit.status()

    def predict(self, x: Array) -> Array:
        """Probabilities or values (rows, outputs), for rows (rows, columns) in original units."""
        encoder = self.setup.encoder
        return encoder.original(predict(self.network, encoder.inputs(x)))

    def advance(
        self, *, epoch: float = math.inf, step: float = math.inf, seconds: float = math.inf
    ) -> "Run":
        """Train until that epoch or step, for about that long, or until the run stops."""
        deadline = time.perf_counter() + seconds
        while self.status == "running" and self.epoch < epoch and self.step < step:
            pending = self.experiment.edits[self.applied : self.applied + 1]
            save_at = self._checkpoints[-1].state.progress.epoch + self._spacing
            self.fit.advance(
                epoch=min(epoch, save_at),
                step=min(step, pending[0].step) if pending else step,
                seconds=deadline - time.perf_counter(),
            )
            self._apply_due()
            self.furthest = max(self.furthest, self.epoch)
            if self.epoch >= save_at:
                self._keep_checkpoint()
            if time.perf_counter() >= deadline:
                break
        return self

    @property
    def later(self) -> tuple[Edit, ...]:
        """The edits that lie ahead, after going back in time or while replaying."""
        return self.experiment.edits[self.applied :]

    def so_far(self) -> Experiment:
        """The experiment without the edits that lie ahead."""
        return replace(self.experiment, edits=self.experiment.edits[: self.applied])

    def ahead(self) -> Setup:
        """The setup as the whole log leaves it."""
        if not self.later:
            return self.setup
        return Setup(self.experiment.latest(), self.setup.base, self.experiment.sketch())

    def edit(self, *edits: Edit) -> None:
        """Make edits now. Raises Problem, and changes nothing, if they are not allowed.

        After going back in time they replace the edits that lay ahead. Only a new threshold, which
        alters no training, leaves those in place.
        """
        past, placed = self.experiment.edits[: self.applied], self.setup.sketch.placed
        new = [replace(edit, step=self.step) for edit in edits]
        same_future = bool(new) and all(
            isinstance(edit, Change) and [*edit.values] == ["threshold"] for edit in new
        )
        later = self.later if same_future else ()
        if len(past) + len(new) + len(later) >= limits.EDITS:
            raise Problem("run.too_many_edits", most=limits.EDITS)
        self._apply(new)
        # A drag is hundreds of edits. While nothing is trained between them, the log needs one.
        if past and new and (merged := merge(past[-1], new[0], placed)):
            past, new[0] = past[:-1], merged
        self.experiment = replace(self.experiment, edits=(*past, *new, *later))
        self.applied = len(past) + len(new)
        if not same_future:
            self.furthest = self.epoch
        earlier = [c for c in self._checkpoints if c.state.progress.step < self.step]
        self._checkpoints = earlier or [self.checkpoint()]

    def _apply_due(self) -> None:
        edits = self.experiment.edits
        while self.applied < len(edits):
            step = edits[self.applied].step
            # On another processor a run may stop sooner than it did when the log was written.
            if step > self.step and self.status == "running":
                break
            stop = self.applied + 1
            while stop < len(edits) and edits[stop].step == step:
                stop += 1
            self._apply(edits[self.applied : stop])
            self.applied = stop

    def _apply(self, edits: Sequence[Edit]) -> None:
        settings, sketch, state = self.settings, self.setup.sketch, self.fit.state
        optimizer_changed = False
        for edit in edits:
            if isinstance(edit, Change):
                before, settings = settings, settings.changed(**edit.values)
                optimizer_changed |= settings.optimizer != before.optimizer
                if not all(CONTROLS[field_name(name)].live for name in edit.values):
                    raise Problem("run.bad_edit")
            elif isinstance(edit, Points):
                sketch = sketch.after(edit)
            else:
                self._check_weight(edit)
        self.setup = Setup(settings, self.setup.base, sketch).checked()

        for edit in edits:
            if isinstance(edit, SetWeight):
                self.network.wb[edit.layer][edit.row, edit.unit] = edit.value
                state.sound_params[...] = state.params
            if isinstance(edit, Change) and self.step and _affects(edit, "training"):
                self.marks += ((self.epoch, edit),)
        if optimizer_changed:  # one optimiser's memory means nothing to another
            state.progress.moments[...], state.progress.updates[...] = 0, 0
        if any(not isinstance(e, Change) or _affects(e, "training", "stopping") for e in edits):
            state.best_loss[...], state.best_epoch[...] = np.inf, self.epoch
            state.best_params[...] = state.params
            state.status[state.status != DIVERGED] = RUNNING
        self._refit(state, self.fit.history)
        if not self.step:
            self.fit.record()

    def _check_weight(self, edit: SetWeight) -> None:
        if not abs(edit.value) <= limits.WEIGHT:
            raise Problem("run.weight_too_big", most=limits.WEIGHT)
        wb = self.network.wb
        rows, units = wb[edit.layer].shape if 0 <= edit.layer < len(wb) else (0, 0)
        if not (0 <= edit.row < rows and 0 <= edit.unit < units):
            raise Problem("run.bad_edit")

    def checkpoint(self) -> Checkpoint:
        state, records = deepcopy(self.fit.state), self.fit.history.count
        return Checkpoint(
            state, self.applied, records, self.marks, self.settings, self.setup.sketch
        )

    def _keep_checkpoint(self) -> None:
        self._checkpoints.append(self.checkpoint())
        room = max(2, min(CHECKPOINTS, CHECKPOINT_BYTES // (5 * self.network.params.nbytes)))
        if len(self._checkpoints) > room:
            self._checkpoints, self._spacing = self._checkpoints[::2], self._spacing * 2

    def restore(self, checkpoint: Checkpoint, history: History | None = None) -> None:
        """Go to a checkpoint of this experiment. One from a file brings its own history."""
        self.setup = Setup(checkpoint.settings, self.setup.base, checkpoint.sketch).checked()
        self.applied, self.marks = checkpoint.applied, checkpoint.marks
        if history is not None:
            self._checkpoints = [self._checkpoints[0], checkpoint]
        history = history or self.fit.history
        history.count = checkpoint.records
        self._refit(deepcopy(checkpoint.state), history)
        self.furthest = max(self.furthest, self.epoch)

    def seek(self, epoch: int) -> None:
        """Jump to the nearest kept moment at or before `epoch`; `advance` covers the rest."""
        earlier = [c for c in self._checkpoints if c.state.progress.epoch <= epoch]
        nearest = earlier[-1] if earlier else self._checkpoints[0]
        past_it = (self.epoch, self.fit.progress.row) > (epoch, 0)
        if past_it or nearest.state.progress.step > self.step:
            self.restore(nearest)


def _affects(edit: Change, *groups: str) -> bool:
    return any(CONTROLS[field_name(name)].group in groups for name in edit.values)
