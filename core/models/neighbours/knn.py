"""k nearest neighbours: remember every example, and let the closest ones vote."""

from functools import cached_property
from typing import Self

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array, Matrix, are_positions, dense, replace
from core.base.settings import Setting, Settings, Value
from core.data.items import KINDS, Kind
from core.features.group import Schema
from core.models.examples import Examples
from core.models.expression import Quantity
from core.models.model import Model, Plan
from core.models.neighbours.search import DISTANCES, FEW_FEATURES, Finder, finder, suits_kd_tree, unit_length
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.spec import DataTraits, Shortlist, Spec
from core.models.step import APPENDED, Step, Update, example_pictures, introduction
from core.models.terms import NeighbourStyle, Terms


def vote(stored: Array, labels: Array, item: Array, k: int, classes: int) -> Array:
    """Each class's share of the k stored examples nearest to the item. `finder` is the fast form of this."""
    distances = np.sqrt(((stored - item) ** 2).sum(axis=1))
    nearest = np.argsort(distances, kind="stable")[:k]
    return np.bincount(labels[nearest], minlength=classes) / len(nearest)


NEIGHBOURS = Setting(
    "neighbours", "Neighbours", 5, "How many of the closest training examples vote.", 1, 500,
    stops=(1, 2, 3, 4, 5, 7, 9, 11, 15, 21, 31, 51),
)  # fmt: skip
DISTANCE = Setting(
    "distance", "Distance", "euclidean",
    "Euclidean is the straight line, Manhattan the sum of the differences, and cosine the angle.",
    choices=("euclidean", "manhattan", "cosine"),
)  # fmt: skip

MOST_EXAMPLES = 100_000


def _suggest(traits: DataTraits) -> dict[str, Value]:
    by_kind: dict[str, dict[str, Value]] = {"text": {"distance": "cosine"}, "image": {"neighbours": 3}}
    return by_kind.get(traits.kind, {})


def _shortlist(kind: Kind, rows: int) -> Shortlist:
    if kind == "image":
        return Shortlist([("strokes", {}), ("pixels", {"neighbours": 1})], rank=1)
    ks = (5, 15, 1) if kind == "table" else (5, 15)
    return Shortlist([(KINDS[kind].vector_features, {"neighbours": k}) for k in ks], rank=5)


