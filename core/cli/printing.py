"""Formats each command's result, as a value for `--json` and as lines for people."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from core.base.formatting import clipped, counted, percent, quoted
from core.base.frozen import Array
from core.base.settings import Value
from core.cli.terminal import table
from core.data.dataset import Dataset
from core.data.items import Photos
from core.evaluation.metrics import Metrics
from core.evaluation.scoring import Evaluation
from core.files.predictions import Predictions
from core.models.decision import DecisionRule
from core.models.explanation import Explanation, by_class
from core.selection.comparison import Row
from core.selection.importance import Importance
from core.selection.review import Finding
from core.selection.trials import Scores
from core.selection.tuning import Trial
from core.training.experiment import Experiment
from core.training.metrics import ACCURACY, Metric, wilson
from core.training.preparation import Setup
from core.training.recipe import Recipe
from core.views.breakdown import Breakdown
from core.views.reasons import AgainstAverage, in_points
from core.views.split import split_sentences
from core.views.text.meanings import NearText

_WIDEST_CONFUSION = 20  # classes
_CELL = 50  # characters


def dataset_value(dataset: Dataset) -> dict[str, object]:
    columns = dataset.layout.columns
    beside = dataset.layout.table_columns if dataset.kind == "text" else []
    return {
        "kind": dataset.kind,
        "rows": len(dataset),
        "unlabelled": len(dataset.unlabelled),
        "classes": dataset.class_counts(),
        "columns": {name: kind for name, kind in columns.items() if name not in beside},
        **({"beside": {name: columns[name] for name in beside}} if beside else {}),
        "left_out": dataset.left_out,
        "warnings": dataset.warnings,
    }


def dataset_lines(dataset: Dataset) -> Iterator[str]:
    waiting = f", and {len(dataset.unlabelled):,} unlabelled" if dataset.unlabelled else ""
    yield f"{dataset.name}: {dataset.kind} data, {counted(len(dataset), dataset.noun)}{waiting}"
    yield ""
    counts = dataset.class_counts().items()
    yield from table(
        (dataset.label, "items", "share"),
        ((c, f"{n:,}", percent(n / (len(dataset) or 1))) for c, n in counts),
    )
    if columns := dataset.layout.columns:
        yield ""
        yield from table(("column", "type"), columns.items(), words=(0, 1))
    if dataset.credit:
        yield f"\n{dataset.credit}"
    yield from remarks(dataset.warnings)


def remarks(warnings: Sequence[str]) -> Iterator[str]:
    if warnings:
        yield ""
    yield from (f"Warning: {warning}" for warning in warnings)


def typed(value: Value) -> str:
    return str(value).lower().removesuffix(".0")


def _settings(settings: Mapping[str, Value]) -> str:
    return " ".join(f"{name}={typed(value)}" for name, value in settings.items())


def recipe_line(recipe: Recipe) -> str:
    """Describe a recipe in one line: its model, its features, and the settings that have an effect."""
    idle = {"taught-weight": recipe.settings.get("taught-weight"), "cutoff": 0, "class-weight": "none"}
    idle |= dict.fromkeys(("choose-threshold", "real-shares"), not recipe.is_textbook_work)
    used = [s.name for s in recipe.declared() if s.name in recipe.settings and s.applies(recipe.settings)]
    shown = {name: recipe.settings[name] for name in used if recipe.settings[name] != idle.get(name)}
    rule = [f" --cost {true},{predicted}={typed(cost)}" for true, predicted, cost in recipe.costs]
    rule += [] if recipe.threshold is None else [f" --threshold {recipe.threshold:g}"]
    return f"{recipe.model} on {', '.join(recipe.features)}: {_settings(shown)}{''.join(rule)}"


def recipe_value(recipe: Recipe) -> dict[str, object]:
    return {"model": recipe.model, "features": recipe.features, "settings": recipe.settings}


def evaluation_value(evaluation: Evaluation) -> dict[str, object] | None:
    if not len(evaluation):
        return None
    metrics = evaluation.metrics
    return {
        "rows": metrics.rows,
        "accuracy": metrics.accuracy,
        "baseline": metrics.baseline,
        "classes": metrics.classes,
        "confusion": metrics.confusion.tolist(),
        "interval": metrics.interval,
        **{name: by_class(metrics.classes, getattr(metrics, name)) for name in ("precision", "recall", "f1")},
        **{name: getattr(metrics, name) for name in ("balanced_accuracy", "auc", "log_loss", "cost")},
        "warnings": evaluation.warnings,
    }


def accuracy_lines(parts: Mapping[str, Evaluation]) -> Iterator[str]:
    """Yield a table of each part's chosen metric, with its interval, its baseline and the accuracy."""
    parts = {name: part for name, part in parts.items() if len(part)}
    metric = next((part.chosen_metric for part in parts.values()), ACCURACY)
    rows = (
        (
            name,
            f"{len(part):,}",
            metric.write(part.chosen.value),
            metric.span(part.chosen.interval),
            metric.write(part.chosen.baseline),
            *([] if metric is ACCURACY else [percent(part.metrics.accuracy)]),
        )
        for name, part in parts.items()
    )
    header = "", "items", metric.noun, "95% interval", "baseline"
    yield from table((*header, *([] if metric is ACCURACY else ["accuracy"])), rows)
    for name, part in parts.items():
        if name in ("validation", "test"):
            yield f"\nThe {name} figure is on {part.scope}."


