"""How linear models are shown: their weights, their dot products, and exercises on the next update."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, Matrix, dense
from core.base.settings import Settings, Value
from core.base.worksheet import Section, operand, short
from core.models.explanation import Explanation
from core.models.expression import LONGEST_VECTOR
from core.models.linear.bandit import Bandit
from core.models.linear.logistic import Logistic
from core.models.linear.weights import Linear
from core.models.step import Step
from core.presenters.displays import (
    Curve,
    Display,
    Geometry,
    Landscape,
    Profile,
    Weights,
    WeightVectors,
    profile_display,
    weights_display,
)
from core.presenters.landscape import Loss, landscape, whole_path
from core.presenters.prediction import FEW_FACTORS, decision
from core.presenters.presenter import DISCRIMINATIVE, Presenter
from core.presenters.problems import NEXT_WEIGHTS, Problem, WorkedLine, quantity_lines, update_line

L = TypeVar("L", bound=Linear)
REWARD = Curve("reward", "Average reward", "reward", is_share=True)


class LinearPresenter(Presenter[L]):
    """Presents any model whose scores are z = w · f(x)."""

    why_no_samples = DISCRIMINATIVE

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = sign(w · f(x))" if classes == 2 else "ŷ = argmax_y w_y · f(x)"

    def loss(self) -> Loss | None:
        """The two-class loss that training lowers, if there is one for the weight-space view to draw."""
        return None

    @property
    def _weight_names(self) -> tuple[str, ...]:
        return self.model.written_names(self.examples.schema)

    @property
    def _vector_names(self) -> list[str]:
        return ["w"] if self.model.binary else [f"w of {name}" for name in self.examples.classes]

    def conventions(self, thresholded: bool = False) -> list[str]:
        """Notes on the bias, signs and ties, which a student needs in order to get the same numbers."""
        model, classes = self.model, self.examples.positive_second.classes
        bias = model.settings["bias"]
        notes = ["The bias is the weight of a feature fixed at 1." if bias else "There is no bias."]
        if not model.binary:
            notes.append("The highest activation wins, and a tie goes to the first class.")
        elif classes != ("-1", "+1"):
            notes.append(f"“{classes[1]}” is the positive class, +1, and “{classes[0]}” is −1.")
        if model.binary and not thresholded:
            notes.append(f"z = 0 predicts {'+1' if model.settings.get('zero-positive') else '−1'}.")
        if model.settings.get("zero-mistake"):
            notes.append("In training a tie is always a mistake: it updates whenever y z ≤ 0.")
        if model.settings.get("averaged"):
            notes.append("It predicts with the mean of the weights after every example seen.")
        if self.standardised:
            notes.append(
                "Features are standardised on the training part, and the weights refer to those values."
            )
        return notes

    def summary(self) -> str:
        vectors, width = len(self.model.weights), len(self.model.written_order)
        each = f": {width:,} for each of {vectors:,} classes" if vectors > 1 else ""
        return f"The model is {counted(vectors * width, 'weight')}{each}."

    def displays(self) -> list[Display[Any]]:
        profile = profile_display(lambda: Profile("weight", self.model.coefficients[:, :-1]))
        return [profile, *self._weight_space(), weights_display(self._weight_table)]

    def _weight_table(self) -> Weights:
        model, note = self.model, " ".join(self.conventions())
        weights = model.written(model.coefficients).T
        if model.binary:
            sides = [(1 - model.positive, model.positive)]
            return Weights(self._weight_names, ["w"], weights[:, [model.positive]], sides, note)
        own_class = [(None, y) for y in range(len(self.examples.classes))]
        return Weights(self._weight_names, self._vector_names, weights, own_class, note)

    def _weight_space(self) -> list[Display[Any]]:
        """The view of the loss over two weights, if the model has two classes and at most two features."""
        model, examples, loss = self.model, self.examples, self.loss()
        names = [*examples.schema.names, *["bias"] * bool(model.settings["bias"])]
        if not (loss and model.binary and len(examples) and len(examples.schema) <= 2 <= len(names)):
            return []

        def make() -> Landscape:
            key = (model.spec.name, *model.settings.items())
            run = examples.cached(key, lambda: whole_path(examples, self.untrained()))
            return landscape(examples, loss, names, run, model.step, model.weights[0])

        return [Display("Weight space", "The loss over the weights, and the path so far.", Landscape, make)]

    def geometry(self) -> Geometry:
        model = self.model
        shared = model.positive if model.binary else None
        return Geometry(WeightVectors(model.coefficients, bool(model.settings["bias"]), shared))

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        model, notes = self.model, self.conventions(thresholded=bool(explanation.rule.cutoff))
        sections = [dot_products(explanation, notes), decision(explanation)]
        if model.binary:
            w, f = model.coefficients[model.positive], np.append(dense(x)[0], 1)
            sections += as_angle(model.written(w), model.written(f))
        return sections

    def given(self) -> list[Section]:
        if len(self._weight_names) > FEW_FACTORS:
            return []
        weights = self.model.written(self.model.predicting_weights())
        rows = [(name, *map(short, w)) for name, w in zip(self._vector_names, weights, strict=True)]
        return [Section("Weights", ("", *self._weight_names), rows, notes=self.conventions())]

    def weights_problem(self, working: Callable[[Step], list[WorkedLine]]) -> dict[str, Problem]:
        """The exercise that asks for the weights after the next step. `working` gives the lines before them.

        Every vector is asked for, since naming only those that move would give the answer away.
        """
        model = self.model
        if len(model.written_order) > LONGEST_VECTOR:
            return {}
        after = model.learn(self.examples, model.step + 1)
        step = model.describe_step(self.examples, after)
        moved = {update.place[0]: update for update in step.updates if isinstance(update.place[0], int)}
        answers = [
            update_line(f"next {name}", model.written(after.weights[row]), moved.get(row))
            for row, name in enumerate(self._vector_names)
        ]
        prompt = f"Work out the weights after one more step, as [{', '.join(self._weight_names)}]."
        return {NEXT_WEIGHTS: Problem(prompt, working(step), answers)}


class LogisticPresenter(LinearPresenter[Logistic]):
    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(+1 | x) = σ(w · f(x))" if classes == 2 else "P(y | x) = softmax(w_y · f(x))"

    def loss(self) -> Loss:
        penalty = self.model.number("penalty")
        name = "the mean of −log P(y | x)" + (", plus λ |w|² / 2N" if penalty else "")
        return Loss(name, lambda m: np.maximum(-m, 0) + np.log1p(np.exp(-np.abs(m))), penalty)

    def outcome(self) -> str:
        model, examples = self.model, self.examples
        if not model.step:
            return ""
        if not model.number("penalty") and (model.predict(examples.x).labels == examples.y).all():
            return "Cannot converge: the classes are separable, so with no penalty the weights grow for ever."
        if model.finished:
            return f"Converged: at the optimum after {counted(model.step, 'iteration')}."
        value, slope = model.objective(examples)(model.weights)
        if model.by_batches and value < -1.1 * math.log(len(examples.classes)):
            return "Not converged: the weights do worse than all zeros would. Try a smaller learning rate."
        if np.vdot(slope, model.preconditioner(examples)(slope)) < 1e-3:
            return "Converged: the log-likelihood has levelled off."
        return "Not converged: more passes would still raise the log-likelihood."

    def step_problems(self) -> dict[str, Problem]:
        if not self.model.by_batches or self.model.settings["adaptive"] or not self.model.binary:
            return {}
        return self.weights_problem(lambda step: quantity_lines(step.working))

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        batch = len(self.model.next_examples(self.examples)) if len(self.examples) else 1
        summed = self.model.number("rate") * batch
        return {
            "with no penalty": {"penalty": 0.0},
            "where the gradient is summed over the batch, and not averaged": {"rate": summed},
        }


class BanditPresenter(LinearPresenter[Bandit]):
    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = argmax_y w_y · f(x)"

    def curves(self) -> dict[Curve, float]:
        return {REWARD: 1 - sum(self.model.mistakes) / self.model.step if self.model.step else 0.0}


def dot_products(explanation: Explanation, notes: list[str], symbol: str = "w") -> Section:
    """A table of each feature's value, weight and product, which add up to the scores."""
    terms, classes = explanation.terms, explanation.classes
    owners = [explanation.positive] if len(classes) == 2 else range(len(classes))
    values = [float(value or 0) for value in terms.values]
    entries = [("bias", 1.0, terms.base)] if terms.base_name else []
    assert terms.factors is not None
    entries += zip(terms.names, values, terms.factors, strict=True)
    suffixes = [""] if len(classes) == 2 else [f" of {label}" for label in classes]
    header = ["feature", "f", *(title + suffix for suffix in suffixes for title in (symbol, f"{symbol} × f"))]
    rows = [
        [name, short(f), *(short(cell) for y in owners for cell in (w[y], w[y] * f))]
        for name, f, w in entries
    ]
    rows.append(
        [f"z = {symbol} · f", "", *(cell for y in owners for cell in ("", short(explanation.scores[y])))]
    )
    lines = [
        (f"z{suffix} = {' + '.join(f'{operand(w[y])} × {operand(f)}' for _, f, w in entries)}",
         f" = {short(explanation.scores[y])}")
        for y, suffix in zip(owners, suffixes, strict=True)
        if 0 < len(entries) <= FEW_FACTORS
    ]  # fmt: skip
    return Section("Dot product", header, rows, lines, [*notes, *explanation.notes], {len(entries)})


def as_angle(w: Array, f: Array) -> list[Section]:
    """The dot product written as |w| |f| cos θ, unless either vector is zero."""
    lengths = float(np.linalg.norm(w)), float(np.linalg.norm(f))
    if not all(lengths):
        return []
    z = float(w @ f)
    product = " × ".join(operand(round(factor, 4) or factor) for factor in (*lengths, z / math.prod(lengths)))
    lines = [(f"w · f = |w| |f| cos θ = {product} = {short(z)}",), (f"|f|² = {short(float(f @ f))}",)]
    return [Section("As lengths and an angle", lines=lines)]
