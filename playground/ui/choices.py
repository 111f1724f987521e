"""Controls bound to a page's record of choices, so that they outlive the page and the language."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import streamlit as st
from pydantic import BaseModel, ValidationError

from playground.ui.component import mount
from playground.ui.link import Envelope, Link
from playground.ui.visitor import visitor
from playground.ui.widgets import noting_problems


class Choosing(Protocol):
    choices: Any


def choose(state: Choosing, **values: Any) -> None:
    with noting_problems():
        state.choices = state.choices.changed(**values)


def bound(
    state: Choosing,
    name: str,
    value: object = None,
    changes: Callable[[Any], dict[str, Any]] | None = None,
) -> dict[str, Any]:
    """Arguments that make a widget show the choice `name`, and change it.

    Where the widget's value is not simply that choice, give it, and the `changes` that it means.
    """
    key = f"choice-{name}-{visitor().lang}"
    st.session_state[key] = getattr(state.choices, name) if value is None else value

    def apply() -> None:
        if (new := st.session_state[key]) is not None:
            choose(state, **(changes(new) if changes else {name: new}))

    return {"key": key, "on_change": apply}


def including(options: Sequence[float], value: float) -> list[float]:
    """A lesson may set a value that the menu lacks."""
    return sorted({*options, value})


class _Change(BaseModel):
    n: int
    values: dict[str, Any]


class _Ask(Envelope):
    events: list[_Change] = []  # noqa: RUF012 (pydantic copies defaults)


def mount_choosing(name: str, data: dict[str, object], state: Choosing) -> None:
    """Mount a component that changes choices through `Chooser` in static/lib/chooser.js."""
    link: Link = st.session_state.setdefault(f"{name}-link", Link())

    def on_event(message: object) -> None:
        try:
            ask = _Ask.model_validate(message)
        except ValidationError:
            return
        for event in link.hear(ask, ask.events):
            known = event.values.keys() & dict(state.choices).keys()
            choose(state, **{key: event.values[key] for key in known})

    mount(name, {**data, **link.answer({})}, key=f"{name}-view", on_event=on_event)
