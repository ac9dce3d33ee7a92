"""Counts false positives and false negatives on validation, over a range of decision thresholds."""

from dataclasses import dataclass

import numpy as np

from core.base.formatting import percent
from core.base.frozen import Array
from core.models.scores import sides
from core.training.frame import Frame

_ROUND = np.array([float(f"{digits}e{power}") for power in range(-4, 9) for digits in (1, 1.5, 2, 3, 5, 7)])
_STOPS = 14


@dataclass(frozen=True, eq=False)
class Costs:
    classes: tuple[str, ...]
    positive: int
    cutoffs: Array
    """Rising round numbers that span the validation scores, with 0 and the threshold in force."""
    mistakes: Array
    """The number of misclassified items of each class at each cutoff, of shape (classes, cutoffs)."""
    sizes: tuple[int, ...]
    in_odds: bool
    """Whether the cutoffs are log-odds, and not activations."""
    in_force: float

    @classmethod
    def of(cls, frame: Frame) -> "Costs | None":
        """Count the frame's validation mistakes by cutoff. None without two classes and validation items."""
        validation = frame.setup.validation
        if len(frame.classifier.classes) != 2 or not len(validation):
            return None
        verdicts, positive = frame.classifier.scored(validation.x), frame.classifier.positive
        margins = verdicts.lead(positive)
        sizes = np.abs(margins[np.isfinite(margins) & (margins != 0)])
        reach = np.searchsorted(_ROUND, np.median(sizes) if len(sizes) else 5)
        stops = _ROUND[: reach + 1][-_STOPS:]
        cutoffs = np.unique([*-stops, 0.0, *stops, frame.classifier.rule.cutoff])
        labels = sides(margins[:, None] > cutoffs, positive)
        labels[:, cutoffs == 0] = verdicts.labels[:, None]  # with no threshold, the model breaks ties
        mistakes = np.array([(labels[validation.y == y] != y).sum(axis=0) for y in (0, 1)])
        counts = tuple(np.bincount(validation.y, minlength=2).tolist())
        return cls(
            frame.classifier.classes,
            positive,
            cutoffs,
            mistakes,
            counts,
            verdicts.kind.has_probabilities,
            frame.classifier.rule.cutoff,
        )

    def title(self, label: int) -> str:
        """A name for the mistakes made on items of one class, such as "Spam let through"."""
        own, other = self.classes[label], self.classes[1 - label]
        if "spam" in (own.lower(), other.lower()):
            return "Spam let through" if own.lower() == "spam" else "Good mail lost"
        return f"{own} taken for {other}"

    def cost(self, label: int, stop: int) -> str:
        wrong, size = int(self.mistakes[label, stop]), self.sizes[label]
        return f"{self.title(label)}: {wrong:,} of {size:,} ({percent(wrong / size if size else None)})"
