"""The machine with the linear kernel, whose support vectors add up to one weight vector for each margin."""

from typing import Any, Self

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, replace
from core.base.progress import report
from core.base.settings import Settings
from core.models.displays import Display, Geometry
from core.models.examples import Examples
from core.models.hand_set import HandSet
from core.models.linear.landscape import Loss
from core.models.linear.lbfgs import Search
from core.models.linear.weights import Linear, activations
from core.models.margin import steps
from core.models.margin.dual import Dual, Problem
from core.models.margin.hinge import Hinge, HingeGradient, rounded_hinge
from core.models.margin.svm import Svm
from core.models.model import Context, Plan
from core.models.step import Step

_ITERATIONS = 500


class LinearSvm(Svm, Linear, tag="svm"):
    dual: Dual | None = None
    search: Search | None = None
    """Only further training needs these: the first by pairs, and the second in bulk."""

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        common = cls.common(examples, settings)
        common["settings"]["bias"] = True
        model = cls(cls.initial_weights(examples, settings, HandSet()), len(examples.classes) == 2, **common)
        return replace(model, dual=model._problem(examples).start()) if model.by_pairs else model

    def _problem(self, examples: Examples) -> Problem:
        return examples.derived(Problem, self.number("c"), None, True)

    def _hinge(self, examples: Examples) -> Hinge:
        return Hinge.on(examples, None, 1 / self.number("c"), bias=True)

    def plan(self, examples: Examples) -> Plan:
        if self.by_pairs:
            return self._problem(examples).plan()
        return Plan(_ITERATIONS if len(examples) else 0, "iteration", per_pass=1, stride=1, open_ended=True)

    def learn(self, examples: Examples, until: int) -> Self:
        if self.dual:
            dual, moves = self._problem(examples).advanced(self.dual, self.step, until)
            weights, finished = (
                np.column_stack([dual.signed @ examples.x, dual.biases]),
                bool(dual.settled.all()),
            )
            return replace(self, weights=weights, dual=dual, step=self.step + len(moves), finished=finished)
        model, hinge = self, self._hinge(examples)
        while model.step < until and not model.finished:
            report("Training")
            weights, onward = hinge.iterate(
                model.weights, *hinge.resumed(examples, model.weights, model.search, model.step)
            )
            model = replace(
                model, weights=weights, search=onward, step=model.step + 1, finished=onward is None
            )
        return model

    def parameters(self) -> dict[str, Array]:
        if not self.dual:
            return {"weights": self.weights}
        return {
            "weights": self.weights[:, :-1],
            "alphas": np.abs(self.dual.signed),
            "biases": self.weights[:, -1],
        }

    def upcoming(self, examples: Examples) -> Array:
        if not self.dual or self.finished:
            return np.zeros(0, int)
        return self._problem(examples).advanced(self.dual, self.step, self.step + 1)[1][0].examples

    def describe_step(self, examples: Examples, after: Self) -> Step:
        if not (self.dual and after.dual):
            hinge = self._hinge(examples)
            return HingeGradient(self, examples.positive_second, None, hinge).iteration(
                *hinge.resumed(examples, self.weights, self.search, self.step), after
            )
        problem, weights = self._problem(examples), (self.weights[:, :-1], after.weights[:, :-1])
        move = problem.move_between(self.dual, after.dual, self.step)
        return steps.described_move(examples, problem, self.dual, after.dual, move, weights)

    def outcome(self, examples: Examples) -> str:
        if self.dual:
            return steps.outcome(self._problem(examples), self.dual, self.step)
        if self.finished:
            return f"Converged after {counted(self.step, 'iteration')}, with the hinge’s corner rounded."
        return "Not converged. Try a smaller C." if self.step else ""

    def loss(self) -> Loss:
        name = "hinge loss" if self.by_pairs else "hinge loss, with its corner rounded,"
        of_margins = (lambda m: np.maximum(1 - m, 0)) if self.by_pairs else (lambda m: rounded_hinge(m)[0])
        return Loss(f"the mean {name} plus |w|² / 2CN", of_margins, 1 / self.number("c"))

    def displays(self, context: Context) -> list[Display[Any]]:
        examples, lengths = context.examples, np.linalg.norm(self.weights[:, :-1], axis=1)
        widths = np.divide(2, lengths, out=np.full(len(lengths), np.inf), where=lengths > 0)
        own = steps.support_display(examples, lambda: self._problem(examples), self.dual, widths)
        return [*super().displays(context), *own]

    def geometry(self, examples: Examples) -> Geometry:
        def support() -> Array:
            if self.dual:
                return self.dual.support()
            margins = self._hinge(examples).signed(activations(examples.x, self.weights).T)
            return np.flatnonzero((margins < 1).any(axis=0) & (self.step > 0))

        return (
            super()
            .geometry(examples)
            ._replace(support=support if len(examples) else lambda: np.zeros(0, int))
        )

    def for_export(self) -> Self:
        return replace(self, dual=None, search=None)
