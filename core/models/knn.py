"""k nearest neighbours: remember every example, and let the closest ones vote."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from core.errors import InputError
from core.features.forms import Need
from core.features.group import Schema
from core.frozen import Array, Matrix, dense, replace
from core.models.examples import Examples
from core.models.model import Given, Model, Plan, Situation, Terms, Verdicts, own_settings, shares
from core.models.story import ClassName, Story
from core.progress import report
from core.settings import Setting, Settings, Value
from core.wording import counted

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
_FEW_FEATURES = 8
"""Up to here a k-d tree finds neighbours quickly, however many examples there are."""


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

    def judge(self, x: Matrix) -> Verdicts:
        labels = self.y[self.nearest(x)[0]]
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
    def need(cls, settings: Settings) -> Need:
        return Need("numbers", comparable=True)

    @classmethod
    def suggest(cls, situation: Situation) -> dict[str, Value]:
        by_kind: dict[str, dict[str, Value]] = {"text": {"distance": "cosine"}, "image": {"neighbours": 3}}
        return by_kind.get(situation.kind, {})

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = votes for y / k"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, given: Given) -> Self:
        if len(examples) > MOST_EXAMPLES and len(examples.schema) > _FEW_FEATURES:
            raise InputError(
                f"With more than {_FEW_FEATURES} features, k nearest neighbours takes at most "
                f"{MOST_EXAMPLES:,} training examples, and there are {len(examples):,}. "
                "Train on a smaller share, or choose another model."
            )
        own, order = own_settings(cls, settings), examples.order()
        x = _unit(examples.x[order]) if own["distance"] == "cosine" else examples.x[order]
        return cls(x, examples.y[order], order, len(examples.classes), settings=own)

    def plan(self, examples: Examples) -> Plan:
        cost = 60 if self._by_tree else 20 + len(examples) / (4 * self.classes)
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

    def narrate(self, examples: Examples, after: Self) -> Story:
        name = ClassName(examples.classes[self.y[self.step]])
        opening = (f"{examples.noun.capitalize()} {after.step:,} of {len(examples):,} is ", name, ".")
        kept = (f"Nothing is fitted: it is stored, which makes {counted(after.step, 'example')} in memory.",)
        cosine = self.settings["distance"] == "cosine"
        return Story((opening, kept), "d(a, b) = 1 − cos θ" if cosine else "d(a, b) = |f(a) − f(b)|")

    @property
    def _by_tree(self) -> bool:
        small = isinstance(self.x, np.ndarray) and 0 < self.x.shape[1] <= _FEW_FEATURES
        return small and self.settings["distance"] == "euclidean"

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.x[: self.step], balanced_tree=False)

    @cached_property
    def _memory(self) -> tuple[Matrix, Array]:
        """The remembered examples as columns, and half their squared lengths."""
        x = self.x[: self.step]
        if isinstance(x, np.ndarray):
            return x.T, np.einsum("ij,ij->i", x, x) / 2
        return x.T.tocsr(), (x * x).sum(axis=1) / 2

    def nearest(self, x: Matrix) -> tuple[Array, Array]:
        """Items × k: the neighbours, nearest first, and their distances."""
        k, cosine = min(int(self.number("neighbours")), self.step), self.settings["distance"] == "cosine"
        found, distances = np.zeros((x.shape[0], k), np.intp), np.zeros((x.shape[0], k))
        size = 20_000 if self._by_tree else max(1, 1_000_000 // max(self.step, 1))
        for start in range(0, x.shape[0] if k else 0, size):
            report("Finding neighbours", start / x.shape[0])
            rows = slice(start, start + size)
            if self._by_tree:
                distances[rows], found[rows] = self._tree.query(x[rows], range(1, k + 1))
            else:
                found[rows], distances[rows] = self._scan(_unit(x[rows]) if cosine else x[rows], k, cosine)
        return found, distances

    def _scan(self, x: Matrix, k: int, cosine: bool) -> tuple[Array, Array]:
        """|a − b|² = |a|² − 2 (a · b − |b|²/2), so one matrix product ranks every example."""
        memory, half_lengths = self._memory
        closeness = dense(x @ memory)
        if not cosine:
            closeness -= half_lengths
        if closeness.dtype == np.float64:
            # Equal distances must tie exactly, or rounding would pick other neighbours in a batch than alone.
            grain = 2.0 ** (np.frexp(float(half_lengths.max()))[1] + 12)
            closeness += grain
            closeness -= grain
        rows, found, best = np.arange(len(closeness)), [], []
        for _ in range(k):
            found.append(closeness.argmax(axis=1))
            best.append(closeness[rows, found[-1]])
            closeness[rows, found[-1]] = -np.inf
        apart = 1 - np.array(best) if cosine else (x * x).sum(axis=1) - 2 * np.array(best)
        apart = np.maximum(apart, 0)
        return np.array(found).T, (apart if cosine else np.sqrt(apart)).T


def _unit(x: Matrix) -> Matrix:
    lengths = np.sqrt((x * x).sum(axis=1))
    lengths[lengths == 0] = 1
    if isinstance(x, np.ndarray):
        return x / lengths[:, None]
    return sparse.csr_array((x.data / np.repeat(lengths, np.diff(x.indptr)), x.indices, x.indptr), x.shape)
