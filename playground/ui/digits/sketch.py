"""The drawing pad. static/sketch/main.js draws it."""

import numpy as np
import streamlit as st

from playground.analysis.digits.desk import Snapshot
from playground.data.drawing import MOST_POINTS, bitmap, block_counts, read_strokes
from playground.texts import Problem
from playground.ui.component import mount, words
from playground.ui.digits.controls import desk
from playground.ui.visitor import visitor


def _receive(event: object) -> None:
    """An event is {id, strokes} or {id, example}. The browser repeats it until it sees its id."""
    if not isinstance(event, dict) or type(event.get("id")) is not int:
        return
    if event["id"] == st.session_state.get("sketch-seen"):
        return
    st.session_state["sketch-seen"], st.session_state["sketch-problem"] = event["id"], None
    try:
        if event.get("example"):
            desk().next_example()
        else:
            desk().draw(read_strokes(event.get("strokes")))
    except Problem as problem:
        st.session_state["sketch-problem"] = problem.message


@st.fragment
def sketch_pad(shot: Snapshot) -> None:
    own, problem = desk(), st.session_state.get("sketch-problem")
    reading, prepared = own.read(shot), bitmap(own.strokes)
    data = {
        "seen": st.session_state.get("sketch-seen", 0),
        "strokes": [stroke.round(3).tolist() for stroke in own.strokes],
        "drawn": own.drawn,
        "bitmap": prepared,
        "counts": block_counts(prepared).astype(np.uint8),
        "reading": reading and {**reading._asdict(), "digit": reading.digit},
        "most": MOST_POINTS,
        "problem": problem and problem.render(visitor().lang),
        "words": {k[4:]: v for k, v in words("digits").items() if k.startswith("pad.")},
    }
    mount("sketch", data, key="sketch", on_event=_receive)
