"""The unlabelled items that are next to be labelled, each with what the model sees in it."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, replace
from core.data.dataset import Dataset, Unlabelled
from core.data.items import Items, Texts
from core.data.split import Part
from core.evaluation.scoring import Evaluation, evaluate_sample
from core.selection.review import out_of_fold, scattered, worth_labelling
from core.splitting.parts import always_trained
from core.training.classifier import FittedClassifier
from core.training.frame import Frame
from core.views.breakdown import Breakdown
from core.views.reasons import against_average
from core.views.text.evidence import WordEvidence

AHEAD = 6
"""The number of items prepared in advance, so that the next is ready while the model retrains."""
FEWEST_MEASURED, ENOUGH_MEASURED = 10, 50
"""Labelled items not picked as hard: the fewest on which to measure progress, and enough to."""


class Waiting(NamedTuple):
    place: int
    item: Items
    breakdown: Breakdown | None
    """The table that explains its prediction, or None until a model has two classes."""
    words: WordEvidence | None
    picked: bool
    """Whether it comes up because the model is unsure of it. Otherwise it was drawn at random."""


def upcoming(dataset: Dataset, classifier: FittedClassifier | None, passed: Collection[int]) -> list[Waiting]:
    """The next unlabelled items to offer for labelling, skipping those at the `passed` places."""
    waiting = dataset.unlabelled
    if len(kept := np.flatnonzero(~np.isin(waiting.places, list(passed)))) < len(waiting):
        waiting = Unlabelled(waiting.items.take(kept), waiting.places[kept])
    drawn = np.argsort(scattered(waiting.places))[:AHEAD].tolist()
    if classifier and len(classifier.classes) > 1:
        hardest = worth_labelling(classifier, replace(dataset, unlabelled=waiting), AHEAD)
        turns = _mixed(dataset, [found.row for found in hardest], drawn)
    else:
        classifier, turns = None, dict.fromkeys(drawn, False)
    return [
        _seen(int(waiting.places[row]), waiting.items.take(np.array([row])), classifier, picked)
        for row, picked in turns.items()
    ]


def _mixed(dataset: Dataset, hardest: list[int], drawn: list[int]) -> dict[int, bool]:
    """The next rows in order, each with whether it is picked."""
    # Until there are enough items to measure progress on, a third of all labels are of items drawn at random.
    picked, measured = int(dataset.known_picked.sum()), int(_measurable(dataset).sum())
    turns: dict[int, bool] = {}
    for _ in hardest:
        is_picked = measured >= min(ENOUGH_MEASURED, picked // 2)
        turns[next(row for row in (hardest if is_picked else drawn) if row not in turns)] = is_picked
        picked, measured = picked + is_picked, measured + (not is_picked)
    return turns


def _measurable(dataset: Dataset) -> Array:
    return np.asarray(~dataset.known_picked & ~always_trained(dataset))


def _seen(place: int, item: Items, classifier: FittedClassifier | None, picked: bool) -> Waiting:
    if not classifier:
        return Waiting(place, item, None, None, picked)
    if isinstance(item, Texts):
        words = WordEvidence.of(classifier, item)
        _ = words.tints  # they are worked out here, so that the window need not wait for them
        return Waiting(place, item, words.breakdown, words, picked)
    return Waiting(place, item, Breakdown.of(against_average(classifier, item)), None, picked)


def progress(frame: Frame) -> Evaluation | None:
    """The model's figure on items that the queue did not pick, or None if there are too few of those.

    It comes from the validation part if that holds enough of them, and otherwise from folds.
    """
    setup = frame.setup
    measurable = _measurable(setup.dataset) & (setup.split.parts != Part.TEST)
    if len(kept := np.flatnonzero(measurable[setup.validation.rows])) >= ENOUGH_MEASURED:
        return evaluate_sample(setup, frame.classifier, setup.validation.take(kept)).worked_out()
    return out_of_fold(setup).worked_out() if measurable.sum() >= FEWEST_MEASURED else None
