import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.analysis.worksheet import rounded, work_through
from playground.nn import ACTIVATIONS, Backprop, Conv, Dense, Network, Pool, dense_layers, predict

TARGETS = {"sigmoid": [1, 0, 1], "softmax": [0, 1, 0], "linear": [0.7], "relu": [0.7]}


def one_relu(frozen=False):
    layers = [Dense(1, 1, "relu", frozen=frozen), Dense(1, 1)]
    return Network(layers, "sigmoid", np.array([1.0, 0, -1, 2]))


def test_halves_round_away_from_zero_and_zero_has_no_sign():
    assert rounded(np.array([0.125, -0.125, 1.005, 0.124]), 2).tolist() == [0.13, -0.13, 1.01, 0.12]
    assert not np.signbit(rounded(-0.0001, 2))


def test_one_relu_unit_gives_the_hand_worked_figures():
    sheet = work_through(one_relu(), np.array([[0.5]]), np.array([1.0]))
    assert (sheet.z[1].item(), sheet.a[2].item(), sheet.loss) == (1.5, 0.8176, 0.2014)
    assert sheet.gradient(1).ravel().tolist() == [-0.0912, -0.1824]
    assert sheet.gradient(0).ravel().tolist() == [0.0912, 0.1824]
    update = sheet.update(0.1)
    assert update.network.params.tolist() == [0.9909, -0.0182, -0.9909, 2.0182]
    assert update.loss < sheet.loss


def test_a_frozen_layer_has_a_gradient_but_does_not_move():
    sheet = work_through(one_relu(frozen=True), np.array([[0.5]]), np.array([1.0]))
    assert sheet.nudges(0, 0, [0])[0].exact == pytest.approx(0.0912, abs=1e-4)
    assert sheet.update(0.1).network.params.tolist() == [1, 0, -0.9909, 2.0182]


def test_gradients_average_to_those_found_in_60_digit_arithmetic():
    network = Network(dense_layers([2, 3, 3], "relu"), "softmax", dtype=np.float64)
    network.wb[0][...] = [[0.1, -0.2, 0.4], [0.3, 0.5, -0.6], [0.05, -0.1, 0.2]]
    network.wb[1][...] = [[0.2, -0.3, 0.1], [-0.4, 0.6, 0.2], [0.5, 0.1, -0.2], [0, 0.1, -0.1]]
    x, y = np.array([[1, 2], [-1, 0.5], [0.3, -1.5]]), np.eye(3)[[0, 2, 1]]
    sheets = [work_through(network, x[[i]], y[i], 6) for i in range(3)]
    assert np.mean([sheet.loss for sheet in sheets]) == pytest.approx(1.2098175562, abs=1e-6)
    biases = np.mean([sheet.gradient(0)[-1] for sheet in sheets], axis=0)
    assert biases == pytest.approx([-0.1241781192, 0.2007332518, 0.0459455235], abs=2e-6)


@given(st.sampled_from(list(ACTIVATIONS)), st.sampled_from(list(TARGETS)), st.integers(0, 999))
def test_the_chain_rule_the_nudge_and_the_engine_agree(activation, head, seed):
    y, rng = np.array(TARGETS[head], float), np.random.default_rng(seed)
    network = Network(dense_layers([2, 3, 2, len(y)], activation), head, dtype=np.float64)
    network.params[...] = rng.uniform(-1, 1, network.params.shape).round(6)
    x, held = rng.uniform(-1, 1, (1, 2)).round(6), network.params.copy()
    sheet = work_through(network, x, y, 6)
    engine = network.split(Backprop(network, 1).gradient_of(x, y[None]))
    for layer, expected in enumerate(engine):
        assert sheet.gradient(layer) == pytest.approx(expected, abs=3e-5)
        for nudge, own in zip(sheet.nudges(layer, 0, range(3)), expected[:, 0], strict=False):
            assert nudge.exact == pytest.approx(own)
            assert nudge.corner or nudge.slope == pytest.approx(own, abs=3e-4)
    assert (network.params == held).all()


def test_a_nudge_across_a_relu_corner_is_marked():
    weight, bias = work_through(one_relu(), np.array([[0.0]]), np.array([1.0])).nudges(0, 0, [0, 1])
    assert (weight.corner, bias.corner) == (False, True)
    assert bias.exact == 0 != bias.slope


def test_a_convolutional_network_is_worked_from_its_pooled_features():
    network = Network([Conv(1, 4, 2), Pool(2, 2), Dense(2, 3)], "softmax").start(0)
    x = np.random.default_rng(0).random((1, 16))
    sheet = work_through(network, x, np.eye(3)[0], 6)
    assert sheet.a[-1] == pytest.approx(predict(network, x), abs=1e-5)
