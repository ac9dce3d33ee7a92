import threading

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest

from core.base.errors import InputError
from core.base.progress import report
from core.data.split import Part
from core.evaluation.looks import look_at
from core.files.storage import open_saved, save_from_window
from gui.state.teaching import Teacher
from tests.datasets import fingerprint, messages, small_table, small_texts, table
from tests.gui.user import LEFT


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.perceptory"


@pytest.fixture
def slow_disk(monkeypatch):
    """Saves wait until this event is set."""
    ready = threading.Event()

    def slow(experiment, path):
        while not ready.wait(0.01):
            report("Writing", 0.5)
        save_from_window(experiment, path)

    monkeypatch.setattr("gui.shell.files.saving.save_from_window", slow)
    return ready


def look(user):
    user.controller.sealing.count(look_at(user.controller.experiment()))


def test_a_saved_tab_comes_back_as_it_was(user, clerk, path):
    user.open(small_texts(), "Evaluate", model="perceptron")
    Teacher.of(user.controller).teach(messages("harbour map"), "travel")
    user.settle()
    user.controller.player.seek(7)
    look(user)
    clerk.write_note("Week 3")
    weights = user.controller.frame.model.weights
    assert clerk.titles == ["Test •"]
    clerk.choose("Save", path.with_suffix(""))
    assert clerk.titles == ["work"]
    user.press("Ctrl+W")
    clerk.menu("Open recent", "1  work.perceptory")
    controller = user.controller
    assert (clerk.titles, controller.page, controller.note, controller.sealing.exposure.times) == (
        ["work"],
        "Evaluate",
        "Week 3",
        1,
    )
    assert controller.frame.step == 7 and np.array_equal(controller.frame.model.weights, weights)
    assert controller.dataset.taught[-1] and controller.split.parts[-1] == Part.TRAIN
    clerk.write_note("!")
    user.press("Ctrl+S")
    clerk.settle()
    assert "!" in open_saved(path).note


def test_once_a_bundled_set_is_saved_its_recipe_and_looks_are_work(user, clerk, path):
    user.open("iris", "Model")
    clerk.choose("Save", path)
    for change in (lambda: user.controller.set_settings({"penalty": 7}), lambda: look(user)):
        change()
        assert clerk.titles == ["work •"]
        clerk.menu("Save")
    saved = open_saved(path)
    assert (saved.recipe.settings["penalty"], len(saved.seal.looks), clerk.titles) == (7, 1, ["work"])


def test_a_name_without_its_suffix_asks_before_replacing(user, clerk, path):
    user.open("iris", "Model")
    path.write_text("earlier")
    clerk.choose("Save as", path.with_suffix(""))
    clerk.answer("Cancel")
    assert path.read_text() == "earlier"
    clerk.choose("Save as", path.with_suffix(""))
    clerk.answer("Replace")
    assert len(open_saved(path).dataset) == 150


def test_data_is_saved_even_if_its_recipe_cannot_be_trained(user, clerk, path):
    data = table("ab" * 5, x=range(-5, 5))
    user.open(data, "Model", model="naive-bayes", settings={"likelihood": "multinomial"})
    clerk.choose("Save", path)
    assert "saved with the baseline" in clerk.reads
    assert fingerprint(open_saved(path).dataset) == fingerprint(data)
    assert open_saved(path).pending == user.controller.recipe


def test_a_cancelled_save_keeps_the_work_unsaved(user, clerk, path, slow_disk, qtbot):
    user.open("iris", "Model")
    clerk.write_note("mine")
    clerk.choose("Save", path, wait=False)
    qtbot.waitUntil(lambda: "Writing" in clerk.reads)
    user.click("Cancel", user.window.files.jobs)
    clerk.settle()
    assert (clerk.titles, path.exists(), "Writing" in clerk.reads) == (["Test •"], False, False)


def test_a_change_during_a_save_stays_unsaved_and_a_close_waits(user, clerk, path, slow_disk):
    user.open("iris", "Model")
    clerk.choose("Save", path, wait=False)
    user.controller.set_note("later")
    user.press("Ctrl+Q")
    assert user.window.isVisible() and not clerk.dialog
    slow_disk.set()
    clerk.settle()
    assert open_saved(path).note == ""
    assert "Save the changes to “work”?" in clerk.reads


def test_a_slow_save_never_lands_after_a_later_one_to_another_file(user, clerk, path, slow_disk, monkeypatch):
    user.open("iris", "Model")
    clerk.choose("Save", path, wait=False)
    user.qtbot.waitUntil(lambda: "Writing" in clerk.reads)
    monkeypatch.setattr("gui.shell.files.saving.save_from_window", save_from_window)
    user.controller.set_note("later")
    clerk.choose("Save as", later := path.with_stem("later"), wait=False)
    assert not user.window.files.jobs.has(later) and not later.exists()  # it has not even begun
    slow_disk.set()
    clerk.settle()
    assert (clerk.titles, open_saved(path).note, open_saved(later).note) == (["later"], "", "later")


