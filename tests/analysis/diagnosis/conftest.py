from urllib.parse import parse_qsl

import pytest

from playground.analysis.diagnosis.subject import Subject
from playground.experiment.edits import Experiment
from playground.experiment.settings import Settings
from playground.training.run import Run


@pytest.fixture
def subject():
    """subject("dataset=moons&epochs=20"), from three starts."""

    def make(query="", table=None, edits=()):
        settings = Settings(**dict(parse_qsl(query)))
        return Subject.of(Run(Experiment(settings, edits, table)), starts=3)

    return make
