"""Naive Bayes: joint = P(y) · Π P(f | y), and posterior = joint / evidence. Learning is counting."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, Self

import msgspec
import numpy as np

from core.base.formatting import number
from core.base.frozen import Array, Matrix, dense, replace
from core.base.settings import Setting, Settings, Value
from core.base.worksheet import Section
from core.data.items import Kind
from core.features.conversions import InputForm
from core.features.group import FeatureType, Schema
from core.features.moments import moments
from core.models.bayes.discrete import Bernoulli, Categorical, Multinomial
from core.models.bayes.fractions import exact_factors
from core.models.bayes.gaussian import Gaussian
from core.models.bayes.generative import BINS, LAPLACE, SMOOTH_PRIOR, Generative, K, described, gap_notes
from core.models.bayes.likelihoods import Counted
from core.models.bayes.naive_displays import as_weights, is_linear, mixed_profile, star
from core.models.bayes.smoothing import accuracies
from core.models.bayes.table_slots import table_slots, unbroken
from core.models.bayes.tables import Block, likelihood_block
from core.models.bayes.working import bayes_rule
from core.models.displays import Display, Gaussians, Geometry, Graph, Profile, weights_display
from core.models.examples import Examples
from core.models.explanation import Explanation
from core.models.expression import Quantity
from core.models.hand_set import HandSet, Slots
from core.models.model import Candidate, Context, DataTraits, Plan, Shortlist
from core.models.portable import Portable
from core.models.scores import Verdicts, log, shares
from core.models.step import Step, Update, example_weight, introduction
from core.models.terms import Likelihoods, Terms


def posterior(prior: Array, likelihoods: Array) -> Array:
    """Bayes' rule, from P(y) and a row of P(f | y) for each feature. The model does the same in logs."""
    joint = prior * likelihoods.prod(axis=0)
    evidence = joint.sum()
    return np.asarray(joint / evidence)


AnyLikelihood = Multinomial | Bernoulli | Categorical | Gaussian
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
VARIANCE = Setting(
    "variance", "Variance", "population", "A population’s is divided by n, and a sample’s by n − 1.",
    choices=("population", "sample"), when=FLOOR.when,
)  # fmt: skip
_INPUT_FORMS = {"multinomial": InputForm("counts"), "bernoulli": InputForm("binary")}
_SUITS = {
    "multinomial": int(FeatureType.COUNT),
    "bernoulli": int(FeatureType.BINARY),
    "categorical": int(FeatureType.CATEGORY),
    "gaussian": int(FeatureType.REAL),
}
_CANDIDATES: dict[Kind, list[Candidate]] = {
    "table": [("columns", {}), ("columns", {"k": 0.1})],
    "image": [("strokes", {}), ("on-off", {})],
    "text": [
        ("counts", {"k": 1.0}),
        ("counts", {"k": 0.1}),
        ("presence", {"k": 0.5, "likelihood": "multinomial"}),
        ("counts,letters", {"k": 0.5}),
        ("presence,letters", {"k": 0.1, "likelihood": "bernoulli"}),
    ],
}
_BLOCK = 4096
"""Sums of fractions depend on how they are grouped, so examples are always counted in the same blocks."""


def _whole_numbers(examples: Examples) -> bool:
    if examples.weights is not None or isinstance(examples.x, np.ndarray):
        return False
    values = examples.x.data
    return bool((values == values.round()).all() and np.abs(values).sum() < 2**53)


