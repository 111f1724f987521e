"""A visitor's one current experiment: editing it, playing it, and the moments to be shown."""

import math
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.data.sources import UPLOAD
from playground.experiment.edits import Change, Experiment, Points, SetWeight, Sketch
from playground.experiment.settings import CONTROLS, Settings, field_name, label, public_name
from playground.experiment.setup import Setup, data_key
from playground.nn import Array, Network
from playground.texts import Problem
from playground.training.memory import check_memory
from playground.training.run import Run
from playground.training.scheduler import Task, TurnLock
from playground.training.stacks import TURN

# Epochs per second.
SPEEDS = {"slow": 10.0, "normal": 60.0, "fast": 300.0, "max": math.inf}
UNDO_STEPS = 100
SMALL = 1_000_000  # numbers held; a run this small is never refused for want of memory
_RULES = {"epochs": "epochs", "target": "target-loss", "early": "patience"}
# These describe one data set, so they do not follow the visitor to another.
_OF_THE_DATA = ("samples", "features", "axes", "conv", "threshold", "class_weight", "output")


def _numbers(run: Run) -> int:
    """Roughly how many a run holds: its rows, and its weights in every checkpoint and moment."""
    setup = run.setup
    return (
        setup.data.x.size
        + len(setup.data.y) * len(setup.encoder.terms)
        + 200 * run.network.params.size
    )


class Moment(NamedTuple):
    """The run at one instant, to be drawn later."""

    time: float
    epoch: int
    step: int
    network: Network
    figures: Array  # history.FIGURES
    right: Array  # for each train row and then each cv row, whether it is classed rightly


