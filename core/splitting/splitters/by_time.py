"""The split by time: the model learns from the earliest rows, and is scored on later ones."""

from functools import cached_property

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.split import Part, Split
from core.splitting.splitters.splitter import Fold, Splitter


class ByTime(Splitter):
    kind = "time"
    title = "by time"
    precedence = 2

    @classmethod
    def suitable_columns(cls, dataset: Dataset) -> list[str]:
        types = dataset.layout.columns
        return [name for name in super().suitable_columns(dataset) if types.get(name) in ("date", "number")]

    @cached_property
    def times(self) -> Array:
        if self.column not in self.suitable_columns(self.dataset):
            raise InputError(
                f"{quoted(self.column)} cannot put the rows in order, since it holds neither dates nor "
                "numbers. If it holds dates, say so with --date."
            )
        return self.dataset.items.table[self.column].values

    def assign(self, rows: Array, units: Array, shares: tuple[float, ...], seed: int) -> Array:
        """Assign parts in time order. Ties and copies share a part, and a row with no time trains."""
        earliest = np.full(units.max(initial=0) + 1, np.inf)
        np.minimum.at(earliest, units[rows], np.nan_to_num(self.times[rows], nan=-np.inf))
        _, moments, sizes = np.unique(earliest[units[rows]], return_inverse=True, return_counts=True)
        ends = np.cumsum(shares) / sum(shares) * len(rows)
        parts = np.searchsorted(ends, np.cumsum(sizes) - sizes / 2).astype(np.int8)
        parts[:1] = 0
        return np.asarray(parts[moments])

    def objection(self, rows: Array, parts: Array, shares: tuple[float, ...]) -> str:
        if len(np.unique(parts)) < np.count_nonzero(shares):
            return "it has too few different dates"
        labels = self.dataset.labels[rows]
        # A class of a few rows misses a held-out part under any split.
        common = np.flatnonzero(np.bincount(labels) * min(filter(None, shares)) / sum(shares) >= 5)
        missing = np.setdiff1d(labels, labels[parts == Part.TRAIN])
        if (parts != Part.TRAIN).any():
            missing = np.union1d(missing, np.setdiff1d(common, labels[parts != Part.TRAIN]))
        names = listed(self.dataset.classes[label] for label in missing)
        return f"that would leave {names} out of training or of scoring" if names else ""

    def folds(self, rows: Array, units: Array, count: int, seed: int) -> list[Fold]:
        """Cut the rows into `count` + 1 periods. Each fold holds one out, and trains on earlier ones."""
        periods = self.assign(rows, units, (1,) * (count + 1), seed)
        return [(rows[periods < period], rows[periods == period]) for period in np.unique(periods)[1:]]

    def parts_for_new(self, rows: Array, split: Split) -> Array:
        parts, others = np.full(len(rows), Part.TRAIN, np.int8), np.ones(len(self.dataset), bool)
        others[rows] = False
        if self.dataset.standard_test is not None:
            others &= ~self.dataset.standard_test
        for part in (Part.VALIDATION, Part.TEST):
            start = np.fmin.reduce(self.times[others & (split.parts == part)], initial=np.inf)
            parts[self.times[rows] >= start] = part
        return parts

    def positions(self, split: Split) -> Array:
        return self.times

    def axis_label(self, position: float) -> str:
        return self.dataset.layout.type_of(self.column).brief(position)

    def axis_title(self) -> str:
        return f"The {self.dataset.noun}s by {quoted(self.column)}"

    def explanation(self) -> str:
        return f"Split by {quoted(self.column)}, so that the model is scored on the latest rows."

    def scope(self, rows: Array, trained: Array) -> str:
        start = np.fmin.reduce(self.times[rows], initial=np.inf)
        # Taught items and copies train whatever their date, so most is enough.
        if np.isinf(start) or (self.times[trained] > start).sum() > len(trained) / 2:
            return super().scope(rows, trained)
        items = counted(len(rows), f"later {self.dataset.noun}")
        return f"{items}, from {self.axis_label(start)}"
