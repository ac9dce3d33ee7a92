"""A tree's tests in words: as questions, and as statements about an item."""

from typing import NamedTuple

import numpy as np

from core.base.formatting import bound, number
from core.base.frozen import Array
from core.features.group import FeatureType, Schema
from core.models.terms import TermValue
from core.models.tree_nodes import Nodes

_NAMED = 6
"""The most categories that are named when a set of them is written out."""


class Question(NamedTuple):
    """The test at one node, with the feature names needed to put it in words."""

    schema: Schema
    feature: int
    threshold: float
    above: Array | None = None
    """For a test that divides categories into two sets, a mask of those that take the second branch."""

    @classmethod
    def at(cls, nodes: Nodes, node: int, schema: Schema) -> "Question":
        feature, threshold = int(nodes.feature[node]), float(nodes.threshold[node])
        places = nodes.places.get(feature)
        return cls(schema, feature, threshold, None if places is None else places > threshold)

    @property
    def _is_binary(self) -> bool:
        return bool(self.schema.types[self.feature] == FeatureType.BINARY and np.isfinite(self.threshold))

    @property
    def _named_branch(self) -> int:
        """Index of the branch that answers “yes”. Of two sets of categories, it is the smaller."""
        if self.above is not None and np.isfinite(self.threshold):
            return int(2 * np.count_nonzero(self.above) < len(self.above))
        return int(self._is_binary or np.isinf(self.threshold))

    def asked(self) -> tuple[str, str]:
        """The feature's name and the condition on it, such as "≤ 3". The condition may be empty."""
        if np.isinf(self.threshold):
            return self.schema.column(self.feature), "missing"
        name = self.schema.names[self.feature]
        if self.above is not None:
            return name, self._categories(self._named_branch)
        return name, "" if self._is_binary or np.isnan(self.threshold) else f"≤ {number(self.threshold, 4)}"

    def _categories(self, branch: int) -> str:
        levels = [self.schema.levels[self.feature][c] for c in np.flatnonzero(self.above == branch)]
        rest = f" and {len(levels) - _NAMED:,} more" if len(levels) > _NAMED else ""
        return f"= {levels[0]}" if len(levels) == 1 else f"in {{{', '.join(levels[:_NAMED])}{rest}}}"

    def answers(self) -> tuple[str, ...]:
        """The label of each branch, in order: yes and no, or the categories."""
        if np.isnan(self.threshold):
            return self.schema.levels[self.feature]
        return ("no", "yes") if self._named_branch else ("yes", "no")

    def outcome(self, branch: int, value: float | None = None) -> str:
        """The condition of one branch as a statement. Its threshold is rounded so that it stays true of
        `value`.
        """
        name = self.schema.names[self.feature]
        if np.isinf(self.threshold):
            return f"{self.schema.column(self.feature)} is {'missing' if branch else 'not missing'}"
        if np.isnan(self.threshold):
            return f"{name} = {self.answers()[branch]}"
        if self.above is not None:
            return f"{name} {self._categories(branch)}"
        if self._is_binary and value in (0, 1, None):
            return f"{name}: {self.answers()[branch]}"
        limit = number(self.threshold, 4) if value is None else bound(self.threshold, value)
        return f"{name} {'>' if branch else '≤'} {limit}"

    def said_of(self, value: float) -> str:
        """The statement that the test makes about an item with this value, such as "age > 30"."""
        if np.isnan(value):
            return f"{self.schema.column(self.feature)} is missing"
        if self.above is not None:
            return self.outcome(int(self.above[int(value)]))
        return self.outcome(int(value if np.isnan(self.threshold) else value > self.threshold), value)


def shown_value(schema: Schema, feature: int, value: float) -> TermValue:
    """A feature's value for display: its category's name, the number itself, or None if it is missing."""
    if np.isnan(value):
        return None
    return schema.levels[feature][int(value)] if feature in schema.levels else value


def conditions(tree: Nodes, schema: Schema, node: int) -> str:
    """The conditions on the path from the root to a node, in words."""
    said: list[str] = []
    while node:
        parent = int(np.where(tree.first <= node, tree.first, -1).argmax())
        question, branch = Question.at(tree, parent, schema), node - int(tree.first[parent])
        missing = (
            tree.saw_missing[parent]
            and tree.missing_branch[parent] == branch
            and not np.isinf(question.threshold)
        )
        said.insert(0, question.outcome(branch) + (" (or missing)" if missing else ""))
        node = parent
    return ", ".join(said) or "every item"
