import time

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from core.base.formatting import percent
from core.base.frozen import replace
from core.base.progress import report
from core.data.split import Part
from core.evaluation.scoring import evaluate
from core.files.sharing import without_items
from core.models import MODELS
from core.training.experiment import train
from tests.datasets import SMALL, matrix, small_table, table
from tests.gui.user import LEFT, User


def overlapping(classes=2):
    random, y = np.random.default_rng(0), np.arange(300) % classes
    return matrix(random.normal(size=(300, 3)) + 0.7 * y[:, None], np.array(["a", "b", "c"])[y])


def click_cell(user, view, row, column=0):
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center())
    user.settle()


def counts(results):
    return [[int(text) for text in row[1:]] for row in results.matrix.texts()]


def metrics(user, part=Part.VALIDATION):
    return evaluate(user.controller.experiment(), part).metrics


def use_file(user, monkeypatch, path, text):
    path.write_text(text)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    menu = user.find("Use other data").menu()
    menu.popup(user.window.pos())
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    user.settle()


def test_a_confusion_matrix_is_a_few_clicks_from_launch(user, qtbot):
    newcomer = User(qtbot, keep_tabs=True)
    newcomer.click("home-points", newcomer.window)
    newcomer.click("end")
    page = newcomer.go("Evaluate")
    assert page.results.matrix.isVisible()
    assert counts(page.results) == metrics(newcomer).confusion.tolist()
    newcomer.leave()


@pytest.mark.parametrize(("turn", "kind"), list(enumerate(SMALL)))
def test_every_model_shows_its_matrix_and_curves(user, turn, kind):
    """The page reads only verdicts, so the kinds of data take the models in turn."""
    page = user.open(SMALL[kind](45), "Evaluate")
    for model in list(MODELS.values())[turn :: len(SMALL)]:
        user.choose("model", model.spec.title)
        assert counts(page.results) == metrics(user).confusion.tolist()
        assert f"baseline {percent(metrics(user).baseline)}" in user.reads(page)
        assert ("no better than always" in user.reads(page)) == (
            metrics(user).accuracy <= metrics(user).baseline
        )
        user.click("Curves")
        assert page.curves.roc.points[[0, -1]].tolist() == [[0, 0], [1, 1]]
        assert ("no probabilities" in user.reads(page)) == (
            model.spec.name in ("perceptron", "bandit", "svm", "adaboost")
        )
        user.click("Confusion")


def test_a_cell_lists_its_items_and_an_item_opens_in_try(user):
    page = user.open(overlapping(), "Evaluate")
    found, listing = evaluate(user.controller.experiment()), page.results.listing
    assert len(listing.table.texts()) == found.metrics.mistakes
    click_cell(user, page.results.matrix, 0, 2)
    sureness = [float(row[-1].rstrip("%")) for row in listing.table.texts()]
    assert len(sureness) == found.metrics.confusion[0, 1]
    assert sureness == sorted(sureness, reverse=True)
    QTest.keyClick(page.results.matrix, Qt.Key.Key_Left)
    assert "“a” CALLED “a”" in user.reads(page)
    user.click("All mistakes")
    click_cell(user, listing.table, 0)
    worst = found.listing()[0]
    assert user.controller.probe["x0"].cell(0) == found.dataset.items["x0"].cell(found.rows[worst])
    assert user.find("verdict").text() == found.dataset.classes[found.predicted[worst]]


def test_a_thumbnail_opens_in_try(user):
    page = user.open(SMALL["image"](), "Evaluate")
    click_cell(user, page.results.matrix, 2, 3)
    click_cell(user, user.find("Pictures"), 0)
    assert user.find("verdict").text() == "7"


def test_shares_the_training_part_and_the_playhead(user):
    page = user.open(overlapping(), "Evaluate")
    user.choose("Part", "Train")
    assert counts(page.results) == metrics(user, Part.TRAIN).confusion.tolist()
    user.click("Start")
    assert counts(page.results) == [[90, 0], [90, 0]]
    assert page.results.figures.table.texts()[-1] == ["b", "undefined", "0%", "0%"]
    assert "TP / (TP + FP)" in page.results.figures.table.cells.at(1, 1).tip
    user.click("Shares")
    assert page.results.matrix.texts() == [["a", "100%", "0%"], ["b", "100%", "0%"]]


def test_slow_scoring_shows_progress_and_can_be_cancelled(user, qtbot, monkeypatch):
    def endless(*_):
        while True:
            report("Finding neighbours", 0.5)
            time.sleep(0.01)

    page = user.open(overlapping(), "Evaluate")
    monkeypatch.setattr("gui.pages.evaluate.page.evaluate_sample", endless)
    QTest.keyClick(page.part, Qt.Key.Key_Down)
    qtbot.waitUntil(page.progress.isVisible)
    assert "right" not in user.reads(page)
    user.click("Cancel", page)
    assert "Scoring was cancelled" in user.reads(page)


def test_every_view_fits_a_small_window_even_with_warnings(user):
    page = user.open(
        matrix(np.arange(100.0)[:, None], ["rare"] * 10 + ["usual"] * 90), "Evaluate", model="baseline"
    )
    assert "accuracy flatters" in user.reads(page)
    for step in ("Confusion", "Curves", "Compare", "Test", "Open the test part"):
        user.click(step)
        assert page.visibleRegion().boundingRect() == page.rect()


