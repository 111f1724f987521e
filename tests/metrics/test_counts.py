import itertools

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn import metrics

from playground.metrics import choosing
from playground.metrics.counts import Counts, ThresholdTable, confusion_matrix
from playground.metrics.decisions import decide
from playground.metrics.regression import errors

# A few values that tie, with the ends of the range, among any others.
SCORES = st.one_of(st.sampled_from([0.0, 0.25, 0.5, 1.0]), st.floats(0, 1))
CASES = st.lists(st.tuples(st.booleans(), SCORES), min_size=1, max_size=40)
ONE_CLASS = [[(label, 0.2), (label, 0.2), (label, 0.7)] for label in (False, True)]


def unzipped(case):
    return tuple(np.array(column) for column in zip(*case, strict=True))


def counted(labels, scores, threshold):
    """The slow and obvious way."""
    pairs = [(label, score >= threshold) for label, score in zip(labels, scores, strict=True)]
    return Counts(*(pairs.count(pair) for pair in [(1, 1), (0, 1), (1, 0), (0, 0)]))


def every_outcome(labels, scores):
    return [counted(labels, scores, threshold) for threshold in {*scores, 1.0}]


@given(CASES, SCORES)
@example(ONE_CLASS[0], 0.5)
@example(ONE_CLASS[1], 0.9)
def test_figures_at_a_threshold_agree_with_scikit_learn(case, threshold):
    labels, scores = unzipped(case)
    counts, called = ThresholdTable.of(labels, scores).at(threshold), scores >= threshold
    (tn, fp), (fn, tp) = metrics.confusion_matrix(labels, called, labels=[False, True])
    assert counts == (tp, fp, fn, tn)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        labels, called, labels=[True, False], zero_division=np.nan
    )
    ours = counts.precision, counts.recall, counts.f1, counts.specificity, counts.accuracy
    accuracy = metrics.accuracy_score(labels, called)
    np.testing.assert_allclose(ours, [precision[0], recall[0], f1[0], recall[1], accuracy])


@given(CASES, SCORES, SCORES)
def test_curves_and_their_areas_agree_with_scikit_learn(case, first, second):
    labels, scores = unzipped([*case, (True, first), (False, second)])
    table = ThresholdTable.of(labels, scores)
    counts = table.counts
    roc = metrics.roc_curve(labels, scores, drop_intermediate=False)
    np.testing.assert_allclose([counts.false_alarm_rate, counts.recall, table.thresholds], roc)
    precision, recall, _ = metrics.precision_recall_curve(labels, scores)
    np.testing.assert_allclose(counts.precision[:0:-1], precision[:-1])
    np.testing.assert_allclose(counts.recall[::-1], recall)
    assert table.auc == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert table.average_precision == pytest.approx(metrics.average_precision_score(labels, scores))


def test_with_one_class_the_areas_are_undefined_where_they_divide_by_zero():
    negatives, positives = (ThresholdTable.of(*unzipped(case)) for case in ONE_CLASS)
    assert np.isnan([negatives.auc, negatives.average_precision, positives.auc]).all()
    assert positives.average_precision == metrics.average_precision_score(*unzipped(ONE_CLASS[1]))


def test_no_rows_count_as_nothing():
    table = ThresholdTable.of(np.empty(0), np.empty(0))
    assert table.at(0.5) == (0, 0, 0, 0)
    assert np.isnan([table.auc, table.at(0.5).accuracy]).all()


def test_precision_and_recall_follow_from_the_matrix_beside_them():
    cells = [347, 708, 21767, 87500]
    labels, scores = np.repeat([1, 0, 1, 0], cells), np.repeat([0.9, 0.9, 0.1, 0.1], cells)
    counts = ThresholdTable.of(labels, scores).at(0.5)
    assert list(counts) == cells
    assert np.round([counts.precision, counts.recall, counts.f1], 3).tolist() == [
        0.329,
        0.016,
        0.03,
    ]


@pytest.mark.parametrize(
    ("case", "auc", "points"),
    [([(0, 0.5), (1, 0.9), (1, 0.5)], 0.75, 3), ([(1, 0.5), (0, 0.5)], 0.5, 2)],
)
def test_tied_scores_make_one_roc_point_in_every_row_order(case, auc, points):
    for order in itertools.permutations(case):
        table = ThresholdTable.of(*unzipped(order))
        assert (table.auc, len(table.thresholds)) == (auc, points)


