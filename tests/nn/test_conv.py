import numpy as np
import pytest

from playground.nn import (
    HEADS,
    OPTIMIZERS,
    Backprop,
    Conv,
    Dense,
    Forward,
    Member,
    Network,
    Pool,
    Trainer,
    logits,
    predict,
)

SHAPES = {
    "conv": [Conv(1, 4, 2, activation="tanh"), Dense(8, 3)],
    "conv-pool": [Conv(2, 6, 2), Pool(2, 4), Dense(8, 3)],
    "two-convs": [Conv(1, 6, 2, activation="swish"), Conv(2, 4, 3), Pool(3, 2), Dense(3, 3)],
    "one-filter": [Conv(1, 5, 1, 2, "tanh"), Conv(1, 4, 1, 3, "linear"), Pool(1, 2), Dense(1, 3)],
    "pool-between": [Dense(3, 36, "tanh"), Pool(1, 6), Conv(1, 3, 2, 3, "tanh"), Dense(2, 3)],
}


def random_network(layers, stack, rng):
    blueprint = Network(layers, "softmax")
    return blueprint.with_params(rng.normal(0, 0.5, (*stack, blueprint.params.size)))


def first_layer_z(network, x):
    forward = Forward(network, len(x))
    forward.load(x)
    forward.run()
    return forward.z[0].T


@pytest.mark.parametrize("rows", [1, 5])
@pytest.mark.parametrize("stack", [(), (2,)], ids=["single", "stacked"])
@pytest.mark.parametrize("shape", SHAPES)
def test_backward_matches_finite_differences(shape, stack, rows):
    rng, h = np.random.default_rng(0), 1e-6
    network = random_network(SHAPES[shape], stack, rng)
    x = rng.normal(size=(*stack, rows, network.layers[0].n_in))
    y = np.eye(3)[rng.integers(3, size=(*stack, rows))]
    gradient = Backprop(network, rows).gradient_of(x, y)

    def loss(nudge):
        z = logits(network.with_params(network.params + nudge), x)
        return HEADS["softmax"].loss(z, y).mean(axis=-1)

    nudges = h * np.eye(network.params.shape[-1])
    numeric = np.stack([(loss(n) - loss(-n)) / (2 * h) for n in nudges], axis=-1)
    assert np.abs(network.split(numeric)[0]).max() > 1e-4
    np.testing.assert_allclose(gradient, numeric, rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("stack", [(), (2,)], ids=["single", "stacked"])
@pytest.mark.parametrize("shape", SHAPES)
def test_no_rows_give_no_outputs_through_every_kind_of_layer(shape, stack, head):
    layers = SHAPES[shape]
    network = Network(layers, head, random_network(layers, stack, np.random.default_rng(0)).params)
    x = np.empty((0, layers[0].n_in))
    assert predict(network, x).shape == (*stack, 0, 3)
    assert HEADS[head].loss(logits(network, x), np.empty((0, 3))).shape == (*stack, 0)


def test_convolution_matches_sliding_a_window_by_hand():
    rng = np.random.default_rng(1)
    network = random_network([Conv(2, 5, 3), Dense(27, 3)], (), rng)
    images = rng.normal(size=(4, 2, 5, 5))
    kernels, biases = network.w[0].T.reshape(3, 2, 3, 3), network.b[0][0]
    expected = np.empty((4, 3, 3, 3))
    for n, f, i, j in np.ndindex(expected.shape):
        expected[n, f, i, j] = (images[n, :, i : i + 3, j : j + 3] * kernels[f]).sum() + biases[f]
    z = first_layer_z(network, images.reshape(4, -1))
    np.testing.assert_allclose(z, expected.reshape(4, -1))


def test_pooling_keeps_the_largest_of_each_block():
    images = np.random.default_rng(2).normal(size=(4, 3, 6, 6))
    network = Network([Pool(3, 6), Dense(27, 3)], "softmax", dtype=float)
    expected = images.reshape(4, 3, 3, 2, 3, 2).max(axis=(3, 5))
    assert (first_layer_z(network, images.reshape(4, -1)) == expected.reshape(4, -1)).all()


def test_a_tie_in_a_block_passes_the_gradient_to_one_pixel():
    network = Network([Dense(1, 4), Pool(1, 2), Dense(1, 1)], "linear", dtype=float)
    network.b[0][...], network.w[2][...] = 3, 2
    gradient = Backprop(network, 1).gradient_of(np.zeros((1, 1)), np.ones((1, 1)))
    # ŷ = 6 and y = 1, so dJ/d(pooled) = 5 · 2.
    assert network.split(gradient)[0][-1].tolist() == [10, 0, 0, 0]


@pytest.mark.parametrize("stack", [(), (2,)], ids=["single", "stacked"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("frozen", [0, 1, 3])
def test_a_frozen_layer_never_changes_and_the_rest_learn(frozen, optimizer, stack):
    rng = np.random.default_rng(3)
    layers = [
        Conv(1, 6, 2, activation="tanh", frozen=frozen == 0),
        Conv(2, 4, 3, activation="tanh", frozen=frozen == 1),
        Pool(3, 2),
        Dense(3, 4, "tanh", frozen=frozen == 3),
        Dense(4, 3),
    ]
    network = random_network(layers, stack, rng)
    before = network.copy()
    x, y = rng.normal(size=(12, 36)), np.eye(3)[np.arange(12) % 3]
    members = [Member(x, y, l1=0.01, l2=0.01, dropout=0.2)] * (2 if stack else 1)
    Trainer(network, members, optimizer=optimizer, batch_size=5).train(3)
    same = [i for i in (0, 1, 3, 4) if np.array_equal(network.wb[i], before.wb[i])]
    assert same == [frozen]


def test_shapes_that_cannot_work_are_refused():
    with pytest.raises(ValueError, match="even side"):
        Pool(4, 5)
    with pytest.raises(ValueError, match="does not fit"):
        Conv(1, 2, 4)
