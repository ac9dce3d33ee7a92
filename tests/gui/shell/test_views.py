"""A stop saves its view under keys that no rewording changes, and older files still show their views."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QTableView, QWidget

from core.base import archive
from core.files.storage import open_saved
from core.models import MODELS
from core.training.recipe import Recipe
from core.views.exercises.practice import practice
from gui.pages.model.page import VIEWS
from gui.pages.model.view import View
from gui.shell.lessons.views import view_of
from gui.shell.tab import PAGES
from gui.widgets.controls import SAVED_AS, Choice, Segments
from tests.datasets import SMALL, small_table, table
from tests.gui.homework import click_cell
from tests.gui.shell.test_stops import add_stop

FORMATS = Path(__file__).parents[2] / "core" / "files" / "formats"
SHOWN = json.loads((FORMATS / "2-lessons" / "views.json").read_text("utf-8"))
"""The page and the view that the release of format 2 showed at each stop of its thirty lessons."""


def savable(root):
    for each in root.findChildren(QWidget):
        switch = isinstance(each, QAbstractButton) and each.isCheckable()
        if isinstance(each, Segments | QComboBox | QTableView) or (
            switch and not isinstance(each.parent(), Segments)
        ):
            yield each


def check_keys(root):
    """Hidden controls count too. One that a stop must not save says so with the key ""."""
    controls = [each for each in savable(root) if each.window() is root.window()]
    unkeyed = [each.accessibleName() or each for each in controls if each.property(SAVED_AS) is None]
    assert not unkeyed, "call saved_as on each of these"
    saved = [each for each in controls if each.property(SAVED_AS)]
    in_sight = [each.property(SAVED_AS) for each in saved if each.isVisibleTo(root)]
    assert len(in_sight) == len(set(in_sight))
    for each in (each for each in saved if isinstance(each, QComboBox)):
        assert isinstance(each, Choice) and all(isinstance(key, str | int | float) for key in each.offered())


@pytest.mark.parametrize("kind", SMALL)
def test_every_control_that_a_stop_can_save_has_a_key(user, kind):
    user.open(SMALL[kind](30), model="naive-bayes")
    check_keys(user.tab.strip)
    for page in PAGES:
        check_keys(shown := user.go(page))
        if page in ("Evaluate", "Tune", "Data"):  # which build each view on first use
            switch = shown.main if page == "Data" else shown.views
            for view in [key for key in switch.offered() if key != "compare" or kind == "table"]:
                user.click(switch.buttons[view])
                check_keys(shown)


def test_the_controls_of_an_exercise_and_of_every_view_of_a_model_have_keys(user):
    check_keys(user.open(practice("k-NN", 1)))
    views = View.__subclasses__()
    for view in views:
        views += view.__subclasses__()
        made = view(user.controller)
        made.setParent(user.tab)
        check_keys(made)
        assert view.key


def test_no_model_offers_two_views_under_one_key(user):
    user.open(small_table(30))
    for model in MODELS:
        user.controller.set_recipe(Recipe(model=model))
        user.settle()
        frame = user.controller.frame
        kinds = [display.kind for display in frame.presenter.displays()]
        keys = [view.key for kind in kinds for view in VIEWS if view.shows is kind and view.suits(frame)]
        assert len(keys) == len(set(keys)), model


def reword(root):
    for each in root.findChildren(QWidget):
        each.setAccessibleName("Reworded")
        if isinstance(each, QAbstractButton):
            each.setText("Reworded")
        elif isinstance(each, QComboBox):
            for place in range(each.count()):
                each.setItemText(place, "Reworded")


def test_a_view_is_found_after_its_controls_are_reworded_or_folded_away(user):
    page = user.open(small_table(), "Evaluate")
    user.choose("Part", "Train")
    user.click("Shares")
    user.click("Curves", page)
    user.choose("Positive class", "kind 2", page)
    view = user.tab.guide.present().view
    page = user.open(small_table(), "Evaluate")
    reword(page)
    page.curves.positive.hide()
    user.tab.guide.setter.show(view)
    user.settle()
    assert page.curves.isVisible() and (page.part.key(), page.curves.positive.key()) == (0, "kind 2")


def test_a_selected_row_is_found_among_its_equals_and_after_it_is_reworded(user):
    page = user.open(table("abab", sky=["sun", "rain", "sun", "sun"]), "Data", split=(100, 0, 0))
    click_cell(user, page.items.table, 2, 0)
    add_stop(user, "one")
    add_stop(user, "two")
    user.click("previous")
    items = user.tab.page.items.table
    assert items.currentIndex().row() == 2
    for saved, row in (("0:0:rain", 1), ("0:3:an older wording", 3)):
        user.tab.guide.setter.show({"data.items": saved})
        user.settle()
        assert items.currentIndex().row() == row


def each_stop(user, path):
    """Walks through a lesson, and gives what is in sight at each stop once all of its view has been set."""
    user.open(open_saved(path))
    for place in range(len(user.controller.stops.all)):
        if place:
            user.click("next")
        assert not user.tab.guide.setter.wanted, "a control or an option has gone: migrate its key"
        yield view_of((user.tab.page, user.tab.strip)) | {"strip": user.tab.folds.is_open("strip")}
    assert not user.tab.document.modified and not user.tab.guide.changed
    user.window.discard(user.tab)


def without_place(value):
    """Format 2 gave a selected cell's column and its row's first cell, but not the row's place."""
    return re.sub(r"^(\d+):\d+:", r"\1::", value) if isinstance(value, str) else value


def assert_agree(shown, expected):
    """A control that has since been folded away is not in sight, and `each_stop` has seen it set."""
    both = shown.keys() & expected.keys()
    assert {key: without_place(shown[key]) for key in both} == {key: expected[key] for key in both}


@pytest.mark.parametrize("name", SHOWN)
def test_each_stop_of_a_format_2_lesson_shows_the_view_that_it_did(user, name):
    stops = each_stop(user, FORMATS / "2-lessons" / f"{name}.perceptory")
    for shown, (page, view) in zip(stops, SHOWN[name], strict=True):
        assert user.controller.page == page
        assert_agree(shown, view)


def test_a_format_2_lesson_that_sets_every_control_loses_no_part_of_its_views(user):
    path = FORMATS / "2-own" / "controls.perceptory"
    with zipfile.ZipFile(path) as zipped:
        written = [stop["view"].keys() - {"site"} for stop in archive.contents(zipped)["stops"]]
    for shown, stop, names in zip(each_stop(user, path), open_saved(path).stops, written, strict=True):
        assert len(stop.view) >= len(names)
        assert_agree(shown, stop.view)
