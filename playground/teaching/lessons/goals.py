"""The conditions that a lesson's steps are made of. Each looks at what the learner really has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from playground.analysis.descent import DescentState, Racer, Result, Status
from playground.analysis.diagnosis.records import Record
from playground.analysis.digits.desk import Desk
from playground.analysis.digits.study import Plan
from playground.analysis.inside import InsideState
from playground.experiment.edits import Sketch
from playground.experiment.settings import label
from playground.teaching import goal
from playground.texts import Message, has_text
from playground.training.run import Run

R = TypeVar("R", bound=Record)


@dataclass(eq=False)
class Work:
    """What a learner has on each page, at one moment."""

    run: Run
    descent: DescentState = field(default_factory=DescentState)
    inside: InsideState = field(default_factory=InsideState)
    digits: Desk = field(default_factory=Desk)
    diagnose: Sequence[Record] = ()
    library: str = ""  # whose exported code is on screen, if any is


class Check(NamedTuple):
    met: bool
    status: Message | None = None  # what is wanted
    value: str = ""  # and where the learner stands


Condition = Callable[[Work], Check]


def when(test: Callable[[Work], object]) -> Condition:
    """For a condition that has no figure to report."""
    return lambda work: Check(bool(test(work)))


def on_data(name: str) -> Condition:
    """That data set as it comes: erasing an awkward point does not solve a problem."""

    def check(work: Work) -> Check:
        if work.run.settings.dataset != name:
            return Check(False, Message("lessons.needs.data", data=Message(f"data.set.{name}")))
        return Check(work.run.setup.sketch == Sketch(), Message("lessons.needs.own_points"))

    return check


def setting(name: str, word: str) -> Condition:
    """`word` is spelled as in a link."""
    key = f"settings.word.{word}"
    value = Message(key) if has_text(key) else word
    status = Message("lessons.needs.setting", name=label(name), value=value)
    return lambda work: Check(work.run.settings.spelled()[name] == word, status)


def activated_by(name: str) -> Condition:
    """There are hidden layers, and every one of them uses this activation."""
    value = Message(f"settings.word.{name}")
    status = Message("lessons.needs.activation", value=value)

    def check(work: Work) -> Check:
        hidden = work.run.network.layers[:-1]
        return Check({layer.activation for layer in hidden} == {name}, status)

    return check


def penalised(work: Work) -> Check:
    return Check(work.run.settings.l2 > 0, Message("lessons.needs.penalty"))


def trained(epochs: int) -> Condition:
    def check(work: Work) -> Check:
        now = work.run.epoch
        return Check(now >= epochs, Message("lessons.needs.epochs", epochs=epochs), f"{now:,}")

    return check


def reaches(measure: str, bound: float) -> Condition:
    """One of `goal.MEASURES` is at least that good, as in `reaches("cv-accuracy", 0.9)`."""
    wanted = goal.Condition(measure, bound).checked()

    def check(work: Work) -> Check:
        (reading,) = goal.read_goal([wanted], work.run)
        return Check(reading.met, wanted.words(), reading.shown)

    return check


def raced(racer: Racer, *statuses: Status, **choices: object) -> Condition:
    """The race on show has these choices, and that racer ends in one of these ways."""

    def fits(result: Result) -> bool:
        return all(getattr(result.choices, name) == value for name, value in choices.items())

    def check(work: Work) -> Check:
        results = work.descent.results
        if not (results and fits(results[-1])):
            return Check(False)
        name = Message(f"descent.view.{racer}")
        if not (finish := results[-1].finishes.get(racer)):
            return Check(False, Message("lessons.needs.racer", racer=name))
        outcome = Message(f"descent.status.{finish.status}")
        status = Message("lessons.needs.outcome", racer=name, outcome=outcome)
        return Check(finish.status in statuses, status)

    return check


def diagnosed(kind: type[R], test: Callable[[R], object]) -> Condition:
    """The Diagnose page has recorded something of this kind that passes the test."""
    return when(lambda work: any(isinstance(r, kind) and test(r) for r in work.diagnose))


def measured(kind: type[Plan], **values: object) -> Condition:
    """A study of this kind on the Digits page, with these values, has run to its end."""

    def fits(plan: Plan) -> bool:
        return isinstance(plan, kind) and all(getattr(plan, k) == v for k, v in values.items())

    return when(lambda work: any(map(fits, work.digits.studies)))
