"""An experiment as one self-contained HTML page: its summary, then its figures, and last its recipe."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, number, percent, probability, quoted
from core.data.items import Photos
from core.data.split import Part
from core.evaluation.looks import exposure, note_outside_window
from core.evaluation.metrics import FORMULAS, Metrics
from core.evaluation.ranking import ranking
from core.evaluation.scoring import Evaluation, evaluate, evaluate_sample
from core.features.extractor import GROUPS
from core.files.chart import Chart
from core.files.sharing import shared, with_unknown_words_unnamed
from core.files.svg import SvgLine, SvgPlot, of_photo, of_picture, of_run, plot
from core.files.templating import render
from core.models import MODELS
from core.selection.importance import MOST_ITEMS, SHUFFLES, Importance, by_importance, importances
from core.splitting.parts import scope
from core.training.by_word import IN_CONTEXT
from core.training.experiment import Experiment
from core.training.metrics import ACCURACY, METRICS, Metric
from core.training.preparation import Setup
from core.training.timeline import CURVE_ITEMS, Timeline, scored_in_a_second
from core.views.breakdown import Breakdown
from core.views.reasons import against_average
from core.views.split import column_notes, split_sentences
from core.views.summary.pictures import SummaryPlot
from core.views.summary.sentences import EFFECTS, Summary, summarise

_MOST_CLASSES = 40
"""The most classes for which a confusion matrix is shown, since a wider one cannot be read."""
_MOST_SHUFFLED, _MOST_DRIVERS, _MOST_REASONS = 60, 15, 6
_FEWEST_SHUFFLES, _FEWEST_SHUFFLED_ITEMS = 3, 200
"""How far the measuring of importance is cut back for a model that is slow to score, such as k-NN."""
_WITHHELD = (
    "Words and categories that only one item holds are withheld, as they could name a person. "
    "The verdicts here are those of the model without them, "
    "which reads such a category as missing or as “(other)”."
)


class ReportTable(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Details(NamedTuple):
    """How the model did on one part of the data."""

    title: str
    warnings: Sequence[str]
    classes: Sequence[str]
    confusion: Sequence[Sequence[tuple[int, float]]]
    """The confusion matrix, in which each cell is a count with the strength of its tint."""
    tables: Sequence[ReportTable]


class Results(NamedTuple):
    summary: Summary
    pictured: Sequence[tuple[str, str, Sequence[tuple[SvgPlot, str]]]]
    """The summary's sections of pictures, each with a title and a remark."""
    changes: Sequence[str]
    training: tuple[SvgPlot, str] | None
    accuracy: ReportTable
    sealed: str
    """A note on whether the test part has been opened."""
    doubtful: bool
    unsealed: Details | None
    """The details of the validation part, or of the training part if there is none."""
    figures: Sequence[tuple[SvgPlot, str]]
    test: Details | None
    drivers: ReportTable | None
    boundary: tuple[SvgPlot, str] | None
    explained: Sequence[tuple[str, Sequence[SvgPlot], ReportTable]]
    """Sample predictions, each as a sentence, any photograph and its map, and a table of reasons."""
    withheld: str
    """A note that rare words and categories are withheld from those samples, or "" if they are not."""


def report(experiment: Experiment, counted_look: bool = False, keep_rare: bool = False) -> str:
    """Render an experiment as an HTML report, which has the test part only if that has been opened.

    `counted_look` says that the window has counted this showing of it. The figures are the experiment's own,
    but whatever quotes an item or a cell comes from its shared form.
    """
    public = shared(experiment, keep_rare).experiment
    return render(
        "report.html",
        title=experiment.title,
        note=experiment.note,
        dataset=public.dataset,
        facts=[fact for fact in recipe_facts(experiment) if fact[0] != "Column"],  # the summary has those
        results=None if experiment.exported else _results(experiment, public, counted_look, keep_rare),
        formulas=FORMULAS,
    )


