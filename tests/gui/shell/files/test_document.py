"""The ways in which a tab and its file could part, each of which once lost work."""

import dataclasses
import threading

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from core.base.frozen import replace
from core.base.progress import report
from core.editing import painting, typed
from core.editing.blank import blank_table
from core.files.storage import open_saved, save
from core.splitting.parts import SplitPlan, split
from core.training import starting
from core.training.experiment import Experiment, train
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import fit
from gui.shell.tab import PAGES
from tests.datasets import fingerprint, matrix, small_table, small_texts, table
from tests.gui.homework import click_cell, type_cells
from tests.gui.shell.files.test_opening import accept_preview
from tests.gui.shell.files.test_recovery import copies


@pytest.fixture
def path(user, clerk, tmp_path, monkeypatch):
    """The user's own table, open from its saved file."""
    monkeypatch.setattr("gui.shell.files.recovery.DELAY", 1)
    save(train(small_table()), path := tmp_path / "work.perceptory")
    user.window.files.open(path)
    clerk.settle()
    return path


def held(path):
    return fingerprint(open_saved(path).dataset)


def points():
    random, y = np.random.default_rng(0), np.arange(60) % 2
    return matrix(random.normal(size=(60, 2)) + y[:, None], y)


@pytest.mark.parametrize("data", [points, small_texts])
def test_the_wheel_changes_no_control_that_lacks_the_focus(user, data):
    user.open("iris")
    user.open(data())
    choices = user.controller.choices
    for page in PAGES:
        user.go(page)
        if page == "Evaluate":
            user.click("Curves")
        assert not user.wheel_everywhere(user.window)
        assert (user.controller.choices, user.controller.player.chosen_step) == (choices, None)
    user.window.activateWindow()
    user.find("curves").setFocus()
    user.qtbot.waitUntil(user.find("curves").hasFocus)
    user.wheel(user.find("curves"), 1)
    assert user.controller.player.chosen_step is not None


def test_the_wheel_changes_nothing_in_the_import_preview(user, clerk, tmp_path):
    (source := tmp_path / "seeds.csv").write_text("width,grade\n1,poor\n2,poor\n8,good\n9,good\n")
    clerk.choose("Open…", source)
    user.qtbot.waitUntil(lambda: clerk.dialog.reading is not None)
    assert clerk.dialog.findChild(QSpinBox).isVisible()
    assert not user.wheel_everywhere(clerk.dialog)
    accept_preview(clerk)


def test_a_bundled_set_never_takes_the_place_of_a_file_s_data(user, clerk, path):
    user.choose("dataset", "Blobs")
    assert (clerk.titles, user.tab.document.path) == (["work", "Blobs"], None)
    user.press("Ctrl+W")
    clerk.menu("Save")
    assert held(path) == fingerprint(small_table())


def test_undo_never_brings_another_set_into_a_file(user, clerk, tmp_path):
    user.open("blobs", "Data")
    user.choose("dataset", "Iris flowers")
    type_cells(user, user.tab.page.items.table, 0, 0, "9.9\n")
    clerk.choose("Save", tmp_path / "work.perceptory")
    for _ in range(3):
        user.press("Ctrl+Z")
    assert user.controller.dataset.name == "Iris flowers"


def test_edited_points_are_not_generated_anew_even_after_reopening(user, clerk, tmp_path):
    user.open("blobs", "Model")
    user.controller.edit(
        *painting.added(*user.controller.choices.data, ("x₁", "x₂"), np.ones((1, 2)), "A"), "Add"
    )
    clerk.choose("Save", tmp_path / "work.perceptory")
    user.press("Ctrl+W")
    clerk.choose("Open…", tmp_path / "work.perceptory")
    with pytest.raises(LookupError):
        user.find("noise")
    user.enter("seed", "4")
    assert (len(user.controller.dataset), user.find("dataset").currentText()) == (141, "Blobs, edited")


