"""Trains a model straight to the end of its run, or to one step of it."""

from core.base.progress import report
from core.models.abilities import Rewindable
from core.models.examples import Examples
from core.models.model import Model


def trained(model: Model, examples: Examples, until: int | None = None, activity: str = "Training") -> Model:
    """Train an untrained model to the end, or to step `until`, reporting progress as `activity`."""
    plan = model.plan(examples)
    last = plan.steps if until is None else min(until, plan.steps)
    leap = max(last, 1) if isinstance(model, Rewindable) else 20 * plan.stride
    for stop in [*range(leap, last, leap), last] if last else []:
        if model.finished:
            break
        model = model.learn(examples, stop)
        report(activity, None if plan.open_ended else model.step / last)
    return model
