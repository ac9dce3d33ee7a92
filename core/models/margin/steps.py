"""A step on the multipliers, written out, and the table of support vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, dense
from core.base.worksheet import Section, short
from core.models.displays import Display, Written
from core.models.examples import Examples
from core.models.expression import (
    LONGEST_VECTOR,
    Expression,
    Quantity,
    call,
    constant,
    defined,
    opaque,
    written,
)
from core.models.margin.dual import TOLERANCE, Dual, Move, Problem
from core.models.margin.pairs import FLATTEST, Machine, Pair
from core.models.step import ClassName, Sentence, Step, Update

_MOST_ROWS = 1000


def described_move(
    examples: Examples,
    problem: Problem,
    before: Dual,
    after: Dual,
    move: Move,
    weights: tuple[Array, Array] | None,
) -> Step:
    """A linear machine gives its weights too, before and after the step."""
    own = move.machine
    sentences: list[Sentence] = []
    if len(before.signed) > 1:
        sentences.append((ClassName(examples.classes[own]), " against the rest."))
    old, new = (np.abs(each.signed[own]) for each in (before, after))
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
        working = _size_of_step(problem, before, own, move.pair)
        t = working[-1]
        for mark, k in (("i", i), ("j", j)):
            alpha, y = Quantity(f"α_{mark}", old[k]), Quantity(f"y_{mark}", problem.sides[own, k])
            updates.append(
                Update("alphas", (own, k), alpha, alpha + y * t if k == i else alpha - y * t, new[k])
            )
        if weights:
            w, (a, b) = Quantity("w", weights[0][own]), dense(examples.x[move.examples]).astype(float)
            rule = w + t * (Quantity("f(x_i)", a) - Quantity("f(x_j)", b))
            updates.append(
                Update("weights", own, w, rule, weights[1][own], examples.schema.names.__getitem__)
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

        updates.append(Update("alphas", (own, moved), alpha, alpha + change, new[moved], row_name))
    b, rule = Quantity("b", before.biases[own]), _bias_rule(problem, after, own)
    updates.append(Update("biases", own, b, rule, after.biases[own]))
    return Step(sentences=tuple(sentences), working=working, updates=tuple(updates))


def _size_of_step(problem: Problem, before: Dual, own: int, pair: Pair) -> tuple[Quantity, ...]:
    kernel, errors = problem.kernel, list[Quantity]()
    for mark, k in zip("ij", pair[:2], strict=True):
        y = Quantity(f"y_{mark}", problem.sides[own, k], meaning="" if errors else "the example’s side, ±1")
        z = Quantity(f"z_{mark}", y.value - before.residuals[own, k] + before.biases[own])
        errors.append(defined(f"E_{mark}", z - y, "" if errors else "the error, before this step"))
    ii, jj, ij = (kernel[place] for place in ((pair.i, pair.i), (pair.j, pair.j), (pair.i, pair.j)))
    apart = Quantity("K_{ii}", ii) + Quantity("K_{jj}", jj) - constant(2) * Quantity("K_{ij}", ij)
    floored = call("max", max, apart, constant(FLATTEST)) if pair.eta <= FLATTEST else apart
    eta = Quantity("η", pair.eta, floored, "the squared distance between the two, as the kernel K sees it")
    above, below = problem.machine(before, own).room(pair.i, pair.j)
    room = Quantity("room", min(above, below), meaning="how far both can move before an α reaches 0 or C")
    return *errors, eta, Quantity("t", pair.size, call("min", min, (errors[1] - errors[0]) / eta, room))


def _bias_rule(problem: Problem, after: Dual, own: int) -> Expression:
    machine, limits = problem.machine(after, own), problem.limits[own]
    on_margin = ((machine.signed > machine.low) & (machine.signed < machine.high)).any()
    over = "the examples with 0 < α < C" if on_margin else "those that bound it"
    residuals = Quantity("y − Σ α y K", machine.residuals, meaning=f"taken after this step, over {over}")
    template = "mean(%s)" if on_margin else "middle(%s)"
    return opaque(template, lambda values: Machine(machine.signed, values, limits).bias(), residuals)


def outcome(problem: Problem, dual: Dual, steps: int) -> str:
    if not steps:
        return ""
    if not dual.settled.all():
        return (
            "Not converged: the multipliers are still moving. Try a smaller C, or standardise the features."
        )
    support = counted(len(dual.support()), "support vector")
    if problem.by_pairs:
        return f"Converged: at the optimum, with {support}."
    return f"Converged by blocks of pairs, with {support}, to within {number(TOLERANCE[False])} of a margin."


def support_display(
    examples: Examples, problem: Callable[[], Problem], dual: Dual | None, widths: Array | None = None
) -> list[Display[Any]]:
    """A linear machine gives the width of each margin too. An exported one has no multipliers to show."""
    if not dual:
        return []

    def listed() -> Written:
        return Written("The examples on which it rests", _support_vectors(examples, problem(), dual, widths))

    return [Display("Support vectors", "Each example whose multiplier α is above 0.", Written, listed)]


def _support_vectors(examples: Examples, problem: Problem, dual: Dual, widths: Array | None) -> list[Section]:
    narrow, several = len(examples.schema) <= LONGEST_VECTOR, len(dual.signed) > 1
    machines, found = np.nonzero(dual.signed)
    rows = []
    for own, k in zip(machines[:_MOST_ROWS].tolist(), found.tolist(), strict=False):
        y, signed = problem.sides[own, k], dual.signed[own, k]
        z = y - dual.residuals[own, k] + dual.biases[own]
        rows.append(
            (
                f"{examples.row_number(k):,}",
                *[examples.classes[own]] * several,
                examples.classes[examples.y[k]],
                *([written(dense(examples.x[k : k + 1])[0], 5) or ""] if narrow else []),
                short(y),
                short(abs(signed)) + " = C" * bool(signed == problem.limits[own, k]),
                short(round(y * z, 6)),
            )
        )
    header = ("row", *["machine"] * several, "class", *["f(x)"] * narrow, "y", "α", "y z")
    lines = []
    for own, bias in enumerate(dual.biases[:12].tolist()):
        width = "" if widths is None else f", and the margin is 2 / |w| = {short(widths[own])} wide"
        lines.append((f"{examples.classes[own]}: " * several + f"b = {short(bias)}{width}",))
    notes = [
        "At the optimum, y z = 1 where 0 < α < C. An example inside the margin, or beyond it, has α = C."
    ]
    if len(found) > _MOST_ROWS:
        notes.append(f"These are the first {_MOST_ROWS:,} of {len(found):,}.")
    return [Section("Support vectors", header, rows, lines, notes)]
