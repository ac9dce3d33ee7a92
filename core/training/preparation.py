"""Everything that training needs, made from a dataset and a recipe. The test part is never touched."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from core.base import frozen
from core.base.errors import InputError
from core.base.formatting import listed
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.base.settings import Settings, Value, worded
from core.data.dataset import Dataset
from core.data.items import Items, Texts
from core.data.split import Part, Split
from core.features.conversions import fit_conversions
from core.features.encoded import Encoded
from core.features.extractor import COLUMN_WEIGHT, GROUPS, Extractor, side_by_side
from core.features.group import FeatureType, Schema
from core.models import MODELS
from core.models.abilities import SettableByHand, slots
from core.models.decision import DecisionRule
from core.models.examples import Examples
from core.models.hand_set import HandSet, without_broken_tables
from core.models.model import Model
from core.presenters import presenter_class
from core.presenters.presenter import Presenter
from core.splitting import parts as splitting
from core.splitting.splitters.splitter import Fold
from core.training import penalty, thresholds
from core.training.classifier import FittedClassifier, TrainingItems
from core.training.correction import balanced_weights, correction_for, effective_weights, rule_by_weights
from core.training.fitting import trained
from core.training.metrics import Marked
from core.training.recipe import CHOOSE_THRESHOLD, CLASS_WEIGHT, REAL_SHARES, TODAY_WEIGHT, Recipe
from core.training.room import check_room


@dataclass(frozen=True, eq=False)
class Sample:
    """A subset of a dataset's items, with their preprocessed features `x` and labels `y`."""

    rows: Array
    x: Matrix
    y: Array
    weights: Array | None = None
    units: Array | None = None
    """Each item's cluster of copies or group, as the split numbers them."""

    def __len__(self) -> int:
        return len(self.rows)

    def marked_by(self, classifier: FittedClassifier) -> Marked:
        return classifier.marked(self.y, classifier.predict_features(self.x), self.weights, self.units)

    def thinned(self, most: int) -> "Sample":
        if len(self) <= most:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(len(self), most, replace=False)))

    def take(self, kept: Array) -> "Sample":
        weights, units = (None if each is None else each[kept] for each in (self.weights, self.units))
        return Sample(self.rows[kept], self.x[kept], self.y[kept], weights, units)


@dataclass(frozen=True, eq=False)
class Measurements:
    """The raw features of the training and validation parts, which are reused when the model changes."""

    items: tuple[Items, Items]
    key: object
    extractor: Extractor
    matrices: tuple[Matrix, Matrix]


