"""An experiment as one self-contained HTML page: its recipe, its figures and its plots."""

import math
from collections.abc import Iterable, Iterator, Sequence

from core.base.bidi import escaped
from core.base.formatting import counted, percent, probability
from core.data.split import Part
from core.evaluation.looks import exposure, note_outside_window
from core.evaluation.metrics import FORMULAS, Metrics, span
from core.evaluation.ranking import calibration, ranking
from core.evaluation.scoring import Evaluation, evaluate
from core.features.extractor import GROUPS
from core.files.svg import Line, plot
from core.models import MODELS
from core.training.experiment import Experiment
from core.training.timeline import Timeline

_STYLE = """
:root { color-scheme: light dark; --page: #f3f4f8; --card: #fff; --ink: #1d2230; --quiet: #5c6478;
  --rule: #dfe2ea; --accent: #4a4fd8; --right: 74 79 216; --wrong: 232 112 10 }
@media (prefers-color-scheme: dark) { :root { --page: #14161d; --card: #1e212b; --ink: #e8eaf1;
  --quiet: #a0a7b9; --rule: #343948; --accent: #969aff } }
body { font: 15px/1.5 system-ui, sans-serif; background: var(--page); color: var(--ink); max-width: 960px;
  margin: 32px auto; padding: 0 16px; overflow-wrap: break-word }
section { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; padding: 4px 20px 16px;
  margin: 16px 0; overflow-x: auto }
h2 { font-size: 18px } h3, figcaption, thead, .quiet { color: var(--quiet) } h3 { font-size: 14px }
p { white-space: pre-line }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 4px 12px; text-align: right; border-bottom: 1px solid var(--rule) }
th { font-weight: 600 } th:first-child, .facts td { text-align: left }
.warning { border-left: 3px solid rgb(var(--wrong)); padding-left: 10px }
figure { display: inline-block; vertical-align: top; width: 420px; max-width: 100%; margin: 8px 24px 8px 0 }
svg text { font-size: 11px; fill: var(--quiet) }
polyline, path { fill: none; stroke: var(--quiet); stroke-width: 1.4; stroke-linejoin: round }
.grid { stroke: var(--rule); stroke-width: 1 } .guide { stroke-dasharray: 4 4 }
.main { stroke: var(--accent); stroke-width: 2 } circle { fill: var(--accent) }
"""
_MOST_CLASSES = 40
"""A wider confusion matrix cannot be read on a page."""


def report(experiment: Experiment, counted_look: bool = False) -> str:
    """The test part appears only if it has been opened, and never in a plot. The window counts that look."""
    title = escaped(f"{experiment.classifier.model.title} on {experiment.dataset.name}")
    sections = [_section("Recipe", _recipe(experiment))]
    if experiment.exported:
        sections.append(_paragraph("This is an exported model, which holds no data to be scored on."))
    else:
        sections += _results(experiment, counted_look)
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="generator" content="Perceptory">\n'
        f'<meta name="viewport" content="width=device-width">\n<title>{title}</title>\n'
        f"<style>{_STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{_paragraph(experiment.note)}"
        f"{''.join(sections)}{_paragraph(experiment.dataset.credit, 'quiet')}"
        f"{_paragraph('Made with Perceptory.', 'quiet')}</body>\n</html>\n"
    )


def _results(experiment: Experiment, counted_look: bool) -> Iterator[str]:
    seen = exposure(experiment)
    parts = [part for part in Part if part != Part.TEST or seen.times]
    found = {part: evaluation for part in parts if len(evaluation := evaluate(experiment, part))}
    rows = [
        (part.name.capitalize(), f"{m.rows:,}", percent(m.accuracy), span(m.interval), percent(m.baseline))
        for part, m in ((part, evaluation.metrics) for part, evaluation in found.items())
    ]
    sealed = seen.note if counted_look or not seen.size else note_outside_window(experiment)
    headings = ("Part", "Items", "Accuracy", "95% interval", "Baseline")
    yield _section(
        "Accuracy", [_table(rows, headings), _paragraph(sealed, "warning" if seen.doubtful else "quiet")]
    )
    if found:
        part = Part.VALIDATION if Part.VALIDATION in found else min(found)
        if part != Part.TEST:
            yield _section(part.name.capitalize(), _details(found[part]))
            yield _section("Curves", [*_training(experiment), *_curves(found[part], part.name.lower())])
    if Part.TEST in found:
        yield _section("Test", _details(found[Part.TEST]))


