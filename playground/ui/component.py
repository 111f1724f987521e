"""Mounting the browser components in static/."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from playground.charts.wire import pack
from playground.texts import section
from playground.ui.visitor import visitor

# Inline code travels with every answer, so it only points at a file that the browser can cache.
_LOADER = """const module = await import(new URL("app/static/{name}/main.js", document.baseURI));
export default module.default;
"""


def mount(
    name: str, data: object, *, key: str, on_event: Callable[[Any], None] | None = None
) -> None:
    """Show static/<name>/main.js, which gets `data` through `unpack` in static/lib/wire.js.

    `on_event` gets what the browser passes to `setTriggerValue("event", …)`, before the rerun that
    it causes. It comes from the visitor's browser: check it like any other input.
    """

    def deliver() -> None:
        event = st.session_state[key].get("event")
        if on_event and event is not None:
            on_event(event)

    renderer = st.components.v2.component(name, js=_LOADER.format(name=name))
    renderer(key=key, data=pack(data), on_event_change=deliver)


def words(name: str) -> dict[str, str]:
    """One catalogue file in the visitor's language, for a component. Keys lose the file's name."""
    lang = visitor().lang
    return {key.partition(".")[2]: entry[lang] for key, entry in section(name).items()}