def test_files_use_the_finished_model_unless_the_user_moved_the_playhead(user, clerk, tmp_path, monkeypatch):
    user.open(points(), "Model")
    player, finished = user.controller.player, train(points(), Recipe(model="perceptron")).classifier.model
    player.set_speed(0.01)
    monkeypatch.setattr(user, "settle", QApplication.processEvents)
    user.choose("model", "Perceptron")
    user.qtbot.waitUntil(lambda: player.playing)
    (rows := tmp_path / "rows.csv").write_text("x0,x1\n0,0\n")

    def steps(name):
        clerk.choose("Save as", tmp_path / f"{name}.perceptory")
        said = [clerk.reads]
        clerk.menu("Export model")
        with clerk.choosing(tmp_path / f"{name} model.perceptory"):
            clerk.answer("Export…")
        said.append(clerk.reads)
        clerk.share(tmp_path / f"{name}.html", "Report")
        said.append(clerk.reads)
        clerk.choose("Predict a file", rows)
        said.append(user.reads(clerk.dialog))
        used = [clerk.dialog.experiment, *map(open_saved, tmp_path.glob(f"{name}*.perceptory"))]
        clerk.answer("Close")
        (step,) = {experiment.classifier.model.step for experiment in used}
        assert f"Steps trained</th><td>{step:,}<" in (tmp_path / f"{name}.html").read_text("utf-8")
        return step, [f"at step {step:,}, where the playhead is" in text for text in said]

    assert steps("playing") == (finished.step, [False] * 4)
    assert player.playing and player.step < 5 < finished.step
    player.seek(5)
    assert steps("rewound") == (5, [True] * 4)


def test_a_file_that_changed_is_not_overwritten_without_a_question(user, clerk, path):
    clerk.write_note("mine")
    save(train(points()), path)
    clerk.menu("Save")
    assert "was changed by something else" in user.reads(clerk.dialog)
    clerk.answer("Cancel")
    assert held(path) == fingerprint(points())
    clerk.menu("Save")
    clerk.answer("Replace")
    assert (open_saved(path).note, clerk.titles) == ("mine", ["work"])


def test_two_quick_saves_raise_no_question(user, clerk, path):
    for note in ("one", "two"):
        user.controller.set_note(note)
        QTest.keySequence(user.window, "Ctrl+S")
        clerk.menu("Save", wait=False)
    clerk.settle()
    assert (clerk.dialog, open_saved(path).note, clerk.titles) == (None, "two", ["work"])


@pytest.mark.parametrize(("answer", "titles"), [("Reload", ["work"]), ("Open both", ["work •", "work"])])
def test_reopening_a_changed_file_asks(user, clerk, path, answer, titles):
    save(train(points()), path)
    clerk.choose("Open…", path)
    clerk.answer(answer)
    assert (clerk.titles, fingerprint(user.controller.dataset)) == (titles, fingerprint(points()))


def test_a_file_that_vanished_gets_a_recovery_copy_and_closing_asks(user, clerk, path, tmp_path):
    path.unlink()
    user.qtbot.waitUntil(lambda: bool(copies(tmp_path)), timeout=30_000)
    user.press("Ctrl+W")
    assert "was moved or deleted" in user.reads(clerk.dialog)
    clerk.answer("Save")
    clerk.answer("Save it again")
    assert (clerk.titles, held(path)) == ([], fingerprint(small_table()))


def test_typing_in_progress_is_saved(user, clerk, path):
    items = user.go("Data").items
    type_cells(user, items.table, len(items.rows), 0, "7\t")
    type_cells(user, items.table, 0, 0, "12.5")
    row = items.rows[0]
    user.press("Ctrl+S")
    clerk.settle()
    user.find("penalty").setFocus()
    user.find("penalty").selectAll()
    QTest.keyClicks(user.find("penalty"), "3")
    user.press("Ctrl+W")
    clerk.answer("Save")
    saved = open_saved(path)
    assert (typed.cell(saved.dataset, row, 0), saved.recipe.settings["penalty"]) == ("12.5", 3)
    clerk.choose("Open…", path)
    assert user.tab.page.items.table.texts()[-1][0] == "7"


