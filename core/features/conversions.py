"""Preprocessing that converts raw features to a model's input form. Each step is fitted on training data."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from core.base import limits, sparse
from core.base.entries import missing_entries, stored
from core.base.errors import InputError
from core.base.formatting import bound, number
from core.base.frozen import Array, Frozen, Matrix, dense, replace, with_values
from core.features.group import FeatureType, Schema
from core.features.moments import moments, quantiles, row_blocks, sum_by_class

SPARSE_FROM = 10_000_000
"""The number of cells above which a one-hot matrix that is at most a third full is kept sparse."""
MOST_SPREAD = 20_000_000
"""The most entries that missing values may fill in a sparse one-hot matrix, at one per category."""


@dataclass(frozen=True)
class InputForm:
    """The form in which a model needs its features, which decides how they are preprocessed."""

    form: Literal["measured", "numbers", "counts", "binary", "levels"]
    """In turn: raw, with categories and NaN; numeric; non-negative; 0 or 1; or discretised into levels."""
    comparable: bool = False
    """Whether the model is sensitive to the features' scales, so that standardising matters."""
    widest: int | None = None
    """The most features that the model can use. If this is set, the model gets a dense matrix."""
    keeps_missing: bool = False
    """Whether the model handles missing values itself, so that they are not imputed with the mean."""
    bins: int = 5
    most_levels: int = limits.CATEGORIES.most + 2


class Conversion(Frozen, tag_field="conversion"):
    @abstractmethod
    def apply(self, x: Matrix) -> Matrix: ...

    def describe(self, schema: Schema) -> Schema:
        return schema

    def describe_beside(self, schema: Schema, row: Array) -> Schema:
        """Describe the output features, writing thresholds precisely enough to be true of `row`."""
        return self.describe(schema)

    def origins(self) -> Array | None:
        """For each output feature, the index of its input feature; None if they correspond one to one."""
        return None


class Narrow(Conversion, tag="narrow"):
    """Feature selection: keeps the features at the indices `kept`, as a dense matrix."""

    kept: Array
    precise: bool = False
    """Whether to keep double precision, as numeric columns among the word counts need."""

    def apply(self, x: Matrix) -> Array:
        if isinstance(x, np.ndarray):
            return x.take(self.kept, axis=1)
        return dense(x[:, self.kept].astype(float if self.precise else np.float32))

    def describe(self, schema: Schema) -> Schema:
        kept = self.kept.tolist()
        levels = {new: schema.levels[old] for new, old in enumerate(kept) if old in schema.levels}
        indicators = {new: schema.indicators[old] for new, old in enumerate(kept) if old in schema.indicators}
        return Schema(tuple(schema.names[j] for j in kept), schema.types[self.kept], levels, indicators)

    def origins(self) -> Array:
        return self.kept


def most_telling(x: Matrix, y: Array, widest: int, cells: Array, certain: Array) -> Array:
    """Indices of the `widest` features whose variance the class explains best, the `certain` ones first.

    A word counts by its presence, and a feature marked in `cells` as a table's column by its value.
    """
    if x.shape[1] <= widest or not len(y):
        return np.arange(min(x.shape[1], widest))
    if isinstance(x, np.ndarray):
        x = np.nan_to_num(x)
    else:
        x = with_values(x, np.where(cells[x.indices], np.nan_to_num(x.data), x.data != 0))
    mean, deviation = moments(x)
    sizes = np.bincount(y)[:, None]
    between = ((sum_by_class(x, y, len(sizes)) - sizes * mean) ** 2 / np.maximum(sizes, 1)).sum(axis=0)
    explained = np.divide(between, deviation**2, out=np.zeros_like(between), where=deviation > 0)
    return np.sort(np.lexsort((-explained, ~certain))[:widest])


