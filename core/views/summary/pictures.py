"""The gain, profit and calibration curves, each with its sentence."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.base.formatting import counted, number, percent, quoted
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.evaluation.ranking import Calibration, calibration, ranking
from core.evaluation.scoring import Evaluation
from core.presenters.effects import Effect
from core.training.metrics import wilson

_MOST_POINTS = 300
_ITEMS_IN_BIN = 30
_ANSWERS = {"yes", "no", "y", "n", "true", "false", "0", "1"}


def with_column(name: str, column: str) -> str:
    """A class's name. One such as “1” or “yes” says little without its column, so it is “churn = yes”."""
    return f"{column} = {name}" if column and name.casefold() in _ANSWERS else name


def class_name(dataset: Dataset, label: int) -> str:
    """A class in quotes, with its column if it needs that."""
    return quoted(with_column(dataset.classes[label], dataset.label))


def whole_percent(share: float) -> str:
    return f"{share:.0%}" if round(100 * share, 6) % 1 == 0 else f"{share:.1%}"


class SummaryPlot(NamedTuple):
    title: str
    sentence: str
    effect: Effect
    axes: tuple[str, str]
    write: Callable[[float], str] = whole_percent
    """The formatter of values on the vertical axis."""


class Gains(NamedTuple):
    """What acting on the held-out items finds, when those likeliest to be positive come first.

    Items with equal scores share their finds evenly. Every item counts by its weight.
    """

    acted: Array
    found: Array
    """The number of positive items among the first `acted`."""
    positive: str
    noun: str
    stakes: tuple[float, float] | None
    """From the recipe's costs: what a find saves, and what a false alarm costs."""

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Gains | None":
        """The cumulative gains of an evaluation. None unless there are two classes, and items of both."""
        classifier = evaluation.classifier
        if len(classifier.classes) != 2 or not (curve := ranking(evaluation)).defined:
            return None
        costs, yes = classifier.rule.given_costs, classifier.positive
        stakes = None if costs is None else (costs.item(yes, 1 - yes), costs.item(1 - yes, yes))
        name = class_name(evaluation.dataset, yes)
        return cls(1.0 * (curve.tp + curve.fp), 1.0 * curve.tp, name, evaluation.dataset.noun, stakes)

    @property
    def usual_top(self) -> int:
        """The default number of top items to act on: a fifth, or as many as are positive if fewer."""
        return max(round(min(self.acted[-1] / 5, self.found[-1])), 1)

    @property
    def usual_stakes(self) -> tuple[float, float]:
        """The recipe's stakes, or else ones at which acting on every item would about break even."""
        return self.stakes or (max(round(self.acted[-1] / self.found[-1]) - 1, 1), 1)

    def gain(self, top: int) -> SummaryPlot:
        items, positives, found = (
            self.acted[-1],
            self.found[-1],
            float(np.interp(top, self.acted, self.found)),
        )
        sentence = (
            f"The top {top:,} of {counted(round(items), self.noun)} hold {found:,.0f} of the "
            f"{positives:,.0f} cases of {self.positive} ({percent(found / positives)}). "
            f"As many picked at random (grey) would hold {top * positives / items:,.0f}."
        )
        effect = self._curve(self.found / positives, top)
        axes = f"{self.noun}s acted on", "cases found"
        return SummaryPlot("Gain curve", sentence, effect._replace(before=effect.x / items), axes)

    def profit(self, top: int, worth: float, cost: float) -> SummaryPlot:
        """Plot the profit from acting on the top items, given a find's `worth` and a false alarm's `cost`."""
        profits = worth * self.found - cost * (self.acted - self.found)
        effect, best = self._curve(profits, top), int(profits.argmax())
        sentence = f"At {number(worth, 6)} a find and {number(cost, 6)} a false alarm, "
        sentence += f"the top {top:,} make a profit of {number(float(np.interp(top, self.acted, profits)))}. "
        if best:
            sentence += f"The most is {number(profits[best])}, from the top {self.acted[best]:,.0f}."
        else:
            sentence += "It is best to act on none."
        return SummaryPlot("Profit", sentence, effect, (f"{self.noun}s acted on", "profit"), number)

    def _curve(self, heights: Array, top: int) -> Effect:
        x = np.linspace(0, self.acted[-1], _MOST_POINTS) if len(heights) > _MOST_POINTS else self.acted
        marked = top, float(np.interp(top, self.acted, heights))
        return Effect(x, np.interp(x, self.acted, heights), item=marked, write=number)


def calibration_picture(evaluation: Evaluation) -> SummaryPlot | None:
    """Plot the calibration of the positive class of two, or else of the verdict.

    There is none for a model without probabilities, or for too few items to fill one bin.
    """
    classes, chances = evaluation.classifier.classes, evaluation.verdicts.probabilities
    if chances is None or len(evaluation) < _ITEMS_IN_BIN or not (bins := calibration(evaluation)):
        return None
    sentence, axes = bins.summary, ("chance that it gives its verdict", "share right")
    if len(classes) == 2:
        positive = evaluation.classifier.positive
        name, count = (
            class_name(evaluation.dataset, positive),
            int(np.clip(len(evaluation) // _ITEMS_IN_BIN, 2, 10)),
        )
        happened = evaluation.truth == positive
        bins = Calibration.of(happened, chances[:, positive], count, evaluation.weights, equal_counts=True)
        error = np.average(np.abs(bins.claimed - bins.observed), weights=bins.sizes)
        sentence = (
            f"Its chances add up to {bins.claimed @ bins.sizes:,.0f} cases of {name}, and there are "
            f"{bins.observed @ bins.sizes:,.0f}. "
            f"On average they are {100 * error:.1f} points from the truth (grey)."
        )
        axes = "chance that it gives", "true share"
    sizes = bins.sizes * bins.effective_size / bins.sizes.sum()
    low, high = np.transpose(list(map(wilson, bins.observed, sizes)))
    effect = Effect(bins.claimed, bins.observed, band=(low, high), before=bins.claimed, write=whole_percent)
    return SummaryPlot("Calibration", sentence, effect, axes) if len(sizes) > 1 else None
