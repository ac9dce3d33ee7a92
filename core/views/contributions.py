"""What each column contributes to an item's scores, and the mean of that over the training items.

Where a score is a sum over the columns, a contribution is the column's own term. Under any other model, a
typical row is turned into the item one column at a time, and each is credited with the change that it makes.
"""

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix, dense, memoised, replace
from core.base.progress import report
from core.data.items import Column, Items, SparseTable, Table
from core.features.table import Columns
from core.models.abilities import SumOverFeatures
from core.models.linear.weights import Linear
from core.training.classifier import Average, FittedClassifier

MOST_WALKED_COLUMNS = 100
"""The most columns for walking from the typical row, whose cost grows with their square."""
MOST_SCORED = 20_000
"""The budget for computing the training average, in predictions of one row."""
_TEXT_COST = 10  # predictions of a row


def contributions(classifier: FittedClassifier, items: Items, typical: Table | None) -> Array:
    """What each column adds to each score, as items × columns × classes. A date's parts count as columns."""
    model = classifier.model
    if not (isinstance(model, SumOverFeatures) and _is_sum(classifier)):
        assert typical
        return _walked(classifier, items, typical)
    x, (names, owners) = classifier.features(items), _owners(classifier)
    features = np.arange(len(owners))
    if isinstance(model, Linear) and not isinstance(x, np.ndarray):
        return _sparse_linear(model, x, owners, len(names))
    adds = model.by_feature(dense(x))
    if len(names) == len(owners) and (owners == features).all():
        return adds
    summing = sparse.csr_array((np.ones(len(owners)), (owners, features)), (len(names), len(owners)))
    summed = summing @ adds.swapaxes(0, 1).reshape(len(owners), len(items) * adds.shape[2])
    return np.asarray(summed.reshape(len(names), len(items), -1).swapaxes(0, 1))


def _sparse_linear(model: Linear, x: Matrix, owners: Array, columns: int) -> Array:
    """A linear model's contributions, without passing over the many categories that an item is not in."""
    weights = model.by_feature(np.ones((1, len(owners))))[0]
    classes = weights.shape[1]
    places = owners[:, None] * classes + np.arange(classes)
    parts = weights.ravel(), places.ravel(), np.arange(len(owners) + 1) * classes
    return dense(x @ sparse.csr_array(parts, (len(owners), columns * classes))).reshape(-1, columns, classes)


def _is_sum(classifier: FittedClassifier) -> bool:
    groups = [type(group) for group in classifier.extractor.groups]
    return groups == [Columns] and isinstance(classifier.model, SumOverFeatures)


def _owners(classifier: FittedClassifier) -> tuple[tuple[str, ...], Array]:
    """The names of the columns and parts, and the position among them of each of the model's features."""
    extractor, places = classifier.extractor, dict[str, int]()
    owners = [
        places.setdefault(each.name if each.name in extractor.parts else each.column, len(places))
        for each in extractor.column_features.values()
    ]
    return tuple(places), np.array(owners, int)[extractor.origins]


def _walked(classifier: FittedClassifier, items: Items, typical: Table) -> Array:
    """Contributions from turning the typical row into each item column by column, averaged both ways."""
    count = len(typical.columns)
    forwards = np.arange(count) < np.arange(count + 1)[:, None]
    scores = classifier.predict(mixed(classifier, items, typical, np.vstack([forwards, ~forwards]))).scores
    with np.errstate(invalid="ignore"):  # a class may be ruled out on the way
        steps = np.diff(scores.reshape(len(items), 2, count + 1, -1), axis=2)
        return np.asarray((steps[:, 0] - steps[:, 1]) / 2)


