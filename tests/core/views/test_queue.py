"""The labelling queue picks hard items, so its progress has to be measured on others."""

import numpy as np
import pytest

import core
from core.data.split import Part
from core.editing.unlabelled import labelled
from core.selection.review import suspects
from core.selection.trials import folds
from core.splitting.parts import placed
from core.training.experiment import set_up
from core.training.frame import Frame
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import fit
from core.views.queue import progress, upcoming

ON_ALL = Recipe(model="naive-bayes", split=(100, 0, 0))


def points(size, seed):
    random = np.random.default_rng(seed)
    y = np.arange(size) % 2
    return [dict(zip("abc", row, strict=True)) for row in random.normal(y[:, None], 1, (size, 3))], y


def frame_of(setup):
    return Frame(setup, setup.classifier(fit(setup)))


def labelling(known, added, seed=0):
    """The frame after so many right labels have been given to the items that the queue shows."""
    rows, y = points(400, seed)
    given = [label if row < known else None for row, label in enumerate(y)]
    frame = frame_of(set_up(core.from_items(rows, given, unlabelled=True), ON_ALL))
    while len(frame.setup.dataset) < known + added:
        dataset, split = frame.setup.dataset, frame.setup.split
        for item in upcoming(dataset, frame.classifier, ())[:5]:
            dataset, split = labelled(dataset, split, item.place, str(y[item.place]), item.picked)
        frame = frame_of(prepare(dataset, placed(dataset, split, ON_ALL.split_plan(dataset)), ON_ALL))
    return frame


def test_progress_follows_the_accuracy_on_new_items():
    rows, y = points(2000, 99)
    fresh, errors = core.from_items(rows, y), []
    for seed in range(6):
        frame = labelling(30, 40, seed)
        found = progress(frame)
        assert sorted(frame.setup.dataset.known_places[found.rows]) == list(range(30))
        errors.append(found.chosen.value - (frame.classifier.predict(fresh.items).labels == y).mean())
    assert np.mean(errors) == pytest.approx(0, abs=0.06)


def test_the_folds_stay_the_same_as_labels_are_added():
    def held_out(setup):
        return [setup.dataset.known_places[rows].tolist() for _, rows in folds(setup, 5)]

    assert held_out(labelling(30, 5).setup) == held_out(labelling(30, 20).setup)


def test_from_a_few_labels_a_third_are_drawn_at_random_and_measure_the_progress():
    assert progress(labelling(4, 5)) is None
    frame = labelling(4, 60)
    drawn = np.flatnonzero(~frame.setup.dataset.picked)
    assert len(drawn) == pytest.approx(64 / 3, abs=1)
    assert sorted(progress(frame).rows) == drawn.tolist()


def test_picked_items_stay_in_training_through_a_saved_file_and_a_new_split(tmp_path):
    frame = labelling(130, 20)
    core.save(core.Experiment.of(frame.setup, frame.model), tmp_path / "a.perceptory")
    dataset = core.open_saved(tmp_path / "a.perceptory").dataset
    setup = set_up(dataset, Recipe(split=(50, 50, 0)))
    assert setup.split.parts[dataset.picked].tolist() == [Part.TRAIN] * 20
    assert progress(frame_of(setup)).rows.tolist() == setup.validation.rows.tolist()


def test_a_label_from_the_queue_can_be_a_suspect():
    setup = labelling(30, 10).setup
    assert len(suspects(setup, 100)) == 40
