"""The Gradient descent page without its widgets: the choices, the race, and how each racer did."""

from collections import deque
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np
from pydantic import Field

from playground.analysis.bowl import Bowl, Epoch, Scaling, worked_run
from playground.analysis.choices import Choices
from playground.data.advertising import MOST_ROWS, Advertising
from playground.nn import Array
from playground.nn.optimizers import MOMENTUM
from playground.texts import Message

Racer = Literal["stochastic", "mini", "full", "momentum", "adam"]
Status = Literal["arrived", "approaching", "crawling", "bouncing", "diverged"]
RACERS: tuple[Racer, ...] = get_args(Racer)
SLOWEST, FASTEST = 1e-30, 1e15  # wide, because raw budgets may come in any unit
FARTHEST = 1e18  # from zero, for a start
NEAR = 0.02  # a racer has arrived once its loss stays within this share of the lowest
BLOWN_UP = 1e4  # distances from the start, or views' widths, at which a racer is given up
Weight = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]


class DescentChoices(Choices):
    data: Literal["own", "simulated"] = "own"  # "own" only where the visitor has a table
    scaling: Scaling = "standard"
    start: tuple[Weight, Weight] | None = None  # None: high on the bowl's side, at any scaling
    rate: float = Field(0.1, ge=SLOWEST, le=FASTEST)
    batch_size: int = Field(20, ge=2, le=MOST_ROWS)  # the mini-batch racer's
    racers: tuple[Racer, ...] = Field(RACERS, max_length=len(RACERS))
    clock: Literal["updates", "epochs"] = "updates"  # what every racer gets the same number of
    updates: int = Field(150, ge=4, le=2000)
    epochs: int = Field(5, ge=4, le=20)

    @property
    def length(self) -> int:
        return self.updates if self.clock == "updates" else self.epochs


class Finish(NamedTuple):
    status: Status
    loss: float
    weights: tuple[float, float]
    arrived_at: float | None  # on the race's clock
    reversals: float  # the share of its steps that turned back on the one before: its zigzag


class Path(NamedTuple):
    """One entry for the start, and one for each update."""

    times: Array  # on the race's clock
    weights: Array  # (entries, 2)
    losses: Array
    step_sizes: Array  # (updates, 2): each weight's own rate
    batch_size: int
    finish: Finish


class Result(NamedTuple):
    choices: DescentChoices
    simulated: bool
    limit: float  # full-batch descent's largest stable rate
    stretch: float
    lowest: float
    finishes: dict[Racer, Finish]


class Race(NamedTuple):
    table: Advertising
    bowl: Bowl
    start: Array
    paths: dict[Racer, Path]
    result: Result


def run_race(table: Advertising, choices: DescentChoices) -> Race:
    bowl = Bowl.of(table, choices.scaling)
    start = bowl.best + bowl.reach * np.array([-0.55, -0.85])
    start = start if choices.start is None else np.array(choices.start)
    paths = {name: _path(bowl, start, name, choices) for name in RACERS if name in choices.racers}
    finishes = {name: path.finish for name, path in paths.items()}
    result = Result(choices, not table.name, bowl.limit, bowl.stretch, bowl.lowest, finishes)
    return Race(table, bowl, start, paths, result)


