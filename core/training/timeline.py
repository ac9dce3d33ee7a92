"""The timeline of a training run, which records its curves and lets it be rewound."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf

import msgspec
import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.models.abilities import Rewindable
from core.models.model import Model, Plan
from core.presenters.displays import Curve
from core.training.fitting import trained
from core.training.metrics import ACCURACY, Metric, accuracy, log_loss
from core.training.preparation import Sample, Setup

MEMORY_BUDGET = 150_000_000
"""The most bytes of keyframes in one timeline. Past it, every other keyframe is dropped."""
CURVE_POINTS = 1000
CURVE_ITEMS = (2000, 5000)
"""The most training and validation items on which curves are measured before the last step."""
_MEASURING_BUDGET = 1.2e9  # multiplications for all of a run's snapshots
_LAST_MEASURING_BUDGET = 2e10  # past it, as for k-NN on much data, even the last keeps to the training sample
_MULTIPLICATIONS_A_SECOND = 1.5e10


def fit(setup: Setup, until: int | None = None) -> Model:
    """Train the setup's model to the end, or to step `until`, without recording curves."""
    return trained(setup.untrained(), setup.examples, until)


@dataclass(frozen=True)
class Snapshot:
    """The metrics at one training step. Pairs are (train, validation), with NaN where undefined."""

    step: int
    accuracy: tuple[float, float]
    log_likelihood: tuple[float, float]
    own: dict[Curve, float]
    """The values of curves that are particular to the model."""
    chosen: tuple[float, float]
    """The values of the recipe's metric."""
    chosen_metric: Metric


def snapshot(setup: Setup, model: Model, samples: tuple[Sample, Sample]) -> Snapshot:
    classifier, metric = setup.classifier(model), setup.recipe.chosen_metric

    def figures(sample: Sample) -> tuple[float, float, float]:
        if not len(sample):
            return np.nan, np.nan, np.nan
        marked = sample.marked_by(classifier)
        right = accuracy(marked)
        return right, 0.0 - log_loss(marked), right if metric is ACCURACY else metric(marked)

    right, likelihood, chosen = zip(*map(figures, samples), strict=True)
    return Snapshot(model.step, right, likelihood, setup.presenter(model).curves(), chosen, metric)