@dataclass(frozen=True, eq=False)
class Setup:
    dataset: Dataset
    split: Split
    recipe: Recipe
    settings: dict[str, Value]
    """The value of every setting, with the defaults filled in."""
    measurements: Measurements
    extractor: Extractor
    train: Sample
    validation: Sample
    examples: Examples
    format_1_rules: bool = False
    """Whether this replays a format 1 file, which repeats taught items and imputes all missing values."""
    saved: FittedClassifier | None = None
    """The saved classifier being replayed, if any, which supplies what was chosen on folds."""
    chosen: dict[str, Value] = field(default_factory=dict)
    """The settings whose values were chosen by cross-validation on the training part."""

    @property
    def example_rows(self) -> Array:
        return self.train.rows if self.examples.rows is None else self.examples.rows

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return self.recipe.used_columns(self.dataset)

    @property
    def chosen_note(self) -> str:
        values = " and ".join(f"{name} = {worded(value)}" for name, value in self.chosen.items())
        return values and f"Chosen on folds of the training part: {values}."

    @property
    def model_class(self) -> type[Model]:
        return MODELS[self.recipe.model]

    def untrained(self) -> Model:
        if not self.format_1_rules:
            check_room(self.model_class, self.settings, self.examples, self.dataset.kind)
        if issubclass(self.model_class, SettableByHand):
            return self.model_class.start(self.examples, self.settings, self.by_hand[0])
        return self.model_class.start(self.examples, self.settings)

    @cached_property
    def by_hand(self) -> tuple[HandSet, str]:
        """The parameters set by hand that are in force, and a warning if some are not."""
        hand_set = self.recipe.hand_set
        if not (hand_set.prior or hand_set.tables):
            return hand_set, ""
        return without_broken_tables(
            slots(self.model_class, self.examples, self.settings, hand_set), hand_set
        )

    def presenter(self, model: Model) -> Presenter[Any]:
        return presenter_class(type(model))(model, self.examples, self.extractor.standardises, self.untrained)

    def classifier(self, model: Model) -> FittedClassifier:
        layout, classes = self.dataset.layout, self.dataset.classes
        return FittedClassifier(
            layout, classes, self.extractor, model, self.rule, self._correction, self._training
        )

    @property
    def rule(self) -> DecisionRule:
        """The decision rule: the recipe's costs or threshold, or one from its class weights or metric."""
        positive, has_two = self.examples.positive, len(self.dataset.classes) == 2
        if self._costs is not None:
            return DecisionRule("costs", positive, costs=self._costs)
        if has_two and self.recipe.threshold is not None:
            return DecisionRule("threshold", positive, self.recipe.threshold)
        if has_two and self.settings["cutoff"]:
            return DecisionRule("cutoff", positive, float(self.settings["cutoff"]))
        if (correction := self._correction) is not None:
            return rule_by_weights(correction, positive)
        if self.chooses_threshold:
            return self.saved.rule if self.saved else self.examples.cached("rule", self._rule_from_folds)
        return DecisionRule(positive=positive)

    @property
    def has_own_rule(self) -> bool:
        """Whether class weights or a tuned threshold move the decision even if the recipe gives no rule."""
        return self._corrects or self.chooses_threshold

    @property
    def chooses_threshold(self) -> bool:
        """Whether a threshold is chosen on folds, where the recipe gives no rule of its own."""
        counts = np.bincount(self.train.y, minlength=len(self.dataset.classes))
        return (
            self.recipe.metric in thresholds.TUNED_METRICS
            and bool(self.settings[CHOOSE_THRESHOLD.name])
            and CHOOSE_THRESHOLD.applies(self.settings)
            and self.model_class.spec.score_kind.has_probabilities
            and len(counts) == 2
            and counts.min() >= thresholds.FEWEST_IN_CLASS
        )

    def _rule_from_folds(self) -> DecisionRule:
        positive = self.examples.positive
        labels, chances, weights = self._held_out("Choosing the threshold")
        if len(np.unique(labels)) < 2:
            return DecisionRule(positive=positive)
        best = thresholds.best_threshold(
            self.recipe.metric, labels == positive, chances[:, positive], weights
        )
        return DecisionRule("folds", positive, best)

    def _held_out(self, activity: str) -> tuple[Array, Array, Array]:
        """Out-of-fold labels, probabilities and weights of the training items."""
        # Callers keep their results in `examples.cached`. Before Python 3.12, a cached property would hold a
        # lock on every setup for as long as the folds train.
        classes = len(self.dataset.classes)
        rows, chances = np.zeros(0, np.intp), np.zeros((0, classes))
        for train, held_out in self.folds(self.train.rows, thresholds.FOLDS):
            fold = self.on_rows(train, held_out)
            model = trained(fold.untrained(), fold.examples, activity=activity)
            rows = np.append(rows, fold.validation.rows)
            chances = np.vstack([chances, np.asarray(model.predict(fold.validation.x).probabilities)])
            if np.bincount(self.dataset.labels[rows], minlength=classes).min() >= thresholds.ENOUGH_IN_CLASS:
                break
        weights = self.dataset.weights_of(rows)
        return self.dataset.labels[rows], chances, np.ones(len(rows)) if weights is None else weights

    def folds(self, rows: Array, count: int) -> list[Fold]:
        """Divide these rows into at most `count` folds, with the splitter that made the parts."""
        return splitting.folds(self.dataset, self.split, rows, count, self.recipe.split_plan(self.dataset))

    @cached_property
    def scope(self) -> str:
        """A phrase for the validation items, such as “90 customers that it has not seen”."""
        return splitting.scope(self.dataset, self.split, Part.VALIDATION)

    def on_rows(self, train: Array, validation: Array) -> "Setup":
        """A setup with the same recipe, but these training and validation rows and refitted features."""
        split = _of_rows(self.split, train, validation)
        return prepare(self.dataset, split, self.recipe.with_settings(self.chosen))

    @property
    def _corrects(self) -> bool:
        wanted = self.settings[REAL_SHARES.name] and REAL_SHARES.applies(self.settings) and len(self.train)
        # A prior that was typed in owes nothing to the weights.
        return (
            bool(wanted) and self.model_class.spec.score_kind.has_probabilities and not self.by_hand[0].prior
        )

    @property
    def _correction(self) -> Array | None:
        if self.saved:
            return self.saved.correction
        return self.examples.cached("correction", self._correction_from_folds) if self._corrects else None

    def _correction_from_folds(self) -> Array:
        held_out = self._held_out("Correcting the probabilities")
        weights = effective_weights(balanced_weights(self.class_counts), *held_out)
        return correction_for(weights, self.model_class.spec.score_kind, self.examples.positive)

    @cached_property
    def _costs(self) -> Array | None:
        return self.recipe.cost_matrix(self.dataset.classes)

    @cached_property
    def _training(self) -> TrainingItems:
        return training_items(self.dataset, self.train.rows, self.recipe)

    @cached_property
    def class_counts(self) -> Array:
        return np.bincount(self.train.y, self.train.weights, len(self.dataset.classes))

    def baseline(self, sample: Sample) -> float:
        """The chosen metric on these items, for a model that knows only the classes' shares."""
        return self.recipe.chosen_metric.baseline(
            sample.y, self.class_counts, self.examples.positive, self._costs, sample.weights
        )


