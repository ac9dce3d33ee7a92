"""What the perceptron, the bandit and logistic regression share: z = w · f(x)."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, Matrix, dense
from core.base.settings import Setting, Settings
from core.base.worksheet import Section, short
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.displays import (
    Display,
    Geometry,
    Landscape,
    Profile,
    Weights,
    WeightVectors,
    profile_display,
    weights_display,
)
from core.models.examples import Examples, entries
from core.models.explanation import Explanation
from core.models.expression import LONGEST_VECTOR
from core.models.hand_set import BIAS, HandSet, Slot, Slots, slots_of
from core.models.linear.landscape import Loss, landscape, whole_path
from core.models.linear.working import as_angle, dot_products
from core.models.model import DISCRIMINATIVE, Context, Model
from core.models.portable import Portable
from core.models.problems import NEXT_WEIGHTS, Line, Problem, update_line
from core.models.scores import Verdicts
from core.models.step import Step
from core.models.terms import Products, Terms
from core.models.working import FEW_FACTORS, decision

HAS_BIAS = Setting(
    "bias", "Bias", True, "Adds a feature fixed at 1, so that the boundary can leave the origin."
)
PASSES = Setting(
    "passes", "Passes", 10, "How many times training goes through the examples, at most.", 1, 10_000,
    stops=(1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500),
)  # fmt: skip
_HOW_TO_SET = "A blank weight is 0. Training goes on from these; at the start of the run they stand as typed."


def activations(x: Matrix, weights: Array) -> Array:
    return np.asarray(x @ weights[:, :-1].T + weights[:, -1])


def add(vector: Array, features: Any, values: Array, bias: float, amount: float) -> None:
    """vector ← vector + amount · f(x)."""
    vector[features] += amount * values
    vector[-1] += amount * bias


class Linear(Model):
    settable = True
    why_no_samples = DISCRIMINATIVE
    vector_per_class: ClassVar[bool] = False
    """Even two classes each have a vector of their own."""

    weights: Array
    """There is a row per class, or only the positive class's row for two. The last column is the bias."""
    binary: bool

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", comparable=True)

    @classmethod
    def order_matters(cls, settings: Settings) -> bool:
        return True

    @classmethod
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        names = [*([BIAS] if settings["bias"] else []), *examples.schema.names]
        owners, note = examples.classes, _HOW_TO_SET
        if len(owners) == 2 and not cls.vector_per_class:
            negative, positive = examples.positive_second.classes
            owners = (positive,)
            note += f" Two classes share one vector, and a positive z speaks for “{positive}”."
            if positive not in hand_set.weights:
                # The vector follows its class, which is now the negative one.
                opposite = {name: 0.0 - w for name, w in hand_set.weights.get(negative, {}).items()}
                hand_set = HandSet(weights={positive: opposite})
        return slots_of(hand_set, [Slot("weight", name) for name in names], owners, note)

    @classmethod
    def initial_weights(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Array:
        """They are zero, unless set by hand."""
        vectors = 1 if len(examples.classes) == 2 and not cls.vector_per_class else len(examples.classes)
        weights = np.zeros((vectors, len(examples.schema) + 1))
        if hand_set.weights:
            sheet = cls.slots(examples, settings, hand_set)
            columns = {name: j for j, name in enumerate((*examples.schema.names, BIAS))}
            for (slot, owner), weight in sheet.entries.items():
                weights[sheet.owners.index(owner), columns[slot.feature]] = weight
        return weights

    def parameters(self) -> dict[str, Array]:
        return {"weights": self.weights}

    def predicting_weights(self) -> Array:
        return self.weights

    @cached_property
    def coefficients(self) -> Array:
        """The weights behind the scores, a row per class. Of two classes, the negative one scores 0."""
        weights = self.predicting_weights()
        if not self.binary:
            return weights
        both = np.zeros((2, weights.shape[1]))
        both[self.positive] = weights[0]
        return both

    @cached_property
    def _columns(self) -> tuple[Array, Array]:
        """The coefficients, laid out as a product takes them quickest."""
        return self.coefficients[:, :-1].T.copy(), self.coefficients[None, :, -1].copy()

    def scores(self, x: Matrix) -> Array:
        if not self.binary:
            weights, bias = self._columns
            scores: Array = x.dot(weights)
            scores += bias
            return scores
        scores, w = np.zeros((x.shape[0], 2)), self.coefficients[self.positive]
        scores[:, self.positive] = x @ w[:-1] + w[-1]
        return scores

    def predict(self, x: Matrix) -> Verdicts:
        return self.verdicts(self.scores(x))

    def reveals(self, noun: str) -> list[str]:
        return [
            f"A weight for each feature. A rare feature’s weight hints at the class of the {noun}s that "
            f"have it, and after very few updates the weights can be one {noun}’s own values."
        ]

    def portable(self) -> Portable:
        weights, tie = self.coefficients.T, self.binary and bool(self.settings.get("zero-positive"))
        return Portable(weights[-1], weights=dict(enumerate(weights[:-1])), zero_is_positive=tie)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        index, values = entries(x, 0)
        features = np.arange(len(schema))[index]
        weights, bias = self.coefficients[:, features].T, self.coefficients[:, -1]
        return Terms(
            style=Products(),
            base_name="bias" if self.settings["bias"] else "",
            base=bias,
            base_factors=bias,
            names=tuple(schema.names[j] for j in features.tolist()),
            values=tuple(values.tolist()),
            scores=values[:, None] * weights + 0.0,
            features=features,
            factors=weights,
        )

    def working(self, context: Context, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        owners = [self.positive] if self.binary else list(range(len(explanation.classes)))
        notes = self.conventions(context, thresholded=bool(explanation.rule.cutoff))
        sections = [dot_products(explanation, owners, notes), decision(explanation)]
        if self.binary:
            f = np.append(dense(x)[0], 1)
            sections += as_angle(self.written(self.coefficients[self.positive]), self.written(f))
        return sections

    def given(self, context: Context) -> list[Section]:
        names, weights = self.written_names(context.examples.schema), self.written(self.predicting_weights())
        if len(names) > FEW_FACTORS:
            return []
        rows = [
            (name, *map(short, w))
            for name, w in zip(self._vector_names(context.examples), weights, strict=True)
        ]
        return [Section("Weights", ("", *names), rows, notes=self.conventions(context))]

    def _vector_names(self, examples: Examples) -> list[str]:
        return ["w"] if self.binary else [f"w of {name}" for name in examples.classes]

    def weights_problem(
        self, examples: Examples, working: Callable[[Step], list[Line]]
    ) -> dict[str, Problem]:
        """Every vector is asked for, since to name only those that move would give the step away."""
        if len(self.written_order) > LONGEST_VECTOR:
            return {}
        after = self.learn(examples, self.step + 1)
        step = self.describe_step(examples, after)
        moved = {own.place[0]: own for own in step.updates if isinstance(own.place[0], int)}
        answers = [
            update_line(f"next {name}", self.written(after.weights[row]), moved.get(row))
            for row, name in enumerate(self._vector_names(examples))
        ]
        order = ", ".join(self.written_names(examples.schema))
        return {
            NEXT_WEIGHTS: Problem(
                f"Work out the weights after one more step, as [{order}].", working(step), answers
            )
        }

    def conventions(self, context: Context, thresholded: bool = False) -> list[str]:
        """What a student must know to get the same numbers."""
        bias, classes = self.settings["bias"], context.examples.positive_second.classes
        notes = ["The bias is the weight of a feature fixed at 1." if bias else "There is no bias."]
        if not self.binary:
            notes.append("The highest activation wins, and a tie goes to the first class.")
        elif classes != ("-1", "+1"):
            notes.append(f"“{classes[1]}” is the positive class, +1, and “{classes[0]}” is −1.")
        if self.binary and not thresholded:
            notes.append(f"z = 0 predicts {'+1' if self.settings.get('zero-positive') else '−1'}.")
        if self.settings.get("averaged"):
            notes.append("It predicts with the mean of the weights after every example seen.")
        if context.standardised:
            notes.append(
                "Features are standardised on the training part, and the weights refer to those values."
            )
        return notes

    @cached_property
    def written_order(self) -> Array:
        """The columns of the weights as the textbook writes them: the bias first, if there is one."""
        columns = np.arange(self.weights.shape[1])
        return np.roll(columns, 1) if self.settings["bias"] else columns[:-1]

    def written(self, vectors: Array) -> Array:
        return vectors.take(self.written_order, axis=-1)

    def written_names(self, schema: Schema) -> tuple[str, ...]:
        return ("bias", *schema.names) if self.settings["bias"] else schema.names

    def summary(self, schema: Schema, classes: int) -> str:
        vectors, width = len(self.weights), len(self.written_order)
        return f"{counted(vectors * width, 'weight')}: {counted(vectors, 'vector')} of {width:,}."

    def displays(self, context: Context) -> list[Display[Any]]:
        def table() -> Weights:
            classes, names = context.examples.classes, self.written_names(context.examples.schema)
            weights, note = self.written(self.coefficients).T, " ".join(self.conventions(context))
            if self.binary:
                sides = [(1 - self.positive, self.positive)]
                return Weights(names, ["w"], weights[:, [self.positive]], sides, note)
            headers = [f"w of {name}" for name in classes]
            return Weights(names, headers, weights, [(None, y) for y in range(len(classes))], note)

        profile = profile_display(lambda: Profile("weight", self.coefficients[:, :-1]))
        return [profile, *self._weight_space(context), weights_display(table)]

    def loss(self) -> Loss | None:
        """What training lowers, for two classes."""
        return None

    def _weight_space(self, context: Context) -> list[Display[Any]]:
        """Its two axes are the weights of two features, or one feature's weight and the bias."""
        examples, loss = context.examples, self.loss()
        names = [*examples.schema.names, *["bias"] * bool(self.settings["bias"])]
        if not (loss and self.binary and len(examples) and len(examples.schema) <= 2 <= len(names)):
            return []

        def make() -> Landscape:
            run = examples.remembered(
                (self.name, *self.settings.items()),
                lambda: whole_path(examples, context.untrained(), _vector),
            )
            return landscape(examples, loss, names, run, self.step, _vector(self))

        return [Display("Weight space", "The loss over the weights, and the path so far.", Landscape, make)]

    def geometry(self, examples: Examples) -> Geometry:
        shared = self.positive if self.binary else None
        return Geometry(WeightVectors(self.coefficients, bool(self.settings["bias"]), shared))


def _vector(model: Model) -> Array:
    assert isinstance(model, Linear)
    return np.asarray(model.weights[0])
