"""What the window says of a step or a verdict, worked out again from what it displays."""

import numpy as np
import pytest
from PySide6.QtWidgets import QDialog

from core.base.formatting import number, percent, signed
from core.base.frozen import replace
from core.base.worksheet import markdown
from core.files.report import report
from core.files.storage import export_model, open_saved, save
from core.models.scores import sigmoid
from core.presenters import PRESENTERS
from core.presenters.displays import Curve, Display, Weights
from core.presenters.presenter import Presenter
from gui.shell.starters import BLANKS
from gui.state.choices import Choices
from tests.datasets import SMALL, rows, table
from tests.gui.pages.test_model import tour


def in_full(user, button):
    user.click(button)
    (dialog,) = (each for each in user.tab.findChildren(QDialog) if each.isVisible())
    text = markdown(dialog.view.sheet)
    dialog.close()
    return text


def vector(text):
    return np.array(text.replace("−", "-").split(", "), float)


def test_a_homework_step_of_logistic_regression_is_the_textbooks(user):
    recipe = replace(BLANKS[0].recipe, model="logistic", settings={"batch": 1})
    user.window.add_tab(Choices(recipe, table("ABB", a=[1, 3, 2], b=[1, 2, 4])), "Homework", "Boundary")
    user.settle()
    for move in ("start", "step", "step"):
        user.click(move)
    w, f = 0.1 * -0.5 * np.ones(3), np.array([1, 3, 2])
    z = w @ f
    g = (1 - sigmoid(z)) * f
    view = user.find("this-step").view
    (rule,) = view.rules
    assert rule.rule == "w ← w + α δ f(x)"
    assert vector(", ".join(cells[-1] for _, cells in rule.rows)) == pytest.approx(w + 0.1 * g, rel=5e-3)
    assert [(name, line.split(" = ")[-1]) for name, line in view.working] == [
        ("score", number(z)), ("probability of B", number(sigmoid(z))), ("error", number(1 - sigmoid(z))),
    ]  # fmt: skip
    assert "λ" not in in_full(user, "step-in-full")


def test_an_examples_activation_is_labelled_as_before_or_after_its_update(user):
    user.open("blobs", "Boundary", model="perceptron")
    for move in ("start", "mistake", "mistake", "mistake"):
        user.click(move)
    frame = user.controller.frame
    x = frame.setup.train.x[np.flatnonzero(frame.setup.train.rows == frame.rows[0])]
    before, after = (model.predict(x).scores[0, 1] for model in (frame.previous, frame.model))
    assert f"Before the step, its score of {number(before)} said" in user.find("this-step").text()
    user.click("Hide the step")
    assert f"AFTER THE STEP\n{user.find('probe-verdict').text()}\nz = {signed(after)}" in user.reads()


def test_the_positive_class_is_chosen_in_the_sidebar(user):
    user.open("blobs", "Evaluate", model="logistic", settings={"cutoff": 1})
    items, before = user.controller.dataset.items, user.controller.frame.classifier
    assert "With “B” as the positive class" in user.reads()
    user.choose("positive", "A")
    after = user.controller.frame.classifier
    assert "With “A” as the positive class" in user.reads()
    assert after.predict(items).labels.tolist() == before.predict(items).labels.tolist()


def test_a_tree_names_a_gap_as_a_gap(user):
    dataset = table("AABB" * 5, cabin=["C124", "C124", None, None] * 5)
    user.open(dataset, model="tree")
    user.controller.try_item(rows(cabin=["x", None]).take(np.array([1])))
    user.settle()
    assert user.find("verdict").text() == "B"
    assert [cells[0] for cells in user.find("arithmetic").texts()[2:-1]] == ["cabin is missing"]


def test_a_presenter_gives_a_model_its_own_curve_and_view(toy, user, monkeypatch):
    class CentresPresenter(Presenter):
        def curves(self):
            return {
                Curve("spread", "Spread of the centres", "spread", False): float(self.model.centres.std())
            }

        def displays(self):
            names, classes = self.examples.schema.names, self.examples.classes
            table = Weights(names, classes, self.model.centres.T, [(None, 0), (None, 1)], "The class means.")
            return [Display("Centres", "Each class’s mean.", Weights, lambda: table)]

    monkeypatch.setitem(PRESENTERS, toy, CentresPresenter)
    user.open(SMALL["table"](30, 2))
    user.choose("model", toy.spec.title)
    user.choose("measure", "Spread of the centres")
    assert (
        user.tab.strip.curves.readout[0][0] == f"spread {number(user.controller.frame.model.centres.std())}"
    )
    user.go("Model")
    assert "The class means." in user.reads()


@pytest.mark.parametrize("kind", SMALL)
def test_a_model_that_the_window_has_never_heard_of_is_shown_rightly(toy, user, kind, tmp_path):
    dataset = SMALL[kind](30, 2)
    user.open(dataset)
    user.choose("model", toy.spec.title)
    item, frame = dataset.items.take(np.array([3])), user.controller.frame
    user.controller.try_item(item)
    user.settle()
    x = frame.classifier.features(item)
    adds = frame.model.by_feature(x)[0, :, 1]
    chance = float(sigmoid(adds.sum()))
    assert user.find("verdict").text() == dataset.classes[int(chance > 0.5)]
    assert percent(max(chance, 1 - chance)) in user.reads()
    if kind != "image":
        header, *_, total = user.find("arithmetic").texts()
        amount = "count" if kind == "text" else "value"
        assert (header[1:], total[0], total[-1]) == ([amount, "contribution"], "score z", signed(adds.sum()))
    assert f"σ({number(adds.sum(), 6).replace(',', '')})" in in_full(user, "In full…")
    assert "S ← S + c f(x)" in in_full(user, "step-in-full")

    page = user.go("Model")
    assert tour(user, page) == ["Parameters", "Sample"]
    assert f"{frame.model.sums.size + 2:,} parameters." in user.reads()
    assert "This model cannot draw items." in user.reads()
    for title in user.tab.navigation.offered():
        user.go(title).grab()
        assert not user.tab.banner.isVisible(), user.reads()

    experiment = user.controller.capture().trained()
    assert toy.spec.title in report(experiment)
    save(experiment, tmp_path / "whole.perceptory")
    revealed = export_model(experiment, tmp_path / "shared.perceptory", keep_rare=True)
    assert any(sentence.startswith("The mean of each class") for sentence in revealed)
    for name in ("whole", "shared"):
        opened = open_saved(tmp_path / f"{name}.perceptory")
        assert opened.classifier.predict(item).probabilities[0, 1] == pytest.approx(chance)
