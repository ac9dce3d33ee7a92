import numpy as np
import pytest
from sklearn import metrics as oracle

from core.base.errors import InputError
from core.data.split import Part
from core.evaluation.ranking import calibration, ranking
from core.evaluation.scoring import evaluate, evaluate_other, with_test_part
from core.models import MODELS
from core.training.experiment import train
from core.training.recipe import Recipe
from tests.datasets import SMALL, matrix, small_table, small_texts, table, texts


def noisy(classes=2):
    random, y = np.random.default_rng(0), np.arange(300) % classes
    return matrix(random.normal(size=(300, 3)) + 0.7 * y[:, None], y)


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("model", MODELS)
def test_every_model_is_evaluated_on_every_kind_even_with_no_validation(kind, model):
    experiment = train(SMALL[kind](45), Recipe(model=model, split=(70, 0, 30)))
    empty, test = evaluate(experiment), evaluate(experiment, Part.TEST)
    assert (len(empty), len(empty.listing()), calibration(empty)) == (0, 0, None)
    assert np.isnan([empty.metrics.accuracy, ranking(empty).area]).all()
    assert test.metrics.rows == experiment.split.sizes()[2]
    assert len(test.listing()) == test.metrics.mistakes
    assert 0 <= ranking(test).area <= 1


@pytest.mark.parametrize("model", ["logistic", "naive-bayes", "knn"])
def test_one_class_against_the_rest_ranks_as_its_probability_does(model):
    found = evaluate(train(noisy(3), Recipe(model=model)))
    for label in range(3):
        expected = oracle.roc_auc_score(found.truth == label, found.verdicts.probabilities[:, label])
        assert ranking(found, label).area == pytest.approx(expected)


def test_a_cell_lists_its_items_with_the_most_confident_first():
    found = evaluate(train(noisy()))
    listed = found.listing((0, 1))
    assert len(listed) == found.metrics.confusion[0, 1] > 2
    assert set(found.dataset.labels[found.rows[listed]]) == {0}
    assert (np.diff(found.verdicts.probabilities[listed, 1]) <= 0).all()


@pytest.mark.parametrize("model", ["logistic", "perceptron", "naive-bayes", "tree", "knn"])
def test_a_cutoff_taken_from_the_curve_gives_that_point(model):
    curve = ranking(evaluate(train(noisy(), Recipe(model=model))))
    cutoff = curve.cutoff(len(curve.tp) // 4) or 0.1
    outcomes = evaluate(train(noisy(), Recipe(model=model, settings={"cutoff": cutoff}))).metrics.outcomes()
    assert (outcomes.tp, outcomes.fp) == (curve.tp[curve.point(cutoff)], curve.fp[curve.point(cutoff)])


@pytest.mark.parametrize("cutoff", [0, -2, 2])
def test_calibration_counts_the_mistakes_of_the_matrix_under_a_threshold(cutoff):
    found = evaluate(train(noisy(), Recipe(settings={"cutoff": cutoff})))
    assert calibration(found).summary.endswith(f"It makes {found.metrics.mistakes}.")


def test_other_items_are_matched_by_class_name():
    experiment = train(small_texts())
    other = texts(["spam", "advert", "spam"], ["free cash", "claim prize", "meeting agenda"])
    found = evaluate_other(experiment, other)
    assert found.metrics.classes == ("advert", "safe", "spam")
    assert found.metrics.confusion.tolist() == [[0, 0, 1], [0, 0, 0], [0, 1, 1]]
    assert "1 item whose class training never had (“advert”)" in found.warnings[0]


def test_other_items_of_the_wrong_kind_or_classes_are_refused():
    experiment = train(small_texts())
    with pytest.raises(InputError, match="none of those that the model learnt"):
        evaluate_other(experiment, texts(["0", "1"], ["free", "lunch"]))
    with pytest.raises(InputError, match="reads text data"):
        evaluate_other(experiment, small_table())
    with pytest.raises(InputError, match="reads text data"):
        with_test_part(experiment.dataset, small_table(), Recipe())


def test_a_separate_test_part_adds_no_word_and_no_class():
    other = texts(["spam", "safe", "advert"], ["free zorblat", "lunch zorblat", "sale"])
    dataset = with_test_part(
        with_test_part(small_texts(), small_texts(10, seed=5), Recipe()), other, Recipe()
    )
    experiment = train(dataset)
    assert (len(dataset), dataset.classes, experiment.split.sizes()[2]) == (92, ("safe", "spam"), 2)
    assert "zorblat" not in experiment.classifier.extractor.schema.names
    assert evaluate(experiment, Part.TEST).metrics.accuracy == 1
    assert "Left out of the test part: 1 item" in dataset.warnings[-1]


def test_a_separate_test_part_takes_nothing_from_training():
    dataset = small_texts()
    with pytest.raises(InputError, match="already in this data"):
        with_test_part(dataset, dataset, Recipe())
    joined = with_test_part(
        dataset, dataset.take(np.arange(5)).joined(texts(["spam"], ["zorblat"])), Recipe()
    )
    assert train(joined).split.rows(Part.TEST).tolist() == [90]
    assert "5 items that this data already had" in joined.warnings[-1]


def test_more_scores_than_the_limit_are_refused_before_any_is_computed():
    experiment = train(table([f"k{n % 1000}" for n in range(2000)], x=range(2000)), Recipe(model="baseline"))
    with pytest.raises(InputError, match="1,000 classes × 100,001 items are more than the limit"):
        evaluate_other(experiment, experiment.dataset.take(np.zeros(100_001, int)))
