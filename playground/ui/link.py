"""Python's end of link.js, for a component whose messages may get lost either way."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from pydantic import BaseModel

Parts = Mapping[str, tuple[object, Callable[[], object]]]  # what each depends on, and its maker


class Numbered(Protocol):
    n: int


E = TypeVar("E", bound=Numbered)


class Envelope(BaseModel):
    """What every ask carries besides its events."""

    page: str = ""  # differs for each load of the page, whose events count from 1
    n: int = 0
    have: dict[str, str] = {}  # the version that the browser holds of each part


class Link:
    def __init__(self) -> None:
        self._token = secrets.token_hex(4)  # so that no version outlives a restarted server
        self._ask, self._acknowledged, self._serial = Envelope(), 0, 0

    def hear(self, ask: Envelope, events: Sequence[E]) -> Iterator[E]:
        """Each event that is new, once. The browser repeats them until they are acknowledged."""
        if ask.page != self._ask.page:
            self._acknowledged = 0
        self._ask = ask
        for event in events:
            if event.n > self._acknowledged:
                self._acknowledged = event.n
                yield event

    def answer(self, parts: Parts) -> dict[str, object]:
        """What every answer carries, with those of the parts that the browser lacks."""
        self._serial += 1
        return {
            "serial": f"{self._token}.{self._serial}",
            "page": self._ask.page,
            "n": self._ask.n,
            "acknowledged": self._acknowledged,
            "parts": {
                name: {"version": version, "value": build()}
                for name, (state, build) in parts.items()
                if (version := f"{self._token}.{state}") != self._ask.have.get(name)
            },
        }
