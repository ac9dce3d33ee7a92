"""The default for a user's texts: what it chooses on folds, and how it explains itself by word."""

import numpy as np
import pytest
from sklearn.metrics import log_loss

import core
from core.base.frozen import replace
from core.data.items import Column, Message, Table
from core.data.split import Part
from core.features.text.counting import measure
from core.files.storage import open_saved
from core.selection.comparison import candidates
from core.selection.tuning import sweep
from core.training.experiment import Experiment, set_up, train
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import fit
from core.views.text.details import Usage, word_details
from core.views.text.evidence import WordEvidence
from tests.datasets import small_texts, small_tickets, texts

WITH_COLUMNS = Recipe(features=("phrases", "spelling", "columns"))


def noisy(share, size=300):
    """Texts whose words tell their class, but of which this share has the wrong label."""
    dataset = small_texts(size)
    wrong = np.random.default_rng(1).random(size) < share
    return replace(dataset, labels=np.where(wrong, 1 - dataset.labels, dataset.labels))


def validation_loss(setup):
    return log_loss(setup.validation.y, fit(setup).predict(setup.validation.x).probabilities)


def test_only_a_users_own_texts_get_it():
    def choice(**given):
        recipe = Recipe(**given).completed("text")
        return recipe.model, *recipe.features

    assert choice() == choice(model="logistic") == ("logistic", "phrases", "spelling")
    for given in ({"model": "naive-bayes"}, {"data": "spam"}, {"textbook": True}, {"bundled": True}):
        assert choice(**given) == ("naive-bayes", "counts")
    assert not set_up(noisy(0.2), Recipe(model="logistic", bundled=True)).chosen


def test_a_setting_of_the_old_default_names_its_model():
    with pytest.raises(core.InputError, match="For k, give --model naive-bayes"):
        train(small_texts(), Recipe(settings={"k": 2}))
    with pytest.raises(core.InputError, match="For k, give --model naive-bayes"):
        list(sweep(set_up(small_texts(), Recipe()), "k"))


def test_noisier_labels_get_a_larger_penalty_which_validates_better():
    clean, unclean = (set_up(noisy(share), Recipe()) for share in (0, 0.25))
    assert unclean.chosen["penalty"] > 30 * clean.chosen["penalty"]
    fixed = set_up(unclean.dataset, Recipe(settings=clean.chosen))
    assert not fixed.chosen and validation_loss(unclean) < 0.7 * validation_loss(fixed)


def test_only_the_training_part_has_a_say_in_the_penalty():
    setup = set_up(dataset := noisy(0.1), Recipe())
    labels = np.where(setup.split.parts == Part.TRAIN, dataset.labels, 1 - dataset.labels)
    assert prepare(replace(dataset, labels=labels), setup.split, setup.recipe).chosen == setup.chosen
    clean = replace(dataset, labels=noisy(0).labels)
    assert prepare(clean, setup.split, setup.recipe, earlier=setup).chosen != setup.chosen


def test_a_saved_experiment_replays_with_the_chosen_settings(tmp_path):
    setup = set_up(small_tickets(120), WITH_COLUMNS)
    core.save(Experiment.of(setup, fit(setup)), tmp_path / "saved.perceptory")
    opened = open_saved(tmp_path / "saved.perceptory")
    assert setup.chosen.keys() == {"penalty", "column-weight"}
    assert setup.chosen.items() <= opened.recipe.settings.items()
    assert np.array_equal(fit(opened.setup()).weights, opened.classifier.model.weights)


def test_columns_count_for_as_much_as_they_tell():
    dataset, random = noisy(0.15), np.random.default_rng(2)
    noise = [Column(f"noise {n}", random.normal(size=300)) for n in range(30)]
    telling = [Column("stars", 4.0 * dataset.labels + random.normal(size=300))]
    idle, useful = (
        set_up(replace(dataset, items=dataset.items.with_table(Table(tuple(own)))), WITH_COLUMNS)
        for own in (noise, telling)
    )
    assert idle.chosen["column-weight"] < 0.3 <= useful.chosen["column-weight"]
    assert idle.train.x[:, [-1]].toarray().std() == pytest.approx(idle.chosen["column-weight"])
    unweighed = set_up(idle.dataset, WITH_COLUMNS.with_settings({"column-weight": 1}))
    assert validation_loss(idle) < validation_loss(unweighed)


def test_compare_and_the_quick_search_try_it():
    setup = set_up(small_texts(), Recipe(model="naive-bayes"))
    for quick in (False, True):
        assert candidates(setup, "logistic", quick=quick)[0].features == ("phrases", "spelling")


@pytest.fixture(scope="module")
def reviews():
    bodies = ["not good at all", "not good, a refund please", "refunds are slow", "very good", "good food"]
    return set_up(texts(["bad", "bad", "bad", "fine", "fine"], bodies), Recipe(split=(100, 0, 0)))


def test_a_word_gets_its_term_half_of_its_pairs_and_its_share_of_each_run(reviews):
    classifier = reviews.classifier(fit(reviews))
    item = measure([Message("Not good food, zzz refunded food")])
    whole, by_word = classifier.explain(item, by_word=False), classifier.explain(item)
    typed = ["not", "good", "food", "refunded", "food"]
    expected = dict.fromkeys(typed, 0.0)
    for name, adds in zip(whole.terms.names, whole.margins(1, 0), strict=True):
        run = name.strip("…")
        is_run = "…" in name or "_" in name
        holders = [word for word in typed for _ in range(f"_{word}_".count(run))] if is_run else name.split()
        for word in holders:
            expected[word] += adds / len(holders)
    assert "not good" in whole.terms.names
    assert dict(zip(by_word.terms.names, by_word.margins(1, 0), strict=True)) == pytest.approx(expected)
    assert by_word.terms.base + by_word.terms.scores.sum(axis=0) == pytest.approx(by_word.scores)
    places = dict(zip(by_word.terms.names, by_word.spans, strict=True))
    assert [span[1:] for span in places["food"]] == [(9, 13), (28, 32)]
    assert [span[1:] for span in by_word.unseen] == [(15, 18)]


def test_a_words_details_list_parts_that_add_up_to_it(reviews):
    evidence = WordEvidence.of(reviews.classifier(fit(reviews)), measure([Message("not good")]))
    _, _, *parts, total = word_details(evidence, 1, Usage.of(reviews)).replace("−", "-").splitlines()
    assert any(part.startswith("not good: ") for part in parts) and "other parts" in parts[-1]
    assert sum(float(part.split(": ")[1]) for part in parts) == pytest.approx(evidence.adds[1], abs=0.03)
    assert float(total.split()[1].rstrip(",")) == pytest.approx(evidence.adds[1], abs=0.01)


def test_columns_keep_their_own_terms_beside_the_words():
    experiment = train(dataset := small_tickets(), WITH_COLUMNS)
    found = experiment.classifier.explain(dataset.items, 4)
    words = {name for name, spans in zip(found.terms.names, found.spans, strict=True) if spans}
    assert words == dataset.items.bag(4).keys() and "mass" in found.terms.names
    assert found.terms.base + found.terms.scores.sum(axis=0) == pytest.approx(found.scores)
