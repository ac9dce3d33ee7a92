"""A user who works the File menu and its dialogs."""

from contextlib import contextmanager

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from tests.gui.user import LEFT


class Clerk:
    def __init__(self, user):
        self.user, self.window = user, user.window

    def settle(self):
        for _ in range(2):  # a finished job may set off a close
            self.user.settle()
            self.user.qtbot.waitUntil(lambda: not self.window.files.jobs.busy, timeout=60_000)
        self.user.settle()

    def menu(self, *titles, wait=True):
        """Clicks through the File menu. The start of a title is enough."""
        menu = self.window.menus.file
        menu.popup(self.window.mapToGlobal(QPoint(0, 20)))
        for title in titles:
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            menu = action.menu()
            if menu:
                self.user.qtbot.waitUntil(menu.isVisible)
        if wait:
            self.settle()

    @contextmanager
    def choosing(self, *paths):
        """Types a path into each file dialog that comes up; None cancels it."""
        answered = []

        def answer():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QFileDialog):
                path = paths[len(answered)] if len(answered) < len(paths) else None
                if path is None:
                    QTest.keyClick(dialog, Qt.Key.Key_Escape)
                else:
                    field = dialog.findChild(QLineEdit, "fileNameEdit")
                    field.setText(str(path))
                    QTest.keyClick(field, Qt.Key.Key_Return)
                answered.append(True)

        timer = QTimer(interval=10)
        timer.timeout.connect(answer)
        timer.start()
        yield
        timer.stop()
        assert len(answered) == len(paths)

    def choose(self, title, path, wait=True):
        with self.choosing(path):
            self.menu(title, wait=wait)

    def share(self, path, *titles):
        """Goes on from the account of what the output reveals, and writes it to the path."""
        self.menu(*titles)
        with self.choosing(path):
            self.answer("Export…")

    @property
    def dialog(self):
        return next((d for d in reversed(self.window.findChildren(QDialog)) if d.isVisible()), None)

    def answer(self, name):
        self.user.click(name, self.dialog)
        self.settle()

    def write_note(self, text):
        if self.user.tab.note.isHidden():
            self.user.press("Ctrl+Shift+N")
        if self.user.tab.note.text.isReadOnly():
            self.user.click("Edit", self.user.tab.note)
        QTest.keyClicks(self.user.tab.note.text, text)
        self.settle()

    def drop(self, *places):
        """Whether the window took them, as a copy."""
        data, ways = QMimeData(), Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        data.setUrls([place if isinstance(place, QUrl) else QUrl.fromLocalFile(place) for place in places])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(5, 5), ways, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
            QApplication.sendEvent(self.window.windowHandle(), event)
        self.settle()
        return event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction

    @property
    def titles(self):
        return [
            self.window.experiments.tabText(self.window.experiments.indexOf(tab)) for tab in self.window.tabs
        ]

    @property
    def reads(self):
        return self.user.reads(self.window)
