"""The Playground page. Start it with `nn-playground`, or `streamlit run app.py`."""

from playground.ui.shell import page

with page("playground"):
    pass
