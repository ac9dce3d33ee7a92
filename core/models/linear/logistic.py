"""Logistic regression: climb the log-likelihood of the labels."""

import dataclasses
import math
from typing import Self

import numpy as np

from core.base.formatting import counted, number, vector
from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.features.moments import LARGEST
from core.models.examples import Examples
from core.models.linear.lbfgs import Search
from core.models.linear.objective import Objective
from core.models.linear.preconditioner import Preconditioner, local, overall
from core.models.linear.weights import FEW_WEIGHTS, HAS_BIAS, PASSES, Linear, activations, initial_weights
from core.models.model import DataTraits, HandSet, Plan, Verdicts, finite_softmax, own_settings
from core.models.step import Step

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

_PENALTIES = {"tf-idf": 0.001, "frequency": 0.0001, "strokes": 0.3, "columns": 0.3}
_REFITS = (4, 12, 28, 60, 124)
"""The iterations at which L-BFGS measures the curvature again."""
_LARGEST_SHIFT = 10.0
"""An adaptive step changes no activation in its batch by more than this."""


class Logistic(Linear, tag="logistic"):
    name = "logistic"
    title = "Logistic regression"
    help = "Finds the weights under which the training labels are most probable."
    declared = (SOLVER, dataclasses.replace(PASSES, default=200), PENALTY, RATE, BATCH, ADAPTIVE, HAS_BIAS)

    search: Search | None = None

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        by_batches = traits.kind == "image" or traits.generated or traits.textbook
        suggested: dict[str, Value] = {
            "solver": "gradient" if by_batches else "lbfgs",
            "penalty": _PENALTIES.get(traits.features[0], PENALTY.default),
        }
        if traits.features[0] == "tf-idf" and not traits.chosen.get("unit-length"):
            # Plain TF-IDF validates better on mail. Its values are smaller, so it needs larger weights.
            suggested |= {"unit-length": False, "penalty": 0.0001}
        if traits.chosen.get("solver", suggested["solver"]) == "gradient":
            rows = max(traits.rows, 1)
            batch = 32 if rows <= 5000 else 64 if rows <= 30_000 else 256 if rows <= 200_000 else 1024
            passes = (200 if traits.generated else 1000) * batch / rows
            suggested |= {"batch": batch, "passes": int(min(max(passes, 5), 100))}
            suggested["rate"] = 0.1 if traits.textbook else 1.0 if by_batches else 2.0
        return suggested

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(+1 | x) = σ(w · f(x))" if classes == 2 else "P(y | x) = softmax(w_y · f(x))"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        own = own_settings(cls, settings)
        return cls(
            initial_weights(examples, hand_set, bool(own["bias"])), len(examples.classes) == 2, settings=own
        )

    @property
    def by_batches(self) -> bool:
        return self.settings["solver"] == "gradient"

    def plan(self, examples: Examples) -> Plan:
        passes = int(self.number("passes")) if len(examples) else 0
        if not self.by_batches:
            return Plan(passes, "iteration", per_pass=1, stride=1, open_ended=True)
        batches = math.ceil(len(examples) / self.number("batch"))
        stride = max(1, min(32, int(4096 / self.number("batch")), 1_000_000 // self.weights.size))
        return Plan(passes * batches, "batch", per_pass=batches, stride=stride)

    def learn(self, examples: Examples, until: int) -> Self:
        if until <= self.step or self.finished:
            return self
        if self.by_batches:
            weights, plan = self.weights, self.plan(examples)
            for step in range(self.step, until):
                weights = weights + self._gradient_step(weights, examples, step, plan)
            return replace(self, weights=weights, step=until)
        model = self
        while model.step < until and not model.finished:
            report("Training")
            model = model._iterated(examples)
        return model

    def _iterated(self, examples: Examples) -> Self:
        whole = self._objective(examples, examples.x, examples.y)
        search = self.search or whole.begin(self.weights)
        if self.step in _REFITS or not (self.step or isinstance(examples.x, np.ndarray)):
            curvatures = whole.curvatures(search.activations)
            refitted = local(examples, curvatures, self.number("penalty"), whole.bias)
            search = replace(search, preconditioner=refitted)
        precondition = search.preconditioner or self._preconditioner(examples)
        weights, onward = whole.iterate(self.weights, search, precondition)
        return replace(self, weights=weights, search=onward, step=self.step + 1, finished=onward is None)

    def _objective(self, examples: Examples, x: Matrix, y: Array) -> Objective:
        return Objective(
            x, y, self.binary, self.number("penalty") / len(examples), bool(self.settings["bias"])
        )

    def _preconditioner(self, examples: Examples) -> Preconditioner:
        return examples.derived(overall, self.number("penalty"), bool(self.settings["bias"]))

    def _batch(self, examples: Examples, step: int) -> Array:
        size = int(self.number("batch"))
        pass_, place = divmod(step, math.ceil(len(examples) / size))
        return examples.order(pass_)[place * size : (place + 1) * size]

    def _gradient_step(self, weights: Array, examples: Examples, step: int, plan: Plan) -> Array:
        batch = self._batch(examples, step)
        x = examples.x[batch]
        _, gradient = self._objective(examples, x, examples.y[batch])(weights)
        if not self.settings["adaptive"]:
            return np.clip(weights + self.number("rate") * gradient, -LARGEST, LARGEST) - weights
        precondition = self._preconditioner(examples)
        size = min(self.number("batch"), len(examples))
        # A small batch in many dimensions is mostly noise, and a pass's short last batch counts for less.
        rate = 4 * self.number("rate") / (1 + precondition.dimensions / (4 * size)) * len(batch) / size
        move = rate * (1 - step / plan.steps) * precondition(gradient)
        return np.asarray(move / max(1, np.abs(activations(x, move)).max() / _LARGEST_SHIFT))

    def upcoming(self, examples: Examples) -> Array:
        return self._batch(examples, self.step) if self.by_batches else np.zeros(0, int)

    def predict(self, x: Matrix) -> Verdicts:
        scores = self.scores(x)
        return Verdicts(scores, scores.argmax(axis=1), finite_softmax(scores))

    def narrate(self, examples: Examples, after: Self) -> Step:
        if self.by_batches:
            batch = self.upcoming(examples)
            climb = self._objective(examples, examples.x[batch], examples.y[batch])
            where = f"Pass {self.step // self.plan(examples).per_pass + 1} of {self.settings['passes']}"
            opening = f"{where}, a batch of {counted(len(batch), examples.noun)}."
            was, now = climb(self.weights)[0], climb(after.weights)[0]
            rule = (
                "w ← w + α (y* − σ(z)) f(x)" if self.binary else "w_y ← w_y + α (1[y = y*] − P(y | x)) f(x)"
            )
        else:
            opening = f"Iteration {after.step}, over all {counted(len(examples), examples.noun)}."
            whole = self._objective(examples, examples.x, examples.y)
            was, now = (m.search.value if m.search else whole(m.weights)[0] for m in (self, after))
            rule = "w ← w + H^{−1} ∇ log L"
        sentences = (
            (opening,),
            (f"Their mean log-likelihood, less the penalty: {number(was)} → {number(now)}.",),
        )
        move = after.weights - self.weights
        if self.binary and len(examples.schema) < FEW_WEIGHTS:
            before, step, result = (vector(self.written(w[0])) for w in (self.weights, move, after.weights))
            return Step(sentences, rule, (f"{before} + {step} = {result}",))
        row = int(np.abs(move).max(axis=1).argmax())
        owner = "" if self.binary else f"{examples.classes[row]}: "
        changes = self.changes(after, row, examples.schema)
        return Step(sentences, rule, changes=tuple(c._replace(name=owner + c.name) for c in changes))

    def outcome(self, examples: Examples) -> str:
        if not self.step:
            return ""
        if not self.number("penalty") and (self.predict(examples.x).labels == examples.y).all():
            return "Cannot converge: the classes are separable, so with no penalty the weights grow for ever."
        if self.finished:
            return f"Converged: at the optimum after {counted(self.step, 'iteration')}."
        value, gradient = self._objective(examples, examples.x, examples.y)(self.weights)
        if self.by_batches and value < -1.1 * math.log(len(examples.classes)):
            return "Not converged: the weights do worse than all zeros would. Try a smaller learning rate."
        if np.vdot(gradient, self._preconditioner(examples)(gradient)) < 1e-3:
            return "Converged: the log-likelihood has levelled off."
        return "Not converged: more passes would still raise the log-likelihood."
