"""A seeded random user. It acts on whatever is in sight, in the middle of whatever is running."""

import contextlib
import logging
import random
import sys
import time
from collections import Counter, deque
from functools import partial
from unittest import mock

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)
from shiboken6 import isValid

from core.data.dataset import Dataset
from core.data.items import Images
from core.editing import typed
from core.files.storage import open_saved, save
from core.training.experiment import train
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import fit
from gui.base.problems import log
from gui.state.choices import Choices
from gui.state.player import FLAT_OUT
from tests import datasets
from tests.datasets import fingerprint
from tests.gui.records import Records
from tests.gui.user import LEFT

ODD = [
    "<b>",
    "R&D",
    "=1+1",
    "",
    " ",
    "0",
    "1",
    "2",
    "0.5",
    "-3",
    "1e50",
    "nan",
    "60/40/0",
    "😀 free $5!",
    "שלום",
]
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ("Up", "Down", "Left", "Right", "Space", "Return", "Delete", "End")
]
MOST_TABS = 4
WHEELED = (QComboBox, QSlider, QTabBar)
SAVING_ANSWERS = ("Replace", "Save it again", "Save as…")
COPY_DELAY = 200  # milliseconds
PATIENCE = 120  # seconds, after which a wait counts as a hang even on a busy machine
SMALL_ONLY = {"size", "passes", "neighbours"}
"""Fields in which a large number would only ask for a long wait."""