def test_a_save_during_the_first_goes_to_the_same_file(user, clerk, path, slow_disk, monkeypatch):
    user.open("iris", "Model")
    clerk.choose("Save", path, wait=False)
    monkeypatch.setattr("gui.shell.files.saving.choose_target", lambda *_: None)
    user.controller.set_note("later")
    user.press("Ctrl+S")
    slow_disk.set()
    clerk.settle()
    assert (clerk.titles, open_saved(path).note) == (["work"], "later")


def test_a_question_about_a_tab_goes_when_the_tab_closes(user, clerk, path, slow_disk):
    user.open("iris", "Model")
    clerk.choose("Save", path, wait=False)
    user.press("Ctrl+W")
    clerk.menu("Export model", wait=False)
    user.qtbot.waitUntil(lambda: clerk.dialog is not None)
    assert "Export the model for sharing" in user.reads(clerk.dialog)
    slow_disk.set()
    clerk.settle()
    assert (clerk.titles, clerk.dialog) == ([], None)


def test_a_file_dialog_about_a_tab_goes_when_the_tab_closes(user, clerk, path, slow_disk):
    user.open("iris", "Model")
    clerk.choose("Save", path, wait=False)
    user.press("Ctrl+W")
    clerk.menu("Report", wait=False)
    user.qtbot.waitUntil(lambda: clerk.dialog is not None)
    QTimer.singleShot(0, slow_disk.set)
    clerk.answer("Export…")
    assert (clerk.titles, clerk.dialog) == ([], None)


def test_closing_a_tab_asks_only_about_unsaved_work(user, clerk, path):
    user.open("iris", "Model")
    user.press("Ctrl+W")
    assert not clerk.titles
    user.open("iris", "Model")
    clerk.write_note("mine")
    user.press("Ctrl+W")
    with clerk.choosing(None):
        clerk.answer("Save")
    assert clerk.titles == ["Test •"]
    user.press("Ctrl+W")
    with clerk.choosing(path):
        QTest.mouseClick(user.find("Save", clerk.dialog), LEFT)
    clerk.settle()
    assert (clerk.titles, user.window.isVisible(), open_saved(path).note) == ([], True, "mine")


def test_quitting_asks_about_each_tab_and_a_cancel_keeps_them_all(user, clerk):
    for note in ("one", "two"):
        user.open("iris", "Model")
        clerk.write_note(note)
    for last in ("Cancel", "Don’t save"):
        assert (user.window.isVisible(), len(clerk.titles)) == (True, 2)
        clerk.menu("Quit")
        assert user.controller.note == "one"
        clerk.answer("Don’t save")
        assert user.controller.note == "two"
        clerk.answer(last)
    assert not user.window.isVisible()


def test_a_failed_save_stops_the_close(user, clerk, path, monkeypatch):
    def full(experiment, path):
        raise InputError("the disk is full")

    monkeypatch.setattr("gui.shell.files.saving.save_from_window", full)
    user.open("iris", "Model")
    clerk.write_note("mine")
    clerk.menu("Quit")
    with clerk.choosing(path):
        clerk.answer("Save")
    assert "the disk is full" in clerk.reads
    assert (user.window.isVisible(), clerk.titles) == (True, ["Test •"])


def test_an_export_says_what_remains_and_works_in_the_window(user, clerk, path):
    user.open(small_texts(), "Model")
    clerk.menu("Export model")
    assert "training vocabulary" in user.reads(clerk.dialog)
    with clerk.choosing(path):
        clerk.answer("Export…")
    assert user.tab.document.path is None
    clerk.choose("Open…", path)
    user.go("Try")
    user.click("clear")
    QTest.keyClicks(user.find("editor"), "free cash prize")
    user.qtbot.waitUntil(lambda: user.find("verdict").text() == "spam")
    assert not len(user.controller.dataset)


def test_an_export_never_replaces_an_open_experiment(user, clerk, path):
    user.open(small_table(), "Model")
    clerk.choose("Save", path)
    clerk.menu("Export model")
    with clerk.choosing(path.with_suffix("")):
        clerk.answer("Export…")
    clerk.answer("Replace")
    assert "holds an open experiment" in clerk.reads and not open_saved(path).exported


def test_the_report(user, clerk, tmp_path):
    user.open("iris", "Model")
    clerk.share(tmp_path / "page", "Report")
    assert "Iris flowers" in (tmp_path / "page.html").read_text("utf-8")
