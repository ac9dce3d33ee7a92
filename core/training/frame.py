"""What every page shows: the model at one step of a run, and the step that led to it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.base.frozen import Array
from core.models.abilities import next_examples
from core.models.model import Model
from core.models.step import Step
from core.presenters.presenter import Presenter
from core.training.classifier import FittedClassifier
from core.training.metrics import ACCURACY, Z
from core.training.preparation import Setup
from core.training.timeline import Snapshot, Timeline


@dataclass(frozen=True, eq=False)
class Frame:
    setup: Setup
    classifier: FittedClassifier
    previous: Model | None = None
    last_step: Step | None = None
    rows: Array | None = None
    """The dataset's rows that the last training step looked at."""

    @property
    def model(self) -> Model:
        return self.classifier.model

    @property
    def presenter(self) -> Presenter[Any]:
        return self.setup.presenter(self.model)

    @property
    def step(self) -> int:
        return self.model.step


def frame_at(timeline: Timeline, step: int, known: Model | None = None) -> Frame:
    setup, step = timeline.setup, min(step, timeline.latest.step)
    if step == 0:
        return Frame(setup, setup.classifier(timeline.model_at(0)))
    previous = timeline.model_at(step - 1, known)
    replayed = timeline.plan.stride > 1 and step < timeline.latest.step
    model = previous.learn(setup.examples, step) if replayed else timeline.model_at(step)
    rows = setup.example_rows[next_examples(previous, setup.examples)]
    described = previous.describe_step(setup.examples, model)
    return Frame(setup, setup.classifier(model), previous, described, rows)


def clearly_best(timeline: Timeline) -> Snapshot | None:
    """The step of a complete run that validates best, if it beats the last step by more than noise."""
    # The highest of many steps is nearly always a little above the last by luck. So each of the two figures
    # has to lie outside the other's 95% interval.
    best, setup = timeline.best, timeline.setup
    if not best or best.step in (0, timeline.latest.step):  # an untrained model is no answer
        return None
    metric = best.chosen_metric
    at_best, at_end = (
        setup.validation.marked_by(setup.classifier(model))
        for model in (timeline.model_at(best.step), timeline.latest)
    )
    figure = metric(at_best)  # the curve may have been measured on a sample
    end_falls_short = max(map(metric.merit, metric.interval(at_end))) < metric.merit(figure)
    if end_falls_short and metric.clearly_beats(metric.interval(at_best), metric(at_end)):
        return replace(best, chosen=(best.chosen[0], figure))
    return None


def diagnosis(timeline: Timeline) -> str:
    """A short note on a finished run, such as that it converged, cannot converge, or overfits."""
    notes = [timeline.setup.presenter(timeline.latest).outcome()]
    if best := timeline.best:
        setup, metric = timeline.setup, best.chosen_metric
        (train, validation), items = timeline.snapshots[-1].chosen, len(setup.validation)
        merit, write = metric.merit, metric.write
        # A gap within what the validation part's size can explain is not evidence of anything.
        if metric is ACCURACY:
            noise = float(np.sqrt(max(validation * (1 - validation), 1 / items) / items))
        else:
            low, high = metric.interval(timeline.samples[1].marked_by(setup.classifier(timeline.latest)))
            noise = (high - low) / (2 * Z)
        if merit(best.chosen[1]) - merit(validation) > max(noise, 0.01) and merit(train) > merit(
            best.chosen[0]
        ):
            rose, fell = ("fell", "rose") if metric.is_loss else ("rose", "fell")
            fall = f"from {write(best.chosen[1])} to {write(validation)}"
            notes.insert(0, f"Overfitting: training {rose} while validation {fell} {fall}.")
        elif merit(train) - merit(validation) > max(2 * noise, 0.05):
            only = "" if metric.is_loss else "only "
            notes.insert(
                0, f"Overfitting: {write(train)} on training, but {only}{write(validation)} on validation."
            )
    return " ".join(note for note in notes if note)
