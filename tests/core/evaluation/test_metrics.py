import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics as oracle
from sklearn.calibration import calibration_curve

from core.evaluation.metrics import Metrics
from core.evaluation.ranking import Calibration, Ranking
from core.training.metrics import ACCURACY, wilson

span = ACCURACY.span
quick = settings(max_examples=40, deadline=None, derandomize=True)
CLASSES = ("a", "b", "c", "d")


def metrics_of(truth, predicted, classes=("safe", "spam")):
    return Metrics.of(classes, np.array(truth, int), np.array(predicted, int), 0)


@quick
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=40))
@example([(0, 0), (1, 0), (1, 0), (2, 2)])  # b is never predicted, c has one item, and d has none
def test_metrics_agree_with_scikit_learn(pairs):
    truth, predicted = zip(*pairs, strict=True)
    ours, options = metrics_of(truth, predicted, CLASSES), {"labels": range(4), "zero_division": np.nan}
    assert (ours.confusion == oracle.confusion_matrix(truth, predicted, labels=range(4))).all()
    assert ours.accuracy == pytest.approx(oracle.accuracy_score(truth, predicted))
    assert ours.baseline == pytest.approx(oracle.accuracy_score(truth, [0] * len(truth)))
    by_class = oracle.precision_recall_fscore_support(truth, predicted, average=None, **options)
    np.testing.assert_allclose((ours.precision, ours.recall, ours.f1, ours.support), by_class)
    macro = oracle.precision_recall_fscore_support(truth, predicted, average="macro", **options)
    np.testing.assert_allclose(ours.macro, macro[:3])
    (tn, fp), (fn, tp) = oracle.multilabel_confusion_matrix(truth, predicted, labels=[1])[0]
    assert ours.outcomes() == (tp, tn, fp, fn)


def test_no_items_leave_every_figure_undefined():
    ours = metrics_of([], [])
    figures = [ours.accuracy, ours.baseline, *ours.interval, *ours.macro, ours.outcomes().false_positive_rate]
    assert np.isnan(figures).all()
    assert (ours.rows, ours.warnings, span(ours.interval)) == (0, (), "undefined")


@pytest.mark.parametrize(("right", "items"), [(0, 1), (1, 1), (0, 30), (27, 30), (30, 30), (1125, 1150)])
def test_the_interval_is_wilsons(right, items):
    expected = binomtest(right, items).proportion_ci(method="wilson")
    assert wilson(right / items, items) == pytest.approx(expected)


def test_always_answering_safe_is_called_out():
    ours = metrics_of([0] * 66 + [1] * 34, [0] * 100)
    assert (ours.accuracy, ours.baseline, ours.recall[1]) == (0.66, 0.66, 0)
    no_better, imbalance, never = ours.warnings
    assert "no better than always answering “safe”" in no_better
    assert "the recall of “spam” is 0%" in imbalance
    assert "Never predicted" in never


def test_warnings_come_only_when_they_are_due():
    assert metrics_of([0] * 90 + [1] * 30, [0] * 90 + [1] * 30).warnings == ()
    (few,) = metrics_of([0, 0, 1, 1], [0, 0, 1, 0]).warnings
    assert "not clearly better" in few
    (rare,) = metrics_of([0] * 900 + [1] * 100, [0] * 950 + [1] * 50).warnings
    assert "95.0%, but the recall of “spam” is 50.0%" in rare


scored = st.lists(st.tuples(st.booleans(), st.integers(-8, 8).map(lambda n: n / 3)), min_size=1, max_size=40)


@quick
@given(scored)
@example([(True, 1.0), (False, 1.0), (False, 0.0)])
def test_curves_agree_with_scikit_learn(pairs):
    positive, scores = map(np.array, zip(*pairs, strict=True))
    ours = Ranking.of(positive, scores)
    if positive.all() or not positive.any():
        assert math.isnan(ours.area)
        return
    rates, recalls, _ = oracle.roc_curve(positive, scores, drop_intermediate=False)
    np.testing.assert_allclose((ours.false_positive_rate, ours.recall), (rates, recalls))
    precisions, _, _ = oracle.precision_recall_curve(positive, scores)
    np.testing.assert_allclose(ours.precision[1:], precisions[-2::-1])
    assert ours.area == pytest.approx(oracle.roc_auc_score(positive, scores))
    assert ours.average_precision == pytest.approx(oracle.average_precision_score(positive, scores))


@quick
@given(scored)
def test_every_point_has_a_cutoff_that_leads_back_to_it(pairs):
    ours = Ranking.of(*map(np.array, zip(*pairs, strict=True)))
    assert [ours.point(ours.cutoff(point)) for point in range(len(ours.tp))] == list(range(len(ours.tp)))


def test_certain_scores_still_give_finite_cutoffs():
    ours = Ranking.of(np.array([True, True, False, False]), np.array([np.inf, 3, 1, -np.inf]))
    assert ours.area == 1
    assert [ours.point(ours.cutoff(point)) for point in range(5)] == [1, 1, 2, 3, 3]


def test_an_empty_part_has_no_curve():
    ours = Ranking.of(np.zeros(0, bool), np.zeros(0))
    assert not ours.defined
    assert np.isnan([ours.area, ours.average_precision]).all()


@quick
@given(st.lists(st.tuples(st.booleans(), st.floats(0, 1)), min_size=1, max_size=60))
def test_calibration_agrees_with_scikit_learn(pairs):
    happened, probabilities = map(np.array, zip(*pairs, strict=True))
    ours = Calibration.of(happened, probabilities)
    np.testing.assert_allclose(
        (ours.observed, ours.claimed),
        calibration_curve(happened, probabilities, n_bins=10, pos_label=True, strategy="uniform"),
    )


def test_overconfidence_is_named_only_beyond_chance():
    def summary(right):
        return Calibration.of(np.arange(400) < right, np.full(400, 0.9)).summary

    assert summary(280).startswith("Overconfident")
    assert summary(358) == "On average it is 90.0% sure, so it expects 40 mistakes. It makes 42."
    assert summary(398).startswith("Underconfident")


def test_an_interval_near_certainty_keeps_both_its_ends():
    assert span((0.99961, 0.99994)) == "99.96% to 99.99%"
    assert span((0.99996, 1.0)) == "99.996% to 100%"
    assert span((0.0, 0.123)) == "0% to 12.3%"
