"""A network's step, written out: the forward pass, the errors passed back, and the move of each weight.

One example in a small network is worked out unit by unit. Otherwise the rule is given layer by layer, and a
table follows the batch's first example through the units.
"""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from core.base.formatting import counted, probability
from core.base.frozen import Array, Matrix, dense
from core.base.markup import plain_text
from core.base.worksheet import Section, short
from core.models.expression import (
    LONGEST_VECTOR,
    Expression,
    Quantity,
    call,
    constant,
    defined,
    opaque,
    sigma,
    softmax_of,
)
from core.models.model import Plan
from core.models.network import units
from core.models.network.backpropagation import as_layers
from core.models.network.descent import BETA_1, BETA_2, EPSILON, Descent, adam_factors
from core.models.step import ClassName, Step, Update, target_meaning

_Arithmetic = tuple[list[Quantity], list[Update]]


def describe_batch(descent: Descent, after: Array, step: int, plan: Plan) -> Step:
    """The `Step` for one batch. `descent` holds the state before the step, and `after` the state after it."""
    shown = _Batch(descent, after, descent.examples.batch(step, descent.size))
    small = max(descent.sizes) < LONGEST_VECTOR and isinstance(shown.x, np.ndarray)
    by_unit = small and len(shown.rows) == len(after) == 1
    working, updates = _by_unit(shown) if by_unit else _by_layer(shown, step, plan.steps)
    examples, label = descent.examples, descent.examples.y[shown.rows[0]]
    chance = shown.outputs[-1][0, label if descent.sizes[-1] > 1 else 0]
    chance = 1 - chance if len(examples.classes) == 2 and label != examples.positive else chance
    where = f"Pass {step // plan.per_pass + 1} of {plan.steps // plan.per_pass}"
    opening = f"{where}, a batch of {counted(len(shown.rows), examples.noun)}."
    first = "The first is " if len(shown.rows) > 1 else "It is "
    told = (first, ClassName(examples.classes[label]), f", to which it gave {probability(float(chance))}.")
    sentences = ((opening,), told)
    return Step(sentences=sentences, working=tuple(working), updates=tuple(updates), tables=shown.table)


class _Batch:
    """The values that training computed for one batch, with a row for each example."""

    def __init__(self, descent: Descent, after: Array, rows: Array) -> None:
        passes, self.descent, self.rows = descent.backpropagate(rows), descent, rows
        self.outputs = [each.T.astype(float) for each in passes.outputs]
        self.deltas = [each.T.astype(float) * len(rows) for each in passes.deltas]
        self.x: Matrix = descent.examples.x[rows]
        self.names = units.names(descent.examples, descent.sizes)
        self.before, self.after = (
            [as_layers(row, descent.sizes) for row in state] for state in (descent.state, after)
        )
        self.rate = Quantity("α", descent.rate, meaning="the learning rate")

    def output_error(self, z: Quantity, symbol: str, shaped: Callable[[Array], Any]) -> list[Quantity]:
        """The quantities p (the output probabilities) and δ (the output layer's error)."""
        descent, examples = self.descent, self.descent.examples.positive_second
        target = Quantity(
            "y*", shaped(descent.targets.T[examples.y[self.rows]]), meaning=target_meaning(examples)
        )
        link = sigma(z) if descent.sizes[-1] == 1 else softmax_of(z)
        p = Quantity("p", shaped(self.outputs[-1]), link)
        error = target - p
        if descent.relative is not None:
            weights = shaped(descent.relative[self.rows, None])
            error = Quantity("c", weights, meaning="the example’s weight, over the mean weight") * error
        return [p, Quantity(symbol, shaped(self.deltas[-1]), error, "the error at the output")]

    def penalised(self, slope: Expression, weights: Quantity) -> Expression:
        if not self.descent.decay:
            return slope
        spared = np.array(weights.value, float)
        spared[0] = 0
        penalty = Quantity("λ", self.descent.penalty, meaning="the weight penalty")
        whole = Quantity("N", self.descent.examples.total_weight, meaning="the number of training examples")
        kept = Quantity(f"{weights.symbol}′", spared, meaning="the same weights, with each bias set to 0")
        return slope - penalty / whole * kept

    def weight_name(self, layer: int, rows: Array | slice, entry: int) -> str:
        row, unit = divmod(entry, len(self.names[layer + 1]))
        row = row if isinstance(rows, slice) else int(rows[row])
        return f"{self.names[layer][row - 1] if row else 'bias'} to {self.names[layer + 1][unit]}"

    def table(self) -> list[Section]:
        rows, reads = [], dense(self.x[:1])
        layers = zip(self.before[0], self.names[1:], self.outputs, self.deltas, strict=True)
        for layer, names, h, delta in layers:
            sums, reads = _weighted_sums(layer, reads)[0], h[:1]
            rows += [
                (name, *map(short, figures))
                for name, *figures in zip(names, sums, h[0], delta[0], strict=True)
            ]
        note = f"These are the numbers of row {self.descent.examples.row_number(self.rows[0]):,}"
        note += ", the first of the batch." if len(self.rows) > 1 else "."
        return [Section("Forward and back", ("unit", "weighted sum", "output", "δ"), rows, notes=[note])]


