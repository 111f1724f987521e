import numpy as np
import pytest

from playground.nn import (
    ACTIVATIONS,
    HEADS,
    Backprop,
    Member,
    Network,
    Trainer,
    dense_layers,
    logits,
)

stacks = pytest.mark.parametrize("k", [0, 3], ids=["single", "stacked"])


def problem(k, activation="tanh", head="sigmoid", outputs=1):
    rng = np.random.default_rng(0)
    network = Network(dense_layers([3, 4, 2, outputs], activation), head, dtype=np.float64)
    network = network.stacked(k) if k else network
    network.params[...] = rng.normal(size=network.params.shape)
    y = {
        "sigmoid": rng.integers(2, size=(5, outputs)),
        "softmax": np.eye(outputs)[rng.integers(outputs, size=5)],
    }.get(head, rng.normal(size=(5, outputs)))
    return network, rng.normal(size=(5, 3)), y


def central_differences(network, loss):
    gradient = np.empty_like(network.params)
    for i in range(gradient.shape[-1]):
        value = network.params[..., i].copy()
        network.params[..., i] = value + 1e-6
        above = loss()
        network.params[..., i] = value - 1e-6
        gradient[..., i] = (above - loss()) / 2e-6
        network.params[..., i] = value
    return gradient


def row_losses(network, x, y):
    return HEADS[network.head].loss(logits(network, x), y)


@stacks
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(
    "head, outputs", [("sigmoid", 1), ("sigmoid", 2), ("softmax", 3), ("linear", 1), ("relu", 2)]
)
def test_backpropagation_matches_finite_differences(k, activation, head, outputs):
    network, x, y = problem(k, activation, head, outputs)
    if head == "relu":
        network.b[-1][...] += 1.5
    expected = central_differences(network, lambda: row_losses(network, x, y).mean(-1))
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(Backprop(network, 5).gradient_of(x, y), expected, 1e-5, 1e-7)


@stacks
@pytest.mark.parametrize("l1, l2", [(0.3, 0), (0, 0.2), (0.3, 0.2)])
def test_a_step_follows_the_gradient_of_the_weighted_penalised_loss(k, l1, l2):
    network, x, y = problem(k)
    weights, own = np.array([1, 2, 0.5, 1, 3]), np.arange(1.0, k + 1) if k else 1.0

    def total():
        penalty = sum((l1 * np.abs(w) + l2 * w**2).sum((-2, -1)) for w in network.w)
        return (weights * row_losses(network, x, y)).mean(-1) + own * penalty

    expected, before = central_differences(network, total), network.params.copy()
    members = [Member(x, y, 1e-5, l1 * n, l2 * n, row_weights=weights) for n in np.atleast_1d(own)]
    Trainer(network, members).advance()
    np.testing.assert_allclose((before - network.params) / 1e-5, expected, 1e-5, 1e-7)


@stacks
def test_dropout_s_gradient_is_that_of_the_thinned_network(k):
    network, x, y = problem(k)
    trainer = Trainer(network, [Member(x, y, 0, dropout=0.5, seed=j) for j in range(k or 1)])
    trainer.advance()
    found = trainer.backprop.gradient.copy()
    assert set(np.unique(trainer.backprop.batch[-6:])) == {0, 2}

    def loss():
        trainer.backprop.run()
        return trainer.batch_loss() / 5

    np.testing.assert_allclose(found, central_differences(network, loss), 1e-5, 1e-7)


@pytest.mark.parametrize(
    "name, values",
    {
        "sigmoid": [0.11920292202211755, 0.3775406687981454, 0.8807970779778823],
        "tanh": [-0.9640275800758169, -0.46211715726000974, 0.9640275800758169],
        "relu": [0, 0, 2],
        "linear": [-2, -0.5, 2],
        "leaky-relu": [-0.02, -0.005, 2],
        "swish": [-0.2384058440442351, -0.1887703343990727, 1.7615941559557646],
        "elu": [np.exp(-2) - 1, np.exp(-0.5) - 1, 2],
        "softplus": np.log(1 + np.exp([-2, -0.5, 2])),
    }.items(),
)
def test_activations_have_their_textbook_values_and_never_overflow(name, values):
    np.testing.assert_allclose(ACTIVATIONS[name].g(np.array([-2, -0.5, 2])), values, 1e-12)
    extremes = np.array([-1e4, 1e4], np.float32)
    assert np.isfinite([ACTIVATIONS[name].g(extremes), ACTIVATIONS[name].slope(extremes)]).all()


@pytest.mark.parametrize(
    "head, z, y, loss",
    [
        ("softmax", [1, 2, 3, 4], [0, 0, 0, 1], 0.44018969856119533),
        ("softmax", [1001, 1002, 1003, 1004], [0, 0, 0, 1], 0.44018969856119533),
        ("softmax", [1000, 0, -1000], [0, 0, 1], 2000),
        ("sigmoid", [1000], [0], 1000),
        ("sigmoid", [-1000], [1], 1000),
        ("sigmoid", [40], [1], 4.248354255291589e-18),
        ("sigmoid", [2], [0], 2.1269280110429727),
        ("linear", [5], [2], 4.5),
        ("relu", [-5], [2], 2),
    ],
)
def test_losses_are_exact_from_logits(head, z, y, loss):
    found = HEADS[head].loss(np.array([z], float), np.array([y]))
    assert found[0] == pytest.approx(loss, rel=1e-9, abs=0)


def test_a_worked_softmax_network_gives_the_sixty_digit_gradients():
    network = Network(dense_layers([2, 3, 3], "relu"), "softmax", dtype=np.float64)
    network.wb[0][:] = [[0.1, -0.2, 0.4], [0.3, 0.5, -0.6], [0.05, -0.1, 0.2]]
    network.wb[1][:] = [[0.2, -0.3, 0.1], [-0.4, 0.6, 0.2], [0.5, 0.1, -0.2], [0, 0.1, -0.1]]
    x, y = np.array([[1, 2], [-1, 0.5], [0.3, -1.5]]), np.eye(3)[[0, 2, 1]]
    trainer = Trainer(network, Member(x, y, l2=0.01))
    trainer.advance()
    assert trainer.batch_loss() / 3 == pytest.approx(1.2098175562446982)
    expected = [
        [-0.030114272533123678, 0.19733933551588906, 0.021783657048140163],
        [-0.1733083533572899, 0.4119210663312508, -0.08091828524070081],
        [-0.12417811916595771, 0.20073325175546722, 0.045945523493800544],
    ]
    np.testing.assert_allclose(network.split(trainer.backprop.gradient)[0], expected, 1e-9)