def training_items(dataset: Dataset, rows: Array, recipe: Recipe) -> TrainingItems:
    columns = recipe.used_columns(dataset) if recipe.reads_columns else ()
    return TrainingItems(dataset.items, rows, dataset.labels, dataset.weights, columns)


def prepare(
    dataset: Dataset, split: Split, recipe: Recipe, earlier: Setup | None = None, format_1_rules: bool = False
) -> Setup:
    """Fit the features and build the training examples, reusing what it can from an `earlier` setup."""
    if not dataset.classes:
        raise InputError("There is nothing to learn from yet. Add some labelled items.")
    recipe = recipe.completed(dataset.kind).settled(dataset, split)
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

    labels, chosen = dataset.labels[rows[0]], dict[str, Value]()
    if earlier and same_items and earlier.dataset is dataset and _trains_alike(earlier.recipe, recipe):
        chosen = earlier.chosen
    elif recipe.left_to_folds and len(labels) >= penalty.FEWEST_ITEMS:
        as_measured = Examples(measured.matrices[0], labels, dataset.classes, measured.extractor.measured)
        check_room(MODELS[recipe.model], settings, as_measured, dataset.kind)
        chosen = _chosen_on_folds(dataset, split, recipe, settings)
    settings |= chosen

    input_form = MODELS[recipe.model].input_form(settings)
    if format_1_rules:
        input_form = replace(input_form, keeps_missing=False)
    plain = measured.extractor
    mixed = np.array([group.mixed_units for group in plain.groups])[plain.owners]
    types = plain.measured.types
    numeric = (types == FeatureType.REAL.value) | (types == FeatureType.COUNT.value)
    standardised = mixed & numeric & bool(input_form.comparable and settings["standardize"])
    weights = dataset.weights_of(rows[0])
    conversions, x = fit_conversions(
        measured.matrices[0], labels, plain.measured, input_form, standardised, plain.cells, weights,
        float(settings.get(COLUMN_WEIGHT.name, 1)),
    )  # fmt: skip
    extractor = Extractor(plain.groups, conversions)
    train = Sample(rows[0], x, labels, weights, split.units_of(rows[0]))
    held_out = extractor.convert(measured.matrices[1])
    validation = Sample(
        rows[1], held_out, dataset.labels[rows[1]], dataset.weights_of(rows[1]), split.units_of(rows[1])
    )

    examples = examples_of(train, dataset, extractor.schema, recipe, settings, format_1_rules)
    return Setup(
        dataset, split, recipe, settings, measured, extractor, train, validation, examples, format_1_rules,
        chosen=chosen,
    )  # fmt: skip