def _results(experiment: Experiment, public: Experiment, counted_look: bool, keep_rare: bool) -> Results:
    seen = exposure(experiment)
    setup, classifier = experiment.setup(), experiment.classifier
    affordable = scored_in_a_second(setup, classifier.model)
    # The training figure only shows overfitting, for which a sample will do if there is a validation part.
    sampled = len(setup.validation) and len(setup.train) > max(affordable, CURVE_ITEMS[0])
    # Drawings are slow to measure, and the setup has done that already.
    measured = (
        {Part.TRAIN: setup.train, Part.VALIDATION: setup.validation} if setup.dataset.kind == "image" else {}
    )
    measured |= {Part.TRAIN: setup.train.thinned(CURVE_ITEMS[0])} if sampled else {}
    evaluations = {
        part: evaluate_sample(setup, classifier, measured[part])
        if part in measured
        else evaluate(experiment, part)
        for part in Part
        if part != Part.TEST or seen.times
    }
    found = {part: evaluation for part, evaluation in evaluations.items() if len(evaluation)}
    metric = experiment.recipe.chosen_metric
    rows = [
        (
            part.name.capitalize() + (", a sample" if sampled and part == Part.TRAIN else ""),
            f"{len(each):,}",
            metric.write(value),
            metric.span(interval),
            metric.write(base),
        )
        for part, each in found.items()
        for value, interval, base in [each.chosen]
    ]
    drivers, shuffled = _drivers(experiment, affordable)
    chart = Chart.of(setup, [each.name for each in drivers])
    part = Part.VALIDATION if Part.VALIDATION in found else Part.TRAIN
    shown, name = found.get(part), part.name.lower()
    withheld = (
        public.classifier is not experiment.classifier or public.dataset.items is not experiment.dataset.items
    )
    *_, summary = summarise(setup, experiment.classifier, public)
    return Results(
        summary=summary,
        pictured=_pictured(summary),
        changes=[*(note.words for note in column_notes(public.dataset, public.recipe)), *summary.changes],
        training=_training(experiment, setup),
        accuracy=ReportTable(metric.title, ("Part", "Items", metric.title, "95% interval", "Baseline"), rows),
        sealed=seen.note if counted_look or not seen.size else note_outside_window(experiment),
        doubtful=seen.doubtful,
        unsealed=_details(name.capitalize(), shown) if shown else None,
        figures=list(_curves(shown, name)) if shown else [],
        test=_details("Test", found[Part.TEST]) if Part.TEST in found else None,
        drivers=_driver_table(drivers, metric, shuffled) if drivers[1:] else None,
        boundary=(chart.plot(chart.regions(experiment.classifier)), chart.caption) if chart else None,
        explained=list(
            _explained(evaluate(public, part) if withheld else shown, public is not experiment, keep_rare)
        )
        if shown
        else [],
        withheld=_WITHHELD if withheld else "",
    )


def _pictured(summary: Summary) -> list[tuple[str, str, list[tuple[SvgPlot, str]]]]:
    """The summary's plots in sections, each with a title and a remark. Profit needs the recipe's costs."""

    def figures(*pictures: SummaryPlot | None) -> list[tuple[SvgPlot, str]]:
        return [(of_picture(each), f"{each.title}: {each.sentence}") for each in pictures if each]

    gains = summary.gains
    acting = gains and (
        gains.gain(gains.usual_top),
        gains.stakes and gains.profit(gains.usual_top, *gains.stakes),
    )
    return [
        ("What drives it", EFFECTS, figures(*summary.drivers)),
        ("Acting on its answers", "", figures(*acting or (), summary.calibration)),
    ]


