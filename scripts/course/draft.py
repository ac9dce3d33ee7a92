"""What a lesson is made from."""

import re
from collections.abc import Sequence
from inspect import cleandoc
from typing import Any

import numpy as np

from core.base.frozen import replace
from core.base.settings import Value
from core.data.bundled import load_bundled
from core.data.columns import Category, Number
from core.data.dataset import NO_CLASS, Dataset
from core.data.items import Column, Items, Message, Table, Texts
from core.features.text.counting import measure
from core.training.exercise import Exercise
from core.training.experiment import Experiment, built_in, set_up
from core.training.recipe import Recipe
from core.training.stop import Stop, View
from core.training.timeline import fit
from scripts.course.pictures import Picture, svg

NO_STRIP: View = {"strip": False}
PREDICT, REMEMBER = "### Predict, then try", "### Remember"
_UNBROKEN = re.compile(r"\[[^]]{,16}\]|\([^()]{,16}\)|\b\w = (?=[−\d[])(?!\d\*\*)")
"""Vectors, short brackets and “k = 1”, inside which a line should not break. A label stays as it is."""


def _paragraphs(text: str) -> list[str]:
    lines = (" ".join(paragraph.split()) for paragraph in cleandoc(text).split("\n\n"))
    return [_UNBROKEN.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), line) for line in lines]


class Draft:
    """A lesson being written. Each stop is like the one before it, except for what it changes.

    In a note, *italics* mark a new term, and **bold** is kept for the label of a control.
    """

    def __init__(self, title: str, recipe: Recipe, data: Dataset | None = None, **state: Any) -> None:
        self.title, self.stops = title, list[Stop]()
        self._last = Stop(recipe=recipe, data=data, **state)

    def stop(
        self, heading: str, text: str, model: str = "", settings: dict | None = None, **state: Any
    ) -> "Draft":
        recipe = state.pop("recipe", self._last.recipe)
        recipe = (recipe.changed(model=model) if model else recipe).with_settings(settings or {})
        recipe = recipe if recipe.is_textbook_work else replace(recipe, bundled=True)
        note = "\n".join((f"## {heading}", *_paragraphs(text)))
        self._last = replace(self._last, note=note, recipe=recipe, **state)
        self.stops.append(self._last)
        return self

    def exercise(self, text: str, asks: str, item: Items | None = None, **state: Any) -> "Draft":
        step = state.get("step", self._last.step)
        exercise = Exercise(asks=asks, item=item, step=step, k_means=state.get("k_means"))
        text += " Work it out on paper, type your answer, and press **Check**."
        return self.stop("Your turn", text, exercise=exercise, page="Try", view={}, probe=item, **state)

    def predict(self, text: str) -> "Draft":
        """End the last stop on a question and something to do. The next stop gives the outcome."""
        return self._add_to_note(PREDICT, *_paragraphs(text))

    def remember(self, *points: str) -> "Draft":
        return self._add_to_note(REMEMBER, *(f"- {point}" for point in points))

    def _add_to_note(self, *lines: str) -> "Draft":
        self.stops[-1] = replace(self._last, note="\n".join((self.stops[-1].note, *lines)))
        return self

    def picture(self, draw: Picture) -> "Draft":
        """Make the lesson's picture from the last stop."""
        self._picture = draw, self._last
        return self

    def svg(self) -> str:
        draw, stop = self._picture
        return svg(draw(at_stop(stop)))

    def experiment(self) -> Experiment:
        """The file opens at its first stop, whose data it holds in any case."""
        opening = at_stop(self.stops[0])
        first = self.stops[0] if opening.k_means else replace(self.stops[0], data=opening.dataset)
        return replace(opening, stops=(first, *self.stops[1:]))


def at_stop(stop: Stop) -> Experiment:
    dataset = built_in(stop.recipe) if stop.dataset is None else stop.dataset
    # An experiment needs a class, and opening it drops this blank one.
    setup = set_up(dataset if dataset.classes else dataset.with_classes([NO_CLASS]), stop.recipe)
    kept = {name: getattr(stop, name) for name in ("note", "page", "probe", "exercise", "beside", "k_means")}
    return replace(Experiment.of(setup, fit(setup, stop.step)), **kept)


def homework(model: str, settings: dict[str, Value] | None = None, **more: Any) -> Recipe:
    return Recipe(model=model, settings=settings or {}, split=(100, 0, 0), textbook=True, **more)


def table(
    name: str, header: Sequence[str], rows: Sequence[Sequence[float | str]], credit: str = ""
) -> Dataset:
    """The last cell of each row is its class."""
    *columns, labels = zip(*rows, strict=True)
    items = Table(tuple(_column(title, cells) for title, cells in zip(header, columns, strict=True)))
    return Dataset.of(name, items, [str(label) for label in labels], credit=credit)


def row(cells: dict[str, float | str | None]) -> Table:
    return Table(tuple(_column(name, [cell]) for name, cell in cells.items()))


def _column(name: str, cells: Sequence[float | str | None]) -> Column:
    if cells[0] is None:
        return Column(name, np.array([np.nan]), Category())
    if not isinstance(cells[0], str):
        return Column(name, np.array(cells, float))
    categories = tuple(sorted(map(str, set(cells))))
    return Column(
        name, np.array([categories.index(str(cell)) for cell in cells], float), Category(categories)
    )


def no_rows(name: str, classes: Sequence[str], columns: dict[str, tuple[str, ...] | None]) -> Dataset:
    """Each column's values, or None for a number."""
    items = Table(
        tuple(
            Column(title, np.zeros(0), Number() if own is None else Category(own, declared=True))
            for title, own in columns.items()
        )
    )
    return Dataset.of(name, items, []).with_classes(classes)


def yes_or_no(spam: float, safe: float) -> dict[str, dict[str, float]]:
    return {
        "yes": {"spam": spam, "safe": safe},
        "no": {"spam": round(1 - spam, 9), "safe": round(1 - safe, 9)},
    }


def text(body: str) -> Texts:
    return measure([Message(body)])


def texts(
    name: str, labelled: Sequence[tuple[str, str]], classes: Sequence[str] = (), credit: str = ""
) -> Dataset:
    items = measure([Message(body) for body, _ in labelled])
    return Dataset.of(name, items, [label for _, label in labelled], credit=credit).with_classes(classes)


def excerpt(bundled: str, name: str, sizes: dict[str, int]) -> Dataset:
    """So many items of each class, none from a standard test part, with the set's credit."""
    whole, random = load_bundled(bundled), np.random.default_rng(0)
    free = np.ones(len(whole), bool) if whole.standard_test is None else ~whole.standard_test
    chosen = [
        random.choice(
            np.flatnonzero(free & (whole.labels == whole.classes.index(label))), size, replace=False
        )
        for label, size in sizes.items()
    ]
    part = replace(whole.take(random.permutation(np.concatenate(chosen))), name=name, standard_test=None)
    if not isinstance(items := part.items, Texts):
        return part
    used = np.unique(items.counts.indices)
    vocabulary = tuple(items.vocabulary[j] for j in used)
    return replace(part, items=replace(items, vocabulary=vocabulary, counts=items.counts[:, used]))