def test_precision_is_undefined_not_zero_when_nothing_is_predicted_positive():
    counts = ThresholdTable.of(np.array([1, 0]), np.array([0.4, 0.2])).at(0.9)
    assert np.isnan(counts.precision)
    assert counts.recall == 0


def test_a_score_that_overflowed_is_never_positive():
    labels, scores = np.array([1, 1, 0, 0]), np.array([np.nan, 0.8, np.nan, 0.1])
    table = ThresholdTable.of(labels, scores)
    assert table.at(0.0) == (1, 1, 1, 1)
    assert decide(scores[:, None], "sigmoid", 0.0).tolist() == [0, 1, 0, 1]
    assert table.at(choosing.least_cost(table, 100, 1)) == (1, 0, 1, 2)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_each_class_against_the_rest_agrees_with_scikit_learn(case):
    actual, called = unzipped(case)
    matrix = confusion_matrix(actual, called, 4)
    assert (matrix == metrics.confusion_matrix(actual, called, labels=range(4))).all()
    each = metrics.multilabel_confusion_matrix(actual, called, labels=range(4))
    tn, fp, fn, tp = each.reshape(4, 4).T
    np.testing.assert_array_equal(Counts.of_classes(matrix), [tp, fp, fn, tn])


@given(CASES)
@example([(True, 0.3), (False, float(np.nextafter(0.3, 0))), (True, 5e-324), (True, 1.0)])
def test_a_rounded_threshold_gives_exactly_its_rows_counts(case):
    labels, scores = unzipped(case)
    table = ThresholdTable.of(labels, scores)
    for row, threshold in enumerate(
        choosing.round_thresholds(table, np.arange(len(set(scores)) + 1))
    ):
        if np.isnan(threshold):
            assert (row, scores.max()) == (0, 1)  # no threshold excludes a probability of 1
        else:
            assert 0 <= threshold <= 1
            assert counted(labels, scores, threshold) == tuple(c[row] for c in table.counts)


def test_a_chosen_threshold_is_short():
    table = ThresholdTable.of(np.array([1, 0]), np.array([0.34224, 0.34126]))
    assert choosing.best_f1(table) == 0.342


@given(CASES, st.integers(0, 9), st.integers(0, 9))
def test_no_threshold_beats_the_chosen_f1_or_cost(case, miss, false_alarm):
    labels, scores = unzipped([*case, (True, 0.5)])
    table, outcomes = ThresholdTable.of(labels, scores), every_outcome(labels, scores)
    assert counted(labels, scores, choosing.best_f1(table)).f1 == max(c.f1 for c in outcomes)
    cheapest = counted(labels, scores, choosing.least_cost(table, miss, false_alarm))
    least = min(miss * c.fn + false_alarm * c.fp for c in outcomes)
    assert cheapest.cost(miss, false_alarm) == least


@given(CASES, st.sampled_from([0.1, 0.5, 0.8, 1.0]))
def test_a_wanted_precision_or_recall_gives_up_as_little_of_the_other_as_it_can(case, wanted):
    labels, scores = unzipped([*case, (True, 0.5)])
    table, outcomes = ThresholdTable.of(labels, scores), every_outcome(labels, scores)
    for search, kept, other in [
        (choosing.with_precision, "precision", "recall"),
        (choosing.with_recall, "recall", "precision"),
    ]:
        allowed = [getattr(c, other) for c in outcomes if getattr(c, kept) >= wanted]
        threshold = search(table, wanted)
        assert (threshold is None) == (not allowed)
        if allowed:
            chosen = counted(labels, scores, threshold)
            assert getattr(chosen, kept) >= wanted
            assert getattr(chosen, other) == max(allowed)


def test_regression_errors_agree_with_scikit_learn():
    actual, predicted = np.random.default_rng(0).normal(size=(2, 50))
    peers = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
    assert errors(actual, predicted) == pytest.approx([peer(actual, predicted) for peer in peers])
    assert np.isnan(errors(np.ones(3), np.zeros(3)).r2)
