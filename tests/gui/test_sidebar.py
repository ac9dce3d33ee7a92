import random

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from core.data.split import Part
from core.training.experiment import built_in, train
from tests.datasets import small_texts


def test_dataset_features_model_and_settings_each_retrain(user):
    user.open("blobs", "Boundary")
    user.choose("dataset", "XOR")
    assert user.controller.player.figures.accuracy[1] < 0.8
    user.click("products")
    assert "5 features" in user.reads()
    assert user.controller.player.figures.accuracy[1] > 0.9
    user.choose("model", "k nearest neighbours")
    user.enter("neighbours", "7")
    assert user.controller.frame.model.settings["neighbours"] == 7


def test_a_bad_value_is_refused_by_name_and_the_model_stays(user):
    user.open("iris", model="naive-bayes")
    frame = user.controller.frame
    user.enter("k", "-3")
    assert "k must be a number from 0" in user.reads()
    assert user.find("k").text() == "1"
    assert user.controller.frame is frame


def test_a_recipe_that_cannot_train_leaves_no_result_standing(user):
    user.open("blobs", model="naive-bayes")
    user.choose("likelihood", "Multinomial")
    assert "has negative values" in user.reads()
    assert user.find("verdict").text() == ""
    user.press("Ctrl+Z")
    assert user.find("verdict").text() in ("A", "B")
    assert "has negative values" not in user.reads()


def test_the_split_s_shares_and_seed(user):
    user.open("iris")
    user.enter("split", "80/20/0")
    assert "120 train · 30 validation" in user.reads()
    first = user.controller.split.rows(Part.VALIDATION)
    user.enter("seed", "5")
    assert not np.array_equal(user.controller.frame.setup.validation.rows, first)
    user.enter("split", "80/80")
    assert "three shares that add up to 100" in user.reads()


def test_a_generated_set_takes_a_size_and_classes(user):
    user.open("blobs", "Boundary")
    user.enter("size", "500")
    user.enter("classes", "10")
    assert "500 points · 10 classes" in user.reads()
    assert len(np.unique(user.find("plane").scene.regions.labels)) == 10


def test_another_kind_of_data_gets_its_own_pages(user):
    user.open("iris")
    user.choose("dataset", "SpamAssassin")
    assert user.find("editor")
    assert user.find("verdict").text() in ("safe", "spam")
    user.press("Ctrl+Z")
    assert user.find("Example")


def test_a_bundled_set_opens_beside_the_user_s_own_data(user):
    own = small_texts()
    user.open(own, model="perceptron")
    first = user.tab
    user.choose("dataset", "Iris flowers")
    assert (user.window.tabs[0], user.controller.dataset.name) == (first, "Iris flowers")
    user.window.experiments.setCurrentWidget(first)
    assert user.controller.dataset.items is own.items
    assert (user.find("dataset").currentText(), user.find("model").currentText()) == (own.name, "Perceptron")


def test_two_hundred_rapid_changes_leave_exactly_the_last_one_s_result(user):
    page, chance = user.open("moons", "Boundary"), random.Random(0)
    for _ in range(200):
        box = user.find(chance.choice(["model", "model", "dataset"]))
        up = chance.random() < 0.5 or (box.objectName() == "dataset" and box.currentIndex() > 3)
        QTest.keyClick(box, Qt.Key.Key_Up if up else Qt.Key.Key_Down)
        if chance.random() < 0.5:
            QApplication.processEvents()
    user.settle()
    recipe, drawn = user.controller.recipe, page.view.scene
    expected = train(built_in(recipe), recipe)
    assert drawn.frame.setup.recipe == user.controller.settled
    assert user.find("model").key() == recipe.model
    items = expected.dataset.items
    assert np.array_equal(
        drawn.frame.classifier.predict(items).scores, expected.classifier.predict(items).scores
    )
    assert np.array_equal(page.view.scatter.points[:, 0], items["x₁"].values[page.view.scatter.rows])


def test_the_original_of_an_edited_set_opens_beside_it(user):
    view, edited = user.open("moons", "Boundary").view, user.tab
    size = len(user.controller.dataset)
    user.click("Add points")
    user.drag(view, [view.rect().center()])
    user.choose("dataset", "Moons")
    assert [len(tab.controller.dataset) for tab in user.window.tabs] == [size + 1, size]
    assert edited.findChild(QComboBox, "dataset").currentText() == "Moons, edited"


def test_pages_that_were_built_for_one_kind_never_see_another(user):
    user.open("moons")
    for page in ("Data", "Boundary", "Model", "Try"):
        user.go(page)
    user.choose("dataset", "SpamAssassin")
    for page in ("Data", "Boundary", "Model", "Try"):
        user.go(page)
    user.find("dataset").setFocus()
    user.press("Ctrl+Z")
    assert user.controller.kind == "table" and user.find("verdict").text()
