"""One step of the perceptron, written out as arithmetic."""

from typing import NamedTuple

from core.base.formatting import number
from core.base.frozen import Array
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, call, constant
from core.models.linear.weights import Linear
from core.models.step import (
    ClassName,
    Picture,
    Sentence,
    Step,
    Update,
    added_pictures,
    example_weight,
    target,
)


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

    def is_tied(self) -> bool:
        """Whether the true class shares the top score."""
        if len(self.z) == 1:
            return bool(self.z[0] == 0)
        return self.guess != self.truth and bool(self.z[self.guess] == self.z[self.truth])

    def moves(self) -> list[tuple[int, float]]:
        """The row of each weight vector that changed, with the multiple of f(x) that was added to it."""
        if self.size is None:
            return []
        if len(self.z) == 1:
            return [(0, self.size if self.truth else -self.size)]
        return [(self.truth, self.size), (self.guess, -self.size)]


def weight_vector(model: Linear, examples: Examples, row: int, symbol: str = "w") -> Quantity:
    """One row of the weights as a quantity, which is named after its class if each class has its own."""
    name = f"weights of {examples.classes[row]}" if len(model.weights) > 1 else "weights"
    entry_name = model.written_names(examples.schema).__getitem__
    return Quantity(symbol, model.written(model.weights[row]), name, entry_name=entry_name)


def moved_weights(model: Linear, after: Linear, examples: Examples, row: int, by: float) -> list[Picture]:
    """The pictures “weights + drawing = new weights”, for a row that gained `by` times the example."""
    change = f"this {examples.noun}" if abs(by) == 1 else f"{number(abs(by), 2)} × this {examples.noun}"
    name, sign = weight_vector(model, examples, row).name, "+" if by >= 0 else "−"
    return added_pictures(name, model.weights[row, :-1], after.weights[row, :-1], change, sign)


def describe_visit(model: Linear, after: Linear, examples: Examples, visit: Visit) -> Step:
    f, binary = Quantity("f(x)", model.written(visit.f), "features"), model.binary
    marks = {visit.truth: "_{true}", visit.guess: "_{guess}"} if visit.size is not None else {visit.truth: ""}
    vectors, scores = {}, {}
    for row, mark in {0: ""}.items() if binary else marks.items():
        w = vectors[row] = weight_vector(model, examples, row, f"w{mark}")
        name = "score" if binary else f"score of {examples.classes[row]}"
        scores[row] = Quantity(f"z{mark}", visit.z[row], name, w @ f, entry_name=w.entry_name)
    working = list(scores.values())
    rules: dict[int, Expression] = {}
    if visit.size is not None:
        sign = target(examples, 1.0 if visit.truth else -1.0, "−1")
        weight = example_weight(examples, visit.example)
        size: Expression | None = None if weight.value == 1 else weight
        if model.settings["mira"]:
            margin = sign * scores[0] if binary else scores[visit.truth] - scores[visit.guess]
            working.append(size := _mira_step(model, visit, margin, f, size))
        elif (rate := model.settings.get("rate", 1)) != 1:
            alpha = Quantity("α", rate, "learning rate")
            size = alpha * size if size else alpha
        if binary:
            rules = {0: vectors[0] + (size * sign if size else sign) * f}
        else:
            move = size * f if size else f
            rules = {visit.truth: vectors[visit.truth] + move, visit.guess: vectors[visit.guess] - move}
    updates = tuple(
        Update("weights", (row, model.written_order), vectors[row], rule, model.written(after.weights[row]))
        for row, rule in rules.items()
    )
    pass_, place = divmod(model.step, len(examples))
    top = visit.z[0 if binary else visit.guess]
    said: Sentence = "said ", ClassName(examples.classes[visit.guess])
    if updates and model.settings.get("zero-mistake") and top == (0 if binary else visit.z[visit.truth]):
        said = ("is a tie",)
    opening: Sentence = (
        f"Pass {pass_ + 1}, {examples.noun} {place + 1:,} is ",
        ClassName(examples.classes[visit.truth]),
        f". Before the step, its {'' if binary else 'top '}score of {number(top)} ",
        *said,
        ": a mistake, so the weights move." if updates else ": right, so the weights stay.",
    )
    if model.settings.get("zero-mistake") and visit.is_tied():
        opening = (*opening[:2], ". The score is a tie, which counts as a mistake, so the weights move.")

    def pictures() -> list[list[Picture]]:
        if updates:
            return [moved_weights(model, after, examples, row, by) for row, by in visit.moves()]
        ((row, w),) = vectors.items()
        return [
            [Picture(w.name, model.weights[row, :-1]), Picture(f"this {examples.noun}", visit.f[:-1], "·")]
        ]

    return Step(
        sentences=(opening,),
        working=tuple(working),
        updates=(*updates, _averaging(model, after, examples)) if model.settings["averaged"] else updates,
        shown=updates or (working[0],),
        reasons=tuple(scores.values()) if updates else (),
        pictures=pictures,
    )


def _mira_step(
    model: Linear, visit: Visit, margin: Expression, f: Quantity, weight: Expression | None
) -> Quantity:
    cap = Quantity("C", model.number("cap"), "largest step")
    length = Quantity("|f|²", float(visit.f @ visit.f), "squared length", f @ f)
    needed = (constant(1) - margin) / (length if model.binary else constant(2) * length)
    rule = call("min", min, weight * cap if weight else cap, needed) if length.value else None
    return Quantity("τ", visit.size, "step size", rule, "the smallest that gives margin 1")


def _averaging(model: Linear, after: Linear, examples: Examples) -> Update:
    rows, entry_name = 0 if model.binary else slice(None), model.entry_namer(examples, "mean of ")
    before, result = (model.written(each.predicting_weights()[rows]) for each in (model, after))
    mean = Quantity("w̄", before, "mean weights", meaning="with which it predicts", entry_name=entry_name)
    latest = Quantity("w_{new}", model.written(after.weights[rows]), "new weights")
    rule = mean + (latest - mean) / Quantity("t", after.step, "examples seen")
    return Update("mean", (rows, model.written_order), mean, rule, result)
