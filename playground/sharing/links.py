"""An experiment as the parameters of a link."""

from collections.abc import Mapping

from playground.experiment.settings import Settings
from playground.texts import Message, Problem
from playground.training.run import Run
from playground.training.session import Session


def read_link(parameters: Mapping[str, str]) -> tuple[Run, list[Message]]:
    """The run that a link describes, and a note for each bad value that was left out."""
    values, notes = dict(parameters), list[Message]()
    while True:
        try:
            return Run(Settings(**values)), notes
        except Problem as problem:
            notes.append(Message("share.left_out", reason=problem.message))
            blamed = problem.message.values.get("setting")
            values = {k: v for k, v in values.items() if k != blamed} if blamed in values else {}


def link_parameters(session: Session) -> dict[str, str]:
    return session.settings.differences()
