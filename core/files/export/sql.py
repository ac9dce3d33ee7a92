"""A table model as one SELECT. The database scores each row in a few lateral steps, with no join."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.frozen import Array
from core.base.sql import Sql, SqlCell, case
from core.data.columns import Feature as ColumnFeature
from core.data.columns.base import FLAG
from core.data.numbers import GAPS
from core.files.export.features import Feature, cells_read, portable_form, traced
from core.models.portable import Portable
from core.models.scores import TIED, ScoreKind
from core.models.tree_nodes import Nodes, branch
from core.training.classifier import Classifier

DIALECTS = ("sqlite", "duckdb", "postgres", "spark")
_IMPOSSIBLE = -1e300
"""It stands for the log of 0, since not every database has an infinity."""
_LONGEST_SUM = 40
"""Databases limit an expression's depth, so a longer sum is put in brackets."""
Step = dict[str, str]
"""It gives expressions by the names under which the next step reads them."""


def sql_query(classifier: Classifier, table: str, dialect: str) -> str:
    """Dots part the table's name from its schema's."""
    if dialect not in DIALECTS:
        raise InputError(f"There is no dialect {quoted(dialect)}. They are: {', '.join(DIALECTS)}.")
    if not all(table.split(".")):
        raise InputError("The table to score needs a name.")
    portable = portable_form(classifier.model)
    features = traced(classifier.extractor, portable)
    if classifier.layout.kind != "table" and not all(feature.columns for feature in features):
        raise InputError("SQL cannot cut a text into words as the model does. Export it as Python instead.")
    if portable.layers or portable.parents:
        raise InputError(
            "SQL is written for Naive Bayes, linear models and trees. Export this one as Python."
        )
    writer = _Writer(classifier, portable, features, dialect)
    source = ".".join(map(writer.name, table.split(".")))
    heading = f"-- {classifier.model.spec.title}, exported by Perceptory. NULL is a gap.\n"
    query = writer.query(source)
    if dialect == "postgres" and portable.trees:
        heading += "-- Run SET jit = off first, or PostgreSQL may spend far longer compiling than scoring.\n"
    if dialect == "duckdb" and len(query) > 1_000_000:
        heading += "-- Run PRAGMA disable_optimizer first, or DuckDB may plan this for many minutes.\n"
    return f"{heading}{query}\n"


def _number(value: float) -> str:
    """The exponent makes it a double, and not a decimal."""
    written = repr(max(float(value), _IMPOSSIBLE))
    written += "e0" * ("e" not in written)
    return f"({written})" if written[0] == "-" else written


def _sum(terms: Sequence[str]) -> str:
    if len(terms) <= _LONGEST_SUM:
        return "\n    + ".join(terms)
    return _sum([f"({_sum(terms[at : at + _LONGEST_SUM])})" for at in range(0, len(terms), _LONGEST_SUM)])


def _case(choices: Iterable[tuple[str, str]], otherwise: str) -> str:
    tests = "".join(f"WHEN {condition} THEN {result} " for condition, result in choices)
    return f"CASE {tests}ELSE {otherwise} END" if tests else otherwise


def _looked_up(code: str, results: Iterable[str], otherwise: str) -> str:
    tests = "".join(f"WHEN {place} THEN {result} " for place, result in enumerate(results))
    return f"CASE {code} {tests}ELSE {otherwise} END" if tests else otherwise


