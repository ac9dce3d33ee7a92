"""A network's step, written out: the forward pass, the errors passed back, and the move of each weight.

A plain step on one example is worked out unit by unit, and the card follows one unit. In full, a batch or a
large network is given layer by layer, and a table follows the batch's first example through the units.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from core.base.formatting import counted, probability
from core.base.frozen import Array, Matrix, dense
from core.base.settings import Value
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
from core.models.step import ClassName, Picture, Sentence, Step, Update, added_pictures, by_solver, target

PLAIN_RULE: dict[str, Value] = {"solver": "gradient", "batch": 1, "rate": 0.05, "penalty": 0.0}
"""The settings under which a network takes the lecture's step, on one example at a time."""
_Arithmetic = tuple[list[Quantity], list[Update]]


def describe_batch(descent: Descent, after: Array, step: int, plan: Plan) -> Step:
    """The `Step` for one batch. `descent` holds the state before the step, and `after` the state after it."""
    batch = _Batch(descent, after, descent.examples.batch(step, descent.size))
    examples, label = descent.examples, descent.examples.y[batch.rows[0]]
    old, new = batch.before[0][0], batch.after[0][0]
    unit = int(np.abs(new[descent.rows] - old[descent.rows]).sum(axis=0).argmax())
    pass_, place = divmod(step, plan.per_pass)
    working, updates = _by_layer(batch, step, plan.steps)
    sentence: Sentence
    if by_hand := len(batch.rows) == len(after) == 1:
        unit_working, unit_updates = _by_unit(batch)
        shown = unit_updates[unit - descent.sizes[1]]
        if max(descent.sizes) < LONGEST_VECTOR:
            working, updates = unit_working, unit_updates
        chance = batch.outputs[-1][0, label if descent.sizes[-1] > 1 else 0]
        chance = 1 - chance if len(examples.classes) == 2 and label != examples.positive else chance
        given = "an output" if descent.squared and descent.sizes[-1] > 1 else "a probability"
        sentence = (
            f"Pass {pass_ + 1}, {examples.noun} {place * descent.size + 1:,} is ",
            ClassName(examples.classes[label]),
            f", to which it gave {given} of {probability(float(chance))}. The error is passed back, "
            f"and every unit’s weights move. Here is hidden unit {unit + 1}.",
        )
    else:
        shown, size = by_solver(updates[-1]), counted(len(batch.rows), examples.noun)
        adam = " A fast solver, Adam, sized each weight’s step by its recent gradients." * (len(after) > 1)
        sentence = (f"Pass {pass_ + 1}: the errors on {size} were passed back, and every layer moved.{adam}",)

    def pictures() -> list[list[Picture]]:
        change = f"share of this {examples.noun}" if by_hand else ""
        return [added_pictures(f"unit {unit + 1}’s weights", old[1:, unit], new[1:, unit], change)]

    return Step(
        sentences=(sentence,),
        working=tuple(working),
        updates=tuple(updates),
        shown=(shown,),
        pictures=pictures,
        plain_rule={} if by_hand else PLAIN_RULE,
        tables=batch.table,
    )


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
        self.rate = Quantity("α", descent.rate, "learning rate")
        # Of a text's first layer, only the rows of the batch's words take part.
        self.used_rows: list[Array | slice] = [descent.rows, *[slice(None)] * (len(self.outputs) - 1)]
        self.features = self.x if isinstance(descent.rows, slice) else self.x[:, descent.rows[1:] - 1]

    def output_of(self, weighted_sum: Expression) -> Expression:
        activation = self.descent.activation
        return call(activation.symbol, activation.function, weighted_sum, meaning=activation.meaning)

    def output_error(self, z: Quantity, shaped: Callable[[Array], Any]) -> list[Quantity]:
        """The quantities p (the outputs, which under the squared loss are o) and δ (their error)."""
        descent, examples = self.descent, self.descent.examples.positive_second
        p = Quantity("p", shaped(self.outputs[-1]), "probabilities", softmax_of(z))
        if descent.sizes[-1] == 1:
            p = Quantity("p", p.value, f"probability of {examples.classes[-1]}", sigma(z))
        if descent.squared:
            p = Quantity("o", p.value, "output", sigma(z))
        error = target(examples, shaped(descent.targets.T[examples.y[self.rows]])) - p
        if descent.squared:
            error = p * (constant(1) - p) * error
        if descent.relative is not None:
            error = Quantity("c", shaped(descent.relative[self.rows, None]), "example’s weight") * error
        return [p, Quantity("δ", shaped(self.deltas[-1]), "output’s error", error)]

    def penalised(self, slope: Expression, weights: Quantity) -> Expression:
        if not self.descent.decay:
            return slope
        spared = np.array(weights.value, float)
        spared[0] = 0
        penalty = Quantity("λ", self.descent.penalty, "weight penalty")
        whole = Quantity("N", self.descent.examples.total_weight, "training examples")
        kept = Quantity(f"{weights.symbol}′", spared, "weights with 0 for the bias")
        return slope - penalty / whole * kept

    def input_namer(self, layer: int) -> Callable[[int], str]:
        """Names one of a unit's inputs, by its index among the layer's rows that take part."""
        rows = np.arange(self.descent.sizes[layer] + 1)[self.used_rows[layer]]
        return lambda entry: self.names[layer][rows[entry] - 1] if rows[entry] else "bias"

    def layer_weights(self, layer: int) -> Quantity:
        def name(entry: int) -> str:
            row, unit = divmod(entry, self.descent.sizes[layer + 1])
            owner = self.names[layer + 1][unit] if layer else f"unit {unit + 1}"
            return f"{self.input_namer(layer)(row)} to {owner}"

        values = self.before[0][layer][self.used_rows[layer]]
        return Quantity(f"W_{layer + 1}", values, "weights", meaning=f"of layer {layer + 1}", entry_name=name)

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
    layers, outputs, numbers = batch.before[0], batch.descent.sizes[-1], count(1)
    ids = [[str(next(numbers)) for _ in layer] for layer in batch.names[1:-1]]
    ids.append([f"out{unit + 1 if outputs > 1 else ''}" for unit in range(outputs)])
    weights = []
    for number, layer in enumerate(layers):
        name, inputs = (
            "weights" if number + 1 < len(layers) else "output’s weights",
            batch.input_namer(number),
        )
        columns = zip(ids[number], layer[batch.used_rows[number]].T, strict=True)
        weights.append([Quantity(f"w_{{{id_}}}", w, name, entry_name=inputs) for id_, w in columns])
    reads = [Quantity("f(x)", np.append(1, dense(batch.features)[0]), "features")]
    hidden = []
    for number, values in enumerate(batch.outputs[:-1]):
        hidden.append([
            Quantity(f"h_{{{id_}}}", value, "unit’s output", batch.output_of(w @ reads[-1]))
            for id_, value, w in zip(ids[number], values[0], weights[number], strict=True)
        ])  # fmt: skip
        symbol = f"h_{{layer {number + 1}}}" if len(layers) > 2 else "h"
        reads.append(Quantity(symbol, np.append(1, values[0]), "hidden outputs, after a 1 for the bias"))
    scores = [defined(f"z{w.symbol[1:] * (outputs > 1)}", w @ reads[-1], "score") for w in weights[-1]]
    z = scores[0] if outputs == 1 else Quantity("z", np.array([each.value for each in scores]), "scores")
    p, delta = batch.output_error(z, _squeezed)
    working = [*(h for layer in hidden for h in layer), *scores, p, delta]

    by_output = zip(ids[-1], np.ravel(delta.value), strict=True)
    errors = [[delta] if outputs == 1 else [Quantity(f"δ_{{{id_}}}", d, "error") for id_, d in by_output]]
    for number in reversed(range(len(hidden))):
        per_unit, values = [], batch.deltas[number][0]
        for unit, (id_, h) in enumerate(zip(ids[number], hidden[number], strict=True)):
            v = Quantity(f"v_{{{id_}}}", _squeezed(layers[number + 1][unit + 1]), "unit’s outgoing weight")
            rule = batch.descent.activation.written_slope(h) * (v @ delta if np.ndim(v.value) else v * delta)
            per_unit.append(Quantity(f"δ_{{{id_}}}", values[unit], "unit’s error", rule))
        together = Quantity(f"δ_{{layer {number + 1}}}", values, f"errors of layer {number + 1}")
        delta = per_unit[0] if len(per_unit) == 1 else together
        working += per_unit
        errors.insert(0, per_unit)

    updates = []
    for number in reversed(range(len(layers))):
        for unit, (w, error) in enumerate(zip(weights[number], errors[number], strict=True)):
            move = batch.rate * error * reads[number]
            if batch.descent.decay:
                move = batch.rate * batch.penalised(error * reads[number], w)
            place = (batch.used_rows[number], unit)
            updates.append(Update(f"layer {number + 1}", place, w, w + move, batch.after[0][number][place]))
    return working, updates