def _by_unit(batch: _Batch) -> _Arithmetic:
    """The working and the updates for one example, with an equation for every unit."""
    activation, layers, outputs = batch.descent.activation, batch.before[0], batch.descent.sizes[-1]
    numbers = count(1)
    marks = [[f"_{{{next(numbers)}}}" for _ in layer] for layer in batch.names[1:-1]]
    marks.append([f"_{{out{unit + 1 if outputs > 1 else ''}}}" for unit in range(outputs)])
    weights = [
        [Quantity(f"w{mark}", column) for mark, column in zip(per_unit, layer.T, strict=True)]
        for per_unit, layer in zip(marks, layers, strict=True)
    ]
    reads = [Quantity("f(x)", np.append(1, batch.x[0]), meaning="1 for the bias, and then the features")]
    hidden = []
    for subscripts, values, per_unit in zip(marks[:-1], batch.outputs, weights, strict=False):
        names = [f"h{mark}" for mark in subscripts]
        links = (call(activation.symbol, activation.function, w @ reads[-1]) for w in per_unit)
        hidden.append(list(map(Quantity, names, values[0], links)))
        reads.append(Quantity(f"[1, {', '.join(names)}]", np.append(1, values[0])))
    scores = [defined(f"z{w.symbol[1:] * (outputs > 1)}", w @ reads[-1]) for w in weights[-1]]
    z = scores[0] if outputs == 1 else Quantity("z", np.array([each.value for each in scores]))
    p, delta = batch.output_error(z, "δ", _squeezed)
    working = [*(h for layer in hidden for h in layer), *scores, p, delta]

    errors = [[delta] if outputs == 1 else list(map(Quantity, (f"δ{m}" for m in marks[-1]), delta.value))]
    for number in reversed(range(len(hidden))):
        per_unit = []
        for unit, (mark, h) in enumerate(zip(marks[number], hidden[number], strict=True)):
            leaving = _squeezed(layers[number + 1][unit + 1])
            onward = Quantity(
                f"v{mark}", leaving, meaning=f"what {plain_text(h.symbol)} is weighted by in the next layer"
            )
            passed = onward @ delta if np.ndim(leaving) else onward * delta
            per_unit.append(
                Quantity(f"δ{mark}", batch.deltas[number][0, unit], activation.written_slope(h) * passed)
            )
        together = Quantity(f"[{', '.join(each.symbol for each in per_unit)}]", batch.deltas[number][0])
        delta = per_unit[0] if len(per_unit) == 1 else together
        working += per_unit
        errors.insert(0, per_unit)

    updates = []
    for number in reversed(range(len(layers))):
        for unit, (w, error) in enumerate(zip(weights[number], errors[number], strict=True)):
            move = batch.rate * error * reads[number]
            if batch.descent.decay:
                move = batch.rate * batch.penalised(error * reads[number], w)
            result = batch.after[0][number][:, unit]
            updates.append(Update(f"layer {number + 1}", (slice(None), unit), w, w + move, result))
    return working, updates


