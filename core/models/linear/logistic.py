"""Logistic regression: climb the log-likelihood of the labels."""

import math
from typing import Self

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, replace
from core.base.progress import report
from core.base.settings import Settings, Value
from core.data.items import Kind
from core.features.moments import LARGEST
from core.models.examples import Examples
from core.models.expression import Quantity, call, constant
from core.models.hand_set import HandSet
from core.models.linear.gradient_step import AdaptiveFactors, Gradient, adaptive_rate
from core.models.linear.landscape import Loss
from core.models.linear.lbfgs import Search
from core.models.linear.logistic_settings import CANDIDATES, DECLARED, suited
from core.models.linear.objective import Objective
from core.models.linear.preconditioner import Preconditioner, overall
from core.models.linear.weights import Linear, activations
from core.models.model import DataTraits, Plan, Shortlist
from core.models.problems import Problem, quantity_lines
from core.models.scores import ScoreKind, sigmoid
from core.models.step import Step


def gradient(w: Array, f: Array, y: Array, decay: float = 0) -> Array:
    """The rule for two classes, of which `Objective` is the fast and general form. A step is w ← w + α g.

    `f` has a row per example, ending in the bias's 1, and y* is 1 or 0. The penalty spares the bias.
    """
    z = f @ w
    error = y - sigmoid(z)
    return np.asarray(error @ f / len(y) - decay * np.append(w[:-1], 0))


_LARGEST_SHIFT = 10.0
"""An adaptive step changes no activation in its batch by more than this."""


