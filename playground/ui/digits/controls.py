"""The visitor's desk, and controls that show and change it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from playground.analysis.digits.desk import Desk
from playground.analysis.digits.study import OPTIONS
from playground.texts import has_text
from playground.ui.visitor import t, visitor
from playground.ui.widgets import noting_problems


def desk() -> Desk:
    """Any page may call this, to set the Digits page up or to see what was done there."""
    if "digits" not in st.session_state:
        st.session_state["digits"] = Desk()
    own: Desk = st.session_state["digits"]
    return own


def choose(
    name: str, options: Sequence[Any], value: Any, apply: Callable[[Any], object], **layout: Any
) -> None:
    """Buttons side by side. The desk holds the value, so it outlives the widget.

    A tuple for `value` lets several be chosen. The label is `digits.option.<name>`, and an option
    reads as `digits.<name>.<option>` where the catalogue has that.
    """
    lang, several = visitor().lang, isinstance(value, tuple)
    key = f"digits-{name}-{lang}"
    st.session_state[key] = list(value) if several else value
    labels = {
        option: t(entry) if has_text(entry := f"digits.{name}.{option}") else f"{option:g}"
        for option in options
    }

    def changed() -> None:
        chosen = st.session_state[key]
        with noting_problems():
            apply(tuple(o for o in options if o in chosen) if several else chosen)

    layout |= {"selection_mode": "multi"} if several else {"required": True}
    # Joined buttons look broken once they wrap.
    (st.pills if several or len(options) > 5 else st.segmented_control)(
        t(f"digits.option.{name}"),
        options,
        format_func=labels.__getitem__,
        key=key,
        on_change=changed,
        **layout,
    )


def plan_control(view: str, name: str) -> None:
    value = getattr(desk().plans[view], name)
    choose(name, OPTIONS[name], value, lambda new: desk().plan(view, **{name: new}), size="small")
