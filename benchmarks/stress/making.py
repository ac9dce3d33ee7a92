"""Moves by which the random user makes what would hurt to lose: labels, stops, notes, messages, answers."""

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from benchmarks.stress.roaming import finish_work
from core.views.exercises.practice import SUBJECTS
from gui.pages.data.class_keys import KEYS
from gui.shell.starters import PHOTOGRAPHS
from gui.state.player import FLAT_OUT


def _waiting_items(tab):
    dataset = tab.controller.choices.dataset
    return 0 if dataset is None or tab.controller.staging.concealed else len(dataset.unlabelled)


def _turn_to(user, suits):
    """Brings a tab that suits into sight, and says whether there is one."""
    if not suits(user.tab) and (others := list(filter(suits, user.window.tabs))):
        user.window.experiments.setCurrentWidget(user.chance.choice(others))
    return suits(user.tab)


def label(user):
    """Labels a few items in the Queue, each by the key of a class."""
    if not _turn_to(user, _waiting_items):
        user.open_dataset(user.chance.choice([each for each in user.datasets if each.unlabelled]), "Data")
    tab, controller = user.tab, user.tab.controller
    page = user.go("Data")
    user.bring_up(page.queue, page.main)
    controller.player.set_speed(FLAT_OUT)
    for _ in range(user.chance.randint(1, 4)):
        user.wait_for(lambda: page.queue.waiting or not controller.busy, "the Queue never showed an item")
        before = controller.dataset
        if user.tab is not tab or user.dialogs() or not page.queue.isVisible() or not page.queue.waiting:
            return
        if before is None or not 0 < len(before.classes) <= len(KEYS):
            return
        place = user.chance.randrange(len(before.classes))
        user.trail.append(f"labelling as {before.classes[place]}")
        QTest.keyClick(page.queue, KEYS[place])
        after = controller.choices.dataset
        assert len(after.unlabelled) == len(before.unlabelled) - 1, "the key labelled nothing"
        assert (after.labels == place).sum() == (before.labels == place).sum() + 1, "it gave another class"
        user.checked["labels"] += 1


def add_stop(user):
    """Adds the present state as a stop, and writes its note."""
    tab, before = user.tab, len(user.tab.controller.stops.all)
    user.hands.command("Ctrl+Shift+A")
    if len(tab.controller.stops.all) > before:
        QTest.keyClicks(tab.note.text, word := user.word())
        assert word in tab.controller.note
        user.checked["stops"] += 1


def change_stop(user):
    """Goes to the next stop or the previous one. A tab with neither first gets a stop."""
    if not _turn_to(user, lambda tab: len(tab.controller.stops.all) > 1):
        add_stop(user)
    stops = user.tab.controller.stops
    ways = {"Alt+Left": stops.place > 0, "Alt+Right": stops.place < len(stops.all) - 1}
    if possible := [keys for keys, is_open in ways.items() if is_open]:
        user.hands.command(user.chance.choice(possible))
        user.checked["moves between stops"] += 1


def write_message(user):
    """Types a message on the Try page, and gives the word that marks it."""

    def suits(tab):
        return tab.controller.kind == "text" and not tab.controller.staging.exercise

    if not _turn_to(user, suits):
        user.open_dataset(user.chance.choice([each for each in user.datasets if each.kind == "text"]))
    editor = user.go("Try").editor.body
    if not editor.isVisible():
        return None
    user.trail.append("writing a message")
    QTest.keyClicks(editor, f" free {(word := user.word())}")
    return word


def open_photographs(user):
    """Opens a folder of photographs, and leaves its preview to later moves."""
    user.trail.append("opening a folder of photographs")
    user.window.files.open(user.folder / "fruit")


def drop_photographs(user):
    """Drops pictures, folders, a damaged file or a web address anywhere on the Data or the Try page."""
    if not _turn_to(user, lambda tab: tab.controller.kind == "photo"):
        user.window.start(PHOTOGRAPHS)
    page, chance = user.go(user.chance.choice(["Data", "Data", "Try"])), user.chance
    odd = [user.folder / "broken.jpg", QUrl("https://example.com/a.jpg")]
    for _ in range(chance.randint(1, 3)):
        places = chance.sample([*sorted((user.folder / "fruit").rglob("*")), *odd], chance.randint(1, 4))
        user.trail.append(f"dropping {len(places)} pictures")
        spot = QPoint(chance.randrange(page.width()), chance.randrange(page.height()))
        user.driver.drop(page, places, spot)
    user.checked["drops"] += 1


def answer_fields(user):
    """Gives the fields of the exercise in sight, once it is posed."""
    tab = user.tab
    user.go("Try")
    finish_work(user)
    posed = user.tab is tab and tab.controller.staging.concealed
    return [field for field in tab.page.fields if field.isVisible()] if posed else []


def answer(user):
    """Fills in some of an exercise's fields, and may have them checked."""
    if not _turn_to(user, lambda tab: tab.controller.staging.concealed):
        subject, number, before = user.chance.choice(list(SUBJECTS)), user.chance.randint(1, 999), user.tab
        user.trail.append(f"practice problem {number} on {subject}")
        user.window.menus.exercises.practise(subject, number)
        user.wait_for(lambda: user.tab is not before, "the practice problem never opened")
    fields = answer_fields(user)
    for field in user.chance.sample(fields, min(len(fields), 2)):
        user.trail.append(f"answering {field.accessibleName()}")
        field.setFocus()
        if isinstance(field, QLineEdit):
            field.selectAll()
            QTest.keyClicks(field, user.chance.choice(["0.25", "1/3", "-2", "1, 0", user.word()]))
            if user.chance.random() < 0.5:
                QTest.keyClick(field, Qt.Key.Key_Return)
        else:
            QTest.keyClick(field, Qt.Key.Key_Down)
        user.checked["answers"] += 1