def _of_rows(split: Split, train: Array, validation: Array) -> Split:
    parts = np.full(len(split.parts), Part.TEST, np.int8)  # the part that is never read
    parts[train], parts[validation] = Part.TRAIN, Part.VALIDATION
    return frozen.replace(split, parts=parts)


def _trains_alike(one: Recipe, other: Recipe) -> bool:
    """Whether two recipes differ at most in how their model is judged, and how it reaches a verdict."""
    first, second = (frozen.replace(recipe.deciding(), metric="") for recipe in (one, other))
    return first == second


def _chosen_on_folds(dataset: Dataset, split: Split, recipe: Recipe, settings: Settings) -> dict[str, Value]:
    """Choose the settings that the recipe leaves open, by cross-validation within the training part."""
    names, rows = recipe.left_to_folds, split.rows(Part.TRAIN)
    rows = np.sort(np.random.default_rng(0).permutation(rows)[: penalty.MOST_IN_FOLDS])
    plain = recipe.with_settings(dict.fromkeys(names, 1.0) | {CLASS_WEIGHT.name: "none"})
    folds: list[penalty.HeldOutFold] = []
    for train, held_out in splitting.folds(dataset, split, rows, penalty.FOLDS, recipe.split_plan(dataset)):
        own = prepare(dataset, _of_rows(split, train, held_out), plain)
        scored, is_column = own.validation, own.extractor.cells[own.extractor.origins]
        folds.append(penalty.HeldOutFold(own.examples, scored.x, scored.y, scored.weights, is_column))
        if sum(len(fold.y) for fold in folds) >= penalty.ENOUGH_HELD_OUT:
            break
    return penalty.best_on(folds, settings, names) if folds else {}


def examples_of(
    train: Sample,
    dataset: Dataset,
    schema: Schema,
    recipe: Recipe,
    settings: Settings,
    repeated: bool = False,
) -> Examples:
    """Build the examples that a model trains on, with their row, class and taught-item weights.

    With `repeated`, as in format 1, a taught item is repeated instead of being weighted.
    """
    weights = train.weights
    taught = np.zeros(len(train), bool) if dataset.taught is None else dataset.taught[train.rows]
    if TODAY_WEIGHT.name in settings and isinstance(dataset.items, Texts):
        # Of the bundled mail, only today's has its text.
        has_text = np.array([message is not None for message in dataset.items.messages], bool)
        weights = np.where(has_text[train.rows] & ~taught, float(settings[TODAY_WEIGHT.name]), 1.0)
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
        row_weights=train.weights,
        units=train.units,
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
    own = {each.name: settings[each.name] for each in recipe.feature_settings() if each is not COLUMN_WEIGHT}
    columns = dataset.layout.table_columns if recipe.reads_columns else ()
    own |= {
        "columns": recipe.used_columns(dataset),
        "classes": len(dataset.classes),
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
    for group in extractor.groups:
        # An encoder learns nothing from the test items, and a saved file can then score them without it.
        if isinstance(group, Encoded) and group.can_encode:
            group.fill(dataset.items)
    x = side_by_side([group.transform_training(train) for group in extractor.groups])
    return Measurements((train, validation), key, extractor, (x, extractor.measure(validation)))
