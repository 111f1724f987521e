"""Streamlit elements that every page uses in the same way."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from playground.experiment.settings import CONTROLS, field_name, public_name
from playground.experiment.wording import value_label
from playground.texts import Problem
from playground.ui.visitor import md, t, visitor


@contextmanager
def noting_problems() -> Iterator[None]:
    """For callbacks: bad input becomes a notice at the top of the page."""
    try:
        yield
    except Problem as problem:
        visitor().notices.append(problem.message)


def setting_control(name: str, **layout: Any) -> None:
    """A control for one of the current experiment's settings. It always shows the true value."""
    field, session, lang = field_name(name), visitor().session, visitor().lang
    control, key = CONTROLS[field], f"setting-{field}-{lang}"
    current = st.session_state[key] = session.settings.spelled()[public_name(field)]

    def apply() -> None:
        with noting_problems():
            session.change(**{field: st.session_state[key]})

    label = t(f"settings.{field}.label")
    common = {"key": key, "help": md(t(f"settings.{field}.help")), "on_change": apply, **layout}
    common["disabled"] = public_name(field) in session.locked
    if control.options:
        options = control.options if current in control.options else (*control.options, current)
        st.selectbox(
            label, options, format_func=lambda word: value_label(field, word, lang), **common
        )
    else:
        st.text_input(label, **common)


def chart(fig: go.Figure, key: str, alt: str, **options: Any) -> Any:
    """Show a Plotly figure. `key` must be unique on the page; `alt` says what it shows."""
    config = {"displayModeBar": False, **options.pop("config", {})}
    return st.plotly_chart(fig, key=key, alt=alt, config=config, **options)
