from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.analysis.diagnosis.remedies import (
    ALWAYS,
    attempts_at,
    margin_of,
    try_remedies,
    with_more_rows,
)
from playground.analysis.diagnosis.report import diagnose, last
from playground.data.dataset import Column, Dataset
from playground.data.plane import Point
from playground.experiment.edits import Points
from playground.training.run import Run
from playground.training.stacks import train_all


def ranking_for(subject, names=ALWAYS):
    return last(try_remedies(subject, train_all(subject.trials()), names))


def table_of(rows, columns):
    """Only the last column says anything about the class."""
    x = np.random.default_rng(0).normal(size=(rows, columns))
    names = tuple(Column(f"c, {i}", -3, 3) for i in range(columns))
    y = 1.0 * (x[:, -1] > 0)
    return Dataset(x, y, names, Column("y", 0, 1), "binary", ("n", "y"), name="table.csv")


def test_each_figure_is_what_single_runs_of_the_applied_settings_give(subject):
    model = subject("dataset=circle&samples=100&hidden=2&l2=0.01&epochs=15")
    ranking = ranking_for(model, [name for name in ALWAYS if name != "more_data"])
    assert len(ranking.remedies) == 6
    for remedy in ranking.remedies:
        applied = model.setup.settings.changed(**remedy.values)
        runs = [Run(applied.changed(start_seed=seed)).advance() for seed in range(3)]
        j_cv = np.mean([run.fit.figures()[0, 1] for run in runs])
        assert remedy.j_cv == pytest.approx(j_cv, rel=1e-3)
        assert remedy.change == pytest.approx(j_cv - ranking.j_cv, abs=1e-3)
    assert (np.diff([remedy.j_cv for remedy in ranking.remedies]) >= 0).all()


def test_on_xor_a_line_gains_from_products_and_not_from_data_or_a_penalty(subject):
    ranking = ranking_for(subject("hidden=none&learning-rate=0.03&epochs=40"))
    gains = {remedy.name for remedy in ranking.remedies if remedy.effect == "gain"}
    assert gains == {"polynomial_features", "larger_network"}


def test_a_remedy_that_cannot_be_tried_says_why(subject):
    ranking = ranking_for(subject("dataset=upload&epochs=2", table_of(60, 1)))
    assert {r.name: str(r.reason) for r in ranking.remedies if r.effect == "untried"} == {
        "more_data": "All 60 rows are in use.",
        "more_features": "Every column is already an input.",
        "fewer_features": "There is only one input.",
        "lower_lambda": "λ is already 0.",
    }


def test_fewer_features_keeps_the_one_that_matters(subject):
    model = subject("dataset=upload&hidden=none&learning-rate=0.03&epochs=30", table_of(100, 4))
    networks = [outcome.network for outcome in train_all(model.trials())]
    fewest = attempts_at("fewer_features", model, networks)[0]
    assert fewest.subject.setup.encoder.names == ["c, 3"]


@pytest.mark.parametrize("name", ["xor", "curve", "credit", "upload"])
def test_more_data_adds_only_rows_that_no_split_has(subject, name):
    table = table_of(1000, 2) if name == "upload" else None
    model = subject(f"dataset={name}&samples=100", table)
    more = with_more_rows(model, "400")
    known = {row.tobytes() for row in model.setup.data.x}
    assert len(more.train.y) == 240 and more.cv is model.cv
    assert not known & {row.tobytes() for row in more.train.x[60:]}


def test_placed_points_stay_where_they_are_when_the_inputs_change(subject):
    model = subject("dataset=penguins", edits=(Points(add=(Point(0, 65535, 2),)),))
    other = model.variant({"features": "body_mass_g,flipper_length_mm"})
    np.testing.assert_array_equal(other.setup.splits["train"].x[0], model.train.x[0])


def test_test_rows_play_no_part(subject):
    table, query = table_of(80, 2), "dataset=upload&hidden=none&epochs=5"
    model = subject(query, table)
    x = table.x.copy()
    x[model.setup.splits["test"].ids] = 1e6
    first, second = diagnose(model), diagnose(subject(query, replace(table, x=x)))
    assert first.verdict.why == second.verdict.why
    assert repr(first.ranking) == repr(second.ranking)


def test_a_remedy_for_a_diverged_model_has_to_beat_guessing(subject):
    ranking = diagnose(subject("dataset=slope&optimizer=sgd&learning-rate=3&epochs=20")).ranking
    assert ranking.j_cv < 0.2
    assert ranking.best.name == "lower_rate"
    assert "diverged" in {remedy.effect for remedy in ranking.remedies}


def test_the_margin_is_students_interval():
    # Five starts with a standard error of 1/√2, and t(0.975, 4) = 2.776; the rows all agree.
    change = np.repeat(np.arange(5.0)[:, None], 10, axis=1)
    assert margin_of(change) == pytest.approx(2.776 / np.sqrt(2), rel=0.02)
    assert margin_of(change.T) == pytest.approx(2.776 / np.sqrt(2), rel=0.02)


@given(st.integers(0, 1000))
def test_pure_noise_is_rarely_called_a_gain(seed):
    rng = np.random.default_rng(seed)
    changes = rng.normal(size=(100, 5, 1)) + rng.normal(size=(100, 1, 30))
    assert sum(change.mean() < -margin_of(change) for change in changes) <= 8
