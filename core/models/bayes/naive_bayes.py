"""Naive Bayes: joint = P(y) · Π P(f | y), and posterior = joint / evidence. Learning is counting."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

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
from core.models.bayes.gaussian import Gaussian
from core.models.bayes.generative import (
    BINS,
    LAPLACE,
    SMOOTH_PRIOR,
    BayesModel,
    K,
    missing_notes,
    names_and_values,
)
from core.models.bayes.likelihoods import CountedExample
from core.models.bayes.smoothing import accuracies
from core.models.examples import Examples
from core.models.expression import Quantity
from core.models.hand_set import NOTHING_SET, HandSet, Slot, Slots, slots_of
from core.models.model import Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, log, shares
from core.models.spec import Candidate, DataTraits, Shortlist, Spec
from core.models.step import Picture, Step, Update, example_weight, introduction
from core.models.terms import LikelihoodStyle, Terms


def posterior(prior: Array, likelihoods: Array) -> Array:
    """Bayes' rule, from the prior P(y) and a row of P(f | y) per feature. The model does the same in logs."""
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
_FEATURE_TYPES = {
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
_HOW_TO_SET = (
    "Type a decimal, a fraction or a percentage. Each table must sum to 1, and one blank in it takes the "
    "rest. A table left blank is counted from the data."
)

_BLOCK = 4096
"""Examples are always summed in blocks of this size, since floating-point sums depend on their grouping."""


def _whole_numbers(examples: Examples) -> bool:
    """Whether the examples are unweighted sparse integers, whose sums are exact in any order."""
    if examples.weights is not None or isinstance(examples.x, np.ndarray):
        return False
    values = examples.x.data
    return bool((values == values.round()).all() and np.abs(values).sum() < 2**53)


def _suggest(traits: DataTraits) -> dict[str, Value]:
    # Many pixels and words never occur in some class, and would veto it with a narrow bell curve.
    suited: dict[str, Value] = {} if traits.kind == "table" else {"variance-floor": 0.2}
    if traits.kind == "image":  # a class is one average picture, which only a heavy lesson moves
        suited["taught-weight"] = max(30, traits.rows // 100)
    if traits.features[0] in (
        "phrases",
        "spelling",
    ):  # a text's values are fractions, which k = 1 would drown
        suited[K.name] = 0.1
    return suited


def _shortlist(kind: Kind, rows: int) -> Shortlist:
    quick = (1, 3, 4) if kind == "text" else ()
    return Shortlist(_CANDIDATES.get(kind, ()), rank=4 if kind == "image" else 1, quick=quick)


class NaiveBayes(BayesModel, tag="naive-bayes"):
    """Naive Bayes, with a multinomial, Bernoulli, categorical or Gaussian likelihood for each feature.

    McCallum and Nigam (1998), “A comparison of event models for naive Bayes text classification”.
    """

    spec = Spec(
        name="naive-bayes",
        title="Naive Bayes",
        help="Counts how often each feature occurs in each class, and multiplies the evidence.",
        score_kind=ScoreKind.LOG_JOINT,
        settings=(
            LIKELIHOOD,
            K,
            SMOOTH_PRIOR,
            VARIANCE,
            FLOOR,
            dataclasses.replace(BINS, when=("likelihood", ("categorical",))),
        ),
        suggest=_suggest,
        shortlist=_shortlist,
        footprint=lambda settings: 40 if settings["likelihood"] in ("auto", "multinomial") else 100,
    )

    class_counts: Array
    likelihoods: tuple[AnyLikelihood, ...]
    settled: tuple[Array, ...]
    """Each likelihood's counts after the last complete block of examples, from which training resumes."""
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

    def by_feature(self, x: Array) -> Array:
        logs = np.zeros((*x.shape, len(self.prior)))
        for likelihood in self.likelihoods:
            logs[:, likelihood.features] = likelihood.by_feature(likelihood.select(x))
        logs[np.isnan(x)] = 0
        return logs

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
            class_counts=examples.class_counts_after(self.class_counts, self.step, until),
            likelihoods=tuple(replace(p, counts=c) for p, c in zip(self.likelihoods, counts, strict=True)),
            settled=settled,
            step=until,
        )

    @classmethod
    def can_retune(cls, name: str) -> bool:
        return name == "k"

    def retuned(self, name: str, value: Value) -> Self:
        likelihoods = tuple(replace(likelihood, k=float(value)) for likelihood in self.likelihoods)
        return replace(self, likelihoods=likelihoods, settings={**self.settings, "k": float(value)})

    def sweep(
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
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        schema, likelihood, rows = examples.schema, settings["likelihood"], [Slot("prior")]
        for j, (name, kind) in enumerate(zip(schema.names, schema.types.tolist(), strict=True)):
            if j in schema.levels or likelihood == "categorical":
                rows += [Slot("categorical", name, v) for v in schema.levels.get(j, ("absent", "present"))]
            elif likelihood == "gaussian" or (likelihood == "auto" and kind == FeatureType.REAL):
                rows += [Slot("gaussian", name, "mean"), Slot("gaussian", name, "variance")]
            elif likelihood == "bernoulli" or (likelihood == "auto" and kind == FeatureType.BINARY):
                rows.append(Slot("bernoulli", name))
            else:
                rows.append(Slot("multinomial", name))
        return slots_of(hand_set, rows, examples.classes, _HOW_TO_SET)

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet = NOTHING_SET) -> Self:
        common, classes = cls.base_fields(examples, settings), examples.classes
        likelihoods = tuple(
            _with_hand_set(p, examples, hand_set)
            for p in _blank_likelihoods(examples, common["settings"], hand_set)
        )
        prior = np.array([hand_set.prior.get(name, 0.0) for name in classes]) if hand_set.prior else None
        return cls(np.zeros(len(classes)), likelihoods, tuple(p.counts for p in likelihoods), prior, **common)

    def plan(self, examples: Examples) -> Plan:
        slow = any(isinstance(p, Categorical | Gaussian) for p in self.likelihoods)
        return Plan(len(examples), examples.noun, len(examples), _BLOCK, scoring_cost=2.5 if slow else 1.5)

    def next_examples(self, examples: Examples) -> Array:
        return examples.batch(self.step)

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
                notes.append("The order of the words plays no part: only how often each occurs.")
        order = np.argsort(np.concatenate(features), kind="stable")
        used, scores, table = (np.concatenate(parts)[order] for parts in (features, logs, probabilities))
        names, values = names_and_values(used, row, schema)
        if absent:
            used, names, values = (
                np.append(used, -1),
                (*names, "absent features" if schema.indicators else "absent words"),
                (*values, None),
            )
            scores, table = np.vstack([scores, sum(absent)]), np.vstack([table, np.full(classes, np.nan)])
        notes += missing_notes(row, schema)
        return Terms(
            style=LikelihoodStyle(densities=self.gaussian is not None),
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
        counts = {name: value for p in self.likelihoods for name, value in p.parameters().items()}
        return {"classes": self.class_counts, **counts}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        example = examples.at(self.step)
        label, weight = int(examples.y[example]), example_weight(examples, example)
        counted = CountedExample(examples.x[example : example + 1], label, weight, examples.schema)
        pairs = sorted(
            zip(self.likelihoods, after.likelihoods, strict=True), key=lambda p: -len(p[0].features)
        )
        changes = [(now, was.updates(now, counted)) for was, now in pairs]
        name, count = examples.classes[label], Quantity("count", self.class_counts[label], "class’s count")
        grown = Update("classes", label, count, count + weight, after.class_counts[label])
        rules = (
            (updates[0], now.consequence(updates)) for now, updates in changes if np.size(updates[0].result)
        )

        def pictures() -> list[list[Picture]]:
            before, later = np.zeros((2, len(examples.schema)))
            for was, now in pairs:
                before[was.features], later[now.features] = was.profile[label], now.profile[label]
            this = Picture(f"this {examples.noun}", dense(counted.x)[0], "and")
            return [[Picture(f"average {name}", before), this, Picture("new average", later, "→")]]

        told = f"It is added to that class’s figures, and the class’s count grows to {number(grown.result)}."
        return Step(
            sentences=(introduction(examples, self.step), (told,)),
            updates=(
                *(update for _, updates in changes for update in updates if np.size(update.result)),
                grown,
            ),
            shown=next(rules, ()),
            pictures=pictures,
            tables=lambda: [Section("From counts to probabilities", notes=self.conventions())],
        )

    @property
    def gaussian(self) -> Gaussian | None:
        return next((p for p in self.likelihoods if isinstance(p, Gaussian)), None)

    def conventions(self) -> list[str]:
        counted = [p for p in self.likelihoods if p.hand_set is None or np.isnan(p.hand_set).any()]
        notes = [f"{LAPLACE[p.name]}; {self.smoothing_note}." for p in counted if p.name in LAPLACE]
        if self.gaussian:
            notes.append(f"Gaussian: a density, which may exceed 1. {self.gaussian.convention}")
        if any(p.hand_set is not None and not np.isnan(p.hand_set).all() for p in self.likelihoods):
            notes.append("Entries set by hand are used as typed: k smooths only counted ones.")
        return [*notes, self.prior_note if self.hand_set_prior is None else "The prior is set by hand."]

    def draw(self, labels: Array, features: int, random: np.random.Generator) -> Array:
        x = np.full((len(labels), features), np.nan)
        for likelihood in self.likelihoods:
            x[:, likelihood.features] = likelihood.draw(labels, self.class_counts, random)
        return x

    def reveals(self, noun: str) -> list[str]:
        return [
            "Each feature’s counts, or its mean and variance, in each class. "
            f"For a class of one {noun}, they are that {noun}’s own values."
        ]

    def without_training_state(self) -> Self:
        return replace(self, settled=tuple(likelihood.counts for likelihood in self.likelihoods))


def _blank_likelihoods(examples: Examples, settings: Settings, hand_set: HandSet) -> Iterator[AnyLikelihood]:
    """Yield a likelihood with zero counts for each kind of feature that the examples have."""
    schema, classes, k = examples.schema, len(examples.classes), settings["k"]
    kinds = schema.types
    if settings["likelihood"] != "auto":
        kinds = np.where(kinds == FeatureType.CATEGORY, kinds, _FEATURE_TYPES[settings["likelihood"]])
    if len(columns := np.flatnonzero(kinds == _FEATURE_TYPES["multinomial"])):
        yield Multinomial(features=columns, counts=np.zeros((1, classes, len(columns))), k=k)
    if len(columns := np.flatnonzero(kinds == _FEATURE_TYPES["bernoulli"])):
        yield Bernoulli(features=columns, counts=np.zeros((2, classes, len(columns))), k=k)
    if len(columns := np.flatnonzero(kinds == _FEATURE_TYPES["categorical"])):
        offsets = np.cumsum([0, *(len(schema.levels[j]) for j in columns.tolist())])
        yield Categorical(offsets, features=columns, counts=np.zeros((1, classes, offsets[-1])), k=k)
    if (real := kinds == _FEATURE_TYPES["gaussian"]).any():
        mean, spread = moments(examples.x, examples.row_weights)
        spread[(spread == 0) & np.array([name in hand_set.tables for name in schema.names])] = 1
        if len(columns := np.flatnonzero(real & (spread > 0))):  # a constant tells nothing
            shift = mean[columns] * isinstance(examples.x, np.ndarray)
            counts = np.zeros((3, classes, len(columns)))
            floor, sample = settings["variance-floor"], settings["variance"] == "sample"
            yield Gaussian(shift, spread[columns], floor, sample, features=columns, counts=counts, k=k)


def _with_hand_set(likelihood: AnyLikelihood, examples: Examples, hand_set: HandSet) -> AnyLikelihood:
    """A copy of a likelihood in which the probabilities that were typed in override the counted ones."""
    if not hand_set.tables:
        return likelihood
    cells = [
        hand_set.tables.get(feature, {}).get(value, {})
        for feature, value in likelihood.cells(examples.schema)
    ]
    return replace(
        likelihood, hand_set=np.array([[c.get(name, np.nan) for c in cells] for name in examples.classes])
    )
