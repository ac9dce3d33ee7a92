"""Turns measured features into the form that a model asks for. Every conversion is fitted on train."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from core.base.errors import InputError
from core.base.formatting import bound, number
from core.base.frozen import Array, Frozen, Matrix, dense, replace, with_values
from core.features.group import FeatureType, Schema
from core.features.moments import moments, sum_by_class

MOST_CELLS = 400_000_000


@dataclass(frozen=True)
class InputForm:
    """What a model asks for."""

    form: Literal["measured", "numbers", "counts", "binary", "levels"]
    """As measured, with categories and gaps; numbers with no gaps; the same, never negative; on or off; or
    one of a few values each."""
    comparable: bool = False
    """The model adds unlike features together, so it cares whether they are standardised."""
    widest: int | None = None
    """The most features that it can use. Such a model gets a dense matrix."""
    keeps_gaps: bool = False
    """The model deals with gaps in its numbers, so they are not filled with the training mean."""
    bins: int = 5
    most_levels: int = 500


class Conversion(Frozen, tag_field="conversion"):
    @abstractmethod
    def apply(self, x: Matrix) -> Matrix: ...

    def describe(self, schema: Schema) -> Schema:
        return schema

    def describe_beside(self, schema: Schema, row: Array) -> Schema:
        """As `describe`, but no limit is rounded so far that this row would seem to lie on its other side."""
        return self.describe(schema)

    def origins(self) -> Array | None:
        """For each feature that comes out, the one that went in; None if they correspond one to one."""
        return None


class Narrow(Conversion, tag="narrow"):
    """Keeps the features whose variance the class explains best."""

    kept: Array

    @classmethod
    def fit(cls, x: Matrix, y: Array, widest: int) -> "Narrow":
        if x.shape[1] <= widest or not len(y):
            return cls(np.arange(min(x.shape[1], widest)))
        x = np.nan_to_num(x) if isinstance(x, np.ndarray) else (x != 0).astype(float)
        mean, deviation = moments(x)
        sizes = np.bincount(y)[:, None]
        between = ((sum_by_class(x, y, len(sizes)) - sizes * mean) ** 2 / np.maximum(sizes, 1)).sum(axis=0)
        explained = np.divide(between, deviation**2, out=np.zeros_like(between), where=deviation > 0)
        return cls(np.sort(np.argsort(-explained, kind="stable")[:widest]))

    def apply(self, x: Matrix) -> Array:
        if isinstance(x, np.ndarray):
            return x.take(self.kept, axis=1)
        return dense(x[:, self.kept].astype(np.float32))

    def describe(self, schema: Schema) -> Schema:
        kept = self.kept.tolist()
        levels = {new: schema.levels[old] for new, old in enumerate(kept) if old in schema.levels}
        indicators = {new: schema.indicators[old] for new, old in enumerate(kept) if old in schema.indicators}
        return Schema(tuple(schema.names[j] for j in kept), schema.types[self.kept], levels, indicators)

    def origins(self) -> Array:
        return self.kept


class OneHot(Conversion, tag="one-hot"):
    """One on/off feature per category. A gap, or a category that training never saw, stays a gap."""

    source: Array
    level: Array
    """−1 for a feature that passes through."""

    @classmethod
    def fit(cls, rows: int, schema: Schema) -> "OneHot":
        levels = [range(len(schema.levels[j])) if j in schema.levels else [-1] for j in range(len(schema))]
        source, level = np.array([(j, v) for j, own in enumerate(levels) for v in own], int).reshape(-1, 2).T
        if rows * len(source) > MOST_CELLS:
            raise InputError(
                f"One feature per category makes {len(source):,} features for {rows:,} rows, past the limit "
                f"of {MOST_CELLS:,} cells. Leave out the columns with many categories, or use Naive Bayes."
            )
        return cls(source, level)

    def apply(self, x: Array) -> Array:
        wide = x.take(self.source, axis=1)
        np.copyto(wide, wide == self.level, where=(self.level >= 0) & ~np.isnan(wide))
        return wide

    def describe(self, schema: Schema) -> Schema:
        pairs = list(enumerate(zip(self.source.tolist(), self.level.tolist(), strict=True)))
        indicators = {
            new: (schema.names[j], schema.levels[j][level]) for new, (j, level) in pairs if level >= 0
        }
        names = tuple(" = ".join(indicators.get(new, (schema.names[j],))) for new, (j, _) in pairs)
        types = np.where(self.level < 0, schema.types[self.source], FeatureType.BINARY).astype(np.int8)
        return Schema(names, types, {}, indicators)

    def origins(self) -> Array:
        return self.source


class Rescale(Conversion, tag="rescale"):
    """Fills gaps with the training mean, then gives (x − shift) / scale."""

    fill: Array
    shift: Array
    scale: Array

    @classmethod
    def fit(cls, x: Matrix, standardised: Array) -> "Rescale":
        mean, deviation = moments(x)
        centred = standardised & isinstance(x, np.ndarray)  # centring would fill a sparse matrix
        return cls(mean, np.where(centred, mean, 0), np.where(standardised & (deviation > 0), deviation, 1))

    def apply(self, x: Matrix) -> Matrix:
        if not isinstance(x, np.ndarray):
            return with_values(x, x.data / self.scale[x.indices])
        scaled = np.where(np.isnan(x), self.fill.astype(x.dtype), x)
        scaled -= self.shift
        scaled /= self.scale
        return scaled


class Binarise(Conversion, tag="binarise"):
    """A count is on above zero; any other number is on above its training mean."""

    thresholds: Array

    @classmethod
    def fit(cls, x: Matrix, schema: Schema) -> "Binarise":
        return cls(np.where(schema.types == FeatureType.REAL, moments(x)[0], 0))

    def apply(self, x: Matrix) -> Matrix:
        if isinstance(x, np.ndarray):
            return np.where(np.isnan(x), x, x > self.thresholds)
        on = (x.data > self.thresholds[x.indices]).astype(float)
        return with_values(x, on)

    def describe(self, schema: Schema) -> Schema:
        return self.describe_beside(schema, np.full(len(schema), np.nan))

    def describe_beside(self, schema: Schema, row: Array) -> Schema:
        names = list(schema.names)
        for j in np.flatnonzero(schema.types == FeatureType.REAL):
            names[j] += f" > {bound(self.thresholds[j], row[j], 3)}"
        return replace(Schema.uniform(tuple(names), FeatureType.BINARY), indicators=schema.indicators)


class Bin(Conversion, tag="bin"):
    """Each feature becomes a category: its own values if they are few, or else bins of equal frequency."""

    points: tuple[tuple[float, ...], ...]
    """Each feature's values, or the upper edges of all its bins but the last."""
    exact: Array

    FEW_VALUES = 12

    @classmethod
    def fit(cls, x: Array, schema: Schema, input_form: InputForm) -> "Bin":
        found = [cls._points(x[:, j], schema, j, input_form) for j in range(len(schema))]
        return cls(
            tuple(tuple(map(float, points)) for points, _ in found), np.array([e for _, e in found], bool)
        )

    @classmethod
    def _points(cls, column: Array, schema: Schema, j: int, input_form: InputForm) -> tuple[Array, bool]:
        known = column[~np.isnan(column)]
        if j in schema.levels:
            counts = np.bincount(known.astype(int), minlength=len(schema.levels[j]))
            return np.sort(np.argsort(-counts, kind="stable")[: input_form.most_levels]), True
        if schema.types[j] == FeatureType.BINARY:
            return np.array([0, 1]), True
        if schema.types[j] == FeatureType.COUNT:
            return np.array([0]), False
        distinct = np.unique(known)
        if len(distinct) <= cls.FEW_VALUES and (len(distinct) <= input_form.bins or not (distinct % 1).any()):
            return distinct, True
        edges = np.unique(np.quantile(known, np.arange(1, input_form.bins) / input_form.bins, method="lower"))
        return edges[edges < distinct[-1]] if edges[0] < distinct[-1] else distinct[-2:-1], False

    def apply(self, x: Array) -> Array:
        codes = np.empty(x.shape, np.float32)
        for j, points in enumerate(self.points):
            column, ladder = x[:, j], np.array([*points, np.inf])
            code = np.searchsorted(ladder[:-1], column)
            codes[:, j] = np.where(
                ladder[code] == column if self.exact[j] else ~np.isnan(column), code, np.nan
            )
        return codes

    def describe(self, schema: Schema) -> Schema:
        return self.describe_beside(schema, np.full(len(schema), np.nan))

    def describe_beside(self, schema: Schema, row: Array) -> Schema:
        levels = {j: self._level_names(schema, j, row[j]) for j in range(len(schema))}
        return replace(schema, types=np.full(len(schema), FeatureType.CATEGORY, np.int8), levels=levels)

    def _level_names(self, schema: Schema, j: int, value: float) -> tuple[str, ...]:
        if j in schema.levels:
            return tuple(schema.levels[j][int(code)] for code in self.points[j])
        if self.exact[j]:
            return tuple(number(value, 9) for value in self.points[j])
        if schema.types[j] == FeatureType.COUNT:
            return "absent", "present"
        edges = [bound(edge, value) for edge in self.points[j]]
        return f"≤ {edges[0]}", *(f"{low} to {high}" for low, high in pairwise(edges)), f"> {edges[-1]}"


