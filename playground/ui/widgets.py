"""Streamlit elements that every page uses in the same way."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from playground.sharing.files import NOTE_CHARACTERS
from playground.texts import Message, Problem
from playground.ui.visitor import md, visitor


@contextmanager
def noting_problems() -> Iterator[None]:
    """For callbacks: bad input becomes a notice at the top of the page."""
    try:
        yield
    except Problem as problem:
        visitor().notices.append(problem.message)


def tied(name: str, value: object, apply: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and hand a new one to `apply`.

    Streamlit forgets a widget that leaves the screen, so the value lives with the caller, where it
    outlasts a change of page or of language.
    """
    key = f"{name}-{visitor().lang}"
    st.session_state[key] = value

    def changed() -> None:
        with noting_problems():
            apply(st.session_state[key])

    return {"key": key, "on_change": changed}


def switch(label: str, names: Mapping[Any, str], **options: Any) -> None:
    """Joined buttons, one of which is always on. `names` says how each value reads."""
    st.segmented_control(
        label, list(names), format_func=names.__getitem__, required=True, **options
    )


def menu(label: str, names: Mapping[Any, str], **options: Any) -> None:
    """The same choice as a drop-down list."""
    st.selectbox(label, list(names), format_func=names.__getitem__, **options)


def show_problem(message: Message) -> None:
    st.error(md(message), icon=":material/error:")


def chart(fig: go.Figure, key: str, alt: str, **options: Any) -> Any:
    """Show a Plotly figure. `key` must be unique on the page; `alt` says what it shows."""
    config = {"displayModeBar": False, **options.pop("config", {})}
    return st.plotly_chart(fig, key=key, alt=alt, config=config, **options)


def notes_box(label: str, key: str, **look: Any) -> None:
    """The visitor's own notes, which go into the report, the file and a hand-in."""
    guest = visitor()

    def take() -> None:
        guest.notes = (st.session_state[key] or "")[:NOTE_CHARACTERS]

    st.session_state[key] = guest.notes
    st.text_area(label, key=key, on_change=take, max_chars=NOTE_CHARACTERS, **look)
