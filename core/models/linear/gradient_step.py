"""A step of logistic regression, written out: from z and σ(z) to the errors, the gradient and the move."""

import dataclasses
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.base.formatting import counted, number, probability
from core.base.frozen import Array, dense, replace
from core.base.settings import Value
from core.base.worksheet import Section, short
from core.models.examples import Examples
from core.models.expression import (
    LONGEST_VECTOR,
    Expression,
    Phrase,
    Quantity,
    call,
    constant,
    defined,
    opaque,
    sigma,
    softmax_of,
    written,
)
from core.models.linear.lbfgs import LbfgsState, direction
from core.models.linear.objective import Objective
from core.models.linear.perceptron_step import moved_weights, weight_vector
from core.models.linear.preconditioner import Preconditioner
from core.models.linear.weights import Linear
from core.models.step import ClassName, Picture, Step, Update, added_pictures, by_solver, target

PLAIN_RULE: dict[str, Value] = {
    "solver": "gradient",
    "adaptive": False,
    "batch": 1,
    "rate": 0.1,
    "penalty": 0.0,
}
"""The settings under which logistic regression takes the lecture's step, on one example at a time."""
_MOST_ROWS = 200
_LARGEST_EXPONENT = 200
"""A calculator overflows on exp of a larger score."""


class AdaptiveFactors(NamedTuple):
    """The factors besides the learning rate that scale an adaptive gradient step."""

    damping: float
    decay: float
    clip: float


