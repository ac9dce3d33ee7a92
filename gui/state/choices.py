"""What the user has decided in one tab: the part of its state that undo brings back."""

from dataclasses import dataclass, replace

from core.base import frozen
from core.data.dataset import NO_CLASS, Dataset
from core.data.items import Kind
from core.data.split import Split
from core.splitting.parts import placed, split
from core.training.experiment import BUILT_IN_KINDS, Experiment, built_in
from core.training.preparation import Setup, prepare
from core.training.recipe import Recipe
from core.training.stop import Stop


@dataclass(frozen=True, eq=False)
class Choices:
    """A tab's recipe, dataset and split. A dataset or split of None is yet to be made from the recipe."""

    recipe: Recipe
    dataset: Dataset | None = None
    split: Split | None = None
    edited: bool = False
    """Whether the items differ from those that the recipe would load or generate."""
    opened: bool = False
    """Whether the items came from a saved file. A new seed then splits them anew, and generates no others."""
    format_1_rules: bool = False
    """Whether to train by the rules of file format 1, as when the file was saved."""

    @classmethod
    def of(cls, saved: Experiment) -> "Choices":
        recipe, dataset = saved.pending or saved.recipe, saved.dataset
        if dataset.classes == (NO_CLASS,):
            dataset = dataset.reclassed({})
        edited = not saved.exported and _edited(dataset, recipe)
        return cls(recipe, dataset, saved.split, edited, opened=True, format_1_rules=saved.format_1_rules)

    @classmethod
    def at(cls, stop: Stop) -> "Choices":
        if stop.dataset is None:
            return cls(stop.recipe)
        edited = stop.data is not stop.as_written().data or _edited(stop.dataset, stop.recipe)
        return cls(stop.recipe, stop.dataset, stop.split, edited, opened=True)

    @property
    def kind(self) -> Kind:
        return BUILT_IN_KINDS[self.recipe.data] if self.dataset is None else self.dataset.kind

    @property
    def own(self) -> bool:
        """Whether the items are the user's own or edited, so that the recipe could not make them again."""
        return self.edited or not self.recipe.data

    @property
    def data(self) -> tuple[Dataset, Split]:
        """The dataset and its split. Both must exist already, as they do after `made`."""
        assert self.dataset is not None and self.split
        return self.dataset, self.split

    def made(self) -> "Choices":
        dataset = built_in(self.recipe) if self.dataset is None else self.dataset
        plan = self.recipe.split_plan(dataset)
        parts = placed(dataset, self.split, plan) if self.split else split(dataset, plan)
        return replace(self, dataset=dataset.identified(), split=parts)

    def setup(self, earlier: Setup | None) -> Setup:
        """Prepare the data for training, reusing what it can from an earlier setup."""
        return prepare(*self.made().data, self.recipe, earlier, self.format_1_rules)

    def under(self, recipe: Recipe) -> "Choices":
        """Return these choices with another recipe, dropping the dataset or split if that changes them."""
        old = self.recipe
        generator = [setting.name for setting in recipe.data_settings() if not self.edited]
        reshaped = any(recipe.settings.get(name) != old.settings.get(name) for name in generator)
        reseeded = recipe.seed != old.seed
        if reshaped or (generator and reseeded and not self.opened):
            return Choices(recipe)
        resplit = not recipe.splits_like(old)
        return replace(self, recipe=recipe, split=None if resplit else self.split, format_1_rules=False)

    def worth_watching(self, recipe: Recipe) -> bool:
        """Whether a change to `recipe` should play its run from the start, and not jump to the end."""
        if recipe.model != self.recipe.model:
            return True
        same_run = frozen.replace(recipe.deciding(), metric=self.recipe.metric) == self.recipe.deciding()
        return not same_run and self.dataset is not None and self.dataset.noun != "point"


def _edited(dataset: Dataset, recipe: Recipe) -> bool:
    return bool(recipe.data_settings()) and _contents(dataset) != _contents(built_in(recipe))


def _contents(dataset: Dataset) -> object:
    return dataset.items.fingerprints.tobytes(), dataset.labels.tobytes(), dataset.classes, dataset.layout