def _recipe(experiment: Experiment) -> Iterator[str]:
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
    yield _table(facts, style="facts")
    yield from (_paragraph(warning, "warning") for warning in dataset.warnings)


def _details(evaluation: Evaluation) -> Iterator[str]:
    metrics = evaluation.metrics
    yield from (_paragraph(warning, "warning") for warning in evaluation.warnings)
    if len(metrics.classes) <= _MOST_CLASSES:
        yield "<h3>Confusion matrix: rows are true classes, and columns are predicted</h3>"
        yield _confusion(metrics)
    figures = zip(
        metrics.classes, metrics.support, metrics.precision, metrics.recall, metrics.f1, strict=True
    )
    rows = [(name, f"{items:,}", *map(percent, shares)) for name, items, *shares in figures]
    rows.append(("Macro average", "", *map(percent, metrics.macro)))
    yield f"<h3>By class</h3>{_table(rows, ('Class', 'Items', 'Precision', 'Recall', 'F1'))}"
    if len(metrics.classes) == 2:
        outcomes = metrics.outcomes()
        row = (
            metrics.classes[metrics.positive],
            *(f"{count:,}" for count in outcomes),
            percent(outcomes.false_positive_rate),
        )
        headings = ("Positive class", "TP", "TN", "FP", "FN", "False-positive rate")
        yield f"<h3>Outcomes</h3>{_table([row], headings)}"


def _confusion(metrics: Metrics) -> str:
    def cell(true: int, predicted: int) -> str:
        count = metrics.confusion[true, predicted]
        tint = 0.5 * math.sqrt(count / max(metrics.support[true], 1))
        colour = "right" if true == predicted else "wrong"
        return f'<td style="background: rgb(var(--{colour}) / {tint:.2f})">{count:,}</td>'

    names, each = [f"<th>{escaped(name)}</th>" for name in metrics.classes], range(len(metrics.classes))
    body = "".join(f"<tr>{names[true]}{''.join(cell(true, p) for p in each)}</tr>\n" for true in each)
    return f"<table><thead><tr><th></th>{''.join(names)}</tr></thead>\n{body}</table>"


def _training(experiment: Experiment) -> Iterator[str]:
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
    yield _figure(picture, "Accuracy during training.")


def _curves(evaluation: Evaluation, part: str) -> Iterator[str]:
    classes = evaluation.classifier.classes
    if len(classes) == 2 and (curve := ranking(evaluation)).defined:
        about = f"with “{classes[evaluation.classifier.positive]}” as positive"
        lines = [Line(part, curve.false_positive_rate, curve.recall, "main"), _diagonal("chance")]
        yield _figure(
            plot(lines, "false-positive rate", "recall"), f"ROC, {about}: area {probability(curve.area, 4)}."
        )
        lines = [Line(part, curve.recall, curve.precision, "main")]
        caption = f"Precision–recall, {about}: average precision {probability(curve.average_precision, 4)}."
        yield _figure(plot(lines, "recall", "precision"), caption)
    if bins := calibration(evaluation):
        lines = [Line(part, bins.claimed, bins.observed, "main dots"), _diagonal("calibrated")]
        yield _figure(plot(lines, "probability claimed", "share right"), f"Calibration. {bins.summary}")


def _diagonal(name: str) -> Line:
    return Line(name, (0, 1), (0, 1), "guide")


def _figure(picture: str, caption: str) -> str:
    return f"<figure>{picture}<figcaption>{escaped(caption)}</figcaption></figure>\n"


def _section(title: str, parts: Iterable[str]) -> str:
    return f"<section><h2>{title}</h2>\n{''.join(parts)}</section>\n"


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escaped(text)}</p>\n' if text else ""


def _table(rows: Iterable[Sequence[str]], headings: Sequence[str] = (), style: str = "") -> str:
    head = "".join(f'<th title="{escaped(FORMULAS.get(name, ""))}">{name}</th>' for name in headings)
    body = "".join(
        f"<tr><th>{escaped(name)}</th>{''.join(f'<td>{escaped(cell)}</td>' for cell in cells)}</tr>\n"
        for name, *cells in rows
    )
    return f'<table class="{style}"><thead><tr>{head}</tr></thead>\n{body}</table>\n'
