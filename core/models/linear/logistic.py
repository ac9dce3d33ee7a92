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
from core.models.linear.lbfgs import Search, direction
from core.models.linear.logistic_settings import CANDIDATES, DECLARED, suited
from core.models.linear.objective import Objective
from core.models.linear.preconditioner import Preconditioner, local, overall
from core.models.linear.weights import Linear, activations
from core.models.model import DataTraits, Plan, Shortlist
from core.models.scores import ScoreKind, sigmoid
from core.models.step import Step


def gradient(w: Array, f: Array, y: Array, decay: float = 0) -> Array:
    """The rule for two classes, of which `Objective` is the fast and general form. A step is w ← w + α g.

    `f` has a row per example, ending in the bias's 1, and y* is 1 or 0. The penalty spares the bias.
    """
    z = f @ w
    error = y - sigmoid(z)
    return np.asarray(error @ f / len(y) - decay * np.append(w[:-1], 0))


_REFITS = (4, 12, 28, 60, 124)
"""These are the iterations at which L-BFGS measures the curvature again."""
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
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return suited(traits)

    @classmethod
    def shortlist(cls, kind: Kind) -> Shortlist:
        return Shortlist(CANDIDATES[kind], rank=0)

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

    def _search(self, examples: Examples, whole: Objective) -> tuple[Search, Preconditioner]:
        """Where the next L-BFGS iteration starts from."""
        search = self.search or whole.begin(self.weights)
        if self.step in _REFITS or not (self.step or isinstance(examples.x, np.ndarray)):
            curvatures = whole.curvatures(search.activations)
            refitted = local(examples, curvatures, self.number("penalty"), whole.bias)
            search = replace(search, preconditioner=refitted)
        return search, search.preconditioner or self._preconditioner(examples)

    def _iterated(self, examples: Examples) -> Self:
        whole = self._objective(examples)
        weights, onward = whole.iterate(self.weights, *self._search(examples, whole))
        return replace(self, weights=weights, search=onward, step=self.step + 1, finished=onward is None)

    def _objective(self, examples: Examples, batch: Array | None = None) -> Objective:
        """On a batch of the examples, or on all of them."""
        x, y, weights = examples.x, examples.positive_second.y, examples.weights
        if batch is not None:
            x, y, weights = x[batch], y[batch], examples.weights_of(batch)
        relative = None if weights is None else weights * (len(examples) / examples.total_weight)
        decay = self.number("penalty") / examples.total_weight
        return Objective(x, y, self.binary, decay, bool(self.settings["bias"]), relative)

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
        search, precondition = self._search(examples, whole)
        shown = Gradient(self, examples.positive_second, None, whole)
        working = shown.worked_out(search.activations, search.gradient)

        def turned(slope: Array) -> Array:
            return direction(replace(search, gradient=slope), precondition)

        meaning = "the gradient, times the inverse curvature that L-BFGS estimates from its latest moves"
        d = shown.direction("H^{−1} %s", turned, working[-1], meaning)
        move = shown.shown(after.weights - self.weights)
        distance = float(np.vdot(move, d.value) / (np.vdot(d.value, d.value) or 1))
        t = Quantity("t", distance, meaning="how far along d the line search found the top")
        opening = f"Iteration {after.step}, over all {counted(len(examples), examples.noun)}."
        return shown.step(opening, (*working, d, t), shown.w + t * d, after)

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
