"""An experiment as one self-contained HTML page: its recipe, its figures and its plots."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.base.formatting import counted, percent, probability
from core.data.split import Part
from core.evaluation.looks import exposure, note_outside_window
from core.evaluation.metrics import FORMULAS, Metrics, span
from core.evaluation.ranking import calibration, ranking
from core.evaluation.scoring import Evaluation, evaluate
from core.features.extractor import GROUPS
from core.files.svg import Line, Plot, plot
from core.files.templating import render
from core.models import MODELS
from core.training.experiment import Experiment
from core.training.timeline import Timeline

_MOST_CLASSES = 40
"""A wider confusion matrix cannot be read on a page."""


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Details(NamedTuple):
    """How the model did on one part of the data."""

    title: str
    warnings: Sequence[str]
    classes: Sequence[str]
    confusion: Sequence[Sequence[tuple[int, float]]]
    """Each cell is a count and the strength of its tint."""
    tables: Sequence[Table]


class Results(NamedTuple):
    accuracy: Table
    sealed: str
    """It says whether the test part has been opened."""
    doubtful: bool
    unsealed: Details | None
    """This is the validation part, or the training part if there is none. The figures show it too."""
    figures: Sequence[tuple[Plot, str]]
    test: Details | None


def report(experiment: Experiment, counted_look: bool = False) -> str:
    """The test part appears only if it has been opened, and never in a plot. The window counts that look."""
    return render(
        "report.html",
        title=f"{experiment.classifier.model.title} on {experiment.dataset.name}",
        note=experiment.note,
        dataset=experiment.dataset,
        facts=recipe_facts(experiment),
        results=None if experiment.exported else _results(experiment, counted_look),
        formulas=FORMULAS,
    )


def _results(experiment: Experiment, counted_look: bool) -> Results:
    seen = exposure(experiment)
    parts = [part for part in Part if part != Part.TEST or seen.times]
    found = {part: evaluation for part in parts if len(evaluation := evaluate(experiment, part))}
    rows = [
        (part.name.capitalize(), f"{m.rows:,}", percent(m.accuracy), span(m.interval), percent(m.baseline))
        for part, m in ((part, evaluation.metrics) for part, evaluation in found.items())
    ]
    shown = found.get(Part.VALIDATION, found.get(Part.TRAIN))
    name = "validation" if Part.VALIDATION in found else "train"
    return Results(
        accuracy=Table("Accuracy", ("Part", "Items", "Accuracy", "95% interval", "Baseline"), rows),
        sealed=seen.note if counted_look or not seen.size else note_outside_window(experiment),
        doubtful=seen.doubtful,
        unsealed=_details(name.capitalize(), shown) if shown else None,
        figures=[*_training(experiment), *_curves(shown, name)] if shown else [],
        test=_details("Test", found[Part.TEST]) if Part.TEST in found else None,
    )


def recipe_facts(experiment: Experiment) -> list[tuple[str, str]]:
    dataset, recipe = experiment.dataset, experiment.recipe
    facts = [("Data", dataset.name)]
    if not experiment.exported:
        classes = ", ".join(f"{name} ({count:,})" for name, count in dataset.class_counts().items())
        sizes = "{:,} train, {:,} validation, {:,} test".format(*experiment.split.sizes())
        facts += [("Items", counted(len(dataset), dataset.noun)), ("Classes", classes), ("Split", sizes)]
    facts += [("Seed", str(recipe.seed)), ("Features", ", ".join(GROUPS[n].title for n in recipe.features))]
    facts += [("Columns", ", ".join(recipe.columns))] if recipe.columns else []
    facts += [
        ("Model", MODELS[recipe.model].title),
        ("Steps trained", f"{experiment.classifier.model.step:,}"),
    ]
    if len(dataset.classes) == 2:
        facts.append(("Positive class", dataset.classes[experiment.classifier.positive]))
    facts += [("Set by hand", "some of the model’s parameters")] if recipe.hand_set else []
    used = {
        "standardize": recipe.can_standardise(experiment.classifier.model.settings),
        "taught-weight": experiment.exported or dataset.taught is not None,
        "cutoff": len(dataset.classes) == 2,
    }
    facts += [
        (setting.label, f"{setting.name}={str(recipe.settings[setting.name]).lower()}")
        for setting in recipe.declared()
        if setting.name in recipe.settings
        and setting.applies(recipe.settings)
        and used.get(setting.name, True)
    ]
    return facts


def _details(title: str, evaluation: Evaluation) -> Details:
    metrics = evaluation.metrics
    confusion = [
        [(count, 0.5 * math.sqrt(count / max(support, 1))) for count in row]
        for row, support in zip(metrics.confusion.tolist(), metrics.support, strict=True)
        if len(metrics.classes) <= _MOST_CLASSES
    ]
    return Details(title, evaluation.warnings, metrics.classes, confusion, list(_tables(metrics)))


def _tables(metrics: Metrics) -> Iterator[Table]:
    figures = zip(
        metrics.classes, metrics.support, metrics.precision, metrics.recall, metrics.f1, strict=True
    )
    rows = [(name, f"{items:,}", *map(percent, shares)) for name, items, *shares in figures]
    rows.append(("Macro average", "", *map(percent, metrics.macro)))
    yield Table("By class", ("Class", "Items", "Precision", "Recall", "F1"), rows)
    if len(metrics.classes) == 2:
        outcomes = metrics.outcomes()
        row = (
            metrics.classes[metrics.positive],
            *(f"{count:,}" for count in outcomes),
            percent(outcomes.false_positive_rate),
        )
        headings = ("Positive class", "TP", "TN", "FP", "FN", "False-positive rate")
        yield Table("Outcomes", headings, [row])


def _training(experiment: Experiment) -> Iterator[tuple[Plot, str]]:
    step = experiment.classifier.model.step
    if not step:
        return
    setup = experiment.setup()
    timeline = Timeline.begin(setup).advanced(step)
    snapshots = (*timeline.snapshots, timeline.measure(timeline.latest))
    steps, (train, validation) = (
        [s.step for s in snapshots],
        zip(*(s.accuracy for s in snapshots), strict=True),
    )
    lines = [Line("train", steps, train, ""), Line("baseline", (0, step), (timeline.baseline,) * 2, "guide")]
    lines += [Line("validation", steps, validation, "main")] if len(setup.validation) else []
    low = 0.5 if all(min(line.y[1:]) >= 0.5 for line in lines) else 0
    picture = plot(lines, f"steps, of one {timeline.plan.unit} each", "accuracy", step, low)
    yield picture, "Accuracy during training."


def _curves(evaluation: Evaluation, part: str) -> Iterator[tuple[Plot, str]]:
    classes = evaluation.classifier.classes
    if len(classes) == 2 and (curve := ranking(evaluation)).defined:
        about = f"with “{classes[evaluation.classifier.positive]}” as positive"
        lines = [Line(part, curve.false_positive_rate, curve.recall, "main"), _diagonal("chance")]
        caption = f"ROC, {about}: area {probability(curve.area, 4)}."
        yield plot(lines, "false-positive rate", "recall"), caption
        lines = [Line(part, curve.recall, curve.precision, "main")]
        caption = f"Precision–recall, {about}: average precision {probability(curve.average_precision, 4)}."
        yield plot(lines, "recall", "precision"), caption
    if bins := calibration(evaluation):
        lines = [Line(part, bins.claimed, bins.observed, "main dots"), _diagonal("calibrated")]
        yield plot(lines, "probability claimed", "share right"), f"Calibration. {bins.summary}"


def _diagonal(name: str) -> Line:
    return Line(name, (0, 1), (0, 1), "guide")
