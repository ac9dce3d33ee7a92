"""The additive model: a score is a base, plus one value from each column's curve."""

import dataclasses
from functools import cached_property
from typing import Self

import numpy as np

from core.base.frozen import Array, Matrix, are_positions, dense, replace, with_values
from core.base.limits import MODEL_SIZE
from core.base.progress import report
from core.features.conversions import most_telling
from core.features.group import FeatureType
from core.features.moments import moments
from core.models.additive.backfitting import Fitted, Refit
from core.models.additive.bins import (
    FEWEST_IN_BIN,
    BinnedColumn,
    bin_names,
    bins_of,
    edges_of,
    reach,
    values_of,
)
from core.models.additive.lines import LOGISTIC_BYTES, logistic_lines
from core.models.additive.refit_step import RefitStep, lines_step
from core.models.examples import entries
from core.models.linear.logistic import PENALTY
from core.models.model import (
    Examples,
    InputForm,
    Model,
    Plan,
    Schema,
    ScoreKind,
    Setting,
    Settings,
    Spec,
    Step,
    Terms,
    Verdicts,
)
from core.models.portable import Portable, PortableCurve
from core.models.spec import Shortlist
from core.models.trees.questions import shown_value


def curve(x: Array, centre: float, slope: Array, edges: Array, offsets: Array) -> Array:
    """What a number adds to each score: a straight line, plus the offset of the bin that x lies in."""
    return np.asarray(np.outer(x - centre, slope) + offsets[edges.searchsorted(x)])


SMOOTHING = Setting(
    "smoothing", "Smoothing", 1.0,
    "Multiplies the penalty on bends that the evidence picks for each number. More gives straighter curves.",
    0.001, 1e6, stops=(0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000, 1e6),
)  # fmt: skip
BINS = Setting(
    "bins", "Most ranges per curve", 256,
    "The most offsets that a number’s curve has. With 1, it is a straight line.",
    1, 1024, stops=(1, 4, 8, 16, 32, 64, 128, 256, 512),
)  # fmt: skip
PASSES = Setting(
    "passes", "Passes", 20, "The most times that each column is refitted. 0 leaves logistic regression.",
    0, 10_000, stops=(0, 1, 2, 3, 5, 10, 20, 50),
)  # fmt: skip
MOST_REFITTED = 200
"""Of more features than this, only the most telling are refitted. The others keep their straight lines."""
_CHOOSING_PASSES = 4
"""After these a curve keeps its penalty, so that training is sure to settle."""
_SETTLED = (0.5, 1e-3)
"""Training ends with a pass that changes the log-likelihood by less than this amount plus this share."""


