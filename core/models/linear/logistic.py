"""Logistic regression: climb the log-likelihood of the labels."""

import dataclasses
import math
from typing import Self

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, replace
from core.base.settings import Setting, Value
from core.data.items import Kind
from core.features.moments import LARGEST
from core.models.examples import Examples
from core.models.expression import Quantity, call, constant
from core.models.linear.gradient_step import PLAIN_RULE, AdaptiveFactors, GradientStep, adaptive_rate
from core.models.linear.lbfgs import LbfgsState
from core.models.linear.objective import ROUGH_TOLERANCE, Objective
from core.models.linear.preconditioner import Preconditioner, global_preconditioner
from core.models.linear.weights import HAS_BIAS, PASSES, SettableLinear, activations
from core.models.model import Plan
from core.models.scores import ScoreKind, sigmoid
from core.models.spec import Candidate, DataTraits, Shortlist, Spec
from core.models.step import Step


def gradient(w: Array, f: Array, y: Array, decay: float = 0) -> Array:
    """The gradient g of the mean log-likelihood for two classes. A step is w ← w + α g.

    `f` has a row per example, ending in a 1 for the bias, and `y` is 1 or 0. The penalty `decay` spares the
    bias. Training uses `Objective`, which is the fast and multiclass form of this.
    """
    z = f @ w
    error = y - sigmoid(z)
    return np.asarray(error @ f / len(y) - decay * np.append(w[:-1], 0))


_GRADIENT = ("solver", ("gradient",))
SOLVER = Setting(
    "solver", "Solver", "lbfgs", "Gradient takes a small step on each batch; L-BFGS goes to the optimum.",
    choices=("gradient", "lbfgs"),
)  # fmt: skip
PENALTY = Setting(
    "penalty", "Weight penalty", 1.0, "λ in log-likelihood − λ/2 · |w|²; more keeps the weights small.",
    0, 1e9, stops=(0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000),
)  # fmt: skip
RATE = Setting(
    "rate", "Learning rate", 1.0, "α, the size of each gradient step.", 1e-9, 1000,
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10), when=_GRADIENT,
)  # fmt: skip
BATCH = Setting(
    "batch", "Batch size", 32, "How many examples each gradient step averages over.", 1, 10_000_000,
    stops=(1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096), when=_GRADIENT,
)  # fmt: skip
ADAPTIVE = Setting(
    "adaptive", "Adapt the steps", True,
    "Fits each step to the features’ spread and shrinks it over time; off is the textbook’s plain step.",
    when=_GRADIENT,
)  # fmt: skip
TOLERANCE = Setting(
    "tolerance", "Tolerance", 0.0,
    "L-BFGS stops when an iteration gains less than this fraction. At 0, it suits the number of weights.",
    0, 1, when=("solver", ("lbfgs",)),
)  # fmt: skip

_PENALTIES = {
    "tf-idf": 0.001,
    "frequency": 0.0001,
    "strokes": 0.3,
    "columns": 0.3,
    "photo": 3.0,
    "colours": 0.3,
}

_CANDIDATES: dict[Kind, list[Candidate]] = {
    "table": [
        ("columns", {}),
        ("columns", {"penalty": 3.0}),
        ("columns,products", {"penalty": 3.0}),
        ("columns,products", {"penalty": 0.3}),
    ],
    "image": [("strokes", {}), ("pixels", {})],
    "text": [("tf-idf", {"penalty": 0.3}), ("tf-idf", {}), ("tf-idf", {"unit-length": True})],
}


def _suggest(traits: DataTraits) -> dict[str, Value]:
    by_batches = traits.kind == "image" or traits.generated or traits.textbook
    suggested: dict[str, Value] = {
        "solver": "gradient" if by_batches else "lbfgs",
        "penalty": _PENALTIES.get(traits.features[0], PENALTY.default),
        "tolerance": TOLERANCE.default if traits.own_data else Objective.tolerance,
    }
    if traits.features[0] in ("phrases", "spelling"):
        suggested |= {"penalty": 0.03, "tolerance": ROUGH_TOLERANCE}
    elif traits.features[0] == "tf-idf" and traits.chosen.get("unit-length", traits.own_data):
        suggested |= {"penalty": 0.03} if traits.own_data else {}
    elif traits.features[0] == "tf-idf":
        # Plain TF-IDF validates better on mail. Its values are smaller, so it needs larger weights.
        suggested |= {"unit-length": False, "penalty": 0.0001}
    if traits.textbook:
        suggested["penalty"] = 0.0
    if traits.chosen.get("solver", suggested["solver"]) == "gradient":
        rows = max(traits.rows, 1)
        batch = 32 if rows <= 5000 else 64 if rows <= 30_000 else 256 if rows <= 200_000 else 1024
        passes = (200 if traits.generated else 1000) * batch / rows
        suggested |= {"batch": batch, "passes": int(min(max(passes, 5), 100))}
        suggested["rate"] = 0.1 if traits.textbook else 1.0 if by_batches else 2.0
        if traits.plain:
            suggested |= PLAIN_RULE | {"passes": 5}
    return suggested


_LARGEST_SHIFT = 10.0
"""The most by which one adaptive step may change any activation in its batch."""