def _path(bowl: Bowl, start: Array, racer: Racer, choices: DescentChoices) -> Path:
    """Momentum and Adam take full batches, so that only the optimiser sets them apart."""
    rows = len(bowl.y)
    size = min(rows, {"stochastic": 1, "mini": choices.batch_size}.get(racer, rows))
    optimizer = racer if racer in ("momentum", "adam") else "sgd"
    per_tick = 1 if choices.clock == "updates" else -(-rows // size)
    # Adam's steps are about as long as its rate, however small the bowl: that is not divergence.
    fence = BLOWN_UP * max(bowl.reach, np.abs(start).max(), choices.rate * (racer == "adam"))
    visited, sizes, blown = [start.tolist()], [], False
    steps = bowl.descend(start, choices.rate, size, optimizer)
    for trainer in islice(steps, choices.length * per_tick):
        visited.append(w := trainer.network.params[:2].tolist())
        sizes.append(trainer.step_size[:2].tolist())
        if blown := max(map(abs, w)) > fence:
            break
    weights = np.array(visited)
    times, losses = np.arange(len(weights)) / per_tick, bowl.loss(weights)
    # On whole batches the limit is exact, which catches growth that is too slow to see.
    limit = bowl.limit * {"sgd": 1, "momentum": 1 + MOMENTUM, "adam": np.inf}[optimizer]
    unstable = blown or (size == rows and choices.rate > limit)
    finish = _finish(bowl, times, weights, losses, unstable)
    return Path(times, weights, losses, np.array(sizes), size, finish)


def _finish(bowl: Bowl, times: Array, weights: Array, losses: Array, unstable: bool) -> Finish:
    moves, excess = np.diff(weights, axis=0), losses - bowl.lowest
    # The second term is for a table that the model fits perfectly.
    away = excess > NEAR * bowl.lowest + 1e-6 * bowl.loss(np.zeros(2))
    since = int(np.flatnonzero(away).max(initial=-1)) + 1
    # Noise can carry a racer across the bottom just as time runs out, so it has to stay a while.
    stayed = since <= 0.9 * len(moves) or (not away[-1] and (np.diff(losses) <= 0).all())
    earlier, later = (half.mean() for half in np.array_split(excess[len(excess) // 2 - 1 :], 2))
    late = moves[len(moves) // 2 :]
    headway = np.hypot(*late.sum(axis=0)) > 0.5 * np.hypot(*late.T).sum()
    status: Status = "bouncing"
    if unstable:
        status = "diverged"
    elif stayed:
        status = "arrived"
    elif headway and later < earlier:
        status = "crawling" if excess[-1] > 0.5 * excess[0] else "approaching"
    turns = (moves[1:] * moves[:-1]).sum(axis=1) < 0
    return Finish(
        status,
        float(losses[-1]),
        tuple(weights[-1].tolist()),
        float(times[since]) if status == "arrived" else None,
        float(turns.sum() / max(1, len(turns))),
    )


def verdict(result: Result) -> Message:
    """The one thing most worth saying about a race."""
    choices, finishes = result.choices, result.finishes
    statuses = {name: finish.status for name, finish in finishes.items()}
    limit = np.format_float_positional(result.limit, 4, fractional=False, trim="-")
    values = {"limit": limit, "stretch": f"{result.stretch:.1f}"}
    full = finishes.get("full")
    # Budgets that rise together stretch the bowl too, and standardising does not cure that.
    curable = result.stretch > 2 and choices.scaling != "standard"
    if not finishes:
        key = "nobody"
    elif statuses.get("full") == "diverged":
        key = "past_limit" if choices.scaling == "standard" else "unscaled"
    elif full and full.reversals > 0.2 and choices.rate > result.limit / 2:
        key = "zigzag" if curable else "overshoot"
    elif "crawling" in statuses.values():
        key = "crawl"
    elif curable:
        key = "stretched"
    elif choices.rate < result.limit and statuses.get("stochastic") == "diverged":
        key = "small_batches"
    elif choices.clock == "epochs":
        key = "epochs"
    else:
        key = "noise" if statuses.get("stochastic") == "bouncing" else "updates"
    return Message(f"descent.verdict.{key}", **values)


@dataclass
class DescentState:
    choices: DescentChoices = field(default_factory=DescentChoices)
    table: Advertising | None = None  # a file loaded on the page
    # Every race since the page was set up, the latest last.
    results: deque[Result] = field(default_factory=lambda: deque(maxlen=500))
    _race: Race | None = None
    _worked: tuple[Advertising, list[Epoch]] | None = None

    def race(self, table: Advertising) -> Race:
        """The race for the current choices, run only if something has changed."""
        race = self._race
        if not (race and race.result.choices == self.choices and race.table.same_as(table)):
            race = self._race = run_race(table, self.choices)
            self.results.append(race.result)
        return race

    def worked(self, table: Advertising) -> list[Epoch]:
        if not (self._worked and self._worked[0].same_as(table)):
            self._worked = table, worked_run(table)
        return self._worked[1]
