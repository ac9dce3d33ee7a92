"""A training run's curves, as series of numbers over its steps."""

from collections.abc import Sequence

import numpy as np

from core.base.frozen import Array
from core.models.abilities import MistakeDriven, mistakes_by_pass
from core.presenters.displays import Curve
from core.training.metrics import Metric
from core.training.timeline import Snapshot, Timeline

ACCURACY = Curve("accuracy", "Accuracy", "accuracy", is_share=True)
LOG_LIKELIHOOD = Curve("log-likelihood", "Log-likelihood", "log-likelihood", is_share=False)
MISTAKES = Curve("mistakes", "Mistakes per pass", "mistakes", is_share=False)

Series = tuple[Array, Array]
"""One plotted line: the training steps, and the values at them."""


def chosen(metric: Metric) -> Curve:
    return Curve(metric.name, metric.title, metric.noun, is_share=not metric.is_loss)


def measures(timeline: Timeline) -> list[Curve]:
    """The training curves that can be plotted for this run, with the chosen metric's first."""
    last = timeline.snapshots[-1]
    has = {
        chosen(last.chosen_metric): last.chosen_metric.name != "log-loss" or not np.isnan(last.chosen[0]),
        ACCURACY: True,
        LOG_LIKELIHOOD: not np.isnan(last.log_likelihood[0]),
        MISTAKES: isinstance(timeline.latest, MistakeDriven),
    }
    return [*(measure for measure in has if has[measure]), *last.own]


def of_snapshots(snapshots: Sequence[Snapshot], measure: Curve) -> dict[str, Series]:
    steps = np.array([taken.step for taken in snapshots], float)
    if measure in (ACCURACY, LOG_LIKELIHOOD):
        pairs = [taken.accuracy if measure == ACCURACY else taken.log_likelihood for taken in snapshots]
    else:
        pairs = [taken.chosen for taken in snapshots if chosen(taken.chosen_metric) == measure]
    if pairs:
        curves = dict(zip(("train", "validation"), np.array(pairs, float).T, strict=True))
    else:
        curves = {measure.label: np.array([taken.own.get(measure, np.nan) for taken in snapshots])}
    known = {name: np.isfinite(values) for name, values in curves.items()}
    return {
        name: (steps[known[name]], values[known[name]])
        for name, values in curves.items()
        if known[name].any()
    }


def series(timeline: Timeline, measure: Curve) -> dict[str, Series]:
    if measure != MISTAKES:
        return of_snapshots(timeline.snapshots, measure)
    # A pass's count stands as a level across the pass; the last may be unfinished.
    counts = np.array(mistakes_by_pass(timeline.latest), float)
    edges = np.minimum(np.arange(len(counts) + 1) * timeline.plan.per_pass, timeline.latest.step)
    return (
        {"mistakes": (np.repeat(edges, 2)[1:-1].astype(float), np.repeat(counts, 2))} if len(counts) else {}
    )
