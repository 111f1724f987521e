import streamlit as st

from playground.ui.comparing import held, style
from playground.ui.kept_view import keep_button, show_kept
from playground.ui.shell import page
from playground.ui.sweep_form import sweep_form
from playground.ui.sweep_view import show_sweep
from playground.ui.visitor import t

with page("compare"):
    style()
    names = {view: t(f"compare.{view}.name") for view in ("kept", "sweep")}
    with st.container(horizontal=True, vertical_alignment="center", key="compare-head"):
        st.title(t("shell.page.compare"), width="content")
        view = held(
            st.segmented_control,
            "view",
            "kept",
            t("compare.view"),
            list(names),
            format_func=names.__getitem__,
            required=True,
            label_visibility="collapsed",
        )
        st.markdown(t(f"compare.{view}.intro"), width="stretch")
        if view == "kept":
            keep_button()
    if view == "kept":
        show_kept()
    else:
        form, results = st.columns([1, 3.4], gap="medium")
        with form:
            sweep_form()
        with results:
            show_sweep()
