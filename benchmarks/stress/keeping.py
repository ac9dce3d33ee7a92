"""Moves that put the user's work at risk, each with the check that none of it is lost."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

import core
from benchmarks.stress import making, samples
from benchmarks.stress.person import COPY_DELAY
from benchmarks.stress.records import held_in
from benchmarks.stress.roaming import finish_work
from core.editing import typed
from core.files import storage
from core.training.preparation import prepare
from core.training.timeline import fit
from gui.state.player import FLAT_OUT

_COPY_PATIENCE = 600  # looks for a recovery copy, which take a minute or more


def save(user):
    """Gives the saved experiment, or None if the tab changed meanwhile."""
    tab, controller = user.tab, user.tab.controller
    tab.banner.tell("")
    user.hands.command("Ctrl+S")
    revision, recipe, notes = tab.document.revision, controller.recipe, _notes(controller)
    user.finish_files(agreeing=True)
    if tab not in user.window.tabs or tab.document.revision != revision:
        return None
    assert not tab.document.modified, tab.banner.message.text()
    record, saved = user.records[tab], storage.open_saved(tab.document.path)
    assert record.owed <= held_in(tab.document.path), user.records.loss(tab)
    assert [saved.note, *(stop.note for stop in saved.stops)] == notes, "a note or a stop was not saved"
    kept = saved.pending or saved.recipe
    assert kept.model == recipe.model and recipe.settings.items() <= kept.settings.items(), (kept, recipe)
    user.checked["saves"] += bool(record.owed)
    user.checked["saves of edits left at other stops"] += bool(record.left)
    return saved


def _notes(controller):
    return [controller.note, *(stop.note for stop in controller.stops.all)]


def type_and_save(user):
    """Types into the sheet's first cell, and saves without pressing Enter."""
    tab, page = user.tab, user.go("Data")
    user.bring_up(page.items, page.main)
    sheet, rows, controller = page.items.table, page.items.rows, tab.controller
    if controller.kind == "image" or not len(rows) or sheet.cells.source(0, 0) is None or controller.busy:
        return
    if controller.dataset.unlabelled:  # the sheet's rows are then not the dataset's
        return
    text = user.word()[:6]
    user.trail.append(f"typing {text}")
    tab.finish_typing()
    sheet.go_to(0, 0)
    sheet.edit(sheet.currentIndex())
    editor, row = sheet.indexWidget(sheet.currentIndex()), int(page.items.rows[0])
    editor.selectAll()
    QTest.keyClicks(editor, text)
    if saved := save(user):
        # The first cell of a wall of photographs is the name of a class.
        kept = saved.dataset.classes if controller.kind == "photo" else [typed.cell(saved.dataset, row, 0)]
        assert text in kept, f"the cell that was being typed was saved as {kept}"
        user.checked["typed cells"] += 1


def save_in_playback(user):
    """What is saved while a run plays is the finished model."""
    tab, player = user.tab, user.tab.controller.player
    if not player.timeline or player.stale or len(tab.controller.dataset) > 1000:
        return
    tab.finish_typing()
    player.set_speed(1)
    player.seek(0)
    player.play()
    if (saved := save(user)) and not saved.pending:
        assert saved.classifier.model.step == fit(prepare(saved.dataset, saved.split, saved.recipe)).step
        user.checked["finished models"] += 1
    if tab in user.window.tabs:  # an answer to an earlier question may have closed it
        player.set_speed(FLAT_OUT)


def label_and_leave(user):
    """Labels items and chooses a model at one stop, goes to another, and saves."""
    for _ in range(2):
        making.label(user)
        making.add_stop(user)
    making.label(user)
    tab, controller = user.tab, user.tab.controller
    user.hands.use(tab.findChild(QComboBox, "model"))
    place, model = controller.stops.place, controller.recipe.model
    making.change_stop(user)
    if user.tab is tab and not user.dialogs() and (saved := save(user)):
        assert saved.stops[place].recipe.model == model, "the model that was chosen at a stop is gone"
        user.checked["models chosen at other stops"] += 1


