"""Everything that training needs, made from a dataset and a recipe. The test part is never touched."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.base.errors import InputError
from core.base.formatting import listed
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.base.settings import Settings, Value
from core.data.dataset import Dataset
from core.data.items import Items, Table
from core.data.split import Part, Split
from core.features.conversions import fit_conversions
from core.features.extractor import GROUPS, Extractor, side_by_side
from core.features.group import FeatureType, Schema
from core.models import MODELS
from core.models.examples import Examples
from core.models.hand_set import HandSet
from core.models.model import Context, Model
from core.training.classifier import Classifier
from core.training.criteria import Marked, guessed
from core.training.recipe import Recipe
from core.training.room import check_room

MOST_TYPICAL_COLUMNS = 100
"""The cost of reasons against a typical row grows with the square of the columns."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a dataset's items, as features."""

    rows: Array
    x: Matrix
    y: Array
    weights: Array | None = None
    """The dataset's own weights of these items."""

    def __len__(self) -> int:
        return len(self.rows)

    def marked_by(self, classifier: Classifier) -> Marked:
        return classifier.marked(self.y, classifier.predict_features(self.x), self.weights)

    def thinned(self, most: int) -> "Sample":
        if len(self) <= most:
            return self
        kept = np.sort(np.random.default_rng(0).choice(len(self), most, replace=False))
        weights = None if self.weights is None else self.weights[kept]
        return Sample(self.rows[kept], self.x[kept], self.y[kept], weights)


@dataclass(frozen=True, eq=False)
class Measurements:
    """The slow half of a setup, which outlives a change of model."""

    items: tuple[Items, Items]
    """They are those of the training part and of the validation part."""
    key: object
    extractor: Extractor
    matrices: tuple[Matrix, Matrix]


@dataclass(frozen=True, eq=False)
class Setup:
    dataset: Dataset
    split: Split
    recipe: Recipe
    settings: dict[str, Value]
    """Every setting is here, with its value."""
    measurements: Measurements
    extractor: Extractor
    train: Sample
    validation: Sample
    examples: Examples
    format_1_rules: bool = False
    """This is the replay of a format 1 file, which repeats its taught items and fills every gap."""

    @property
    def example_rows(self) -> Array:
        """Each example's row in the dataset."""
        return self.train.rows if self.examples.rows is None else self.examples.rows

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return self.recipe.used_columns(self.dataset)

    @property
    def model_class(self) -> type[Model]:
        return MODELS[self.recipe.model]

    def untrained(self) -> Model:
        if not self.format_1_rules:
            check_room(self.model_class, self.settings, self.examples, self.dataset.kind)
        return self.model_class.start(self.examples, self.settings, self.by_hand[0])

    @cached_property
    def by_hand(self) -> tuple[HandSet, str]:
        """The parameters set by hand that are in force, and a warning if some are not."""
        return self.model_class.usable(self.examples, self.settings, self.recipe.hand_set)

    @property
    def context(self) -> Context:
        return Context(self.examples, self.extractor.standardises, self.untrained)

    def classifier(self, model: Model) -> Classifier:
        cutoff, threshold = float(self.settings["cutoff"]), self.recipe.threshold
        layout, classes = self.dataset.layout, self.dataset.classes
        return Classifier(
            layout, classes, self.extractor, model, cutoff, threshold, self._costs, self.typical
        )

    @cached_property
    def _costs(self) -> Array | None:
        return self.recipe.cost_matrix(self.dataset.classes)

    @cached_property
    def typical(self) -> Table | None:
        return typical_row(self.measurements.items[0].table, self.recipe, self.dataset)

    @cached_property
    def class_counts(self) -> Array:
        return np.bincount(self.train.y, self.train.weights, len(self.dataset.classes))

    def baseline(self, sample: Sample) -> float:
        """The chosen metric on these items, for a model that knows only the classes' shares."""
        guesses = guessed(sample.y, self.class_counts, self.examples.positive, self._costs, sample.weights)
        return self.recipe.criterion(guesses)


def typical_row(train: Table, recipe: Recipe, dataset: Dataset) -> Table | None:
    names = set(recipe.used_columns(dataset))
    used = Table(tuple(column for column in train.columns if column.name in names))
    wanted = len(used) and recipe.reads_columns and len(used.columns) <= MOST_TYPICAL_COLUMNS
    return used.typical() if wanted else None