class NaiveBayes(Generative, tag="naive-bayes"):
    name = "naive-bayes"
    title = "Naive Bayes"
    help = "Counts how often each feature occurs in each class, and multiplies the evidence."
    retunable = ("k",)
    settable = True
    number_note = (
        "To count a number’s values instead of fitting a bell curve, choose Column ▸ Holds categories."
    )
    declared = (
        LIKELIHOOD,
        K,
        SMOOTH_PRIOR,
        VARIANCE,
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
        return shares(self.class_counts, self.prior_k)

    def predict(self, x: Matrix) -> Verdicts:
        log_joint = np.zeros((x.shape[0], 1)) + log(self.prior)
        for likelihood in self.likelihoods:
            log_joint += likelihood.log_likelihood(likelihood.select(x))
        return self.verdicts(log_joint)

    def portable(self) -> Portable:
        whole = Portable(log(self.prior))
        for likelihood in self.likelihoods:
            whole = likelihood.added_to(whole)
        return whole

    def learn(self, examples: Examples, until: int) -> Self:
        order, settled = examples.order(), self.settled
        # Whole numbers add up alike in any grouping, so their block need not be counted again from its start.
        exact = all(p.only_counts for p in self.likelihoods) and examples.derived(_whole_numbers)
        counts = tuple(p.counts for p in self.likelihoods) if exact else settled
        for start in range(self.step - self.step % _BLOCK, until, _BLOCK):
            block = order[max(start, self.step * exact) : min(start + _BLOCK, until)]
            x, y, weights = examples.by_class(block)
            counts = tuple(
                so_far + p.count(p.select(x), y, weights)
                for p, so_far in zip(self.likelihoods, counts, strict=True)
            )
            if until >= start + _BLOCK:
                settled = counts
        return replace(
            self,
            class_counts=examples.tallied(self.class_counts, self.step, until),
            likelihoods=tuple(replace(p, counts=c) for p, c in zip(self.likelihoods, counts, strict=True)),
            settled=settled,
            step=until,
        )

    def retuned(self, name: str, value: Value) -> Self:
        """The same counts under another k."""
        likelihoods = tuple(replace(likelihood, k=float(value)) for likelihood in self.likelihoods)
        return replace(self, likelihoods=likelihoods, settings={**self.settings, "k": float(value)})

    def retuned_accuracies(
        self, name: str, values: Sequence[Value], samples: Sequence[tuple[Matrix, Array]]
    ) -> dict[Value, list[float]]:
        ks = [float(k) for k in values if k]
        if not ks or self.hand_set_prior is not None or any(p.hand_set is not None for p in self.likelihoods):
            return {}
        priors = np.array([self.retuned(name, k).prior for k in ks])
        return dict(zip(ks, accuracies(self.likelihoods, priors, ks, samples).tolist(), strict=True))

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        if settings["likelihood"] == "categorical":
            return InputForm("levels", widest=1000, bins=settings["bins"])
        return _INPUT_FORMS.get(settings["likelihood"], InputForm("measured"))

    @classmethod
    def footprint(cls, settings: Settings) -> int:
        return 40 if settings["likelihood"] in ("auto", "multinomial") else 100

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        # Many pixels and words never occur in some class, and would veto it with a narrow bell curve.
        suited: dict[str, Value] = {} if traits.kind == "table" else {"variance-floor": 0.2}
        if traits.kind == "image":  # a class is one average picture, which only a heavy lesson moves
            suited["taught-weight"] = max(30, traits.rows // 100)
        return suited

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        quick = (1, 3, 4) if kind == "text" else ()
        return Shortlist(_CANDIDATES[kind], rank=4 if kind == "image" else 1, quick=quick)

    @classmethod
    def offered(cls, settings: Settings, real_numbers: bool) -> tuple[Setting, ...]:
        idle = not real_numbers and settings["likelihood"] == "auto"
        return tuple(setting for setting in cls.declared if not (idle and setting in (FLOOR, VARIANCE)))

    @classmethod
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        return table_slots(examples, settings["likelihood"], hand_set)

    @classmethod
    def usable(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> tuple[HandSet, str]:
        if not (hand_set.prior or hand_set.tables):
            return hand_set, ""
        return unbroken(cls.slots(examples, settings, hand_set), hand_set)

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) ∝ P(y) ∏ P(f_i | y)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        common, classes = cls.common(examples, settings), examples.classes
        likelihoods = tuple(
            _with_hand_set(p, examples, hand_set)
            for p in _blank_likelihoods(examples, common["settings"], hand_set)
        )
        prior = np.array([hand_set.prior.get(name, 0.0) for name in classes]) if hand_set.prior else None
        return cls(np.zeros(len(classes)), likelihoods, tuple(p.counts for p in likelihoods), prior, **common)

    def plan(self, examples: Examples) -> Plan:
        slow = any(isinstance(p, Categorical | Gaussian) for p in self.likelihoods)
        return Plan(len(examples), examples.noun, len(examples), _BLOCK, scoring_cost=2.5 if slow else 1.5)

    def upcoming(self, examples: Examples) -> Array:
        return np.array([examples.at(self.step)])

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
            used, names, values = (
                np.append(used, -1),
                (*names, "absent features" if schema.indicators else "absent words"),
                (*values, None),
            )
            scores, table = np.vstack([scores, sum(absent)]), np.vstack([table, np.full(classes, np.nan)])
        notes += gap_notes(row, schema)
        return Terms(
            style=Likelihoods(densities=self._gaussian is not None),
            base_name="prior",
            base=log(self.prior),
            base_factors=self.prior,
            names=names,
            values=values,
            scores=scores,
            features=used,
            factors=table,
            notes=tuple(notes),
        )

    def parameters(self) -> dict[str, Array]:
        own = {name: value for p in self.likelihoods for name, value in p.parameters().items()}
        return {"classes": self.class_counts, **own}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        example = examples.at(self.step)
        label, weight = int(examples.y[example]), example_weight(examples, example)
        counted = Counted(examples.x[example : example + 1], label, weight, examples.schema)
        pairs = sorted(
            zip(self.likelihoods, after.likelihoods, strict=True), key=lambda p: -len(p[0].features)
        )
        updates = [update for was, now in pairs for update in was.updates(now, counted)]
        count = Quantity("count(y*)", self.class_counts[label])
        updates.append(Update("classes", label, count, count + weight, after.class_counts[label]))
        grown = f"That class’s count grows from {number(count.value)} to {number(after.class_counts[label])}."
        return Step(
            sentences=(introduction(examples, self.step), (grown,)),
            updates=tuple(update for update in updates if np.size(update.result)),
            tables=lambda: [Section("From counts to probabilities", notes=self.conventions())],
        )

    @property
    def _gaussian(self) -> Gaussian | None:
        return next((p for p in self.likelihoods if isinstance(p, Gaussian)), None)

    def conventions(self) -> list[str]:
        counted = [p for p in self.likelihoods if p.hand_set is None or np.isnan(p.hand_set).any()]
        notes = [f"{LAPLACE[p.name]}; {self.smoothing_note}." for p in counted if p.name in LAPLACE]
        if self._gaussian:
            notes.append(f"Gaussian: a density, which may exceed 1. {self._gaussian.convention}")
        if any(p.hand_set is not None and not np.isnan(p.hand_set).all() for p in self.likelihoods):
            notes.append("Entries set by hand are used as typed, with no smoothing.")
        return [*notes, self.prior_note if self.hand_set_prior is None else "The prior is set by hand."]

    def working(self, context: Context, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        kinds = {j: p.name for p in self.likelihoods for j in p.features.tolist()}
        item = context.examples.schema, dense(x)[0], explanation.terms
        exact = partial(exact_factors, lambda: [self.all_tables(context)], kinds, {}, *item)
        repeated = {j for j, kind in kinds.items() if kind == Multinomial.name}
        return bayes_rule(explanation, notation, self.conventions(), exact, repeated)

    def other_conventions(self, examples: Examples) -> dict[str, dict[str, Value]]:
        return super().other_conventions(examples) | {
            "where a variance is divided by n − 1": {"variance": "sample"},
            "where a variance is divided by n": {"variance": "population"},
        }

    def blocks(self, schema: Schema) -> list[Block]:
        prior = self.prior_block(self.class_counts, self.hand_set_prior is not None)
        return [prior, *(likelihood_block(p, schema) for p in self.likelihoods if p is not self._gaussian)]

    def free_entries(self, schema: Schema) -> int:
        return sum(likelihood.free_entries for likelihood in self.likelihoods)

    def draw(self, labels: Array, features: int, random: np.random.Generator) -> Array:
        x = np.full((len(labels), features), np.nan)
        for likelihood in self.likelihoods:
            x[:, likelihood.features] = likelihood.draw(labels, self.class_counts, random)
        return x

    def profile(self, features: int) -> Profile:
        return mixed_profile(self.likelihoods, (len(self.prior), features))

    def graph(self, context: Context) -> Graph:
        profile = partial(self.profile, len(context.examples.schema))
        return star(context.examples, profile, self.table_of(context), self._gaussian)

    def geometry(self, examples: Examples) -> Geometry:
        if not (own := self._gaussian):
            return Geometry()
        note = f"{own.convention} A constant feature is left out."
        counted = examples.order()[: self.step]
        return Geometry(
            gaussians=Gaussians(own.features, own.means, own.variances, self.prior, counted, note)
        )

    def displays(self, context: Context) -> list[Display[Any]]:
        found = super().displays(context)
        if gaussians := self.geometry(context.examples).gaussians:
            tip = "Each number’s bell curve in each class, over the examples counted so far."
            found.insert(1, Display("Bell curves", tip, Gaussians, lambda: gaussians))
        if is_linear(self.likelihoods):
            found.append(weights_display(partial(as_weights, self.likelihoods, self.prior, context.examples)))
        return found

    def reveals(self, noun: str) -> list[str]:
        return [
            "Each feature’s counts, or its mean and variance, in each class. "
            f"For a class of one {noun}, they are that {noun}’s own values."
        ]

    def for_export(self) -> Self:
        return replace(self, settled=tuple(likelihood.counts for likelihood in self.likelihoods))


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
        mean, spread = moments(examples.x, examples.row_weights)
        spread[(spread == 0) & np.array([name in hand_set.tables for name in schema.names])] = 1
        if len(own := np.flatnonzero(real & (spread > 0))):  # a constant tells nothing
            shift = mean[own] * isinstance(examples.x, np.ndarray)
            counts = np.zeros((3, classes, len(own)))
            floor, sample = settings["variance-floor"], settings["variance"] == "sample"
            yield Gaussian(shift, spread[own], floor, sample, features=own, counts=counts, k=k)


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
