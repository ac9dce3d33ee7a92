"""Scores a classifier on labelled items: a part of its own data, or another dataset."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.base import frozen
from core.base.errors import InputError
from core.base.formatting import counted, listed
from core.base.frozen import Array
from core.base.limits import SCORES, TooLarge
from core.data.dataset import Dataset
from core.data.identity import among, contained
from core.data.items import Table
from core.data.split import Part, Split
from core.evaluation.metrics import Metrics
from core.models.scores import Verdicts
from core.splitting.copies import copied_from, duplicates
from core.splitting.parts import scope
from core.training.classifier import FittedClassifier
from core.training.experiment import Experiment
from core.training.metrics import ACCURACY, Marked, Metric
from core.training.preparation import Sample, Setup
from core.training.recipe import Recipe


class Figure(NamedTuple):
    value: float
    interval: tuple[float, float]
    baseline: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    dataset: Dataset
    """The scored data, whose classes include all of the classifier's."""
    rows: Array
    classifier: FittedClassifier
    verdicts: Verdicts
    """The predictions, whose labels are indices into the classifier's classes."""
    counts: Sequence[float]
    """The total training weight of each class, from which the baseline is chosen."""
    recipe: Recipe
    scope: str
    """A phrase for the scored items, to follow “on”, such as “90 customers that it has not seen”."""
    units: Array | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def chosen_metric(self) -> Metric:
        return self.recipe.chosen_metric

    @cached_property
    def leak_warning(self) -> str:
        return self.recipe.leak_warning(self.dataset)

    @cached_property
    def truth(self) -> Array:
        return np.asarray(self.dataset.labels[self.rows])

    @cached_property
    def weights(self) -> Array | None:
        return self.dataset.weights_of(self.rows)

    @cached_property
    def positions(self) -> Array:
        """The index of each of the classifier's classes among the dataset's."""
        return np.array([self.dataset.classes.index(name) for name in self.classifier.classes])

    @cached_property
    def predicted(self) -> Array:
        """Each item's predicted class, as an index into the dataset's classes."""
        return np.asarray(self.positions[self.verdicts.labels])

    @cached_property
    def marked(self) -> Marked:
        own = np.full(len(self.dataset.classes), -1)
        own[self.positions] = np.arange(len(self.positions))
        return self.classifier.marked(own[self.truth], self.verdicts, self.weights, self.units)

    @cached_property
    def metrics(self) -> Metrics:
        majority, positive = self.positions[[int(np.argmax(self.counts)), self.classifier.positive]].tolist()
        return Metrics.of(self.dataset.classes, self.truth, self.predicted, majority, positive, self.marked)

    @cached_property
    def chosen(self) -> Figure:
        """The recipe's metric, with its confidence interval and its baseline."""
        metric, marked = self.chosen_metric, self.marked
        baseline = metric.baseline(marked.truth, self.counts, marked.positive, marked.costs, marked.weights)
        return Figure(metric(self.marked), metric.interval(self.marked), baseline)

    @property
    def warnings(self) -> tuple[str, ...]:
        notes = (*self.notes, *([f"{self.leak_warning}."] if self.leak_warning else []))
        if self.chosen_metric is ACCURACY or not len(self):
            return notes + self.metrics.warnings
        return notes + tuple(filter(None, (self._against_baseline(), self.metrics.never_predicted())))

    def _against_baseline(self) -> str:
        metric, (figure, interval, baseline) = self.chosen_metric, self.chosen
        guess = f"a guess from the classes’ shares alone, whose {metric.noun} is {metric.write(baseline)}"
        if math.isnan(figure):
            return f"The {metric.noun} is undefined for this model on these items."
        if metric.merit(figure) <= metric.merit(baseline):
            return f"The model is no better than {guess}."
        if not metric.clearly_beats(interval, baseline):
            return f"With so few items to score it on, the model is not clearly better than {guess}."
        return ""

    @cached_property
    def confidence(self) -> Array:
        return self.verdicts.lead(self.verdicts.labels)

    def worked_out(self) -> "Evaluation":
        """Compute the metrics now, so that the GUI thread never has to."""
        _ = self.metrics, self.confidence, self.chosen
        return self

    def listing(self, cell: tuple[int, int] | None = None) -> Array:
        """Indices of the items in one confusion-matrix cell, or of all mistakes, most confident first."""
        if cell is None:
            chosen = np.flatnonzero(self.truth != self.predicted)
        else:
            chosen = np.flatnonzero((self.truth == cell[0]) & (self.predicted == cell[1]))
        return chosen[np.argsort(-self.confidence[chosen], kind="stable")]


def evaluate(experiment: Experiment, part: Part = Part.VALIDATION) -> Evaluation:
    """Score one part of the experiment's own data. An empty part has no rows, and undefined figures."""
    dataset, split, classifier = experiment.dataset, experiment.split, experiment.classifier
    rows = split.rows(part)
    return Evaluation(
        dataset,
        rows,
        classifier,
        classifier.predict_rows(dataset.items, rows),
        experiment.class_totals,
        experiment.recipe,
        scope(dataset, split, part),
        split.units_of(rows),
        _repeats_in_part(dataset, split, rows, classifier),
    )


def evaluate_sample(setup: Setup, classifier: FittedClassifier, sample: Sample) -> Evaluation:
    """Score the setup's training or validation sample, whose features are already measured."""
    held_out = not len(sample) or setup.split.parts[sample.rows[0]] == Part.VALIDATION
    return Evaluation(
        setup.dataset,
        sample.rows,
        classifier,
        classifier.predict_features(sample.x),
        setup.class_counts.tolist(),
        setup.recipe,
        setup.scope if held_out else scope(setup.dataset, setup.split, Part.TRAIN),
        sample.units,
        _repeats_in_part(setup.dataset, setup.split, sample.rows, classifier),
    )


