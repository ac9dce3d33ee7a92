"""Checks that an experiment's parts fit each other, so that a bad file is neither written nor opened."""

from typing import Any

import numpy as np

from core.base.frozen import are_positions, replace
from core.data.dataset import Dataset
from core.data.items import Items, Kind
from core.data.source import NO_ROW
from core.data.split import UNPLACED, Part, Split
from core.features.encoded import Encoded
from core.features.text.bags import TfIdf
from core.splitting.splitters import SPLITTERS
from core.training.classifier import FittedClassifier
from core.training.experiment import BUILT_IN_KINDS, Experiment
from core.training.stop import MOST_STOPS, Stop, with_originals


def check(experiment: Experiment) -> None:
    """Validate that an experiment's data, split, recipe and model agree. Raise an error if they do not."""
    dataset, classifier = experiment.dataset, experiment.classifier
    _check_dataset(dataset)
    _require(_fits(experiment.split, dataset), "the split does not fit the items")
    experiment.recipe.completed(dataset.kind)
    if experiment.pending:
        experiment.pending.completed(dataset.kind)
    for ids in (experiment.seal.seen, *(look.items for look in experiment.seal.looks)):
        _require((ids.ndim, ids.dtype) == (1, np.uint64), "the record of seen items is broken")
    _require(
        (classifier.classes, classifier.layout.kind) == (dataset.classes, dataset.kind)
        and classifier.layout.columns == dataset.layout.columns
        and classifier.model.spec.name == experiment.recipe.model
        and len(experiment.training_counts) == len(dataset.classes),
        "the model does not fit the data or the recipe",
    )
    _check_staging(experiment, dataset.kind)
    size = len(dataset.classes)
    rule, correction = classifier.rule, classifier.correction
    _require(rule.costs is None or rule.costs.shape == (size, size), "its costs do not fit")
    two_sided = size == 2 and rule.positive == classifier.positive
    _require(rule.is_plain or two_sided or (size != 2 and rule.costs is not None), "its rule does not fit")
    _require(correction is None or correction.shape == (size,), "its class shares do not fit")
    _check_reasons(classifier, dataset)
    _check_stops(experiment)
    _check_lookups(classifier)
    blank: Any = dataset.items.blank(1)
    for group in classifier.extractor.groups:
        if isinstance(group, Encoded):  # a file must open without its encoder
            held: list[Any] = [dataset.items, dataset.unlabelled.items, experiment.probe]
            fit = all(items.vectors.have_width(group.encoder, group.width) for items in held if items)
            _require(fit, "the vectors do not fit the encoder")
            blank.vectors.keep(group.encoder, 0, np.zeros(group.width))
    with np.errstate(all="ignore"):
        explanation = classifier.explain_features(classifier.features(blank))
    _require(explanation.scores.shape == (len(dataset.classes),), "the model does not fit the classes")


def _check_reasons(classifier: FittedClassifier, dataset: Dataset) -> None:
    """Validate the training average and typical row that an exported model's explanations use."""
    average, classes = classifier.average, len(classifier.classes)
    names = list(average.names if average else ())
    if (typical := average.typical if average else classifier.typical) is not None:
        _check_items(typical)
        _require(len(typical) == 1, "its typical row is broken")
        names += [column.name for column in typical.columns]
    known = all(name in dataset.items.table or name in classifier.extractor.parts for name in names)
    _require(known, "its typical row or its average does not fit the columns")
    if average:
        shapes = average.scores.shape, average.contributions.shape
        _require(
            shapes == ((classes,), (len(average.names), classes)), "its average does not fit the classes"
        )


def _fits(split: Split, dataset: Dataset) -> bool:
    units, size = split.units, len(dataset)
    has_units = units is None or are_positions(units - UNPLACED, size, 2**31)
    return split.kind in SPLITTERS and has_units and are_positions(split.parts, size, len(Part))


