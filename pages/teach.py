"""Set a task: the current experiment becomes an assignment."""

from playground.ui.assignment_form import assignment_form
from playground.ui.heading import heading
from playground.ui.shell import page
from playground.ui.visitor import t

with page("teach"):
    heading("teach", t("assignment.form.lead"))
    assignment_form()