def evaluate_other(experiment: Experiment, other: Dataset) -> Evaluation:
    """Score other labelled items. A class that training never had is always got wrong.

    On a user's own data, copies of training items are not scored, unless `other` has no new item at all.
    It is then no test, and its figure says so.
    """
    classifier, recipe, own = experiment.classifier, experiment.recipe, experiment.dataset
    if len(other) * len(classifier.classes) > SCORES.most:
        raise TooLarge(
            f"{len(classifier.classes):,} classes × {len(other):,} items are more than the limit of "
            f"{SCORES}. Score fewer items at a time."
        )
    verdicts = classifier.predict(other.items)
    _, strangers = _strangers(classifier.classes, other)
    notes = [f"Counted as mistakes: {strangers}."] if strangers else []
    trained, rows = own.take(experiment.split.rows(Part.TRAIN)), np.arange(len(other))
    if recipe.is_textbook_work or among(other.items, own.items).all():
        notes += _repeats(among(other.items, trained.items), own.noun)
    elif (copied := copied_from(trained, other.items, recipe.split_plan(own).columns)).all():
        notes += _repeats(copied, own.noun)
    elif copied.any():
        rows = np.flatnonzero(~copied)
        notes.append(f"Not scored: {counted(int(copied.sum()), own.noun)} that the model was trained on.")
    return Evaluation(
        frozen.replace(other.with_classes(classifier.classes), roles=own.roles),
        rows,
        classifier,
        verdicts.take(rows),
        experiment.class_totals,
        recipe,
        f"{counted(len(rows), own.noun)} in {other.name}",
        notes=tuple(notes),
    )


def _repeats_in_part(
    dataset: Dataset, split: Split, rows: Array, classifier: FittedClassifier
) -> tuple[str, ...]:
    items = dataset.items
    # A splitter has kept copied rows together, so the equal rows that remain are equal by chance.
    by_chance = split.units is not None and items.equal_by_chance
    if by_chance or not len(rows) or split.parts[rows[0]] == Part.TRAIN:
        return ()
    unread = not items.needs_a_column and items.table.columns and not classifier.extractor.cells.any()
    if dataset.kind == "text":
        prints = duplicates(dataset, () if unread else [column.name for column in items.table.columns])
    else:
        prints = (items.with_table(Table(())) if unread else items).fingerprints
    return _repeats(contained(prints[rows], prints[split.rows(Part.TRAIN)]), dataset.noun)


def _repeats(repeated: Array, noun: str) -> tuple[str, ...]:
    """A warning of how many scored items also occur in training, or nothing if none does."""
    if not (count := int(repeated.sum())):
        return ()
    which = f"{count:,} of these {counted(len(repeated), noun)}" if len(repeated) > 1 else f"This {noun}"
    verb, them = ("stands", "it") if count == 1 else ("stand", "them")
    return (f"{which} also {verb} in the training part, so the model has seen {them} before.",)


def with_test_part(dataset: Dataset, other: Dataset, recipe: Recipe) -> Dataset:
    """Append `other` to the dataset as its fixed test part, leaving out copies and unknown classes."""
    if other.kind != dataset.kind:
        raise InputError(
            f"{other.name} holds {other.kind} data, but this experiment reads {dataset.kind} data."
        )
    unknown, strangers = _strangers(dataset.classes, other)
    if dataset.standard_test is not None:
        dataset = dataset.take(np.flatnonzero(~dataset.standard_test))
    copied = np.zeros(len(other), bool)
    if not (dataset.items.equal_by_chance and recipe.is_textbook_work):
        copied = copied_from(dataset, other.items, recipe.completed(dataset.kind).split_plan(dataset).columns)
    # A new class or a copy would alter what is fitted, which the test part must never do.
    kept = other.take(np.flatnonzero(~unknown & ~copied))
    if not len(kept):
        raise InputError(f"Every item of {other.name} is already in this data, so it would test nothing.")
    test = Dataset.of(other.name, kept.items, [other.classes[label] for label in kept.labels.tolist()])
    test = frozen.replace(test, source_table=kept.source_table, source_rows=kept.source_rows)
    joined = dataset.joined(
        frozen.replace(test, standard_test=np.ones(len(test), bool), weights=kept.weights)
    )
    copies = f"{counted(int(copied.sum()), 'item')} that this data already had" if copied.any() else ""
    notes = [*other.warnings, *(f"Left out of the test part: {why}." for why in (strangers, copies) if why)]
    return frozen.replace(
        joined, warnings=(*dataset.warnings, *notes), sources=dataset.sources + other.sources
    )


def _strangers(classes: tuple[str, ...], other: Dataset) -> tuple[Array, str]:
    """A mask of the other's items whose class is not among `classes`, and a phrase that describes them."""
    unknown = ~np.array([name in classes for name in other.classes], bool)[other.labels]
    names = listed([other.classes[label] for label in np.unique(other.labels[unknown])], 5)
    if len(other) and unknown.all():
        raise InputError(
            f"The classes in {other.name} ({names}) are none of those that the model learnt "
            f"({listed(classes)})."
        )
    words = f"{counted(int(unknown.sum()), 'item')} whose class training never had ({names})"
    return unknown, words if names else ""