class OneHot(Conversion, tag="one-hot", rename={"spreads_missing": "spreads_gaps"}):
    """One-hot encoding of categorical features. A missing or unseen category stays NaN."""

    source: Array
    level: Array
    """The category code that each output feature indicates, or −1 if it is passed through unchanged."""
    sparse: bool = False
    spreads_missing: bool = True
    """Whether a missing category makes all of its indicators NaN. Otherwise they are all 0."""

    @classmethod
    def of(cls, schema: Schema) -> "OneHot":
        sizes = np.ones(len(schema), int)
        sizes[list(schema.levels)] = list(map(len, schema.levels.values()))
        source = np.repeat(np.arange(len(schema)), sizes)
        level = np.arange(len(source)) - (np.cumsum(sizes) - sizes)[source]
        return cls(source, np.where(schema.types[source] == FeatureType.CATEGORY, level, -1))

    @classmethod
    def fit(cls, x: Matrix, schema: Schema) -> "OneHot":
        plain, categories = cls.of(schema), list(schema.levels)
        cells = x.shape[0] * len(plain.source)
        if isinstance(x, np.ndarray) and cells <= SPARSE_FROM:
            return plain
        missing = np.isnan(dense(x[:, categories])).sum(axis=0)
        spread = int(missing @ [len(schema.levels[j]) for j in categories])
        entries = x.size + (spread if spread <= MOST_SPREAD else 0)
        if isinstance(x, np.ndarray) and 3 * entries > cells:
            return plain
        return replace(plain, sparse=True, spreads_missing=spread <= MOST_SPREAD)

    def apply(self, x: Matrix) -> Matrix:
        if self.sparse:
            return self._apply_sparse(stored(x))
        wide = x.take(self.source, axis=1)
        np.copyto(wide, wide == self.level, where=(self.level >= 0) & ~np.isnan(wide))
        return wide

    def _apply_sparse(self, x: Matrix) -> Matrix:
        sizes = np.bincount(self.source, minlength=x.shape[1])
        passes = np.bincount(self.source, self.level < 0, x.shape[1]) > 0
        coded = ~passes[x.indices]
        missing = coded & np.isnan(x.data)
        coded &= ~missing
        columns = (np.cumsum(sizes) - sizes).astype(x.indices.dtype)[x.indices]
        columns[coded] += x.data[coded].astype(columns.dtype)
        values, ends = np.where(coded, 1.0, x.data), x.indptr
        if missing.any():
            times = np.where(missing, sizes[x.indices] * self.spreads_missing, 1)
            starts = np.append(0, np.cumsum(times)).astype(ends.dtype)
            values, columns = np.repeat(values, times), np.repeat(columns - starts[:-1], times)
            columns += np.arange(len(columns), dtype=columns.dtype)
            ends = starts[ends]
        return sparse.csr_array((values, columns, ends), (x.shape[0], len(self.source)))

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
    """Imputes missing values with the training mean, then computes (x − shift) / scale."""

    fill: Array
    shift: Array
    scale: Array

    @classmethod
    def fit(cls, x: Matrix, standardised: Array, cells: Array, weights: Array | None = None) -> "Rescale":
        mean, deviation = moments(x, weights)
        # A sparse matrix stores every one of a table's numbers, but centring anything else would fill it.
        centred = standardised & (cells | isinstance(x, np.ndarray))
        return cls(mean, np.where(centred, mean, 0), np.where(standardised & (deviation > 0), deviation, 1))

    def apply(self, x: Matrix) -> Matrix:
        if not isinstance(x, np.ndarray):
            values = (
                x.data
                if (missing := missing_entries(x)) is None
                else np.where(missing, self.fill[x.indices], x.data)
            )
            if self.shift.any() or (self.scale != 1).any():
                values = (values - self.shift[x.indices]) / self.scale[x.indices]
            return with_values(x, values)
        scaled = np.empty(x.shape, x.dtype)
        for block, out in zip(row_blocks(x), row_blocks(scaled), strict=True):
            missing = np.isnan(block)
            filled = np.where(missing, self.fill.astype(x.dtype), block) if missing.any() else block
            np.divide(np.subtract(filled, self.shift, out=out), self.scale, out=out)
        return scaled


class Binarise(Conversion, tag="binarise"):
    """Thresholds features to 0 or 1: counts at zero, and other numbers at their training mean."""

    thresholds: Array

    @classmethod
    def fit(cls, x: Matrix, schema: Schema, weights: Array | None = None) -> "Binarise":
        means = np.where(schema.types == FeatureType.REAL, moments(x, weights)[0], 0)
        return cls(np.maximum(means, 0) if schema.sparse else means)

    def apply(self, x: Matrix) -> Matrix:
        if isinstance(x, np.ndarray):
            return np.where(np.isnan(x), x, x > self.thresholds)
        return with_values(x, np.where(np.isnan(x.data), x.data, x.data > self.thresholds[x.indices]))

    def describe(self, schema: Schema) -> Schema:
        return self.describe_beside(schema, np.full(len(schema), np.nan))

    def describe_beside(self, schema: Schema, row: Array) -> Schema:
        names = list(schema.names)
        for j in np.flatnonzero(schema.types == FeatureType.REAL):
            names[j] += f" > {bound(self.thresholds[j], row[j], 3)}"
        return replace(Schema.uniform(tuple(names), FeatureType.BINARY), indicators=schema.indicators)


