"""The default recipes' accuracy, and what training and rewinding cost.

    python -m benchmarks.models [--only WORD]

It needs only the bundled sets. The parts are accuracy, seeking, memory, growth and million.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import cache, partial
from statistics import mean

import numpy as np
from threadpoolctl import threadpool_limits

import perceptory
from benchmarks.text import show
from core.data.dataset import Dataset
from core.data.items import Column, Table
from core.evaluation.scoring import evaluate
from core.models import MODELS
from core.training.experiment import set_up, train
from core.training.frame import diagnosis, frame_at
from core.training.recipe import Recipe
from core.training.timeline import Timeline

bundled = cache(perceptory.load)
STARTERS = ("handwriting", "spam")


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def run(dataset: Dataset, recipe: Recipe) -> Timeline:
    timeline = Timeline.begin(set_up(dataset, recipe))
    timeline = timeline.advanced(timeline.plan.steps)
    diagnosis(timeline)
    return timeline


def validated(name: str, **recipe: object) -> float:
    return 100 * evaluate(train(bundled(name), Recipe(**recipe))).metrics.accuracy


def accuracy() -> None:
    for name in ("spam", "mnist", "penguins"):
        show(f"{name}, default recipe, validation", validated(name))
    for model in ("bayes-net", "naive-bayes"):
        accuracies = [validated("votes", model=model, seed=seed) for seed in range(10)]
        show(f"votes, {model}, validation, ten seeds", mean(accuracies))


def seeking() -> None:
    for name in STARTERS:
        for model in MODELS:
            timeline = run(bundled(name), Recipe(model=model))
            show(f"{name}, {model}: slowest of 40 seeks", slowest_seek(timeline), " ms")


def slowest_seek(timeline: Timeline) -> float:
    steps = np.random.default_rng(0).integers(timeline.last_step + 1, size=40).tolist()
    return 1e3 * max(seconds(partial(frame_at, timeline, step)) for step in steps)


def memory() -> None:
    for model, settings in (("logistic", {}), ("perceptron", {"averaged": True}), ("bandit", {})):
        tracemalloc.start()
        timeline = run(perceptory.load("mnist"), Recipe(model=model, settings={"passes": 100, **settings}))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        show(f"mnist, 100 passes of {model}: peak, data included", peak / 1e6, " MB")
        show("  slowest of 40 seeks", slowest_seek(timeline), " ms")


def numbers(rows: int) -> Dataset:
    random = np.random.default_rng(0)
    weights, x = random.normal(size=(3, 20)), random.normal(size=(20, rows))
    y = (weights @ x + random.normal(size=(3, rows))).argmax(axis=0).astype(np.int32)
    return Dataset("numbers", Table(tuple(Column(f"x{j}", x[j]) for j in range(20))), y, ("A", "B", "C"))


def growth() -> None:
    """How training and scoring grow from 3,000 to 30,000 rows of 20 numbers."""

    def cost(rows: int, recipe: Recipe) -> np.ndarray:
        taken = seconds(lambda: evaluate(train(numbers(rows), recipe)))
        tracemalloc.start()
        evaluate(train(numbers(rows), recipe))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return np.array([taken, peak])

    for model, settings in [*((name, {}) for name in MODELS), ("svm", {"kernel": "rbf"})]:
        recipe = Recipe(model=model, settings=settings)
        train(numbers(100), recipe)  # loads what the model imports
        small, large = cost(3000, recipe), cost(30_000, recipe)
        times, memory = large / small
        name = " ".join([model, *settings.values()])
        print(
            f"{name:<14}{large[0]:>7.2f} s{times:>6.1f}×{large[1] / 1e6:>7.0f} MB{memory:>6.1f}×", flush=True
        )


def million() -> None:
    dataset = numbers(1_000_000)
    for model in (name for name in MODELS if name != "knn"):  # which refuses so many
        show(
            f"1,000,000 × 20, {model}, with curves", seconds(partial(run, dataset, Recipe(model=model))), " s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="")
    only = parser.parse_args().only
    with threadpool_limits(1):
        for part in (accuracy, seeking, memory, growth, million):
            if only in part.__name__:
                part()


if __name__ == "__main__":
    main()
