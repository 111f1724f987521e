import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from playground.data.generators import is_good_roast
from playground.data.sources import SOURCES, load
from playground.data.splits import split_rows
from playground.experiment.settings import Settings
from playground.experiment.setup import Setup
from playground.texts import Problem, has_text

GENERATED = [name for name, source in SOURCES.items() if source.generated]


@pytest.mark.parametrize("name", SOURCES)
def test_every_set_has_a_name_and_lies_within_its_axes(name):
    data = load(name, noise=1)
    assert has_text(f"data.set.{name}") and len(data.y) == SOURCES[name].rows
    for column, values in zip(data.columns, data.x.T, strict=True):
        assert ((column.low <= values) & (values <= column.high)).all()


@pytest.mark.parametrize("name", GENERATED)
def test_noise_moves_the_same_points_and_keeps_the_split(name):
    clean, noisy, again = (load(name, 200, noise, 5) for noise in (0, 0.02, 0))
    assert np.array_equal(clean.x, again.x) and np.array_equal(clean.y, again.y)
    moved = np.abs(np.c_[noisy.x, noisy.y] - np.c_[clean.x, clean.y])
    assert 0 < (moved[:, :-1] / np.ptp(clean.x, axis=0)).max() + moved[:, -1].max() < 0.1
    for before, after in zip(
        *(split_rows(d, (60, 20, 20), 5).values() for d in (clean, noisy)), strict=True
    ):
        assert np.array_equal(before, after)


@pytest.mark.parametrize("name", ["xor", "circle", "blobs", "moons", "spiral", "checkerboard"])
def test_classes_are_apart_without_noise_and_clearly_overlap_at_three_tenths(name):
    def accuracy(noise):
        data = load(name, 2000, noise)
        order = np.random.default_rng(0).permutation(2000)
        return cross_val_score(KNeighborsClassifier(9), data.x[order], data.y[order]).mean()

    assert accuracy(0) > 0.97 and 0.65 < accuracy(0.3) < 0.93


def test_the_tables_hold_what_their_notice_says():
    credit = load("credit")
    assert credit.y.sum() == 333
    assert credit.x[:, :2].mean(axis=0) == pytest.approx([835.3748856125571, 33516.981875960504])
    assert np.bincount(load("penguins").y.astype(int)).tolist() == [151, 68, 123]
    assert load("digits").x.shape == (1797, 64)
    assert load("credit-sample").y.sum() == 20


def test_the_roasting_rule():
    cases = [
        (200, 13.9, 1),
        (200, 14, 0),
        (175, 13, 0),
        (176, 14.7, 1),
        (200, 12, 0),
        (257, 12.05, 0),
    ]
    temperature, duration, good = np.array(cases).T
    assert np.array_equal(is_good_roast(temperature, duration), good)
    assert load("coffee", 20_000).y.mean() == pytest.approx(0.20915, abs=0.01)


@pytest.mark.parametrize(
    "rows, shares, sizes",
    [
        (17, (60, 20, 20), [10, 3, 4]),
        (342, (60, 20, 20), [205, 68, 69]),
        (1797, (70, 0, 30), [1257, 0, 540]),
        (9, (60, 20, 20), [9, 0, 0]),
    ],
)
def test_split_sizes_are_scikit_learn_s_and_too_few_rows_all_train(rows, shares, sizes):
    assert [len(part) for part in split_rows(load("xor", rows), shares, 0).values()] == sizes


@given(st.integers(300, 3000), st.integers(0, 999))
def test_splits_are_disjoint_complete_and_stratified(rows, seed):
    data = load("credit", rows, seed=seed)
    parts = list(split_rows(data, (60, 20, 20), seed).values())
    assert sorted(np.concatenate(parts)) == list(range(rows))
    for part in parts:
        assert abs(data.y[part].sum() - data.y.mean() * len(part)) <= 1.5


def test_scaling_is_fitted_on_the_training_rows_alone():
    splits = Setup.of(Settings(dataset="credit")).splits
    train, cv = splits["train"].x[:, :2], splits["cv"].x[:, :2]
    np.testing.assert_allclose(splits["cv"].inputs, (cv - train.mean(0)) / train.std(0), atol=1e-5)


def test_feature_terms_are_what_their_names_say():
    rows = Setup.of(Settings(features="x2, X1^2,x1*x2,sin(x2)")).splits["train"]
    a, b = rows.x.T
    np.testing.assert_allclose(rows.inputs, np.c_[b, a * a, a * b, np.sin(b)], 1e-6)


def test_a_degree_adds_every_monomial_standardised():
    setup = Setup.of(Settings(degree=3))
    assert setup.encoder.names == [
        "x1", "x2", "x1^2", "x1*x2", "x2^2", "x1^3", "x1^2*x2", "x1*x2^2", "x2^3",
    ]  # fmt: skip
    np.testing.assert_allclose(setup.splits["train"].inputs.std(axis=0), 1, 1e-4)


@pytest.mark.parametrize(
    "values, words",
    [
        ({"features": "height"}, "not an input"),
        ({"dataset": "digits", "degree": 12}, "limit is 2,000"),
        ({"conv": 8}, "needs whole images"),
        ({"dataset": "upload"}, "own table"),
        ({"samples": 20_000, "hidden": [256] * 8, "batch_size": "full"}, "smaller batch"),
    ],
)
def test_settings_that_do_not_fit_the_data_are_refused_with_the_cause(values, words):
    with pytest.raises(Problem, match=words):
        Setup.of(Settings(**values))
