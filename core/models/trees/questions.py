"""A tree's test in words: as a question, and as what it says of an item."""

from typing import NamedTuple

import numpy as np

from core.base.formatting import bound, number
from core.features.group import FeatureType, Schema


class Question(NamedTuple):
    schema: Schema
    feature: int
    threshold: float

    @property
    def _is_switch(self) -> bool:
        return bool(self.schema.types[self.feature] == FeatureType.BINARY and np.isfinite(self.threshold))

    def asked(self) -> tuple[str, str]:
        """The feature's name, and what is asked of it, if that needs saying."""
        if np.isinf(self.threshold):
            return self.schema.column(self.feature), "missing"
        name = self.schema.names[self.feature]
        return name, "" if self._is_switch else f"≤ {number(self.threshold, 4)}"

    def answers(self) -> tuple[str, str]:
        """Those that lead to the first child and to the second."""
        return ("no", "yes") if self._is_switch or np.isinf(self.threshold) else ("yes", "no")

    def said_of(self, value: float) -> str:
        """The outcome of the test, as a statement that is true of an item with this value."""
        if np.isnan(value) or np.isinf(self.threshold):
            return f"{self.schema.column(self.feature)} is {'missing' if np.isnan(value) else 'not missing'}"
        name, above = self.schema.names[self.feature], value > self.threshold
        if self._is_switch and value in (0, 1):
            return f"{name}: {'yes' if value else 'no'}"
        return f"{name} {'>' if above else '≤'} {bound(self.threshold, value)}"
