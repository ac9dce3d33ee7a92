"""k nearest neighbours: remember every example, and let the closest ones vote."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array, Matrix, are_positions, dense, replace
from core.base.settings import Setting, Settings, Value
from core.base.worksheet import Section
from core.data.items import Kind
from core.features.conversions import InputForm
from core.features.group import Schema
from core.features.moments import sum_by_class
from core.models.displays import Display, Profile, StoredExamples, profile_display
from core.models.examples import Examples
from core.models.explanation import Explanation
from core.models.expression import Quantity
from core.models.hand_set import HandSet
from core.models.model import KEEPS_EXAMPLES, Context, DataTraits, Model, Plan, Shortlist
from core.models.neighbours.search import FEW_FEATURES, Finder, finder, suits_a_tree, unit
from core.models.neighbours.working import DISTANCES, worked_vote
from core.models.problems import Line
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.step import APPENDED, Step, Update, introduction
from core.models.terms import Neighbours, Terms
from core.models.working import FEW_FACTORS


def vote(stored: Array, labels: Array, item: Array, k: int, classes: int) -> Array:
    """The rule: each class's share of the k examples nearest to the item. `finder` is its fast form."""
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


class NearestNeighbours(Model, tag="knn"):
    name = "knn"
    title = "k nearest neighbours"
    help = "Keeps every training example, and lets those closest to the item vote."
    score_kind = ScoreKind.SHARE
    declared = (NEIGHBOURS, DISTANCE)
    why_no_code = KEEPS_EXAMPLES
    why_no_samples = "only remembers its examples, so it could repeat them but never make a new one"

    x: Matrix
    y: Array
    order: Array
    """Each stored example's position in the training part. The first `step` are remembered so far."""
    classes: int
    weights: Array | None = None
    """A neighbour's vote counts by its weight."""

    def predict(self, x: Matrix) -> Verdicts:
        nearest = self._neighbours(x)
        labels, rows = self.y[nearest], np.arange(len(nearest))[:, None]
        cells, weights = (labels + rows * self.classes).ravel(), self._votes(nearest).ravel()
        votes = np.bincount(cells, weights, len(labels) * self.classes).reshape(-1, self.classes)
        if not self.step:
            return self.verdicts(shares(votes))
        nearest_winner = votes[rows, labels].argmax(axis=1)  # a tied vote goes to the nearer neighbour
        return self.verdicts(shares(votes), labels[rows[:, 0], nearest_winner])

    def _votes(self, nearest: Array) -> Array:
        return np.ones(nearest.shape) if self.weights is None else self.weights[nearest]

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
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        if kind == "image":
            return Shortlist([("strokes", {}), ("pixels", {"neighbours": 1})], rank=1)
        features, ks = ("columns", (5, 15, 1)) if kind == "table" else ("tf-idf", (5, 15))
        return Shortlist([(features, {"neighbours": k}) for k in ks], rank=5)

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
        order, common = examples.order(), cls.common(examples, settings)
        x = unit(examples.x[order]) if common["settings"]["distance"] == "cosine" else examples.x[order]
        return cls(x, examples.y[order], order, len(examples.classes), examples.weights_of(order), **common)

    def upcoming(self, examples: Examples) -> Array:
        return np.array([examples.at(self.step)])

    def plan(self, examples: Examples) -> Plan:
        cost = 60 if suits_a_tree(self.x, self._cosine) else 20 + len(examples) / (4 * self.classes)
        return Plan(len(examples), examples.noun, per_pass=len(examples), scoring_cost=cost)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        (nearest,), (distances,) = self.nearest(x)
        labels, weights = self.y[nearest], self._votes(nearest)
        votes = (labels[:, None] == np.arange(self.classes)) * weights[:, None]
        tally = votes.sum(axis=0)
        notes = {
            "The vote is tied, so the nearer neighbour decides.": self.step
            and (tally == tally.max()).sum() > 1,
            "Each neighbour’s vote counts by its weight.": (weights != 1).any(),
        }
        return Terms(
            style=Neighbours(),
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

    def working(self, context: Context, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        nearest, item = self._neighbours(x)[0], dense(unit(x) if self._cosine else x)[0]
        neighbours = dense(self.x[nearest]), self._votes(nearest)
        return worked_vote(context, explanation, DISTANCES[self._distance], item, *neighbours)

    def lines_to_scores(self, context: Context, x: Matrix, explanation: Explanation) -> list[Line]:
        """Every example's distance is asked for, since to name the nearest would give them away."""
        item, distance, lines = dense(unit(x) if self._cosine else x)[0], DISTANCES[self._distance], []
        for place in self.order[: self.step].argsort() if self.step <= FEW_FACTORS else ():
            stored, name = dense(self.x[place : place + 1]), context.name_of(self.order[place], "")
            far = distance.measure(stored, item)[0]
            lines.append(Line.of(f"distance to {name}", far, distance.worked(item, stored[0])))
        nearest = self._neighbours(x)[0]
        votes = np.bincount(self.y[nearest], self._votes(nearest), self.classes)
        return lines + [Line.of(f"votes for {name}", votes[y]) for y, name in enumerate(explanation.classes)]

    def other_conventions(self, examples: Examples) -> dict[str, dict[str, Value]]:
        return {f"with the {name.capitalize()} distance": {"distance": name} for name in DISTANCE.choices[:2]}

    def parameters(self) -> dict[str, Array]:
        return {"examples": dense(self.x[: self.step])}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        f = Quantity("f(x)", dense(examples.x[self.upcoming(examples)])[0])
        length = Quantity(
            "|f|", float(np.linalg.norm(f.value)), meaning="its length, which the cosine ignores"
        )
        stored = dense(self.x[self.step : self.step + 1])[0]
        rule, place = f / length if self._cosine and length.value else f, Quantity("memory", 0 * stored)
        kept = f"Nothing is fitted: it is stored, which makes {counted(after.step, 'example')} in memory."
        return Step(
            sentences=(introduction(examples, self.step), (kept,)),
            updates=(Update("examples", APPENDED, place, rule, stored, examples.schema.names.__getitem__),),
        )

    def summary(self, schema: Schema, classes: int) -> str:
        return (
            f"No parameters: it keeps {counted(self.step, 'example')} of {counted(len(schema), 'feature')}."
        )

    def displays(self, context: Context) -> list[Display[Any]]:
        def means() -> Profile:
            labels = self.y[: self.step]
            sizes = np.maximum(np.bincount(labels, minlength=self.classes), 1)[:, None]
            return Profile("mean", sum_by_class(self.x[: self.step], labels, self.classes) / sizes)

        def memory() -> StoredExamples:
            note = "Nothing is fitted. A tied vote goes to the nearer neighbour."
            return StoredExamples("The stored examples, latest first", self.order[: self.step][::-1], note)

        stored = Display(
            "Memory", "The examples stored so far, which are the whole model.", StoredExamples, memory
        )
        return [profile_display(means), *([stored] if len(context.examples) else [])]

    def for_export(self) -> Self:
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
            distances[row] = DISTANCES[self._distance].measure(stored, item)
        return found, np.maximum(distances, 0)
