"""The tabs that can be opened with no file."""

from collections.abc import Callable
from typing import NamedTuple

from core.data import blank
from core.data.dataset import Dataset
from core.frozen import replace
from core.recipe import Recipe
from gui.work import Work

_HOMEWORK = Recipe(textbook=True, split=(100, 0, 0), model="naive-bayes")


class Starter(NamedTuple):
    title: str
    page: str
    recipe: Recipe
    dataset: Callable[[], Dataset] | None = None

    def work(self) -> Work:
        return Work(self.recipe, self.dataset()).made() if self.dataset else Work(self.recipe)


EXAMPLES = (
    Starter("Points", "Boundary", Recipe(data="blobs", model="perceptron")),
    Starter("Digits", "Try", Recipe(data="handwriting")),
    Starter("Email", "Try", Recipe(data="spam")),
)
BLANKS = (
    Starter("Table", "Data", _HOMEWORK, blank.blank_table),
    Starter("Texts", "Data", _HOMEWORK, blank.blank_texts),
    Starter("Sheet of points", "Boundary", replace(_HOMEWORK, model="perceptron"), blank.blank_sheet),
    Starter("Drawings", "Try", Recipe(split=(100, 0, 0)), blank.blank_drawings),
)