def _by_layer(batch: _Batch, step: int, steps: int) -> _Arithmetic:
    """The working and the updates for a batch, with a matrix equation for every layer."""
    descent, activation, last = batch.descent, batch.descent.activation, len(batch.outputs) - 1
    # Of a text's first layer, only the rows of the batch's words take part.
    rows: list[Array | slice] = [descent.rows, *[slice(None)] * last]
    x = batch.x if isinstance(descent.rows, slice) else batch.x[:, descent.rows[1:] - 1]
    weights = [
        Quantity(f"W^{number}", layer[used_rows], meaning=f"the biases and weights of layer {number}")
        for number, (layer, used_rows) in enumerate(zip(batch.before[0], rows, strict=True), 1)
    ]
    reads = [Quantity("f(x)", x)]
    for number, (w, h) in enumerate(zip(weights[:-1], batch.outputs, strict=False), 1):
        link = call(activation.symbol, activation.function, opaque("%s %s", _weighted_sums, w, reads[-1]))
        reads.append(Quantity(f"h^{number}", h, link))
    z = defined("z", opaque("%s %s", _weighted_sums, weights[-1], reads[-1]))
    p, *deltas = batch.output_error(z, f"δ^{last + 1}", np.asarray)
    for number in reversed(range(last)):
        passed = opaque("%s^T %s", lambda w, delta: delta @ w[1:].T, weights[number + 1], deltas[0])
        slope = activation.written_slope(reads[number + 1])
        deltas.insert(0, Quantity(f"δ^{number + 1}", batch.deltas[number], slope * passed))
    working, updates, rate = [*reads[1:], z, p, *reversed(deltas)], [], batch.rate
    if adam := len(batch.after) > 1:
        working.append(rate := _adam_rate(rate, step, steps))

    n = Quantity("n", len(batch.rows), meaning="the number of examples in the batch")
    for number in reversed(range(last + 1)):
        w, used_rows = weights[number], rows[number]
        mean = opaque("Σ %s %s", _outer_sums, deltas[number], reads[number]) / n
        working.append(g := Quantity(f"g^{number + 1}", descent.gradients[number], batch.penalised(mean, w)))
        move: Expression = g
        if adam:
            m, v = _adam_means(batch, number, used_rows, g)
            move = m / (call("√", np.sqrt, v) + Quantity("ε", EPSILON, meaning="10⁻⁸"))
            working += [m, v]
        result, name = batch.after[0][number][used_rows], partial(batch.weight_name, number, used_rows)
        updates.append(Update(f"layer {number + 1}", used_rows, w, w + rate * move, result, name))
    return working, updates


def _adam_rate(rate: Quantity, step: int, steps: int) -> Quantity:
    left, correction = adam_factors(step, steps)
    decay = Quantity("d", left, meaning="the share of the run that is left")
    meaning = "√(1 − 0.999ᵗ) / (1 − 0.9ᵗ) at step t, since m and v start at 0"
    return defined("η", rate * decay * Quantity("κ", correction, meaning=meaning), "the size of this step")


def _adam_means(batch: _Batch, layer: int, rows: Array | slice, g: Quantity) -> list[Quantity]:
    means = []
    for row, symbol, kept, latest in ((1, "m", BETA_1, g), (2, "v", BETA_2, g * g)):
        old = Quantity(f"{symbol}^{layer + 1}_{{old}}", batch.before[row][layer][rows])
        rule = constant(kept) * old + constant(round(1 - kept, 9)) * latest
        means.append(Quantity(f"{symbol}^{layer + 1}", batch.after[row][layer][rows], rule))
    return means


def _weighted_sums(layer: Array, reads: Matrix) -> Array:
    return np.asarray(layer[0] + reads @ layer[1:].astype(float))


def _outer_sums(deltas: Array, reads: Matrix) -> Array:
    return np.vstack([deltas.sum(axis=0), reads.T @ deltas])


def _squeezed(values: Array) -> Any:
    return np.squeeze(values)[()]
