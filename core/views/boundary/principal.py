"""Principal component analysis: the plane along which the training items spread most."""

from dataclasses import dataclass, replace

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix, dense
from core.base.progress import report
from core.features.conversions import Narrow, OneHot
from core.features.extractor import side_by_side
from core.features.group import FeatureType, Schema
from core.features.moments import moments
from core.models import MODELS
from core.training.classifier import FittedClassifier
from core.training.preparation import Setup
from core.views.boundary.plane import Scatter

MOST_DIMENSIONS = 500
MOST_ITEMS = (3000, 1000)


@dataclass(frozen=True, eq=False)
class Space:
    """Maps raw features to comparably scaled coordinates for PCA, and back again.

    Categories are one-hot, and a table's numbers standardised. Words are weighted by rarity and each text is
    scaled to length 1, or the first component would only measure how long a text is.
    """

    schema: Schema
    one_hot: OneHot | None
    kept: Array
    """Indices of the features that vary most. The others stay at `fill`, or are absent from a text."""
    fill: Array
    weights: Array
    length: float | None
    """The median length of a text's weighted vector, or None if the features are dense."""

    @classmethod
    def fit(cls, x: Matrix, schema: Schema, standardise: bool) -> "Space":
        if not isinstance(x, np.ndarray):
            documents = np.bincount(x.indices, minlength=x.shape[1])
            kept = np.sort(np.argsort(-documents, kind="stable")[:MOST_DIMENSIONS])
            weights = np.log((2 + x.shape[0]) / (1 + documents[kept]))
            lengths = np.linalg.norm(dense(x[:, kept]) * weights, axis=1)
            return cls(
                schema, None, kept, np.zeros(0), weights, float(np.median(lengths)) if len(lengths) else 1
            )
        one_hot = OneHot.of(schema) if schema.levels else None
        mean, deviation = moments(one_hot.apply(x) if one_hot else x)
        types = (one_hot.describe(schema) if one_hot else schema).types
        scaled = standardise & (deviation > 0) & (types != FeatureType.BINARY)
        weights = 1 / np.where(scaled, deviation, 1)
        kept = np.sort(np.argsort(-deviation * weights, kind="stable")[:MOST_DIMENSIONS])
        return cls(schema, one_hot, kept, mean, weights[kept], None)

    def coordinates(self, x: Matrix) -> Array:
        if self.length is not None:
            weighted = dense(x[:, self.kept]) * self.weights
            return np.asarray(weighted / np.maximum(np.linalg.norm(weighted, axis=1, keepdims=True), 1e-300))
        kept = (self.one_hot.apply(x) if self.one_hot else x)[:, self.kept]
        return np.asarray(np.where(np.isnan(kept), self.fill[self.kept], kept) * self.weights)

    def measured(self, coordinates: Array, whole: bool) -> Matrix:
        """Map coordinates back to the nearest valid raw features. `whole` rounds binary ones and counts."""
        values = coordinates / self.weights
        if self.length is not None:
            values = np.maximum(values * self.length, 0)
            values = values.round() if whole else values
            held = np.flatnonzero(values > 0)  # several times as fast as SciPy's own conversion
            words = np.tile(self.kept, len(values))[held]
            ends = held.searchsorted(np.arange(len(values) + 1) * len(self.kept))
            return sparse.csr_array((values.ravel()[held], words, ends), (len(values), len(self.schema)))
        x = np.tile(self.fill, (len(values), 1))
        x[:, self.kept] = values
        if self.one_hot:
            wide, x = x, np.full((len(values), len(self.schema)), np.nan)
            for j in np.unique(self.one_hot.source).tolist():
                own = wide[:, self.one_hot.source == j]
                x[:, j] = own.argmax(axis=1) if j in self.schema.levels else own[:, 0]
        binary, counts = self.schema.types == FeatureType.BINARY, self.schema.types == FeatureType.COUNT
        x[:, counts] = np.maximum(x[:, counts], 0)
        if whole:
            x[:, binary] = x[:, binary] > 0.5
        return x


