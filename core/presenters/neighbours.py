"""How k nearest neighbours is shown: the stored examples, and each neighbour's distance and vote."""

from typing import Any, NamedTuple

import numpy as np

from core.base.formatting import counted, equals
from core.base.frozen import Array, Matrix, dense
from core.base.settings import Settings, Value
from core.base.worksheet import Section, chance, operand, short
from core.features.moments import sum_by_class
from core.models.explanation import Explanation
from core.models.expression import LONGEST_VECTOR, written
from core.models.neighbours.knn import NearestNeighbours
from core.models.neighbours.search import DISTANCES
from core.presenters.displays import Display, Profile, StoredExamples, profile_display
from core.presenters.prediction import FEW_FACTORS, verdict_lines
from core.presenters.presenter import KEEPS_EXAMPLES, Presenter
from core.presenters.problems import WorkedLine


class _Notation(NamedTuple):
    """How a distance is written: as a formula, and as templates for its sum and for one feature's term."""

    formula: str
    total: str
    term: str

    def worked(self, a: Array, b: Array) -> str:
        """The distance between two vectors with their numbers put in; empty if they are too long."""
        terms = (self.term % (operand(first), operand(second)) for first, second in zip(a, b, strict=True))
        return self.total % " + ".join(terms) if 0 < len(a) <= LONGEST_VECTOR else ""


_NOTATIONS = {
    "euclidean": _Notation("√Σ (a − b)²", "√(%s)", "(%s − %s)²"),
    "manhattan": _Notation("Σ |a − b|", "%s", "|%s − %s|"),
    "cosine": _Notation("1 − a · b, at unit length", "1 − (%s)", "%s × %s"),
}


class NeighboursPresenter(Presenter[NearestNeighbours]):
    why_no_code = KEEPS_EXAMPLES
    why_no_samples = "only remembers its examples, so it could repeat them but never make a new one"

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = votes for y / k"

    def summary(self) -> str:
        examples, features = counted(self.model.step, "example"), len(self.examples.schema)
        return f"No parameters: it keeps {examples} of {counted(features, 'feature')}."

    def displays(self) -> list[Display[Any]]:
        model = self.model

        def means() -> Profile:
            labels = model.y[: model.step]
            sizes = np.maximum(np.bincount(labels, minlength=model.classes), 1)[:, None]
            return Profile("mean", sum_by_class(model.x[: model.step], labels, model.classes) / sizes)

        def memory() -> StoredExamples:
            note = "Nothing is fitted. A tied vote goes to the nearer neighbour."
            return StoredExamples("The stored examples, latest first", model.order[: model.step][::-1], note)

        tip = "The examples stored so far, which are the whole model."
        stored = Display("Memory", tip, StoredExamples, memory)
        return [profile_display(means), *([stored] if len(self.examples) else [])]

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        model, terms, classes = self.model, explanation.terms, explanation.classes
        assert terms.examples is not None and terms.example_labels is not None
        nearest, item = model.neighbours(x)[0], dense(model.normalised(x))[0]
        votes, distance = model.votes(nearest), _NOTATIONS[str(model.settings["distance"])]
        narrow = len(item) <= LONGEST_VECTOR
        rows, lines = [], [(f"distance = {distance.formula}, where a is the item and b the neighbour",)]
        for rank, (example, b) in enumerate(zip(terms.examples, dense(model.x[nearest]), strict=True)):
            name, far = self.example_name(example, terms.names[rank]), short(float(terms.values[rank] or 0))
            features = [written(b, 5) or ""] if narrow else []
            rows.append((name, classes[terms.example_labels[rank]], *features, far, short(votes[rank])))
            if worked := distance.worked(item, b):
                lines.append((f"{name}: {worked} = {far}",))
        header = ("neighbour", "class", *["f(x)"] * narrow, "distance", "vote")
        scaled = ["Features are standardised on the training part, and distances refer to those values."]
        tally = np.bincount(terms.example_labels, votes, len(classes))
        total = short(tally.sum())
        shares = [
            (f"P({classes[y]} | x) = {short(tally[y])} / {total} {equals(chance(explanation.scores[y]))}",)
            for y in np.flatnonzero(tally).tolist()
        ]
        return [
            Section("Neighbours", header, rows, lines, scaled * self.standardised),
            Section("Vote", lines=[*shares, *verdict_lines(explanation)], notes=explanation.notes),
        ]

    def lines_to_scores(self, x: Matrix, explanation: Explanation) -> list[WorkedLine]:
        """The distance to every example, and then the votes. Naming only the nearest would give them away."""
        model, distance = self.model, str(self.model.settings["distance"])
        item, lines = dense(model.normalised(x))[0], []
        for place in model.order[: model.step].argsort() if model.step <= FEW_FACTORS else ():
            stored, name = dense(model.x[place : place + 1]), self.example_name(model.order[place], "")
            far = DISTANCES[distance](stored, item)[0]
            worked = _NOTATIONS[distance].worked(item, stored[0])
            lines.append(WorkedLine.of(f"distance to {name}", far, worked, rule=_NOTATIONS[distance].formula))
        nearest = model.neighbours(x)[0]
        votes = np.bincount(model.y[nearest], model.votes(nearest), model.classes)
        rule = "only the k nearest rows vote, each for its own class"
        return lines + [
            WorkedLine.of(f"votes for {name}", votes[y], rule=rule)
            for y, name in enumerate(explanation.classes)
        ]

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        return {
            f"with the {name.title()} distance": {"distance": name} for name in ("euclidean", "manhattan")
        }