class NearestNeighbours(Model, tag="knn"):
    """k nearest neighbours. A training step stores one more example.

    Cover and Hart (1967), “Nearest neighbor pattern classification”.
    """

    spec = Spec(
        name="knn",
        title="k nearest neighbours",
        help="Keeps every training example, and lets those closest to the item vote.",
        score_kind=ScoreKind.SHARE,
        settings=(NEIGHBOURS, DISTANCE),
        suggest=_suggest,
        shortlist=_shortlist,
    )

    x: Matrix
    y: Array
    order: Array
    """Each row's index among the training examples. Only the first `step` rows count as stored."""
    classes: int
    weights: Array | None = None
    """The weight of each stored example's vote, or None if all count once."""

    def predict(self, x: Matrix) -> Verdicts:
        nearest = self.neighbours(x)
        labels, rows = self.y[nearest], np.arange(len(nearest))[:, None]
        cells, weights = (labels + rows * self.classes).ravel(), self.votes(nearest).ravel()
        votes = np.bincount(cells, weights, len(labels) * self.classes).reshape(-1, self.classes)
        if not self.step:
            return self.verdicts(shares(votes))
        nearest_winner = votes[rows, labels].argmax(axis=1)  # a tied vote goes to the nearer neighbour
        return self.verdicts(shares(votes), labels[rows[:, 0], nearest_winner])

    def votes(self, nearest: Array) -> Array:
        """The weight of the vote of each stored example at these indices."""
        return np.ones(nearest.shape) if self.weights is None else self.weights[nearest]

    def learn(self, examples: Examples, until: int) -> Self:
        return replace(self, step=until)

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        if len(examples) > MOST_EXAMPLES and len(examples.schema) > FEW_FEATURES:
            raise InputError(
                f"With more than {FEW_FEATURES} features, k nearest neighbours takes at most "
                f"{MOST_EXAMPLES:,} training examples, and there are {len(examples):,}. "
                "Train on a smaller share, or choose another model."
            )
        order, common = examples.order(), cls.base_fields(examples, settings)
        x = (
            unit_length(examples.x[order])
            if common["settings"]["distance"] == "cosine"
            else examples.x[order]
        )
        return cls(x, examples.y[order], order, len(examples.classes), examples.weights_of(order), **common)

    def next_examples(self, examples: Examples) -> Array:
        return examples.batch(self.step)

    def rewound(self, step: int) -> Self:
        return replace(self, step=step)

    def plan(self, examples: Examples) -> Plan:
        cost = 60 if suits_kd_tree(self.x, self._cosine) else 20 + len(examples) / (4 * self.classes)
        return Plan(len(examples), examples.noun, per_pass=len(examples), scoring_cost=cost)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        (nearest,), (distances,) = self.nearest(x)
        labels, weights = self.y[nearest], self.votes(nearest)
        votes = (labels[:, None] == np.arange(self.classes)) * weights[:, None]
        tally = votes.sum(axis=0)
        notes = {
            "The vote is tied, so the nearer neighbour decides.": self.step
            and (tally == tally.max()).sum() > 1,
            "Each neighbour’s vote counts by its weight.": (weights != 1).any(),
        }
        return Terms(
            style=NeighbourStyle(),
            base_name="" if self.step else "no votes",
            base=np.full(self.classes, 0 if self.step else 1 / self.classes),
            names=tuple(f"neighbour {rank + 1}" for rank in range(len(nearest))),
            values=tuple(distances.tolist()),
            scores=votes / (weights.sum() or 1),
            features=np.full(len(nearest), -1),
            examples=self.order[nearest],
            example_labels=labels,
            notes=tuple(note for note, holds in notes.items() if holds),
        )

    def parameters(self) -> dict[str, Array]:
        return {"examples": dense(self.x[: self.step])}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        example, stored = self.next_examples(examples), dense(self.x[self.step : self.step + 1])[0]
        f = Quantity("f(x)", dense(examples.x[example])[0], "features")
        length = Quantity("L", float(np.linalg.norm(f.value)), "length", meaning="which the cosine ignores")
        rule = f / length if self._cosine and length.value else f
        memory = Quantity("m", 0 * stored, "memory", entry_name=examples.schema.names.__getitem__)
        kept = f"Nothing is fitted: it is stored, which makes {counted(after.step, 'example')} in memory."
        return Step(
            sentences=(introduction(examples, self.step), (kept,)),
            updates=(Update("examples", APPENDED, memory, rule, stored),),
            pictures=lambda: example_pictures(examples, example, "stored as "),
        )

    def without_training_state(self) -> Self:
        kept = slice(self.step)
        weights = None if self.weights is None else self.weights[kept]
        return replace(self, x=self.x[kept], y=self.y[kept], order=self.order[kept], weights=weights)

    def reveals(self, noun: str) -> list[str]:
        return [
            f"The features and class of {counted(self.step, 'training ' + noun)}: "
            "k nearest neighbours needs its examples. Choose another model to keep them private."
        ]

    def is_sound(self, features: int, classes: int) -> bool:
        rows = self.x.shape[0]
        weighed = self.weights is None or self.weights.shape == (rows,)
        return are_positions(self.y, rows, classes) and len(self.order) == rows and weighed

    @property
    def _distance(self) -> str:
        return str(self.settings["distance"])

    @property
    def _cosine(self) -> bool:
        return self._distance == "cosine"

    @cached_property
    def _finder(self) -> Finder:
        return finder(self.x if self.step == len(self.y) else self.x[: self.step], self._distance)

    def normalised(self, x: Matrix) -> Matrix:
        """Items as the distance reads them: at unit length for the cosine, and otherwise unchanged."""
        return unit_length(x) if self._cosine else x

    def neighbours(self, x: Matrix) -> Array:
        """Indices of each item's nearest stored examples, nearest first, as items × k."""
        if not self.step:
            return np.zeros((x.shape[0], 0), np.intp)
        return self._finder(self.normalised(x), min(int(self.number("neighbours")), self.step))

    def nearest(self, x: Matrix) -> tuple[Array, Array]:
        """The result of `neighbours`, and the distance to each of them."""
        found, items = self.neighbours(x), self.normalised(x)
        distances = np.zeros(found.shape)
        for row, indices in enumerate(found):
            stored, item = dense(self.x[indices]).astype(float), dense(items[row : row + 1])[0]
            distances[row] = DISTANCES[self._distance](stored, item)
        return found, np.maximum(distances, 0)