class Session(Task):
    """Every method is safe to call while the scheduler trains; hold `lock` to read `run` directly.

    A method that raises Problem has changed nothing.
    """

    def __init__(self, run: Run | None = None) -> None:
        super().__init__(object())
        self.lock = TurnLock()
        self.run = run or Run(Settings())
        self.table: Dataset | None = self.run.experiment.table  # kept while other data is tried
        self.playing = False
        self.speed = "normal"
        self.locked: frozenset[str] = frozenset()  # public names, "points" and "weights"
        self.hidden: frozenset[str] = frozenset()  # locked controls that are not even shown
        self.revision = 0  # goes up whenever anything changes, other than by training
        self.moments: deque[Moment] = deque(maxlen=60)
        self.moment_gap = 1 / 60
        self._goal: tuple[float, float] | None = None  # an (epoch, step) to reach unpaced
        self._undo: deque[Sketch] = deque(maxlen=UNDO_STEPS)
        self._left: dict[str, tuple[Settings, Sketch]] = {}  # points on other data sets
        self._clock = (0.0, 0.0)  # a time, and the epoch that was due then
        self._next_moment = 0.0

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def catching_up(self) -> bool:
        """Whether it is on its way to a given epoch. Call `touch` to keep it going."""
        return self._goal is not None

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def position(self) -> tuple[int, int | None]:
        """The epoch reached or being caught up with, and the step if that is mid-epoch."""
        with self.lock:
            if self._goal:
                epoch, step = self._goal
                return (int(epoch), None) if step == math.inf else (self.run.epoch, int(step))
            return self.run.epoch, self.run.step if self.run.fit.progress.row else None

    def _changed(self) -> None:
        self.revision += 1
        self.moments.clear()
        self.playing &= self.run.status == "running"
        self._clock, self.wake_at, self.problem = (time.monotonic(), self.run.epoch), 0.0, None

    def _check_unlocked(self, names: Iterable[str]) -> None:
        for name in self.locked.intersection(map(public_name, names)):
            raise Problem("run.locked", name=label(name))

    def open(self, run: Run, epoch: int | None = None, step: int | None = None) -> None:
        """Make `run` the current one, paused, and train it up to an epoch or step if given."""
        with self.lock:
            self._begin(run)
            self.playing = False
            self._undo.clear()
            if epoch or step:
                self._reach(math.inf if step else epoch or 0, step or math.inf)

    def _begin(self, run: Run) -> None:
        if _numbers(run) > max(SMALL, _numbers(self.run)):
            check_memory()
        self._left[self.settings.dataset] = self.settings, self.run.all_points()
        if run.experiment.table is not None and run.experiment.table is not self.table:
            self.table = run.experiment.table
            self._left.pop(UPLOAD, None)
        self.run, self._goal = run, None
        self._changed()

    def use_table(self, table: Dataset, **values: Any) -> None:
        """Switch to the visitor's own rows, keeping the network and training settings."""
        with self.lock:
            self._check_unlocked(["dataset"])
            settings = self._moved_to(UPLOAD).changed(**{"degree": 1, **values})
            self.open(Run(Experiment(settings, (), table)))

    def _moved_to(self, dataset: str) -> Settings:
        """The settings that the visitor chose, on another data set's defaults."""
        chosen = {field_name(k): v for k, v in self.settings.differences().items()}
        kept = {k: v for k, v in chosen.items() if k not in _OF_THE_DATA}
        locked = {k: v for k, v in self.settings if public_name(k) in self.locked}
        return Settings(**{**kept, **locked, "dataset": dataset})

    def change(self, /, **values: Any) -> None:
        """Change settings. Live ones carry on from the current weights; others start again."""
        with self.lock:
            old = self.settings
            new = old.changed(**values)
            self._check_unlocked(new.differences(old))
            if new.dataset != old.dataset:
                new = self._moved_to(new.dataset).changed(**values)
            if not (differences := new.differences(old)):
                return
            if "axes" in differences and new.dataset == old.dataset:
                if self.run.all_points().placed:
                    raise Problem("run.axes_hold_points", setting="axes")
                self._undo.clear()
            live = all(CONTROLS[field_name(name)].live for name in differences)
            groups = {CONTROLS[field_name(name)].group for name in differences}
            if live and (self.run.status != "diverged" or "training" not in groups):
                if self.run.step:
                    self.run.edit(Change(differences))
                    self._changed()
                else:  # nothing has been trained yet, so these are the starting settings
                    goal, edits = self._goal, self._edits_at_start()
                    self._restart(replace(self.run.experiment, settings=new, edits=edits))
                    self._goal = goal
            else:
                self._restart(self._carried_over(new))

    def _edits_at_start(self) -> tuple[Points | SetWeight, ...]:
        experiment = self.run.experiment
        typed = {
            (e.layer, e.row, e.unit): e
            for e in experiment.edits
            if isinstance(e, SetWeight) and not e.step
        }
        points = [edit for edit in experiment.restarted().edits if isinstance(edit, Points)]
        return (*points, *typed.values())

    def _carried_over(self, new: Settings) -> Experiment:
        """A fresh experiment with the points that still make sense under the new settings."""
        old, sketch = self.settings, self.run.all_points()
        if new.dataset != old.dataset:
            old, sketch = self._left.get(new.dataset, (new, Sketch()))
        if (new.samples, new.seed) != (old.samples, old.seed):
            sketch = Sketch(sketch.placed)  # row numbers now mean other rows
        table = self.table if new.dataset == UPLOAD else None
        if sketch.placed and (new.features, new.axes) != (old.features, old.axes):
            # The axes follow the inputs, unless points pin them.
            plane = (self.run.setup if old is self.settings else Setup.of(old, table)).plane
            if len(plane.data.columns) > 2:
                new = new.changed(axes=tuple(plane.data.columns[c].name for c in plane.axes))
        points = Sketch().edit_to(sketch)
        return Experiment(new, (points,) if points else (), table)

    def _restart(self, experiment: Experiment) -> None:
        old, new = self.settings, experiment.settings
        same_data = data_key(new) == data_key(old)
        self._begin(Run(experiment, base=self.run.setup.base if same_data else None))
        if (new.dataset, new.samples, new.seed) != (old.dataset, old.samples, old.seed):
            self._undo.clear()

    def reset(self) -> None:
        """Back to the same start. Weights typed before training count as the start, once."""
        with self.lock:
            fresh = self.run.experiment.restarted(self.settings)
            self.playing = False
            self._restart(replace(fresh, edits=self._edits_at_start()) if self.run.step else fresh)

    def new_start(self) -> None:
        with self.lock:
            self.change(start_seed=(self.settings.run_seed + 1) % 2**32)

    def edit_points(self, edit: Points, joined: bool = False) -> None:
        """`joined` continues the previous edit's gesture, so that one Undo takes back both."""
        with self.lock:
            before = self.run.all_points()
            self._move_points(edit)
            if edit and not (joined and self._undo):
                self._undo.append(before)

    def _move_points(self, edit: Points) -> None:
        self._check_unlocked(["points"])
        if edit:
            self.run.edit(edit)
            self._changed()

    def clear_points(self) -> None:
        """Remove every placed point and bring back every erased row."""
        with self.lock:
            self.edit_points(self.run.all_points().edit_to(Sketch()))

    def undo(self) -> None:
        with self.lock:
            if self._undo:
                self._move_points(self.run.all_points().edit_to(self._undo[-1]))
                self._undo.pop()

    def set_weight(self, layer: int, row: int, unit: int, value: float) -> None:
        with self.lock:
            self._check_unlocked(["weights"])
            self.run.edit(SetWeight(layer, row, unit, value))
            self._changed()

    def stopping_rule(self) -> str | None:
        """The setting that has stopped the run, if one has."""
        rule = _RULES.get(self.run.status)
        return rule if rule and getattr(self.settings, field_name(rule)) is not None else None

    def _lift_stop(self) -> None:
        """Asking a stopped run for more switches off the rule that stopped it."""
        while rule := self.stopping_rule():
            self.change(**{rule: None})

    def play(self) -> None:
        with self.lock:
            self._lift_stop()
            self.playing = True
            self._changed()
        self.touch()

    def pause(self) -> None:
        with self.lock:
            if (self.playing or self._goal) and self.run.fit.progress.row:
                self.run.advance(epoch=self.run.epoch + 1, seconds=0.01)  # end on a whole epoch
            self.playing, self._goal = False, None
            self._changed()

    def set_speed(self, speed: str) -> None:
        if speed not in SPEEDS:
            raise Problem("run.bad_speed", options=", ".join(SPEEDS))
        with self.lock:
            self.speed = speed
            self._changed()

    def step(self, batch: bool = False) -> None:
        """Pause after one more epoch, or one more batch."""
        with self.lock:
            self._lift_stop()
            epoch = self.position()[0] + 1
            self._reach(*((math.inf, self.run.step + 1) if batch else (epoch, math.inf)))

    def seek(self, epoch: int) -> None:
        """Pause at an earlier or later epoch."""
        with self.lock:
            self.run.seek(epoch)
            self._reach(epoch, math.inf)

    def _reach(self, epoch: float, step: float) -> None:
        self.playing, self._goal = False, (epoch, step)
        self._pursue(0.02)  # most goals are this near, and then the caller sees them met at once
        self._changed()
        self.touch()

    def _pursue(self, seconds: float) -> None:
        assert self._goal
        run, (epoch, step) = self.run, self._goal
        run.advance(epoch=epoch, step=step, seconds=seconds)
        if run.status != "running" or run.epoch >= epoch or run.step >= step:
            self._goal = None

    def moment(self) -> Moment:
        with self.lock:
            run = self.run
            figures = run.fit.figures()[0]
            right = np.asarray(run.fit.monitor.right > 0)
            return Moment(time.monotonic(), run.epoch, run.step, run.network.copy(), figures, right)

    def turn(self) -> float | None:
        with self.lock.if_idle() as held:
            if not held:
                return 0.001
            run, now = self.run, time.monotonic()
            step, behind = run.step, True
            if self._goal:
                self._pursue(TURN)
            elif not self.playing:
                return None
            elif SPEEDS[self.speed] == math.inf:
                run.advance(seconds=min(TURN, max(0.001, self._next_moment - now)))
            else:
                behind = self._keep_pace(now)
            self.playing &= run.status == "running"
            if time.monotonic() >= self._next_moment:
                cost = time.thread_time()
                if run.step != step:
                    self.moments.append(self.moment())
                # Measuring a large table is slow, and may take only a quarter of the time.
                gap = max(self.moment_gap, 4 * (time.thread_time() - cost))
                self._next_moment = max(self._next_moment, now - self.moment_gap) + gap
            if not (self.playing or self._goal):
                return None
            return 0.0 if behind else max(1e-6, self._next_moment - now)

    def _keep_pace(self, now: float) -> bool:
        """Train up to where the clock says. True if one turn was not enough."""
        run, (since, due) = self.run, self._clock
        pace = SPEEDS[self.speed]
        # Most of the learning happens early, so the first epochs pass slowly enough to follow.
        pace *= min(1, (run.epoch + 20) / 120) if self.speed == "normal" else 1
        # Time lost to a hold-up is written off, so the picture never rushes to catch up.
        due = min(due + (now - since) * pace, run.epoch + 1 + pace * max(0.1, 2 * self.moment_gap))
        self._clock = now, due
        batches = run.fit.trainer.batches
        done = run.epoch * batches.count + run.fit.progress.row // batches.m
        step = run.step + round(due * batches.count) - done
        return run.advance(step=step, seconds=TURN).step < step
