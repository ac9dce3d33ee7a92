import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from core.base.errors import InputError
from core.base.frozen import replace
from core.base.progress import Cancelled, watching
from core.data.split import Part
from core.evaluation.scoring import evaluate
from core.models import MODELS
from core.models.bayes import smoothing
from core.models.neighbours import knn
from core.selection import tuning
from core.selection.comparison import Unsuitable, compare, ranked
from core.selection.trials import folds
from core.training.experiment import set_up, train
from core.training.preparation import prepare
from core.training.recipe import Recipe
from tests.datasets import SHORT_RUNS, SMALL, fingerprint, matrix, small_table, small_texts, table


def mislabelled(dataset):
    """So that accuracies differ from one setting to the next."""
    random = np.random.default_rng(1)
    other = random.integers(len(dataset.classes), size=len(dataset), dtype=np.int32)
    return replace(dataset, labels=np.where(random.random(len(dataset)) < 0.4, other, dataset.labels))


def trained_afresh(dataset, recipe):
    experiment = train(dataset, recipe)
    return tuple(evaluate(experiment, part).metrics.accuracy for part in (Part.TRAIN, Part.VALIDATION))


@pytest.mark.parametrize(
    ("kind", "features", "settings"),
    [
        ("text", "counts", {}),
        ("text", "presence", {"smooth-prior": True}),
        ("text", "counts", {"cutoff": 0.5}),
        ("image", "on-off", {}),
        ("table", "columns", {}),
        ("table", "columns", {"likelihood": "categorical"}),
    ],
)
def test_the_fast_sweep_of_k_equals_training_afresh(kind, features, settings):
    dataset = mislabelled(SMALL[kind]())
    recipe = Recipe(model="naive-bayes", features=(features,), settings=settings)
    trials = list(tuning.sweep(set_up(dataset, recipe), "k"))
    assert len(trials) == 20
    assert len({trial.train for trial in trials}) > 1
    for trial in trials:
        assert trial[1:3] == trained_afresh(dataset, recipe.with_settings({"k": trial.value}))


def test_the_fast_sweep_gives_the_same_in_blocks(monkeypatch):
    setup = set_up(mislabelled(small_texts(200)), Recipe(model="naive-bayes"))
    whole = list(tuning.sweep(setup, "k"))
    monkeypatch.setattr(smoothing, "BLOCK_CELLS", 150)
    assert list(tuning.sweep(setup, "k")) == whole


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("model", MODELS)
def test_every_offered_setting_sweeps_to_what_applying_it_gives(kind, model):
    dataset, recipe = mislabelled(SMALL[kind](30)), Recipe(model=model, settings=SHORT_RUNS.get(model, {}))
    setup = set_up(dataset, recipe)
    for setting in tuning.sweepable(setup.recipe, setup.settings):
        values = tuning.values(setting, setup.settings[setting.name], len(setup.train))
        assert setup.settings[setting.name] in values
        (trial,) = tuning.sweep(setup, setting.name, values[:1])
        assert trial[1:3] == trained_afresh(dataset, recipe.with_settings({setting.name: trial.value}))


def test_an_impossible_value_is_skipped():
    setup = set_up(table("ab" * 10, x=np.arange(20) - 10), Recipe(model="naive-bayes"))
    tried = [trial.value for trial in tuning.sweep(setup, "likelihood")]
    assert tried == ["auto", "bernoulli", "categorical", "gaussian"]


@pytest.mark.parametrize(
    ("recipe", "name", "message"),
    [
        (Recipe(), "depth", "give --model tree.*Choose from: penalty, smoothing"),
        (Recipe(model="logistic"), "rate", "only when solver is gradient"),
        (Recipe(split=(80, 0, 20)), "penalty", "validation part is empty"),
    ],
)
def test_a_sweep_that_cannot_run_says_why(recipe, name, message):
    with pytest.raises(InputError, match=message):
        next(tuning.sweep(set_up(small_table(), recipe), name))


def test_a_tie_keeps_the_present_value():
    trials = [
        tuning.Trial(value, 1, score, (0, 1), 10, (1, score), 0.5, 10)
        for value, score in enumerate([0.5, 0.9, 0.9, 0.9])
    ]
    assert [tuning.best(trials, present).value for present in (3, 0)] == [3, 2]


def test_cross_validation_refits_the_vocabulary_as_a_scikit_learn_pipeline_does():
    dataset = mislabelled(small_texts(40))
    setup = set_up(dataset, Recipe(model="naive-bayes"))
    bodies = np.array([message.body for message in dataset.items.messages])
    fold_rows, trials = folds(setup, 4), list(tuning.cross_validate(setup, 4))
    held_out = np.concatenate([rows for _, rows in fold_rows])
    assert sorted(held_out) == np.flatnonzero(setup.split.parts != Part.TEST).tolist()
    for (rows, others), trial in zip(fold_rows, trials, strict=True):
        peer = make_pipeline(CountVectorizer(token_pattern=r"\w+"), MultinomialNB())
        peer.fit(bodies[rows], dataset.labels[rows])
        assert trial.validation == peer.score(bodies[others], dataset.labels[others])
    (swept,) = tuning.sweep(setup, "k", [1], fold_count=4)
    assert swept[1:] == tuning.pooled(trials, setup.recipe.chosen_metric)[1:]


