"""A classifier's verdicts on labelled items, beside the truth."""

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
from core.data.dataset import Dataset
from core.data.identity import among, contained, fingerprints
from core.data.items import Table, Texts
from core.data.split import Part, Split, twin_groups
from core.evaluation.metrics import Metrics
from core.models.scores import Verdicts
from core.training.classifier import Classifier
from core.training.criteria import ACCURACY, Criterion, Marked
from core.training.experiment import Experiment
from core.training.preparation import Sample, Setup


class Figure(NamedTuple):
    value: float
    interval: tuple[float, float]
    baseline: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    dataset: Dataset
    """Its classes include all of the classifier's."""
    rows: Array
    classifier: Classifier
    verdicts: Verdicts
    """In the classifier's classes."""
    counts: Sequence[float]
    """They give the training items of each class, which are all that the baseline knows."""
    criterion: Criterion
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def truth(self) -> Array:
        return np.asarray(self.dataset.labels[self.rows])

    @cached_property
    def weights(self) -> Array | None:
        return self.dataset.weights_of(self.rows)

    @cached_property
    def positions(self) -> Array:
        """Where each of the classifier's classes stands among the dataset's."""
        return np.array([self.dataset.classes.index(name) for name in self.classifier.classes])

    @cached_property
    def predicted(self) -> Array:
        """Like `truth`, in the dataset's classes."""
        return np.asarray(self.positions[self.verdicts.labels])

    @cached_property
    def marked(self) -> Marked:
        own = np.full(len(self.dataset.classes), -1)
        own[self.positions] = np.arange(len(self.positions))
        return self.classifier.marked(own[self.truth], self.verdicts, self.weights)

    @cached_property
    def metrics(self) -> Metrics:
        majority, positive = self.positions[[int(np.argmax(self.counts)), self.classifier.positive]].tolist()
        return Metrics.of(self.dataset.classes, self.truth, self.predicted, majority, positive, self.marked)

    @cached_property
    def chosen(self) -> Figure:
        """The figure of the recipe's metric."""
        criterion, marked = self.criterion, self.marked
        baseline = criterion.baseline(
            marked.truth, self.counts, marked.positive, marked.costs, marked.weights
        )
        return Figure(criterion(self.marked), criterion.interval(self.marked), baseline)

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.criterion is ACCURACY or not len(self):
            return self.notes + self.metrics.warnings
        return self.notes + tuple(filter(None, (self._against_baseline(), self.metrics.never_predicted())))

    def _against_baseline(self) -> str:
        criterion, (figure, interval, baseline) = self.criterion, self.chosen
        guess = (
            f"a guess from the classes’ shares alone, whose {criterion.noun} is {criterion.write(baseline)}"
        )
        if math.isnan(figure):
            return f"The {criterion.noun} is undefined for this model on these items."
        if criterion.merit(figure) <= criterion.merit(baseline):
            return f"The model is no better than {guess}."
        if not criterion.clearly_beats(interval, baseline):
            return f"With only {counted(len(self), 'item')}, the model is not clearly better than {guess}."
        return ""

    @cached_property
    def confidence(self) -> Array:
        return self.verdicts.lead(self.verdicts.labels)

    def worked_out(self) -> "Evaluation":
        """With its slow figures cached, for a reader that must not wait."""
        _ = self.metrics, self.confidence, self.chosen
        return self

    def listing(self, cell: tuple[int, int] | None = None) -> Array:
        """Positions of a (true, predicted) cell’s items, or of all mistakes, the most confident first."""
        if cell is None:
            chosen = np.flatnonzero(self.truth != self.predicted)
        else:
            chosen = np.flatnonzero((self.truth == cell[0]) & (self.predicted == cell[1]))
        return chosen[np.argsort(-self.confidence[chosen], kind="stable")]


def evaluate(experiment: Experiment, part: Part = Part.VALIDATION) -> Evaluation:
    """On one part of the experiment's own data. An empty part has no rows, and undefined figures."""
    dataset, rows, classifier = experiment.dataset, experiment.split.rows(part), experiment.classifier
    verdicts = classifier.predict(dataset.items.take(rows))
    notes = _repeats_in_part(dataset, experiment.split, rows, classifier)
    return Evaluation(
        dataset, rows, classifier, verdicts, experiment.class_totals, experiment.recipe.criterion, notes
    )