class GradientStep:
    """Writes out the gradient on some examples, and the step that follows it. Vectors have the bias first."""

    penalty_meaning = ""

    def __init__(self, model: Linear, examples: Examples, rows: Array | None, objective: Objective) -> None:
        """`rows` holds the indices of the batch's examples, or is None if the step uses them all."""
        self._model, self._rows, self._objective = model, rows, objective
        self._training, self._examples = examples, examples.positive_second
        self.w = Quantity(
            "w", self.shown(model.weights), "weights", entry_name=model.entry_namer(self._examples)
        )

    def shown(self, matrix: Array) -> Array:
        """Rearrange a weight matrix for display: the bias first, and a single vector for two classes."""
        return self._model.written(matrix[0] if self._model.binary else matrix)

    def stored(self, shown: Array) -> Array:
        """Rearrange displayed weights back into the model's own layout."""
        matrix = np.zeros_like(self._model.weights)
        matrix[:, self._model.written_order] = shown
        return matrix

    def worked_out(self, z: Array, gradient: Array) -> tuple[Quantity, Quantity, Quantity, Quantity]:
        """The quantities z, probability, error and gradient, holding the values that training computed."""
        objective, binary = self._objective, self._model.binary
        errors = objective.errors(z)
        truth = (np.arange(len(self._examples.classes))[:, None] == objective.y)[int(binary) :].astype(float)
        activation = self.activation(z)
        p = self._per_example(truth - errors)
        chance = Quantity("p", p, "probabilities", softmax_of(activation))
        if binary:
            chance = Quantity("p", p, f"probability of {self._examples.classes[1]}", sigma(activation))
        missed = target(self._examples, self._per_example(truth)) - chance
        error = Quantity("δ", self._per_example(errors), "error", missed)
        return activation, chance, error, self.gradient(gradient, error)

    def gradient(self, value: Array, error: Quantity) -> Quantity:
        return Quantity("g", self.shown(value), "gradient", self.gradient_rule(error))

    def activation(self, z: Array) -> Quantity:
        def dots(w: Array, _: Any) -> Any:
            return self._per_example(self._objective.activations(self.stored(w)))

        rule = self.w @ self._f if z.size == 1 else opaque("%s · %s", dots, self.w, self._f)
        return Quantity("z", self._per_example(z), "score" if z.size == 1 else "scores", rule)

    @cached_property
    def _f(self) -> Quantity:
        """The features of a small batch as they are written: a vector, or a row for each example."""
        x = self._objective.x[: LONGEST_VECTOR + 1]
        rows = self._model.written(np.column_stack([dense(x), np.ones(x.shape[0])]))
        return Quantity("f(x)", rows[0] if len(rows) == 1 else rows, "features")

    def _per_example(self, values: Array) -> Any:
        """Transpose an array of weight vectors × examples, and drop any axis of length 1."""
        return np.squeeze(values.T)[()]

    def gradient_rule(self, error: Quantity) -> Expression:
        """The formula for the gradient in terms of the errors, including the penalty."""
        objective, size = self._objective, len(self._objective.y)

        def total(errors: Array, _: Any) -> Array:
            by_vector = objective.weighted(np.reshape(errors, (size, -1)).T)
            return self.shown(np.column_stack([by_vector @ objective.x, by_vector.sum(axis=1)]))

        weights = objective.weighted(np.ones(size))
        words = "sum of %s %s" if objective.weights is None else "weighted sum of %s %s"
        summed: Expression = opaque(words, total, error, self._f)
        if self._model.binary and size <= LONGEST_VECTOR:
            terms = zip(weights * error.value, np.atleast_2d(self._f.value), strict=True)
            first, *others = (constant(amount) * constant(f) for amount, f in terms)
            summed = Phrase(words, sum(others, first), error, self._f)
        mean = summed / Quantity("n", size, "examples in the batch")
        if self._model.binary and size == 1 and objective.weights is None:
            mean = error * self._f
        if not objective.decay:
            return mean
        spared = self._model.weights.copy()
        spared[:, -1] = 0
        penalty = Quantity("λ", objective.penalty, "weight penalty", meaning=self.penalty_meaning)
        whole = Quantity("N", self._examples.total_weight, "training examples")
        return mean - penalty / whole * Quantity("w′", self.shown(spared), "weights with 0 for the bias")

    def tables(self, z: Quantity, chance: Quantity, error: Quantity) -> list[Section]:
        """A table of the batch, with each example's z, probability and error."""
        objective, examples, size = self._objective, self._examples, len(self._objective.y)
        figures = [np.reshape(each.value, (size, -1)) for each in (z, chance, error)]
        narrow, rows = len(examples.schema) < LONGEST_VECTOR, []
        for i in range(min(size, _MOST_ROWS)):
            label = int(objective.y[i])
            column = 0 if self._model.binary else label
            f = self._model.written(np.append(dense(objective.x[i : i + 1])[0], 1)) if narrow else None
            rows.append(
                [
                    str(examples.row_number(i if self._rows is None else self._rows[i])),
                    examples.classes[label],
                    *([] if f is None else [written(f, 5) or ""]),
                    *([] if objective.weights is None else [short(objective.weights[i])]),
                    *(written(each[i, 0] if self._model.binary else each[i], 4) or short(each[i, column])
                      for each in figures),
                ]
            )  # fmt: skip
        extras = [*(["f(x)"] if narrow else []), *([] if objective.weights is None else ["c"])]
        notes = [f"These are the first {len(rows)} of {size:,}."] if size > len(rows) else []
        if len(examples.classes) > LONGEST_VECTOR:
            notes.append("Each figure is that of the example’s own class.")
        if objective.weights is not None:
            notes.append(
                "c is an example’s weight, over the mean weight. N counts examples by their weights."
            )
        return [Section("Examples", ("row", "class", *extras, "z", chance.symbol, "δ"), rows, (), notes)]

    def step(
        self,
        opening: str,
        working: tuple[Quantity, ...],
        rule: Expression,
        after: Linear,
        preconditioner: Preconditioner | None = None,
    ) -> Step:
        """The `Step` for w ← `rule`, as a solver's move. `working` must begin with `worked_out`."""
        model, names = self._model, self._model.written_names(self._examples.schema)

        def tables() -> list[Section]:
            narrow = len(names) <= LONGEST_VECTOR
            matrix = self._matrix(preconditioner, names) if preconditioner and narrow else []
            return [*self.tables(*working[:3]), *matrix]

        def pictures() -> list[list[Picture]]:
            row = int(np.abs(after.weights - model.weights).sum(axis=1).argmax())
            name = weight_vector(model, self._examples, row).name
            return [added_pictures(name, model.weights[row, :-1], after.weights[row, :-1])]

        place = (0 if model.binary else slice(None), model.written_order)
        update = Update("weights", place, self.w, rule, self.shown(after.weights))
        return Step(
            sentences=((opening,),),
            working=working,
            updates=(update,),
            shown=(by_solver(update),),
            pictures=pictures,
            plain_rule=self.plain_rule(),
            tables=tables,
        )

    def plain_rule(self) -> dict[str, Value]:
        return PLAIN_RULE

    def by_hand(self, step: Step, where: str, rate: Quantity, after: Linear) -> Step:
        """A plain gradient step, retold so that it can be redone by hand, if its batch is small enough."""
        model, objective, examples = self._model, self._objective, self._examples
        (z, p, error, _), label = step.working, int(objective.y[0])
        if len(objective.y) > 1 or objective.decay or np.abs(z.value).max() > _LARGEST_EXPONENT:
            small = model.binary and len(objective.y) <= LONGEST_VECTOR
            return dataclasses.replace(step, shown=(), plain_rule={}) if small else step
        row, name = 0 if model.binary else label, ClassName(examples.classes[label])
        w, result = weight_vector(model, examples, row), model.written(after.weights[row])
        if not model.binary:
            own_z, own_p, own_error = (np.ravel(each.value)[label] for each in (z, p, error))
            score = Quantity("z", own_z, f"score of {name}", w @ self._f)
            total = Quantity("Z", np.exp(z.value).sum(), "sum of exp(score) over all classes")
            p = Quantity("p", own_p, f"probability of {name}", call("exp", np.exp, score) / total)
            error = Quantity("δ", own_error, "error", constant(1) - p)
        size = rate * error
        if objective.weights is not None:
            size = rate * Quantity("c", objective.weights[0], "example’s weight") * error
        given = probability(1 - abs(error.value))
        told = f", to which it gave a probability of {given}. The weights move in proportion to the error."
        others = "" if model.binary else " Those of each other class move away, by that class’s probability."
        return dataclasses.replace(
            step,
            sentences=((f"{where} is ", name, told + others),),
            shown=(Update("weights", (row, model.written_order), w, w + size * self._f, result),),
            pictures=lambda: [moved_weights(model, after, examples, row, size.evaluate())],
            plain_rule={},
        )

    def iteration(self, state: LbfgsState | None, after: Linear, next_state: LbfgsState | None) -> Step:
        """The `Step` for one iteration of L-BFGS, between the states that the two models hold."""
        search, precondition = self._objective.resumed(
            self._training, self._model.weights, state, self._model.step
        )
        working = self.worked_out(search.activations, search.gradient)

        def turned(slope: Array) -> Array:
            return direction(replace(search, gradient=slope), precondition)

        meaning = "B is the inverse curvature, which L-BFGS estimates from its latest moves"
        d = self.direction("B %s", turned, working[-1], meaning)
        move = self.shown(after.weights - self._model.weights)
        distance = float(np.vdot(move, d.value) / (np.vdot(d.value, d.value) or 1))
        t = Quantity("t", distance, "step size", meaning="where the line search found the top")
        opening = (
            f"Iteration {after.step}: a fast solver, L-BFGS, read all "
            f"{counted(len(self._examples), self._examples.noun)}, chose a direction for the weights, and "
            f"followed it while the fit improved. The loss fell from {number(-search.value, 4)} "
            + (f"to {number(-next_state.value, 4)}." if next_state else "by too little to go on.")
        )
        return self.step(opening, (*working, d, t), self.w + t * d, after)

    def _matrix(self, preconditioner: Preconditioner, names: tuple[str, ...]) -> list[Section]:
        order = self._model.written_order
        matrix = preconditioner(np.eye(self._model.weights.shape[1]))[order][:, order].T
        rows = [(name, *map(short, row)) for name, row in zip(names, matrix, strict=True)]
        return [Section("The matrix M", ("", *names), rows)]

    def direction(self, template: str, turn: Callable[[Array], Array], g: Quantity, meaning: str) -> Quantity:
        """The quantity d = `turn`(g): the gradient times a matrix that is too large to write out."""
        rule = opaque(template, lambda shown: self.shown(turn(self.stored(shown))), g, meaning=meaning)
        return defined("d", rule, "direction")


def adaptive_rate(rate: float, factors: AdaptiveFactors) -> Quantity:
    """The step size η of an adaptive step, as the product of the learning rate and its other factors."""
    noise = Quantity("κ", factors.damping, "damping", meaning="below 1 where a small batch is mostly noise")
    left = Quantity("r", factors.decay, "share of the run that is left")
    rule = constant(4) * Quantity("α", rate, "learning rate") * noise * left
    if factors.clip > 1:
        rule /= Quantity("s", factors.clip, "brake", meaning="which keeps any score from moving by over 10")
    return defined("η", rule, "step size")