@dataclass(frozen=True, eq=False)
class MixedSpace:
    """A `Space` for words and one for columns, side by side. The columns together weigh as the text does."""

    words: Space
    columns: Space
    cells: Array
    """Boolean mask of the features that come from columns."""

    @classmethod
    def fit(cls, x: Matrix, schema: Schema, cells: Array) -> "MixedSpace":
        words, columns = Narrow(np.flatnonzero(~cells)), Narrow(np.flatnonzero(cells), precise=True)
        table = Space.fit(columns.apply(x), columns.describe(schema), True)
        table = replace(table, weights=table.weights / len(columns.kept) ** 0.5)
        return cls(Space.fit(x[:, words.kept], words.describe(schema), False), table, cells)

    def coordinates(self, x: Matrix) -> Array:
        cells = dense(x[:, self.cells])
        return np.hstack([self.words.coordinates(x[:, ~self.cells]), self.columns.coordinates(cells)])

    def measured(self, coordinates: Array, whole: bool) -> Matrix:
        words, columns = np.hsplit(coordinates, [len(self.words.kept)])
        x = side_by_side([self.words.measured(words, whole), self.columns.measured(columns, whole)])
        return x[:, np.argsort(self.cells, kind="stable").argsort()]


@dataclass(frozen=True, eq=False)
class PrincipalPlane:
    space: Space | MixedSpace
    mean: Array
    components: Array
    """The first two principal components, of shape (2, dimensions)."""
    explained: float
    """The share of the variance that lies in the plane."""
    whole: bool
    never_negative: bool
    dtype: np.dtype[np.floating]

    def features(self, classifier: FittedClassifier, points: Array) -> Matrix:
        x = self.space.measured(self.mean + points @ self.components, self.whole)
        if isinstance(x, np.ndarray):
            x = (np.maximum(x, 0) if self.never_negative else x).astype(self.dtype, copy=False)
        return classifier.extractor.convert(x)


@dataclass(frozen=True, eq=False)
class Projection:
    plane: PrincipalPlane
    scatter: Scatter
    coordinates: Array
    """The scatter's items in the full space, before projection."""


def project(setup: Setup) -> Projection:
    report("Finding the principal plane")
    random, schema = np.random.default_rng(0), setup.extractor.measured
    picks = [
        np.sort(random.permutation(len(sample))[:most])
        for sample, most in zip((setup.train, setup.validation), MOST_ITEMS, strict=True)
    ]
    train, validation = (x[pick] for x, pick in zip(setup.measurements.matrices, picks, strict=True))
    cells = setup.extractor.cells
    space: Space | MixedSpace
    if cells.any() and not isinstance(train, np.ndarray):
        space = MixedSpace.fit(train, schema, cells)
    else:
        space = Space.fit(train, schema, any(group.mixed_units for group in setup.extractor.groups))
    coordinates = np.vstack([space.coordinates(train), space.coordinates(validation)])
    mean, components, explained = principal_components(coordinates[: len(picks[0])])

    form = MODELS[setup.recipe.model].input_form(setup.settings).form
    whole = form in ("binary", "levels") or (
        form == "measured" and (schema.types == FeatureType.BINARY).all()
    )
    never_negative = form == "counts" or setup.dataset.kind == "image"
    plane = PrincipalPlane(space, mean, components, explained, bool(whole), never_negative, train.dtype)
    rows = np.concatenate([setup.train.rows[picks[0]], setup.validation.rows[picks[1]]])
    order = rows.argsort()
    points = (coordinates[order] - mean) @ components.T
    return Projection(plane, Scatter.of(setup.dataset, setup.split, rows[order], points), coordinates[order])


def principal_components(x: Array) -> tuple[Array, Array, float]:
    """The mean, the first two components, and the share of the variance that they hold."""
    mean = x.sum(axis=0) / max(len(x), 1)
    variances, vectors = np.linalg.eigh((x - mean).T @ (x - mean))
    components = np.zeros((2, x.shape[1]))
    for component, vector in zip(components, vectors.T[::-1], strict=False):
        component[:] = vector * np.sign(vector[np.abs(vector).argmax()])  # so that the picture never flips
    total = variances.sum()
    return mean, components, float(min(variances[-2:].sum() / total, 1)) if total > 0 else 1.0
