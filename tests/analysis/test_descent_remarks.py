"""What the page says about a race, against descent in plain NumPy that runs for much longer."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from playground.analysis.descent import RACERS, DescentChoices, run_race, verdict
from playground.data.advertising import Advertising, simulated
from playground.texts import text

ROWS = 24  # few, so that a long run passes through them many times
LONG = 4000  # updates


@cache
def table():
    return Advertising(simulated().budgets[:ROWS], simulated().sales[:ROWS], "own")


def scaled(scaling):
    x, y = table().budgets, table().sales
    if scaling != "raw":
        x, y = x - x.mean(axis=0), y - y.mean()
    return x / x.std(axis=0) if scaling == "standard" else x, y


def descend(x, y, w, racer, rate, size, updates):
    """The weights at the start and after each update, stopping once they are absurd."""
    path, m, v = [w], np.zeros(2), np.zeros(2)
    batches = [slice(first, first + size) for first in range(0, ROWS, size)]
    for t in range(1, updates + 1):
        rows = batches[(t - 1) % len(batches)]
        step = g = x[rows].T @ (x[rows] @ w - y[rows]) / len(y[rows])
        if racer == "momentum":
            step = m = 0.9 * m + g
        if racer == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            step = np.sqrt(1 - 0.999**t) / (1 - 0.9**t) * m / (np.sqrt(v) + 1e-7)
        path.append(w := w - rate * step)
        if np.abs(w).max() > 1e12:
            break
    return np.array(path)


def race(**choices):
    return run_race(simulated(), DescentChoices(**choices)).result


def test_momentum_flying_through_the_bottom_has_not_arrived():
    result = race(clock="epochs", epochs=5, rate=0.0935)  # the Moderate rate
    momentum = result.finishes["momentum"]
    assert momentum.loss < 1.02 * result.lowest
    assert race(clock="epochs", epochs=7, rate=0.0935).finishes["momentum"].loss > 2 * result.lowest
    assert (momentum.status, momentum.arrived_at) == ("overshooting", None)


def test_divergence_is_reported_without_full_batch():
    remark = verdict(race(rate=5, racers=("stochastic", "mini", "momentum", "adam"))).render()
    assert remark.startswith("The rate is too high for Stochastic, Mini-batch and Momentum.")


def test_a_rate_too_small_to_move_a_weight_is_a_crawl():
    assert {finish.status for finish in race(rate=1e-30).finishes.values()} == {"crawling"}


def test_a_racer_whose_loss_is_still_falling_has_not_diverged_yet():
    result = race(
        scaling="raw", start=(0.073, -0.05), rate=0.000066, clock="epochs", racers=["full"]
    )
    assert result.finishes["full"].loss < result.start_loss
    assert result.finishes["full"].status == "unstable"


@settings(max_examples=80)
@given(
    scaling=st.sampled_from(["standard", "centred", "raw"]),
    racers=st.sets(st.sampled_from(RACERS), min_size=1),
    share=st.sampled_from([1e-20, 5e-4, 0.01, 0.05, 0.07, 0.2, 0.4, 0.6, 0.95, 1.05, 1.5, 2.7, 99]),
    length=st.sampled_from([("updates", 30), ("updates", 150), ("epochs", 5), ("epochs", 20)]),
    size=st.sampled_from([2, 5, 20, 32]),
    offset=st.tuples(*[st.sampled_from([-3, -0.5, -0.01, 0.02, 1])] * 2),
)
@example("standard", {"momentum"}, 0.06, ("epochs", 5), 20, (-3, -3))
def test_every_outcome_and_remark_is_true(scaling, racers, share, length, size, offset):
    x, y = scaled(scaling)
    best, (gentle, steep) = np.linalg.solve(x.T @ x, x.T @ y), np.linalg.eigvalsh(x.T @ x / ROWS)
    rate, start, (clock, count) = (
        share * 2 / steep,
        best + np.abs(best).max() * np.array(offset),
        length,
    )

    def loss(w):
        return ((w @ x.T - y) ** 2).mean(axis=-1) / 2

    chosen = {"scaling": scaling, "racers": racers, "rate": rate, "batch_size": size}
    choices = DescentChoices(**chosen, start=tuple(start), clock=clock, **{clock: count})
    result = run_race(table(), choices).result
    lost, slow, higher, paths = set(), set(), set(), {}
    for racer, finish in result.finishes.items():
        batch = {"stochastic": 1, "mini": size}.get(racer, ROWS)
        per_tick = 1 if clock == "updates" else -(-ROWS // batch)
        end = count * per_tick
        path = paths[racer] = descend(x, y, start, racer, rate, batch, LONG)
        excess = loss(path) - loss(best)
        blows_up = len(path) <= LONG or np.abs(path[-ROWS:]).max() > 1e6
        assert blows_up == (finish.status in ("diverged", "unstable")), racer
        if blows_up:
            lost.add(racer)
            rose = len(path) <= end or excess[end] > excess[0]
            assert rose == (finish.status == "diverged"), racer
            continue
        near = excess < 0.0201 * loss(best)
        assert near[end : end + 101].all() == (finish.status == "arrived"), racer
        moves = np.diff(path[end // 2 : end + 1], axis=0)
        match finish.status:
            case "arrived":
                at = round(finish.arrived_at * per_tick)
                assert near[at:end].all() and (at == 0 or excess[at - 1] > 0.02 * loss(best))
            case "crawling":
                slow.add(racer)
                assert excess[end] > excess[0] / 2
            case "approaching":
                assert excess[end] <= excess[0] / 2
            case "overshooting":
                onward = loss(path[end] + 1e-4 * moves.sum(axis=0)) > loss(path[end])
                assert racer in ("momentum", "adam") and (near[end] or onward)
            case "bouncing":
                turned = (moves @ moves.T < 0).any()
                assert turned or (np.diff(excess[end // 2 - 1 : end + 1]) > 0).any(), racer
        if finish.status in ("overshooting", "bouncing") and excess[end] > excess[0]:
            higher.add(racer)

    remark = verdict(result)
    words, listed = remark.render(), str(remark.values["racers"])
    assert remark.render("zh")
    remark = remark.values.get("remark", remark)
    key = remark.key.rpartition(".")[2]
    named = {racer for racer in RACERS if text(f"descent.view.{racer}") in listed}
    assert words.startswith("The rate is too high") == bool(lost)
    assert named == (lost or {"crawl": slow, "higher": higher}.get(key, set()))
    assert float(remark.values["limit"]) == pytest.approx(2 / steep, rel=1e-3)
    if key in ("unscaled", "zigzag", "stretched"):
        assert f"{np.sqrt(steep / gentle):.1f} times" in words and scaling != "standard"
    if key in ("past_limit", "unscaled", "zigzag", "overshoot"):
        across = (paths["full"][:4] - best) @ np.linalg.eigh(x.T @ x)[1][:, 1]
        swings = across[1:] / across[:-1]
        assert (swings < 0).all() and (swings < -1).all() == (key in ("past_limit", "unscaled"))
    assert {
        "past_momentum": share > 1.9,
        "small_batches": share < 1 and lost <= {"stochastic", "mini"},
        "lower_it": share > 1,
        "epochs": clock == "epochs",
        "updates": clock == "updates",
        "noise": "stochastic" in racers and result.finishes["stochastic"].status == "bouncing",
    }.get(key, True)
