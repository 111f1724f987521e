from playground.ui.shell import page
from playground.ui.threshold import note_arrival, threshold_page

note_arrival()
with page("threshold"):
    threshold_page()