def _detour(user):
    """Goes to a neighbouring stop, if there is one, and comes back."""
    stops = user.tab.controller.stops
    if len(stops.all) > 1:
        for keys in ("Alt+Left", "Alt+Right") if stops.place else ("Alt+Right", "Alt+Left"):
            user.hands.command(keys)
        user.checked["detours before a close"] += 1


def close(user):
    """Closes the tab, and saves if it is asked to. Gives the tab's file, if the tab has gone."""
    user.finish_files()
    if not (tab := user.tab):  # the last one closed once its file was written
        return None
    record, document = user.records[tab], tab.document
    user.hands.command("Ctrl+W")
    user.finish_files(agreeing=True)
    if tab in user.window.tabs:
        return None
    if record.owed:
        kept = held_in(document.path) if document.stored else record.imported
        assert record.owed <= kept, f"closing {document.title} lost its data"
        user.checked["closes"] += 1
    return document.path


def close_twice(user):
    """Closes the tab while its file is being written, and meanwhile closes it again or has it replaced."""
    tab = user.tab
    user.hands.command("Ctrl+S")
    if not user.dialogs():
        user.hands.command("Ctrl+W")
    if user.tab is tab and not user.dialogs():
        user.hands.command("Ctrl+W") if user.chance.random() < 0.5 else user.window.discard(tab)


def _reopen(user):
    """Closes the tab as `close` does and opens its file, at the same stop. Says whether it is back."""
    finish_work(user)
    user.finish_files()
    if not (tab := user.tab):
        return False
    _detour(user)
    place = tab.controller.stops.place
    if not (path := close(user)):
        return False
    user.trail.append(f"reopening {path.name}")
    user.window.files.open(path)
    user.finish_files()
    assert user.tab and user.tab.document.is_at(path), user.window.banner.message.text()
    if user.tab.controller.stops.place != place:
        user.tab.guide.go(place)
    return user.tab.document.is_at(path)


def _maybe_add_stops(user):
    for _ in range(user.chance.choice([0, 2])):
        making.add_stop(user)


def write_and_reopen(user):
    """A message typed in a saved tab is there when the tab is closed and opened again."""
    making.write_message(user)
    _maybe_add_stops(user)
    tab = user.tab
    if save(user) and user.tab is tab and (word := making.write_message(user)) and _reopen(user):
        shown = user.go("Try").editor.body
        finish_work(user)
        assert word in shown.toPlainText(), "the typed message is gone"
        user.checked["reopened messages"] += 1


def answer_and_reopen(user):
    """Answers are there when the tab is saved, closed and opened again."""

    def answers():
        fields = making.answer_fields(user)
        return [field.text() if isinstance(field, QLineEdit) else field.currentText() for field in fields]

    making.answer(user)
    _maybe_add_stops(user)
    making.answer(user)
    tab, given = user.tab, answers()
    if any(given) and save(user) and user.tab is tab and _reopen(user):
        assert answers() == given, "the answers are gone"
        user.checked["reopened exercises"] += 1


def meddle(user):
    """Replaces or deletes the tab's file, as another program might. Save must then ask first."""
    user.finish_files()
    if not (path := user.tab and user.tab.document.path):
        return
    user.trail.append(f"meddling with {path.name}")
    if user.chance.random() < 0.5:
        path.unlink(missing_ok=True)
    else:
        theirs = samples.measurements(user.chance.randrange(100), size=20)
        storage.save(core.train(theirs, model="naive-bayes"), path, force=True)
    before = path.exists() and path.read_bytes()
    if user.chance.random() < 0.5:
        user.hands.command("Ctrl+S")
        assert user.dialogs(), "Save did not ask about a file that something else changed"
        user.finish_files()
        assert before == (path.exists() and path.read_bytes())
        user.checked["questions"] += 1


def crash(user):
    """Looks at what a kill would leave on the disk, a moment from now and whatever is training."""
    user.trail.append("crash")
    for tab in user.window.tabs:
        looks = iter(range(_COPY_PATIENCE))
        while tab in user.window.tabs and not (where := user.records.survivor(tab)):
            assert next(looks, None) is not None, user.records.loss(tab)
            user.driver.qtbot.wait(COPY_DELAY)
        if tab in user.window.tabs and where != "nothing to keep":
            user.checked[f"crashes, with the data in its {where}"] += 1