class Logistic(SettableLinear, tag="logistic"):
    """Logistic regression with an L2 penalty, trained by mini-batch gradient ascent or by L-BFGS.

    Cox (1958), “The regression analysis of binary sequences”.
    """

    spec = Spec(
        name="logistic",
        title="Logistic regression",
        help="Finds the weights under which the training labels are most probable.",
        score_kind=ScoreKind.LOG_ODDS,
        settings=(
            SOLVER,
            dataclasses.replace(PASSES, default=200),
            PENALTY,
            RATE,
            BATCH,
            ADAPTIVE,
            HAS_BIAS,
            TOLERANCE,
        ),
        suggest=_suggest,
        shortlist=lambda kind, rows: Shortlist(_CANDIDATES.get(kind, ()), rank=0, quick=[0]),
        footprint=lambda settings: 240 if settings["solver"] == "lbfgs" else 50,
        order_matters=lambda settings: bool(settings["solver"] == "gradient"),
    )

    search: LbfgsState | None = None
    """The state of L-BFGS between iterations, or None when it is not running."""

    @property
    def by_batches(self) -> bool:
        """Whether the solver is mini-batch gradient ascent, and not L-BFGS."""
        return self.settings["solver"] == "gradient"

    def plan(self, examples: Examples) -> Plan:
        passes = int(self.number("passes")) if len(examples) else 0
        if not self.by_batches:
            return Plan(passes, "iteration", per_pass=1, stride=1, open_ended=True)
        batches = math.ceil(len(examples) / self.number("batch"))
        stride = max(1, min(32, int(4096 / self.number("batch")), 1_000_000 // self.weights.size))
        unit = "example" if self.number("batch") == 1 else "batch"
        return Plan(passes * batches, unit, per_pass=batches, stride=stride)

    def learn(self, examples: Examples, until: int) -> Self:
        if until <= self.step or self.finished:
            return self
        if not self.by_batches:
            return self.objective(examples).maximised(self, self.search, examples, until)
        weights, plan = self.weights, self.plan(examples)
        for step in range(self.step, until):
            weights = weights + self._move(weights, examples, step, plan)[0]
        return replace(self, weights=weights, step=until)

    def objective(self, examples: Examples, batch: Array | None = None) -> Objective:
        objective = Objective.on(examples, batch, self.number("penalty"), bool(self.settings["bias"]))
        tolerance = float(self.settings.get(TOLERANCE.name, Objective.tolerance))
        if not self.by_batches and (tolerance == 0 or tolerance >= ROUGH_TOLERANCE):
            objective = objective.suited_to_size(examples)
        return dataclasses.replace(objective, tolerance=tolerance) if tolerance else objective

    def preconditioner(self, examples: Examples) -> Preconditioner:
        return examples.derived(global_preconditioner, self.number("penalty"), bool(self.settings["bias"]))

    def _move(
        self, weights: Array, examples: Examples, step: int, plan: Plan
    ) -> tuple[Array, AdaptiveFactors | None]:
        """The change that one batch makes to the weights and, if adaptive, the factors that scaled it."""
        objective = self.objective(examples, examples.batch(step, int(self.number("batch"))))
        _, slope = objective(weights)
        if not self.settings["adaptive"]:
            return np.clip(weights + self.number("rate") * slope, -LARGEST, LARGEST) - weights, None
        precondition = self.preconditioner(examples)
        size, taken = min(self.number("batch"), len(examples)), len(objective.y)
        # A small batch in many dimensions is mostly noise, and a pass's short last batch counts for less.
        noise, decay = 1 + precondition.dimensions / (4 * size), 1 - step / plan.steps
        move = 4 * self.number("rate") / noise * taken / size * decay * precondition(slope)
        clip = max(1, np.abs(activations(objective.x, move)).max() / _LARGEST_SHIFT)
        return move / clip, AdaptiveFactors(taken / size / noise, decay, clip)

    def next_examples(self, examples: Examples) -> Array:
        return examples.batch(self.step, int(self.number("batch"))) if self.by_batches else np.zeros(0, int)

    def describe_step(self, examples: Examples, after: Self) -> Step:
        if not self.by_batches:
            return GradientStep(self, examples, None, self.objective(examples)).iteration(
                self.search, after, after.search
            )
        batch, plan = self.next_examples(examples), self.plan(examples)
        objective = self.objective(examples, batch)
        shown = GradientStep(self, examples, batch, objective)
        start = objective.begin(self.weights)
        working = shown.worked_out(start.activations, start.gradient)
        pass_, place = divmod(self.step, plan.per_pass)
        size = counted(len(batch), examples.noun)
        opening = f"Pass {pass_ + 1}: the weights move so that a batch of {size} fits better."
        if factors := self._move(self.weights, examples, self.step, plan)[1]:
            precondition = self.preconditioner(examples)
            meaning = "M is a matrix that allows for the features’ means and covariance"
            d = shown.direction("M %s", precondition, working[-1], meaning)
            eta = adaptive_rate(self.number("rate"), factors)
            opening += " A fast solver suited the step to the features’ spread, and shrinks it over the run."
            return shown.step(opening, (*working, d, eta), shown.w + eta * d, after, precondition)
        rate = Quantity("α", self.number("rate"), "learning rate")
        opening += " Each example pulls on them in proportion to its error."
        rule = shown.w + rate * working[-1]
        if np.abs(rule.evaluate()).max(initial=0) > LARGEST:
            rule = call("clip", lambda w, most: np.clip(w, -most, most), rule, constant(LARGEST))
            return shown.step(opening, working, rule, after)
        where = f"Pass {pass_ + 1}, {examples.noun} {place * int(self.number('batch')) + 1:,}"
        return shown.by_hand(shown.step(opening, working, rule, after), where, rate, after)

    def without_training_state(self) -> Self:
        return replace(self, search=None)
