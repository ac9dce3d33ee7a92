"""Parts and folds keep groups, periods and copies apart, through edits too."""

import itertools

import numpy as np
import pandas as pd
import pytest

import perceptory
from core.base.frozen import replace
from core.data.split import Part
from core.editing import changes, teaching
from core.evaluation.scoring import evaluate
from core.selection.crosschecks import split_at_random
from core.selection.trials import folds
from core.splitting.copies import copy_clusters
from core.splitting.parts import SplitPlan, placed, split
from core.training.metrics import wilson
from core.views.split import split_picture, split_sentences
from tests.datasets import texts

OWNERS = np.repeat(np.arange(60), 5)
DAYS = np.repeat(np.arange(100), 3)


def loaded(labels=None, **columns):
    random = np.random.default_rng(0)
    labels = np.array(["no", "yes"])[OWNERS % 2] if labels is None else labels
    numbers = {name: random.normal(size=len(labels)) for name in ("u", "v")}
    return perceptory.load(pd.DataFrame({**columns, **numbers, "label": labels}))


def dates(days):
    return (pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d")


def split_of(**columns):
    split = perceptory.train(loaded(**columns), model="baseline").split
    return split.kind, split.column


@pytest.mark.parametrize("name", ["patient", "CustomerID", "user id", "Account No"])
def test_a_column_that_names_a_subject_is_the_group(name):
    assert split_of(**{name: [f"K{owner}" for owner in OWNERS]}) == ("group", name)


@pytest.mark.parametrize("name", ["store_id", "town", "product code"])
def test_places_and_products_stay_features(name):
    constant = {"size": OWNERS * 1.5 % 7, "floor": OWNERS % 9}
    assert split_of(**{name: [f"K{owner}" for owner in OWNERS]}, **constant) == ("random", "")


def test_an_unnamed_group_shows_by_the_columns_that_are_constant_within_it():
    codes = [f"K{owner}" for owner in OWNERS]
    assert split_of(kunde=codes, height=OWNERS * 1.37 % 7, floor=OWNERS % 9) == ("group", "kunde")
    assert split_of(kunde=codes, floor=OWNERS % 9) == ("random", "")


@pytest.mark.parametrize(
    ("name", "kind"), [("ordered", "time"), ("date_of_birth", "random"), ("signup", "random")]
)
def test_only_the_date_of_the_row_itself_splits(name, kind):
    assert split_of(**{name: dates(DAYS)})[0] == kind


def test_a_split_by_time_gives_way_if_it_would_leave_a_class_out():
    experiment = perceptory.train(loaded(np.where(DAYS < 70, "old", "new"), day=dates(DAYS)))
    assert experiment.split.kind == "random"
    assert "Not split by “day”, since that would leave “new” out" in experiment.split.note


def test_a_class_within_one_group_trains_and_is_reported():
    labels = np.where(OWNERS == 7, "odd", np.array(["no", "yes"])[OWNERS % 2])
    for seed in range(5):
        experiment = perceptory.train(loaded(labels, patient=OWNERS), model="baseline", seed=seed)
        assert set(experiment.split.parts[OWNERS == 7]) == {Part.TRAIN}
    assert "“odd”" in split_sentences(experiment.dataset, experiment.split)[-1]


def test_folds_by_group_hold_out_every_group_once_and_never_the_test_part():
    setup = perceptory.train(loaded(patient=OWNERS)).setup()
    found = folds(setup, 4)
    assert not any(set(OWNERS[train]) & set(OWNERS[held_out]) for train, held_out in found)
    held = np.sort(np.concatenate([held_out for _, held_out in found]))
    assert held.tolist() == np.flatnonzero(setup.split.parts != Part.TEST).tolist()


def test_folds_by_time_run_forward():
    days = np.random.default_rng(1).permutation(DAYS)
    found = folds(perceptory.train(loaded(day=dates(days))).setup(), 4)
    assert len(found) == 4
    assert all(days[train].max() < days[held_out].min() <= 79 for train, held_out in found)


def test_intervals_count_groups():
    experiment = perceptory.train(loaded(patient=OWNERS))
    found = evaluate(experiment)
    assert (len(found), found.scope) == (60, "60 rows from 12 patients that it has not seen")
    assert found.chosen.interval == pytest.approx(wilson(found.metrics.accuracy, 12))


def test_resampled_intervals_do_not_shrink_when_every_row_is_repeated():
    once = loaded(np.array(["no", "yes"])[np.arange(300) % 2], patient=np.arange(300))
    widths = [
        np.ptp(evaluate(perceptory.train(data, metric="auc", group="patient")).chosen.interval)
        for data in (once, once.take(np.repeat(np.arange(300), 9)))
    ]
    assert widths[1] == pytest.approx(widths[0], rel=0.25)


def test_a_random_split_would_have_claimed_more():
    data = loaded(patient=OWNERS, height=OWNERS * 1.37 % 7, floor=OWNERS * 2.9 % 11)
    setup = perceptory.train(data, model="forest").setup()
    claimed = float(split_at_random(setup, 0).partition("%")[0].split()[-1])
    assert claimed > 85 > 100 * evaluate(perceptory.train(data, model="forest")).metrics.accuracy


def test_the_picture_has_a_bar_for_each_group():
    experiment = perceptory.train(loaded(patient=OWNERS))
    counts = split_picture(experiment.dataset, experiment.split).counts
    assert counts.tolist() == [[5, 0, 0]] * 36 + [[0, 5, 0]] * 12 + [[0, 0, 5]] * 12


@pytest.mark.parametrize("columns", [{"patient": OWNERS}, {"day": dates(DAYS)}], ids=["group", "time"])
def test_added_rows_join_their_group_or_period_and_move_no_other(columns):
    experiment = perceptory.train(loaded(**columns))
    data, split = experiment.dataset, experiment.split
    rows = np.array([split.rows(part)[-1] for part in Part])
    more, longer = changes.appended(data, split, data.take(rows))
    parts = placed(more, longer, experiment.recipe.split_plan(more)).parts
    assert parts.tolist() == [*split.parts, *Part]


def test_teaching_a_validation_row_takes_its_group_into_training():
    experiment = perceptory.train(loaded(patient=OWNERS))
    data, row = experiment.dataset, int(experiment.split.rows(Part.VALIDATION)[0])
    lesson = teaching.taught(data, experiment.split, data.items.take(np.array([row])), "yes", row)
    parts = placed(lesson.dataset, lesson.split, experiment.recipe.split_plan(data)).parts
    assert (
        np.flatnonzero(parts != experiment.split.parts).tolist()
        == np.flatnonzero(OWNERS[row] == OWNERS).tolist()
    )


def test_rows_that_are_equal_by_chance_are_no_copies():
    bits = np.array(list(itertools.product((0, 1), repeat=4)) * 20)
    data = perceptory.from_items(bits, bits[:, 0] ^ bits[:, 1])
    assert perceptory.evaluate(perceptory.train(data, model="tree")).accuracy == 1
    assert not data.left_out


def test_near_copies_of_a_text_form_no_chains():
    words = [first + second for first in "abcdefghij" for second in "klmnopqrst"]
    sliding = [" ".join(words[start : start + 20]) for start in range(0, 60, 2)]
    clusters = copy_clusters(texts(["a", "b"] * 15, sliding), ())
    assert clusters.tolist() == np.repeat(np.arange(0, 30, 2), 2).tolist()


def test_a_reply_and_a_forward_are_near_copies():
    body = "the parcel for the garden club will arrive with the morning post on a red van"
    others = [
        f"{word} words differ wholly {word}s here" for word in ("some", "more", "other", "such", "few") * 3
    ]
    data = texts(["a", "b"] * 9, [body, f"Re: thanks! {body}", f"Fwd: {body} 0123", *others])
    assert copy_clusters(data, ()).tolist()[:4] == [0, 0, 0, 3]


def test_an_item_of_a_test_folder_that_training_holds_too_is_not_tested():
    data = loaded().take(np.append(np.arange(300), [0, 1]))
    split = perceptory.train(replace(data, standard_test=np.arange(302) >= 250)).split
    assert split.rows(Part.TEST).tolist() == list(range(250, 300))
    assert split.parts[300:].tolist() == split.parts[:2].tolist()


@pytest.mark.parametrize("kind", ["group", "time"])
def test_data_with_no_labelled_item_yet_can_be_split_by_a_column(kind):
    empty = loaded().take(np.arange(0))
    assert split(empty, SplitPlan((60, 20, 20), kind=kind, column="u")).sizes() == (0, 0, 0)
