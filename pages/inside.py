from playground.ui.heading import heading
from playground.ui.inside import chosen_subject, inside_state, show_topic, topic_bar
from playground.ui.shell import page
from playground.ui.visitor import t

with page("inside"):
    heading("inside", t("inside.intro"))
    state = inside_state()
    subject = chosen_subject(state)
    topic_bar(state, subject)
    show_topic(state, subject)
