"""The stratified random split, for independent items."""

import numpy as np

from core.base.frozen import Array
from core.data.split import Split
from core.splitting.splitters.splitter import Splitter


class AtRandom(Splitter):
    kind = "random"
    title = "at random"
    needs_column = False
    precedence = 100

    def positions(self, split: Split) -> Array:
        return np.arange(len(self.dataset), dtype=float)

    def axis_label(self, position: float) -> str:
        return f"{self.dataset.noun} {position + 1:,.0f}"

    def axis_title(self) -> str:
        return f"The {self.dataset.noun}s, in the order in which they were read"

    def explanation(self) -> str:
        return "Split at random, with each class in its usual share."
