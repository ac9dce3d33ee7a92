import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.base.frozen import replace
from core.data.split import Part
from core.editing import changes
from core.files.storage import open_saved, save
from tests.datasets import small_pictures, small_table, small_texts, table
from tests.gui.homework import click_cell, new, paste, pick, type_cells

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_test_items_are_counted_but_never_listed(user):
    dataset = replace(table("AB" * 10, id=range(100, 120)), credit="By <b>us</b>.", warnings=("Odd.",))
    page = user.open(dataset, "Data", settings={"standardize": False})
    parts = user.controller.split.parts
    assert [row[0] for row in page.items.table.texts()[:-1]] == [
        str(100 + i) for i in np.flatnonzero(parts < 2)
    ]
    assert page.classes.table.texts() == [["A", "6", "2", "2"], ["B", "6", "2", "2"], ["all", "12", "4", "4"]]
    assert "Odd.\nBy <b>us</b>." in user.reads()
    user.choose("Which items to show", "Validation only")
    assert [row[2] for row in page.items.table.texts()[:-1]] == ["validation"] * 4
    user.click(page.main.buttons["features"])
    assert {int(row[2]) - 100 for row in page.matrix.table.texts()} == set(np.flatnonzero(parts != Part.TEST))


def test_edits_retrain_move_nothing_and_are_undone(user):
    items = user.open(small_table(), "Data").items.table
    before, parts = items.texts(), user.controller.split.parts.tolist()
    type_cells(user, items, 0, 0, "12.5\n")
    type_cells(user, items, 1, 4, "other\n")
    assert (items.texts()[0][0], items.texts()[1][4]) == ("12.5", "other")
    assert "other" in user.controller.frame.classifier.classes
    assert user.controller.split.parts.tolist() == parts
    type_cells(user, items, 2, 0, "tall\n")
    assert "“tall” is not a number" in user.reads()
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert items.texts() == before


def test_a_paste_never_reaches_a_sealed_item(user):
    items = user.open(table("AB" * 10, f=range(20)), "Data").items.table
    sealed = user.controller.split.rows(Part.TEST)
    paste(user, items, 0, 0, "\n".join(["-1"] * 16))
    values = user.controller.dataset.items["f"].values
    assert np.flatnonzero(values >= 0).tolist() == sealed.tolist()


def test_rows_are_copied_moved_emptied_and_removed(user):
    items = new(user, "table").items.table
    type_cells(user, items, 0, 0, "1\t2\tA\n3\t4\tB\n5\t6\tC\n")
    click_cell(user, items, 0, 0)
    pick(user, "Item", "Move down")
    user.press("Del")
    assert items.texts()[:2] == [["3", "4", "B"], ["", "2", "A"]]
    click_cell(user, items, 2, 0)
    click_cell(user, items, 2, 2, SHIFT)
    user.press("Ctrl+C")
    user.qtbot.waitUntil(lambda: QApplication.clipboard().text().strip() == "5\t6\tC")
    user.press("Del")
    assert user.controller.frame.classifier.classes == ("A", "B")


def test_columns_and_classes_are_added_and_renamed(user):
    page = new(user, "table")
    type_cells(user, page.items.table, 0, 0, "1\t2\tA\n3\t4\tB\n")
    pick(user, "Column", "Add a column", "colour")
    type_cells(user, page.items.table, 0, 2, "red\nred\n")
    click_cell(user, page.items.table, 0, 2)
    pick(user, "Column", "List its values", "red, green")
    pick(user, "Column", "Rename", "hue")
    user.click("Classes")
    type_cells(user, page.classes.table, 0, 0, "Z\n")
    assert page.items.table.texts()[0] == ["1", "2", "red", "Z"]
    user.go("Model")
    user.click("Tables")
    assert user.find("Probabilities").table.texts()[-1] == ["P(hue = green | class)", "0.3333", "0.3333"]


def test_a_refused_new_row_keeps_what_was_typed(user):
    items = new(user, "table").items.table
    type_cells(user, items, 0, 0, "1\t2\tA\nx\t4\tB\n")
    assert (items.texts()[1], len(user.controller.dataset)) == (["x", "4", "B"], 1)
    type_cells(user, items, 1, 0, "3\n")
    assert user.controller.dataset.class_counts() == {"A": 1, "B": 1}


