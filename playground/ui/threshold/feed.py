"""The threshold component's other end: act on what the visitor did, and answer."""

import math
from typing import Literal

from pydantic import BaseModel, ValidationError

from playground.analysis.threshold.explorer import Explorer
from playground.texts import Message, Problem
from playground.ui.address import address_state
from playground.ui.link import Envelope, Link, Parts
from playground.ui.threshold import parts
from playground.ui.visitor import visitor


class Event(BaseModel):
    n: int
    do: Literal[
        "threshold", "split", "output", "cost", "wanted", "choose", "reveal", "pin", "reweight",
        "stop", "type",
    ]  # fmt: skip
    name: str = ""
    value: float | None = None  # None for a field that holds no number
    cells: dict[int, float | None] = {}


class Ask(Envelope):
    events: tuple[Event, ...] = ()


class Feed:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self._link = explorer, Link()
        self.retraining = False  # whether the component is showing training that it asked for
        self._notice: tuple[str, Message] | None = None  # about the latest event
        self._noticed: object = None  # the state of things that the notice is about
        self._stops = parts.Stops()

    def hear(self, said: object) -> None:
        try:
            ask = Ask.model_validate(said)
        except ValidationError:
            return
        for event in self._link.hear(ask, ask.events):
            self._notice = None
            try:
                with self.explorer.models.shown.lock:
                    self.explorer.refresh()
                    self._act(event)
            except Problem as problem:
                self._notice = "problem", problem.message
            self._noticed = self._standing()

    def _standing(self) -> object:
        run = self.explorer.run
        return run.settings, run.step

    def _act(self, event: Event) -> None:
        explorer, name = self.explorer, event.name
        value = math.nan if event.value is None else event.value
        match event.do:
            case "threshold":
                explorer.set_threshold("" if event.value is None else value)
            case "split":
                explorer.preferred_split = name
            case "output" if math.isfinite(value):
                explorer.set_output(int(value))
            case "cost" if name in explorer.costs:
                explorer.set_cost(name, value)
            case "wanted" if name in explorer.wanted:
                explorer.set_wanted(name, value)
            case "choose" if name in ("f1", "cost", *explorer.wanted):
                if name in explorer.wanted:
                    explorer.set_wanted(name, value)
                self._notice = "done", explorer.choose(name)
            case "reveal":
                explorer.reveal_test()
            case "pin" if name == "now":
                explorer.pin_current()
            case "pin":
                explorer.pin(next((k for k in explorer.pinnable() if str(k.number) == name), None))
            case "reweight":
                explorer.reweight(name)
                self.retraining = True
            case "stop":
                explorer.models.shown.pause()
            case "type":
                explorer.type_in(event.cells)

    def answer(self) -> dict[str, object]:
        explorer, lang = self.explorer, visitor().lang
        session = explorer.models.shown
        with session.lock:
            self.retraining = session.catching_up and not session.problem
            if self.retraining:  # the picture waits, dimmed, for the finished model
                epochs = {"epoch": session.run.epoch, "goal": session.position()[0]}
                note = "state", Message("threshold.training", **epochs)
                answer = self._link.answer({})
                session.touch()
            else:
                explorer.refresh()
                fresh = self._notice if self._noticed == self._standing() else None
                note = fresh or parts.standing_note(explorer)
                answer = self._link.answer(self._parts(lang))
                answer["state"] = parts.state(explorer, lang)
        answer["note"] = {"tone": note[0], "text": note[1].render(lang)}
        return answer | {"training": self.retraining, "wait": 0.1, "address": address_state()}

    def _parts(self, lang: str) -> Parts:
        explorer = self.explorer
        scores = explorer.version, explorer.split
        at = self._stops.of(explorer)
        table = *scores, *explorer.costs.values(), self._stops.version
        return {
            "catalog": (lang, lambda: parts.catalog(lang)),
            "scene": ((*scores, lang), lambda: parts.describe(explorer, lang)),
            "table": (table, lambda: parts.table(explorer, at)),
        }
