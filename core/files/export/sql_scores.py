"""Each class's score in SQL, as a sum of the parts of a `Portable`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.base.frozen import Array
from core.base.sql import Sql
from core.files.export.features import ExportedFeature
from core.models.portable import Portable
from core.models.tree_nodes import Nodes, branch

IMPOSSIBLE = -1e300
"""The stand-in for the log of 0, since not every database has an infinity."""
_LONGEST_SUM = 40
"""The most terms in a sum before it is split into brackets, since databases limit expression depth."""


def double(value: float) -> str:
    return str(Sql.of(max(float(value), IMPOSSIBLE)))


def total(terms: Sequence[str]) -> str:
    if len(terms) <= _LONGEST_SUM:
        return "\n  + ".join(terms)
    return total([f"({total(terms[at : at + _LONGEST_SUM])})" for at in range(0, len(terms), _LONGEST_SUM)])


def first_of(choices: Iterable[tuple[str, str]], otherwise: str) -> str:
    """A SQL CASE of (condition, result) pairs on one line, as indenting would double a forest's size."""
    tests = "".join(f"WHEN {condition} THEN {result} " for condition, result in choices)
    return f"CASE {tests}ELSE {otherwise} END" if tests else otherwise


def _looked_up(code: str, results: Iterable[str], otherwise: str) -> str:
    tests = "".join(f"WHEN {place} THEN {result} " for place, result in enumerate(results))
    return f"CASE {code} {tests}ELSE {otherwise} END" if tests else otherwise


@dataclass
class SqlScores:
    portable: Portable
    features: list[ExportedFeature]
    cells: dict[str, str]
    """The SQL alias of each cell from which the features are made."""

    def of_class(self, y: int) -> str:
        return total([double(self.portable.base[y]), *self._terms(y), *self._trees(y)])

    def _value(self, feature: ExportedFeature) -> str:
        value = " * ".join(self.cells[name] for name in feature.columns)
        for step, by in feature.steps.items():
            if step == "fill":
                value = f"COALESCE({value}, {double(by)})"
            elif step in ("minus", "over"):
                value = f"({value} {'-' if step == 'minus' else '/'} {double(by)})"
            else:
                points, sign = np.atleast_1d(by), "=" if step == "among" else "<="
                tests = [(f"{value} {sign} {double(point)}", str(at)) for at, point in enumerate(points)]
                value = first_of(
                    tests + [(f"{value} IS NOT NULL", str(len(points)))] * (step != "among"), "NULL"
                )
        return value

    def _terms(self, y: int) -> Iterator[str]:
        """Yield the SQL terms of the score of class `y`. Each categorical column is a single lookup."""
        by_column: dict[str, Array] = defaultdict(lambda: np.zeros(1))
        for j, feature in enumerate(self.features):
            if feature.by_category is None:
                yield from self._number_terms(j, y)
            else:
                values = np.array([*feature.by_category.values()])
                by_column[feature.columns[0]] = by_column[feature.columns[0]] + self._added(j, y, values)
        for column, adds in by_column.items():
            if adds.any():
                yield _looked_up(self.cells[column], map(double, adds[:-1]), double(adds[-1]))

    def _added(self, j: int, y: int, values: Array) -> Array:
        """What feature `j` adds to the score of class `y` at each of these values."""
        portable, known, adds = self.portable, ~np.isnan(values), np.zeros(len(values))
        if j in portable.weights:
            known &= values != 0
            adds[known] = values[known] * portable.weights[j][y]
        elif j in portable.switches:
            adds[known] = portable.switches[j][(values[known] > 0).astype(int), y]
        elif j in portable.tables:
            adds[known] = portable.tables[j][values[known].astype(int), y]
        elif j in portable.gaussians:
            mean, variance = portable.gaussians[j][:, y]
            adds[known] = -0.5 * (np.log(2 * np.pi * variance) + (values[known] - mean) ** 2 / variance)
        return adds

    def _number_terms(self, j: int, y: int) -> Iterator[str]:
        portable, value = self.portable, self._value(self.features[j])
        if j in portable.weights and (weight := portable.weights[j][y]):
            ruled_out = first_of([(f"{value} > 0", double(weight))], "0")
            filled = value if "fill" in self.features[j].steps else f"COALESCE({value}, 0)"
            yield ruled_out if math.isinf(weight) else f"{filled} * {double(weight)}"
        elif (curve := portable.curves.get(j)) and (curve.slopes[y] or any(row[y] for row in curve.offsets)):
            *bins, last = (double(row[y]) for row in curve.offsets)
            offset = first_of(zip((f"{value} <= {double(e)}" for e in curve.edges), bins, strict=True), last)
            yield f"COALESCE(({value} - {double(curve.centre)}) * {double(curve.slopes[y])} + {offset}, 0)"
        elif j in portable.switches:
            off, on = map(double, portable.switches[j][:, y])
            yield first_of([(f"{value} > 0", on), (f"{value} <= 0", off)], "0")
        elif j in portable.tables and len(adds := portable.tables[j][:, y]):
            yield _looked_up(value, map(double, adds), "0")
        elif j in portable.gaussians:
            mean, variance = portable.gaussians[j][:, y]
            peak, away = -0.5 * math.log(2 * math.pi * variance), f"({value} - {double(mean)})"
            yield f"COALESCE({double(peak)} - {away} * {away} / {double(2 * variance)}, 0)"

    def _trees(self, y: int) -> Iterator[str]:
        trees, labels = self.portable.trees, self.portable.tree_labels
        for place in range(len(trees.roots) if trees else 0):
            if trees and (not labels or labels[place] == y):
                yield self._tree(trees.trees(place, place + 1), 0 if labels else y)

    def _tree(self, tree: Nodes, output: int) -> str:
        """A tree's output as nested CASE expressions, flattened where possible since parsers limit depth."""
        written: dict[int, tuple[list[tuple[str, str]], str]] = {}
        nesting = [0] * len(tree)
        for node in reversed(range(len(tree))):
            if (first := int(tree.first[node])) < 0:
                written[node] = [], double(tree.value[node, output])
                continue
            conditions = self._conditions(
                self.features[tree.feature[node]], tree.threshold[node], int(tree.missing_branch[node])
            )
            *nested, last = sorted(conditions, key=lambda way: nesting[first + way])
            nesting[node] = max([nesting[first + last], *(nesting[first + way] + 1 for way in nested)])
            rest, otherwise = written.pop(first + last)
            children = {conditions[way]: written.pop(first + way) for way in nested}
            tests = [(test, first_of(*own)) for test, own in children.items() if own != (rest, otherwise)]
            written[node] = tests + rest, otherwise
        return first_of(*written[0])

    def _conditions(self, feature: ExportedFeature, threshold: float, if_missing: int) -> dict[int, str]:
        if feature.by_category is not None:
            ways = branch(
                np.array([*feature.by_category.values()]), np.array(threshold), np.array(if_missing)
            )
            places, cell = np.append(np.arange(len(ways) - 1), -1), self.cells[feature.columns[0]]
            return {
                way: f"{cell} IN ({', '.join(map(str, places[ways == way]))})"
                for way in sorted(set(ways.tolist()))
            }
        value = self._value(feature)
        tests = {0: f"{value} IS NOT NULL"}
        if math.isfinite(threshold):
            tests = {0: f"{value} <= {double(threshold)}", 1: f"{value} > {double(threshold)}"}
        tests[if_missing] = (
            f"{tests[if_missing]} OR {value} IS NULL" if if_missing in tests else f"{value} IS NULL"
        )
        return tests
