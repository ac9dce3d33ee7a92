"""Splits with a branch for each category, as in ID3, and the best split that each column could make."""

import numpy as np

from core.base.frozen import Array, replace
from core.base.progress import report
from core.models.examples import Examples
from core.models.scores import x_log_x
from core.models.trees.splits import NO_GAPS, NO_SPLIT, TIE, Split, best_split, by_sorting


def best_multiway_split(examples: Examples, rows: Array, leaf_size: int) -> Split:
    """A number is still parted in two, at a threshold."""
    if not len(rows) or (examples.y[rows] == examples.y[rows[0]]).all():
        return NO_SPLIT
    splits = [_by_category(examples, rows, feature, leaf_size) for feature in examples.schema.levels]
    splits.append(best_split(examples.derived(_without_categories), rows, leaf_size))
    return _ranked(splits, examples, rows)[0]


def rivals(examples: Examples, rows: Array, leaf_size: int) -> list[Split]:
    """The best split on each column that can part these examples, with the largest gain first."""
    y, weights, splits = examples.y[rows], examples.weights_of(rows), []
    counts = np.bincount(y, minlength=len(examples.classes))
    for feature in range(len(examples.schema)):
        report("Trying the rival splits", feature / len(examples.schema))
        if feature in examples.schema.levels:
            splits.append(_by_category(examples, rows, feature, leaf_size))
        else:
            split = by_sorting(examples.x[rows, feature, None], y, weights, counts, leaf_size)
            splits.append(split._replace(feature=feature))
    best: dict[str, Split] = {}
    for split in _ranked([split for split in splits if split.gain >= 0], examples, rows):
        best.setdefault(examples.schema.column(split.feature), split)
    return list(best.values())


def _ranked(splits: list[Split], examples: Examples, rows: Array) -> list[Split]:
    """Of equal gains, the first feature wins."""
    tie = TIE * (len(rows) if examples.weights is None else examples.weights[rows].sum())
    top = max((split.gain for split in splits), default=0)
    return sorted(splits, key=lambda split: (-min(split.gain, top - tie), split.feature))


def _without_categories(examples: Examples) -> Examples:
    """A column of zeros is never split."""
    x = examples.x.copy()
    x[:, list(examples.schema.levels)] = 0
    return replace(examples, x=x)


def _by_category(examples: Examples, rows: Array, feature: int, leaf_size: int) -> Split:
    """Gaps join the branch where they leave the least entropy."""
    branches, classes = len(examples.schema.levels[feature]), len(examples.classes)
    codes = np.nan_to_num(examples.x[rows, feature], nan=branches).astype(np.intp)
    cells = np.bincount(
        codes * classes + examples.y[rows], examples.weights_of(rows), (branches + 1) * classes
    )
    table, sizes = cells.reshape(-1, classes), np.bincount(codes, minlength=branches + 1)
    if not branches:
        return NO_SPLIT
    side = NO_GAPS
    if sizes[-1]:
        side = int((_disorder(table[:-1] + table[-1]) - _disorder(table[:-1])).argmin())
        table[side], sizes[side] = table[side] + table[-1], sizes[side] + sizes[-1]
    table, sizes = table[:-1], sizes[:-1]
    if np.count_nonzero(sizes) < 2 or sizes[sizes > 0].min() < leaf_size:
        return NO_SPLIT
    return Split(
        max(float(_disorder(table.sum(axis=0)) - _disorder(table).sum()), 0.0), feature, np.nan, side
    )


def _disorder(counts: Array) -> Array:
    """The entropy of the class counts along the last axis, times their sum."""
    return np.asarray(x_log_x(counts.sum(axis=-1)) - x_log_x(counts).sum(axis=-1))
