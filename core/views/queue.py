"""The unlabelled items that are next to be labelled, each with what the model sees in it."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from core.base.frozen import replace
from core.data.dataset import Dataset, Unlabelled
from core.data.items import Items, Texts
from core.evaluation.scoring import Evaluation, evaluate_sample
from core.selection.review import out_of_fold, scattered, worth_labelling
from core.training.classifier import Classifier
from core.training.frame import Frame
from core.views.ledger import Ledger
from core.views.reasons import against_typical
from core.views.text.evidence import WordEvidence

AHEAD = 6
"""So many are made ready, so that the next is at hand while the model is trained again."""


class Waiting(NamedTuple):
    place: int
    item: Items
    ledger: Ledger | None
    """There is none before a model has two classes to choose from."""
    words: WordEvidence | None


def upcoming(dataset: Dataset, classifier: Classifier | None, passed: Collection[int]) -> list[Waiting]:
    """The items at the `passed` places are left out."""
    waiting = dataset.unlabelled
    if len(kept := np.flatnonzero(~np.isin(waiting.places, list(passed)))) < len(waiting):
        waiting = Unlabelled(waiting.items.take(kept), waiting.places[kept])
    if classifier and len(classifier.classes) > 1:
        rows = [
            found.row for found in worth_labelling(classifier, replace(dataset, unlabelled=waiting), AHEAD)
        ]
    else:
        classifier, rows = None, np.argsort(scattered(waiting.places))[:AHEAD].tolist()
    return [_seen(int(waiting.places[row]), waiting.items.take(np.array([row])), classifier) for row in rows]


def _seen(place: int, item: Items, classifier: Classifier | None) -> Waiting:
    if not classifier:
        return Waiting(place, item, None, None)
    if isinstance(item, Texts):
        words = WordEvidence.of(classifier, item)
        _ = words.tints  # they are worked out here, so that the window need not wait for them
        return Waiting(place, item, words.ledger, words)
    return Waiting(place, item, Ledger.of(against_typical(classifier, item)), None)


def progress(frame: Frame) -> Evaluation:
    """On validation or, where there is none, by folds."""
    setup = frame.setup
    found = (
        evaluate_sample(setup, frame.classifier, setup.validation)
        if len(setup.validation)
        else out_of_fold(setup)
    )
    return found.worked_out()