def _drivers(experiment: Experiment, affordable: int) -> tuple[list[Importance], str]:
    """The columns' permutation importances, from about `affordable` predictions, and what they are of.

    There are none for pictures, very wide tables, or no validation part.
    """
    columns, size = len(experiment.dataset.items.table.columns), experiment.split.sizes()[Part.VALIDATION]
    if 0 < columns <= _MOST_SHUFFLED and size and experiment.recipe.reads_columns:
        per_column, items = affordable // columns, min(size, MOST_ITEMS)
        shuffles = int(np.clip(per_column // items, _FEWEST_SHUFFLES, SHUFFLES))
        items = min(items, max(per_column // shuffles, _FEWEST_SHUFFLED_ITEMS))
        scope = "validation" if items == size else f"{items:,} validation {experiment.dataset.noun}s"
        with suppress(InputError):
            return by_importance(importances(experiment, shuffles, items)), scope
    return [], ""


def _driver_table(drivers: list[Importance], metric: Metric, scope: str) -> ReportTable:
    change = metric.change
    rows = [(name, change(amount), " to ".join(map(change, interval))) for name, amount, interval in drivers]
    title = f"On {scope}: {metric.worsening} when a column is shuffled"
    return ReportTable(title, ("Column", "Importance", "95% interval"), rows[:_MOST_DRIVERS])


def _explained(
    evaluation: Evaluation, withholds: bool, with_photos: bool
) -> Iterator[tuple[str, list[SvgPlot], ReportTable]]:
    """Yield explanations of sample items: sure right answers, the closest call and the surest mistake."""
    dataset, order = evaluation.dataset, np.argsort(-evaluation.confidence, kind="stable")
    right = order[(evaluation.truth == evaluation.predicted)[order]]
    firsts = np.sort(np.unique(evaluation.truth[right], return_index=True)[1])[:2]
    picked = dict.fromkeys(right[firsts].tolist(), "A sure verdict")
    picked |= {int(np.abs(evaluation.confidence).argmin()): "The closest call"}
    picked |= dict.fromkeys(evaluation.listing()[:1].tolist(), "The surest mistake")
    for at, why in picked.items():
        row = int(evaluation.rows[at])
        found = against_average(evaluation.classifier, dataset.items, row)
        if withholds:
            found = with_unknown_words_unnamed(found, evaluation.classifier.extractor, dataset.items, row)
        breakdown = Breakdown(found, found.label, found.runner_up)
        sure = "" if found.probabilities is None else f" ({percent(found.probabilities[found.label])})"
        sentence = (
            f"{dataset.noun.capitalize()} {row + 1:,} is {quoted(dataset.classes[evaluation.truth[at]])}, "
            f"and was called {quoted(found.verdict)}{sure}. "
            f"Its reasons are against {quoted(breakdown.names[1])}."
        ) + f" {IN_CONTEXT}" * (IN_CONTEXT in found.notes)
        figures = []
        if isinstance(dataset.items, Photos):
            figures = of_photo(dataset.items.photos[row], breakdown, ("c1", "c0"), private=not with_photos)
            has_map = found.terms.patches is not None
            sentence += " " + (
                "Orange speaks for the verdict, and blue against it." if has_map else " ".join(found.notes)
            )
        yield sentence, figures, ReportTable(why, breakdown.headers(), breakdown.rows(_MOST_REASONS))


def recipe_facts(experiment: Experiment) -> list[tuple[str, str]]:
    dataset, recipe = experiment.dataset, experiment.recipe
    facts = [("Data", dataset.name)]
    if not experiment.exported:
        classes = ", ".join(f"{name} ({count:,})" for name, count in dataset.class_counts().items())
        sizes = "{:,} train, {:,} validation, {:,} test".format(*experiment.split.sizes())
        facts += [("Items", counted(len(dataset), dataset.noun)), ("Classes", classes)]
        facts += [("Split", " ".join((f"{sizes}.", *split_sentences(dataset, experiment.split))))]
        if experiment.split.sizes()[Part.VALIDATION]:
            facts.append(("Validated on", scope(dataset, experiment.split, Part.VALIDATION)))
        facts += [("Column", note.words) for note in column_notes(dataset, recipe)]
    facts += [("Seed", str(recipe.seed)), ("Features", ", ".join(GROUPS[n].title for n in recipe.features))]
    facts += [("Columns", ", ".join(recipe.columns))] if recipe.columns else []
    facts += [
        ("Model", MODELS[recipe.model].spec.title),
        ("Steps trained", f"{experiment.classifier.model.step:,}"),
    ]
    if len(dataset.classes) == 2:
        facts.append(("Positive class", dataset.classes[experiment.classifier.positive]))
    facts += [("Judged by", recipe.chosen_metric.title)] if recipe.chosen_metric is not ACCURACY else []
    facts += [
        ("Cost", f"{quoted(true)} called {quoted(said)}: {number(c, 6)}") for true, said, c in recipe.costs
    ]
    rule = experiment.classifier.rule
    facts += [] if rule.is_plain else [("Decision rule", rule.sentence(dataset.classes))]
    facts += [("Set by hand", "some of the model’s parameters")] if recipe.hand_set else []
    used = {
        "standardize": recipe.can_standardise(experiment.classifier.model.settings),
        "taught-weight": experiment.exported or dataset.taught is not None,
        "cutoff": len(dataset.classes) == 2 and not recipe.needs_probabilities,
        "choose-threshold": False,  # the decision rule says so
        "class-weight": recipe.settings.get("class-weight") != "none",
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
    tables = [*metric_tables(metrics), _every_metric(evaluation)]
    return Details(title, evaluation.warnings, metrics.classes, tinted_confusion(metrics), tables)


def tinted_confusion(metrics: Metrics) -> list[list[tuple[int, float]]]:
    """Each count of the confusion matrix with the strength of its tint. Empty for too many classes."""
    return [
        [(count, 0.5 * math.sqrt(count / max(support, 1))) for count in row]
        for row, support in zip(metrics.confusion.tolist(), metrics.support, strict=True)
        if len(metrics.classes) <= _MOST_CLASSES
    ]


def _every_metric(evaluation: Evaluation) -> ReportTable:
    figures = [each.write(each(evaluation.marked)) for each in METRICS.values()]
    return ReportTable("Every metric", ("", *(each.title for each in METRICS.values())), [("", *figures)])


def metric_tables(metrics: Metrics) -> Iterator[ReportTable]:
    figures = zip(
        metrics.classes, metrics.support, metrics.precision, metrics.recall, metrics.f1, strict=True
    )
    rows = [(name, f"{items:,}", *map(percent, shares)) for name, items, *shares in figures]
    rows.append(("Macro average", "", *map(percent, metrics.macro)))
    yield ReportTable("By class", ("Class", "Items", "Precision", "Recall", "F1"), rows)
    if len(metrics.classes) == 2:
        outcomes = metrics.outcomes()
        row = (
            metrics.classes[metrics.positive],
            *(f"{count:,}" for count in outcomes),
            percent(outcomes.false_positive_rate),
        )
        headings = ("Positive class", "TP", "TN", "FP", "FN", "False-positive rate")
        yield ReportTable("Outcomes", headings, [row])


def _training(experiment: Experiment, setup: Setup) -> tuple[SvgPlot, str] | None:
    if not (step := experiment.classifier.model.step):
        return None
    return of_run(
        Timeline.begin(setup).advanced(step)
    ), f"{setup.recipe.chosen_metric.title} during training."


def _curves(evaluation: Evaluation, part: str) -> Iterator[tuple[SvgPlot, str]]:
    classes = evaluation.classifier.classes
    if len(classes) == 2 and (curve := ranking(evaluation)).defined:
        about = f"with “{classes[evaluation.classifier.positive]}” as positive"
        lines = [
            SvgLine(part, curve.false_positive_rate, curve.recall, "main"),
            SvgLine("chance", (0, 1), (0, 1), "guide"),
        ]
        caption = f"ROC, {about}: area {probability(curve.area, 4)}."
        yield plot(lines, "false-positive rate", "recall"), caption
        lines = [SvgLine(part, curve.recall, curve.precision, "main")]
        caption = f"Precision–recall, {about}: average precision {probability(curve.average_precision, 4)}."
        yield plot(lines, "recall", "precision"), caption
