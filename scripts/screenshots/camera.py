"""A fresh window for one guide, with the means to work its menus and dialogs and to photograph it."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageQt
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QDialog, QFileDialog, QLineEdit, QPushButton

from benchmarks.desk import seated
from gui.base import theme

DOCS = Path(__file__).parents[2] / "docs"


def in_256_colours(picture):
    """Reduce a picture to a palette, in which each colour is the mean of the pixels that it replaces."""
    small = picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    entries, pixels = np.ravel(small), np.reshape(picture, (-1, 3))
    sums = np.column_stack([np.bincount(entries, channel) for channel in pixels.T])
    small.putpalette(np.rint(sums / np.bincount(entries).clip(1)[:, None]).astype(np.uint8).tobytes())
    return small


class Camera:
    def __init__(self, guide):
        self.guide, self.user = guide, seated(1280, 720, keep_tabs=True)
        self.window = self.user.window
        theme.apply(dark=False)

    def settle(self):
        """Wait for the tabs and the file jobs, and for the work that they start when they end."""
        for _ in range(3):
            self.user.qtbot.wait(100)
            self.user.settle()
            self.user.qtbot.waitUntil(lambda: not self.window.files.jobs.busy)

    def picture(self, widget=None):
        self.settle()
        if focused := QApplication.focusWidget():
            focused.clearFocus()
        return ImageQt.fromqpixmap((widget or self.window).grab()).convert("RGB")

    def keep(self, stage, widget=None):
        """Save a picture of the window, or of one widget, as `docs/images/GUIDE-STAGE.png`."""
        small = in_256_colours(ImageOps.expand(self.picture(widget), 1, "#b8bcc8"))
        small.save(DOCS / "images" / f"{self.guide}-{stage}.png", optimize=True)

    @property
    def dialog(self):
        """The dialog in front, once there is one."""

        def shown():
            return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

        self.user.qtbot.waitUntil(shown)
        return shown()[-1]

    def menu(self, *titles):
        """Click through the menu bar, as in `menu("File", "Open…")`."""
        menu = getattr(self.window.menus, titles[0].lower())
        menu.popup(self.window.mapToGlobal(QPoint(0, 20)))
        for title in titles[1:]:
            (action,) = (each for each in menu.actions() if each.text().replace("&", "") == title)
            QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
            if menu := action.menu():
                self.user.qtbot.waitUntil(menu.isVisible)
        self.settle()

    @contextmanager
    def choosing(self, *paths):
        """Type these paths into the file dialogs that come up."""
        waiting = [Path(path).absolute() for path in paths]

        def answer():
            if waiting and isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                field = dialog.findChild(QLineEdit, "fileNameEdit")
                field.setText(str(waiting.pop(0)))
                QTest.keyClick(field, Qt.Key.Key_Return)

        timer = QTimer(interval=20, timeout=answer)
        timer.start()
        yield
        self.user.qtbot.waitUntil(lambda: not waiting)
        timer.stop()
        self.settle()

    def import_data(self, path, command="Open…"):
        """Open a data file or folder, photograph its preview, and accept what was guessed."""
        with self.choosing(path):
            self.menu("File", command)
        buttons = self.dialog.findChildren(QPushButton)
        accept = next(each for each in buttons if each.property("role") == "primary")
        self.user.qtbot.waitUntil(accept.isEnabled)
        self.keep("preview", self.dialog)
        self.user.click(accept)
        self.settle()

    def stroke(self, name, *points):
        """Drag over a widget through these points, each given as shares of its width and height."""
        widget = self.user.find(name)
        widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        self.user.drag(
            widget, [QPoint(round(x * widget.width()), round(y * widget.height())) for x, y in points]
        )

    def click_cell(self, table, row, column):
        self.window.activateWindow()
        self.user.qtbot.waitUntil(self.window.isActiveWindow)
        centre = table.visualRect(table.model().index(row, column)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre)

    def paste(self, table, text):
        """Paste text into the first cell of a table."""
        QApplication.clipboard().setText(text)
        self.click_cell(table, 0, 0)
        self.user.press("Ctrl+V")
