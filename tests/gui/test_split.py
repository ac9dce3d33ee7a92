"""The split and the left-out columns, as the window shows and changes them."""

from pathlib import Path

import msgspec

import perceptory
from core.data.split import Part
from core.editing.changes import appended
from core.files.storage import open_saved, save
from core.selection.comparison import search
from gui.shell.importing import ImportDialog

CASES = Path(__file__).parents[1] / "cases"


def test_the_headline_and_the_picture_follow_the_splitter(user):
    page = user.open(perceptory.load(CASES / "repeated-customers/train.csv"), "Evaluate")
    assert "on 600 rows from 60 customers that it has not seen" in user.reads(page)
    page = user.go("Data")
    user.click("Split", page)
    assert "all the rows of one customer share a part" in user.reads(page)
    assert (page.split.chart.picture.counts > 0).sum(axis=1).tolist() == [1] * 100

    user.choose("splitter", "By time: month", page)
    assert "scored on the latest rows" in user.reads(page)
    assert "later rows, from 1 Jul 2025" in user.reads(user.go("Evaluate"))
    user.press("Ctrl+Z")
    assert "on 600 rows from 60 customers that it has not seen" in user.reads()


def test_one_click_restores_a_leak_which_then_stays_marked(user, tmp_path):
    page = user.open(perceptory.load(CASES / "row-number.csv"), "Data")
    user.click("Split", page)
    assert "Left out “n”: it numbers the rows." in user.reads(page)
    assert "Inflated" not in user.reads()
    user.click("Restore n", page)
    assert "n" in user.controller.frame.setup.columns

    page = user.go("Evaluate")
    assert "Inflated by the leak “n”" in user.reads(page)
    user.click("Compare", page)
    assert "Inflated by the leak “n”" in user.reads(page)
    save(user.controller.experiment(), tmp_path / "x.perceptory")
    assert "Inflated by the leak “n”" in user.reads(
        user.open(open_saved(tmp_path / "x.perceptory"), "Evaluate")
    )


def test_a_near_perfect_figure_stands_beside_the_one_without_its_strong_columns(user):
    page = user.open(perceptory.load(CASES / "label-in-parts.csv"), "Evaluate")
    assert "Without “strain”, “dose”, “diet”, the accuracy is" in user.reads(page)


def test_a_row_that_is_added_to_a_sealed_group_is_sealed(user):

    user.open(perceptory.load(CASES / "repeated-customers/train.csv"), "Data")
    controller = user.controller
    data, split = controller.dataset, controller.split
    controller.edit(*appended(data, split, data.take(split.rows(Part.TEST)[:1])), "Add a row")
    user.settle()
    assert controller.split.parts.tolist() == [*split.parts, Part.TEST]
    assert "1 row joined the sealed test part" in user.reads()
    user.press("Ctrl+Z")
    assert controller.split.parts.tolist() == split.parts.tolist()


def test_the_import_preview_says_and_changes_how_items_are_kept_apart(user):
    dialog = ImportDialog(CASES / "repeated-customers/train.csv", user.window)
    dialog.show()
    user.qtbot.waitUntil(lambda: dialog.reading is not None)
    assert user.find("splitter", dialog).currentText() == "Automatic: by customer_id"
    user.choose("splitter", "By time: month", dialog)
    user.open(dialog.reading.dataset, **msgspec.structs.asdict(dialog.recipe))
    dialog.reject()
    assert (user.controller.split.kind, user.controller.split.column) == ("time", "month")


def test_a_recipe_that_does_not_beat_the_baseline_is_not_offered(user):
    page = user.open(perceptory.load(CASES / "time-order.csv"), "Summary")
    best = search(user.controller.frame.setup).row().scores
    assert user.controller.player.timeline.snapshots[-1].chosen[1] < best.interval[0]
    assert best.validation <= best.baseline
    assert not page.offer.isVisible()