def test_a_recovery_copy_does_not_wait_for_training(user, clerk, path, tmp_path, monkeypatch):
    sheet, released, from_end = user.go("Data").items.table, threading.Event(), starting.from_end

    def slow(setup, step=None):
        while not released.wait(0.01):
            report("Training")
        return from_end(setup, step)

    monkeypatch.setattr(starting, "from_end", slow)
    click_cell(user, sheet, 0, 0)
    QTest.keyClick(sheet, "5")
    QTest.keyClick(QApplication.focusWidget(), "\r")
    user.qtbot.waitUntil(lambda: bool(copies(tmp_path)), timeout=30_000)
    assert user.controller.player.stale
    copy, edited = open_saved(copies(tmp_path)[0]), user.controller.dataset
    assert fingerprint(copy.dataset) == fingerprint(edited) != held(path)
    released.set()
    user.open(copy)
    assert user.controller.frame.model.spec.name == "additive" and user.controller.frame.step


def test_unlabelled_rows_and_a_first_row_without_its_class_are_kept(user, clerk, tmp_path, monkeypatch):
    monkeypatch.setattr("gui.shell.files.recovery.DELAY", 1)
    sheet = user.open(blank_table(), "Data").items.table
    type_cells(user, sheet, 0, 0, "7\t")
    user.qtbot.waitUntil(lambda: bool(copies(tmp_path)), timeout=30_000)
    clerk.choose("Save", tmp_path / "work.perceptory")
    user.press("Ctrl+W")
    clerk.choose("Open…", tmp_path / "work.perceptory")
    assert (user.tab.page.items.table.texts(), user.controller.dataset.classes) == ([["7", "", ""]], ())
    user.qtbot.waitUntil(lambda: not copies(tmp_path), timeout=30_000)
    sheet = user.open(table(["", ""], x=[1, 2]).without_blank_class(), "Data").items.table
    type_cells(user, sheet, 0, 0, "5\n")
    user.qtbot.waitUntil(lambda: bool(copies(tmp_path)), timeout=30_000)
    assert open_saved(copies(tmp_path)[0]).dataset.unlabelled.items["x"].values.tolist() == [5, 2]


def test_a_format_1_file_keeps_its_repeated_taught_rows_until_it_is_changed(user):
    data = replace(points(), taught=np.arange(60) < 1)
    setup = prepare(
        data,
        split(data, SplitPlan((60, 20, 20), 0, textbook=True)),
        Recipe(model="perceptron"),
        format_1_rules=True,
    )
    user.open(Experiment.of(setup, fit(setup)))
    size = len(setup.train)

    def examples():
        return len(user.controller.frame.setup.examples), user.controller.frame.setup.examples.total_weight

    assert examples() == (size + 29, size + 29)
    unready = dataclasses.replace(user.controller.capture(), ready=None)  # as in the middle of a replay
    assert unready.trained().classifier.model.step == user.controller.frame.step
    user.enter("passes", "3")
    assert examples() == (size, size + 29)
    user.controller.history.undo()
    user.settle()
    assert examples() == (size + 29, size + 29)


def test_nothing_saved_from_the_window_replaces_the_data_s_source(user, clerk, tmp_path):
    (source := tmp_path / "seeds.csv").write_text(text := "width,grade\n1,poor\n2,poor\n8,good\n9,good\n")
    (other := tmp_path / "new.csv").write_text("width\n3\n")
    clerk.choose("Open…", source)
    accept_preview(clerk)
    clerk.choose("Predict a file", other)
    with clerk.choosing(source.with_suffix("")):
        clerk.answer("Save as CSV…")
    assert "cannot be replaced" in user.reads(clerk.dialog) and source.read_text() == text
