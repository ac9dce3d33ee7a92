"""A non-linear model that the product knows nothing of, so that whatever shows it must have asked it."""

import numpy as np

from core.base.frozen import Array, dense, replace
from core.base.settings import Setting
from core.features.conversions import InputForm
from core.models.displays import Curve, Display, Weights
from core.models.expression import Quantity
from core.models.model import Model, Plan
from core.models.scores import ScoreKind
from core.models.step import Step, Update, example_weight, introduction
from core.models.terms import Terms

SHARPNESS = Setting("sharpness", "Sharpness", 1.0, "Scales every score.", 0.01, 100, stops=(0.1, 1, 10))
SPREAD = Curve("Spread of the centres", "spread", is_share=False)


class Centres(Model, tag="centres"):
    """A class scores −sharpness × Σ |f − centre|^1.5, where its centre is the mean of its examples."""

    name = "centres"
    title = "Nearest centre"
    help = "Answers with the class whose mean lies nearest."
    score_kind = ScoreKind.LOG_ODDS
    declared = (SHARPNESS,)

    sums: Array
    counts: Array

    @classmethod
    def input_form(cls, settings):
        return InputForm("numbers", comparable=True)

    @classmethod
    def formula(cls, settings, classes):
        return "z_y = −s Σ |f − m_y|^{1.5}"

    @classmethod
    def start(cls, examples, settings, hand_set):
        classes = len(examples.classes)
        return cls(
            np.zeros((classes, len(examples.schema))), np.zeros(classes), **cls.common(examples, settings)
        )

    def plan(self, examples):
        return Plan(len(examples), examples.noun, per_pass=len(examples), stride=50)

    def learn(self, examples, until):
        sums = self.sums.copy()
        for example in examples.order()[self.step : until]:
            sums[examples.y[example]] += examples.weight(example) * dense(examples.x[[example]])[0]
        return replace(self, sums=sums, counts=examples.tallied(self.counts, self.step, until), step=until)

    def upcoming(self, examples):
        return np.array([examples.at(self.step)])

    def parameters(self):
        return {"sums": self.sums, "counts": self.counts}

    def describe_step(self, examples, after):
        example = examples.at(self.step)
        label, weight = examples.y[example], example_weight(examples, example)
        total, count = Quantity("sum", self.sums[label]), Quantity("n", self.counts[label])
        f = Quantity("f(x)", dense(examples.x[[example]])[0])
        updates = (
            Update(
                "sums", label, total, total + weight * f, after.sums[label], examples.schema.names.__getitem__
            ),
            Update("counts", label, count, count + weight, after.counts[label]),
        )
        return Step(sentences=(introduction(examples, self.step),), updates=updates)

    @property
    def centres(self):
        return self.sums / np.maximum(self.counts, 1e-9)[:, None]

    def by_feature(self, x):
        """Items × features × classes. Of two classes, the negative one scores 0."""
        adds = -self.number("sharpness") * np.abs(dense(x)[:, :, None] - self.centres.T) ** 1.5
        return adds - adds[:, :, [1 - self.positive]] if len(self.counts) == 2 else adds

    def predict(self, x):
        return self.verdicts(self.by_feature(x).sum(axis=1))

    def terms(self, x, schema):
        return Terms(
            base_name="",
            base=np.zeros(len(self.counts)),
            names=schema.names,
            values=tuple(dense(x)[0].tolist()),
            scores=self.by_feature(x)[0],
            features=np.arange(len(schema)),
        )

    def curves(self):
        return {SPREAD: float(self.centres.std(axis=0).sum())}

    def summary(self, schema, classes):
        return f"{self.sums.size:,} coordinates of {classes} centres."

    def displays(self, context):
        classes, names = context.examples.classes, context.examples.schema.names
        table = Weights(
            names, classes, self.centres.T, [(None, y) for y in range(len(classes))], "The means."
        )
        return [Display("Centres", "Each class’s mean.", Weights, lambda: table)]

    def reveals(self, noun):
        return [f"The mean of each class, which for a class of one {noun} is that {noun}."]
