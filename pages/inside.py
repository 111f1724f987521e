import streamlit as st

from playground.ui.inside import chosen_subject, inside_state, show_topic, topic_bar
from playground.ui.shell import page
from playground.ui.visitor import t

with page("inside"):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(t("shell.page.inside"), width="content")
        st.caption(t("inside.intro"), width="content")
    state = inside_state()
    subject = chosen_subject(state)
    topic_bar(state, subject)
    show_topic(state, subject)
