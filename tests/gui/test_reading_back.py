"""What the Data sheet copies or saves, Perceptory reads back the same."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import core
from core.editing import typed
from core.editing.blank import blank_table
from tests.datasets import table, texts
from tests.gui.homework import click_cell
from tests.gui.shell.files.clerk import Clerk

WORDS = ["=a", "@b", "-c", "d, e", 'say "hi"', "f g", None, "it's; so"]
TEXTS = [
    "- a list",
    'say "hi", then go',
    "two\nlines",
    "long " * 600 + "end",
    "+1 from me",
    "=a",
    "a\tb",
    "b",
]


def signs():
    return table("+-+-+-+-", x=[1, -2, 3.5, None, 1e-7, 6, 7, 8], y=WORDS)


def cells(dataset):
    width = len(typed.headers(dataset))
    return [[typed.cell(dataset, i, j) for j in range(width)] for i in range(len(dataset))]


def copy(user, act):
    QApplication.clipboard().clear()
    act()
    user.qtbot.waitUntil(lambda: bool(QApplication.clipboard().text()))


def select(user, sheet, first, last):
    click_cell(user, sheet, *first)
    click_cell(user, sheet, *last, Qt.KeyboardModifier.ShiftModifier)


@pytest.mark.parametrize("as_plain_text", [False, True])
@pytest.mark.parametrize("make", [signs, lambda: texts("+-+-+-+-", TEXTS)])
def test_whole_rows_paste_back_the_same(user, make, as_plain_text):
    sheet = user.open(make(), "Data", split=(75, 25, 0)).items.table
    select(user, sheet, (0, 0), (7, len(sheet.cells.headers) - 1))
    copy(user, lambda: user.press("Ctrl+C"))
    if as_plain_text:  # as it comes back from another program
        QApplication.clipboard().setText(QApplication.clipboard().text())
    click_cell(user, sheet, 8, 0)
    user.press("Ctrl+V")
    assert (cells(user.controller.dataset), user.controller.dataset.classes) == (
        cells(make()) * 2,
        ("+", "-"),
    )


@pytest.mark.parametrize(("make", "column"), [(signs, 0), (signs, 1), (lambda: texts("+-+-+-+-", TEXTS), 0)])
def test_one_column_pastes_over_itself_with_its_gaps_and_commas(user, make, column):
    sheet = user.open(make(), "Data", split=(100, 0, 0)).items.table
    select(user, sheet, (0, column), (7, column))
    copy(user, lambda: user.press("Ctrl+C"))
    user.press("Delete")
    assert cells(user.controller.dataset) != cells(make())
    user.press("Ctrl+V")
    assert cells(user.controller.dataset) == cells(make())


def menu_action(sheet, title):
    return next(action for action in sheet.actions() if action.text() == title)


@pytest.mark.parametrize("title", ["Copy table", "Copy as CSV"])
def test_the_copied_table_pastes_into_an_empty_tab(user, title):
    sheet = user.open(signs(), "Data", split=(75, 25, 0)).items.table
    copy(user, menu_action(sheet, title).trigger)
    click_cell(user, user.open(blank_table(), "Data").items.table, 0, 0)
    user.press("Ctrl+V")
    pasted = user.controller.dataset
    assert (cells(pasted), pasted.layout.columns) == (cells(signs()), signs().layout.columns)


def test_the_saved_table_opens_as_the_same_data(user, tmp_path):
    sheet, path = user.open(signs(), "Data", split=(75, 25, 0)).items.table, tmp_path / "items.csv"
    with Clerk(user).choosing(path):
        menu_action(sheet, "Save as CSV…").trigger()
    user.qtbot.waitUntil(path.exists)
    assert cells(core.load(path)) == cells(signs())
