"""Three small, well-known tables."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.data.bundled import TITLES
from core.data.columns import Category
from core.data.dataset import Dataset
from core.data.items import Column, Table

CREDITS = {
    "iris": "Fisher’s iris measurements (doi:10.24432/C56C76), CC BY 4.0, as corrected in scikit-learn. "
    "The columns were renamed.",
    "penguins": "Palmer Station penguins, measured by Gorman, Williams and Fraser and published by Horst, "
    "Hill and Gorman, CC0. The columns were renamed, and the year was left out.",
    "votes": "Votes in the United States House of Representatives in 1984, compiled by Schlimmer "
    "(doi:10.24432/C5C01P), CC BY 4.0. The columns were renamed, and “y” and “n” were spelt out.",
}
_GAPS = ("NA", "?")


def build(sources: Path) -> dict[str, Dataset]:
    return {
        "iris": _iris(sources / "iris.csv"),
        "penguins": _penguins(sources / "penguins.csv"),
        "votes": _votes(sources / "weka" / "vote.arff"),
    }


def _iris(path: Path) -> Dataset:
    (_, _, *species), *rows = csv.reader(path.read_text().splitlines())
    names = [f"{part} {size} (cm)" for part in ("sepal", "petal") for size in ("length", "width")]
    return _dataset("iris", [*names, "species"], [[*row[:4], species[int(row[4])]] for row in rows])


def _penguins(path: Path) -> Dataset:
    names = {
        "bill_length_mm": "bill length (mm)",
        "bill_depth_mm": "bill depth (mm)",
        "flipper_length_mm": "flipper length (mm)",
        "body_mass_g": "body mass (g)",
        "island": "island",
        "sex": "sex",
        "species": "species",
    }
    rows = [[row[name] for name in names] for row in csv.DictReader(path.read_text().splitlines())]
    return _dataset("penguins", list(names.values()), rows)


def _votes(path: Path) -> Dataset:
    head, _, data = path.read_text().partition("@data")
    bills = [name.replace("-", " ") for name in re.findall(r"^@attribute '(.+?)'", head, re.MULTILINE)[:-1]]
    rows = csv.reader((line for line in data.splitlines() if line and line[0] != "%"), quotechar="'")
    spelt = {"y": "yes", "n": "no"}
    return _dataset("votes", [*bills, "party"], [[spelt.get(cell, cell) for cell in row] for row in rows])


def _dataset(name: str, header: list[str], rows: list[list[str]]) -> Dataset:
    """The label comes last."""
    *columns, labels = zip(*rows, strict=True)
    table = Table(tuple(map(_column, header, columns)))
    return Dataset.of(TITLES[name], table, labels, label=header[-1], credit=CREDITS[name])


def _column(name: str, cells: Sequence[str]) -> Column:
    if cells[0][0].isdigit():
        return Column(name, np.array([np.nan if cell in _GAPS else float(cell) for cell in cells]))
    categories = tuple(sorted(set(cells).difference(_GAPS)))
    codes = [np.nan if cell in _GAPS else categories.index(cell) for cell in cells]
    return Column(name, np.array(codes, float), Category(categories))