def scope_lines(setup: Setup) -> Iterator[str]:
    """Yield sentences on how the data was split, and on which items the validation scores are for."""
    leak = setup.recipe.leak_warning(setup.dataset)
    yield " ".join(split_sentences(setup.dataset, setup.split))
    if len(setup.validation):
        yield f"Validation is on {setup.scope}." + f" {leak}." * bool(leak)


def split_value(experiment: Experiment) -> dict[str, object]:
    return {"split": {"kind": experiment.split.kind, "column": experiment.split.column or None}}


def deciding_line(recipe: Recipe, classes: tuple[str, ...], rule: DecisionRule | None = None) -> str:
    """A line that names the metric, the positive class, and the decision rule if there is one."""
    positive = quoted(classes[recipe.positive_class(classes)])
    judged = f"Judged by {recipe.chosen_metric.noun}" + f", with {positive} as positive" * (len(classes) == 2)
    return f"{judged}. {rule.sentence(classes) if rule else ''}".strip()


def deciding_value(experiment: Experiment) -> dict[str, object]:
    classifier = experiment.classifier
    return {
        "positive": classifier.classes[classifier.positive] if len(classifier.classes) == 2 else None,
        "metric": experiment.recipe.chosen_metric.name,
        "threshold": classifier.rule.threshold,
    }


def class_lines(metrics: Metrics) -> Iterator[str]:
    figures = zip(
        metrics.classes, metrics.support, metrics.precision, metrics.recall, metrics.f1, strict=True
    )
    rows = [(name, f"{size:,}", *map(percent, shares)) for name, size, *shares in figures]
    rows.append(("macro average", "", *map(percent, metrics.macro)))
    yield from table(("class", "items", "precision", "recall", "F1"), rows)
    if len(metrics.classes) <= _WIDEST_CONFUSION:
        yield ""
        counts = zip(metrics.classes, metrics.confusion.tolist(), strict=True)
        yield from table(("true \\ predicted", *metrics.classes), ((name, *row) for name, row in counts))


def verdict_value(
    classes: Sequence[str], label: str, scores: Array, chances: Array | None
) -> dict[str, object]:
    probabilities = None if chances is None else by_class(classes, chances)
    return {"label": label, "scores": by_class(classes, scores), "probabilities": probabilities}


def predictions_value(predictions: Predictions) -> Iterator[dict[str, object]]:
    for number, (block, row) in zip(predictions.numbers, predictions.each(), strict=True):
        chances = block.figures[row] if predictions.has_probabilities else None
        value = verdict_value(
            block.classifier.classes, block.labels[row], block.verdicts.scores[row], chances
        )
        if isinstance(block.items, Photos):
            value["file"] = block.items.photos[row].name
        yield value if predictions.places is None else value | {"item": number}


def prediction_lines(predictions: Predictions, reasons: int) -> Iterator[str]:
    columns, likely = predictions.inputs.columns, predictions.has_probabilities
    # A table's first cell does not tell its rows apart, but a file's name or a text's opening does.
    titles = predictions.classifier.layout.text_columns if predictions.inputs.items.table.columns else columns
    title = next((name for name in titles if name in columns), "")
    names = columns.get(title, [""] * len(predictions))
    worded = (own for block in predictions.blocks() for own in block.reasons(reasons))
    rows = (
        (
            number,
            clipped(name, _CELL),
            block.labels[row],
            percent(block.figures[row, block.verdicts.labels[row]]) if likely else "",
            "; ".join(next(worded)) if reasons else "",
        )
        for number, name, (block, row) in zip(predictions.numbers, names, predictions.each(), strict=True)
    )
    header = "item", title, "verdict", "probability" if likely else "", "reasons" if reasons else ""
    return table(header, rows, words=(1, 2, 4))