class Bin(Conversion, tag="bin"):
    """Discretises each feature: into its own values if they are few, or else into equal-frequency bins."""

    points: tuple[tuple[float, ...], ...]
    """Each feature's values, or the upper edges of all its bins but the last."""
    exact: Array

    FEW_VALUES = 12

    @classmethod
    def fit(cls, x: Array, schema: Schema, input_form: InputForm, weights: Array | None = None) -> "Bin":
        found = [cls._points(x[:, j], schema, j, input_form, weights) for j in range(len(schema))]
        return cls(
            tuple(tuple(map(float, points)) for points, _ in found), np.array([e for _, e in found], bool)
        )

    @classmethod
    def _points(
        cls, column: Array, schema: Schema, j: int, input_form: InputForm, weights: Array | None
    ) -> tuple[Array, bool]:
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
        shares = np.arange(1, input_form.bins) / input_form.bins
        edges = np.unique(quantiles(known, shares, None if weights is None else weights[~np.isnan(column)]))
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
    x: Matrix,
    y: Array,
    schema: Schema,
    input_form: InputForm,
    standardised: Array,
    cells: Array,
    weights: Array | None = None,
    column_weight: float = 1,
) -> tuple[Conversions, Matrix]:
    """Fit the preprocessing steps that give `input_form`. Return them with the transformed `x`.

    `standardised` masks the features to standardise, and `cells` those from a table's columns, which may be
    missing and are multiplied by `column_weight`. Means, spreads and bins use the rows' `weights`.
    """
    conversions: Conversions = ()

    def add(conversion: Narrow | OneHot | Rescale | Binarise | Bin) -> None:
        nonlocal conversions, x, schema, standardised, cells
        conversions, x, schema = (*conversions, conversion), conversion.apply(x), conversion.describe(schema)
        if (origins := conversion.origins()) is not None:
            standardised, cells = standardised[origins], cells[origins]

    one_hot = bool(schema.levels) and input_form.form in ("numbers", "counts", "binary")
    if input_form.widest:
        for conversion in _narrowing(x, y, schema, input_form.widest, cells, one_hot):
            add(conversion)
    elif one_hot:
        add(OneHot.fit(x, schema))
    if input_form.form in ("numbers", "counts") and (
        (cells.any() and not input_form.keeps_missing) or standardised.any()
    ):
        rescale = Rescale.fit(x, standardised, cells & (not schema.sparse), weights)
        add(replace(rescale, scale=np.where(cells, rescale.scale / column_weight, rescale.scale)))
    if input_form.form == "binary" and (schema.types != FeatureType.BINARY).any():
        add(Binarise.fit(x, schema, weights))
    if input_form.form == "levels":
        add(Bin.fit(x, schema, input_form, weights))
    if input_form.form == "counts" and len(negative := (x < 0).nonzero()[1]):
        raise InputError(
            f"A multinomial likelihood needs counts, but “{schema.names[negative.min()]}” has negative "
            "values. Choose the auto or gaussian likelihood."
        )
    return conversions, x


def _narrowing(x: Matrix, y: Array, schema: Schema, widest: int, cells: Array, one_hot: bool) -> Conversions:
    """The conversions that select the `widest` best features as a dense matrix, without densifying all."""
    wide = OneHot.of(schema if one_hot else replace(schema, types=np.zeros(len(schema)), levels={}))
    is_dense = isinstance(x, np.ndarray)
    if is_dense and len(wide.source) <= widest:
        return (wide,) if one_hot else ()
    if one_hot:
        x = replace(wide, sparse=True, spreads_missing=False).apply(x)
    # Beside thousands of words, a column would be lost for not rising or falling with the class.
    certain = cells[wide.source] & (wide.level < 0) & (not is_dense)
    kept = most_telling(x, y, widest, cells[wide.source], certain)
    sources, source = np.unique(wide.source[kept], return_inverse=True)
    narrow = Narrow(sources, precise=bool(cells.any()))
    return (narrow, OneHot(source, wide.level[kept])) if one_hot else (narrow,)
