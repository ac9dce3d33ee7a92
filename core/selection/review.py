"""Which items are most worth a person's time: unlabelled ones, and labels that look wrong."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import NamedTuple

import numpy as np

from core.base import frozen
from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.evaluation.scoring import Evaluation
from core.models.scores import Verdicts, difference
from core.selection.trials import folds, stage
from core.splitting.parts import splitter_of
from core.training.classifier import FittedClassifier
from core.training.experiment import Experiment
from core.training.preparation import Setup
from core.training.recipe import CHOOSE_THRESHOLD, REAL_SHARES
from core.training.timeline import fit

FOLDS = 5
_MOST_DISTRUSTED = 0.05


class Finding(NamedTuple):
    row: int
    """The item's index among the unlabelled items, or among the labelled ones if it has a label."""
    item: int
    """The item's position among the source's data rows, from 1."""
    label: str | None
    verdict: str
    probability: float | None


def margins(verdicts: Verdicts) -> Array:
    """Each item's margin: how far its best class leads the second best. A small one means doubt."""
    figures = verdicts.scores if verdicts.probabilities is None else verdicts.probabilities
    if figures.shape[1] < 2:
        return np.zeros(len(figures))
    second, best = np.partition(figures, -2, axis=1)[:, -2:].T
    return difference(best, second)


def scattered(places: Array) -> Array:
    """Knuth's multiplicative hash, which puts neighbouring places far apart."""
    return np.asarray((places.astype(np.uint64) + 1) * 2_654_435_761 % 2**32)


def worth_labelling(classifier: FittedClassifier, dataset: Dataset, count: int) -> list[Finding]:
    """Uncertainty sampling: the `count` unlabelled items nearest to the decision boundary."""
    if not (waiting := dataset.unlabelled):
        return []
    verdicts = classifier.predict(waiting.items)
    doubt = (
        margins(verdicts)
        if (threshold := classifier.rule.threshold) is None
        else abs(verdicts.chances_of(np.full(len(waiting), classifier.positive)) - threshold)
    )
    return [
        _finding(classifier, verdicts, row, row, int(waiting.places[row]), None)
        for row in np.lexsort((scattered(waiting.places), doubt))[:count].tolist()
    ]


def out_of_fold(setup: Setup, distrusted: Sequence[int] = ()) -> Evaluation:
    """Cross-validated predictions for all items outside the test part. `distrusted` rows never train."""
    fold_rows, blocks = folds(setup, FOLDS), []
    for done, (train, held_out) in enumerate(fold_rows):
        with stage(f"Fold {done + 1} of {len(fold_rows)}", done, len(fold_rows)):
            own = setup.on_rows(train[~np.isin(train, distrusted)], held_out)
            classifier = own.classifier(fit(own))
            blocks.append(classifier.predict_features(own.validation.x))
    rows, counts = np.concatenate([held_out for _, held_out in fold_rows]), setup.class_counts.tolist()
    dataset, split = setup.dataset, setup.split
    others = "earlier folds" if split.kind == "time" else f"other {counted(len(fold_rows) - 1, 'fold')}"
    return Evaluation(
        dataset,
        rows,
        classifier,
        Verdicts.joined(blocks),
        counts,
        setup.recipe,
        splitter_of(dataset, split).scope(rows, rows[:0]),
        split.units_of(rows),
        (f"Each verdict comes from a model trained on the {others}.",),
    )


def suspects(setup: Setup, count: int) -> list[Finding]:
    """Find the `count` labels most likely to be wrong, by out-of-fold predictions."""
    # A flexible model learns wrong labels too, and then doubts their rightly labelled neighbours. So the
    # folds are trained a second time, without the likeliest suspects of the first.

    def by_belief(held: Evaluation) -> Array:
        return np.lexsort((held.rows, held.verdicts.lead(held.truth)))

    # Any label may be wrong, one from the queue too. And no fold needs folds of its own to rank them.
    recipe = setup.recipe.with_settings({CHOOSE_THRESHOLD.name: False, REAL_SHARES.name: False})
    setup = replace(setup, dataset=frozen.replace(setup.dataset, picked=None), recipe=recipe)
    with stage("Finding the likeliest suspects", 0, 2):
        first = out_of_fold(setup)
    doubted = by_belief(first)[: int(_MOST_DISTRUSTED * len(first))]
    with stage("Training again without them", 1, 2):
        held = out_of_fold(setup, first.rows[doubted[(first.truth != first.predicted)[doubted]]].tolist())
    found, dataset = [], setup.dataset
    for at in by_belief(held)[:count].tolist():
        row, label = int(held.rows[at]), dataset.classes[held.truth[at]]
        found.append(_finding(held.classifier, held.verdicts, at, row, int(dataset.known_places[row]), label))
    return found


def _finding(
    classifier: FittedClassifier, verdicts: Verdicts, at: int, row: int, place: int, label: str | None
) -> Finding:
    said, chances = verdicts.labels[at], verdicts.probabilities
    return Finding(
        row, place + 1, label, classifier.classes[said], None if chances is None else float(chances[at, said])
    )


def findings(experiment: Experiment, unlabelled: int | None, suspect: int | None) -> list[Finding]:
    """Find so many `unlabelled` items worth labelling, or so many `suspect` labels. Give one count."""
    counts = [count for count in (unlabelled, suspect) if count is not None]
    if len(counts) != 1 or not isinstance(counts[0], Integral) or counts[0] < 0:
        raise InputError("Ask for a whole number of unlabelled items, or else of suspect labels.")
    if experiment.exported:
        raise InputError("An exported model has no items to review.")
    if suspect is not None:
        return suspects(experiment.setup(), suspect)
    return worth_labelling(experiment.classifier, experiment.dataset, counts[0])