def mixed(classifier: FittedClassifier, items: Items, typical: Table, own: Array) -> Items:
    """Blend each item with the typical row, once for each mask in `own` of the columns that it keeps."""
    repeated = items.take(np.arange(len(items)).repeat(len(own)))
    table = classifier.extractor.with_parts(repeated.table)

    def mix(usual: Column, kept: Array) -> Column:
        column = table[usual.name]
        if column.type.kind != usual.type.kind:  # a column of missing values may come with any type
            column = replace(column, type=usual.type)
        both = column.joined(usual)
        return replace(both, values=np.where(np.tile(kept, len(items)), both.values[:-1], both.values[-1]))

    return repeated.with_table(table.filled_from(Table(tuple(map(mix, typical.columns, own.T)))))


def chunk_size(classifier: FittedClassifier) -> int:
    """The number of items whose contributions can be found together within a few tens of megabytes."""
    if _is_sum(classifier):
        return 1 + classifier.block_size // max(len(classifier.classes), 2)
    return 1 + classifier.block_size // _cost(classifier)


def _cost(classifier: FittedClassifier) -> int:
    """Roughly what the contributions of one item cost, as a number of predictions of a row."""
    if _is_sum(classifier):
        return 1 + len(classifier.extractor.schema) * len(classifier.classes) // 200
    walked = 2 * (min(len(classifier.layout.table_columns), MOST_WALKED_COLUMNS) + 1)
    return walked * (1 if classifier.extractor.cells.all() else _TEXT_COST)


def has_average(classifier: FittedClassifier) -> bool:
    """Whether reasons can be measured against a training average, without computing it."""
    if not (training := classifier.training):
        return bool(classifier.average or classifier.typical)
    any_width = _is_sum(classifier) and not isinstance(training.items, SparseTable)
    return bool(len(training.rows) and training.columns) and (
        any_width or len(training.columns) <= MOST_WALKED_COLUMNS
    )


@memoised
def average_of(classifier: FittedClassifier) -> Average | None:
    """The training means against which reasons are measured. None with no columns, or with too many."""
    return classifier.average or _of_training(classifier) or _of_typical(classifier)


def _of_training(classifier: FittedClassifier) -> Average | None:
    if not (training := classifier.training) or not has_average(classifier):
        return None
    most = max(MOST_SCORED // _cost(classifier), 50)
    rows = np.sort(np.random.default_rng(0).permutation(training.rows)[:most])
    items = training.items.take(rows)
    used = Table(tuple(items.table[name] for name in training.columns))
    typical = None if _is_sum(classifier) else classifier.extractor.with_parts(used).typical()
    weights = np.ones(len(rows)) if training.weights is None else training.weights[rows]
    return _mean(classifier, items, weights, typical)


def _of_typical(classifier: FittedClassifier) -> Average | None:
    """An average made from the typical row, which is all that a model exported in format 2 has."""
    typical = classifier.typical
    if typical is None or classifier.extractor.cells.all():
        return None if typical is None else _mean(classifier, typical, np.ones(1), typical)
    nothing = np.zeros((len(typical.columns), len(classifier.classes)))
    return Average(tuple(column.name for column in typical.columns), nothing[0], nothing, typical)


def _mean(
    classifier: FittedClassifier, items: Items, weights: Array, typical: Table | None
) -> Average | None:
    """Average the items' scores and contributions by weight, skipping items with an infinite score."""
    names = tuple(column.name for column in typical.columns) if typical else _owners(classifier)[0]
    totals, mass, size = np.zeros((1 + len(names), len(classifier.classes))), 0.0, chunk_size(classifier)
    for rows in np.split(np.arange(len(items)), range(size, len(items), size)):
        report("Measuring the average item")
        some = items.take(rows)
        both = np.hstack([classifier.predict(some).scores[:, None], contributions(classifier, some, typical)])
        is_finite = np.isfinite(both).all(axis=(1, 2))
        totals += np.tensordot(weights[rows][is_finite], both[is_finite], 1)
        mass += weights[rows][is_finite].sum()
    return Average(names, totals[0] / mass, totals[1:] / mass, typical) if mass else None
