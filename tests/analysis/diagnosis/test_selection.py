import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.analysis.diagnosis.examples import EXAMPLES
from playground.analysis.diagnosis.report import last
from playground.analysis.diagnosis.selection import fold_trials, select
from playground.analysis.diagnosis.subject import Subject
from playground.experiment.settings import Settings
from playground.texts import Problem
from playground.training.run import Run


def test_the_classic_curve_has_a_best_degree_in_the_middle():
    model = Subject.of(Run(Settings(**EXAMPLES["polynomial"])), starts=2)
    selection = last(select(model, "degree"))
    j_train, j_cv = selection.figures[:, :, :2].mean(axis=1).T
    assert selection.candidates[selection.best].value in "3456"
    assert min(j_cv[0], j_cv[-1]) > 5 * j_cv.min()
    assert j_train[-1] < j_train[selection.best] < j_train[0]
    for degree in (1, 2, 3):  # low degrees converge, to least squares
        x, y = model.train.x[:, 0], model.train.y
        residuals = np.polyval(np.polyfit(x, y, degree), x) - y
        assert j_train[degree - 1] == pytest.approx((residuals**2).mean() / 2, rel=0.02)


@pytest.mark.parametrize("folds", [0, 3])
@pytest.mark.parametrize(("axis", "own"), [("l2", "0.005"), ("hidden", "3,3")])
def test_each_picture_is_the_model_that_adopting_it_gives(subject, axis, own, folds):
    model = subject(f"dataset=moons&samples=60&epochs=8&{axis}={own}")
    selection = last(select(model, axis, folds))
    assert own in [candidate.value for candidate in selection.candidates]
    for candidate in selection.candidates:
        run = Run(model.setup.settings.changed(**{axis: candidate.value})).advance()
        np.testing.assert_allclose(candidate.network.params, run.network.params, atol=1e-4)


def test_a_candidate_that_diverges_is_marked_and_never_best(subject):
    selection = last(select(subject("optimizer=sgd&learning-rate=2&epochs=20"), "l2"))
    assert selection.candidates[-1].diverged
    assert not selection.candidates[selection.best].diverged


@given(st.integers(20, 300), st.integers(2, 10))
def test_folds_share_out_every_row_and_class_evenly(samples, k):
    model = Subject.of(Run(Settings(dataset="three-blobs", samples=samples)))
    y, folds = np.concatenate([model.train.y, model.cv.y]).astype(int), model.folds(k)
    assert sorted(np.concatenate(folds)) == list(range(len(y)))
    counts = np.array([np.bincount(y[fold], minlength=3) for fold in folds])
    assert np.ptp(counts, axis=0).max() <= 1


def test_each_fold_is_scaled_by_its_own_training_rows(subject):
    model = subject("dataset=penguins")
    for trial in fold_trials(model, 5):
        np.testing.assert_allclose(trial.train.inputs.mean(axis=0), 0, atol=1e-5)
        assert not {*trial.train.ids} & {*trial.cv.ids, *model.setup.splits["test"].ids}


@pytest.mark.parametrize(
    ("query", "axis", "folds", "words"),
    [("dataset=digits", "degree", 0, "Polynomial terms"), ("dataset=credit", "l2", 5, "5,000")],
)
def test_a_comparison_that_does_not_fit_the_data_is_refused(subject, query, axis, folds, words):
    with pytest.raises(Problem, match=words):
        last(select(subject(query), axis, folds))


def test_without_a_cv_set_the_model_on_show_is_still_the_one_that_adopting_gives(subject):
    model = subject("samples=100&split=70/30&epochs=10")
    candidate = last(select(model, "l2")).candidates[4]
    adopted = Run(model.setup.settings.changed(l2=candidate.value)).advance()
    np.testing.assert_allclose(candidate.network.params, adopted.network.params, atol=1e-4)
