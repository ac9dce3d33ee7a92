import time

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtTest import QTest

from core.base.formatting import percent
from core.base.progress import report
from core.data.split import Part
from core.evaluation.scoring import evaluate
from core.models import MODELS
from core.selection import tuning
from tests.datasets import SMALL, matrix, small_table
from tests.gui.user import LEFT


def crossed():
    x = np.random.default_rng(0).normal(size=(300, 3))
    return matrix(x, x[:, 0] * x[:, 1] > 0)


def click_row(user, table, row):
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 0)).center())
    user.settle()


def validation(user):
    return percent(evaluate(user.controller.experiment()).metrics.accuracy)


@pytest.mark.parametrize("kind", SMALL)
def test_a_sweep_takes_one_click_and_goes_with_its_model(user, kind):
    page = user.open(SMALL[kind](30), "Tune", model="perceptron")
    for model in ("naive-bayes", "knn", "tree"):
        user.choose("model", MODELS[model].spec.title)
        assert page.study("setting").table.texts() == []
        user.click(page.study("setting").button)
        assert validation(user) in [row[2] for row in page.study("setting").table.texts()]


def test_the_best_value_is_marked_and_applied_on_request(user):
    page = user.open(crossed(), "Tune", model="tree", settings={"depth": 1})
    user.click(page.study("setting").button)
    rows = page.study("setting").table.texts()
    (best,) = (row for place, row in enumerate(rows) if page.study("setting").table.cells.at(place, 0).bold)
    assert float(best[2].rstrip("%")) == max(float(row[2].rstrip("%")) for row in rows)
    assert user.controller.settings["depth"] == 1
    user.click(f"Apply depth = {best[0]}")
    assert validation(user) == best[2]
    assert page.study("setting").table.texts() == rows
    assert "It is in use" in user.reads(page)
    click_row(user, page.study("setting").table, 1)
    user.click("Apply depth = 2")
    assert validation(user) == rows[1][2]
    user.choose("Setting to sweep", "Leaf size")
    assert page.study("setting").table.texts() == []


def test_results_are_drawn_as_they_arrive_and_can_be_cancelled(user, qtbot, monkeypatch):
    def endless(setup, **_):
        yield tuning.Trial(0.0, 1, 0.5, (0.3, 0.7), 18, (1, 0.5), 0.5, 18)
        while True:
            report("Trying", 0.25)
            time.sleep(0.01)

    page = user.open(small_table(), "Tune")
    monkeypatch.setattr(tuning, "sweep", endless)
    QTest.mouseClick(page.study("setting").button, LEFT)
    qtbot.waitUntil(lambda: page.study("setting").progress.value() == 250)
    qtbot.waitUntil(lambda: bool(page.study("setting").table.texts()))
    assert page.study("setting").table.texts() == [["0", "100%", "50.0%"]]
    user.click("Cancel", page)
    assert "Stopped before the end" in user.reads(page)
    assert not page.study("setting").progress.isVisible()


def test_with_no_validation_part_folds_still_work(user):
    page = user.open(small_table(), "Tune", split=(100, 0, 0))
    assert page.study("setting").method.currentText() == "5 folds"
    user.click(page.study("setting").button)
    assert "Best: penalty" in user.reads(page)
    user.click("Cross-validation")
    user.click("Cross-validate")
    assert [row[0] for row in page.study("cross-validation").table.texts()] == list("12345")
    assert "of 90 are right" in user.reads(page)


def test_the_learning_curve_ends_at_the_present_model(user):
    page = user.open(crossed(), "Tune", model="knn")
    user.click("Learning curve")
    user.click("Draw the curve")
    assert page.study("learning-curve").table.texts()[-1][::2] == ["180", validation(user)]


def test_a_helpful_feature_group_can_be_added(user):
    page = user.open(crossed(), "Tune")
    user.click("Features", page)
    user.click("Measure")
    name, used, with_it, without_it, _ = page.study("features").table.texts()[1]
    assert (name, used, without_it) == ("Squares and products", "no", validation(user))
    click_row(user, page.study("features").table, 1)
    user.click("Add Squares and products")
    assert validation(user) == with_it


def test_the_baseline_has_nothing_to_tune(user):
    page = user.open(small_table(), "Tune", model="baseline")
    assert "no setting to tune" in user.reads(page)
    assert not page.study("setting").button.isEnabled()


def test_the_dashed_line_is_what_the_commonest_class_gets_on_the_items_that_were_scored(user):
    x = np.random.default_rng(0).normal(size=(203, 2))
    page = user.open(matrix(x, x[:, 0] > 0.6), "Tune", model="knn")
    labels, parts = user.controller.dataset.labels, user.controller.split.parts

    def line(study):
        user.click(study.button)
        (found,) = (item for item in study.chart.getViewBox().addedItems if isinstance(item, pg.InfiniteLine))
        return found.value()

    assert line(page.study("setting")) == pytest.approx(np.mean(labels[parts == Part.VALIDATION] == 0))
    user.click("Cross-validation")
    assert line(page.study("cross-validation")) == pytest.approx(np.mean(labels[parts != Part.TEST] == 0))
