"""One step on a support vector machine's multipliers, written out as arithmetic."""

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, dense
from core.base.settings import Value
from core.models.examples import Examples
from core.models.expression import Expression, Phrase, Quantity, call, constant, defined, opaque
from core.models.margin.dual import LEAST_ETA, MOST_FOR_PAIRS, Dual, DualProblem, Machine, Move, Pair
from core.models.step import ClassName, Sentence, Step, Update, by_solver, example_pictures

_PICTURES = 3


def plain_rule(examples: Examples) -> dict[str, Value]:
    """Chooses the solver whose steps can be redone by hand, unless it would refuse so many examples."""
    return {"solver": "pairs"} if len(examples) <= MOST_FOR_PAIRS else {}


def describe_move(
    examples: Examples,
    problem: DualProblem,
    before: Dual,
    after: Dual,
    move: Move,
    weights: tuple[Array, Array] | None,
) -> Step:
    """The `Step` for a move of the multipliers. For a linear kernel, `weights` holds w before and after."""
    machine, moved = move.machine, move.examples
    sentences: list[Sentence] = []
    if len(before.signed) > 1:
        sentences.append((ClassName(examples.classes[machine]), " against the rest."))
    old, new = (np.abs(each.signed[machine, moved]) for each in (before, after))
    alpha = Quantity("α", old, "multiplier", entry_name=lambda at: f"row {examples.row_number(moved[at]):,}")
    b, rule = Quantity("b", before.biases[machine], "bias"), _bias_rule(problem, after, machine)
    bias = Update("biases", machine, b, rule, after.biases[machine])
    working: tuple[Quantity, ...] = ()
    updates = []
    if not len(moved):
        sentences.append(("One side has no example, so only the bias is set.",))
    elif move.pair:
        first, second = (
            (f"{examples.row_number(k):,} (", ClassName(examples.classes[examples.y[k]]), ")") for k in moved
        )
        sentences.append(("Rows ", *first, " and ", *second, " are the pair whose multipliers move."))
        sentences.append((f"The bias then becomes {number(bias.result)}.",))
        rows, w_before = list(map(alpha.entry_name, range(2))), weights[0][machine] if weights else None
        working = _step_size(problem, before, machine, move.pair, rows, w_before)
        t, way = working[-1], Quantity("s", problem.sides[machine, moved] * [1, -1], "up or down")
        updates.append(Update("alphas", (machine, moved), alpha, alpha + way * t, new))
        if weights:
            w = Quantity("w", weights[0][machine], "weights", entry_name=examples.schema.names.__getitem__)
            i, j = map(Quantity, ("f(x_i)", "f(x_j)"), dense(examples.x[moved]).astype(float), rows)
            updates.append(Update("weights", machine, w, w + t * (i - j), weights[1][machine]))
    else:
        told = (
            f"A fast solver took the {examples.noun}s that fit the margin worst, and adjusted them pair "
            f"after pair. {counted(len(moved), 'multiplier')} moved. Each says how much its row counts."
        )
        sentences.append((told,))
        updates.append(by_solver(Update("alphas", (machine, moved), alpha, alpha, new)))
    most_moved = moved[np.argsort(-np.abs(new - old), kind="stable")[:_PICTURES]]
    return Step(
        sentences=tuple(sentences),
        working=working,
        updates=(*updates, bias),
        shown=tuple(updates) or (by_solver(bias),),
        reasons=working,
        pictures=lambda: example_pictures(examples, most_moved, "moved: a "),
        plain_rule={} if problem.by_pairs else plain_rule(examples),
    )


def _step_size(
    problem: DualProblem, before: Dual, machine: int, pair: Pair, rows: list[str], w: Array | None
) -> tuple[Quantity, ...]:
    """The quantities that give an SMO step its size t: the two errors, the curvature η, and t itself."""
    errors, (i, j), bias = [], dense(problem.x[[pair.i, pair.j]]).astype(float), before.biases[machine]
    for mark, k, f, name in zip("ij", pair[:2], (i, j), rows, strict=True):
        side = problem.sides[machine, k]
        score: Expression = constant(side - before.residuals[machine, k] + bias)
        if w is not None:
            score = constant(w) @ constant(f) + bias
        rule = Phrase("score − side", score - side, meaning="a row’s side is 1 or −1, by its class")
        errors.append(defined(f"E_{mark}", rule, f"error of {name}"))
    apart: Expression
    if w is None:
        ii, jj, ij = problem.kernel[[pair.i, pair.j, pair.i], [pair.i, pair.j, pair.j]]
        apart = Quantity("K_{ii}", ii, f"kernel of {rows[0]} with itself")
        apart += Quantity("K_{jj}", jj, f"kernel of {rows[1]} with itself")
        apart -= constant(2) * Quantity("K_{ij}", ij, "kernel of the two rows")
    else:
        apart = Phrase("sum of squared differences", constant(i - j) @ constant(i - j))
    floored = call("max", max, apart, constant(LEAST_ETA)) if pair.eta <= LEAST_ETA else apart
    eta = Quantity("η", pair.eta, "squared distance", floored)
    above, below = problem.machine(before, machine).room(pair.i, pair.j)
    room = Quantity("R", min(above, below), "room", meaning="until a multiplier reaches 0 or the cost")
    size = call("min", min, (errors[1] - errors[0]) / eta, room)
    return *errors, eta, Quantity("t", pair.size, "step size", size)


def _bias_rule(problem: DualProblem, after: Dual, index: int) -> Expression:
    machine, limits = problem.machine(after, index), problem.limits[index]
    on_margin = ((machine.signed > machine.low) & (machine.signed < machine.high)).any()
    over = "the examples on the margin" if on_margin else "those that bound it"
    residuals = Quantity("r", machine.residuals, "side minus score without the bias", meaning=f"over {over}")
    template = "mean(%s)" if on_margin else "middle(%s)"
    return opaque(template, lambda values: Machine(machine.signed, values, limits).bias(), residuals)