@dataclass(frozen=True, eq=False)
class Timeline:
    """A training run so far. Any earlier step can be restored exactly, by replay from a keyframe."""

    setup: Setup
    plan: Plan
    samples: tuple[Sample, Sample]
    marks: tuple[int, ...]
    """The steps at which snapshots are taken."""
    latest: Model
    snapshots: tuple[Snapshot, ...]
    keyframes: tuple[Model, ...]
    stride: int
    baseline: float
    """The chosen metric for a model that knows only the classes' shares."""
    budget: int = MEMORY_BUDGET

    @classmethod
    def begin(cls, setup: Setup, budget: int = MEMORY_BUDGET) -> "Timeline":
        model = setup.untrained()
        plan = model.plan(setup.examples)
        samples = (setup.train.thinned(CURVE_ITEMS[0]), setup.validation.thinned(CURVE_ITEMS[1]))
        cost = 1 + sum(_cost(setup, plan, sample) for sample in samples)
        marks = _marks(plan, int(np.clip(_MEASURING_BUDGET / cost, 12, CURVE_POINTS)))
        first = snapshot(setup, model, samples)
        baseline = setup.baseline(setup.validation if len(setup.validation) else setup.train)
        stride = 0 if isinstance(model, Rewindable) else plan.stride
        return cls(setup, plan, samples, marks, model, (first,), (model,), stride, baseline, budget)

    @property
    def complete(self) -> bool:
        return self.latest.finished or self.latest.step >= self.plan.steps

    @property
    def last_step(self) -> int:
        """The run's final step if it is complete, or else the planned one."""
        return self.latest.step if self.complete else self.plan.steps

    def advanced(self, until: int, seconds: float = inf) -> "Timeline":
        """Continue training up to step `until`, or for about this many seconds."""
        timeline, deadline = self, time.perf_counter() + seconds
        while timeline.latest.step < until and not timeline.complete:
            report("Training", None if self.plan.open_ended else timeline.latest.step / self.plan.steps)
            timeline = timeline._one_leg(until)
            if time.perf_counter() > deadline:
                break
        return timeline

    def _one_leg(self, until: int) -> "Timeline":
        """Train to the next snapshot, the next keyframe or `until`, whichever is first, and record it."""
        step = self.latest.step
        mark = self.marks[bisect_right(self.marks, step)]
        keyframe = step - step % self.stride + self.stride if self.stride else mark
        model = self.latest.learn(self.setup.examples, min(until, mark, keyframe))
        timeline = replace(self, latest=model)
        if model.step == mark or timeline.complete:
            timeline = replace(timeline, snapshots=(*self.snapshots, timeline.measure(model)))
        if self.stride and model.step == keyframe:
            keyframes, stride = (*self.keyframes, model), self.stride
            if len(keyframes) > 2 and len(keyframes) * _bytes(model, self.keyframes[-1]) > self.budget:
                keyframes, stride = keyframes[::2], 2 * stride
            timeline = replace(timeline, keyframes=keyframes, stride=stride)
        return timeline

    def model_at(self, step: int, known: Model | None = None) -> Model:
        """Restore the model at a step, by replay from a keyframe or from a nearer `known` model."""
        if step >= self.latest.step:
            return self.latest
        if isinstance(self.latest, Rewindable):
            return self.latest.rewound(step)
        start = self.keyframes[step // self.stride]
        if known and start.step < known.step <= step:
            start = known
        return start if start.step == step else start.learn(self.setup.examples, step)

    def recorded(self, step: int) -> Snapshot | None:
        found = self.snapshots[bisect_right(self.snapshots, step, key=lambda taken: taken.step) - 1]
        return found if found.step == step else None

    def measure(self, model: Model) -> Snapshot:
        final = self.complete and model.step == self.latest.step
        affordable = _cost(self.setup, self.plan, self.setup.train) < _LAST_MEASURING_BUDGET
        whole = (self.setup.train if affordable else self.samples[0], self.setup.validation)
        return self.recorded(model.step) or snapshot(self.setup, model, whole if final else self.samples)

    @property
    def best(self) -> Snapshot | None:
        """The snapshot with the best validation metric, the latest if tied. None without validation."""
        best = max(reversed(self.snapshots), key=lambda taken: taken.chosen_metric.merit(taken.chosen[1]))
        return None if np.isnan(best.chosen[1]) else best


def _cost(setup: Setup, plan: Plan, sample: Sample) -> float:
    """About how many multiplications it takes to score the sample."""
    return float((sample.x.size + 40 * len(sample)) * max(len(setup.dataset.classes), 8) * plan.scoring_cost)


def scored_in_a_second(setup: Setup, model: Model) -> int:
    """Estimate how many items the model scores in a second. It uses no clock, so results repeat."""
    cost = _cost(setup, model.plan(setup.examples), setup.train)
    return int(_MULTIPLICATIONS_A_SECOND * len(setup.train) / (1 + cost))


def _marks(plan: Plan, count: int) -> tuple[int, ...]:
    """Choose up to `count` steps for snapshots, closer together at the start, where most happens."""
    if plan.steps <= count:
        return tuple(range(plan.steps + 1))
    early = np.geomspace(1, plan.steps, count if plan.open_ended else count // 3)
    even = np.linspace(0, plan.steps, 2 if plan.open_ended else count - count // 3)
    return tuple(np.unique(np.concatenate([early, even]).round().astype(int)).tolist())


def _bytes(model: Model, neighbour: Model) -> int:
    """Estimate the memory that a keyframe takes, apart from arrays that it shares with its neighbour."""
    shared = {id(array) for array in _arrays(neighbour)}
    return (
        sum({id(array): array.nbytes for array in _arrays(model) if id(array) not in shared}.values()) + 1000
    )


def _arrays(value: object) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, msgspec.Struct):
        for part in (*msgspec.structs.astuple(value), *getattr(value, "__dict__", {}).values()):
            yield from _arrays(part)
    elif isinstance(value, tuple):
        for part in value:
            yield from _arrays(part)