class _Writer:
    def __init__(
        self, classifier: Classifier, portable: Portable, features: list[Feature], dialect: str
    ) -> None:
        from sqlglot import exp

        self.classifier, self.portable, self.features, self.dialect = classifier, portable, features, dialect
        self.name = cache(lambda name: exp.Identifier(this=name, quoted=True).sql(dialect))
        self.text = cache(lambda text: exp.Literal.string(text).sql(dialect))
        self.double = exp.DataType.build("double").sql(dialect)
        self.greatest, self.least = ("MAX", "MIN") if dialect == "sqlite" else ("GREATEST", "LEAST")
        self.cells = cells_read(classifier.extractor, features)
        self.labels = range(len(classifier.classes))

    def query(self, source: str) -> str:
        steps = {**self._reading(), "scores": self._scores()}
        figures = [f"scores.class_{y}" for y in self.labels]
        kind = self.classifier.model.spec.score_kind
        if kind is ScoreKind.SHARE and len(figures) == 2:
            del steps["scores"]["class_0"]
            figures[0] = "(1 - scores.class_1)"
        if (correction := self.classifier.correction) is not None and kind is ScoreKind.SHARE:
            figures = [
                f"{own} * {_number(math.exp(by))}" for own, by in zip(figures, correction, strict=True)
            ]
            steps["corrected"] = {f"class_{y}": own for y, own in enumerate(figures)}
            total = _sum([f"corrected.class_{y}" for y in self.labels])
            figures = [f"corrected.class_{y} / ({total})" for y in self.labels]
        elif correction is not None:
            figures = [f"({own} + {_number(by)})" for own, by in zip(figures, correction, strict=True)]
        if kind.logarithmic:
            best = self._of(self.greatest, figures)
            odds = (f"EXP({self.greatest}({score} - {best}, -700))" for score in figures)
            steps["odds"] = {f"class_{y}": own for y, own in enumerate(odds)}
            steps["odds"] |= {f"score_{y}": score for y, score in enumerate(figures)}
            total = _sum([f"odds.class_{y}" for y in self.labels])
            scores = [f"odds.score_{y}" for y in self.labels]
            figures = [f"odds.class_{y} / ({total})" for y in self.labels]
        else:
            scores = figures
        steps["figures"] = {f"class_{y}": own for y, own in enumerate(figures)}
        steps["figures"] |= {f"score_{y}": own for y, own in enumerate(scores)}
        results = [self._verdict(), *(f"figures.class_{y}" for y in self.labels)]
        figure = "P" if kind.has_probabilities else "score"
        titles = ["verdict", *(f"{figure}({name})" for name in self.classifier.classes)]
        joins, results = self._joined(steps, results)
        chosen = "".join(
            f",\n  {own} AS {self.name(title)}" for own, title in zip(results, titles, strict=True)
        )
        return f"SELECT\n  item.*{chosen}\nFROM {source} AS item{joins}"

    def _joined(self, steps: dict[str, Step], results: list[str]) -> tuple[str, list[str]]:
        """OFFSET 0 keeps a planner from working a step out again wherever it is read."""
        fence = {"sqlite": " LIMIT 1 OFFSET 0", "postgres": " OFFSET 0"}.get(self.dialect, "")
        lists = {
            name: ",".join(f"\n  {e} AS {own}" for own, e in step.items()) for name, step in steps.items()
        }
        if not fence:
            return "".join(f"\nCROSS JOIN LATERAL (SELECT{s}\n) AS {n}" for n, s in lists.items()), results
        # PostgreSQL limits how often a lateral step may read the one before it, so the steps are nested.
        inner = ""
        for name, listed in lists.items():
            inner = f"\nFROM (SELECT{listed}{inner}{fence}) AS {name}"
        if self.dialect == "postgres":
            return inner.replace("FROM", "CROSS JOIN LATERAL", 1), results
        # SQLite has no lateral join, but a function that gives a table may read the row beside it.
        packed = f"json_array(json_array({', '.join(results)}))"
        unpacked = [f"json_extract(scored.value, '$[{place}]')" for place in range(len(results))]
        return f",\njson_each((SELECT {packed}{inner})) AS scored", unpacked

    @staticmethod
    def _of(function: str, terms: Sequence[str]) -> str:
        return f"{function}({', '.join(terms)})" if terms[1:] else terms[0]

    def _verdict(self) -> str:
        classifier, positive = self.classifier, self.classifier.positive
        names = list(map(self.text, classifier.classes))
        chances, scores = ([f"figures.{own}_{y}" for y in self.labels] for own in ("class", "score"))
        kind = classifier.model.spec.score_kind
        by_scores = kind in (ScoreKind.ACTIVATION, ScoreKind.LOG_ODDS)
        if classifier.rule.threshold is not None:
            return _case(
                [
                    (
                        f"{chances[positive]} > {_number(classifier.rule.threshold * (1 + TIED))}",
                        names[positive],
                    )
                ],
                names[1 - positive],
            )
        if len(names) == 2 and (by_scores or classifier.rule.cutoff):
            sign = ">=" if self.portable.zero_is_positive and not classifier.rule.cutoff else ">"
            wins = f"{scores[positive]} - {scores[1 - positive]} {sign} {_number(classifier.rule.cutoff)}"
            if kind is ScoreKind.SHARE:
                wins = (
                    f"{chances[positive]} > {_number(1 / (1 + math.exp(min(-classifier.rule.cutoff, 700))))}"
                )
            return _case([(wins, names[positive])], names[1 - positive])
        if classifier.rule.costs is not None:
            costs = [
                _sum([f"{p} * {_number(c)}" for p, c in zip(chances, own, strict=True)])
                for own in classifier.rule.costs.T
            ]
            tests = [f"{cost} <= {self._of(self.least, costs)} * {_number(1 + TIED)}" for cost in costs]
        else:
            merits, slack = (scores, "") if by_scores else (chances, f" * {_number(1 - TIED)}")
            tests = [f"{merit} >= {self._of(self.greatest, merits)}{slack}" for merit in merits]
        return _case(zip(tests[:-1], names, strict=False), names[-1])

    def _reading(self) -> dict[str, Step]:
        """The steps that read each column as its type does. The last, `cells`, has what the model reads."""
        layout, values, chains = self.classifier.layout, dict[str, str](), []
        for column in dict.fromkeys(feature.column for feature in self.cells.values()):
            source = f"item.{self.name(layout.source_of(column))}"
            cell = SqlCell(column, source, self.dialect, f"perceptory_{len(values)}")
            known = self.classifier.extractor.known_categories.get(column, ())
            values[column] = (
                layout.type_of(column).with_categories(known).sql(cell, layout.conventions.decimal or ".")
            )
            chains.append(cell.steps)
        steps: dict[str, Step] = defaultdict(dict)
        for before_end in range(max(map(len, chains), default=0), 0, -1):
            for chain in chains:
                steps[f"reading_{before_end}"] |= chain[-before_end] if len(chain) >= before_end else {}
        if any(feature.name != feature.column for feature in self.cells.values()):
            steps["typed"] = {f"column_{place}": value for place, value in enumerate(values.values())}
            values = {column: f"typed.column_{place}" for place, column in enumerate(values)}
        cells = {self.name(name): self._measured(own, values[own.column]) for name, own in self.cells.items()}
        return {**steps, "cells": cells or {"nothing": "0"}}

    def _measured(self, feature: ColumnFeature, value: str) -> str:
        """A category becomes its place among the levels, or −1 where the model takes it as a gap."""
        if feature.part == FLAG:
            return str(case({f"{value} IS NULL": 1}, 0))
        if feature.part:
            part = self.classifier.layout.type_of(feature.column).parts[feature.part]
            places = (f"WHEN {part.levels.index(own)} THEN {at} " for at, own in enumerate(feature.levels))
            return f"CASE {part.position(Sql(value))} {''.join(places)}ELSE -1 END"
        if feature.scale:
            low, high, step = feature.scale
            held = case({f"{value} < {Sql.of(low)}": low, f"{value} > {Sql.of(high)}": high}, value)
            return str((held - low) / step)
        return value if feature.categories is None else self._place(feature, value)

    def _place(self, feature: ColumnFeature, text: str) -> str:
        """Case is ignored as in training, but SQLite can lower only A to Z."""
        known = feature.categories or ()
        distinct = len(set(map(str.lower, known))) == len(known)
        if self.classifier.layout.conventions.merge and distinct and "".join(known).isascii():
            text, known = f"LOWER({text})", tuple(map(str.lower, known))
        other, missing = (-1 if math.isnan(place) else int(place) for place in feature.spare_levels)
        places = dict.fromkeys(sorted(GAPS), missing) | {name: place for place, name in enumerate(known)}
        tests = "".join(f"WHEN {self.text(name)} THEN {place} " for name, place in places.items())
        return f"CASE COALESCE({text}, '') {tests}ELSE {other} END"

    def _cell(self, column: str) -> str:
        return f"cells.{self.name(column)}"

    def _value(self, feature: Feature) -> str:
        value = " * ".join(map(self._cell, feature.columns))
        for step, by in feature.steps.items():
            if step == "gap":
                value = f"COALESCE({value}, {_number(by)})"
            elif step in ("minus", "over"):
                value = f"({value} {'-' if step == 'minus' else '/'} {_number(by)})"
            else:
                points, sign = np.atleast_1d(by), "=" if step == "among" else "<="
                tests = [(f"{value} {sign} {_number(point)}", str(at)) for at, point in enumerate(points)]
                value = _case(
                    tests + [(f"{value} IS NOT NULL", str(len(points)))] * (step != "among"), "NULL"
                )
        return value

    def _scores(self) -> Step:
        scores = {}
        for y in self.labels:
            total = _sum([_number(self.portable.base[y]), *self._terms(y), *self._trees(y)])
            if self.classifier.model.spec.score_kind is ScoreKind.LOG_JOINT:
                total = f"{self.greatest}({total}, {_number(_IMPOSSIBLE)})"
            scores[f"class_{y}"] = f"CAST({total} AS {self.double})"
        return scores

    def _terms(self, y: int) -> Iterator[str]:
        """All that one category column adds is worked out here, so that the database only looks it up."""
        by_column: dict[str, Array] = defaultdict(lambda: np.zeros(1))
        for j, feature in enumerate(self.features):
            if feature.by_category is None:
                yield from self._number_terms(j, y)
            else:
                values = np.array([*feature.by_category.values()])
                by_column[feature.columns[0]] = by_column[feature.columns[0]] + self._added(j, y, values)
        for column, adds in by_column.items():
            if adds.any():
                yield _looked_up(self._cell(column), map(_number, adds[:-1]), _number(adds[-1]))

    def _added(self, j: int, y: int, values: Array) -> Array:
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
            ruled_out = _case([(f"{value} > 0", _number(weight))], "0")
            yield ruled_out if math.isinf(weight) else f"{value} * {_number(weight)}"
        elif j in portable.switches:
            off, on = map(_number, portable.switches[j][:, y])
            yield _case([(f"{value} > 0", on), (f"{value} <= 0", off)], "0")
        elif j in portable.tables and len(adds := portable.tables[j][:, y]):
            yield _looked_up(value, map(_number, adds), "0")
        elif j in portable.gaussians:
            mean, variance = portable.gaussians[j][:, y]
            peak, away = -0.5 * math.log(2 * math.pi * variance), f"({value} - {_number(mean)})"
            yield f"COALESCE({_number(peak)} - {away} * {away} / {_number(2 * variance)}, 0)"

    def _trees(self, y: int) -> Iterator[str]:
        trees, labels = self.portable.trees, self.portable.tree_labels
        for place in range(len(trees.roots) if trees else 0):
            if trees and (not labels or labels[place] == y):
                yield self._tree(trees.trees(place, place + 1), 0 if labels else y)

    def _tree(self, tree: Nodes, output: int) -> str:
        """A test's most nested branch goes on in the same CASE, since parsers limit the nesting."""
        written: dict[int, tuple[list[tuple[str, str]], str]] = {}
        nesting = [0] * len(tree)
        for node in reversed(range(len(tree))):
            if (first := int(tree.first[node])) < 0:
                written[node] = [], _number(tree.value[node, output])
                continue
            conditions = self._conditions(
                self.features[tree.feature[node]], tree.threshold[node], int(tree.missing_branch[node])
            )
            *nested, last = sorted(conditions, key=lambda way: nesting[first + way])
            nesting[node] = max([nesting[first + last], *(nesting[first + way] + 1 for way in nested)])
            rest, otherwise = written.pop(first + last)
            children = {conditions[way]: written.pop(first + way) for way in nested}
            tests = [(test, _case(*own)) for test, own in children.items() if own != (rest, otherwise)]
            written[node] = tests + rest, otherwise
        return _case(*written[0])

    def _conditions(self, feature: Feature, threshold: float, gap: int) -> dict[int, str]:
        """The condition for each branch that a row can take."""
        if feature.by_category is not None:
            ways = branch(np.array([*feature.by_category.values()]), np.array(threshold), np.array(gap))
            places, cell = np.append(np.arange(len(ways) - 1), -1), self._cell(feature.columns[0])
            return {
                way: f"{cell} IN ({', '.join(map(str, places[ways == way]))})"
                for way in sorted(set(ways.tolist()))
            }
        value = self._value(feature)
        tests = {0: f"{value} IS NOT NULL"}
        if math.isfinite(threshold):
            tests = {0: f"{value} <= {_number(threshold)}", 1: f"{value} > {_number(threshold)}"}
        tests[gap] = f"{tests[gap]} OR {value} IS NULL" if gap in tests else f"{value} IS NULL"
        return tests
