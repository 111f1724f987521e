"""Stacks spread over this machine's cores, or over a Dask cluster. For scripts, not for pages."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from threadpoolctl import threadpool_limits

from playground.texts import Problem
from playground.training.fit import Trial
from playground.training.stacks import Outcome, plan_stacks, seconds_for, train_trials

WORKER_START = 1.0  # seconds, on the scale of `seconds_for`
CONNECT_SECONDS = 10

Report = Callable[[float], object]
Trained = tuple[list[int], list[Outcome]]  # places among the trials, and their outcomes


def train_parallel(
    trials: Sequence[Trial],
    epochs: int,
    jobs: int = -1,
    scheduler: str | None = None,
    *,
    detail: int = 32,
    report: Report | None = None,
) -> list[Outcome]:
    """`train_all`, on `jobs` processes (-1: every core) or on the Dask scheduler at an address.

    The stacks are the same wherever they train, and so are the numbers. `report` is told the share
    of the work that is done.
    """
    stacks = plan_stacks(trials)
    costs = [seconds_for([trials[i] for i in stack], epochs) for stack in stacks]
    # The longest go first, so that no worker is left alone with a long one at the end.
    order = sorted(range(len(stacks)), key=lambda s: -costs[s])
    work = [(stacks[s], [trials[i] for i in stacks[s]], epochs, detail) for s in order]
    if scheduler is not None:
        results = _on_cluster(work, scheduler)
    elif (workers := _workers_for(costs, jobs)) > 1:
        results = _on_cores(work, workers)
    else:
        return _train(list(range(len(trials))), trials, epochs, detail, report)[1]

    outcomes: dict[int, Outcome] = {}
    for places, trained in results:
        for place, outcome in zip(places, trained, strict=True):
            # On the way here, each layer's view of the parameters became a separate copy.
            network = outcome.network.with_params(outcome.network.params)
            outcomes[place] = outcome._replace(network=network)
        if report:
            report(len(outcomes) / len(trials))
    return [outcomes[place] for place in range(len(trials))]


def _train(
    places: list[int],
    trials: Sequence[Trial],
    epochs: int,
    detail: int,
    report: Report | None = None,
) -> Trained:
    outcomes: list[Outcome | None] = []
    with threadpool_limits(1):
        for update in train_trials(trials, epochs, detail):
            outcomes = update.outcomes
            if report:
                report(update.share)
    return places, [outcome for outcome in outcomes if outcome is not None]


def _workers_for(costs: Sequence[float], jobs: int) -> int:
    """How many processes to use: one, unless more would save the time that they take to start."""
    if jobs == 1 or sum(costs) - max(costs, default=0) < WORKER_START:
        return 1
    from joblib import effective_n_jobs

    workers = min(int(effective_n_jobs(jobs)), len(costs))
    return workers if sum(costs) * (1 - 1 / workers) > WORKER_START else 1


Work = Sequence[tuple[list[int], list[Trial], int, int]]  # `_train`'s arguments, for each stack


def _on_cores(work: Work, workers: int) -> Iterator[Trained]:
    from joblib import Parallel, delayed

    pool = Parallel(workers, return_as="generator_unordered", batch_size=1)
    yield from pool(delayed(_train)(*arguments) for arguments in work)


def _on_cluster(work: Work, address: str) -> Iterator[Trained]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise Problem("compare.needs_dask") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise Problem("compare.no_scheduler", address=address[:80]) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise Problem("compare.no_workers", address=address[:80]) from None
        # Each travels as one value: Dask would otherwise search every trial for tasks of its own.
        tasks = [partial(_train, *arguments) for arguments in work]
        futures = [client.submit(task, pure=False) for task in tasks]
        for future in as_completed(futures, loop=client.loop):
            yield future.result()
