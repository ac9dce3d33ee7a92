"""Always answers with the most common training class."""

from typing import Self

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.base.settings import Settings
from core.features.group import Schema
from core.models.examples import Examples
from core.models.model import HandSet, Model, Plan, Terms, Verdicts, shares
from core.models.step import Change, ClassName, Step, introduction


class Baseline(Model, tag="baseline"):
    name = "baseline"
    title = "Baseline"
    help = "Ignores the item and answers with the most common training class."

    counts: Array

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = argmax_y count(y)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        return cls(np.zeros(len(examples.classes)))

    def plan(self, examples: Examples) -> Plan:
        return Plan(len(examples), examples.noun, per_pass=len(examples), stride=100_000)

    def learn(self, examples: Examples, until: int) -> Self:
        labels = examples.y[examples.order()[self.step : until]]
        return replace(self, counts=self.counts + np.bincount(labels, minlength=len(self.counts)), step=until)

    def predict(self, x: Matrix) -> Verdicts:
        scores = np.tile(shares(self.counts), (x.shape[0], 1))
        return Verdicts(scores, np.full(x.shape[0], self.counts.argmax()), scores)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        prior, nothing = shares(self.counts), np.zeros((0, len(self.counts)))
        note = "The baseline never looks at the item."
        return Terms(
            "class shares", prior, (), nothing, np.zeros(0, int), (), "share", nothing, prior, notes=(note,)
        )

    def narrate(self, examples: Examples, after: Self) -> Step:
        label = examples.y[examples.at(self.step)]
        name = examples.classes[label]
        return Step(
            (
                introduction(examples, self.step),
                ("The most common class so far is ", ClassName(examples.classes[after.counts.argmax()]), "."),
            ),
            "count(y*) ← count(y*) + 1",
            changes=(Change(name, self.counts[label], after.counts[label]),),
        )