def awkward_datasets():
    odd, noise = ["<b>", "R&D", "=1+1"], np.random.default_rng(0).normal(size=(180, 3))
    return [
        datasets.table(["only"] * 6, a=[1, 2, 3, 4, 5, 6], b=[2, 1, 2, 1, 2, 1]),
        datasets.table(["one"], a=[1], b=["x"]),
        datasets.table("abababab", a=[3] * 8, b=[0] * 8),
        datasets.table("ababab", a=[1e50, -1e50, 1e-50, 0, None, 3], b=[None] * 6),
        datasets.table(odd * 4, **{"<i>": odd * 4, "a&b": list(range(12)), "=c": [1, 0] * 6}),
        datasets.matrix(noise, np.arange(180) % 120),
        datasets.texts(odd * 2, ["", " ", "<b>bold</b> &amp;", "😀 é", "", "free free"]),
        datasets.texts(["a", "b"], ["", ""]),
        Dataset.of("blank pictures", Images.of(np.zeros((6, 8, 8), np.uint8)), odd * 2),
        datasets.small_table(),
        datasets.table(["a", "", "b", ""] * 5, x=range(20), y=[1, 5] * 10).without_blank_class(),
        datasets.small_texts(classes=3),
        datasets.small_pictures(),
        datasets.small_tickets(),
        datasets.many_categories(),
        datasets.texts(
            ["a", "", "b", ""] * 3, ["win now", "free win", "see you", "会议"] * 3
        ).without_blank_class(),
    ]


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.chance, self.folder = user, random.Random(seed), folder
        self.datasets, self.faults, self.done, self.trail = (
            awkward_datasets(),
            [],
            Counter(),
            deque(maxlen=12),
        )
        self.records, self.verified = Records(user.window), Counter()
        (folder / "rows.csv").write_text(
            "a,b,class\n" + "".join(f"{i},{i % 3},{'xy'[i % 2]}\n" for i in range(30))
        )
        (folder / "broken.csv").write_text('a,b\n1,"2\n3\n4,5,6,7\n')
        (folder / "broken.perceptory").write_bytes(b"PK\3\4 cut short")
        (folder / "mail.eml").write_text("From: a@example.com\nSubject: FREE\n\nClaim it now!\n")

    @contextlib.contextmanager
    def answering(self):
        """Stands in for the system's file dialogs, and collects every exception and logged fault."""
        pick = self.chance.choice

        def existing(*_, **__):
            return str(pick(sorted(path for path in self.folder.iterdir() if path.is_file()))), ""

        def new(_, __, proposed, *___):
            return str(self.folder / f"{pick('abc')}.{proposed.rpartition('.')[2]}"), ""

        def text(*_, **__):
            return pick(ODD), True

        handler = logging.Handler()
        handler.emit = lambda record: self._fault(record.exc_info[1])
        log.addHandler(handler)
        with (
            mock.patch.multiple(
                QFileDialog, getOpenFileName=existing, getSaveFileName=new, getExistingDirectory=lambda *_: ""
            ),
            mock.patch.multiple(QInputDialog, getText=text, getMultiLineText=text),
            mock.patch.multiple("gui.shell.files.recovery", DELAY=COPY_DELAY),
            self.records.kept(),
            mock.patch.object(sys, "excepthook", lambda _, error, __: self._fault(error)),
        ):
            yield
        log.removeHandler(handler)

    def _fault(self, error):
        error.add_note("after: " + "; ".join(self.trail))
        self.faults.append(error)

    def run(self, actions, files=1):
        """`files` multiplies how often it saves, closes, meddles and crashes."""
        moves = {self.touch: 60, self.page: 12, self.menu: 12, self.switch: 4, self.add: 2, self.check: 3}
        risks = (self.type_and_save, self.save_in_playback, self.save, self.close, self.meddle, self.crash)
        moves |= {self.wheel: 6, self.resize: 2} | dict.fromkeys(risks, files)
        with self.answering():
            for _ in range(actions):
                (move,) = self.chance.choices(list(moves), list(moves.values()))
                dialogs = self.dialogs()
                move = self.add if not self.user.tab else move
                self.done[move.__name__] += 1
                try:
                    self.in_dialog(dialogs[-1]) if dialogs else move()
                except Exception as error:
                    self._fault(error)
                QTest.qWait(self.chance.choice([0, 0, 0, 1, 5, 20]))
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.check()

    def dialogs(self):
        return [w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()]

    def wheel(self):
        """Turns the wheel over a control that lacks the focus, which must change nothing."""
        tab = self.user.tab
        controls = [
            w for w in self.user.window.findChildren(QWidget)
            if w.isVisible() and not w.hasFocus() and (isinstance(w, WHEELED) or w.objectName() == "curves")
        ]  # fmt: skip
        widget = self.chance.choice(controls)
        self.trail.append(f"wheel over {widget.objectName() or widget.accessibleName()}")

        def state():
            value = widget.value() if isinstance(widget, QSlider) else getattr(widget, "currentIndex", int)()
            return self.user.tab, tab.controller.choices, tab.controller.player.chosen_step, value

        before = state()
        self.user.wheel(widget, self.chance.choice([-1, 1]))
        assert state() == before

    def finish_files(self, answers):
        """Waits for every file, and gives any question the first of these answers that it offers."""
        for _ in range(6):
            self.wait_for(lambda: not self.user.window.files.jobs.busy, "a file was never finished")
            QTest.qWait(1)
            if not (dialogs := self.dialogs()) and not self.user.window.files.jobs.busy:
                return
            for dialog in dialogs:
                buttons = {each.text(): each for each in dialog.findChildren(QPushButton)}
                answer = next((buttons[name] for name in answers if name in buttons), None)
                answer.click() if answer else dialog.reject()

    def wait_for(self, condition, complaint, pause=5):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, complaint() if callable(complaint) else complaint
            self.user.qtbot.wait(pause)  # QTest.qWait would keep the GIL from the work that is awaited
        return found

    def shortcut(self, title):
        self.trail.append(title)
        next(a for a in self.user.window.menus.file.actions() if a.text().replace("&", "") == title).trigger()

    def save(self):
        """Gives the saved experiment, or None if the tab changed meanwhile."""
        tab = self.user.tab
        tab.banner.tell("")
        self.shortcut("Save")
        revision, record = tab.document.revision, self.records[tab]
        self.finish_files(self.chance.sample(SAVING_ANSWERS, len(SAVING_ANSWERS)))
        if tab not in self.user.window.tabs or tab.document.revision != revision:
            return None
        assert not tab.document.modified, tab.banner.message.text()
        assert record.data is None or record.is_in(tab.document.path)
        self.verified["saves"] += record.data is not None
        return open_saved(tab.document.path)

    def type_and_save(self):
        """Types into the sheet's first cell, and saves without pressing Enter."""
        tab = self.user.tab
        QTest.mouseClick(tab.navigation.buttons["Data"], LEFT)
        QTest.mouseClick(tab.page.main.buttons["items"], LEFT)
        sheet, rows = tab.page.items.table, tab.page.items.rows
        if (
            tab.controller.kind == "image"
            or not len(rows)
            or sheet.cells.source(0, 0) is None
            or tab.controller.busy
        ):
            return
        if tab.controller.dataset.unlabelled:  # the sheet's rows are then not the dataset's
            return
        text = str(self.chance.randrange(10**5, 10**6))
        self.trail.append(f"typing {text}")
        tab.finish_typing()
        sheet.go_to(0, 0)
        sheet.edit(sheet.currentIndex())
        editor, row = sheet.indexWidget(sheet.currentIndex()), int(tab.page.items.rows[0])
        editor.selectAll()
        QTest.keyClicks(editor, text)
        if saved := self.save():
            assert typed.cell(saved.dataset, row, 0) == text
            self.verified["typed cells"] += 1

    def save_in_playback(self):
        tab, controller = self.user.tab, self.user.controller
        if not controller.player.timeline or controller.player.stale or len(controller.dataset) > 1000:
            return
        self.user.tab.finish_typing()
        controller.player.set_speed(1)
        controller.player.seek(0)
        controller.player.play()
        if (saved := self.save()) and not saved.pending:
            assert saved.classifier.model.step == fit(prepare(saved.dataset, saved.split, saved.recipe)).step
            self.verified["finished models"] += 1
        if tab in self.user.window.tabs:  # an answer to an earlier question may have closed it
            controller.player.set_speed(FLAT_OUT)

    def close(self):
        """Closes the tab, and saves if it is asked to."""
        self.finish_files(())
        if not (tab := self.user.tab):  # the last one closed once its file was written
            return
        record, document = self.records[tab], tab.document
        self.shortcut("Close tab")
        places = [(document.path, document.stored)]
        if tab in self.user.window.tabs:
            document.changed.connect(lambda: places.append((document.path, document.stored)))
        self.finish_files(("Save", *SAVING_ANSWERS))
        if tab not in self.user.window.tabs and record.data is not None:
            path, stored = places[-1]
            assert record.is_in(path) if stored else fingerprint(record.data) == fingerprint(record.imported)
            self.verified["closes"] += 1

    def meddle(self):
        """Replaces or deletes the tab's file, as another program might. Save must then ask first."""
        self.finish_files(())
        if not (path := self.user.tab and self.user.tab.document.path):
            return
        self.trail.append(f"meddling with {path.name}")
        if self.chance.random() < 0.5:
            path.unlink(missing_ok=True)
        else:
            save(train(datasets.small_table(seed=self.chance.randrange(100))), path)
        theirs = path.exists() and path.read_bytes()
        if self.chance.random() < 0.5:
            self.shortcut("Save")
            assert self.dialogs()
            self.finish_files(())
            assert theirs == (path.exists() and path.read_bytes())
            self.verified["questions"] += 1

    def crash(self):
        """Looks at what a kill would leave on the disk, a moment from now and whatever is training."""
        self.trail.append("crash")
        for tab in self.user.window.tabs:
            complaint = partial(self.records.loss, tab)
            where = self.wait_for(partial(self.records.survivor, tab), complaint, COPY_DELAY)
            self.verified[f"crashes, with the data in its {where}"] += where != "nothing to keep"

    def in_dialog(self, dialog):
        dialog.reject() if self.chance.random() < 0.2 else self.touch(dialog)

    def page(self):
        name = self.chance.choice(list(self.user.tab.navigation.buttons))
        self.trail.append(name)
        QTest.mouseClick(self.user.tab.navigation.buttons[name], LEFT)

    def resize(self):
        size = self.chance.randint(900, 1500), self.chance.randint(500, 950)
        self.trail.append(f"resizing to {size}")
        self.user.window.resize(*size)

    def switch(self):
        bar = self.user.window.findChild(QTabBar)
        QTest.mouseClick(
            bar, LEFT, pos=bar.tabRect(self.chance.randrange(bar.count())).topLeft() + QPoint(9, 9)
        )
        for _ in range(bar.count() - MOST_TABS):
            self.user.window.discard(self.user.tab)

    def add(self):
        place = self.chance.randrange(len(self.datasets))
        self.trail.append(f"dataset {place}")
        self.user.window.add_tab(Choices(Recipe(), self.datasets[place]), self.chance.choice(ODD))

    def menu(self):
        menus = self.user.window.menus
        self.pick_from(
            self.chance.choices(
                [menus.file, menus.edit, menus.train, menus.lessons, menus.view, menus.help],
                [30, 25, 35, 6, 3, 1],
            )[0]
        )

    def pick_from(self, menu):
        menu.aboutToShow.emit()
        skipped = ("Quit", "Full screen")
        offered = [
            a
            for a in menu.actions()
            if a.isEnabled() and a.text() and a.text().replace("&", "") not in skipped
        ]
        menu.aboutToHide.emit()
        if offered:
            action = self.chance.choice(offered)
            self.trail.append(action.text())
            self.pick_from(action.menu()) if action.menu() else action.trigger()

    def touch(self, within=None):
        tab = self.user.tab
        within = within or self.chance.choice([tab, tab.page, tab.page, tab.page])
        widgets = [
            w
            for w in within.findChildren(QWidget)
            if w.isVisible() and w.isEnabled() and not isinstance(w, QMenu)
            and (w.focusPolicy() != Qt.FocusPolicy.NoFocus or isinstance(w, QAbstractButton))
        ]  # fmt: skip
        surfaces = ("canvas", "plane", "editor", "curves", "model")
        if widgets:
            (widget,) = self.chance.choices(
                widgets, [4 if w.objectName() in surfaces else 1 for w in widgets]
            )
            self.trail.append(f"{type(widget).__name__} {widget.objectName() or widget.accessibleName()}")
            self.use(widget)

    def use(self, widget):
        pick = self.chance.choice
        if isinstance(widget, QPushButton) and widget.menu():
            self.pick_from(widget.menu())
        elif isinstance(widget, QAbstractButton):
            QTest.keyClick(widget, Qt.Key.Key_Space)
        elif isinstance(widget, QComboBox):
            widget.setCurrentIndex(self.chance.randrange(max(widget.count(), 1)))
            self.trail.append(widget.currentText() if isValid(widget) else "")
        elif isinstance(widget, QSlider):
            QTest.keyClick(widget, pick([Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home]))
        elif isinstance(widget, QLineEdit | QPlainTextEdit | QTextEdit):
            self.type(widget, pick(["3", "20", "x"] if widget.objectName() in SMALL_ONLY else ODD))
        elif widget.actions() and self.chance.random() < 0.05:
            pick(widget.actions()).trigger()
        elif self.chance.random() < 0.3:
            QTest.keyClick(widget, pick(KEYS))
        else:
            self.scribble(widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget)

    def type(self, widget, text):
        self.trail.append(repr(text))
        widget.setFocus()
        if self.chance.random() < 0.7 or widget.objectName() in SMALL_ONLY:
            widget.selectAll()
        QApplication.clipboard().setText(text)
        QTest.keyClick(widget, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        if isValid(widget) and self.chance.random() < 0.7:
            QTest.keyClick(widget, Qt.Key.Key_Return)

    def scribble(self, surface):
        spots = [
            QPoint(
                self.chance.randint(1, max(surface.width(), 1)),
                self.chance.randint(1, max(surface.height(), 1)),
            )
            for _ in range(self.chance.choice([1, 1, 3, 6]))
        ]
        (QTest.mouseDClick if self.chance.random() < 0.05 else QTest.mousePress)(surface, LEFT, pos=spots[0])
        for spot in spots[1:]:
            QApplication.processEvents()
            if isValid(surface):
                QTest.mouseMove(surface, spot)
        if isValid(surface):
            QTest.mouseRelease(surface, LEFT, pos=spots[-1])

    def check(self):
        """Once all work is done, what is on screen must come from the recipe, the data and the input."""
        while busy := [tab for tab in self.user.window.tabs if tab.property("busy")]:
            for tab in busy:  # a file or a lesson may add another meanwhile
                tab.controller.player.set_speed(FLAT_OUT)
            self.user.settle()
        if not (tab := self.user.tab):
            return
        controller, frame = tab.controller, tab.controller.frame
        try:
            assert not controller.player.stale
            if frame:
                assert frame.setup.dataset is controller.dataset
                assert frame.setup.recipe == controller.recipe
            if controller.page == "Boundary":
                drawn = tab.page.view.scene
                assert (drawn and drawn.frame.classifier) is (frame and frame.classifier)
            if controller.staging.exercise:
                assert controller.staging.concealed <= (not frame and tab.strip.isHidden())
            elif controller.page == "Try" and (shown := tab.page.findChild(QLabel, "verdict").text()):
                assert shown == frame.classifier.explain(controller.probe).verdict
        except Exception as error:
            self._fault(error)