def _check_stops(experiment: Experiment) -> None:
    stops = experiment.stops
    _require(len(stops) <= MOST_STOPS, f"it has more than {MOST_STOPS} stops")
    _require(not (stops and experiment.exported), "an exported model has stops")
    _require(0 <= experiment.stop < max(len(stops), 1), "the present stop is not among the stops")
    _require(not any(stop.original and stop.original.original for stop in stops), "a stop has two originals")
    for dataset in {stop.dataset for stop in with_originals(stops)} - {None, experiment.dataset}:
        assert dataset is not None
        _check_dataset(dataset)
    for stop in with_originals(stops):
        data, split = stop.dataset, stop.split
        _require(data is not None or (stop.recipe.data in BUILT_IN_KINDS and not split), "a stop has no data")
        kind = BUILT_IN_KINDS[stop.recipe.data] if data is None else data.kind
        stop.recipe.completed(kind)
        fits = data is None or not split or _fits(split, data)
        _require(fits and (stop.step or 0) >= 0, "a stop’s split or step does not fit its items")
        _check_staging(stop, kind)


def _check_staging(state: Experiment | Stop, kind: Kind) -> None:
    exercise = state.exercise
    for item in (state.probe, exercise.item if exercise else None):
        if item is not None:
            _require(item.kind == kind, "the input to try is of another kind than the data")
            _check_items(item)
    _require(not exercise or (exercise.step or 0) >= 0, "the exercise’s step is below 0")
    if state.beside:
        state.beside.completed(kind)


def _check_lookups(classifier: FittedClassifier) -> None:
    """Validate the IDF and the model's arrays in full, since a trial prediction reads only a little."""
    for group in classifier.extractor.groups:
        if isinstance(group, TfIdf):
            _require(group.idf.shape == (len(group.vocabulary),), "the IDF does not fit the vocabulary")
    model, classes = classifier.model, len(classifier.classes)
    sound = 0 <= model.positive < max(classes, 2) and model.is_sound(
        len(classifier.extractor.schema), classes
    )
    _require(sound, "the model’s parts do not fit each other")


def _check_dataset(dataset: Dataset) -> None:
    _check_items(dataset.items)
    rows = len(dataset.items)
    _require(are_positions(dataset.labels, rows, len(dataset.classes)), "the labels do not fit the items")
    waiting = dataset.unlabelled
    for places, count in ((dataset.known_places, rows), (waiting.places, len(waiting.items))):
        _require(are_positions(places, count, 2**62), "the places do not fit the items")
    if waiting:
        _check_items(waiting.items)
        alike = replace(dataset, items=waiting.items).layout == dataset.layout
        _require(alike, "the unlabelled items are unlike the others")
    for weights, count in ((dataset.weights, rows), (waiting.weights, len(waiting))):
        fit = weights is None or (weights.shape == (count,) and (np.isfinite(weights) & (weights > 0)).all())
        _require(fit, "the weights do not fit the items")
    _check_source(dataset)
    ids = dataset.ids
    _require(ids is None or (ids.shape, ids.dtype) == ((rows,), np.uint64), "the ids do not fit the items")
    for flags in (dataset.taught, dataset.picked, dataset.standard_test):
        _require(
            flags is None or (flags.shape, flags.dtype) == ((rows,), bool), "the marks do not fit the items"
        )


def _check_source(dataset: Dataset) -> None:
    table, complaint = dataset.source_table, "the source’s cells do not fit the items"
    for part in (dataset, dataset.unlabelled):
        if part.source_rows is not None:
            _require(are_positions(part.source_rows - NO_ROW, len(part), table.size - NO_ROW), complaint)
    for block in (block for column in table.columns for block in column.blocks):
        is_packed = block.is_text and block.decimals is None
        fits = block.data.dtype == np.uint8 if is_packed else block.data.shape == (block.size,)
        if block.decimals is not None:
            fits &= block.data.dtype == float and 0 <= block.decimals <= 15
            fits &= all(0 <= row < block.size for row in block.exceptions)
        _require(fits and 0 <= block.start <= table.size - block.size, complaint)
    _require(are_positions(table.labels + 1, len(table.labels), len(table.classes) + 1), complaint)


def _check_items(items: Items) -> None:
    for column in items.table.columns:
        _require(column.is_sound(len(items)), f"the column “{column.name}” is broken")
    _require(items.is_sound(), f"the {items.described} are broken")


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)
