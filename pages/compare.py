import streamlit as st

from playground.ui.compare.common import choices, style
from playground.ui.compare.kept_view import keep_button, show_kept
from playground.ui.compare.sweep_form import sweep_form
from playground.ui.compare.sweep_view import show_sweep
from playground.ui.heading import heading, view_bar
from playground.ui.shell import page
from playground.ui.visitor import t
from playground.ui.widgets import tied

with page("compare"):
    style()
    view = choices().get("view", "kept")
    heading("compare", t(f"compare.{view}.intro"))
    views = {name: t(f"compare.{name}.name") for name in ("kept", "sweep")}
    with view_bar(views, **tied("compare-view", view, lambda new: choices().update(view=new))):
        if view == "kept":
            st.space("stretch")
            keep_button()
    if view == "kept":
        show_kept()
    else:
        form, results = st.columns([1, 3.4], gap="medium")
        with form:
            sweep_form()
        with results:
            show_sweep()
