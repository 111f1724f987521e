import numpy as np
import pytest

from playground.analysis import sweep as sweeps
from playground.analysis.sweep import PAGE, plan_sweep, run_sweep, split_values
from playground.analysis.sweep_table import (
    Goal,
    best_combination,
    default_goal,
    run_rows,
    summary_rows,
)
from playground.data.plane import Point
from playground.experiment.edits import Change, Experiment, Points
from playground.experiment.settings import Settings
from playground.texts import Problem
from playground.training.run import Run
from playground.training.stacks import Outcome

POINTS = Points(add=(Point(9000, 9000, 1), Point(50000, 9000, 0, cv=True)), erase=(3, 4))


def finished(sweep):
    return list(run_sweep(sweep))[-1].outcomes


def made_up(j_cv, status="epochs"):
    """A run whose J_cv took these values in epochs 0, 1, 2 and so on."""
    curves = np.zeros((len(j_cv), 4), np.float32)
    curves[:, 1] = j_cv
    return Outcome(None, status, len(j_cv) - 1, curves[-1], np.arange(len(j_cv)), curves)


def test_every_combination_gets_the_same_rows_and_the_same_starts():
    sweep = plan_sweep(Settings(seed=7), {"l2": [0, "0.10", 0.1], "optimizer": ["SGD", "adam"]}, 2)
    assert [tuple(c.values.values()) for c in sweep.combinations] == [
        ("0", "sgd"), ("0", "adam"), ("0.1", "sgd"), ("0.1", "adam"),
    ]  # fmt: skip
    assert [trial.setup.settings.run_seed for trial in sweep.trials] == [7, 8] * 4
    assert len({id(trial.rows[0].inputs) for trial in sweep.trials}) == 1
    assert len({trial.setup.network().params.tobytes() for trial in sweep.trials}) == 2


def test_a_runs_experiment_replays_it_with_the_visitors_points_and_latest_settings():
    edits = (POINTS, Change({"learning-rate": "0.03"}, step=5))
    varied = {"features": ["auto", "income"], "seed": [0, 1]}
    sweep = plan_sweep(Experiment(Settings(dataset="credit-sample", epochs=4), edits), varied, 2)
    for place, outcome in enumerate(finished(sweep)):
        run = Run(sweep.experiment(place)).advance()
        assert run.settings.learning_rate == 0.03 and run.setup.sketch.placed == POINTS.add
        np.testing.assert_allclose(outcome.network.params, run.network.params, 1e-4, 1e-6)
    placed = {trial.rows[0].x[0, sweep.trials[0].setup.plane.axes[0]] for trial in sweep.trials}
    assert len(placed) == 1, "a placed point keeps its place when the inputs change"


def test_points_stay_on_their_own_data_set_and_erasures_on_their_own_rows():
    varied = {"dataset": ["xor", "circle"], "seed": [0, 1]}
    sweep = plan_sweep(Experiment(Settings(), (POINTS,)), varied)
    rows = [sum(len(part.y) for part in trial.setup.splits.values()) for trial in sweep.trials]
    assert rows == [400 + 2 - 2, 400 + 2, 400, 400]


def test_epochs_can_be_varied_down_to_none_at_all():
    outcomes = finished(plan_sweep(Settings(), {"epochs": [0, 3]}))
    assert [outcome.epoch for outcome in outcomes] == [0, 3]


def test_a_stack_can_be_seen_while_it_trains_and_what_was_seen_holds_still(monkeypatch):
    monkeypatch.setattr(sweeps, "GLANCE", 0)
    monkeypatch.setattr("playground.training.stacks.TURN", 0)
    states = run_sweep(plan_sweep(Settings(epochs=20), {"hidden": [2, 3]}))
    begun, waiting = next(states).outcomes
    seen = begun.network.params.copy(), begun.figures.copy()
    assert (begun.status, waiting) == ("running", None)
    assert [outcome.status for outcome in list(states)[-1].outcomes] == ["epochs"] * 2
    np.testing.assert_equal((begun.network.params, begun.figures), seen)


