"""Diagnosis: how often the verdict is right and the top remedy helps, and how soon the page shows.

`python -m benchmarks.diagnose [SET ...]` takes names from diagnose_cases.SETS, or "page".
"""

import sys
import time
from typing import NamedTuple
from urllib.parse import parse_qsl

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks.diagnose_cases import SETS
from playground.analysis.diagnosis.report import diagnose
from playground.analysis.diagnosis.subject import Subject
from playground.data import sources
from playground.experiment.settings import DEFAULT_EPOCHS, Settings
from playground.experiment.setup import encode_rows
from playground.training.run import Run
from playground.training.scores import score_rows

SEEDS = range(5)
NOT_FAILING = ("fine", "inconclusive")
STAGES = {
    ".st-key-page-heading": "heading",
    '[data-testid="learning-curve"][data-points="7"]': "first curve",
    "[data-verdict]": "verdict",
    "[data-ranked]": "remedies",
}
FIND = """selector => document.querySelector(selector) ??
    [...document.querySelectorAll(".st-key-diagnose-curve *")]
        .find(node => node.shadowRoot?.querySelector(selector))"""


class Result(NamedTuple):
    verdict: str
    remedy: str
    helped: bool


def fresh_losses(before: Run, after: Run) -> list[float]:
    """Each run's J on rows that neither was trained or chosen on."""
    settings = before.settings
    fresh = sources.load(settings.dataset, 4000, settings.noise, settings.seed + 1000)
    x, y = fresh.x, fresh.y
    if not sources.SOURCES[settings.dataset].generated:  # a table has only its unused rows
        fresh = sources.load(settings.dataset, 20_000)
        used = {
            row.tobytes()
            for run, split in ((before, "train"), (before, "cv"), (after, "train"))
            for row in run.setup.splits[split].x
        }
        unused = [row.tobytes() not in used for row in fresh.x]
        x, y = fresh.x[unused], fresh.y[unused]
    scores = (
        score_rows(run.setup, run.network, encode_rows(run.setup.encoder, y, x, y))
        for run in (before, after)
    )
    return [float("inf") if score["loss"] is None else score["loss"] for score in scores]


def try_case(query: str, seed: int) -> Result:
    """Diagnose, then train the experiment with and without the first remedy in the ranking."""
    settings = Settings(**dict(parse_qsl(query)), seed=seed)
    with threadpool_limits(1):
        diagnosis = diagnose(Subject.of(Run(settings)))
        top = diagnosis.ranking.remedies[0]
        runs = (
            Run(s, DEFAULT_EPOCHS).advance() for s in (settings, settings.changed(**top.values))
        )
        before, after = fresh_losses(*runs)
    return Result(diagnosis.verdict.name, top.name, after < before)


def count(name: str) -> None:
    cases = SETS[name]
    results = Parallel(-1)(delayed(try_case)(query, seed) for query in cases for seed in SEEDS)
    right = helped = failing = 0
    print(f"\n{name}\n{'cause':<15}right  helped  case")
    for index, (query, cause) in enumerate(cases.items()):
        own = results[index * len(SEEDS) : (index + 1) * len(SEEDS)]
        wrong = [result.verdict for result in own if result.verdict != cause]
        fails = [result.helped for result in own if cause not in NOT_FAILING]
        right, helped = right + len(own) - len(wrong), helped + sum(fails)
        failing += len(fails)
        said = f"  (said {', '.join(wrong)})" if wrong else ""
        helps = sum(fails) if fails else "-"
        print(f"{cause:<15}{len(own) - len(wrong):>5}  {helps:>6}  {query}{said}")
    print(f"verdict right     {right} of {len(results)}, {right / len(results):.0%} (target 90%)")
    print(f"top remedy helps  {helped} of {failing}, {helped / failing:.0%} (target 80%)")


def time_page() -> None:
    """From the request to the picture, for a new visitor with an empty browser cache."""
    from benchmarks.harness import chromium, server

    print(f"\n{'seconds':<28}", *(f"{name:>11}" for name in STAGES.values()))
    print(f"{'target':<28}", *(f"{seconds:>11}" for seconds in ("", 1, 5, 5)))
    with server() as running, chromium() as browser:
        for label in ("first request to the server", "a later visitor", "from the Playground"):
            context = browser.new_context(viewport={"width": 1366, "height": 768})
            page = context.new_page()
            if label == "from the Playground":
                page.goto(running.url)
                page.get_by_role("button", name="Evaluate").click()
                page.wait_for_timeout(2000)
                start = time.perf_counter()
                page.get_by_role("link", name="Diagnose").first.click()
            else:
                start = time.perf_counter()
                page.goto(f"{running.url}/diagnose", wait_until="commit")
            times = []
            for selector in STAGES:
                # Locators poll ever more slowly, which would add up to half a second.
                page.wait_for_function(FIND, arg=selector)
                times.append(time.perf_counter() - start)
                if selector == "[data-verdict]":
                    page.get_by_role("button", name="Try the remedies").click()
            print(f"{label:<28}", *(f"{seconds:>11.2f}" for seconds in times))
            context.close()


def main() -> None:
    for name in sys.argv[1:] or ["page", list(SETS)[-1]]:
        time_page() if name == "page" else count(name)


if __name__ == "__main__":
    main()
