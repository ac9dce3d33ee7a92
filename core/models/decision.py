"""The rule that turns a model's scores into a verdict.

Throughout the project, a *threshold* is a probability, and a *cutoff* is a log-odds or an activation.
With two classes, every rule comes down to one that the positive class must exceed.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from core.base.formatting import number, quoted
from core.base.frozen import Array, Frozen, replace
from core.models.scores import TIED, Verdicts, least_cost, log, sides

_FARTHEST_CUTOFF = 1e9
_ORIGINS = {
    "folds": ", a threshold chosen on folds of the training part",
    "costs": ", which follows from the costs",
    "weights": ", which follows from the class weights",
}


class DecisionRule(Frozen):
    source: Literal["model", "cutoff", "threshold", "folds", "costs", "weights"] = "model"
    """Where the rule comes from. With `model` there is none, and the model's highest score wins."""
    positive: int = 1
    level: float = 0.0
    """The cutoff or the threshold that was given, or the threshold that was chosen on folds."""
    costs: Array | None = None
    """True × predicted classes. Under class weights, a mistake costs the weight of its true class."""

    @property
    def is_plain(self) -> bool:
        """Whether the model's own verdicts stand."""
        return self.source == "model"

    @property
    def given_costs(self) -> Array | None:
        """The costs that the user set, which are the ones that the `cost` metric counts."""
        return self.costs if self.source == "costs" else None

    @property
    def threshold(self) -> float | None:
        """The probability that the positive class of two must exceed, if the rule is about probabilities."""
        if self.source in ("threshold", "folds"):
            return self.level
        if self.costs is None or len(self.costs) != 2:
            return None
        negative = 1 - self.positive
        false_alarm, miss = self.costs[negative, self.positive], self.costs[self.positive, negative]
        return float(false_alarm / (false_alarm + miss)) if false_alarm + miss else 0.5

    @property
    def cutoff(self) -> float:
        """The log-odds or activation that the positive class of two must exceed, under any rule."""
        if (threshold := self.threshold) is None:
            return self.level
        log_odds = log(np.array(threshold)) - log(np.array(1 - threshold))
        return float(np.clip(log_odds, -_FARTHEST_CUTOFF, _FARTHEST_CUTOFF))

    def applied(self, verdicts: Verdicts) -> Verdicts:
        """The same scores, with the labels that this rule gives them."""
        if self.is_plain:
            return verdicts
        probabilities, positive = verdicts.probabilities, self.positive
        if probabilities is not None and (threshold := self.threshold) is not None:
            labels = sides(probabilities[:, positive] > threshold * (1 + TIED), positive)
        elif probabilities is not None and self.costs is not None:
            labels = least_cost(probabilities, self.costs)
        else:
            labels = sides(verdicts.lead(positive) > self.cutoff, positive)
        return replace(verdicts, labels=labels)

    def sentence(self, classes: Sequence[str]) -> str:
        """The rule in words, or nothing if the highest score simply wins."""
        opening = f"The verdict is {quoted(classes[self.positive])} when"
        if self.threshold is not None:
            written = number(self.threshold, 12 if self.costs is None else 4)
            return f"{opening} its probability exceeds {written}{_ORIGINS.get(self.source, '')}."
        if self.source == "costs":
            return "The verdict is the class of least expected cost."
        if self.source == "weights":
            return "The verdict has the least expected cost, where a mistake costs its true class’s weight."
        return "" if self.is_plain else f"{opening} it leads by more than {number(self.cutoff)}."
