"""Every verdict of a file, as a list that can be filtered and sorted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array
from core.data.numbers import is_missing, parse_number
from core.evaluation.ranking import top_rows
from core.files.predictions import PredictionBlock, Predictions

VERDICT, FIGURE, REASONS, CELLS = range(4)
"""Indices of the list's columns. The input's own follow from `CELLS` on."""


class Wanted(NamedTuple):
    verdict: str = ""
    below: float = 0
    """List only the items whose likeliest class has a lower probability than this. 0 lists all."""
    containing: str = ""
    column: int = -1
    falling: bool = False
    top: int = 0
    """List only this many items, those likeliest to be positive. 0 lists all."""


class VerdictList(NamedTuple):
    predictions: Predictions
    labels: Array
    figures: Array
    """Each item's probability, or else score: of the positive class of two, or else of its verdict."""
    sureness: Array
    leads: Array

    @classmethod
    def of(cls, predictions: Predictions) -> "VerdictList":
        classifier = predictions.classifier
        positive = classifier.positive if len(classifier.classes) == 2 else None
        parts = [
            (
                each.verdicts.labels,
                each.figures[np.arange(len(each)), each.verdicts.labels if positive is None else positive],
                each.sureness,
                each.leads,
            )
            for each in predictions.blocks()
        ]
        return cls(predictions, *map(np.concatenate, zip(*parts, strict=True)))

    @property
    def positive(self) -> str:
        """The name of the positive class, or "" unless there are two classes."""
        classifier = self.predictions.classifier
        return classifier.classes[classifier.positive] if len(classifier.classes) == 2 else ""

    def rows(self, wanted: Wanted) -> Array:
        columns = list(self.predictions.inputs.columns.values())
        kept = self.sureness < wanted.below if wanted.below else np.ones(len(self.labels), bool)
        if wanted.verdict:
            kept &= self.labels == self.predictions.classifier.classes.index(wanted.verdict)
        if sought := wanted.containing.casefold():
            kept &= [sought in "\n".join(cells).casefold() for cells in zip(*columns, strict=True)] or False
        rows = np.flatnonzero(kept)
        if wanted.top:
            rows = rows[top_rows(self.predictions.classifier.classes, self.leads[rows], wanted.top)]
        if wanted.column in (VERDICT, FIGURE):
            figures = self.leads if self.positive else self.figures  # probabilities near 1 round to ties
            keys = (self.labels if wanted.column == VERDICT else figures)[rows]
        elif wanted.column >= CELLS:
            keys = _keys([columns[wanted.column - CELLS][row] for row in rows.tolist()])
        else:
            return rows
        return np.asarray(rows[np.argsort(-keys if wanted.falling else keys, kind="stable")])

    def reasons(self, rows: Array) -> dict[int, str]:
        classifier, items = self.predictions.classifier, self.predictions.inputs.items.take(rows)
        block = PredictionBlock(classifier, items, classifier.predict(items))
        return dict(zip(rows.tolist(), map("; ".join, block.reasons()), strict=True))


def _keys(cells: Sequence[str]) -> Array:
    """Sort keys for cells: their values if all are numbers, with missing last, or else alphabetical ranks."""
    values = {cell: np.nan if is_missing(cell) else parse_number(cell) for cell in set(cells)}
    if None in values.values():
        values = {cell: place for place, cell in enumerate(sorted(values, key=str.casefold))}
    return np.array([values[cell] for cell in cells], float)
