"""The three ways in which a run begins: at its first step, at its last, or where a saved one stood."""

import numpy as np

from core.data.split import Part
from core.models.examples import Examples
from core.training.experiment import Experiment
from core.training.frame import Frame, frame_at
from core.training.preparation import Measurements, Sample, Setup, prepare
from core.training.timeline import Timeline, fit

Opening = tuple[Timeline | None, Frame]
"""The frame may lie ahead of the timeline, which can then catch up. An exported model has no timeline."""


def from_start(setup: Setup) -> Opening:
    timeline = Timeline.begin(setup)
    return timeline, frame_at(timeline, 0)


def from_end(setup: Setup) -> Opening:
    return Timeline.begin(setup), Frame(setup, setup.classifier(fit(setup)))


def from_saved(saved: Experiment) -> Opening:
    """The frame holds the saved model itself, so its predictions are the saved ones."""
    if saved.exported:
        return None, Frame(_without_training(saved), saved.classifier)
    setup = prepare(saved.dataset, saved.split, saved.recipe)
    return Timeline.begin(setup), Frame(setup, saved.classifier)


def _without_training(saved: Experiment) -> Setup:
    dataset, extractor = saved.dataset, saved.classifier.extractor
    rows, measured = saved.split.rows(Part.TRAIN), extractor.measure(dataset.items)
    nothing = Sample(rows, extractor.convert(measured), np.zeros(0, np.int32))
    return Setup(
        dataset=dataset,
        split=saved.split,
        recipe=saved.recipe,
        settings=saved.recipe.resolved(dataset.kind, sum(saved.training_counts)),
        measurements=Measurements((dataset.items, dataset.items), None, extractor, (measured, measured)),
        extractor=extractor,
        train=nothing,
        validation=nothing,
        examples=Examples(nothing.x, nothing.y, dataset.classes, extractor.schema, noun=dataset.noun),
        example_rows=rows,
    )
