"""A perceptron's training written out: one step in full, and the trace with a row per example."""

from collections.abc import Callable
from typing import NamedTuple

from core.base.formatting import signed
from core.base.frozen import Array
from core.base.progress import report
from core.base.worksheet import Section, short
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, call, constant
from core.models.linear.weights import Linear
from core.models.model import Context
from core.models.step import ClassName, Step, Update, example_weight

MOST_ROWS = 1000
_WIDEST = 12  # a longer vector is not written out


class Visit(NamedTuple):
    """What the perceptron made of one example. Of two classes, the positive one is numbered 1."""

    example: int
    f: Array
    z: Array
    """These are the activations before the update, one for each weight vector."""
    truth: int
    guess: int
    size: float | None
    """This is the multiple of f(x) that moved the weights, and None if the guess was right."""

    def moves(self) -> list[tuple[int, float]]:
        """Each weight vector that moved, with its multiple of f(x)."""
        if self.size is None:
            return []
        if len(self.z) == 1:
            return [(0, self.size if self.truth else -self.size)]
        return [(self.truth, self.size), (self.guess, -self.size)]


def described_visit(model: Linear, after: Linear, examples: Examples, visit: Visit) -> Step:
    f, binary = Quantity("f(x)", model.written(visit.f)), model.binary
    symbols = {0: "w"} if binary else {visit.guess: "w_ŷ", visit.truth: "w_{y*}"}
    vectors = {row: Quantity(symbol, model.written(model.weights[row])) for row, symbol in symbols.items()}
    activations = {row: Quantity("z" + w.symbol[1:], visit.z[row], w @ f) for row, w in vectors.items()}
    working, names = list(activations.values()), model.written_names(examples.schema)
    rules: dict[int, Expression] = dict(vectors)
    if visit.size is not None:
        sign = Quantity("y*", 1.0 if visit.truth else -1.0, meaning="+1 for the positive class, and else −1")
        weight = example_weight(examples, visit.example)
        size: Expression | None = None if weight.value == 1 else weight
        if model.settings["mira"]:
            margin = sign * activations[0] if binary else activations[visit.truth] - activations[visit.guess]
            working.append(size := _mira_step(model, visit, margin, f, size))
        elif (rate := model.settings.get("rate", 1)) != 1:
            alpha = Quantity("α", rate, meaning="the learning rate")
            size = alpha * size if size else alpha
        if binary:
            rules = {0: vectors[0] + (size * sign if size else sign) * f}
        else:
            move = size * f if size else f
            rules = {visit.truth: vectors[visit.truth] + move, visit.guess: vectors[visit.guess] - move}
    order = model.written_order
    updates = [
        Update(
            "weights", (row, order), vectors[row], rule, model.written(after.weights[row]), names.__getitem__
        )
        for row, rule in rules.items()
    ]
    if model.settings["averaged"]:
        updates.append(_averaging(model, after, examples))
    pass_, place = divmod(model.step, len(examples))
    opening = (
        f"Pass {pass_ + 1}, example {place + 1:,} is ",
        ClassName(examples.classes[visit.truth]),
        f". Before the update, z = {signed(visit.z[0 if binary else visit.guess])} said ",
        ClassName(examples.classes[visit.guess]),
        ", which is right." if visit.size is None else ", a mistake.",
    )
    return Step(sentences=(opening,), working=tuple(working), updates=tuple(updates))


def _mira_step(
    model: Linear, visit: Visit, margin: Expression, f: Quantity, weight: Expression | None
) -> Quantity:
    cap = Quantity("C", model.number("cap"), meaning="the cap on a step")
    length = Quantity("|f|²", float(visit.f @ visit.f), f @ f)
    needed = (constant(1) - margin) / (length if model.binary else constant(2) * length)
    rule = call("min", min, weight * cap if weight else cap, needed) if length.value else None
    return Quantity("τ", visit.size, rule, "the smallest step that gives margin 1, up to the cap")


def _averaging(model: Linear, after: Linear, examples: Examples) -> Update:
    rows, names = 0 if model.binary else slice(None), model.written_names(examples.schema)

    def entry_name(entry: int) -> str:
        owner = "" if model.binary else f"{examples.classes[entry // len(names)]}: "
        return f"mean of {owner}{names[entry % len(names)]}"

    before, result = (model.written(each.predicting_weights()[rows]) for each in (model, after))
    mean = Quantity("w̄", before, meaning="the mean of the weights so far, with which it predicts")
    latest = Quantity("w_{new}", model.written(after.weights[rows]), meaning="w after this step")
    rule = mean + (latest - mean) / Quantity("t", after.step, meaning="the number of examples seen")
    return Update("mean", (rows, model.written_order), mean, rule, result, entry_name)


def trace(model: Linear, context: Context, visit: Callable[[Array, Examples, int], Visit]) -> list[Section]:
    """Up to the model's step, replayed through its own rule."""
    examples, classes = context.examples, context.examples.positive_second.classes
    start, earlier = max(model.step - MOST_ROWS, 0), context.untrained()
    from_zero = not earlier.parameters()["weights"].any()
    for stop in (*range(10_000, start, 10_000), start):
        report("Replaying", stop / max(start, 1))
        earlier = earlier.learn(examples, stop)
    weights, narrow = earlier.parameters()["weights"].copy(), len(examples.schema) <= _WIDEST
    vectors = (["w"] if model.binary else [f"w of {label}" for label in classes]) if narrow else []

    def state() -> list[str]:
        return [_vector(model.written(row)) for row in weights] if narrow else []

    header = ["step", "pass", "row", *(["f(x)"] if narrow else []), "z", "ŷ", "y*", "update", *vectors]
    rows = [["start", *[""] * (len(header) - len(vectors) - 1), *state()]]
    for step in range(start, model.step):
        seen = visit(weights, examples, step)
        changes = [_move("w" if model.binary else f"w of {classes[row]}", by) for row, by in seen.moves()]
        rows.append(
            [
                *map(str, (step + 1, step // len(examples) + 1, examples.row_number(seen.example))),
                *([_vector(model.written(seen.f))] if narrow else []),
                short(seen.z[0]) if model.binary else _vector(seen.z),
                classes[seen.guess],
                classes[seen.truth],
                ", ".join(changes) or "none",
                *state(),
            ]
        )
    averaged = model.predicting_weights() if narrow and model.settings["averaged"] else ()
    lines = [
        (f"mean {name} = {_vector(model.written(w))}",) for name, w in zip(vectors, averaged, strict=False)
    ]
    updated = {i for i, row in enumerate(rows) if i and row[header.index("update")] != "none"}
    order = "a new seeded order each pass" if examples.shuffle else "the order given"
    notes = [f"Weights start {'at zero' if from_zero else 'as set by hand'}. Examples come in {order}."]
    notes += model.conventions(context)
    if narrow:
        names = ", ".join(model.written_names(examples.schema))
        notes.append(f"Vectors are [{names}]. z is from before the update, and the weights from after it.")
    if model.settings["mira"]:
        notes.append("MIRA scales each update by the smallest step that gives margin 1, capped at C.")
    if start:
        notes.append(f"These are the last {MOST_ROWS:,} steps. Rewind to see earlier ones.")
    return [Section("Perceptron trace", header, rows, lines, notes, updated)]


def _move(vector: str, amount: float) -> str:
    return f"{vector} {'+' if amount >= 0 else '−'} {'' if abs(amount) == 1 else short(abs(amount)) + ' '}f"


def _vector(values: Array) -> str:
    return (
        f"[{', '.join(short(round(value, 4) if abs(value) > 0.01 else value) for value in values.tolist())}]"
    )
