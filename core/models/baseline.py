"""The baseline: always answer with the most common training class."""

from typing import Any, Self

import numpy as np

from core.base.formatting import counted, number, percent
from core.base.frozen import Array, Matrix, replace
from core.base.settings import Settings
from core.base.worksheet import Section
from core.features.group import Schema
from core.models.displays import Display, Written
from core.models.examples import Examples
from core.models.expression import Quantity
from core.models.hand_set import HandSet
from core.models.model import Context, Model, Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.step import ClassName, Step, Update, example_weight, introduction
from core.models.terms import Terms, Tests


def most_common(counts: Array) -> int:
    """ŷ = argmax count(y). A tie goes to the first class."""
    return int(counts.argmax())


class Baseline(Model, tag="baseline"):
    name = "baseline"
    title = "Baseline"
    help = "Ignores the item and answers with the most common training class."
    score_kind = ScoreKind.SHARE
    ignores_items = True
    why_no_samples = "knows only how common each class is, and nothing about the items"

    counts: Array

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = argmax_y count(y)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        return cls(np.zeros(len(examples.classes)), **cls.common(examples, settings))

    def plan(self, examples: Examples) -> Plan:
        return Plan(len(examples), examples.noun, per_pass=len(examples), stride=100_000)

    def learn(self, examples: Examples, until: int) -> Self:
        return replace(self, counts=examples.tallied(self.counts, self.step, until), step=until)

    def upcoming(self, examples: Examples) -> Array:
        return np.array([examples.at(self.step)])

    def parameters(self) -> dict[str, Array]:
        return {"counts": self.counts}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        example = examples.at(self.step)
        label, leader = examples.y[example], ClassName(examples.classes[most_common(after.counts)])
        count = Quantity("count(y*)", self.counts[label])
        return Step(
            sentences=(introduction(examples, self.step), ("The most common class so far is ", leader, ".")),
            updates=(
                Update(
                    "counts", label, count, count + example_weight(examples, example), after.counts[label]
                ),
            ),
        )

    def predict(self, x: Matrix) -> Verdicts:
        scores = np.tile(shares(self.counts), (x.shape[0], 1))
        return self.verdicts(scores, np.full(x.shape[0], most_common(self.counts)))

    def portable(self) -> Portable:
        return Portable(shares(self.counts))

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        prior = shares(self.counts)
        return Terms(
            style=Tests(),
            base_name="class shares",
            base=prior,
            base_factors=prior,
            names=(),
            values=(),
            scores=np.zeros((0, len(prior))),
            features=np.zeros(0, int),
            notes=("The baseline never looks at the item.",),
        )

    def summary(self, schema: Schema, classes: int) -> str:
        return f"{counted(classes - 1, 'free parameter')}: the share of each class."

    def reveals(self, noun: str) -> list[str]:
        return ["The count of each class, which is all that the baseline learns."]

    def displays(self, context: Context) -> list[Display[Any]]:
        def table() -> Written:
            classes = context.examples.classes
            figures = zip(classes, self.counts.tolist(), shares(self.counts).tolist(), strict=True)
            rows = [(name, number(count, 6), percent(share)) for name, count, share in figures]
            note = f"Whatever the item, the most common class is “{classes[most_common(self.counts)]}”."
            return Written(
                "Class shares", [Section("Class shares", ("class", "count", "share"), rows, (), [note])]
            )

        tip = "How often each class has been seen, which is all that the baseline knows."
        return [Display("Class shares", tip, Written, table)]
