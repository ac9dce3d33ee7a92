"""How the additive model is shown: a curve for each column, and a prediction read from those curves."""

from functools import partial
from typing import Any

import numpy as np

from core.base.formatting import counted, number, quoted
from core.base.frozen import Array, Matrix, dense
from core.base.settings import Settings
from core.base.worksheet import Section, fixed, short
from core.models.additive.additive import Additive
from core.models.additive.bins import bin_names, bins_of
from core.models.explanation import Explanation
from core.presenters.displays import (
    ColumnCurve,
    ColumnCurves,
    Display,
    Profile,
    Weights,
    curves_display,
    profile_display,
    weights_display,
)
from core.presenters.prediction import decision, sum_of_terms
from core.presenters.presenter import DISCRIMINATIVE, Presenter

_SAMPLE = 5000
"""The size of a curve is measured on about this many examples."""


class AdditivePresenter(Presenter[Additive]):
    why_no_samples = DISCRIMINATIVE

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(+1 | x) = σ(b + Σ curve(x))" if classes == 2 else "P(y | x) = softmax(b + Σ curve(x))"

    @property
    def _labels(self) -> list[int]:
        return [self.model.positive] if self.model.classes == 2 else list(range(self.model.classes))

    def summary(self) -> str:
        schema = self.examples.schema
        bent = len(set(self.model.bent) - schema.levels.keys())
        counts = {"curve": bent, "straight line": len(schema) - len(schema.levels) - bent}
        parts = [counted(count, noun) for noun, count in counts.items() if count]
        parts += [f"{counted(len(schema.levels), 'column')} of categories"] * bool(schema.levels)
        return f"{', '.join(parts) or 'No features'}."

    def outcome(self) -> str:
        model = self.model
        if model.step < 2:
            return "No column is refitted, so this is logistic regression." if model.step else ""
        passes = counted((model.step - 1) // len(model.refitted), "pass")
        if not model.finished:
            return f"Not converged: the curves were still moving after {passes}."
        if not model.bent:
            return "Converged: no column shows a clear bend, so this is logistic regression."
        return f"Converged: the curves settled after {passes}."

    def displays(self) -> list[Display[Any]]:
        profile = profile_display(lambda: Profile("weight", self.model.by_class(self.model.slopes).T))
        curves = [curves_display(self._curves)] * bool(len(self.model.refitted) or self.model.bent)
        return [profile, *curves, weights_display(self._slopes)]

    def _slopes(self) -> Weights:
        schema, labels = self.examples.schema, self._labels
        numbers = [j for j in range(len(schema)) if j not in schema.levels]
        sides = [(1 - y if self.model.classes == 2 else None, y) for y in labels]
        headers = [f"w of {self.examples.classes[y]}" for y in labels]
        note = "The slope of each number’s line, for one of its own units. A curve adds its offsets to that."
        return Weights([schema.names[j] for j in numbers], headers, self.model.slopes[numbers], sides, note)

    def _curves(self) -> ColumnCurves:
        model, features = self.model, sorted({*self.model.refitted.tolist(), *self.model.bent})
        if len(self.examples):
            sample = list(dense(self.examples.x[:: 1 + len(self.examples) // _SAMPLE][:, features]).T)
        else:  # an exported model knows only its bins
            edges = (model.edges[model.span(j)] for j in features)
            sample = [np.arange(len(own)) if np.isnan(own[0]) else np.append(own[:-1], 1) for own in edges]
        sizes = [np.abs(model.adds(j, own)).mean(axis=0) for j, own in zip(features, sample, strict=True)]
        base = f", {number(model.base[0], 4)}," if len(model.base) == 1 else ""
        note = f"A size is a curve’s mean distance from 0. The score is the base{base} plus every curve."
        last = model.feature_at(model.step) if model.step > 1 and not model.finished else None

        def earlier(previous: Any, score: int, values: Array) -> Array:
            return np.asarray(previous.adds(last, values)[:, score])

        return ColumnCurves(
            features,
            self._labels,
            np.array(sizes),
            lambda place, score: self._curve(features[place], score),
            note,
            None if last is None else features.index(last),
            earlier,
        )

    def _curve(self, feature: int, score: int) -> ColumnCurve:
        model = self.model
        edges = model.edges[model.span(feature)]
        margins = partial(self._margins, feature, score) if model.step and len(self.examples) else None
        return ColumnCurve(
            edges[np.isfinite(edges)], lambda values: model.adds(feature, values)[:, score], margins, False
        )

    def _margins(self, feature: int, score: int, values: Array) -> Array:
        """Half the width of the curve's 95% credible interval, with the other curves taken as known."""
        model, examples = self.model, self.examples
        refit = model.refit(examples, feature, model.fitted(examples))
        bins = bins_of(values, model.edges[model.span(feature)], feature in examples.schema.levels)
        standard = (
            (values - model.centres[feature]) / refit.column.scale * (feature not in examples.schema.levels)
        )
        variances = refit.quadratic.variances(model.penalties[feature], bins, standard)[score]
        return np.asarray(1.96 * np.sqrt(variances * refit.inflation()))

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        model, schema, row = self.model, self.examples.schema, dense(x)[0].astype(float)
        score = 0 if model.classes == 2 else explanation.label
        rows = []
        for j in explanation.terms.features.tolist():
            if j < 0 or j in schema.levels or np.isnan(row[j]):
                continue
            value, edges = row[j : j + 1], model.edges[model.span(j)]
            line = value[0], model.centres[j], model.slopes[j, score]
            where = bin_names(edges)[bins_of(value, edges, False)[0]] if j in model.bent else ""
            offset, adds = model.offsets_at(j, value)[0, score], model.adds(j, value)[0, score]
            rows.append((schema.names[j], *map(short, line), where, fixed(offset), fixed(adds)))
        whose = quoted(explanation.classes[self._labels[score]])
        note = f"A number adds w × (x − mean) + offset to the score of {whose}. A missing value adds nothing."
        curves = Section(
            "Curves", ("feature", "x", "mean", "w", "bin", "offset", "contribution"), rows, notes=[note]
        )
        return [*[curves] * bool(rows), sum_of_terms(explanation), decision(explanation)]
