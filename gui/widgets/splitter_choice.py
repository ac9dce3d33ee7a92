"""The box that chooses how items are kept apart, in the import preview and in the recipe."""

from core.data.dataset import Dataset
from core.splitting.parts import AUTO
from core.splitting.splitters import SPLITTERS
from core.training.recipe import Recipe
from gui.widgets.controls import Choice

_MOST_COLUMNS = 60


class SplitterChoice(Choice):
    """A combo box of ways to split.

    Its keys are (splitter kind, column), as `Recipe.splitting` takes them.
    """

    def __init__(self) -> None:
        super().__init__(
            "Keep apart", "Which items the model is scored on: any, unseen groups, or the latest."
        )
        self.setObjectName("splitter")

    def show_recipe(self, dataset: Dataset, recipe: Recipe) -> None:
        """List the ways to split this dataset, the suggested ones first, and select the recipe's."""
        plan = recipe.split_plan(dataset)
        current = plan.kind, plan.column or dataset.column_for(plan.kind)
        suggested = [(kind, dataset.column_for(kind)) for kind in SPLITTERS]
        keys = [(kind, column) for kind, column in suggested if column or not SPLITTERS[kind].needs_column]
        for kind, splitter in SPLITTERS.items():
            keys += [(kind, column) for column in splitter.suitable_columns(dataset)[:_MOST_COLUMNS]]
        automatic = "Automatic" + f": by {keys[0][1]}" * bool(keys[0][1] and not plan.textbook)
        titles = {(AUTO, ""): automatic} | {key: _title(*key) for key in [*keys, current] if key[0] != AUTO}
        self.offer(list(titles.items()), current)

    def applied_to(self, recipe: Recipe) -> Recipe:
        key = self.key()
        return recipe.splitting(*key) if isinstance(key, tuple) else recipe


def _title(kind: str, column: str) -> str:
    return SPLITTERS[kind].title.capitalize() + f": {column}" * bool(column)
