"""The split by group: all the rows of one customer, patient or sample share a part."""

import math
from functools import cached_property

import numpy as np

from core.base.formatting import counted, quoted
from core.base.frozen import Array
from core.data.screening.groups import group_codes, group_noun
from core.data.split import Split
from core.splitting.splitters.splitter import MOST_BARS, Splitter

_LARGEST_UNIT = 0.05
"""Groups that hold copies of one item are joined, up to this share of the items. A stock phrase that many
people use would otherwise join them all, and leave nothing to hold out."""


class ByGroup(Splitter):
    kind = "group"
    title = "by group"
    precedence = 1

    @cached_property
    def groups(self) -> Array:
        return group_codes(self.dataset, self.column)

    def units(self, copies: Array) -> Array:
        groups = self.groups
        joined, sizes = list(range(groups.max(initial=0) + 1)), np.bincount(groups).tolist()

        def root(group: int) -> int:
            while joined[group] != group:
                joined[group] = joined[joined[group]]
                group = joined[group]
            return group

        most = max(_LARGEST_UNIT * len(groups), 2 * max(sizes, default=0))
        crossing = np.flatnonzero(groups != groups[copies])
        for own, other in zip(groups[crossing].tolist(), groups[copies[crossing]].tolist(), strict=True):
            own, other = root(own), root(other)
            if own != other and sizes[own] + sizes[other] <= most:
                joined[own] = other
                sizes[other] += sizes[own]
        return np.array([root(group) for group in range(len(joined))])[groups]

    def positions(self, split: Split) -> Array:
        """Each item's bar in the chart of the split: one per group, or NaN if its group is not sampled."""
        _, ranks = np.unique(split.parts.astype(np.int64) << 40 | self.groups, return_inverse=True)
        places, skipped = np.divmod(ranks, math.ceil((ranks.max(initial=0) + 1) / MOST_BARS))
        return np.where(skipped, np.nan, places)

    def axis_title(self) -> str:
        count, noun = self.groups.max(initial=-1) + 1, group_noun(self.column)
        return f"A bar for each {noun}" + f", in a sample of the {count:,}" * bool(count > MOST_BARS)

    def explanation(self) -> str:
        noun, items = group_noun(self.column), f"{self.dataset.noun}s"
        return f"Split by {quoted(self.column)}, so that all the {items} of one {noun} share a part."

    def scope(self, rows: Array, trained: Array) -> str:
        held_out, noun = np.unique(self.groups[rows]), group_noun(self.column)
        both = f"{counted(len(rows), self.dataset.noun)} from {counted(len(held_out), noun)}"
        if seen := np.isin(held_out, self.groups[trained]).sum():
            return f"{both}, of which it has seen {seen:,}"
        return f"{both} that it has not seen"
