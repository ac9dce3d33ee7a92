"""A whole training run as slides, and as one HTML page that plays them with nothing installed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.worksheet import Section, Worksheet
from core.files import svg
from core.files.chart import Chart
from core.files.report import recipe_facts
from core.files.sharing import shared
from core.files.svg import Mark, SvgPlot
from core.files.templating import render
from core.models.abilities import next_mistake
from core.models.linear.perceptron import Perceptron
from core.selection.trials import stage
from core.training.experiment import Experiment
from core.training.frame import Frame, frame_at
from core.training.timeline import Timeline, scored_in_a_second

MOST_STEPS, MOST_SLICES = 600, 32
"""The most steps that get a slide: for a table, and for the principal plane, which is slower to draw."""
_FEWEST_SLICES, _PREDICTIONS_PER_SLICE = 12, 8000
"""A model that is slow to score gets as many slices as take about two seconds, but no fewer than these."""
_MOST_CHARACTERS = 4_000_000
_MOST_ROWS = 10


class Slide(NamedTuple):
    title: str
    sentence: str
    playhead: float
    regions: Sequence[Mark]
    overlay: Sequence[Mark]
    """The weight vectors, and rings around the examples that the step looked at."""
    sheet: Worksheet


@dataclass(frozen=True, eq=False)
class Run:
    timeline: Timeline
    chart: Chart | None
    curves: SvgPlot

    @classmethod
    def of(cls, experiment: Experiment, axes: list[str], keep_rare: bool = False) -> "Run":
        """Replay the experiment's whole training, with a chart on these `axes` or the principal plane."""
        check_replayable(experiment)
        timeline = Timeline.begin(setup := shared(experiment, keep_rare).setup()).advanced(2**62)
        chart = Chart.of(setup, axes) or (Chart.principal(setup) if len(setup.train) > 1 else None)
        return cls(timeline, chart, svg.of_run(timeline))

    def steps(self, most: int) -> list[int]:
        """Choose about `most` steps to show: all if they are few, or else closer together at the start."""
        last, is_table = self.timeline.last_step, self.timeline.setup.dataset.kind == "table"
        if not is_table:
            affordable = scored_in_a_second(self.timeline.setup, self.timeline.latest)
            most = min(most, MOST_SLICES, max(2 * affordable // _PREDICTIONS_PER_SLICE, _FEWEST_SLICES))
        if last <= most:
            return list(range(last + 1))
        share = np.linspace(0, 1, most + 1)
        spread = most * share + (last - most) * share**2.5
        if not is_table:  # these are slow to score, so take the nearest steps that have been scored already
            scored = np.array([each.step for each in self.timeline.snapshots])
            spread = np.unique(scored[np.abs(scored - spread[:, None]).argmin(axis=1)])
        return list(map(round, spread.tolist()))

    def changes(self, most: int) -> list[int]:
        """Choose about `most` steps that changed the weights, between the start and the end of the run.

        These are a perceptron's mistakes. Every other model changes at each of its steps.
        """
        timeline, spread, last = self.timeline, self.steps(most), self.timeline.last_step
        if not isinstance(timeline.latest, Perceptron):
            return spread
        mistakes, kept, model = sum(timeline.latest.mistakes), [0], timeline.model_at(0)
        for earliest in [0] * mistakes if mistakes < len(spread) else spread[:-1]:
            model = timeline.model_at(max(earliest, kept[-1]), model)
            kept.append(min(next_mistake(model, timeline.setup.examples), last))
        return sorted({*kept, last})

    def slides(self, steps: Sequence[int]) -> Iterator[Slide]:
        frame, regions = None, list[Mark]()
        for done, step in enumerate(steps):
            with stage("Drawing the steps", done, len(steps)):
                before, frame = frame, frame_at(self.timeline, step, frame.model if frame else None)
                if self.chart and not (before and _alike(before, frame)):
                    regions = self.chart.regions(frame.classifier)
                slide = self._slide(frame, regions)
            yield slide

    def _slide(self, frame: Frame, regions: list[Mark]) -> Slide:
        timeline, told, chart = self.timeline, frame.last_step, self.chart
        figures, parts = (
            timeline.measure(frame.model),
            ("train", "validation")[: 1 + bool(len(timeline.setup.validation))],
        )
        scored = (
            f"{part} {figures.chosen_metric.write(value)}"
            for part, value in zip(parts, figures.chosen, strict=False)
        )
        vectors = frame.presenter.geometry().vectors
        return Slide(
            " · ".join(
                (f"{timeline.plan.unit.capitalize()} {frame.step:,} of {timeline.last_step:,}", *scored)
            ),
            " ".join(map("".join, told.sentences)) if told else "Nothing has been learnt yet.",
            svg.across(frame.step, timeline.last_step),
            regions,
            [*chart.arrows(vectors, frame.classifier), *chart.rings(frame.rows)] if chart else [],
            [_shortened(own) for own in (told.worksheet() if told else ()) if own.title != "This step"],
        )


def check_replayable(experiment: Experiment) -> None:
    if experiment.exported:
        raise InputError("The steps that trained this model were not exported with it.")


def _alike(first: Frame, second: Frame) -> bool:
    ours, theirs = (each.presenter.geometry().vectors for each in (first, second))
    return bool(ours and theirs and np.array_equal(ours.by_class, theirs.by_class))


def _shortened(section: Section) -> Section:
    if len(section.rows) <= _MOST_ROWS:
        return section
    return replace(
        section, rows=section.rows[:_MOST_ROWS], notes=[f"Only the first {_MOST_ROWS} rows are shown."]
    )


def run_page(experiment: Experiment, axes: list[str], keep_rare: bool = False) -> str:
    """Render a training run as an HTML slideshow, dropping steps if the page would be too large."""
    run = Run.of(experiment, axes, keep_rare)
    slides = list(run.slides(run.steps(MOST_STEPS)))
    while len(page := _page(experiment, run, slides)) > _MOST_CHARACTERS and len(slides) > 2:
        kept = np.linspace(0, len(slides) - 1, max(int(0.95 * len(slides) * _MOST_CHARACTERS / len(page)), 2))
        slides = [slides[place] for place in kept.round().astype(int).tolist()]
    return page


def _page(experiment: Experiment, run: Run, slides: list[Slide]) -> str:
    """Render the slides as HTML, writing decision regions that several steps share only once."""
    pictures = {id(slide.regions): slide.regions for slide in slides}
    places = {key: place for place, key in enumerate(pictures)}
    return render(
        "run.html",
        title=experiment.title,
        note=experiment.note,
        facts=recipe_facts(Experiment.of(run.timeline.setup, run.timeline.latest)),
        credit=experiment.dataset.credit,
        chart=run.chart,
        curves=run.curves,
        pictures=list(pictures.values()),
        slides=[(slide, places[id(slide.regions)]) for slide in slides],
        steps=run.timeline.last_step,
    )
