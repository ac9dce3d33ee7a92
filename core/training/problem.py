"""Which class is the positive one, and which metric judges the model, when the user has named neither."""

from collections.abc import Sequence

from core.base.frozen import Array

POSITIVE_BELOW, F1_BELOW = 0.25, 0.1
"""The shares of the items below which a class is made positive, and below which F1 is the metric."""
FEWEST_RARE = 5
"""The items that a rare class needs for F1 to be the default. With fewer, a fold may hold none."""
_AFFIRMATIVE = {"yes", "y", "true", "t", "positive", "pos", "+", "+ve", "+1"}


def usual_positive(classes: Sequence[str]) -> int:
    """The index of the conventional positive class: the second of two, except that “+” beats “−”."""
    first, second = map(_plain, classes)
    return 0 if (first, second) in (("+", "-"), ("+ve", "-ve")) else 1


def suited_positive(classes: Sequence[str], totals: Array) -> int:
    """Choose the positive class of two: the one whose name means yes, else the rare one, else the usual."""
    names = [_plain(name) for name in classes]
    # A 1 says yes beside 0 or −1, but beside 2 it only counts.
    says_yes = [
        name in _AFFIRMATIVE or (name == "1" and other in ("0", "-1"))
        for name, other in zip(names, reversed(names), strict=True)
    ]
    if says_yes.count(True) == 1:
        return says_yes.index(True)
    has_rare = 0 < totals.min() < POSITIVE_BELOW * totals.sum()
    return int(totals.argmin()) if has_rare else usual_positive(classes)


def suited_metric(positive: int, counts: Array, totals: Array) -> str:
    """Choose F1 for a rare positive class, or else accuracy, from each class's items and total weight."""
    is_rare = len(totals) == 2 and totals[positive] < F1_BELOW * totals.sum()
    return "f1" if is_rare and counts[positive] >= FEWEST_RARE else "accuracy"


def _plain(name: str) -> str:
    return name.replace("−", "-").lower().removesuffix(".0")
