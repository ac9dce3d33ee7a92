"""k nearest neighbours: remember every example, and let the closest ones vote."""

from functools import cached_property
from typing import Self

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array, Matrix, dense, replace
from core.base.settings import Setting, Settings, Value
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.examples import Examples
from core.models.model import DataTraits, HandSet, Model, Plan, Terms, Verdicts, own_settings, shares
from core.models.neighbours.search import FEW_FEATURES, Finder, finder, suits_a_tree, unit
from core.models.step import Step, introduction

NEIGHBOURS = Setting(
    "neighbours", "Neighbours", 5, "How many of the closest training examples vote.", 1, 500,
    stops=(1, 2, 3, 4, 5, 7, 9, 11, 15, 21, 31, 51),
)  # fmt: skip
DISTANCE = Setting(
    "distance", "Distance", "euclidean",
    "Euclidean is the straight line; cosine is the angle, whatever the length.",
    choices=("euclidean", "cosine"),
)  # fmt: skip

MOST_EXAMPLES = 100_000


class NearestNeighbours(Model, tag="knn"):
    name = "knn"
    title = "k nearest neighbours"
    help = "Keeps every training example, and lets those closest to the item vote."
    declared = (NEIGHBOURS, DISTANCE)

    x: Matrix
    y: Array
    order: Array
    """Each stored example's position in the training part. The first `step` are remembered so far."""
    classes: int

    def predict(self, x: Matrix) -> Verdicts:
        labels = self.y[self._neighbours(x)]
        rows = np.arange(len(labels))[:, None]
        cells = (labels + rows * self.classes).ravel()
        votes = np.bincount(cells, minlength=len(labels) * self.classes).reshape(-1, self.classes)
        if not self.step:
            return Verdicts(shares(votes), np.zeros(len(labels), int), shares(votes))
        nearest_winner = votes[rows, labels].argmax(axis=1)  # a tied vote goes to the nearer neighbour
        scores = votes / labels.shape[1]
        return Verdicts(scores, labels[rows[:, 0], nearest_winner], scores)

    def learn(self, examples: Examples, until: int) -> Self:
        return replace(self, step=until)

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", comparable=True)

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        by_kind: dict[str, dict[str, Value]] = {"text": {"distance": "cosine"}, "image": {"neighbours": 3}}
        return by_kind.get(traits.kind, {})

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = votes for y / k"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        if len(examples) > MOST_EXAMPLES and len(examples.schema) > FEW_FEATURES:
            raise InputError(
                f"With more than {FEW_FEATURES} features, k nearest neighbours takes at most "
                f"{MOST_EXAMPLES:,} training examples, and there are {len(examples):,}. "
                "Train on a smaller share, or choose another model."
            )
        own, order = own_settings(cls, settings), examples.order()
        x = unit(examples.x[order]) if own["distance"] == "cosine" else examples.x[order]
        return cls(x, examples.y[order], order, len(examples.classes), settings=own)

    def plan(self, examples: Examples) -> Plan:
        cost = 60 if suits_a_tree(self.x, self._cosine) else 20 + len(examples) / (4 * self.classes)
        return Plan(len(examples), examples.noun, per_pass=len(examples), scoring_cost=cost)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        (nearest,), (distances,) = self.nearest(x)
        votes = np.eye(self.classes)[self.y[nearest]]
        base = np.full(self.classes, 0 if self.step else 1 / self.classes)
        names = tuple(f"neighbour {rank + 1}" for rank in range(len(nearest)))
        tally = votes.sum(axis=0)
        tied = self.step and (tally == tally.max()).sum() > 1
        notes = ("The vote is tied, so the nearer neighbour decides.",) if tied else ()
        return Terms(
            "no votes", base, names, votes / max(len(nearest), 1), np.full(len(nearest), -1),
            tuple(distances.tolist()), "vote", votes, base, self.order[nearest], notes,
        )  # fmt: skip

    def narrate(self, examples: Examples, after: Self) -> Step:
        opening = introduction(examples, self.step)
        kept = (f"Nothing is fitted: it is stored, which makes {counted(after.step, 'example')} in memory.",)
        return Step((opening, kept), "d(a, b) = 1 − cos θ" if self._cosine else "d(a, b) = |f(a) − f(b)|")

    @property
    def _cosine(self) -> bool:
        return self.settings["distance"] == "cosine"

    @cached_property
    def _finder(self) -> Finder:
        return finder(self.x if self.step == len(self.y) else self.x[: self.step], self._cosine)

    def _neighbours(self, x: Matrix) -> Array:
        if not self.step:
            return np.zeros((x.shape[0], 0), np.intp)
        return self._finder(unit(x) if self._cosine else x, min(int(self.number("neighbours")), self.step))

    def nearest(self, x: Matrix) -> tuple[Array, Array]:
        """Items × k: the neighbours, nearest first, and their distances."""
        found, items = self._neighbours(x), unit(x) if self._cosine else x
        distances = np.zeros(found.shape)
        for row, own in enumerate(found):
            stored, item = dense(self.x[own]).astype(float), dense(items[row : row + 1])[0]
            distances[row] = 1 - stored @ item if self._cosine else np.linalg.norm(stored - item, axis=1)
        return found, np.maximum(distances, 0)