def test_folds_need_no_validation_part_but_some_items():
    assert len(list(tuning.cross_validate(set_up(small_table(), Recipe(split=(100, 0, 0)))))) == 5
    with pytest.raises(InputError, match="too few items"):
        next(tuning.cross_validate(set_up(table("ab", x=[1, 2]), Recipe())))


def test_the_learning_curve_ends_at_the_whole_training_part():
    dataset = mislabelled(small_table(200))
    trials = list(tuning.learning_curve(set_up(dataset, Recipe())))
    sizes = [trial.value for trial in trials]
    assert sizes == sorted(set(sizes))
    assert (sizes[0], sizes[-1]) == (6, 120)
    assert trials[-1][1:3] == trained_afresh(dataset, Recipe())


def test_contributions_find_the_features_that_matter():
    x = np.random.default_rng(0).normal(size=(300, 3))
    setup = set_up(matrix(x, x[:, 0] * x[:, 1] > 0), Recipe(features=("columns", "products")))
    gains = {found.name: found.gain for found in tuning.contributions(setup)}
    assert min(gains["Squares and products"], gains["Column “x0”"], gains["Column “x1”"]) > 0.25
    assert max(abs(gains["Columns"]), abs(gains["Column “x2”"])) < 0.1


def test_products_are_not_tried_on_a_large_table(monkeypatch):
    monkeypatch.setattr("core.selection.trials.MOST_PRODUCT_CELLS", 100)
    x = np.random.default_rng(0).normal(size=(100, 2))
    setup = set_up(matrix(x, x[:, 0] * x[:, 1] > 0), Recipe())
    assert {row.recipe.features for row in ranked(compare(setup))} == {("columns",)}
    assert "Squares and products" not in [found.name for found in tuning.contributions(setup)]


@pytest.mark.parametrize("kind", SMALL)
def test_compare_has_a_row_for_each_model_that_trains_back_to_its_figures(kind):
    dataset = mislabelled(SMALL[kind](60))
    rows = ranked(compare(set_up(dataset, Recipe())))
    assert {row.recipe.model for row in rows} == set(MODELS)
    assert (np.diff([row.scores.validation for row in rows]) <= 0).all()
    for row in rows:
        typed = {name: str(value) for name, value in row.recipe.settings.items()}
        recipe = Recipe(model=row.recipe.model, features=row.recipe.features, settings=typed)
        assert (row.scores.train, row.scores.validation) == trained_afresh(dataset, recipe)
        assert row.scores.interval[0] <= row.scores.validation <= row.scores.interval[1]


def test_compare_says_why_a_model_does_not_suit(monkeypatch):
    monkeypatch.setattr(knn, "MOST_EXAMPLES", 5)
    results = list(compare(set_up(small_texts(40), Recipe(features=("presence",))), same_features=True))
    (refused,) = (result for result in results if isinstance(result, Unsuitable))
    assert (refused.model, "at most 5" in refused.reason) == ("knn", True)
    assert {row.recipe.features for row in ranked(results)} == {("presence",)}


@pytest.mark.parametrize("kind", SMALL)
def test_changing_the_test_rows_changes_no_tuned_value_and_no_ranking(kind):
    dataset = mislabelled(SMALL[kind](60))
    setup = set_up(dataset, Recipe(model="naive-bayes"))
    swapped, sealed = np.arange(60), setup.split.rows(Part.TEST)
    swapped[sealed] = 60 + np.arange(len(sealed))
    changed = dataset.joined(SMALL[kind](60, seed=9)).take(swapped)
    assert fingerprint(changed) != fingerprint(dataset)

    def findings(setup):
        studies = (
            tuning.sweep(setup, "k"),
            tuning.sweep(setup, "variance-floor", fold_count=3),
            tuning.cross_validate(setup),
            tuning.learning_curve(setup),
            tuning.contributions(setup),
            ((row.recipe, row.scores.train, row.scores.validation) for row in ranked(compare(setup))),
        )
        return [list(study) for study in studies]

    assert findings(prepare(changed, setup.split, setup.recipe)) == findings(setup)


def test_progress_only_rises_and_can_cancel():
    setup, seen = set_up(small_table(), Recipe()), []

    def watcher(activity, fraction):
        seen.append(fraction)
        if fraction >= 0.5:
            raise Cancelled

    with watching(watcher), pytest.raises(Cancelled):
        list(compare(setup))
    assert seen == sorted(seen)
    assert len(set(seen)) > 3
