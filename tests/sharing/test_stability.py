"""Links and files that people already hold must keep their meaning.

The fixtures were written by version 1. Never regenerate one to make a test pass: a change that
breaks them needs a new format version, and a reader for the old one.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from playground.data.plane import Point
from playground.experiment.settings import Settings
from playground.experiment.setup import Setup
from playground.sharing.files import load_run, load_saved
from playground.sharing.links import from_query, read_link

FIXTURES = Path(__file__).with_name("fixtures")
MEANINGS = json.loads((FIXTURES / "v1-meanings.json").read_text())


def fingerprint(dataset):
    """Sums that move with any row, its place in a split, an axis's range or a first weight."""
    setup = Setup.of(Settings(dataset=dataset, seed=7))
    parts = [np.column_stack([r.x, r.y, r.inputs]) for r in setup.splits.values()]
    parts += [[(axis.low, axis.high) for axis in (*setup.plane.columns, setup.data.target)]]
    parts += [setup.network().params]
    return [float(np.ravel(part) @ (2 + np.cos(np.arange(np.size(part))))) for part in parts]


@pytest.mark.parametrize("dataset", MEANINGS["datasets"])
def test_defaults_and_generated_data_are_as_links_assume(dataset):
    pinned = MEANINGS["datasets"][dataset]
    defaults = MEANINGS["defaults"] | pinned["defaults"] | {"dataset": dataset}
    assert defaults.items() <= Settings(dataset=dataset).spelled().items()
    np.testing.assert_allclose(fingerprint(dataset), pinned["fingerprint"], rtol=1e-6, atol=1e-5)


def test_an_empty_link_is_the_same_experiment_as_ever():
    assert MEANINGS["defaults"].items() <= read_link({}).run.settings.spelled().items()


def test_a_version_1_link_replays_to_the_weights_in_its_file():
    link = read_link(from_query((FIXTURES / "v1-link.txt").read_text().strip()))
    run, saved = link.run.advance(step=link.step), load_run(FIXTURES / "v1-moons.json")
    assert (link.notes, run.experiment) == ([], saved.experiment)
    np.testing.assert_allclose(run.network.params, saved.network.params, atol=1e-3)


def test_a_version_1_file_opens_and_carries_on():
    run, extras, notes = load_saved(FIXTURES / "v1-moons.json")
    assert (run.epoch, run.step, extras, notes) == (10, 52, {"lesson": "example"}, "A note.")
    assert (run.settings.learning_rate, run.settings.threshold) == (0.1, 0.3)
    assert run.setup.sketch.placed == (Point(65535, 0, 0, True),)
    np.testing.assert_allclose(
        run.advance(epoch=20).fit.figures()[0, :2], [0.2457, 0.4853], atol=1e-3
    )


def test_a_version_1_file_with_a_packed_table_predicts_as_it_did():
    run = load_run(FIXTURES / "v1-table.json")
    assert run.experiment.table.x.shape == (24, 3)
    assert run.predict(np.array([[1000, np.nan, 2]])).item() == pytest.approx(0.625332, abs=1e-5)
