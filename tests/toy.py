"""A whole model, with no presenter. The product has never heard of it, and must still show it."""

import numpy as np

from core.base.frozen import Array, dense, replace
from core.models.model import Model, Plan, Quantity, ScoreKind, Setting, Spec, Step, Terms, Update

SHARPNESS = Setting("sharpness", "Sharpness", 1.0, "Scales every score.", 0.01, 100, stops=(0.1, 1, 10))


class Centres(Model, tag="centres"):
    """A class scores −sharpness × Σ |f − centre|^1.5, where its centre is the mean of its examples."""

    spec = Spec(
        "centres", "Nearest centre", "Picks the nearest class mean.", ScoreKind.LOG_ODDS, (SHARPNESS,)
    )

    sums: Array
    counts: Array

    @classmethod
    def start(cls, examples, settings):
        sums = np.zeros((len(examples.classes), len(examples.schema)))
        return cls(sums, np.zeros(len(sums)), **cls.base_fields(examples, settings))

    def plan(self, examples):
        return Plan(len(examples), examples.noun, per_pass=len(examples), stride=50)

    def learn(self, examples, until):
        sums, counts = self.sums.copy(), self.counts.copy()
        for i in examples.order()[self.step : until]:
            sums[examples.y[i]] += examples.weight(i) * dense(examples.x[[i]])[0]
            counts[examples.y[i]] += examples.weight(i)
        return replace(self, sums=sums, counts=counts, step=until)

    def parameters(self):
        return {"sums": self.sums, "counts": self.counts}

    def describe_step(self, examples, after):
        i = examples.at(self.step)
        y, c = examples.y[i], Quantity("c", examples.weight(i), "example’s weight")
        f = Quantity("f(x)", dense(examples.x[[i]])[0], "features")
        total = Quantity("S", self.sums[y], "sum", entry_name=examples.schema.names.__getitem__)
        n = Quantity("n", self.counts[y], "count")
        updates = (
            Update("sums", y, total, total + c * f, after.sums[y]),
            Update("counts", y, n, n + c, after.counts[y]),
        )
        return Step(sentences=(("The example joins its class.",),), updates=updates)

    @property
    def centres(self):
        return self.sums / np.maximum(self.counts, 1e-9)[:, None]

    def by_feature(self, x):
        """Each feature's score, as items × features × classes. Of two classes, the negative one scores 0."""
        scores = -self.number("sharpness") * np.abs(dense(x)[:, :, None] - self.centres.T) ** 1.5
        return scores - scores[:, :, [1 - self.positive]] if len(self.counts) == 2 else scores

    def predict(self, x):
        return self.verdicts(self.by_feature(x).sum(axis=1))

    def terms(self, x, schema):
        return Terms.by_feature(schema, np.arange(len(schema)), dense(x)[0], self.by_feature(x)[0])

    def reveals(self, noun):
        return [f"The mean of each class, which for a class of one {noun} is that {noun}."]