class Logistic(Linear, tag="logistic"):
    name = "logistic"
    title = "Logistic regression"
    help = "Finds the weights under which the training labels are most probable."
    score_kind = ScoreKind.LOG_ODDS
    declared = DECLARED

    search: Search | None = None

    @classmethod
    def footprint(cls, settings: Settings) -> int:
        return 240 if settings["solver"] == "lbfgs" else 50

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return suited(traits)

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        return Shortlist(CANDIDATES[kind], rank=0, quick=[0])

    @classmethod
    def order_matters(cls, settings: Settings) -> bool:
        return bool(settings["solver"] == "gradient")

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(+1 | x) = σ(w · f(x))" if classes == 2 else "P(y | x) = softmax(w_y · f(x))"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        weights = cls.initial_weights(examples, settings, hand_set)
        return cls(weights, len(examples.classes) == 2, **cls.common(examples, settings))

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
                weights = weights + self._move(weights, examples, step, plan)[0]
            return replace(self, weights=weights, step=until)
        model = self
        while model.step < until and not model.finished:
            report("Training")
            model = model._iterated(examples)
        return model

    def _iterated(self, examples: Examples) -> Self:
        whole = self._objective(examples)
        weights, onward = whole.iterate(
            self.weights, *whole.resumed(examples, self.weights, self.search, self.step)
        )
        return replace(self, weights=weights, search=onward, step=self.step + 1, finished=onward is None)

    def _objective(self, examples: Examples, batch: Array | None = None) -> Objective:
        return Objective.on(examples, batch, self.number("penalty"), bool(self.settings["bias"]))

    def _preconditioner(self, examples: Examples) -> Preconditioner:
        return examples.derived(overall, self.number("penalty"), bool(self.settings["bias"]))

    def _batch(self, examples: Examples, step: int) -> Array:
        size = int(self.number("batch"))
        pass_, place = divmod(step, math.ceil(len(examples) / size))
        return examples.order(pass_)[place * size : (place + 1) * size]

    def _move(
        self, weights: Array, examples: Examples, step: int, plan: Plan
    ) -> tuple[Array, AdaptiveFactors | None]:
        """What one batch adds to the weights."""
        objective = self._objective(examples, self._batch(examples, step))
        _, slope = objective(weights)
        if not self.settings["adaptive"]:
            return np.clip(weights + self.number("rate") * slope, -LARGEST, LARGEST) - weights, None
        precondition = self._preconditioner(examples)
        size, taken = min(self.number("batch"), len(examples)), len(objective.y)
        # A small batch in many dimensions is mostly noise, and a pass's short last batch counts for less.
        noise, decay = 1 + precondition.dimensions / (4 * size), 1 - step / plan.steps
        move = 4 * self.number("rate") / noise * taken / size * decay * precondition(slope)
        clip = max(1, np.abs(activations(objective.x, move)).max() / _LARGEST_SHIFT)
        return move / clip, AdaptiveFactors(taken / size / noise, decay, clip)

    def upcoming(self, examples: Examples) -> Array:
        return self._batch(examples, self.step) if self.by_batches else np.zeros(0, int)

    def describe_step(self, examples: Examples, after: Self) -> Step:
        describe = self._describe_batch if self.by_batches else self._describe_iteration
        return describe(examples, after)

    def _describe_batch(self, examples: Examples, after: Self) -> Step:
        batch, plan = self.upcoming(examples), self.plan(examples)
        objective = self._objective(examples, batch)
        shown, start = (
            Gradient(self, examples.positive_second, batch, objective),
            objective.begin(self.weights),
        )
        working = shown.worked_out(start.activations, start.gradient)
        where = f"Pass {self.step // plan.per_pass + 1} of {self.settings['passes']}"
        opening = f"{where}, a batch of {counted(len(batch), examples.noun)}."
        if factors := self._move(self.weights, examples, self.step, plan)[1]:
            precondition = self._preconditioner(examples)
            meaning = "the gradient, corrected by a matrix M for the features’ means and covariance"
            d = shown.direction("M %s", precondition, working[-1], meaning)
            eta = adaptive_rate(self.number("rate"), factors)
            return shown.step(opening, (*working, d, eta), shown.w + eta * d, after, precondition)
        rule = shown.w + Quantity("α", self.number("rate"), meaning="the learning rate") * working[-1]
        if np.abs(rule.evaluate()).max(initial=0) > LARGEST:
            rule = call("clip", lambda w, most: np.clip(w, -most, most), rule, constant(LARGEST))
        return shown.step(opening, working, rule, after)

    def _describe_iteration(self, examples: Examples, after: Self) -> Step:
        whole = self._objective(examples)
        shown = Gradient(self, examples.positive_second, None, whole)
        return shown.iteration(*whole.resumed(examples, self.weights, self.search, self.step), after)

    def step_problems(self, examples: Examples) -> dict[str, Problem]:
        if not self.by_batches or self.settings["adaptive"] or not self.binary:
            return {}
        return self.weights_problem(examples, lambda step: quantity_lines(step.working))

    def other_conventions(self, examples: Examples) -> dict[str, dict[str, Value]]:
        summed = self.number("rate") * (len(self.upcoming(examples)) if len(examples) else 1)
        return {
            "with no penalty": {"penalty": 0.0},
            "where the gradient is summed over the batch, and not averaged": {"rate": summed},
        }

    def loss(self) -> Loss:
        penalty = self.number("penalty")
        name = "the mean of −log P(y | x)" + (", plus λ |w|² / 2N" if penalty else "")
        return Loss(name, lambda m: np.maximum(-m, 0) + np.log1p(np.exp(-np.abs(m))), penalty)

    def for_export(self) -> Self:
        return replace(self, search=None)

    def outcome(self, examples: Examples) -> str:
        if not self.step:
            return ""
        if not self.number("penalty") and (self.predict(examples.x).labels == examples.y).all():
            return "Cannot converge: the classes are separable, so with no penalty the weights grow for ever."
        if self.finished:
            return f"Converged: at the optimum after {counted(self.step, 'iteration')}."
        value, slope = self._objective(examples)(self.weights)
        if self.by_batches and value < -1.1 * math.log(len(examples.classes)):
            return "Not converged: the weights do worse than all zeros would. Try a smaller learning rate."
        if np.vdot(slope, self._preconditioner(examples)(slope)) < 1e-3:
            return "Converged: the log-likelihood has levelled off."
        return "Not converged: more passes would still raise the log-likelihood."
