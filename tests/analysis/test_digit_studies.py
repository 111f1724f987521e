import json

import numpy as np
import pytest

from playground.analysis.digits import study as studies
from playground.analysis.digits.adding import AddingPlan, compare_additions
from playground.analysis.digits.inspection import feature_maps, first_weights, review
from playground.analysis.digits.little_data import LayersPlan, compare_layers, multiplications
from playground.analysis.digits.study import MODELS, Arm, few_rows, gain, standard_base
from playground.analysis.digits.transfer import TransferPlan, compare_transfer, tasks
from playground.experiment.setup import Setup
from playground.nn import Dense, Network
from playground.texts import Problem


def finished(steps):
    *earlier, study = steps
    shares = [s.share for s in (*earlier, study)]
    assert shares == sorted(shares) and study.share == 1
    return study


@pytest.fixture
def trained_on(monkeypatch):
    """Every (trials, epochs) that a study trains."""
    calls, train_trials = [], studies.train_trials

    def watch(trials, epochs, **options):
        calls.append((trials, epochs))
        return train_trials(trials, epochs, **options)

    monkeypatch.setattr(studies, "train_trials", watch)
    return calls


@pytest.mark.parametrize(("flags", "floor"), [((), 0.95), (("--conv", 16), 0.975)])
def test_the_digits_networks_reach_their_test_accuracy(cli, flags, floor):
    runs = [cli("train", "--dataset", "digits", *flags, "--seed", s, "--json") for s in range(5)]
    assert np.mean([json.loads(out)["test"]["accuracy"] for _, out, _ in runs]) >= floor


def test_a_gain_is_paired_by_seed_with_students_margin():
    low, high = (Arm("", 1, accuracy, ()) for accuracy in [(0.5, 0.7, 0.9), (0.53, 0.74, 0.95)])
    # Differences 0.03, 0.04 and 0.05: 4.303 × 0.01 / √3.
    assert gain(high, low) == pytest.approx((0.04, 0.02484), abs=1e-5)
    verdicts = [gain(*pair).verdict for pair in [(high, low), (low, high), (low, low)]]
    assert verdicts == ["better", "worse", "unclear"]


def test_few_rows_are_balanced_and_leave_the_rest():
    train = standard_base().splits["train"]
    few, rest = few_rows(train, 3, seed=0)
    assert np.bincount(few.y.astype(int)).tolist() == [3] * 10
    assert sorted([*few.ids, *rest.ids]) == sorted(train.ids)
    assert set(few.ids) != set(few_rows(train, 3, seed=1)[0].ids)


def test_a_plan_refuses_what_is_not_offered():
    with pytest.raises(Problem, match="3, 5, 10"):
        LayersPlan(seeds=1)
    with pytest.raises(Problem, match="shift"):
        AddingPlan(distortions=("mirror",))


def test_sizes_match_a_count_by_hand():
    dense, conv = LayersPlan(filters=16).networks.values()
    assert (dense.parameter_count, conv.parameter_count) == (65 * 64 + 65 * 10, 160 + 145 * 10)
    assert [multiplications(layer) for layer in conv.layers] == [36 * 9 * 16, 0, 1440]


def test_convolution_does_as_well_on_little_data_with_fewer_parameters():
    study = finished(compare_layers(LayersPlan(seeds=3)))
    dense, conv = ([a.mean for a in study.arms if a.name == name] for name in ("dense", "conv"))
    assert dense == sorted(dense) and conv == sorted(conv)
    assert np.mean(conv[1:]) > np.mean(dense[1:])


def test_only_training_rows_are_copied_and_every_arm_trains_as_long(trained_on):
    study = finished(compare_additions(AddingPlan(seeds=3, model="dense")))
    splits = standard_base().splits
    held_out = {image.tobytes() for name in ("cv", "test") for image in splits[name].x}
    assert len(trained_on) == len(study.arms) == 10
    for trials, epochs in trained_on:
        for train, cv in (trial.rows for trial in trials):
            assert set(train.ids) <= {-1, *splits["train"].ids}
            assert held_out.isdisjoint(image.tobytes() for image in train.x)
            assert np.array_equal(cv.x, splits["cv"].x)
            assert epochs * -(-len(train.y) // 32) == pytest.approx(600, rel=0.05)
    targeted = trained_on[-2][0][0].train
    assert tuple(np.flatnonzero(np.bincount(targeted.y.astype(int)) > 3)) == study.weakest[0]
    assert study.arm("targeted").added == study.arm("random").added == len(targeted.y) - 30
    assert study.arm("synthetic").mean > study.arm("none").mean + 0.02


def test_the_largest_plan_finds_enough_spare_rows_and_needs_no_distortion(trained_on):
    study = finished(
        compare_additions(AddingPlan(seeds=3, model="dense", per_digit=30, distortions=()))
    )
    assert [(arm.name, arm.added) for arm in study.arms] == [
        ("none", 0), ("synthetic", 1000), ("targeted", 180), ("random", 180),
    ]  # fmt: skip
    assert {len(trial.train.y) for trial in trained_on[-2][0]} == {480}


def test_pretraining_on_synthetic_digits_helps_and_frozen_layers_hold():
    study = finished(compare_transfer(TransferPlan()))
    scratch, *others = study.arms
    assert [gain(arm, scratch).verdict for arm in others] == ["better"] * 3
    assert {arm.name: [x > 0 for x in arm.moved] for arm in others} == {
        "output": [False, False, True],
        "filters": [False, True, True],
        "all": [True, True, True],
    }


def test_features_of_five_digits_serve_the_other_five_badly():
    first, second = tasks("low")
    assert second.data.classes == tuple("56789")
    assert set(second.splits["cv"].ids) < set(standard_base().splits["cv"].ids)
    assert set(first.splits["train"].ids).isdisjoint(second.splits["train"].ids)
    study = finished(compare_transfer(TransferPlan(source="low", model="dense")))
    assert study.pretrained > 0.97
    assert gain(study.arm("output"), study.arm("scratch")).verdict == "worse"


def test_the_confusion_matrix_has_true_digits_as_rows():
    always_seven = Network([Dense(64, 10)], "softmax")
    always_seven.b[0][0, 7] = np.log(9)
    cv = standard_base().splits["cv"]
    confusion, mistakes = review(always_seven, cv)
    assert confusion[:, 7].tolist() == [(cv.y == d).sum() for d in range(10)]
    assert len(mistakes) == (cv.y != 7).sum() == confusion.sum() - confusion.trace()
    assert (mistakes[0].guess, mistakes[0].confidence) == (7, pytest.approx(0.5))


def test_a_filters_picture_and_its_maps_are_the_right_way_up():
    network = Setup(MODELS["conv"], standard_base()).blueprint.copy()
    network.w[0][2, 5] = 1  # filter 5 copies the top right of its window
    image = np.arange(64.0).reshape(8, 8)
    maps, pooled = feature_maps(network, image.ravel())
    assert np.argwhere(first_weights(network)).tolist() == [[5, 0, 2]]
    assert (maps[5] == image[:6, 2:]).all()
    assert (pooled[5] == image[1:6:2, 3::2]).all()
