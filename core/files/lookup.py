"""Where data comes from when it is named: a bundled set, or a file read to suit an existing experiment."""

import os
from pathlib import Path

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Table
from core.files.storage import is_saved
from core.readers import Inputs, Options, read_inputs
from core.readers.options import GUESS
from core.training.experiment import BUILT_IN, BUILT_IN_KINDS, Experiment, built_in
from core.training.recipe import Recipe

Place = str | os.PathLike[str]


def is_bundled(name: object) -> bool:
    """A file or folder of the same name comes first."""
    return isinstance(name, str) and name in BUILT_IN and not os.path.exists(name)


def bundled_set(recipe: Recipe) -> Dataset:
    """The recipe is checked first, since a generated set is made from its seed."""
    return built_in(recipe.completed(BUILT_IN_KINDS[recipe.data]))


def check_data_path(path: Place) -> None:
    if is_saved(Path(path)):
        raise InputError(f"{path} is a saved experiment, but data is needed here.")
    if not os.path.exists(path) and os.fspath(path).isalpha():
        raise InputError(f"There is no file or bundled set “{path}”. The sets are: {', '.join(BUILT_IN)}.")


def inputs_for(experiment: Experiment, path: Place, options: Options = GUESS) -> Inputs:
    """Only the columns that the model uses are needed, and a category that it never saw is pointed out."""
    check_data_path(path)
    classifier, used = experiment.classifier, experiment.recipe.columns
    layout, schema = classifier.layout, classifier.extractor.measured
    if used and layout.kind == "table":
        layout = replace(
            layout, columns={name: kind for name, kind in layout.columns.items() if name in used}
        )
    known = {schema.names[j]: levels for j, levels in schema.levels.items()}
    return read_inputs(path, layout, options, known | {layout.label: classifier.classes})


def labelled_for(experiment: Experiment, source: Place, options: Options = GUESS) -> Dataset:
    """Other data to score a model on."""
    if is_bundled(source):
        return built_in(Recipe(data=str(source)))
    return _labelled(inputs_for(experiment, source, options), source, experiment.dataset)


def labelled_like(dataset: Dataset, path: Place, options: Options = GUESS) -> Dataset:
    """More data with this one's columns, such as a separate test part."""
    check_data_path(path)
    columns = dataset.items.columns if isinstance(dataset.items, Table) else ()
    known = {c.name: c.categories for c in columns if c.categories} | {dataset.label: dataset.classes}
    return _labelled(read_inputs(path, dataset.layout, options, known), path, dataset)


def _labelled(inputs: Inputs, path: Place, like: Dataset) -> Dataset:
    name = Path(path).name
    if inputs.labels is None:
        raise InputError(
            f"{name}: Its items have no classes to be scored against. "
            f"They need a column “{like.label}”, or one folder per class."
        )
    kept = np.flatnonzero([bool(label) for label in inputs.labels])
    left_out = len(inputs) - len(kept)
    warnings = (
        (*inputs.warnings, f"Skipped {counted(left_out, 'item')}: no class.") if left_out else inputs.warnings
    )
    return Dataset.of(name, inputs.items.take(kept), list(filter(None, inputs.labels)), warnings=warnings)
