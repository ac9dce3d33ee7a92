from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QPushButton, QWidgetItem
from shiboken6 import getAllValidWrappers

import core
from core.base.formatting import percent
from core.training.experiment import set_up
from core.training.timeline import fit
from gui.base import preferences, theme


def straight(user, step):
    return fit(set_up(user.controller.dataset, user.controller.recipe), step)


def place(curves, step):
    return curves.mapFromScene(curves.getViewBox().mapViewToScene(QPointF(step, 0.9)))


def test_the_buttons_and_their_shortcuts_move_the_playhead(user):
    user.open("moons", "Boundary", model="perceptron")
    last = user.controller.frame.step
    for act, name, step in [
        (user.click, "back", last - 1),
        (user.click, "start", 0),
        (user.click, "step", 1),
        (user.press, "F7", 2),
        (user.press, "F6", 1),
        (user.click, "end", last),
        (user.press, "Shift+F6", 0),
        (user.press, "F5", last),
    ]:
        act(name)
        assert user.controller.frame.step == step
        assert np.array_equal(user.controller.frame.model.weights, straight(user, step).weights)


def test_next_mistake_stops_at_the_next_update_and_writes_it_out(user):
    user.open("blobs", "Boundary", model="perceptron")
    user.click("start")
    user.click("mistake")
    first = user.controller.frame.step
    user.click("mistake")
    second = user.controller.frame.step
    assert np.array_equal(straight(user, first).weights, straight(user, second - 1).weights)
    assert "a mistake" in user.find("this-step").text()
    x1, x2, bias = straight(user, second).weights[0]
    rows = user.find("this-step").view.rules[0].rows
    assert [cells[-1] for _, cells in rows] == [f"{w:.3g}".replace("-", "−") for w in (bias, x1, x2)]


def test_dragging_along_the_curves_rewinds_the_verdict_and_the_figures(user):
    page = user.open("iris", model="naive-bayes")
    curves, at_end = user.find("curves"), page.arithmetic.table.texts()
    user.drag(curves.viewport(), [place(curves, step) for step in (80, 50, 7)])
    frame = user.controller.frame
    assert frame.step == 7
    assert page.arithmetic.table.texts() != at_end
    right = straight(user, 7).predict(frame.setup.validation.x).labels == frame.setup.validation.y
    assert f"validation {percent(right.mean())}" in curves.accessibleDescription()


def test_pause_stops_a_slow_run_where_it_is(user, qtbot):
    user.open("blobs", "Boundary", model="perceptron")
    user.choose("speed", "30 a second")
    (play := user.find("play")).click()
    qtbot.waitUntil(lambda: play.text() == "Pause" and 2 < user.controller.frame.step < 250, timeout=20_000)
    assert user.tab.property("busy")
    user.click("Pause")
    assert not user.tab.property("busy")
    assert 2 < user.controller.frame.step < 300


def test_one_click_uses_a_step_that_validates_clearly_best(user):
    settings = {"size": 600, "noise": 1, "depth": 30}
    user.open("moons", "Boundary", model="tree", settings=settings, split=(15, 85, 0))
    validation, last_step = user.controller.frame.setup.validation, user.controller.frame.step
    user.click("best")
    accuracies = [
        (user.controller.player.timeline.model_at(step).predict(validation.x).labels == validation.y).mean()
        for step in (user.controller.frame.step, last_step)
    ]
    assert accuracies[0] > accuracies[1] + 0.04 and percent(accuracies[0]) in user.find("best").text()


def test_a_best_step_that_is_within_noise_is_not_offered(user):
    user.open("moons", "Boundary", model="logistic")
    timeline = user.controller.player.timeline
    assert timeline.best.chosen[1] > timeline.snapshots[-1].chosen[1]
    assert "Converged" in user.find("diagnosis").text()
    assert not user.tab.findChild(QPushButton, "best").isVisible()


@pytest.mark.parametrize(
    ("data", "recipe", "words"),
    [
        ("blobs", {"model": "perceptron", "settings": {"noise": 0.2}}, "Converged"),
        ("xor", {"model": "perceptron"}, "Cannot converge"),
        ("moons", {"model": "knn", "settings": {"noise": 1.5, "neighbours": 1}}, "Overfitting"),
    ],
)
def test_the_note_says_how_the_run_turned_out(user, data, recipe, words):
    user.open(data, "Boundary", **recipe)
    assert words in user.find("diagnosis").text()


def test_each_model_offers_the_curves_that_it_has(user):
    user.open("moons", "Boundary", model="perceptron")
    user.choose("measure", "Mistakes per pass")
    assert user.find("curves").series["mistakes"][1][::2].tolist() == list(
        user.controller.frame.model.mistakes
    )
    user.choose("model", "Logistic regression")
    user.choose("measure", "Log-likelihood")
    train = user.find("curves").series["train"][1]
    assert train[0] == pytest.approx(np.log(0.5))
    assert train[-1] > train[0]


@pytest.mark.parametrize("scale", preferences.TEXT_SCALES)
def test_the_transport_fits_at_every_text_size_with_the_recipe_shown_or_folded(user, scale):
    user.open("blobs", "Boundary", model="perceptron")
    theme.apply(False, scale)
    try:
        shown = []
        for _ in range(2):
            user.settle()
            transport = user.tab.strip.transport
            controls = [each for each in transport.buttons.values() if each.objectName() != "play"]
            assert all(each.width() >= each.sizeHint().width() for each in controls)
            assert transport.rect().contains(transport.buttons["end"].geometry())
            assert transport.buttons["step"].text() == "Step"
            shown.append("3 · MODEL" in user.reads())
            user.press("F9")
        assert shown == [scale == 1, scale > 1]
    finally:
        theme.apply(False)


def test_the_tab_key_goes_from_the_recipe_through_the_page_and_the_strip_to_the_step(user):
    user.open("blobs", "Boundary")
    user.choose("model", "Perceptron")
    user.find("model").setFocus()
    visited = []
    for _ in range(25):
        user.press("Tab")
        visited.append(user.window.focusWidget().accessibleName())
    wanted = ["Passes", "More settings", "Boundary", "The plane", "Start", "Size of the step"]
    assert [name for name in dict.fromkeys(visited) if name in wanted] == wanted
    # A wrapper of a layout's item outlives the item, and PySide then corrupts memory.
    assert not [each for each in getAllValidWrappers() if isinstance(each, QWidgetItem)]


def test_the_focus_shows_wherever_the_tab_key_puts_it(user):
    user.open("blobs", "Boundary", model="perceptron")
    user.find("model").setFocus()
    user.press("Tab")
    for _ in range(25):
        focused = user.window.focusWidget()
        with_focus = focused.grab().toImage()
        user.press("Tab")
        assert focused.grab().toImage() != with_focus, focused.accessibleName()


def test_the_untrained_step_is_never_offered_as_the_best(user):
    user.open(core.load(Path(__file__).parents[1] / "cases" / "time-order.csv"))
    assert user.controller.player.timeline.best.step == 0
    assert "Use best" not in "".join(each.text() for each in user.tab.findChildren(QPushButton))
