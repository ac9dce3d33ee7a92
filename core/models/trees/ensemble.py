"""What a forest and boosting share: a set of trees whose outputs are added up, growing at each step."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, Matrix, replace
from core.base.limits import TooLarge
from core.base.settings import Settings
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.examples import Examples
from core.models.model import Model
from core.models.terms import Terms
from core.models.tree_nodes import WIDEST, Nodes
from core.models.trees.questions import shown_value

MOST_BYTES = 800_000_000
"""The most memory that one model's trees may take."""


class Ensemble(Model, kw_only=True):
    """Base class of the models whose scores are a sum over trees."""

    base: Array
    """Each class's score before there are any trees."""
    nodes: Nodes

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("measured", widest=WIDEST)

    @property
    def trees_per_step(self) -> int:
        return 1

    def rewound(self, step: int) -> Self:
        return replace(self, nodes=self.nodes.trees(0, step * self.trees_per_step), step=step)

    def tree(self, place: int) -> Nodes:
        return self.nodes.trees(place, place + 1)

    def with_trees(self, grown: Sequence[Nodes]) -> Self:
        """The model with these trees appended, and its step advanced to match."""
        nodes = self.nodes.followed_by(grown)
        return replace(self, nodes=nodes, step=len(nodes.roots) // self.trees_per_step)

    def check_memory(self, examples: Examples, trial_size: Callable[[Examples, int], int]) -> None:
        """Refuse to begin a run whose trees would take more than MOST_BYTES.

        If the largest possible trees would not fit, `trial_size` grows one and counts its nodes. It is told
        how many are allowed, so that it can stop early.
        """
        trees = self.number("trees") * self.trees_per_step
        allowed = int(MOST_BYTES / trees / (self.nodes.value.shape[1] * 8 + 44))
        possible = min(2 ** (int(self.number("depth")) + 1), 2 * len(examples)) * bool(len(examples.schema))
        key = ("trial tree", self.spec.name, *self.settings.items())
        if possible > allowed and examples.cached(key, partial(trial_size, examples, allowed)) > allowed:
            raise TooLarge(
                f"These trees would take more than {MOST_BYTES // 10**6} MB, which is the limit. "
                "Ask for fewer trees or for less depth, or merge classes."
            )

    def parameters(self) -> dict[str, Array]:
        return {"leaves": self.nodes.value[self.nodes.first < 0]}

    @abstractmethod
    def contributions(self, nodes: Array, trees: Array) -> Array:
        """What each tree would add to the scores if it ended at the given node, as nodes × classes."""

    @property
    def offset(self) -> Array:
        """The scores to which the trees' contributions are added."""
        return self.base

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        """One term per feature: the total change in score at that feature's tests on the item's paths."""
        paths = self.nodes.paths(x)
        levels, trees = np.nonzero(paths[1:] != paths[:-1])
        tests, children = paths[levels, trees], paths[levels + 1, trees]
        features, term = np.unique(self.nodes.feature[tests].astype(np.intp), return_inverse=True)
        scores = np.zeros((len(features), len(self.base)))
        np.add.at(scores, term, self.contributions(children, trees) - self.contributions(tests, trees))
        passed = f"The item passes {counted(len(tests), 'test')} in {counted(paths.shape[1], 'tree')}."
        return Terms(
            base_name="before any test",
            base=self.offset + self.contributions(paths[0], np.arange(paths.shape[1])).sum(axis=0),
            names=tuple(schema.names[j] for j in features.tolist()),
            values=tuple(map(partial(shown_value, schema), features.tolist(), x[0, features].tolist())),
            scores=scores,
            features=features,
            notes=(f"{passed} Each test’s change to the score is credited to its feature.",),
        )

    def reveals(self, noun: str) -> list[str]:
        return [f"Every tree’s tests and leaves. A small leaf can describe a single {noun}."]

    def trees_are_sound(self, features: int, classes: int, outputs: int) -> bool:
        counted_right = len(self.nodes.roots) == self.step * self.trees_per_step
        return self.base.shape == (classes,) and counted_right and self.nodes.is_sound(features, outputs)
