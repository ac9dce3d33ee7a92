"""The summary as a whole: how good the model is, what was done to the data, and what to try next."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, percent, quoted
from core.data.dataset import Dataset
from core.data.screening.groups import group_noun
from core.evaluation.scoring import Evaluation, evaluate_sample
from core.selection.crosschecks import split_at_random, without_strong_columns
from core.selection.review import out_of_fold
from core.training.classifier import FittedClassifier
from core.training.experiment import Experiment
from core.training.metrics import ACCURACY
from core.training.preparation import Setup
from core.training.timeline import scored_in_a_second
from core.views.readiness import FEWEST_SCORED
from core.views.split import SplitPicture, split_picture, split_sentences
from core.views.summary.drivers import drivers
from core.views.summary.pictures import Gains, SummaryPlot, calibration_picture, class_name

EFFECTS = "The model leans on these most. They need not be causes."
_WIDE_INTERVAL, _OVERFITTING = 0.15, 0.05
_NEAR_CHANCE = 0.6  # an AUC
_TRAINING_SAMPLE = 2000


class Summary(NamedTuple):
    headline: str
    quality: list[str]
    warnings: tuple[str, ...]
    gains: Gains | None
    calibration: SummaryPlot | None
    split: SplitPicture
    changes: list[str]
    """What was done to the items. `core.views.split.column_notes` gives the columns that were left out."""
    advice: list[str]
    drivers: tuple[SummaryPlot, ...] = ()


def summarise(
    setup: Setup, classifier: FittedClassifier, public: Experiment | None = None
) -> Iterator[Summary]:
    """Yield the summary several times, each fuller than the last, so that its quick parts can be shown first.

    Whatever quotes a cell or a word comes from `public`, if it is given. The test part is never scored.
    """
    held_out = _held_out(setup, classifier)
    found = evaluate_sample(setup, classifier, setup.train) if held_out is None else held_out
    dataset, split = public.dataset if public else setup.dataset, setup.split
    changes = [
        *split_sentences(dataset, split),
        *(note for note in dataset.warnings if not _tells_a_role(note, dataset)),
        classifier.extractor.narrowing,
        setup.chosen_note,
    ]
    rule = classifier.rule.sentence(classifier.classes)
    summary = Summary(
        headline(found),
        list(filter(None, (against_baseline(found), _mistakes(found), rule))),
        found.warnings,
        Gains.of(found),
        calibration_picture(found),
        split_picture(dataset, split),
        list(filter(None, changes)),
        list(_advice(setup, classifier, found)),
    )
    if held_out is None and not setup.recipe.is_textbook_work:
        summary = _without_figures(summary, found)
    yield summary
    affordable = scored_in_a_second(setup, classifier.model)
    leading = drivers(public.classifier if public else classifier, dataset, setup.validation.rows, affordable)
    summary = summary._replace(drivers=tuple(leading))
    yield summary
    if len(setup.validation):
        second_figures = (
            split_at_random(setup, found.chosen.value),
            without_strong_columns(setup, found.metrics.accuracy),
        )
        yield summary._replace(quality=[*summary.quality, *filter(None, second_figures)])


def _tells_a_role(note: str, dataset: Dataset) -> bool:
    """Whether a note from reading says that a column is left out, as `column_notes` does more exactly."""
    named = any(quoted(name) in note for name, role in dataset.roles.items() if role.reason)
    return named and "left out" in note.lower()


def _held_out(setup: Setup, classifier: FittedClassifier) -> Evaluation | None:
    """Evaluate on the validation part, or else on folds of the training part if that has enough items."""
    if len(setup.validation):
        return evaluate_sample(setup, classifier, setup.validation)
    if len(setup.train) >= FEWEST_SCORED:
        with suppress(InputError):
            return setup.examples.cached("out of fold", lambda: out_of_fold(setup))
    return None


def _without_figures(summary: Summary, on_train: Evaluation) -> Summary:
    """Drop the figures, which would flatter the model, since they are of the items that it learnt from."""
    right, items = int((on_train.truth == on_train.predicted).sum()), f"{on_train.dataset.noun}s"
    return summary._replace(
        headline="It is too early to say how often it is right.",
        quality=[f"It gets {right:,} right of the {on_train.scope}, but that says little about new ones."],
        warnings=(),
        gains=None,
        calibration=None,
        advice=[
            f"Add more {items} on the Data page. From {FEWEST_SCORED}, each is checked by a model that was "
            "trained without it. Those from “Teach as” are always trained on, and do not count."
        ],
    )


def headline(found: Evaluation) -> str:
    metric, classifier = found.chosen_metric, found.classifier
    figure = metric.write(found.chosen.value)
    if metric is ACCURACY:
        return f"It is right {figure} of the time, on {found.scope}."
    is_of_one = metric.name == "f1" and len(classifier.classes) == 2
    which = f" for {class_name(found.dataset, classifier.positive)}" * is_of_one
    which += f" per {found.dataset.noun}" * (metric.name == "cost")
    return f"Its {metric.noun}{which} is {figure}, on {found.scope}."


def against_baseline(found: Evaluation) -> str:
    metric, (_, interval, baseline) = found.chosen_metric, found.chosen
    guess = f"Giving every {found.dataset.noun} one answer would score"
    if metric is ACCURACY:
        guess = f"Always answering {quoted(found.dataset.classes[found.metrics.majority])} would score"
    luck = f"Allowing for luck, the model scores {metric.span(interval)}."
    return f"{guess} {metric.write(baseline)}. {luck}"


def _mistakes(found: Evaluation) -> str:
    metrics, names = found.metrics, list(map(quoted, found.dataset.classes))
    if len(names) == 2:
        tp, _, fp, fn = metrics.outcomes()
        share = f" ({percent(tp / (tp + fn))})" if tp + fn else ""
        alarms, positive = counted(round(fp), "false alarm"), class_name(found.dataset, metrics.positive)
        return f"It finds {tp:,.0f} of the {tp + fn:,.0f} cases of {positive}{share}, with {alarms}."
    wrong = metrics.confusion * ~np.eye(len(names), dtype=bool)
    true, said = divmod(int(wrong.argmax()), len(names))
    how_many = counted(round(wrong.max()), found.dataset.noun)
    return f"Its commonest mistake is to take {names[true]} for {names[said]} ({how_many})." * bool(
        wrong.any()
    )


def _advice(setup: Setup, classifier: FittedClassifier, found: Evaluation) -> Iterator[str]:
    dataset, metric, (figure, interval, _) = setup.dataset, found.chosen_metric, found.chosen
    items = f"{dataset.noun}s"
    scarce = f"{group_noun(setup.split.column)}s" if setup.split.kind == "group" else items
    trained = metric(setup.train.thinned(_TRAINING_SAMPLE).marked_by(classifier))
    if metric.merit(trained) - max(map(metric.merit, interval)) > _OVERFITTING:
        yield (
            f"Try a simpler model, or add more {scarce}: it scores {metric.write(trained)} on its "
            f"training {items}, but {metric.write(figure)} on others."
        )
    elif not metric.is_loss and interval[1] - interval[0] > _WIDE_INTERVAL:
        yield f"Add more {scarce}: with so few to check it on, the figure is uncertain."
    elif found.metrics.auc < _NEAR_CHANCE:
        yield f"Check the labels, and add whatever else is known of the {items}: these tell little."
    if waiting := len(dataset.unlabelled):
        yield f"Label the most useful of the {counted(waiting, dataset.noun)} with no class, in Data ▸ Queue."
    if len(dataset.classes) == 2 and classifier.rule.is_plain and found.verdicts.kind.has_probabilities:
        _, _, fp, fn = found.metrics.outcomes()
        if fn > 1.25 * fp:
            yield "It makes more misses than false alarms. If a miss costs more, set the costs of mistakes."
    if setup.split.sizes()[2]:
        yield "When you have settled on a model, Evaluate ▸ Test checks it once, on items kept unseen."
    source = "folder" if dataset.kind == "photo" else "file"
    yield f"File ▸ Predict a {source} applies it to new {items}, each with its reasons."
