"""Saving, opening and exporting the current experiment."""

import streamlit as st

from playground.sharing.files import run_to_bytes
from playground.ui.visitor import t, visitor


def files_panel() -> None:
    session = visitor().session

    def saved() -> bytes:
        with session.lock:
            return run_to_bytes(session.run)

    st.download_button(t("share.panel.title"), saved, "experiment.json", "application/json")
