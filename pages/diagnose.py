"""Why the visitor's model fails, what fixes it, and which model to choose."""

import streamlit as st

from playground.analysis.diagnosis.subject import Subject
from playground.texts import Problem
from playground.ui.diagnose.desk import chosen_epochs, desk
from playground.ui.diagnose.selection_view import reveal_test, selection_view
from playground.ui.diagnose.toolbar import status_line, toolbar, typed
from playground.ui.diagnose.verdict_view import verdict_view
from playground.ui.heading import heading
from playground.ui.shell import page, page_path
from playground.ui.visitor import md, t

with page("diagnose") as guest:
    heading("diagnose", t("diagnose.lead"))
    toolbar()
    reveal_test()
    try:
        subject = Subject.of(guest.session.run, chosen_epochs(), desk().starts)
    except Problem as problem:
        st.info(md(problem.message), icon=":material/info:")
        st.page_link(
            page_path("playground"), label=t("common.to_playground"), icon=":material/hub:"
        )
    else:
        status_line(subject)
        if desk().view == "verdict":
            verdict_view(subject, typed(subject))
        else:
            selection_view(subject)
