"""Data and files: a table of one's own comes in; the experiment goes out."""

import streamlit as st

from playground.ui.files import files_panel
from playground.ui.shell import page
from playground.ui.tables import table_panel
from playground.ui.visitor import t

with page("data"):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(t("shell.page.data"), width="content")
        st.caption(t("tables.page.lead"), width="content")
    # Tabs are known by their labels, which change with the language.
    labels = [t("tables.page.tab_in"), t("tables.page.tab_out")]

    def remember_tab() -> None:
        st.session_state["data-tab"] = labels.index(st.session_state["data-tabs"])

    st.session_state["data-tabs"] = labels[st.session_state.get("data-tab", 0)]
    table, files = st.tabs(labels, key="data-tabs", on_change=remember_tab)
    if table.open:
        with table:
            table_panel()
    else:
        with files:
            files_panel()