def prepare(
    dataset: Dataset, split: Split, recipe: Recipe, earlier: Setup | None = None, format_1_rules: bool = False
) -> Setup:
    """Reuses what it can from an earlier setup."""
    if not dataset.classes:
        raise InputError("There is nothing to learn from yet. Add some labelled items.")
    recipe = recipe.completed(dataset.kind)
    if recipe.reads_columns and not dataset.items.table.columns:
        raise InputError(
            f"{dataset.name} has no columns beside its text. "
            "Leave “columns” and “products” out of the features."
        )
    if recipe.reads_columns and not recipe.used_columns(dataset):
        raise InputError(f"No column is left to learn from, since {listed(dataset.roles)} cannot be used.")
    rows = (split.rows(Part.TRAIN), split.rows(Part.VALIDATION))
    settings = recipe.resolved(dataset.kind, len(rows[0]))
    same_items = (
        earlier
        and earlier.dataset.items is dataset.items
        and np.array_equal(earlier.split.parts, split.parts)
    )
    measured = _measure(
        dataset, rows, recipe, settings, earlier.measurements if earlier and same_items else None
    )

    input_form, labels = MODELS[recipe.model].input_form(settings), dataset.labels[rows[0]]
    if format_1_rules:
        input_form = replace(input_form, keeps_gaps=False)
    plain = measured.extractor
    mixed = np.array([group.mixed_units for group in plain.groups])[plain.owners]
    types = plain.measured.types
    numeric = (types == FeatureType.REAL.value) | (types == FeatureType.COUNT.value)
    standardised = mixed & numeric & bool(input_form.comparable and settings["standardize"])
    conversions, x = fit_conversions(
        measured.matrices[0], labels, plain.measured, input_form, standardised, plain.cells
    )
    extractor = Extractor(plain.groups, conversions)
    train = Sample(rows[0], x, labels, dataset.weights_of(rows[0]))
    held_out = extractor.convert(measured.matrices[1])
    validation = Sample(rows[1], held_out, dataset.labels[rows[1]], dataset.weights_of(rows[1]))

    examples = examples_of(train, dataset, extractor.schema, recipe, settings, format_1_rules)
    return Setup(
        dataset, split, recipe, settings, measured, extractor, train, validation, examples, format_1_rules
    )


def examples_of(
    train: Sample,
    dataset: Dataset,
    schema: Schema,
    recipe: Recipe,
    settings: Settings,
    repeated: bool = False,
) -> Examples:
    """A taught item weighs more than the others. In format 1 it was `repeated` that many times instead."""
    weights = train.weights
    taught = np.zeros(0, bool) if dataset.taught is None else dataset.taught[train.rows]
    # If every item is taught, there is nothing for them to outweigh.
    if taught.any() and not taught.all() and settings["taught-weight"] != 1:
        weights = np.where(taught, float(settings["taught-weight"]), 1.0) * (
            1 if weights is None else weights
        )
        if repeated:
            kept, weights = np.repeat(np.arange(len(train)), weights.astype(int)), None
            train = Sample(train.rows[kept], train.x[kept], train.y[kept])
    if settings["class-weight"] == "balanced" and len(train):
        counts = np.bincount(train.y, train.weights)
        weights = (
            (1 if weights is None else weights) * counts.sum() / np.count_nonzero(counts) / counts[train.y]
        )
    return Examples(
        x=train.x,
        y=train.y,
        classes=dataset.classes,
        schema=schema,
        seed=recipe.seed,
        shuffle=bool(settings["shuffle"]),
        noun=dataset.noun,
        weights=weights,
        positive=recipe.positive_class(dataset.classes),
        rows=train.rows,
    )


def _measure(
    dataset: Dataset,
    rows: tuple[Array, Array],
    recipe: Recipe,
    settings: Settings,
    earlier: Measurements | None,
) -> Measurements:
    hand_set = {
        *recipe.hand_set.tables,
        *(name for weights in recipe.hand_set.weights.values() for name in weights),
    }
    own = {setting.name: settings[setting.name] for setting in recipe.feature_settings()}
    columns = dataset.layout.table_columns if recipe.reads_columns else ()
    own |= {
        "columns": recipe.used_columns(dataset),
        "known-senders": recipe.known_senders,
        "words": sorted(name for name in hand_set.difference(columns) if not name.startswith("(")),
    }
    key = (recipe.features, own)
    if earlier and earlier.key == key:
        return earlier
    report("Measuring features")
    train, validation = (
        earlier.items if earlier else (dataset.items.take(rows[0]), dataset.items.take(rows[1]))
    )
    extractor = Extractor(tuple(GROUPS[name].fit(train, own) for name in recipe.features))
    x = side_by_side([group.transform_training(train) for group in extractor.groups])
    return Measurements((train, validation), key, extractor, (x, extractor.measure(validation)))