def test_a_text_is_edited_and_tried(user):
    page = user.open(small_texts(20), "Data")
    click_cell(user, page.items.table, 0, 0)
    pick(user, "Item", "Edit the text", "quokka quokka")
    user.click("Words")
    assert page.words.table.texts()[0][:2] == ["quokka", "2"]
    pick(user, "Item", "Open on the Try page")
    assert user.find("editor").toPlainText() == "quokka quokka"


def test_a_drawing_is_relabelled_and_removed(user):
    page = user.open(small_pictures(30), "Data")
    second = page.items.rows[1]
    assert not page.items.table.cells.at(0, 1).picture.isNull()
    type_cells(user, page.items.table, 0, 1, "9\n")
    dataset = user.controller.dataset
    assert dataset.classes[dataset.labels[second]] == "9"
    click_cell(user, page.items.table, 0, 1)
    pick(user, "Item", "Remove 1 drawing")
    assert (len(user.controller.dataset), user.controller.dataset.classes) == (29, ("0", "1", "7"))


def test_opened_test_items_are_listed_until_the_items_or_the_split_change(user):
    items = user.open(table("AB" * 10, id=range(100, 120)), "Data").items.table

    def listed():
        return [row[2] for row in items.texts()].count("test")

    for change in (
        lambda: user.controller.set_recipe(replace(user.controller.recipe, seed=7)),
        lambda: type_cells(user, items, 0, 0, "5\n"),
    ):
        user.go("Evaluate")
        user.click("Test")
        user.click("Open the test part")
        user.go("Data")
        assert listed() == 4
        change()
        user.settle()
        assert listed() == 0


def test_large_counts_leave_room_for_the_first_heading(user):
    counts = user.open(table("AB" * 10_000, id=range(20_000)), "Data", model="baseline").classes.table
    assert counts.columnWidth(0) > counts.fontMetrics().horizontalAdvance(" class ") + 8
    assert counts.horizontalScrollBar().maximum() == 0


def test_unlabelled_rows_are_listed_in_place_and_join_training_with_a_class(user):
    dataset = table(["A", "", "B", "", "A", "B"], f=range(6)).without_blank_class()
    items = user.open(dataset, "Data", split=(100, 0, 0)).items.table
    assert items.texts()[:3] == [["0", "A", "train"], ["1", "", "unlabelled"], ["2", "B", "train"]]
    assert "6 rows, 2 of them unlabelled" in user.reads()
    user.choose("Which items to show", "Unlabelled only")
    type_cells(user, items, 1, 0, "30\n")
    type_cells(user, items, 0, 1, "B\n")
    assert items.texts()[:-1] == [["30", "", "unlabelled"]]
    assert user.controller.frame.setup.train.y.tolist() == [0, 1, 1, 0, 1]
    user.choose("Which items to show", "All items")
    click_cell(user, items, 0, 0)
    pick(user, "Item", "No class")
    assert user.controller.dataset.unlabelled.items["f"].values.tolist() == [0, 30]
    for _ in range(3):
        user.press("Ctrl+Z")
    assert len(user.controller.frame.setup.train) == 4


def test_an_unlabelled_drawing_takes_a_class(user):
    pictures = small_pictures(9)
    dataset = changes.relabelled(pictures, [1], [""]).without_blank_class()
    items = user.open(dataset, "Data", split=(100, 0, 0), model="baseline").items.table
    assert items.texts()[0][:3] == ["0", "?", "7"]
    type_cells(user, items, 0, 1, "1\n")
    assert user.controller.dataset.labels.tolist() == pictures.labels.tolist()


def test_pasted_texts_without_a_class_are_saved_unlabelled(user, tmp_path):
    items = new(user, "texts").items.table
    paste(user, items, 0, 0, "first text\nsecond text")
    save(user.controller.capture().to_save(), tmp_path / "texts.perceptory")
    items = user.open(open_saved(tmp_path / "texts.perceptory"), "Data").items.table
    assert items.texts()[:-1] == [["first text", "", "unlabelled"], ["second text", "", "unlabelled"]]
    assert user.controller.dataset.classes == ()
