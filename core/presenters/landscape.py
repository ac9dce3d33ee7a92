"""A linear model's loss over two of its weights, with the path that training takes across it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, dense
from core.base.progress import report
from core.models.examples import Examples
from core.models.linear.weights import Linear
from core.presenters.displays import Landscape

_MOST_EXAMPLES = 2000
_EVERY_STEP, _LATER_STEPS = 400, 600
"""A path samples each of a run's first _EVERY_STEP steps, and _LATER_STEPS of the rest."""


class Loss(NamedTuple):
    """A two-class loss, for drawing over the weights."""

    name: str
    """The loss in words. It completes “The loss is …”."""
    of_margins: Callable[[Array], Array]
    """Returns each example's loss from its margin y z, where y is ±1."""
    penalty: float = 0
    """The penalty λ, which adds λ |w|² / 2N to the mean loss."""


def whole_path(examples: Examples, model: Linear) -> tuple[Array, Array]:
    """Replay a whole run from an untrained model. Returns a sample of its steps, and the weights at each."""
    last, steps, path = model.plan(examples).steps, [0], [model.weights[0]]
    later = np.geomspace(_EVERY_STEP, max(last, _EVERY_STEP), _LATER_STEPS).round().astype(int).tolist()
    for stop in sorted({min(stop, last) for stop in (*range(1, _EVERY_STEP), *later)}):
        if model.finished:
            break
        report("Replaying")
        model = model.learn(examples, stop)
        steps.append(model.step)
        path.append(model.weights[0])
    return np.array(steps), np.array(path)


def landscape(
    examples: Examples, loss: Loss, names: list[str], run: tuple[Array, Array], step: int, present: Array
) -> Landscape:
    """The loss surface, with the path of `run` up to `step`, where the weights are `present`."""
    (steps, path), examples = run, examples.positive_second
    kept = np.random.default_rng(0).permutation(len(examples))[:_MOST_EXAMPLES]
    signed = np.column_stack([dense(examples.x[kept]), np.ones(len(kept))]) * (2 * examples.y[kept, None] - 1)
    shares = np.ones(len(kept)) if examples.weights is None else examples.weights[kept]

    def mean_loss(weights: Array) -> Array:
        parts = np.array_split(weights, 1 + len(weights) * len(kept) // 50_000)  # each stays in the cache
        means = np.concatenate([loss.of_margins(part @ signed.T) @ shares for part in parts]) / shares.sum()
        return np.asarray(
            means + loss.penalty / examples.total_weight / 2 * (weights[:, :-1] ** 2).sum(axis=1)
        )

    note = f"The loss is {loss.name}"
    note += f", on {len(kept):,} of the {len(examples):,} examples." if len(kept) < len(examples) else "."
    if len(names) > 2:
        note += " The contours hold the bias at its present value, so they shift as it learns."
    before = steps < step
    extent = np.array([path[:, :2].min(axis=0), path[:, :2].max(axis=0)])
    return Landscape(
        names, np.append(steps[before], step), np.vstack([path[before], present]), extent, mean_loss, note
    )
