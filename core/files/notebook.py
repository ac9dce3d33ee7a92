"""Experiments, metrics, explanations and steps as fragments of HTML, which Jupyter shows under a cell."""

import base64
import io
from collections.abc import Iterator
from typing import NamedTuple

from core.base.display import html_of
from core.base.formatting import counted, percent, quoted
from core.base.frozen import Array, memoised
from core.data.items import Images, Items, Photos, Texts
from core.data.split import Part
from core.evaluation.metrics import FORMULAS, Metrics
from core.evaluation.scoring import evaluate
from core.features.text.words import WORDED
from core.files.chart import Chart
from core.files.report import metric_tables, recipe_facts, tinted_confusion
from core.files.svg import of_grid, of_photo
from core.files.templating import render
from core.training.classifier import FittedClassifier
from core.training.experiment import Experiment
from core.training.metrics import ACCURACY
from core.training.replay import RunStep
from core.views.boundary.plane import number_columns
from core.views.breakdown import Breakdown
from core.views.reasons import AgainstAverage, against_average
from core.views.step import step_view
from core.views.summary.drivers import leading_columns
from core.views.summary.sentences import against_baseline, headline
from core.views.text.evidence import WordEvidence

_MOST_TERMS, _MOST_CHARACTERS = 10, 5000


class Stretch(NamedTuple):
    """Some characters of a text, and what they add to its score. A `tint` below 0 is for the other class."""

    text: str
    tint: float = 0
    adds: float = 0


@html_of.register
def experiment_html(experiment: Experiment) -> str:
    """The recipe, the boundary and the figures on validation, or else on training. Never on the test part."""
    found = boundary = None
    if not experiment.exported:
        found = evaluate(experiment, Part.VALIDATION if experiment.split.sizes()[1] else Part.TRAIN)
        if chart := _chart(experiment):
            boundary = chart.plot(chart.regions(experiment.classifier)), chart.caption
    return render(
        "notebook/experiment.html",
        title=experiment.title,
        facts=recipe_facts(experiment),
        found=found,
        sentences=found and f"{headline(found)} {against_baseline(found)}",
        cells=found and tinted_confusion(found.metrics),
        boundary=boundary,
    )


@memoised
def _chart(experiment: Experiment) -> Chart | None:
    """A chart of a table on the two columns of numbers that the model leans on most, if it has two."""
    dataset = experiment.dataset
    if (count := len(number_columns(dataset))) < 2:
        return None
    return Chart.of(experiment.setup(), leading_columns(experiment.classifier, dataset) if count > 2 else [])


@html_of.register
def metrics_html(metrics: Metrics) -> str:
    return render(
        "notebook/metrics.html",
        metrics=metrics,
        items=counted(metrics.rows, "item"),
        interval=ACCURACY.span(metrics.interval),
        cells=tinted_confusion(metrics),
        tables=list(metric_tables(metrics)),
        formulas=FORMULAS,
    )


@html_of.register
def step_html(step: RunStep) -> str:
    """The card “This step”, beside the boundary just after it."""
    frame, boundary = step.frame, None
    view = step_view(frame, step.description)
    if chart := _chart(step.final):
        plot = chart.plot(chart.regions(frame.classifier))
        arrows = chart.arrows(frame.presenter.geometry().vectors, frame.classifier)
        boundary = plot._replace(marks=[*plot.marks, *arrows, *chart.rings(frame.rows)]), chart.caption
    return render(
        "notebook/step.html",
        title=f"{frame.model.spec.title}: step {step.number:,} of {step.final.classifier.model.step:,}",
        view=view,
        pictures=[
            [(each.sign, of_grid(each.values, each.caption, "ink", "c6")) for each in row]
            for row in view.pictures
        ],
        boundary=boundary,
    )


def explanation_html(classifier: FittedClassifier, item: Items, warnings: tuple[str, ...]) -> str:
    """One item's verdict and its terms, with a text's words tinted or a picture's pixels coloured."""
    words = WordEvidence.of(classifier, item) if isinstance(item, Texts) else None
    breakdown = words.breakdown if words else Breakdown.of(classifier.explain(item))
    found, reasons = breakdown.explanation, against_average(classifier, item)
    tables = {"The model’s terms": breakdown}
    if isinstance(reasons.terms.style, AgainstAverage):
        tables["Against the average item"] = Breakdown.of(reasons)
    # Two classes have the colours that they have in a chart. Of more, the verdict is orange.
    colours = ("c0", "c1") if len(found.classes) == 2 and not breakdown.favoured else ("c1", "c0")
    drawing, figures = None, []
    if isinstance(item, Images):
        adds = found.pixel_map(breakdown.favoured, breakdown.other)
        drawing, figures = _as_png(item[0]), [of_grid(adds, "What each pixel adds", *colours)]
    elif isinstance(item, Photos):
        figures = of_photo(item.photos[0], breakdown, colours)
    sure = "" if found.probabilities is None else f" ({percent(found.probabilities[found.label])})"
    return render(
        "notebook/explanation.html",
        title=f"Predicted: {quoted(found.verdict)}{sure}",
        warnings=warnings,
        breakdown=breakdown,
        colours=colours,
        paragraphs=[list(_stretches(words, field)) for field in WORDED if getattr(words.message, field)]
        if words
        else [],
        drawing=drawing,
        figures=figures,
        tables=[(title, each.headers(), each.rows(_MOST_TERMS)) for title, each in tables.items()],
    )


def _stretches(words: WordEvidence, field: str) -> Iterator[Stretch]:
    """Cut the start of a message's subject or body into its words and what lies between them."""
    text, done = getattr(words.message, field), 0
    for (own, start, stop), tint, adds in zip(
        words.spans, words.tints.tolist(), words.adds.tolist(), strict=True
    ):
        if own == field and stop <= _MOST_CHARACTERS:
            yield from (Stretch(text[done:start]), Stretch(text[start:stop], tint, adds))
            done = stop
    yield Stretch(text[done:_MOST_CHARACTERS] + "…" * (len(text) > _MOST_CHARACTERS))


def _as_png(picture: Array) -> str:
    """A small copy of a drawing, as dark ink on white, as a PNG in base 64."""
    from PIL import Image

    image, file = Image.fromarray(255 - picture), io.BytesIO()
    image.thumbnail((256, 256))
    image.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()
