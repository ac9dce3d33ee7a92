"""The baseline: always answer with the most common training class."""

from typing import Self

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.base.settings import Settings
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.examples import Examples
from core.models.expression import Quantity
from core.models.model import Model, Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.spec import Spec
from core.models.step import ClassName, Step, Update, example_pictures, example_weight, introduction
from core.models.terms import PathStyle, Terms


def most_common(counts: Array) -> int:
    """ŷ = argmax count(y). A tie goes to the first class."""
    return int(counts.argmax())


class Baseline(Model, tag="baseline"):
    """Predicts the class shares of the training part for every item. Weka calls this ZeroR."""

    spec = Spec(
        name="baseline",
        title="Baseline",
        help="Ignores the item and answers with the most common training class.",
        score_kind=ScoreKind.SHARE,
        ignores_items=True,
    )

    counts: Array
    """Number of examples seen in each class, counted by their weights."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("measured")

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        return cls(np.zeros(len(examples.classes)), **cls.base_fields(examples, settings))

    def plan(self, examples: Examples) -> Plan:
        return Plan(len(examples), examples.noun, per_pass=len(examples), stride=100_000)

    def learn(self, examples: Examples, until: int) -> Self:
        return replace(self, counts=examples.class_counts_after(self.counts, self.step, until), step=until)

    def next_examples(self, examples: Examples) -> Array:
        return examples.batch(self.step)

    def parameters(self) -> dict[str, Array]:
        return {"counts": self.counts}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        example = examples.at(self.step)
        label, leader = examples.y[example], ClassName(examples.classes[most_common(after.counts)])
        count = Quantity("n", self.counts[label], f"count of {examples.classes[label]}")
        rule = count + example_weight(examples, example)
        return Step(
            sentences=(introduction(examples, self.step), ("The most common class so far is ", leader, ".")),
            updates=(Update("counts", label, count, rule, after.counts[label]),),
            pictures=lambda: example_pictures(examples, examples.batch(self.step), "counted as "),
        )

    def predict(self, x: Matrix) -> Verdicts:
        scores = np.tile(shares(self.counts), (x.shape[0], 1))
        return self.verdicts(scores, np.full(x.shape[0], most_common(self.counts)))

    def portable(self) -> Portable:
        return Portable(shares(self.counts))

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        prior = shares(self.counts)
        return Terms(
            style=PathStyle(),
            base_name="class shares",
            base=prior,
            base_factors=prior,
            names=(),
            values=(),
            scores=np.zeros((0, len(prior))),
            features=np.zeros(0, int),
            factors=np.zeros((0, len(prior))),
            notes=("The baseline never looks at the item.",),
        )

    def reveals(self, noun: str) -> list[str]:
        return ["The count of each class, which is all that the baseline learns."]
