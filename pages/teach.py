"""Set a task: the current experiment becomes an assignment."""

import streamlit as st

from playground.ui.assignment_form import assignment_form
from playground.ui.shell import page
from playground.ui.visitor import t

with page("teach"):
    st.title(t("shell.page.teach"))
    st.caption(t("assignment.form.lead"))
    assignment_form()