def _by_layer(batch: _Batch, step: int, steps: int) -> _Arithmetic:
    """The working and the updates for a batch, with a matrix equation for every layer."""
    descent, last = batch.descent, len(batch.outputs) - 1
    weights = list(map(batch.layer_weights, range(last + 1)))
    reads = [Quantity("f(x)", batch.features, "features")]
    for number, (w, h) in enumerate(zip(weights[:-1], batch.outputs, strict=False), 1):
        link = batch.output_of(opaque("%s %s", _weighted_sums, w, reads[-1]))
        reads.append(Quantity(f"H_{number}", h, f"layer {number}’s outputs", link))
    z = defined("z", opaque("%s %s", _weighted_sums, weights[-1], reads[-1]), "scores")
    p, *deltas = batch.output_error(z, np.asarray)
    for number in reversed(range(last)):
        passed = opaque("%s^T %s", lambda w, delta: delta @ w[1:].T, weights[number + 1], deltas[0])
        rule = descent.activation.written_slope(reads[number + 1]) * passed
        name = f"layer {number + 1}’s errors"
        deltas.insert(0, Quantity(f"D_{number + 1}", batch.deltas[number], name, rule))
    working, updates, rate = [*reads[1:], z, p, *reversed(deltas)], [], batch.rate
    if adam := len(batch.after) > 1:
        working.append(rate := _adam_rate(rate, step, steps))

    n = Quantity("n", len(batch.rows), "examples in the batch")
    for number in reversed(range(last + 1)):
        w, rows = weights[number], batch.used_rows[number]
        slope = batch.penalised(opaque("Σ %s %s", _outer_sums, deltas[number], reads[number]) / n, w)
        working.append(g := Quantity(f"g_{number + 1}", descent.gradients[number], "gradient", slope))
        move: Expression = g
        if adam:
            m, v = _adam_means(batch, number, g)
            move = m / (call("√", np.sqrt, v) + Quantity("ε", EPSILON, "10⁻⁸"))
            working += [m, v]
        updates.append(Update(f"layer {number + 1}", rows, w, w + rate * move, batch.after[0][number][rows]))
    return working, updates


