"""The log of edits. Each is stamped with the number of batches trained before it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from playground import limits
from playground.data.dataset import Dataset
from playground.data.plane import Point
from playground.experiment.settings import CONTROLS, Settings, field_name
from playground.texts import Problem


@dataclass(frozen=True)
class Change:
    """Live settings changed, in their public spelling."""

    values: Mapping[str, str]
    step: int = 0


@dataclass(frozen=True)
class SetWeight:
    """A typed parameter. Layers count from 0; the row after the last weight holds the bias."""

    layer: int
    row: int
    unit: int
    value: float
    step: int = 0


@dataclass(frozen=True)
class Points:
    """Points placed or removed, and rows of the data set erased or brought back.

    Moving a point removes it and places another.
    """

    add: tuple[Point, ...] = ()
    drop: tuple[Point, ...] = ()
    erase: tuple[int, ...] = ()
    restore: tuple[int, ...] = ()
    step: int = 0

    def __bool__(self) -> bool:
        return bool(self.add or self.drop or self.erase or self.restore)


Edit = Change | SetWeight | Points


def alters_training(edit: Edit) -> bool:
    """A threshold, the axes and a stopping rule leave the training as it would have been."""
    if not isinstance(edit, Change):
        return True
    return any(CONTROLS[field_name(name)].group not in ("view", "stopping") for name in edit.values)


def merge(first: Edit, second: Edit, placed: tuple[Point, ...]) -> Edit | None:
    """One edit with exactly the effect of both, if there is one. `placed` lies between them."""
    if first.step != second.step:
        return None
    if isinstance(first, Change) and isinstance(second, Change):
        return second if {*first.values} == {*second.values} == {"threshold"} else None
    if not (isinstance(first, Points) and isinstance(second, Points)):
        return None
    # With twins, which one goes decides the rows' order, and so the batches.
    counts = Counter(placed if second.drop else ())
    if first.restore or second.restore or any(counts[point] != 1 for point in second.drop):
        return None
    add, drop = _without(first.add, second.drop), _without(second.drop, first.add)
    erase = tuple(dict.fromkeys(first.erase + second.erase))
    return Points(add + second.add, first.drop + drop, erase, (), second.step)


@dataclass(frozen=True)
class Sketch:
    """Where the `Points` edits so far have left things."""

    placed: tuple[Point, ...] = ()
    erased: frozenset[int] = frozenset()

    def after(self, edit: Points) -> "Sketch":
        placed = _without(self.placed, edit.drop) + edit.add
        if len(placed) > limits.POINTS:
            raise Problem("run.too_many_points", most=limits.POINTS)
        erased = self.erased
        if edit.erase or edit.restore:
            erased = erased.union(edit.erase).difference(edit.restore)
        return Sketch(placed, erased)

    def edit_to(self, other: "Sketch") -> Points:
        """One edit that leaves the same points as `other` has."""
        erase, restore = sorted(other.erased - self.erased), sorted(self.erased - other.erased)
        add, drop = _without(other.placed, self.placed), _without(self.placed, other.placed)
        return Points(add, drop, tuple(erase), tuple(restore))


def _without(points: tuple[Point, ...], unwanted: tuple[Point, ...]) -> tuple[Point, ...]:
    if not unwanted:
        return points
    left, kept = Counter(unwanted), []
    for point in points:
        if left.get(point):
            left[point] -= 1
        else:
            kept.append(point)
    return tuple(kept)


@dataclass(frozen=True)
class Experiment:
    """Replaying the edits from the starting settings gives the same run."""

    settings: Settings
    edits: tuple[Edit, ...] = ()
    table: Dataset | None = None  # the visitor's own rows, when `dataset` is "upload"

    def sketch(self) -> Sketch:
        """The points as the whole log leaves them."""
        sketch = Sketch()
        for edit in self.edits:
            if isinstance(edit, Points):
                sketch = sketch.after(edit)
        return sketch

    def latest(self) -> Settings:
        """The settings as the whole log leaves them."""
        changes = [edit.values for edit in self.edits if isinstance(edit, Change)]
        return self.settings.changed(**{k: v for values in changes for k, v in values.items()})

    def restarted(self, settings: Settings | None = None) -> "Experiment":
        """The same points and the latest (or given) settings, all in place from the start."""
        points = Sketch().edit_to(self.sketch())
        return replace(self, settings=settings or self.latest(), edits=(points,) if points else ())
