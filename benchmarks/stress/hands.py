"""Random input to whatever widget or menu is in sight."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTextEdit,
    QWidget,
)
from shiboken6 import isValid

from benchmarks.driver import LEFT
from benchmarks.stress.samples import ODD_NAMES

ODD = [*ODD_NAMES, "", " ", "0", "1", "2", "0.5", "-3", "1e50", "nan", "60/40/0", "😀 free $5!", "שלום"]
_KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ("Up", "Down", "Left", "Right", "Space", "Return", "Delete", "End")
]
_SURFACES = ("canvas", "plane", "editor", "curves", "model")
"""These are used four times as often as other widgets."""
_SMALL_ONLY = {"size", "passes", "neighbours"}
"""Fields in which a large number would only ask for a long wait."""
_NEVER = [QKeySequence("Ctrl+Q"), QKeySequence("F11")]
"""The shortcuts of the commands that quit and that fill the screen."""


def in_sight(within):
    """Yields the visible, enabled widgets inside a widget.

    It avoids `findChildren`, after which PySide keeps a wrapper of each find for as long as `within` lives.
    """
    for child in within.children():
        if isinstance(child, QWidget) and child.isVisible() and child.isEnabled() and not child.isWindow():
            yield child
            yield from in_sight(child)


def _commands(menu):
    for action in menu.actions():
        yield from _commands(action.menu()) if action.menu() else [action]


class Hands:
    def __init__(self, menu_bar, chance, trail):
        self._menu_bar, self.chance, self.trail = menu_bar, chance, trail

    def touch(self, within):
        widgets = [
            w
            for w in in_sight(within)
            if w.focusPolicy() != Qt.FocusPolicy.NoFocus or isinstance(w, QAbstractButton)
        ]
        if widgets:
            (widget,) = self.chance.choices(
                widgets, [4 if w.objectName() in _SURFACES else 1 for w in widgets]
            )
            self.trail.append(f"{type(widget).__name__} {widget.objectName() or widget.accessibleName()}")
            self.use(widget)

    def pick_from(self, menu):
        menu.aboutToShow.emit()
        offered = [a for a in menu.actions() if a.isEnabled() and a.text() and a.shortcut() not in _NEVER]
        menu.aboutToHide.emit()
        if offered:
            action = self.chance.choice(offered)
            self.trail.append(action.text().replace("&", ""))
            self.pick_from(action.menu()) if action.menu() else action.trigger()

    def command(self, keys):
        """Gives the menu command that has this shortcut, such as "Ctrl+S"."""
        self.trail.append(keys)
        next(each for each in _commands(self._menu_bar) if QKeySequence(keys) in each.shortcuts()).trigger()

    def type(self, widget, text):
        self.trail.append(repr(text))
        widget.setFocus()
        if self.chance.random() < 0.7 or widget.objectName() in _SMALL_ONLY:
            widget.selectAll()
        QApplication.clipboard().setText(text)
        QTest.keyClick(widget, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        if isValid(widget) and self.chance.random() < 0.7:
            QTest.keyClick(widget, Qt.Key.Key_Return)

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
            self.type(widget, pick(["3", "20", "x"] if widget.objectName() in _SMALL_ONLY else ODD))
        elif widget.actions() and self.chance.random() < 0.05:
            pick(widget.actions()).trigger()
        elif self.chance.random() < 0.3:
            QTest.keyClick(widget, pick(_KEYS))
        else:
            self._scribble(widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget)

    def _scribble(self, surface):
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
