"""What a forest and boosting share: trees whose answers are added up, a few more at each step."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array, Matrix, replace
from core.base.settings import Settings
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.model import DISCRIMINATIVE, Model
from core.models.terms import Terms
from core.models.tree_nodes import WIDEST, Nodes
from core.models.trees.questions import as_read

MOST_BYTES = 800_000_000
"""A model's trees may take up this much memory."""


class Ensemble(Model, kw_only=True):
    why_no_samples = DISCRIMINATIVE

    base: Array
    """These are the scores before any tree."""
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
        nodes = self.nodes.followed_by(grown)
        return replace(self, nodes=nodes, step=len(nodes.roots) // self.trees_per_step)

    def check_room(self, nodes: int, trees: int) -> None:
        """Refuses early, if trees of this size would come to too much by the end of the run."""
        size = nodes * (self.nodes.value.shape[1] * 8 + 44)
        if size / trees * self.number("trees") * self.trees_per_step > MOST_BYTES:
            raise InputError(
                f"These trees would take more than {MOST_BYTES // 10**6} MB, which is the limit. "
                "Ask for fewer trees, or for less depth."
            )

    def parameters(self) -> dict[str, Array]:
        return {"leaves": self.nodes.value[self.nodes.first < 0]}

    @abstractmethod
    def contributions(self, nodes: Array, trees: Array) -> Array:
        """Nodes × classes: what each of these trees would add to the scores, if it ended at this node."""

    @property
    def offset(self) -> Array:
        """The trees' contributions are added to this."""
        return self.base

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        """Each test on a path is credited with the change that it makes."""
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
            values=tuple(map(partial(as_read, schema), features.tolist(), x[0, features].tolist())),
            scores=scores,
            features=features,
            notes=(f"{passed} Each test’s change to the score is credited to its feature.",),
        )

    def summary(self, schema: Schema, classes: int) -> str:
        if not self.step:
            return "No trees yet."
        trees, leaves = counted(len(self.nodes.roots), "tree"), np.count_nonzero(self.nodes.first < 0)
        noun = "leaf" if leaves == 1 else "leaves"
        return f"{trees} with {leaves:,} {noun}, to a depth of {self.nodes.depth()}."

    def reveals(self, noun: str) -> list[str]:
        return [f"Every tree’s tests and leaves. A small leaf can describe a single {noun}."]

    def holds_together(self, features: int, classes: int, outputs: int) -> bool:
        counted_right = len(self.nodes.roots) == self.step * self.trees_per_step
        return self.base.shape == (classes,) and counted_right and self.nodes.is_sound(features, outputs)
