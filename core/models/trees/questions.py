"""A tree's test in words: as a question, and as what it says of an item."""

from typing import NamedTuple

import numpy as np

from core.base.formatting import bound, number
from core.base.frozen import Array
from core.features.group import FeatureType, Schema
from core.models.terms import TermValue
from core.models.tree_nodes import Nodes

_NAMED = 6
"""A set of categories is written out up to this many."""


class Question(NamedTuple):
    schema: Schema
    feature: int
    threshold: float
    above: Array | None = None
    """For a test that parts the categories into two sets, this marks those of the second branch."""

    @classmethod
    def at(cls, nodes: Nodes, node: int, schema: Schema) -> "Question":
        feature, threshold = int(nodes.feature[node]), float(nodes.threshold[node])
        places = nodes.places.get(feature)
        return cls(schema, feature, threshold, None if places is None else places > threshold)

    @property
    def _is_switch(self) -> bool:
        return bool(self.schema.types[self.feature] == FeatureType.BINARY and np.isfinite(self.threshold))

    @property
    def _named_branch(self) -> int:
        """The branch whose answer is yes. Of two sets of categories, the smaller is named."""
        if self.above is not None and np.isfinite(self.threshold):
            return int(2 * np.count_nonzero(self.above) < len(self.above))
        return int(self._is_switch or np.isinf(self.threshold))

    def asked(self) -> tuple[str, str]:
        """The feature's name, and what is asked of it, if that needs saying."""
        if np.isinf(self.threshold):
            return self.schema.column(self.feature), "missing"
        name = self.schema.names[self.feature]
        if self.above is not None:
            return name, self._categories(self._named_branch)
        return name, "" if self._is_switch or np.isnan(self.threshold) else f"≤ {number(self.threshold, 4)}"

    def _categories(self, branch: int) -> str:
        levels = [self.schema.levels[self.feature][c] for c in np.flatnonzero(self.above == branch)]
        rest = f" and {len(levels) - _NAMED:,} more" if len(levels) > _NAMED else ""
        return f"= {levels[0]}" if len(levels) == 1 else f"in {{{', '.join(levels[:_NAMED])}{rest}}}"

    def answers(self) -> tuple[str, ...]:
        """The one that leads to each child, in order."""
        if np.isnan(self.threshold):
            return self.schema.levels[self.feature]
        return ("no", "yes") if self._named_branch else ("yes", "no")

    def outcome(self, branch: int, value: float | None = None) -> str:
        """Says what is true of the values that take a branch, with a limit that holds of `value`."""
        name = self.schema.names[self.feature]
        if np.isinf(self.threshold):
            return f"{self.schema.column(self.feature)} is {'missing' if branch else 'not missing'}"
        if np.isnan(self.threshold):
            return f"{name} = {self.answers()[branch]}"
        if self.above is not None:
            return f"{name} {self._categories(branch)}"
        if self._is_switch and value in (0, 1, None):
            return f"{name}: {self.answers()[branch]}"
        limit = number(self.threshold, 4) if value is None else bound(self.threshold, value)
        return f"{name} {'>' if branch else '≤'} {limit}"

    def said_of(self, value: float) -> str:
        """The outcome of the test, as a statement that is true of an item with this value."""
        if np.isnan(value):
            return f"{self.schema.column(self.feature)} is missing"
        if self.above is not None:
            return self.outcome(int(self.above[int(value)]))
        return self.outcome(int(value if np.isnan(self.threshold) else value > self.threshold), value)


def as_read(schema: Schema, feature: int, value: float) -> TermValue:
    """A feature's value as a term shows it."""
    if np.isnan(value):
        return None
    return schema.levels[feature][int(value)] if feature in schema.levels else value
