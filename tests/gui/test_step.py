"""The card “This step”: what it says, and that it fits."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from core.base.frozen import replace
from core.features.image.normalise import grids
from core.models import MODELS
from core.training.experiment import built_in, set_up
from core.training.frame import frame_at
from core.training.recipe import Recipe
from core.training.timeline import Timeline
from core.views.step import opening_view, step_view
from gui.base import theme
from gui.shell.starters import EXAMPLES
from gui.state.legend import Legend
from gui.strip.step_board import TEXT_SIZE, StepBoard
from tests.core.models.contract import check_card, read_and_do
from tests.datasets import SHORT_RUNS, SMALL

POINTS = EXAMPLES[0].recipe
ROOMS = {(False, 1): (367, 507), (True, 1.5): (480, 470)}
"""The board's size at 1280×720 above the button, by whether the theme is dark and by text scale."""


def first_views(dataset, recipe):
    timeline = Timeline.begin(set_up(dataset, recipe)).advanced(3)
    frames = [frame_at(timeline, step) for step in (0, 1, 2, 3)]
    return [opening_view(frames[0]), *(step_view(frame, frame.last_step) for frame in frames[1:])]


@pytest.fixture
def board(qtbot):
    qtbot.addWidget(made := StepBoard(Legend()))
    yield made
    theme.apply(dark=False)


@pytest.mark.parametrize("model", MODELS)
def test_every_models_step_is_whole_and_legible_on_points_and_digits(board, model):
    points = first_views(built_in(POINTS), POINTS.changed(model=model))
    digits = first_views(SMALL["image"](30, 3), Recipe(model=model, settings=SHORT_RUNS.get(model, {})))
    assert not any(view.plain_rule for view in points)
    for view in (*points[1:], *digits[1:]):
        check_card(view)
    for (dark, scale), size in ROOMS.items():
        theme.apply(dark, scale)
        board.resize(*size)
        for view in (*points, *digits):
            board.set(view)
            for document, area, zoom in board.blocks():
                drawn = QRectF(area.topLeft(), document.size() * zoom)
                assert QRectF(board.rect()).adjusted(0, 0, 1, 1).contains(drawn)
                assert zoom * TEXT_SIZE >= 12
            assert all(words in board.text() for _, words in view.key)


def test_a_solvers_step_keeps_its_words_legible_in_a_small_card(board):
    board.set(first_views(built_in(Recipe(data="iris")), Recipe(model="logistic"))[-1])
    board.resize(500, 400)
    assert "L-BFGS" in board.text() and "Δw" in board.text()
    board.resize(270, 80)
    assert "L-BFGS" in board.text() and "Δw" not in board.text()
    assert all(zoom * TEXT_SIZE >= 10 and area.bottom() <= 80 for _, area, zoom in board.blocks())


def test_a_tiny_difference_is_shown_with_enough_digits_to_give_it(board):
    setup = set_up(built_in(POINTS), POINTS.changed(model="svm", settings={"kernel": "rbf"}))
    timeline = Timeline.begin(setup).advanced(2**62)
    frame = frame_at(timeline, timeline.last_step)
    view = step_view(frame, frame.last_step)
    errors = [equation.split(" = ")[-2:] for name, equation in view.working if name.startswith("error")]
    worked, shown = np.transpose([list(map(read_and_do, each)) for each in errors])
    assert 0 < abs(shown).min() < 1e-6 and worked == pytest.approx(shown, rel=0.01)


def test_a_perceptrons_mistake_is_pictured_as_weights_plus_and_minus_the_drawing():
    setup = set_up(SMALL["image"](60, 3), Recipe(model="perceptron"))
    step = setup.untrained().next_mistake(setup.examples)
    frame = frame_at(Timeline.begin(setup).advanced(step), step)
    gained, lost = step_view(frame, frame.last_step).pictures
    assert [picture.sign for picture in (*gained, *lost)] == ["", "+", "=", "", "−", "="]
    assert gained[0].caption == f"weights of {setup.dataset.classes[setup.dataset.labels[frame.rows[0]]]}"
    ink = grids(setup.dataset.items, centre=True)[frame.rows[0]]
    assert np.corrcoef(gained[1].values.ravel(), ink.ravel())[0, 1] > 0.95


def test_only_the_points_tab_starts_with_the_plain_rules(user):
    user.open("blobs", "Boundary", model="perceptron", plain=POINTS.plain)
    user.choose("model", "Logistic regression")
    user.choose("dataset", "Moons")
    assert "w ← w + α δ f(x)" in user.find("this-step").text()
    assert not user.controller.recipe.settings
    assert not user.tab.strip.step.plain.isVisible()
    as_a_command = replace(user.controller.recipe, plain=False).resolved("table", 120)
    assert (as_a_command["adaptive"], as_a_command["batch"]) == (True, 32)


@pytest.mark.parametrize(
    ("model", "settings", "solver", "rule"),
    [
        ("logistic", {}, "L-BFGS", "w ← w + α δ f(x)"),
        ("network", {"passes": 2}, "Adam", "every unit’s weights move"),
        ("svm", {"solver": "bulk"}, "L-BFGS", "α ← α + s t"),
    ],
)
def test_a_solvers_step_offers_the_lectures_rule_in_one_click(user, model, settings, solver, rule):
    user.open("iris", "Boundary", model=model, settings=settings)
    assert f"solver, {solver}," in user.find("this-step").text()
    user.click("plain-rule")
    assert user.controller.frame.step == 1
    assert rule in user.find("this-step").text()
    assert not user.tab.strip.step.plain.isVisible()
    user.press("Ctrl+Z")
    assert user.controller.recipe.settings == settings


def test_the_start_gives_the_rule_and_the_end_says_that_it_is_the_end(user):
    user.open("blobs", "Boundary", model="perceptron")
    said = user.find("this-step").text()
    assert said.startswith("Training has finished")
    assert "the weights stay" in said and "z = w · f(x)" in said and "←" not in said
    user.click("start")
    said = user.find("this-step").text().replace("\xa0", " ")
    assert all(part in said for part in ("Nothing has been learnt", "w ← w + y* f(x)", "y* true class"))
    assert not user.tab.strip.step.in_full.isVisible()