def test_an_empty_validation_part_gives_way_to_folds(user):
    page = user.open(small_table(), "Evaluate", split=(100, 0, 0))
    assert (page.part.currentText(), "on 90 rows" in user.reads(page)) == ("5 folds", True)
    user.controller.set_recipe(replace(user.controller.recipe, split=(80, 20, 0)))
    user.settle()
    assert (page.part.currentText(), "on 18 rows" in user.reads(page)) == ("Validation", True)
    user.press("Ctrl+Z")
    user.click("Test")
    assert "There is no test part" in user.reads(page)


@pytest.mark.parametrize(("positive", "sign"), [("b", -1), ("a", 1)])
def test_dragging_the_threshold_sets_the_cutoff(user, positive, sign):
    page = user.open(overlapping(), "Evaluate")
    user.click("Curves")
    user.choose("Positive class", positive)
    plot = page.curves.roc
    path = [plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, 1))) for x in (0.2, 0.5, 0.8)]
    user.drag(plot.viewport(), path)
    assert sign * user.controller.settings["cutoff"] > 0.5
    outcomes = metrics(user).outcomes("ab".index(positive))
    assert outcomes.false_positive_rate == pytest.approx(0.8, abs=0.05)
    assert f"false-positive rate {percent(outcomes.false_positive_rate)}" in user.reads(page)
    QTest.keyClick(page.curves.slider, Qt.Key.Key_Right)
    user.settle()
    after = metrics(user).outcomes("ab".index(positive))
    assert after.tp + after.fp == outcomes.tp + outcomes.fp - 1
    user.click("Reset", page)
    assert user.controller.settings["cutoff"] == 0


def test_the_test_part_opens_only_on_a_click_and_each_look_is_counted(user):
    page = user.open(overlapping(), "Evaluate")
    user.click("Test")
    assert "60 rows, sealed" in user.reads(page)
    assert "right" not in user.reads(page)
    user.click("Open the test part")
    assert counts(page.test.results) == metrics(user, Part.TEST).confusion.tolist()
    assert "opened once, under one model." in user.reads(page)
    assert "flatter" not in user.reads(page)
    user.click("Curves")
    assert page.curves.slider.maximum() == 60
    assert f"{percent(metrics(user).accuracy)} right" in user.reads(page)
    user.click("Test")
    user.choose("model", "Naive Bayes")
    assert not page.test.results.isVisible()
    user.click("Open the test part")
    assert "opened 2 times, under 2 different models. Its figure may therefore flatter" in user.reads(page)
    user.click("Start")
    assert not page.test.results.isVisible()


def test_a_separate_file_becomes_the_test_part(user, monkeypatch, tmp_path):
    page = user.open(overlapping(), "Evaluate")
    user.click("Test")
    use_file(user, monkeypatch, tmp_path / "short.csv", "x0,class\n1,a\n2,b\n")
    assert "x1" in page.test.banner.message.text()
    assert user.controller.split.sizes() == (180, 60, 60)
    use_file(
        user,
        monkeypatch,
        tmp_path / "later.csv",
        "class,x2,x1,x0\na,-3,-3,-3\nb,4,4,4\nb,-4,-4,-4\nz,0,0,0\n",
    )
    assert "Left out of the test part: 1 item" in user.reads(page)
    user.click("Open the test part")
    assert counts(page.test.results) == [[1, 0], [1, 1]]
    user.press("Ctrl+Z")
    assert "60 rows, 60 seen" in user.reads(page)  # they stood in train and validation meanwhile


def test_an_exported_model_is_scored_on_a_file(user, monkeypatch, tmp_path):
    page = user.open(without_items(train(overlapping())), "Evaluate")
    user.click("Test")
    use_file(user, monkeypatch, tmp_path / "later.csv", "class,x2,x1,x0\na,-3,-3,-3\nb,4,4,4\n")
    assert counts(page.test.results) == [[1, 0], [0, 1]]


def test_compare_ranks_adopts_and_pins(user):
    page = user.open(overlapping(3), "Evaluate")
    user.click("Compare")
    table = page.comparison.table
    figures = [float(row[3].rstrip("%")) for row in table.texts()]
    assert (len(figures), figures) == (len(MODELS), sorted(figures, reverse=True))
    user.click("Keep curve")
    tree = [row[0] for row in table.texts()].index(MODELS["tree"].spec.title)
    click_cell(user, table, tree)
    assert table.texts()[tree][0].endswith("in use")
    assert table.texts()[tree][3] == percent(metrics(user).accuracy)
    assert [pin.title for pin in user.controller.pins] == ["Additive model"]
    user.enter("seed", "1")
    assert table.texts() == []


def test_adopting_a_row_says_that_the_threshold_is_dropped(user):
    page = user.open(overlapping(), "Evaluate", settings={"cutoff": 1.5})
    user.click("Compare")
    table = page.comparison.table
    click_cell(user, table, [row[0] for row in table.texts()].index(MODELS["tree"].spec.title))
    assert user.controller.settings["cutoff"] == 0 and "dropped the decision threshold" in user.reads()


@pytest.mark.parametrize(("stem", "heading"), [("kind ", "kind A"), ("a very long name for class ", "1")])
def test_columns_are_numbered_where_their_names_have_no_room(user, stem, heading):
    page = user.open(table([stem + letter for letter in "ABC" * 10], f=range(30)), "Evaluate")
    tiles = page.results.matrix
    assert tiles.cells.headerData(1, Qt.Orientation.Horizontal) == heading
    assert 0 <= tiles.viewport().width() - tiles.horizontalHeader().length() < 3
