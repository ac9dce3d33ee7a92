"""How the perceptron is shown: as a linear model, with a trace of its training and a test of separability."""

from typing import Any

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, dense, replace
from core.base.progress import report
from core.base.settings import Value
from core.base.worksheet import Section, short
from core.models.examples import Examples
from core.models.linear.perceptron import Perceptron
from core.models.step import Step
from core.presenters.displays import Display, Geometry, Written
from core.presenters.landscape import Loss
from core.presenters.linear import LinearPresenter
from core.presenters.problems import Problem, WorkedLine, quantity_lines

MOST_ROWS = 1000
_MOST_BY_HAND = 20  # examples, up to which the trace comes first
_WIDEST = 12  # a longer vector is not written out
_MULTICLASS_CHANGE = "the true class’s weights gain α f(x), and the predicted class’s lose it"
_MOST_CELLS = 200_000


class PerceptronPresenter(LinearPresenter[Perceptron]):
    def loss(self) -> Loss:
        name = "the mean of max(0, −y z), which is 0 where no example is wrong"
        return Loss(name, lambda m: np.maximum(-m, 0))

    def summary(self) -> str:
        """For a problem small enough to work by hand, the answer: the weights, and whether they settled."""
        model = self.model
        if not (0 < len(self.examples) <= _MOST_BY_HAND and len(self.examples.schema) <= _WIDEST):
            return super().summary()
        if not model.binary or model.settings["averaged"]:
            return self.outcome() or super().summary()
        weights, names = _vector(model.written(model.weights[0])), ", ".join(self._weight_names)
        return f"w = {weights}, for [{names}]. {self.outcome()}".strip()

    def displays(self) -> list[Display[Any]]:
        def table() -> Written:
            is_settled = len(self.examples) <= _MOST_BY_HAND and 0 in self.model.mistakes
            return Written("A row per example", _trace(self), is_settled=is_settled, grows=True)

        trace = Display("Trace", "Training up to the playhead, a row per example.", Written, table)
        if 0 < len(self.examples) <= _MOST_BY_HAND:
            return [trace, *super().displays()]
        return [*super().displays(), *([trace] if len(self.examples) else [])]

    def geometry(self) -> Geometry:
        unaveraged = None if self.model.lag is None else replace(self.model, lag=None)
        return super().geometry()._replace(companion=unaveraged)

    def outcome(self) -> str:
        mistakes = self.model.mistakes
        if not mistakes:
            return ""
        if 0 in mistakes:
            return f"Converged: pass {mistakes.index(0) + 1} made no mistake."
        last = f"the last pass made {counted(mistakes[-1], 'mistake')}"
        possible = separable(self.examples, bool(self.model.settings["bias"]))
        if possible is False:
            return f"Cannot converge: no straight boundary separates the training classes, and {last}."
        return f"Not converged: {last}." + (" More passes would get there." if possible else "")

    def step_problems(self) -> dict[str, Problem]:
        model, examples = self.model, self.examples

        def activations(step: Step) -> list[WorkedLine]:
            if model.binary:
                return quantity_lines(step.working[:1])
            scores = zip(
                examples.classes, model.visit(model.weights.copy(), examples, model.step).z, strict=True
            )
            return [WorkedLine.of(f"z of {name}", z, "w · f(x)", rule="z = w · f(x)") for name, z in scores]

        # The step's own rule would tell whether it is a mistake.
        change = "w ← w + α y f(x), where y is ±1" if model.binary else _MULTICLASS_CHANGE
        rule = f"after a mistake, {change}; otherwise the weights stay"
        found = {} if model.settings["averaged"] else self.weights_problem(activations)
        return {
            key: problem._replace(answers=[line._replace(rule=rule) for line in problem.answers])
            for key, problem in found.items()
        }

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        rate = float(self.model.settings.get("rate", 1))
        return {
            "where z = 0 predicts +1": {"zero-positive": True, "zero-mistake": False},
            "where z = 0 predicts −1": {"zero-positive": False, "zero-mistake": False},
            "where z = 0 is always a mistake": {"zero-mistake": True},
            "with a learning rate of 1": {"rate": 1.0},
            "where the update is α (y* − ŷ) f(x), which doubles it": {"rate": 2 * rate},
        }


def separable(examples: Examples, bias: bool) -> bool | None:
    """Whether some linear boundary classifies every example rightly, or None if too large to decide.

    It is decided by a linear program.
    """
    classes, width = len(examples.classes), len(examples.schema) + 1
    if classes < 2 or len(examples) * (classes - 1) * classes * width > _MOST_CELLS:
        return None
    from scipy.optimize import linprog

    f = np.column_stack([dense(examples.x), np.full(len(examples), float(bias))])
    f /= np.maximum(np.abs(f).max(axis=0), 1e-300)
    # For each example and each wrong class: w_wrong · f − w_true · f ≤ −1.
    example, wrong = np.nonzero(np.arange(classes) != examples.y[:, None])
    constraints = np.zeros((len(example), classes, width))
    constraints[np.arange(len(example)), wrong] = f[example]
    constraints[np.arange(len(example)), examples.y[example]] = -f[example]
    result = linprog(
        np.zeros(classes * width),
        constraints.reshape(len(example), -1),
        -np.ones(len(example)),
        bounds=(None, None),
    )
    return {0: True, 2: False}.get(result.status)


def _trace(presenter: PerceptronPresenter) -> list[Section]:
    """A table with a row for each of the latest steps, made by replaying them through the learning rule."""
    model, examples = presenter.model, presenter.examples
    classes = examples.positive_second.classes
    start, earlier = max(model.step - MOST_ROWS, 0), presenter.untrained()
    from_zero = not earlier.weights.any()
    for stop in (*range(10_000, start, 10_000), start):
        report("Replaying", stop / max(start, 1))
        earlier = earlier.learn(examples, stop)
    weights, narrow = earlier.weights.copy(), len(examples.schema) <= _WIDEST
    vectors = (["w"] if model.binary else [f"w of {label}" for label in classes]) if narrow else []

    def state() -> list[str]:
        return [_vector(model.written(row)) for row in weights] if narrow else []

    header = ["step", "pass", "row", *(["f(x)"] if narrow else []), "z", "ŷ", "y*", "update", *vectors]
    rows = [["start", *[""] * (len(header) - len(vectors) - 1), *state()]]
    for step in range(start, model.step):
        seen = model.visit(weights, examples, step)
        changes = [_move("w" if model.binary else f"w of {classes[row]}", by) for row, by in seen.moves()]
        rows.append(
            [
                *map(str, (step + 1, step // len(examples) + 1, examples.row_number(seen.example))),
                *([_vector(model.written(seen.f))] if narrow else []),
                short(seen.z[0]) if model.binary else _vector(seen.z),
                "tie" if model.settings.get("zero-mistake") and seen.is_tied() else classes[seen.guess],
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
    notes += presenter.conventions()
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