def evaluate_sample(setup: Setup, classifier: Classifier, sample: Sample) -> Evaluation:
    """As `evaluate`, from features that are already measured."""
    verdicts = classifier.predict_features(sample.x)
    notes = _repeats_in_part(setup.dataset, setup.split, sample.rows, classifier)
    return Evaluation(
        setup.dataset,
        sample.rows,
        classifier,
        verdicts,
        setup.class_counts.tolist(),
        setup.recipe.criterion,
        notes,
    )


def evaluate_other(experiment: Experiment, other: Dataset) -> Evaluation:
    """On all of other labelled items. A class that training never had is always got wrong."""
    classifier = experiment.classifier
    verdicts = classifier.predict(other.items)
    _, strangers = _strangers(classifier.classes, other)
    dataset = other.with_classes(classifier.classes)
    own = experiment.dataset
    repeated = among(other.items, own.items.take(experiment.split.rows(Part.TRAIN)))
    notes = (*([f"Counted as mistakes: {strangers}."] if strangers else []), *_repeats(repeated, own.noun))
    return Evaluation(
        dataset,
        np.arange(len(other)),
        classifier,
        verdicts,
        experiment.class_totals,
        experiment.recipe.criterion,
        notes,
    )


def _repeats_in_part(dataset: Dataset, split: Split, rows: Array, classifier: Classifier) -> tuple[str, ...]:
    if not len(rows) or split.parts[rows[0]] == Part.TRAIN:
        return ()
    items = dataset.items
    unread = isinstance(items, Texts) and items.table.columns and not classifier.extractor.cells.any()
    prints = fingerprints(frozen.replace(items, table=Table(())) if unread else items)
    return _repeats(contained(prints[rows], prints[split.rows(Part.TRAIN)]), dataset.noun)


def _repeats(repeated: Array, noun: str) -> tuple[str, ...]:
    """Warns of scored items that equal a training item, whatever their classes."""
    if not (count := int(repeated.sum())):
        return ()
    which = f"{count:,} of these {counted(len(repeated), noun)}" if len(repeated) > 1 else f"This {noun}"
    verb, them = ("stands", "it") if count == 1 else ("stand", "them")
    return (f"{which} also {verb} in the training part, so the model has seen {them} before.",)


def with_test_part(dataset: Dataset, other: Dataset, by_columns: bool = False) -> Dataset:
    """With the other's items as its standard test part, in place of any that it had."""
    if other.kind != dataset.kind:
        raise InputError(
            f"{other.name} holds {other.kind} data, but this experiment reads {dataset.kind} data."
        )
    unknown, strangers = _strangers(dataset.classes, other)
    if dataset.standard_test is not None:
        dataset = dataset.take(np.flatnonzero(~dataset.standard_test))
    twins = twin_groups(dataset.joined(other), by_columns)[len(dataset) :] < len(dataset)
    # A new class or a twin would alter what is fitted, which the test part must never do.
    kept = other.take(np.flatnonzero(~unknown & ~twins))
    if not len(kept):
        raise InputError(f"Every item of {other.name} is already in this data, so it would test nothing.")
    test = Dataset.of(other.name, kept.items, [other.classes[label] for label in kept.labels.tolist()])
    test = frozen.replace(test, source_table=kept.source_table, source_rows=kept.source_rows)
    joined = dataset.joined(
        frozen.replace(test, standard_test=np.ones(len(test), bool), weights=kept.weights)
    )
    copies = f"{counted(int(twins.sum()), 'item')} that this data already had" if twins.any() else ""
    notes = [*other.warnings, *(f"Left out of the test part: {why}." for why in (strangers, copies) if why)]
    return frozen.replace(
        joined, warnings=(*dataset.warnings, *notes), sources=dataset.sources + other.sources
    )


def _strangers(classes: tuple[str, ...], other: Dataset) -> tuple[Array, str]:
    """Which of the other's items have none of these classes, and some words about them."""
    unknown = ~np.array([name in classes for name in other.classes], bool)[other.labels]
    names = listed([other.classes[label] for label in np.unique(other.labels[unknown])], 5)
    if len(other) and unknown.all():
        raise InputError(
            f"The classes in {other.name} ({names}) are none of those that the model learnt "
            f"({listed(classes)})."
        )
    words = f"{counted(int(unknown.sum()), 'item')} whose class training never had ({names})"
    return unknown, words if names else ""