def explanation_value(explanation: Explanation, reasons: Explanation) -> dict[str, object]:
    classes, terms = explanation.classes, explanation.terms
    start, points = in_points(reasons.terms)
    named = zip(terms.names, terms.values, terms.scores, strict=True)
    return {
        **verdict_value(classes, explanation.verdict, explanation.scores, explanation.probabilities),
        "base": by_class(classes, terms.base),
        "terms": [
            {"name": name, "value": value, "scores": by_class(classes, adds)} for name, value, adds in named
        ],
        "typical": by_class(classes, reasons.terms.base),
        "typical_probabilities": None if start is None else by_class(classes, start),
        "reasons": [
            {
                "name": reasons.terms.reason(term),
                "scores": by_class(classes, adds),
                "points": None if points is None else by_class(classes, points[term]),
            }
            for term, adds in enumerate(reasons.terms.scores)
        ],
        "notes": explanation.notes,
        **({"patches": patches} if (patches := explanation.patches_by_class()) else {}),
    }


def explanation_lines(explanation: Explanation, reasons: Explanation, noun: str, most: int) -> Iterator[str]:
    breakdown, chances = Breakdown.of(explanation, noun), explanation.probabilities
    yield f"Verdict: {explanation.verdict}" + (
        "" if chances is None else f" ({percent(chances[explanation.label])})"
    )
    yield "\nWhat adds for “{}” against “{}”:\n".format(*breakdown.names)
    yield from table(breakdown.headers(), breakdown.rows(most))
    if closing := [line for line in (breakdown.conclusion, *explanation.notes) if line]:
        yield from ("", *closing)
    if isinstance(reasons.terms.style, AgainstAverage):
        yield "\nThe same, against the average item:\n"
        yield from table(Breakdown.of(reasons).headers(), Breakdown.of(reasons).rows(most))


def nearest_value(nearest: Sequence[NearText]) -> dict[str, object]:
    return {"nearest": [{"label": n.label, "similarity": n.similarity, "text": n.text} for n in nearest]}


def nearest_lines(nearest: Sequence[NearText]) -> Iterator[str]:
    if nearest:
        yield "\nThe training texts nearest in meaning:\n"
        rows = ((f"{near.similarity:.2f}", near.label, clipped(near.text, 80)) for near in nearest)
        yield from table(("similarity", "class", "text"), rows, words=(1, 2))


def trial_lines(setting: str, trials: Iterable[Trial], best: Trial, metric: Metric) -> Iterator[str]:
    rows = (
        (typed(t.value), metric.write(t.train), metric.write(t.validation), "best" if t is best else "")
        for t in trials
    )
    return table((setting, "train", "validation", ""), rows)


def scores_value(scores: Scores | Trial, metric: Metric) -> dict[str, object]:
    """The JSON for a trial: train and validation accuracy, and the chosen metric under "metric"."""
    own = {
        "name": metric.name,
        "train": scores.train,
        "validation": scores.validation,
        "interval": scores.interval,
    }
    return {"train": scores.accuracy[0], "validation": scores.accuracy[1], "metric": own}


def row_value(row: Row) -> dict[str, object]:
    interval = wilson(row.scores.accuracy[1], row.scores.effective_size)
    return (
        recipe_value(row.recipe) | scores_value(row.scores, row.recipe.chosen_metric) | {"interval": interval}
    )


def importance_lines(found: Iterable[Importance], metric: Metric) -> Iterator[str]:
    change = metric.change
    rows = ((each.name, change(each.importance), " to ".join(map(change, each.interval))) for each in found)
    return table(("column", metric.worsening, "95% interval"), rows)


def finding_lines(found: Sequence[Finding], dataset: Dataset) -> Iterator[str]:
    rows = (
        (
            each.item,
            each.label or "",
            each.verdict,
            "" if each.probability is None else percent(each.probability),
            clipped((dataset.items if each.label else dataset.unlabelled.items).summary(each.row), 70),
        )
        for each in found
    )
    header = "item", "label", "verdict", "probability", ""
    return table(header, rows, words=(1, 2, 4)) if found else iter(["There is nothing to review."])


def ranking_lines(ranking: Sequence[Row], metric: Metric) -> Iterator[str]:
    rows = (
        (
            row.recipe.model,
            metric.write(row.scores.validation),
            metric.span(row.scores.interval),
            metric.write(row.scores.train),
            f"{row.seconds:.2f}",
            ",".join(row.recipe.features),
            _settings(row.recipe.settings),
        )
        for row in ranking
    )
    validation = "validation" if metric is ACCURACY else f"validation {metric.noun}"
    header = "model", validation, "95% interval", "train", "seconds", "features", "settings"
    return table(header, rows, words=(0, 5, 6))
