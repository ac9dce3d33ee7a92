"""The three ways in which a run begins: at its first step, at its last, or where a saved one stood."""

import numpy as np

from core.data.split import Part
from core.training.experiment import Experiment
from core.training.frame import Frame, frame_at
from core.training.preparation import Measurements, Sample, Setup, examples_of
from core.training.timeline import Timeline, fit

Start = tuple[Timeline | None, Frame]
"""A run's timeline and the frame to show, which may be ahead of it. An exported model has no timeline."""


def from_start(setup: Setup) -> Start:
    timeline = Timeline.begin(setup)
    return timeline, frame_at(timeline, 0)


def from_end(setup: Setup, step: int | None = None) -> Start:
    """Begin a run with the model already trained to the end, or to `step`, and the timeline at its start."""
    return Timeline.begin(setup), Frame(setup, setup.classifier(fit(setup, step)))


def from_saved(saved: Experiment) -> Start:
    """Begin a run at a saved experiment's own model, so that its predictions are the saved ones."""
    if saved.exported:
        return None, Frame(_without_training(saved), saved.classifier)
    setup = saved.setup()
    return Timeline.begin(setup), Frame(setup, saved.classifier)


def _without_training(saved: Experiment) -> Setup:
    dataset, extractor = saved.dataset, saved.classifier.extractor
    rows, measured = saved.split.rows(Part.TRAIN), extractor.measure(dataset.items)
    nothing = Sample(rows, extractor.convert(measured), np.zeros(0, np.int32))
    settings = saved.recipe.resolved(dataset.kind, sum(saved.training_counts))
    return Setup(
        dataset=dataset,
        split=saved.split,
        recipe=saved.recipe,
        settings=settings,
        measurements=Measurements((dataset.items, dataset.items), None, extractor, (measured, measured)),
        extractor=extractor,
        train=nothing,
        validation=nothing,
        examples=examples_of(nothing, dataset, extractor.schema, saved.recipe, settings),
    )
