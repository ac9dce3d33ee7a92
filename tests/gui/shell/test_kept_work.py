"""Labels, recipes, inputs, answers and looks outlive a move to another stop, a close and a reopening."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from core.files.storage import open_saved
from core.training.experiment import train
from core.views.exercises.practice import SUBJECTS, practice
from gui.base.problems import data_folder
from tests.datasets import SMALL, fingerprint, small_table, small_texts
from tests.gui.homework import pick
from tests.gui.shell.files.clerk import Clerk
from tests.gui.shell.files.test_opening import accept_preview
from tests.gui.shell.test_stops import add_stop
from tests.gui.test_projector import open_lesson
from tests.gui.user import User

LABELLED, WAITING = 60, 30


@pytest.fixture
def clerk(user):
    return Clerk(user)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.perceptory"


def write_csv(path, header="width,height,grade", seed=0):
    random, lines = np.random.default_rng(seed), [header]
    for row in range(LABELLED + WAITING):
        width, height = random.normal(3 * (row % 2), 1, 2)
        lines.append(f"{width:.3f},{height:.3f},{('poor', 'good')[row % 2] if row < LABELLED else ''}")
    path.write_text("\n".join(lines))
    return path


def open_csv(clerk, path):
    clerk.choose("Open…", path)
    accept_preview(clerk)
    clerk.user.controller.player.set_speed(float("inf"))
    clerk.settle()


def reopen(clerk, path):
    clerk.user.press("Ctrl+W")
    assert not clerk.dialog
    clerk.choose("Open…", path)
    clerk.settle()


def label_in_queue(user, count):
    page = user.go("Data")
    user.click("Queue")
    for _ in range(count):
        QTest.keyClick(page.queue, Qt.Key.Key_1)
        user.settle()


@pytest.fixture
def two_stops(user, clerk, tmp_path):
    open_csv(clerk, write_csv(tmp_path / "seeds.csv"))
    add_stop(user, "one")
    add_stop(user, "two")


def test_labels_survive_a_move_to_another_stop_and_a_save(user, clerk, two_stops, path):
    label_in_queue(user, 20)
    made = fingerprint(user.controller.dataset)
    clerk.choose("Save", path)
    reopen(clerk, path)
    assert user.find("note").toPlainText() == "two"
    user.press("Alt+Left")
    user.press("Ctrl+S")
    clerk.settle()
    saved = open_saved(path)
    assert (saved.note, len(saved.dataset), fingerprint(saved.dataset)) == ("one", LABELLED + 20, made)
    assert [stop.data for stop in saved.stops] == [saved.dataset] * 2
    assert [len(stop.as_written().dataset) for stop in saved.stops] == [LABELLED] * 2


def test_undo_takes_a_label_back_at_every_stop(user, two_stops):
    label_in_queue(user, 1)
    user.press("Alt+Left")
    assert len(user.controller.dataset) == LABELLED + 1
    user.press("Ctrl+Z")
    assert (len(user.controller.dataset), user.find("Queue").isChecked()) == (LABELLED + 1, True)
    user.press("Ctrl+Z")
    user.press("Alt+Left")
    assert len(user.controller.dataset) == LABELLED and not user.tab.banner.isVisible()


def test_a_changed_recipe_stays_at_its_stop_until_the_user_discards_it(user, clerk, two_stops, path):
    written = user.find("model").currentText()
    user.choose("model", "Decision tree")
    user.press("Alt+Left")
    assert user.find("model").currentText() == written
    clerk.choose("Save", path)
    reopen(clerk, path)
    user.press("Alt+Right")
    assert user.find("model").currentText() == "Decision tree" and "shows your changes" in user.reads()
    assert not user.tab.document.modified
    pick(user, "stops", "Return to this stop")
    clerk.answer("Cancel")
    assert user.find("model").currentText() == "Decision tree"
    pick(user, "stops", "Return to this stop")
    clerk.answer("Discard")
    assert user.find("model").currentText() == written and user.tab.document.modified
    user.press("Ctrl+Z")
    assert user.find("model").currentText() == "Decision tree"


def test_removing_a_stop_that_holds_changes_asks_first(user, clerk, two_stops):
    user.choose("model", "Decision tree")
    pick(user, "stops", "Remove this stop")
    assert len(user.controller.stops.all) == 2
    clerk.answer("Remove")
    assert len(user.controller.stops.all) == 1
    user.press("Ctrl+Z")
    assert user.find("model").currentText() == "Decision tree"


def test_an_edit_of_textbook_data_stays_at_its_own_stop(user, clerk, path):
    page = user.open("blobs", "Boundary")
    size = len(user.controller.dataset)
    add_stop(user, "one")
    add_stop(user, "two")
    user.click("Add points")
    user.drag(page.view, [page.view.rect().center()])
    user.press("Alt+Left")
    assert len(user.controller.dataset) == size and "kept at stop 2" in user.reads()
    clerk.choose("Save", path)
    reopen(clerk, path)
    user.press("Alt+Right")
    assert len(user.controller.dataset) == size + 1


def test_another_tab_as_the_first_stop_leaves_the_tabs_own_data_in_the_lesson(user):
    user.open("iris")
    user.open(small_table())
    own, menu = fingerprint(user.controller.dataset), user.window.menus.lessons
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if "another" in each.text()).menu().actions()[0].trigger()
    menu.aboutToHide.emit()
    user.settle()
    assert user.controller.recipe.data == "iris"
    user.press("Alt+Left")
    assert fingerprint(user.controller.dataset) == own


def type_message(user):
    user.find("editor").selectAll()
    QTest.keyClicks(user.find("editor"), "claim your lunch")


def draw(user):
    canvas = user.find("canvas")
    user.drag(canvas, [QPoint(canvas.width() // 2, canvas.height() * tenths // 10) for tenths in (2, 5, 8)])


def type_row(user):
    user.find("length").selectAll()
    QTest.keyClicks(user.find("length"), "12.5")


INPUTS = {
    "text": (type_message, lambda user: user.find("editor").toPlainText()),
    "image": (draw, lambda user: user.controller.probe and user.controller.probe.pixels.tobytes()),
    "table": (type_row, lambda user: user.find("length").text()),
}


def make_and_press(user, kind, keys):
    """Presses the keys before any worker has read the input. Gives the input before and after it was made."""
    make, shown = INPUTS[kind]
    user.window.activateWindow()
    user.settle()
    before = shown(user)
    make(user)
    made = shown(user)
    QTest.keySequence(user.window, keys)
    user.settle()
    return before, made


@pytest.mark.parametrize("kind", INPUTS)
def test_closing_a_saved_tab_asks_about_what_was_put_on_the_try_page(user, clerk, path, kind):
    _, shown = INPUTS[kind]
    user.open(train(SMALL[kind](30)))
    clerk.choose("Save", path)
    reopen(clerk, path)
    before, made = make_and_press(user, kind, "Ctrl+W")
    clerk.answer("Save")
    assert clerk.titles == []
    clerk.choose("Open…", path)
    assert shown(user) == made != before and not user.tab.document.modified


@pytest.mark.parametrize("kind", INPUTS)
def test_an_input_stays_at_the_stop_where_it_was_made(user, kind):
    _, shown = INPUTS[kind]
    user.open(train(SMALL[kind](30)))
    add_stop(user, "one")
    add_stop(user, "two")
    before, made = make_and_press(user, kind, "Alt+Left")
    assert shown(user) == before
    user.press("Alt+Right")
    assert shown(user) == made != before


def test_typing_in_an_unsaved_bundled_set_is_play(user, clerk):
    user.open("iris")
    QTest.keyClicks(user.tab.page.findChildren(QLineEdit)[-1], "1")
    user.press("Ctrl+W")
    assert clerk.titles == []


def test_an_emptied_editor_is_nothing_to_save(user, clerk, path):
    user.open(train(small_texts(30)))
    clerk.choose("Save", path)
    user.click("clear")
    assert not user.tab.document.modified


def answers(user):
    fields = user.tab.page.fields
    return [field.text() if isinstance(field, QLineEdit) else field.currentText() for field in fields]


def fill_in(user):
    for place, field in enumerate(user.tab.page.fields):
        if isinstance(field, QLineEdit):
            QTest.keyClicks(field, f"{place}/7")
        else:
            QTest.keyClick(field, Qt.Key.Key_Down)
    return answers(user)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_an_exercises_answers_are_saved(user, clerk, path, subject):
    user.open(practice(subject, 3))
    clerk.choose("Save", path)
    given = fill_in(user)
    user.press("Ctrl+W")
    clerk.answer("Save")
    clerk.choose("Open…", path)
    assert answers(user) == given and all(given)
    assert user.controller.staging.concealed and not user.tab.document.modified
    user.click("Clear")
    assert not any(answers(user)) and user.tab.document.modified
    user.press("Ctrl+Z")
    assert answers(user) == given


def test_an_answer_in_a_lesson_stays_at_its_stop_and_keeps_the_lesson_open(user, clerk):
    open_lesson(user, "bayes-rule")
    while not user.controller.staging.exercise:
        user.click("next")
    given = fill_in(user)
    user.click("previous")
    assert not user.tab.banner.isVisible()
    user.click("next")
    assert answers(user) == given
    user.click("next")
    user.qtbot.waitUntil(lambda: len(clerk.titles) == 2)


def sealed_note(user):
    user.go("Evaluate")
    user.click("Test")
    return user.reads()


def look(user):
    sealed_note(user)
    user.click("Open the test part")


def test_looks_follow_the_items_to_other_tabs_and_to_the_next_launch(user, clerk, tmp_path, qtbot):
    source = write_csv(tmp_path / "seeds.csv")
    open_csv(clerk, source)
    first = user.tab
    assert "never been opened" in sealed_note(user)
    user.click("Open the test part")
    open_csv(clerk, source)
    assert "has been opened once, under one model" in sealed_note(user)
    assert not user.tab.document.modified
    user.choose("model", "Decision tree")
    user.click("Open the test part")
    user.window.experiments.setCurrentWidget(first)
    user.settle()
    assert "has been opened 2 times, under 2 different models" in user.reads()
    later = User(qtbot)
    open_csv(Clerk(later), source)
    assert "has been opened 2 times" in sealed_note(later)
    for tab in later.window.tabs:
        later.window.discard(tab)
    later.window.close()
    later.window.deleteLater()


def test_a_saved_look_is_not_counted_twice_and_other_data_has_none(user, clerk, tmp_path, path):
    open_csv(clerk, write_csv(tmp_path / "seeds.csv"))
    look(user)
    clerk.choose("Save", path)
    reopen(clerk, path)
    assert "has been opened once" in sealed_note(user)
    (data_folder() / "looks" / "broken.zip").write_bytes(b"PK")
    open_csv(clerk, write_csv(tmp_path / "other.csv", seed=1))
    assert "never been opened" in sealed_note(user)


def test_test_items_seen_under_another_seed_are_known_to_a_new_tab(user, clerk, tmp_path):
    source = write_csv(tmp_path / "seeds.csv")
    open_csv(clerk, source)
    sealed = set(user.controller.split.rows(2).tolist())
    user.enter("Seed", "5")
    shown = sealed - set(user.controller.split.rows(2).tolist())
    open_csv(clerk, source)
    assert f"{len(shown)} of its {len(sealed)} items have been in sight" in sealed_note(user)