class Additive(Model, tag="additive"):
    """A generalised additive model. Step 1 is logistic regression, and each later step refits one column.

    A curve bends only where the evidence for it is clear. Every curve averages zero over the training
    examples, and a missing value adds nothing. Two classes share one score, that of the positive class.

    Hastie and Tibshirani (1986), “Generalized additive models”.

    Attributes:
        base: The part of each score that belongs to no feature.
        centres: Each feature's training mean, at which its line is 0.
        slopes: Features × scores, in each feature's own units. A category's are 0.
        starts: Where each feature's bins begin in `edges` and `offsets`, and last where they all end.
        edges: The greatest value that falls in each bin. It is NaN for the bins of a category.
        offsets: Bins × scores.
        penalties: Each feature's λ. It is infinite for a straight line.
        refitted: The features that a pass refits, in order.
        classes: The number of classes.
        z: During training, the examples' scores, as scores × examples.
        pass_likelihood: The log-likelihood at the start of this pass.
    """

    spec = Spec(
        name="additive",
        title="Additive model",
        help="Adds up a curve for each column: logistic regression whose lines may bend.",
        score_kind=ScoreKind.LOG_ODDS,
        settings=(SMOOTHING, BINS, PASSES, dataclasses.replace(PENALTY, default=0.3)),
        shortlist=lambda kind, rows: Shortlist(rank=0, quick=[0]) if kind == "table" else Shortlist(),
        footprint=lambda settings: LOGISTIC_BYTES,
    )

    base: Array
    centres: Array
    slopes: Array
    starts: Array
    edges: Array
    offsets: Array
    penalties: Array
    refitted: Array
    classes: int
    z: Array | None = None
    pass_likelihood: float = 0

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("measured")

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        fields, schema, classes = cls.base_fields(examples, settings), examples.schema, len(examples.classes)
        levels = sum(map(len, schema.levels.values()))
        MODEL_SIZE.check(
            classes * levels * LOGISTIC_BYTES, f"A model of {classes:,} classes × {levels:,} categories"
        )
        refitted = examples.derived(_refitted)
        edges = {j: np.full(len(names), np.nan) for j, names in schema.levels.items()}
        for j in set(refitted.tolist()) - edges.keys():
            report("Putting values in bins")
            edges[j] = examples.derived(edges_of, j, int(fields["settings"]["bins"]))
        sizes, penalties = np.zeros(len(schema), int), np.full(len(schema), np.inf)
        sizes[list(edges)] = list(map(len, edges.values()))
        penalties[list(schema.levels)] = max(fields["settings"]["penalty"], 1e-6)
        scores = 1 if classes == 2 else classes
        return cls(
            base=np.zeros(scores),
            centres=examples.derived(_moments)[0],
            slopes=np.zeros((len(schema), scores)),
            starts=np.append(0, sizes.cumsum()),
            edges=np.concatenate([[], *(edges[j] for j in sorted(edges))]),
            offsets=np.zeros((sizes.sum(), scores)),
            penalties=penalties,
            refitted=refitted,
            classes=classes,
            **fields,
        )

    def span(self, feature: int) -> slice:
        """The feature's bins, within `edges` and `offsets`."""
        return slice(self.starts[feature], self.starts[feature + 1])

    def is_category(self, feature: int) -> bool:
        return bool(np.isnan(self.edges[self.span(feature)]).any())

    def plan(self, examples: Examples) -> Plan:
        steps = 1 + int(self.number("passes")) * len(self.refitted) if len(examples) else 0
        return Plan(steps, "step", open_ended=True, scoring_cost=4)

    def learn(self, examples: Examples, until: int) -> Self:
        model, fitted, last = self, None, self.plan(examples).steps
        while model.step < until and not model.finished:
            report("Fitting curves")
            if not model.step:
                model = model._with_lines(examples)
            else:
                model, fitted = model._refitted(examples, fitted or model.fitted(examples))
            if model.finished or model.step == last:
                model = model.without_training_state()
        return model

    def _with_lines(self, examples: Examples) -> Self:
        base, slopes, values = examples.derived(logistic_lines, self.number("penalty"))
        offsets = self.offsets.copy()
        for j, own in values.items():
            offsets[self.span(j)] = own
        model = replace(self, base=base, slopes=slopes, offsets=offsets, step=1)
        z, _, likelihood = model.fitted(examples)
        return replace(model, z=z, pass_likelihood=likelihood)

    def feature_at(self, step: int) -> int:
        """The feature that the step of this number refits, from step 2 on."""
        return int(self.refitted[(step - 2) % len(self.refitted)])

    def fitted(self, examples: Examples) -> Fitted:
        return Fitted.of(
            np.ascontiguousarray(self._scores(examples.x).T) if self.z is None else self.z, examples
        )

    def refit(self, examples: Examples, feature: int, fitted: Fitted) -> Refit:
        is_real, span = examples.schema.types[feature] == FeatureType.REAL, self.span(feature)
        scale = examples.derived(_moments)[1][feature] if is_real else 1
        column = examples.cached(
            (BinnedColumn, feature, self.number("bins")),
            lambda: BinnedColumn.of(examples, feature, self.edges[span], self.centres[feature], scale),
        )
        return Refit(
            column, examples, fitted, self.offsets[span].T, self.slopes[feature], self.number("penalty")
        )

    def _refitted(self, examples: Examples, fitted: Fitted) -> tuple[Self, Fitted]:
        j = self.feature_at(self.step + 1)
        refit = self.refit(examples, j, fitted)
        slopes, offsets, penalties = self.slopes.copy(), self.offsets.copy(), self.penalties.copy()
        if self.step <= _CHOOSING_PASSES * len(self.refitted) or penalties[j] == np.inf:
            penalties[j] = refit.best_penalty(penalties[j], self.number("smoothing"), len(self.refitted))
        move = refit.move(penalties[j])
        slopes[j] += move.share * move.slope
        offsets[self.span(j)] += move.share * move.offsets.T
        base, z = self.base + move.share * move.base, move.after.z
        model = replace(
            self, base=base, slopes=slopes, offsets=offsets, penalties=penalties, z=z, step=self.step + 1
        )
        if j == self.refitted[-1]:
            now, (least, share) = move.after.likelihood, _SETTLED
            settled = (
                abs(now - self.pass_likelihood) < least * examples.total_weight / len(examples) - share * now
            )
            model = replace(model, pass_likelihood=now, finished=bool(settled))
        return model, move.after

    def describe_step(self, examples: Examples, after: Self) -> Step:
        if not self.step:
            return lines_step(examples, self.starts, self.parameters(), after.parameters())
        j, passes = self.feature_at(after.step), (after.step - 2) // len(self.refitted) + 1
        refit = self.refit(examples, j, self.fitted(examples))
        bins = examples.schema.levels.get(j) or bin_names(self.edges[self.span(j)])
        told = RefitStep(refit, examples.schema.names[j], bins, after.penalties[j])
        return told.step(passes, j, self.span(j), self.parameters(), after.parameters())

    @cached_property
    def bent(self) -> list[int]:
        """The features that have any offset."""
        bins = np.flatnonzero(self.offsets.any(axis=1))
        return sorted(set((self.starts.searchsorted(bins, "right") - 1).tolist()))

    def offsets_at(self, feature: int, values: Array) -> Array:
        """The feature's offset for each of these values, as values × scores."""
        span = self.span(feature)
        bins = bins_of(values, self.edges[span], self.is_category(feature))
        return np.vstack([self.offsets[span], 0 * self.base]).take(bins, axis=0)

    def adds(self, feature: int, values: Array) -> Array:
        """The feature's curve at each of these values, as values × scores."""
        line = np.outer(np.nan_to_num(values - self.centres[feature]), self.slopes[feature])
        return np.asarray(line + self.offsets_at(feature, values))

    def _centred(self, x: Array) -> Array:
        centred = x - self.centres
        centred[np.isnan(centred)] = 0
        return centred

    def _scores(self, x: Matrix) -> Array:
        if isinstance(x, np.ndarray):
            z = self._centred(x) @ self.slopes + self.base
        else:
            filled = with_values(x, np.where(np.isnan(x.data), self.centres[x.indices], x.data))
            z = filled @ self.slopes + (self.base - self.centres @ self.slopes)
        for j in self.bent:
            z += self.offsets_at(j, values_of(x, j))
        return np.asarray(z)

    def by_class(self, scores: Array) -> Array:
        """Give the last axis an entry for every class. Of two classes, the negative one scores 0."""
        return scores * (np.arange(2) == self.positive) + 0.0 if self.classes == 2 else scores

    def by_feature(self, x: Array) -> Array:
        """What each feature adds to each class's score, as items × features × classes."""
        adds = self._centred(x)[:, :, None] * self.slopes
        for j in self.bent:
            adds[:, j] += self.offsets_at(j, x[:, j])
        return self.by_class(adds)

    def predict(self, x: Matrix) -> Verdicts:
        return self.verdicts(self.by_class(self._scores(x)))

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        row = dense(x)[0].astype(float)
        adds, shown = self.by_feature(row[None])[0], np.arange(len(schema))[entries(x, 0)[0]]
        terms = Terms(
            base_name="base",
            base=self.by_class(self.base),
            names=tuple(schema.names[j] for j in shown.tolist()),
            values=tuple(shown_value(schema, j, row.item(j)) for j in shown.tolist()),
            scores=adds[shown],
            features=shown,
            notes=("Each term is read from its feature’s curve, which averages 0 over the training part.",),
        )
        if len(shown) == len(schema):
            return terms
        return replace(
            terms,
            names=(*terms.names, "features that are 0"),
            values=(*terms.values, None),
            scores=np.vstack([terms.scores, np.delete(adds, shown, axis=0).sum(axis=0)]),
            features=np.append(shown, -1),
        )

    def parameters(self) -> dict[str, Array]:
        return {"base": self.base, "slopes": self.slopes, "offsets": self.offsets}

    def portable(self) -> Portable:
        curves, tables, bent = {}, {}, set(self.bent)
        for j in sorted(bent.union(np.flatnonzero(self.slopes.any(axis=1)).tolist())):
            span = self.span(j)
            offsets = self.by_class(self.offsets[span] if j in bent else 0 * self.base[None])
            if self.is_category(j):
                tables[j] = offsets
            else:
                edges, slopes = reach(self.edges[span][: len(offsets) - 1]), self.by_class(self.slopes[j])
                curves[j] = PortableCurve(
                    self.centres.item(j), slopes.tolist(), edges.tolist(), offsets.tolist()
                )
        return Portable(self.by_class(self.base), curves=curves, tables=tables)

    def without_training_state(self) -> Self:
        return replace(self, z=None)

    def reveals(self, noun: str) -> list[str]:
        return [
            f"Each number column’s mean and curve. The curve has a value for each range of at least "
            f"{FEWEST_IN_BIN} {noun}s, which hints at their classes. The ranges have round edges.",
            f"A value for each category. A rare category’s value hints at the class of its {noun}s.",
        ]

    def is_sound(self, features: int, classes: int) -> bool:
        bins, scores = len(self.edges), 1 if classes == 2 else classes
        shapes = [each.shape for each in (self.base, self.centres, self.penalties, self.slopes, self.offsets)]
        return (
            self.classes == classes
            and shapes == [(scores,), (features,), (features,), (features, scores), (bins, scores)]
            and are_positions(self.starts, features + 1, bins + 1)
            and bool((np.diff(self.starts) >= 0).all())
            and are_positions(self.refitted, len(self.refitted), features)
        )


def _moments(examples: Examples) -> tuple[Array, Array]:
    return moments(examples.x, examples.row_weights)


def _refitted(examples: Examples) -> Array:
    """The features that vary, or the most telling of them. Words and flags alone have nothing to bend."""
    bendable = examples.schema.types >= FeatureType.REAL
    if not bendable.any() or len(examples.classes) < 2:
        return np.zeros(0, int)
    telling = most_telling(examples.x, examples.y, MOST_REFITTED, bendable, bendable)
    varies = examples.derived(_moments)[1][telling] > 0
    return np.asarray(telling[varies & (examples.schema.types[telling] != FeatureType.COUNT)], int)