@pytest.mark.parametrize(
    ("settings", "varied", "seeds", "words"),
    [
        ({}, {"depth": [1]}, 1, "no setting called “depth”"),
        ({}, {"l2": []}, 1, "l2 has no values"),
        ({}, {"l2": ["0.1, 0.3"]}, 1, "semicolons"),
        ({}, {"noise": [15]}, 1, "from 0 to 1"),
        ({}, {"l2": [0], "--l2": [1]}, 1, "varied twice"),
        ({}, {}, 0, "at least one seed"),
        ({}, {"hidden": [2, 3]}, 501, "1,002 runs, and the limit is 1,000"),
        ({}, {"dataset": ["xor", "blank"]}, 1, "With dataset=blank: This data has no training"),
        ({}, {"conv": [4]}, 1, "With conv=4: Convolution needs whole images"),
        ({"hidden": "256,256,256"}, {}, 1000, "more than 256 MB"),
        ({"epochs": 1_000_000}, {}, 1000, "more than 256 MB"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause_before_any_training(settings, varied, seeds, words):
    with pytest.raises(Problem, match=words):
        plan_sweep(Settings(**settings), varied, seeds, PAGE)


def test_values_part_at_semicolons_of_either_width_but_not_inside_quotes():
    assert split_values(' 2; 5,5；"a;b",c ;') == ["2", "5,5", '"a;b",c']


def test_the_table_matches_a_hand_calculation():
    sweep = plan_sweep(Settings(), {"l2": [0, 1]}, 5)
    outcomes = [
        made_up([0.9, 0.2, 0.1]),
        made_up([0.9, 0.5, 0.2]),
        made_up([0.9, 0.1, 0.6]),  # met the goal, and lost it again
        made_up([0.9, 0.1], "diverged"),
        *[None] * 6,
    ]
    goal = Goal("j_cv", 0.2)
    first, second = summary_rows(sweep, outcomes, goal)
    assert first["j_cv"] == pytest.approx(0.3)
    assert first["j_cv_sd"] == pytest.approx(((0.04 + 0.01 + 0.09) / 2) ** 0.5)
    counts = [first[name] for name in ("runs", "diverged", "successes", "epochs_to_goal")]
    assert counts == [4, 1, 2, 1.5]
    assert (second["runs"], second["j_cv"], second["epochs_to_goal"]) == (0, None, None)
    assert [(row["j_cv"], row["epochs_to_goal"]) for row in run_rows(sweep, outcomes, goal)] == [
        (0.1, 1), (0.2, 2), (0.6, None), (None, None),
    ]  # fmt: skip


def test_an_accuracy_exactly_at_the_goal_meets_it():
    assert Goal("score_cv", 0.95).met(np.full(4, np.float32(76) / np.float32(80)))


def test_the_best_is_named_only_among_sound_runs_on_the_same_rows():
    outcomes = [made_up([0.1]), made_up([0.1], "diverged"), *[made_up([0.3])] * 2]
    for name, best in [("l2", 1), ("noise", None)]:
        sweep = plan_sweep(Settings(), {name: [0, 1]}, 2)
        assert best_combination(sweep, summary_rows(sweep, outcomes, Goal("j_cv", 0))) == best


@pytest.mark.parametrize(
    ("settings", "goal"),
    [
        ({}, ("score_cv", 0.95)),
        ({"dataset": "xor-corners"}, ("score_train", 0.95)),
        ({"dataset": "hills"}, ("score_cv", 0.9)),
        ({"target_loss": 0.2}, ("j_train", 0.2)),
        # Saying "no" to everyone is 96.7% right here, at a loss of 0.146.
        ({"dataset": "credit"}, ("j_cv", 0.088)),
    ],
)
def test_the_default_goal_suits_the_data(settings, goal):
    assert default_goal(plan_sweep(Settings(**settings), {})) == goal


def test_only_the_runs_that_a_cancel_cut_short_say_cancelled():
    sweep = plan_sweep(Settings(), {}, 4)
    outcomes = [made_up([1.0], status) for status in ("epochs", "diverged", "running")]
    rows = run_rows(sweep, [*outcomes, None], Goal("j_cv", 0.1), "cancelled")
    assert [row["status"] for row in rows] == ["epochs", "diverged", "cancelled"]
