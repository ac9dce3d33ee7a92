"""One step of the perceptron, written out as arithmetic."""

from typing import NamedTuple

from core.base.formatting import signed
from core.base.frozen import Array
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, call, constant
from core.models.linear.weights import Linear
from core.models.step import ClassName, Step, Update, example_weight


class Visit(NamedTuple):
    """What the perceptron did with one example. Of two classes, the positive one has label 1."""

    example: int
    f: Array
    z: Array
    """The activations before the update, one per weight vector."""
    truth: int
    guess: int
    size: float | None
    """The multiple of f(x) by which the weights moved, or None if the guess was right."""

    def moves(self) -> list[tuple[int, float]]:
        """The row of each weight vector that changed, with the multiple of f(x) that was added to it."""
        if self.size is None:
            return []
        if len(self.z) == 1:
            return [(0, self.size if self.truth else -self.size)]
        return [(self.truth, self.size), (self.guess, -self.size)]


def describe_visit(model: Linear, after: Linear, examples: Examples, visit: Visit) -> Step:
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
    rows, entry_name = 0 if model.binary else slice(None), model.entry_namer(examples, "mean of ")
    before, result = (model.written(each.predicting_weights()[rows]) for each in (model, after))
    mean = Quantity("w̄", before, meaning="the mean of the weights so far, with which it predicts")
    latest = Quantity("w_{new}", model.written(after.weights[rows]), meaning="w after this step")
    rule = mean + (latest - mean) / Quantity("t", after.step, meaning="the number of examples seen")
    return Update("mean", (rows, model.written_order), mean, rule, result, entry_name)
