"""A step of logistic regression, written out: from z and σ(z) to the errors, the gradient and the move."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.base.formatting import counted, equals, number, probability
from core.base.frozen import Array, dense, replace
from core.base.worksheet import Section, short
from core.models.examples import Examples
from core.models.expression import (
    LONGEST_VECTOR,
    Expression,
    Quantity,
    constant,
    defined,
    opaque,
    sigma,
    softmax_of,
    written,
)
from core.models.linear.lbfgs import LbfgsState, direction
from core.models.linear.objective import Objective
from core.models.linear.preconditioner import Preconditioner
from core.models.linear.weights import Linear
from core.models.step import ClassName, Sentence, Step, Update, target_meaning

_MOST_ROWS = 200


class AdaptiveFactors(NamedTuple):
    """The factors besides the learning rate that scale an adaptive gradient step."""

    damping: float
    decay: float
    clip: float


class GradientStep:
    """Writes out the gradient on some examples, and the step that follows it. Vectors have the bias first."""

    penalty_meaning = "the weight penalty"

    def __init__(self, model: Linear, examples: Examples, rows: Array | None, objective: Objective) -> None:
        """`rows` holds the indices of the batch's examples, or is None if the step uses them all."""
        self._model, self._rows, self._objective = model, rows, objective
        self._training, self._examples = examples, examples.positive_second
        self.w = Quantity("w", self.shown(model.weights))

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
        target = Quantity("y*", self._per_example(truth), meaning=target_meaning(self._examples))
        if binary:
            chance = Quantity("σ(z)", self._per_example(truth - errors), sigma(activation))
        else:
            link = softmax_of(activation)
            chance = Quantity("P", self._per_example(truth - errors), link, "each class’s probability")
        error = Quantity("error", self._per_example(errors), target - chance)
        return (
            activation,
            chance,
            error,
            Quantity("g", self.shown(gradient), self.gradient_rule(error), "the gradient"),
        )

    def activation(self, z: Array) -> Quantity:
        dots = opaque(
            "%s · f(x)", lambda w: self._per_example(self._objective.activations(self.stored(w))), self.w
        )
        return Quantity("z", self._per_example(z), dots, "the activation")

    def _per_example(self, values: Array) -> Any:
        """Transpose an array of weight vectors × examples, and drop any axis of length 1."""
        return np.squeeze(values.T)[()]

    def gradient_rule(self, error: Quantity) -> Expression:
        """The formula for the gradient in terms of the errors, including the penalty."""
        objective, size = self._objective, len(self._objective.y)

        def total(errors: Array) -> Array:
            by_vector = objective.weighted(np.reshape(errors, (size, -1)).T)
            return self.shown(np.column_stack([by_vector @ objective.x, by_vector.sum(axis=1)]))

        mean: Expression
        if objective.weights is None and size == 1 and self._model.binary:
            mean = error * Quantity("f(x)", self._model.written(np.append(dense(objective.x)[0], 1)))
        else:
            template = "Σ %s f(x)" if objective.weights is None else "Σ c %s f(x)"
            mean = opaque(template, total, error) / Quantity(
                "n", size, meaning="the number of examples summed"
            )
        if not objective.decay:
            return mean
        spared = self._model.weights.copy()
        spared[:, -1] = 0
        penalty = Quantity("λ", objective.penalty, meaning=self.penalty_meaning)
        whole = Quantity("N", self._examples.total_weight, meaning="the number of training examples")
        return mean - penalty / whole * Quantity("w′", self.shown(spared), meaning="w with its bias set to 0")

    def first_example(self, z: Quantity, chance: Quantity, error: Quantity) -> Sentence:
        """A sentence with the first example's numbers, if the batch is too long to write out in full."""
        if written(z.value, 3) is not None:
            return ()
        first, label = (0, 0), self._objective.y[0]
        if not self._model.binary:
            first = (0, label)
        size = len(self._objective.y)
        values = [np.reshape(each.value, (size, -1))[first] for each in (z, chance, error)]
        name = ClassName(self._examples.classes[label])
        figures = f"z = {number(values[0])}, {chance.symbol} {equals(probability(values[1]))}"
        return "The first is ", name, f", with {figures} and error {number(values[2])}."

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
        return [Section("Examples", ("row", "class", *extras, "z", chance.symbol, "error"), rows, (), notes)]

    def step(
        self,
        opening: str,
        working: tuple[Quantity, ...],
        rule: Expression,
        after: Linear,
        preconditioner: Preconditioner | None = None,
    ) -> Step:
        """Assemble the `Step` for w ← `rule`. `working` must begin with the quantities from `worked_out`."""
        names = self._model.written_names(self._examples.schema)
        width, entry_name = len(names), self._model.entry_namer(self._examples)

        def tables() -> list[Section]:
            matrix = self._matrix(preconditioner, names) if preconditioner and width <= LONGEST_VECTOR else []
            return [*self.tables(*working[:3]), *matrix]

        place = (0 if self._model.binary else slice(None), self._model.written_order)
        update = Update("weights", place, self.w, rule, self.shown(after.weights), entry_name)
        sentences = tuple(filter(None, ((opening,), self.first_example(*working[:3]))))
        return Step(sentences=sentences, working=working, updates=(update,), tables=tables)

    def iteration(self, state: LbfgsState | None, after: Linear) -> Step:
        """The `Step` for one iteration of L-BFGS, from the state that the model holds."""
        search, precondition = self._objective.resumed(
            self._training, self._model.weights, state, self._model.step
        )
        working = self.worked_out(search.activations, search.gradient)

        def turned(slope: Array) -> Array:
            return direction(replace(search, gradient=slope), precondition)

        meaning = "the gradient, times the inverse curvature that L-BFGS estimates from its latest moves"
        d = self.direction("H^{−1} %s", turned, working[-1], meaning)
        move = self.shown(after.weights - self._model.weights)
        distance = float(np.vdot(move, d.value) / (np.vdot(d.value, d.value) or 1))
        t = Quantity("t", distance, meaning="how far along d the line search found the top")
        opening = f"Iteration {after.step}, over all {counted(len(self._examples), self._examples.noun)}."
        return self.step(opening, (*working, d, t), self.w + t * d, after)

    def _matrix(self, preconditioner: Preconditioner, names: tuple[str, ...]) -> list[Section]:
        order = self._model.written_order
        matrix = preconditioner(np.eye(self._model.weights.shape[1]))[order][:, order].T
        rows = [(name, *map(short, row)) for name, row in zip(names, matrix, strict=True)]
        return [Section("The matrix M", ("", *names), rows)]

    def direction(self, template: str, turn: Callable[[Array], Array], g: Quantity, meaning: str) -> Quantity:
        """The quantity d = `turn`(g): the gradient times a matrix that is too large to write out."""
        return defined("d", opaque(template, lambda shown: self.shown(turn(self.stored(shown))), g), meaning)


def adaptive_rate(rate: float, factors: AdaptiveFactors) -> Quantity:
    """The step size η of an adaptive step, as the product of the learning rate and its other factors."""
    alpha = Quantity("α", rate, meaning="the learning rate")
    noise = Quantity("κ", factors.damping, meaning="less than 1 where a small batch is mostly noise")
    decay = Quantity("δ", factors.decay, meaning="the share of the run that is left")
    rule = constant(4) * alpha * noise * decay
    if factors.clip > 1:
        rule = rule / Quantity("s", factors.clip, meaning="what keeps any z from moving by more than 10")
    return defined("η", rule, "the size of this step")
