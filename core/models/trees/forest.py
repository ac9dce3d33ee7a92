"""A random forest: trees on bootstrap samples, with a random few features to choose from at each split."""

import math
from typing import Self

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.base.worksheet import Section
from core.models.examples import Examples
from core.models.expression import Quantity, defined, opaque
from core.models.model import Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.spec import DataTraits, Shortlist, Spec
from core.models.step import APPENDED, Step, Update, example_pictures
from core.models.tree_nodes import Nodes
from core.models.trees.bagging import TreeLimits, grow
from core.models.trees.bins import MISSING_BIN, binned, category_places
from core.models.trees.ensemble import Ensemble


def bootstrap(weights: Array, draws: int, random: np.random.Generator) -> Array:
    """Indices of examples drawn with replacement, with probabilities proportional to their weights."""
    ends = weights.cumsum()
    return np.asarray(ends[:-1].searchsorted(np.sort(random.random(draws)) * ends[-1], side="right"))


def vote(leaf_shares: Array) -> Array:
    """P(y | x) is the mean, over the trees, of y's share in the leaf that x reaches."""
    return np.asarray(leaf_shares.sum(axis=0) / len(leaf_shares))


TREES = Setting(
    "trees", "Trees", 100, "How many trees vote.", 1, 5000, stops=(1, 2, 3, 5, 10, 20, 50, 100, 200, 300),
)  # fmt: skip
DEPTH = Setting(
    "depth", "Depth", 20, "The most tests on any path of a tree.", 1, 200,
    stops=(1, 2, 3, 4, 6, 8, 12, 16, 20, 30, 50),
)  # fmt: skip
LEAF_SIZE = Setting(
    "leaf-size", "Leaf size", 1, "The fewest draws that a leaf may hold.", 1, 1_000_000,
    stops=(1, 2, 3, 5, 10, 20, 50, 100),
)  # fmt: skip
TRIED = Setting(
    "tried", "Features per split", 0,
    "How many random features each split chooses from. With 0, it is the square root of their number.",
    0, 500, stops=(0, 1, 2, 3, 5, 10, 20, 50),
)  # fmt: skip
MOST_DRAWS = 50_000
_BATCHES = (25, 20, 10, 5, 4, 2, 1)
_BATCH_DRAWS = 100_000
"""The most bootstrap draws in one batch of trees that are grown together."""
_LISTED = 200


def _suggest(traits: DataTraits) -> dict[str, Value]:
    if traits.kind == "text":
        return {"depth": 50}
    return {"leaf-size": 3} if traits.kind == "table" and traits.rows > 500 else {}


