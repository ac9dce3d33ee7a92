"""A model together with its preprocessing: items in, verdicts and explanations out."""

import numpy as np

from core.base.errors import InputError
from core.base.formatting import number
from core.base.frozen import Array, Frozen, Matrix, replace
from core.data.dataset import Layout
from core.data.items import Images, Items, Texts
from core.features.extractor import Extractor
from core.models import AnyModel
from core.models.model import Verdicts, log
from core.training.explanation import Explanation, difference, impossibilities


def margin(verdicts: Verdicts) -> Array:
    """With two classes, the second's log-odds, or its activation if there are no probabilities."""
    scores = verdicts.scores
    if verdicts.probabilities is scores:  # the scores are class shares, not logarithms
        scores = log(scores)
    return difference(scores[:, 1], scores[:, 0])


class Classifier(Frozen):
    layout: Layout
    classes: tuple[str, ...]
    extractor: Extractor
    model: AnyModel
    cutoff: float = 0.0

    def predict_features(self, x: Matrix) -> Verdicts:
        """From features that the extractor has already made."""
        verdicts = self.model.predict(x)
        if self.cutoff and len(self.classes) == 2:
            return replace(verdicts, labels=(margin(verdicts) > self.cutoff).astype(np.intp))
        return verdicts

    def features(self, items: Items) -> Matrix:
        if items.kind != self.layout.kind:
            raise InputError(f"This model reads {self.layout.kind} data, but the input is {items.kind} data.")
        return self.extractor.transform(items)

    def predict(self, items: Items) -> Verdicts:
        return self.predict_features(self.features(items))

    def explain(self, items: Items, row: int = 0) -> Explanation:
        item = items if len(items) == 1 else items.take(np.array([row]))
        explanation = self.explain_features(self.features(item))
        features = explanation.terms.features
        if isinstance(item, Images):
            return replace(explanation, pixel_shares=self.extractor.pixel_shares(item, features))
        if isinstance(item, Texts) and (message := item.messages[0]):
            return replace(
                explanation,
                spans=self.extractor.spans(message, features),
                unseen=self.extractor.unseen(message),
            )
        return explanation

    def explain_features(self, x: Matrix) -> Explanation:
        """For one row of features, without the terms' places in the item."""
        verdicts, terms = self.predict_features(x), self.model.terms(x, self.extractor.schema)
        notes = [*impossibilities(self.classes, verdicts.scores[0], terms), *terms.notes]
        if self.cutoff and len(self.classes) == 2:
            notes.append(
                f"The decision threshold asks “{self.classes[1]}” to lead by more than {number(self.cutoff)}."
            )
        probabilities = None if verdicts.probabilities is None else verdicts.probabilities[0]
        return Explanation(
            self.classes, int(verdicts.labels[0]), verdicts.scores[0], probabilities, terms, tuple(notes)
        )
