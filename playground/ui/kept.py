"""The visitor's kept runs."""

import streamlit as st

from playground.analysis.kept import Kept, Shelf
from playground.texts import Message
from playground.ui.visitor import visitor


def shelf() -> Shelf:
    own: Shelf = st.session_state.setdefault("kept", Shelf())
    return own


def kept_runs() -> list[Kept]:
    return list(shelf().runs)


def keep_current() -> Message:
    """Keep the current run as it stands, and say so. Raises Problem if there is no room."""
    session = visitor().session
    with session.lock:
        if kept := shelf().find(session.run):
            return Message("compare.already_kept", number=kept.number)
        kept = shelf().keep(session.run)
    return Message("compare.kept_as", number=kept.number, epoch=kept.epoch)
