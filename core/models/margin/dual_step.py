"""One step on a support vector machine's multipliers, written out as arithmetic."""

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, dense
from core.models.examples import Examples
from core.models.expression import (
    Expression,
    Quantity,
    call,
    constant,
    defined,
    opaque,
)
from core.models.margin.dual import LEAST_ETA, Dual, DualProblem, Machine, Move, Pair
from core.models.step import ClassName, Sentence, Step, Update


def describe_move(
    examples: Examples,
    problem: DualProblem,
    before: Dual,
    after: Dual,
    move: Move,
    weights: tuple[Array, Array] | None,
) -> Step:
    """The `Step` for a move of the multipliers. For a linear kernel, `weights` holds w before and after."""
    machine = move.machine
    sentences: list[Sentence] = []
    if len(before.signed) > 1:
        sentences.append((ClassName(examples.classes[machine]), " against the rest."))
    old, new = (np.abs(each.signed[machine]) for each in (before, after))
    working: tuple[Quantity, ...] = ()
    updates = []
    if not len(move.examples):
        sentences.append(("One side has no example, so only the bias is set.",))
    elif move.pair:
        i, j = move.examples.tolist()
        first, second = (f"{examples.row_number(k):,}" for k in (i, j))
        names = [ClassName(examples.classes[examples.y[k]]) for k in (i, j)]
        sentences.append(
            (f"It adjusts i, row {first} (", names[0], f"), and j, row {second} (", names[1], ").")
        )
        working = _step_size(problem, before, machine, move.pair)
        t = working[-1]
        for mark, k in (("i", i), ("j", j)):
            alpha, y = Quantity(f"α_{mark}", old[k]), Quantity(f"y_{mark}", problem.sides[machine, k])
            updates.append(
                Update("alphas", (machine, k), alpha, alpha + y * t if k == i else alpha - y * t, new[k])
            )
        if weights:
            w, (a, b) = Quantity("w", weights[0][machine]), dense(examples.x[move.examples]).astype(float)
            rule = w + t * (Quantity("f(x_i)", a) - Quantity("f(x_j)", b))
            updates.append(
                Update("weights", machine, w, rule, weights[1][machine], examples.schema.names.__getitem__)
            )
    else:
        moved = move.examples
        sentences.append((f"The bulk solver adjusts {counted(len(moved), 'multiplier')}, pair after pair.",))
        alpha = Quantity("α", old[moved])
        change = Quantity(
            "Δ", new[moved] - old[moved], meaning="what those pairs add up to, for each example"
        )

        def row_name(entry: int) -> str:
            return f"row {examples.row_number(moved[entry]):,}"

        updates.append(Update("alphas", (machine, moved), alpha, alpha + change, new[moved], row_name))
    b, rule = Quantity("b", before.biases[machine]), _bias_rule(problem, after, machine)
    updates.append(Update("biases", machine, b, rule, after.biases[machine]))
    return Step(sentences=tuple(sentences), working=working, updates=tuple(updates))


def _step_size(problem: DualProblem, before: Dual, machine: int, pair: Pair) -> tuple[Quantity, ...]:
    """The quantities that give an SMO step its size t: the two errors, the curvature η, and t itself."""
    kernel, errors = problem.kernel, list[Quantity]()
    for mark, k in zip("ij", pair[:2], strict=True):
        y = Quantity(
            f"y_{mark}", problem.sides[machine, k], meaning="" if errors else "the example’s side, ±1"
        )
        z = Quantity(f"z_{mark}", y.value - before.residuals[machine, k] + before.biases[machine])
        errors.append(defined(f"E_{mark}", z - y, "" if errors else "the error, before this step"))
    ii, jj, ij = (kernel[place] for place in ((pair.i, pair.i), (pair.j, pair.j), (pair.i, pair.j)))
    apart = Quantity("K_{ii}", ii) + Quantity("K_{jj}", jj) - constant(2) * Quantity("K_{ij}", ij)
    floored = call("max", max, apart, constant(LEAST_ETA)) if pair.eta <= LEAST_ETA else apart
    eta = Quantity("η", pair.eta, floored, "the squared distance between the two, as the kernel K sees it")
    above, below = problem.machine(before, machine).room(pair.i, pair.j)
    room = Quantity("room", min(above, below), meaning="how far both can move before an α reaches 0 or C")
    return *errors, eta, Quantity("t", pair.size, call("min", min, (errors[1] - errors[0]) / eta, room))


def _bias_rule(problem: DualProblem, after: Dual, index: int) -> Expression:
    machine, limits = problem.machine(after, index), problem.limits[index]
    on_margin = ((machine.signed > machine.low) & (machine.signed < machine.high)).any()
    over = "the examples with 0 < α < C" if on_margin else "those that bound it"
    residuals = Quantity("y − Σ α y K", machine.residuals, meaning=f"taken after this step, over {over}")
    template = "mean(%s)" if on_margin else "middle(%s)"
    return opaque(template, lambda values: Machine(machine.signed, values, limits).bias(), residuals)