class Forest(Ensemble, tag="forest"):
    """A random forest. Each step adds one tree, and a node's value is its class shares.

    Breiman (2001), “Random forests”.
    """

    spec = Spec(
        name="forest",
        title="Random forest",
        help="Lets many trees vote, each grown on a random sample with a random choice of features.",
        score_kind=ScoreKind.SHARE,
        settings=(TREES, DEPTH, LEAF_SIZE, TRIED),
        suggest=_suggest,
        shortlist=lambda kind, rows: Shortlist(rank=3) if kind == "table" else Shortlist(),
    )

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        classes = len(examples.classes)
        model = cls(
            base=shares(np.bincount(examples.y, examples.weights, classes)),
            nodes=Nodes.none(classes, examples.derived(category_places)),
            **cls.base_fields(examples, settings),
        )
        model.check_memory(examples, model._trial_size)
        return model

    def _trial_size(self, examples: Examples, most: int) -> int:
        return len(self._grown(examples, range(1), self._limits(examples)._replace(nodes=most)))

    def plan(self, examples: Examples) -> Plan:
        trees = int(self.number("trees")) if len(examples) else 0
        return Plan(trees, "tree", scoring_cost=max(20 * trees / (len(examples.schema) + 40), 1))

    def learn(self, examples: Examples, until: int) -> Self:
        # A batch of trees depends only on its number, so it is the same wherever training stops.
        size = next(size for size in _BATCHES if size * min(len(examples), MOST_DRAWS) <= _BATCH_DRAWS)
        limits, grown = self._limits(examples), []
        latest = examples.derived(_latest_batch, limits)
        for first in range(self.step - self.step % size, until, size):
            report("Growing trees", first / self.number("trees"))
            if (batch := latest.get(first)) is None:
                batch = self._grown(examples, range(first, first + size), limits)
                latest.clear()
                latest[first] = batch
            grown.append(batch.trees(max(self.step - first, 0), until - first))
        return self.with_trees(grown)

    def _grown(self, examples: Examples, trees: range, limits: TreeLimits) -> Nodes:
        samples = np.array([_sample(examples, tree) for tree in trees])
        random = np.random.default_rng((examples.seed, 4, trees.start))
        return grow(
            examples.derived(binned, MISSING_BIN), examples.y, len(self.base), samples, limits, random
        )

    def _limits(self, examples: Examples) -> TreeLimits:
        features = len(examples.schema)
        tried = min(int(self.number("tried")) or math.isqrt(features), features)
        return TreeLimits(int(self.number("depth")), int(self.number("leaf-size")), tried)

    def predict(self, x: Matrix) -> Verdicts:
        if not self.step:
            return self.verdicts(np.tile(self.base, (len(x), 1)))
        blocks = [vote(self.nodes.value.take(leaves, axis=0)) for leaves in self.nodes.leaves(x)]
        return self.verdicts(np.concatenate(blocks))

    @property
    def offset(self) -> Array:
        return 0 * self.base if self.step else self.base

    def portable(self) -> Portable:
        return Portable(self.offset, trees=replace(self.nodes, value=self.nodes.value / max(self.step, 1)))

    def contributions(self, nodes: Array, trees: Array) -> Array:
        return np.asarray(self.nodes.value[nodes] / max(self.step, 1))

    def describe_step(self, examples: Examples, after: Self) -> Step:
        tree, drawn = after.tree(self.step), _sample(examples, self.step)
        seen = (
            np.arange(len(examples)) if len(examples) <= MOST_DRAWS else np.union1d(drawn, range(MOST_DRAWS))
        )
        times, y = np.bincount(drawn, minlength=len(examples))[seen], examples.y[seen]
        leaves = tree.all_leaves(examples.x[seen])[0]
        is_leaf, classes, verdicts = tree.first < 0, len(self.base), tree.value.argmax(axis=1)[leaves]
        tally = np.bincount(leaves * classes + y, times, len(tree) * classes).reshape(-1, classes)[is_leaf]
        counts = Quantity("counts", tally, "draws of each class in each leaf")
        rule = opaque("%s / Σ %s", lambda drawn_counts, _: shares(drawn_counts), counts, counts)
        unseen = Quantity("u", np.count_nonzero(times == 0), "never drawn")
        right = Quantity("r", np.count_nonzero((verdicts == y)[times == 0]), "right of those")
        working = (defined("A", right / unseen, "this tree’s accuracy"),) if unseen.value else ()
        first = examples.x[:1]
        earlier = Quantity("S", self.predict(first).scores[0] * self.step, "earlier votes")
        mean = (earlier + Quantity("v", tree.value[leaves[0]], "this tree’s")) / Quantity(
            "T", after.step, "trees"
        )
        name = f"probability for row {examples.row_number(0):,}"
        voted = Quantity(
            "P", after.predict(first).scores[0], name, mean, entry_name=examples.classes.__getitem__
        )

        def sample() -> list[Section]:
            rows = [
                (
                    f"{examples.row_number(seen[i]):,}",
                    examples.classes[y[i]],
                    str(times[i]),
                    examples.classes[verdicts[i]],
                )
                for i in range(min(len(seen), _LISTED))
            ]
            notes = [f"The first {_LISTED} examples are listed."] if len(seen) > _LISTED else []
            return [
                Section("The sample", ("row", "class", "times drawn", "this tree says"), rows, notes=notes)
            ]

        def entry(place: int) -> str:
            return f"leaf {place // classes + 1}, {examples.classes[place % classes]}"

        leaf_shares = Quantity("shares", 0 * tally, "class shares in each leaf", entry_name=entry)
        different = counted(int(np.count_nonzero(times)), f"different {examples.noun}")
        questions = counted(len(tree) // 2, "question")
        features = f"{self._limits(examples).tried} of {counted(len(examples.schema), 'feature')}"
        return Step(
            sentences=(
                (f"Tree {after.step:,} grows on {counted(len(drawn), 'random draw')}, of {different}.",),
                (f"It asks {questions}, each chosen from {features}, and joins the vote.",),
            ),
            working=(voted, *working),
            updates=(Update("leaves", APPENDED, leaf_shares, rule, tree.value[is_leaf]),),
            shown=(voted, *working),
            pictures=lambda: example_pictures(examples, np.arange(1), "voted on: a "),
            tables=sample,
        )

    def is_sound(self, features: int, classes: int) -> bool:
        return self.trees_are_sound(features, classes, classes)


def _sample(examples: Examples, tree: int) -> Array:
    """The bootstrap sample of one tree, which depends only on the seed and the tree's number."""
    draws, random = min(len(examples), MOST_DRAWS), np.random.default_rng((examples.seed, 3, tree))
    if examples.weights is None:  # the same draws as under equal weights, with no search
        return np.sort((random.random(draws) * len(examples)).astype(np.int32)).astype(np.intp)
    return bootstrap(examples.weights, draws, random)


def _latest_batch(examples: Examples, limits: TreeLimits) -> dict[int, Nodes]:
    """An empty cache for trees grown ahead of the run, keyed by the number of the batch's first tree."""
    return {}
