import numpy as np

from playground.analysis import parallel
from playground.analysis.parallel import train_parallel
from playground.analysis.sweep import plan_sweep
from playground.experiment.settings import Settings
from playground.training.stacks import train_all

VARIED = {"hidden": ["2", "64,64"], "samples": [100, 400], "batch-size": [32, "full"]}


def test_several_processes_give_the_same_numbers_in_the_same_order(monkeypatch):
    monkeypatch.setattr(parallel, "WORKER_START", 0)
    trials = [
        *plan_sweep(Settings(epochs=5), VARIED, 2).trials,
        *plan_sweep(Settings(epochs=5, hidden="64,32"), {}, 8).trials,  # a stack worth halving
    ]
    shares = []
    spread = train_parallel(trials, 5, jobs=2, report=shares.append)
    for far, near in zip(spread, train_all(trials), strict=True):
        np.testing.assert_array_equal(far.network.params, near.network.params)
        np.testing.assert_allclose(far.curves, near.curves, 1e-5)
        assert np.shares_memory(far.network.w[0], far.network.params)
    assert shares == sorted(shares) and shares[-1] == 1


def test_small_work_starts_no_process(monkeypatch):
    monkeypatch.delattr(parallel, "_on_cores")
    trials = plan_sweep(Settings(epochs=5), VARIED).trials
    assert [outcome.epoch for outcome in train_parallel(trials, 5)] == [5] * 8
