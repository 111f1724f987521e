"""The Playground page. Start it with `nn-playground`, or `streamlit run app.py`."""

from playground.ui.shell import page
from playground.ui.stage import stage

with page("playground"):
    stage()