Conversions = tuple[Narrow | OneHot | Rescale | Binarise | Bin, ...]


def fit_conversions(
    x: Matrix, y: Array, schema: Schema, input_form: InputForm, standardised: Array, gaps: bool
) -> tuple[Conversions, Matrix]:
    """The conversions that meet the need, and `x` after them. `standardised` marks measured features."""
    conversions: Conversions = ()

    def add(conversion: Narrow | OneHot | Rescale | Binarise | Bin) -> None:
        nonlocal conversions, x, schema, standardised
        conversions, x, schema = (*conversions, conversion), conversion.apply(x), conversion.describe(schema)
        if (origins := conversion.origins()) is not None:
            standardised = standardised[origins]

    if schema.levels and input_form.form in ("numbers", "counts", "binary"):
        add(OneHot.fit(x.shape[0], schema))
    if input_form.widest and (x.shape[1] > input_form.widest or not isinstance(x, np.ndarray)):
        add(Narrow.fit(x, y, input_form.widest))
    if input_form.form in ("numbers", "counts") and (
        (gaps and not input_form.keeps_gaps) or standardised.any()
    ):
        add(Rescale.fit(x, standardised))
    if input_form.form == "binary" and (schema.types != FeatureType.BINARY).any():
        add(Binarise.fit(x, schema))
    if input_form.form == "levels":
        add(Bin.fit(x, schema, input_form))
    if input_form.form == "counts" and isinstance(x, np.ndarray) and (negative := (x < 0).any(axis=0)).any():
        raise InputError(
            f"A multinomial likelihood needs counts, but “{schema.names[negative.argmax()]}” has negative "
            "values. Choose the auto or gaussian likelihood."
        )
    return conversions, x
