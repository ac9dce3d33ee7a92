"""Boosted trees of one test each, gathered into a curve for each column."""

from itertools import pairwise

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array
from core.models.displays import ColumnCurve, ColumnCurves
from core.models.examples import Examples
from core.models.tree_nodes import Nodes


def column_curves(stumps: Nodes, labels: Array, base: Array, examples: Examples) -> ColumnCurves:
    """The trees take the classes of `labels` in turn. A curve's height is an explanation's term."""
    roots, schema = stumps.roots, examples.schema
    owners, split = np.arange(len(roots)) % len(labels), stumps.first[roots] >= 0
    features = np.unique(stumps.feature[roots[split]]).tolist()

    def curve(feature: int, label: int) -> ColumnCurve:
        tests = roots[split & (owners == label) & (stumps.feature[roots] == feature)]
        thresholds, edges = stumps.threshold[tests], np.zeros(0)
        if feature in stumps.places:
            values = np.sort(stumps.places[feature])
            stretches = [schema.levels[feature][c] for c in stumps.places[feature].argsort(kind="stable")]
        else:
            edges = np.unique(thresholds[np.isfinite(thresholds)])
            values, stretches = np.append(edges, np.finfo(float).max), _stretches(edges)
        branches = np.vstack([values[:, None] > thresholds, stumps.gap[tests]])
        adds = (stumps.value[stumps.first[tests] + branches, 0] - stumps.value[tests, 0]).sum(axis=1)
        return ColumnCurve(edges, stretches, adds[:-1], float(adds[-1]))

    ranges = np.zeros((len(schema), len(labels)))
    for feature, label in set(
        zip(stumps.feature[roots[split]].tolist(), owners[split].tolist(), strict=True)
    ):
        own = curve(feature, label)
        ranges[feature, label] = np.ptp([*own.adds, own.gap])
    note = "The score is the sum of every column’s curve, added to what it is before any test"
    if len(labels) == 1:
        note += f", {number(base[labels[0]] + stumps.value[roots].sum(), 4)}"
    return ColumnCurves(
        features,
        labels.tolist(),
        ranges[features],
        lambda row, label: curve(features[row], label),
        f"{note}.",
    )


def _stretches(edges: Array) -> list[str]:
    limits = [number(edge, 6) for edge in edges.tolist()]
    if not limits:
        return ["any value"]
    return [f"≤ {limits[0]}", *(f"{low} to {high}" for low, high in pairwise(limits)), f"> {limits[-1]}"]
