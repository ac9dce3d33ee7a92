"""A trained experiment: what is saved, and what the commands work on."""

import dataclasses
import math
from contextlib import suppress
from typing import Any

import numpy as np

from core.base.display import Displayable
from core.base.errors import InputError
from core.base.frozen import Frozen, replace
from core.data.bundled import TITLES, load_bundled
from core.data.dataset import Dataset
from core.data.generated import GENERATORS
from core.data.items import Items, Kind
from core.data.seal import Seal
from core.data.split import Part, Split
from core.features.encoded import Encoded
from core.models.k_means import Start
from core.models.model import Model
from core.splitting.parts import split
from core.training.assignment import Assignment
from core.training.classifier import FittedClassifier
from core.training.exercise import Exercise
from core.training.preparation import Setup, prepare, training_items
from core.training.recipe import Recipe
from core.training.stop import Stop
from core.training.timeline import fit

BUILT_IN = {name: generator.title for name, generator in GENERATORS.items()} | TITLES
BUILT_IN_KINDS: dict[str, Kind] = dict.fromkeys(BUILT_IN, "table")
BUILT_IN_KINDS |= {"mnist": "image", "handwriting": "image", "spam": "text", "mail": "text"}


class Experiment(Frozen, Displayable):
    """A trained model together with its data, its split and the recipe that made it.

    Get one from `train` or `open_saved`. Programs may read `dataset`, `note`, and `exported`, which is true
    of a model that was saved without its items.

    >>> len(iris.dataset), iris.exported
    (150, False)
    """

    dataset: Dataset
    split: Split
    recipe: Recipe
    """The recipe with every setting written out, so that no later change of a default can alter it."""
    classifier: FittedClassifier
    """The finished model with its preprocessing, or the one at the step that the user chose."""
    note: str = ""
    seal: Seal = Seal()
    page: str = ""
    probe: Items | None = None
    """The input on the Try page."""
    trained_on: tuple[int, ...] | None = None
    """The number of training items in each class. Set only in an exported model, which has no items."""
    pending: Recipe | None = None
    """The user's recipe, if it had no model when this was saved. The baseline then stands in for it."""
    new_row: dict[int, str] = {}
    """The cells typed so far, by column, of a new item that has no class yet."""
    format_1_rules: bool = False
    """Whether it was trained by the release that wrote format 1, whose rules its replay must follow."""
    stops: tuple[Stop, ...] = ()
    """The stops of a lesson, if it is one. `note` is then the present stop's."""
    stop: int = 0
    exercise: Exercise | None = None
    beside: Recipe | None = None
    """The recipe of a second model, which the Boundary page shows for comparison."""
    k_means: Start | None = None
    """How the Boundary page starts k-means, if the user has chosen."""
    trained_weights: tuple[float, ...] | None = None
    """Each class's total training weight. Set only in an exported model that learnt from weights."""
    assignment: Assignment | None = None
    """Set if the stops are the questions of an assignment."""

    def __repr__(self) -> str:
        """Only the title, since a notebook keeps this text, and the fields hold the test part."""
        return f"<Experiment: {self.title}>"

    @property
    def title(self) -> str:
        return f"{self.classifier.model.spec.title} on {self.dataset.name}"

    @property
    def exported(self) -> bool:
        return self.trained_on is not None

    @property
    def training_counts(self) -> tuple[int, ...]:
        labels = self.dataset.labels[self.split.rows(Part.TRAIN)]
        return self.trained_on or tuple(np.bincount(labels, minlength=len(self.dataset.classes)).tolist())

    @property
    def class_totals(self) -> tuple[float, ...]:
        """The number of training items in each class, where each counts by its weight."""
        dataset, rows = self.dataset, self.split.rows(Part.TRAIN)
        if dataset.weights is None:
            return self.trained_weights or self.training_counts
        return tuple(np.bincount(dataset.labels[rows], dataset.weights[rows], len(dataset.classes)).tolist())

    @classmethod
    def of(cls, setup: Setup, model: Model) -> "Experiment":
        recipe, classifier = setup.recipe.with_settings(setup.settings), setup.classifier(model)
        return cls(setup.dataset, setup.split, recipe, classifier, format_1_rules=setup.format_1_rules)

    def judged_by(self, metric: str | None) -> "Experiment":
        """A copy that is evaluated by the named metric, or by its own if that is None."""
        recipe = replace(self.recipe, metric=metric or self.recipe.metric)
        return replace(self, recipe=recipe.completed(self.dataset.kind))

    def with_training_items(self) -> "Experiment":
        """Link the classifier of a freshly opened file to its training items, which explanations need."""
        training = training_items(self.dataset, self.split.rows(Part.TRAIN), self.recipe)
        return replace(self, classifier=replace(self.classifier, training=training, typical=None))

    def encode_the_rest(self, most: float = math.inf) -> None:
        """Compute the vectors of the unlabelled items and the probe, so that a saved file holds them too.

        Nothing is done if the encoder cannot be used, or if more than `most` items would need it.
        """
        rest: list[Any] = [items for items in (self.probe, self.dataset.unlabelled.items) if items]
        for group in self.classifier.extractor.groups:
            for items in rest:
                if isinstance(group, Encoded) and len(items.vectors.missing(group.encoder)) <= most:
                    with suppress(InputError):
                        group.fill(items)

    def setup(self) -> Setup:
        """Rebuild the training setup from which this experiment's model can be replayed."""
        setup = prepare(self.dataset, self.split, self.recipe, format_1_rules=self.format_1_rules)
        return dataclasses.replace(setup, saved=self.classifier)


def built_in(recipe: Recipe) -> Dataset:
    if recipe.data not in GENERATORS:
        return load_bundled(recipe.data)
    settings = {s.name: s.check(recipe.settings.get(s.name, s.default)) for s in recipe.data_settings()}
    return GENERATORS[recipe.data].make(settings, recipe.seed)


def set_up(dataset: Dataset, recipe: Recipe) -> Setup:
    if dataset.bundled:  # `mail` has defaults of its own, which go by its name
        recipe = replace(recipe, bundled=True, data="mail" if dataset.name == TITLES["mail"] else recipe.data)
    recipe = recipe.completed(dataset.kind)
    recipe.check_classes(dataset.classes)
    group, time = (name and dataset.column_named(name) for name in (recipe.group, recipe.time))
    recipe = replace(recipe, group=group, time=time)
    return prepare(dataset, split(dataset, recipe.split_plan(dataset)), recipe)


def train(dataset: Dataset, recipe: Recipe | None = None) -> Experiment:
    setup = set_up(dataset, recipe or Recipe())
    return Experiment.of(setup, fit(setup))
