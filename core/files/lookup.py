"""Loads the data that a user names: a bundled set, or a file read to suit an existing experiment."""

import dataclasses
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, quoted
from core.base.frozen import Array, memoised, replace
from core.data.dataset import Dataset
from core.data.items import Table
from core.data.provenance import FilePath as FilePath
from core.data.provenance import Source
from core.data.roles import ColumnRole
from core.data.source import SourceTable
from core.data.spelling import folded
from core.data.split import Part
from core.data.weights import divided_counts
from core.features.extractor import GROUPS
from core.features.table import Columns, number_ranges
from core.files.storage import is_saved
from core.readers import Expected, Inputs, LoadResult, Options, read, read_inputs
from core.readers.cells import Cells, cells_of
from core.readers.in_memory import inputs_from, inputs_like, read_frame
from core.readers.log import ReadLog
from core.readers.options import GUESS
from core.readers.tables.datasets import source_table
from core.readers.tables.fields import lone_field
from core.readers.tables.labels import read_weights
from core.training.classifier import FittedClassifier
from core.training.experiment import BUILT_IN, BUILT_IN_KINDS, Experiment, built_in
from core.training.recipe import Recipe


def is_bundled(name: object) -> bool:
    """Whether this is a bundled set's name, and no file or folder has the same name."""
    return isinstance(name, str) and name in BUILT_IN and not os.path.exists(name)


def bundled_set(recipe: Recipe) -> Dataset:
    """Validate the recipe, and load or generate the built-in dataset that it names."""
    return built_in(recipe.completed(BUILT_IN_KINDS[recipe.data]))


def check_data_path(path: FilePath) -> None:
    if is_saved(Path(path)):
        raise InputError(f"{path} is a saved experiment, but data is needed here.")
    if not os.path.exists(path) and os.fspath(path).isalpha():
        raise InputError(f"There is no file or bundled set “{path}”. The sets are: {', '.join(BUILT_IN)}.")


def read_for(source: Any, features: Collection[str], options: Options = GUESS) -> LoadResult:
    """Read a path or a DataFrame for training. If `features` are of words, free text becomes the text."""
    if is_path := isinstance(source, str | os.PathLike):
        check_data_path(source)
    reader = read if is_path else read_frame
    found = reader(source, options)
    wordy = any(name in GROUPS and GROUPS[name].kind == "text" for name in features)
    if wordy and found.dataset.kind == "table":
        free = tuple(name for name in found.preview.choices.get("text", ()) if name not in options.columns)
        if free:
            found = reader(source, replace(options, text=free, label=found.options.label))
            return replace(
                found, guesses=found.guesses | {"label": found.dataset.label, "text": ", ".join(free)}
            )
    return found


def expected_by(classifier: FittedClassifier, used: Collection[str] = ()) -> Expected:
    """The columns, categories and ranges that a classifier expects. `used`, if given, limits the columns."""
    layout, extractor = classifier.layout, classifier.extractor
    reads_columns = any(group.kind == "table" for group in extractor.groups)
    needed = {*layout.text_columns, *((used or layout.columns) if reads_columns else ())}
    needed |= set(map(layout.source_of, needed))
    layout = replace(layout, columns={name: kind for name, kind in layout.columns.items() if name in needed})
    ranges = next((group.ranges for group in extractor.groups if isinstance(group, Columns)), {})
    return Expected(layout, classifier.classes, extractor.known_categories, ranges, pooled=extractor.pooled)


@memoised
def expected_of(experiment: Experiment) -> Expected:
    """The columns, categories and ranges that an experiment's model expects of an input."""
    expected = expected_by(experiment.classifier, experiment.recipe.used_columns(experiment.dataset))
    items = experiment.dataset.items
    if expected.ranges or not isinstance(items, Table) or "number" not in expected.layout.columns.values():
        return expected
    trained = items.take(experiment.split.rows(Part.TRAIN))
    return dataclasses.replace(expected, ranges=number_ranges(trained.columns))


def inputs_for(
    experiment: Experiment, path: FilePath, options: Options = GUESS, spools: bool = False
) -> Inputs:
    check_data_path(path)
    return read_inputs(path, expected_of(experiment), options, spools)


def labelled_for(experiment: Experiment, source: object, options: Options = GUESS) -> Dataset:
    """Read a dataset, a path or a DataFrame as labelled data on which to score the experiment's model."""
    if isinstance(source, Dataset):
        inputs = inputs_like(source, expected_of(experiment))
        return _labelled(inputs, source.name, experiment.dataset, weights=source.weights)
    if is_bundled(source):
        return built_in(Recipe(data=str(source)))
    if not isinstance(source, str | os.PathLike):
        inputs = inputs_from(source, expected_of(experiment), labelled=True)
        return _labelled(inputs, "data", experiment.dataset)
    weighted = replace(options, weight=options.weight or experiment.dataset.column_for("weight"))
    return _labelled(inputs_for(experiment, source, weighted), source, experiment.dataset, options)


def labelled_like(dataset: Dataset, path: FilePath, options: Options = GUESS) -> Dataset:
    """Reads more data with this one's columns, such as a separate test part."""
    check_data_path(path)
    inputs = read_inputs(path, Expected.like(dataset), options)
    known = {folded(name): name for name in dataset.source_table.names}
    cells = {known[folded(n)]: Cells(list(own)) for n, own in inputs.columns.items() if folded(n) in known}
    table = source_table(cells, inputs.items.table, {}) if cells else None
    more = _labelled(inputs, path, dataset, options, table=table)
    return replace(more, sources=(Source.of(path, inputs.files),))


def _labelled(
    inputs: Inputs,
    path: FilePath,
    like: Dataset,
    options: Options = GUESS,
    weights: Array | None = None,
    table: SourceTable | None = None,
) -> Dataset:
    """Build a dataset of the inputs that have a class, with `weights` or else those of the weight column."""
    name = Path(path).name
    if inputs.labels is None:
        raise InputError(
            f"{name}: Its items have no classes to be scored against. "
            f"They need a column “{like.label}”, or one folder per class."
        )
    has_class = np.array([bool(label) for label in inputs.labels])
    column = options.weight or like.column_for("weight")
    if weights is None and column in inputs.columns:
        log = ReadLog(Options(decimal=options.decimal or like.conventions.decimal))
        weights = read_weights(lone_field(column, cells_of(list(inputs.columns[column])), log), has_class)
    elif weights is None and options.weight:
        raise InputError(f"{name}: There is no column {quoted(column)} to take weights from.")
    kept, left_out = np.flatnonzero(has_class & (weights != 0)), int((~has_class).sum())
    warnings = (*inputs.warnings, *([f"Skipped {counted(left_out, 'item')}: no class."] if left_out else []))
    dataset = Dataset.of(
        name, inputs.items.take(kept), [inputs.labels[row] for row in kept], warnings=warnings
    )
    if table:
        dataset = replace(dataset, source_table=table, source_rows=kept)
    if weights is None:
        return dataset
    roles = {column: ColumnRole("weight")} if column else {}
    return divided_counts(replace(dataset, weights=weights[kept], roles=roles))
