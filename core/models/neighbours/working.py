"""A vote of neighbours written out: who they are, how far each one lies, and the count."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array
from core.base.worksheet import Section, chance, operand, short
from core.models.explanation import Explanation
from core.models.expression import LONGEST_VECTOR, written
from core.models.model import Context
from core.models.working import verdict_lines


class Distance(NamedTuple):
    formula: str
    measure: Callable[[Array, Array], Array]
    """It takes a row for each stored example, and the item."""
    whole: str
    part: str
    """These two are templates for the sum, and for one feature's part of it."""

    def worked(self, a: Array, b: Array) -> str:
        """It is empty where the vectors are too long to write out."""
        parts = (self.part % (operand(own), operand(its)) for own, its in zip(a, b, strict=True))
        return self.whole % " + ".join(parts) if 0 < len(a) <= LONGEST_VECTOR else ""


DISTANCES = {
    "euclidean": Distance("√Σ (a − b)²", lambda b, a: np.linalg.norm(b - a, axis=1), "√(%s)", "(%s − %s)²"),
    "manhattan": Distance("Σ |a − b|", lambda b, a: np.abs(b - a).sum(axis=1), "%s", "|%s − %s|"),
    "cosine": Distance("1 − a · b, at unit length", lambda b, a: 1 - b @ a, "1 − (%s)", "%s × %s"),
}


def worked_vote(
    context: Context, explanation: Explanation, distance: Distance, item: Array, stored: Array, votes: Array
) -> list[Section]:
    terms, classes, narrow = explanation.terms, explanation.classes, len(item) <= LONGEST_VECTOR
    assert terms.examples is not None and terms.example_labels is not None
    rows, lines = [], [(f"distance = {distance.formula}, where a is the item and b the neighbour",)]
    for rank, (example, b) in enumerate(zip(terms.examples.tolist(), stored, strict=True)):
        name, far = context.name_of(example, terms.names[rank]), short(float(terms.values[rank] or 0))
        features = [written(b, 5) or ""] if narrow else []
        rows.append((name, classes[terms.example_labels[rank]], *features, far, short(votes[rank])))
        if worked := distance.worked(item, b):
            lines.append((f"{name}: {worked} = {far}",))
    header = ("neighbour", "class", *["f(x)"] * narrow, "distance", "vote")
    scaled = ["Features are standardised on the training part, and distances refer to those values."]
    tally = np.bincount(terms.example_labels, votes, len(classes))
    shares = [
        (f"P({classes[y]} | x) = {short(tally[y])} / {short(tally.sum())} = {chance(explanation.scores[y])}",)
        for y in np.flatnonzero(tally).tolist()
    ]
    return [
        Section("Neighbours", header, rows, lines, scaled * context.standardised),
        Section("Vote", lines=[*shares, *verdict_lines(explanation)], notes=explanation.notes),
    ]
