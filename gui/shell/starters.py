"""The tabs that can be opened with no file."""

from collections.abc import Callable
from typing import NamedTuple

from core.base.frozen import replace
from core.data.dataset import Dataset
from core.editing import blank
from core.training.recipe import Recipe
from gui.state.choices import Choices

_HOMEWORK = Recipe(textbook=True, split=(100, 0, 0), model="naive-bayes")


class Starter(NamedTuple):
    title: str
    page: str
    recipe: Recipe
    dataset: Callable[[], Dataset] | None = None
    command: str = ""
    """The menu's words for a blank tab."""
    step: int | None = None
    """The step at which the tab pauses when it opens, or None to train at once."""

    def work(self) -> Choices:
        return Choices(self.recipe, self.dataset()).made() if self.dataset else Choices(self.recipe)


EXAMPLES = (
    Starter("Points", "Boundary", Recipe(data="blobs", model="perceptron", plain=True), step=0),
    Starter("Digits", "Try", Recipe(data="handwriting")),
    Starter("Email", "Try", Recipe(data="mail")),
)
PHOTOGRAPHS = Starter(
    "Photographs", "Data", Recipe(split=(100, 0, 0)), blank.blank_photos, "Teach it photographs"
)
BLANKS = (
    Starter("Table", "Data", _HOMEWORK, blank.blank_table, "Type in a problem"),
    Starter("Texts", "Data", _HOMEWORK, blank.blank_texts, "Type in texts"),
    Starter(
        "Sheet of points",
        "Boundary",
        replace(_HOMEWORK, model="perceptron"),
        blank.blank_sheet,
        "Place points on a sheet",
    ),
    Starter("Drawings", "Try", Recipe(split=(100, 0, 0)), blank.blank_drawings, "Teach it my own drawings"),
    PHOTOGRAPHS,
)
