from functools import partial

import streamlit as st

from playground.analysis.digits.desk import VIEWS
from playground.ui.digits import network, studies
from playground.ui.digits.controls import choose, desk
from playground.ui.digits.markup import STYLE
from playground.ui.shell import page
from playground.ui.visitor import t

with page("digits"):
    st.html(STYLE)
    view = desk().view
    with st.container(key="digits-head", horizontal=True, vertical_alignment="center"):
        st.title(t("digits.title"), anchor=False, width="content")
        choose("view", VIEWS, view, partial(setattr, desk(), "view"), label_visibility="collapsed")
    st.markdown(t(f"digits.lead.{view}"))
    match view:
        case "read":
            network.live(network.reading_view)
        case "filters":
            network.live(network.filters_view)
        case "layers":
            studies.layers_view()
        case "adding":
            studies.adding_view()
        case "transfer":
            studies.transfer_view()
