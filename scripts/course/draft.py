"""What a lesson is made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any

import numpy as np

from core.base.frozen import replace
from core.base.settings import Value
from core.data.bundled import load_bundled
from core.data.dataset import Dataset
from core.data.items import Column, Items, Message, Table, Texts
from core.features.text.counting import measure
from core.training.experiment import Experiment, built_in, set_up
from core.training.recipe import Recipe
from core.training.timeline import fit


@dataclass(frozen=True)
class Draft:
    title: str
    note: str
    recipe: Recipe
    dataset: Dataset | None = None
    """None for the generated set that the recipe names."""
    page: str = "Try"
    probe: Items | None = None
    step: int | None = None

    def experiment(self) -> Experiment:
        setup = set_up(built_in(self.recipe) if self.dataset is None else self.dataset, self.recipe)
        note = "\n".join(" ".join(paragraph.split()) for paragraph in cleandoc(self.note).split("\n\n"))
        return replace(
            Experiment.of(setup, fit(setup, self.step)), note=note, page=self.page, probe=self.probe
        )


def homework(model: str, settings: dict[str, Value] | None = None, **more: Any) -> Recipe:
    return Recipe(
        model=model, settings=settings or {}, split=(100, 0, 0), textbook=True, homework=True, **more
    )


def table(name: str, header: Sequence[str], rows: Sequence[Sequence[float | str]]) -> Dataset:
    """The last cell of each row is its class."""
    *columns, labels = zip(*rows, strict=True)
    items = Table(tuple(_column(title, cells) for title, cells in zip(header, columns, strict=True)))
    return Dataset.of(name, items, [str(label) for label in labels])


def row(cells: dict[str, float | str]) -> Table:
    return Table(tuple(_column(name, [cell]) for name, cell in cells.items()))


def _column(name: str, cells: Sequence[float | str]) -> Column:
    if not isinstance(cells[0], str):
        return Column(name, np.array(cells, float))
    categories = tuple(sorted(map(str, set(cells))))
    return Column(name, np.array([categories.index(str(cell)) for cell in cells], float), categories)


def no_rows(name: str, classes: Sequence[str], columns: dict[str, tuple[str, ...] | None]) -> Dataset:
    """Each column's values, or None for a number."""
    items = Table(tuple(Column(title, np.zeros(0), own, own is not None) for title, own in columns.items()))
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
