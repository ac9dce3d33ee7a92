"""What a decision threshold costs on validation, in each of the two kinds of mistake."""

from dataclasses import dataclass

import numpy as np

from core.base.formatting import percent
from core.base.frozen import Array
from core.training.classifier import margin
from core.training.frame import Frame

_ROUND = np.array([float(f"{digits}e{power}") for power in range(-4, 9) for digits in (1, 1.5, 2, 3, 5, 7)])
_STOPS = 14
"""On either side of zero."""


@dataclass(frozen=True, eq=False)
class Costs:
    classes: tuple[str, ...]
    cutoffs: Array
    """Rising round numbers that span the validation scores, with 0 and the threshold in force."""
    mistakes: Array
    """Classes × cutoffs: how many items of that class get the other verdict."""
    sizes: tuple[int, ...]
    in_odds: bool
    """The cutoffs are log-odds, not activations."""

    @classmethod
    def of(cls, frame: Frame) -> "Costs | None":
        """None unless there are two classes and a validation part."""
        validation = frame.setup.validation
        if len(frame.classifier.classes) != 2 or not len(validation):
            return None
        verdicts = frame.model.predict(validation.x)
        margins = margin(verdicts)
        sizes = np.abs(margins[np.isfinite(margins) & (margins != 0)])
        reach = np.searchsorted(_ROUND, np.median(sizes) if len(sizes) else 5)
        stops = _ROUND[: reach + 1][-_STOPS:]
        cutoffs = np.unique([*-stops, 0.0, *stops, frame.classifier.cutoff])
        second = margins[:, None] > cutoffs
        second[:, cutoffs == 0] = verdicts.labels[:, None] == 1  # with no threshold, the model breaks ties
        first = validation.y == 0
        mistakes = np.array([second[first].sum(axis=0), (~second[~first]).sum(axis=0)])
        counts = int(first.sum()), int((~first).sum())
        return cls(frame.classifier.classes, cutoffs, mistakes, counts, verdicts.probabilities is not None)

    def title(self, label: int) -> str:
        """Of the mistakes made on one class."""
        own, other = self.classes[label], self.classes[1 - label]
        if "spam" in (own.lower(), other.lower()):
            return "Spam let through" if own.lower() == "spam" else "Good mail lost"
        return f"{own} taken for {other}"

    def cost(self, label: int, stop: int) -> str:
        wrong, size = int(self.mistakes[label, stop]), self.sizes[label]
        return f"{self.title(label)}: {wrong:,} of {size:,} ({percent(wrong / size if size else None)})"