def _adam_rate(rate: Quantity, step: int, steps: int) -> Quantity:
    left, correction = adam_factors(step, steps)
    decay = Quantity("r", left, "share of the run that is left")
    meaning = "√(1 − 0.999ᵗ) / (1 − 0.9ᵗ) at step t, since the running means start at 0"
    return defined("η", rate * decay * Quantity("κ", correction, "correction", meaning=meaning), "step size")


def _adam_means(batch: _Batch, layer: int, g: Quantity) -> list[Quantity]:
    means, rows = [], batch.used_rows[layer]
    for row, symbol, kept, latest, of in ((1, "m", BETA_1, g, "gradient"), (2, "v", BETA_2, g * g, "square")):
        name = f"running mean of the {of}"
        old = Quantity(f"{symbol}_{{{layer + 1} old}}", batch.before[row][layer][rows], f"earlier {name}")
        rule = constant(kept) * old + constant(round(1 - kept, 9)) * latest
        means.append(Quantity(f"{symbol}_{layer + 1}", batch.after[row][layer][rows], name, rule))
    return means


def _weighted_sums(layer: Array, reads: Matrix) -> Array:
    return np.asarray(layer[0] + reads @ layer[1:].astype(float))


def _outer_sums(deltas: Array, reads: Matrix) -> Array:
    return np.vstack([deltas.sum(axis=0), reads.T @ deltas])


def _squeezed(values: Array) -> Any:
    return np.squeeze(values)[()]
