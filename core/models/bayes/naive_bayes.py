"""Naive Bayes: joint = P(y) · Π P(f | y), and posterior = joint / evidence. Learning is counting."""

import dataclasses
from collections.abc import Iterator
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from core.base.formatting import number
from core.base.frozen import Array, Matrix, dense, replace
from core.base.settings import Setting, Settings, Value
from core.features.conversions import InputForm
from core.features.group import FeatureType, Schema
from core.features.moments import moments
from core.models.bayes.likelihoods import AnyLikelihood, Bernoulli, Categorical, Gaussian, Multinomial
from core.models.examples import Examples
from core.models.model import (
    DataTraits,
    HandSet,
    Model,
    Plan,
    Terms,
    Verdicts,
    log,
    own_settings,
    posterior,
    shares,
)
from core.models.step import Change, Step, introduction, largest_changes

K = Setting(
    "k", "Smoothing k", 1.0, "Laplace smoothing: pretends to have seen every value k more times.", 0, 1e9,
    stops=(0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 1000),
)  # fmt: skip
SMOOTH_PRIOR = Setting("smooth-prior", "Smooth the prior too", False, "Adds k to each class’s count as well.")
LIKELIHOOD = Setting(
    "likelihood", "Likelihood", "auto",
    "Auto takes multinomial for counts, Bernoulli for on/off, categorical for categories, else Gaussian.",
    choices=("auto", "multinomial", "bernoulli", "categorical", "gaussian"),
)  # fmt: skip
FLOOR = Setting(
    "variance-floor", "Variance floor", 1e-6,
    "The least variance of a bell curve, as a share of its feature’s.", 1e-9, 1,
    stops=(1e-6, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1), when=("likelihood", ("auto", "gaussian")),
)  # fmt: skip
BINS = Setting(
    "bins", "Bins", 5, "How many bins of equal frequency a number with many values is cut into.", 2, 32,
    stops=(2, 3, 4, 5, 6, 8, 10, 16),
)  # fmt: skip

_INPUT_FORMS = {"multinomial": InputForm("counts"), "bernoulli": InputForm("binary")}
_SUITS = {
    "multinomial": int(FeatureType.COUNT),
    "bernoulli": int(FeatureType.BINARY),
    "categorical": int(FeatureType.CATEGORY),
    "gaussian": int(FeatureType.REAL),
}
_BLOCK = 4096
"""Sums of fractions depend on how they are grouped, so examples are always counted in the same blocks."""


class NaiveBayes(Model, tag="naive-bayes"):
    name = "naive-bayes"
    title = "Naive Bayes"
    help = "Counts how often each feature occurs in each class, and multiplies the evidence."
    declared = (
        LIKELIHOOD,
        K,
        SMOOTH_PRIOR,
        FLOOR,
        dataclasses.replace(BINS, when=("likelihood", ("categorical",))),
    )

    class_counts: Array
    likelihoods: tuple[AnyLikelihood, ...]
    settled: tuple[Array, ...]
    """Each likelihood's counts at the end of the last whole block."""
    hand_set_prior: Array | None = msgspec.field(default=None, name="given_prior")

    @cached_property
    def prior(self) -> Array:
        if self.hand_set_prior is not None:
            return self.hand_set_prior
        return shares(self.class_counts, self.number("k") if self.settings["smooth-prior"] else 0)

    def predict(self, x: Matrix) -> Verdicts:
        log_joint = np.zeros((x.shape[0], 1)) + log(self.prior)
        for likelihood in self.likelihoods:
            log_joint += likelihood.log_likelihood(likelihood.select(x))
        return posterior(log_joint)

    def learn(self, examples: Examples, until: int) -> Self:
        order, counts, settled = examples.order(), self.settled, self.settled
        for start in range(self.step - self.step % _BLOCK, until, _BLOCK):
            block = order[start : min(start + _BLOCK, until)]
            x, y = examples.by_class(block)
            counts = tuple(
                so_far + p.count(p.select(x), y) for p, so_far in zip(self.likelihoods, settled, strict=True)
            )
            if len(block) == _BLOCK:
                settled = counts
        return replace(
            self,
            class_counts=self.class_counts
            + np.bincount(examples.y[order[self.step : until]], minlength=len(self.prior)),
            likelihoods=tuple(replace(p, counts=c) for p, c in zip(self.likelihoods, counts, strict=True)),
            settled=settled,
            step=until,
        )

    def smoothed(self, k: float) -> Self:
        """The same counts under another k."""
        likelihoods = tuple(replace(likelihood, k=float(k)) for likelihood in self.likelihoods)
        return replace(self, likelihoods=likelihoods, settings={**self.settings, "k": float(k)})

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        if settings["likelihood"] == "categorical":
            return InputForm("levels", widest=1000, bins=settings["bins"])
        return _INPUT_FORMS.get(settings["likelihood"], InputForm("measured"))

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        # Many pixels and words never occur in some class, and would veto it with a narrow bell curve.
        suited: dict[str, Value] = {} if traits.kind == "table" else {"variance-floor": 0.2}
        if traits.kind == "image":  # a class is one average picture, which only a heavy lesson moves
            suited["taught-weight"] = max(30, traits.rows // 100)
        return suited

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) ∝ P(y) ∏ P(f_i | y)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        own, classes = own_settings(cls, settings), examples.classes
        likelihoods = tuple(
            _with_hand_set(p, examples, hand_set) for p in _blank_likelihoods(examples, own, hand_set)
        )
        prior = np.array([hand_set.prior.get(name, 0.0) for name in classes]) if hand_set.prior else None
        return cls(
            np.zeros(len(classes)), likelihoods, tuple(p.counts for p in likelihoods), prior, settings=own
        )

    def plan(self, examples: Examples) -> Plan:
        slow = any(isinstance(p, Categorical | Gaussian) for p in self.likelihoods)
        return Plan(len(examples), examples.noun, len(examples), _BLOCK, scoring_cost=2.5 if slow else 1.5)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        classes, row = len(self.prior), dense(x)[0]
        features, logs, probabilities = [np.zeros(0, int)], [np.zeros((0, classes))], [np.zeros((0, classes))]
        absent, notes = [], []
        for likelihood in self.likelihoods:
            factors = likelihood.factors(likelihood.select(x))
            features.append(likelihood.features[factors.features])
            logs.append(factors.logs)
            probabilities.append(factors.probabilities)
            if factors.absent is not None:
                absent.append(factors.absent)
            if isinstance(likelihood, Multinomial):
                notes.append("The multinomial coefficient cancels, so it is left out.")
        order = np.argsort(np.concatenate(features), kind="stable")
        used, scores, table = (np.concatenate(parts)[order] for parts in (features, logs, probabilities))
        names, values = described(used, row, schema)
        if absent:
            used, names, values = np.append(used, -1), (*names, "absent words"), (*values, None)
            scores, table = np.vstack([scores, sum(absent)]), np.vstack([table, np.full(classes, np.nan)])
        notes += gap_notes(row, schema)
        return Terms(
            "prior", log(self.prior), names, scores, used, values,
            "probability", table, self.prior, notes=tuple(notes),
        )  # fmt: skip

    def narrate(self, examples: Examples, after: Self) -> Step:
        label = examples.y[examples.at(self.step)]
        opening = introduction(examples, self.step)
        count = self.class_counts[label]
        grown = f"That class’s count grows from {number(count)} to {number(count + 1)}"
        if not self.likelihoods:
            return Step((opening, (f"{grown}.",)))
        was, now = max(
            zip(self.likelihoods, after.likelihoods, strict=True), key=lambda pair: len(pair[0].features)
        )
        names = tuple(examples.schema.names[j] for j in was.features.tolist())
        changes: tuple[Change, ...]
        if isinstance(was, Gaussian) and isinstance(now, Gaussian):
            changes = largest_changes(
                tuple(f"mean of {n}" for n in names), was.means[label], now.means[label]
            )
            return Step(
                (opening, (f"{grown}, and its bell curves move.",)),
                "μ = Σ f / N,   σ² = Σ (f − μ)² / N",
                changes=changes,
            )
        if isinstance(was, Categorical):
            names = tuple(f"{feature} = {value}" for feature, value in was.cells(examples.schema))
        changes = largest_changes(names, was.counts[0, label], now.counts[0, label])
        size = {"multinomial": "k |V|", "bernoulli": "2k", "categorical": "k |X|"}[was.name]
        return Step(
            (opening, (f"{grown}, and its features’ counts with it.",)),
            f"P(f | y) = (count + k) / (N + {size})",
            changes=changes,
        )


def described(
    features: Array, row: Array, schema: Schema
) -> tuple[tuple[str, ...], tuple[float | str | None, ...]]:
    """The names and the values of these features in one row."""
    pairs = list(zip(features.tolist(), row[features].tolist(), strict=True))
    values = (schema.levels[j][int(value)] if j in schema.levels else value for j, value in pairs)
    return tuple(schema.names[j] for j, _ in pairs), tuple(values)


def gap_notes(row: Array, schema: Schema) -> list[str]:
    names = [schema.names[j] for j in np.flatnonzero(np.isnan(row))]
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
    return [f"Left out, being missing or never seen in training: {listed}."] if names else []


def _blank_likelihoods(examples: Examples, settings: Settings, hand_set: HandSet) -> Iterator[AnyLikelihood]:
    schema, classes, k = examples.schema, len(examples.classes), settings["k"]
    kinds = schema.types
    if settings["likelihood"] != "auto":
        kinds = np.where(kinds == FeatureType.CATEGORY, kinds, _SUITS[settings["likelihood"]])
    if len(own := np.flatnonzero(kinds == _SUITS["multinomial"])):
        yield Multinomial(features=own, counts=np.zeros((1, classes, len(own))), k=k)
    if len(own := np.flatnonzero(kinds == _SUITS["bernoulli"])):
        yield Bernoulli(features=own, counts=np.zeros((2, classes, len(own))), k=k)
    if len(own := np.flatnonzero(kinds == _SUITS["categorical"])):
        offsets = np.cumsum([0, *(len(schema.levels[j]) for j in own.tolist())])
        yield Categorical(offsets, features=own, counts=np.zeros((1, classes, offsets[-1])), k=k)
    if (real := kinds == _SUITS["gaussian"]).any():
        mean, spread = moments(examples.x)
        spread[(spread == 0) & np.array([name in hand_set.tables for name in schema.names])] = 1
        if len(own := np.flatnonzero(real & (spread > 0))):  # a constant tells nothing
            shift = mean[own] * isinstance(examples.x, np.ndarray)
            counts = np.zeros((3, classes, len(own)))
            yield Gaussian(shift, spread[own], settings["variance-floor"], features=own, counts=counts, k=k)


def _with_hand_set(likelihood: AnyLikelihood, examples: Examples, hand_set: HandSet) -> AnyLikelihood:
    if not hand_set.tables:
        return likelihood
    cells = [
        hand_set.tables.get(feature, {}).get(value, {})
        for feature, value in likelihood.cells(examples.schema)
    ]
    return replace(
        likelihood, hand_set=np.array([[c.get(name, np.nan) for c in cells] for name in examples.classes])
    )
