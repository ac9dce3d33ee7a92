"""The driver of the window, with the ways of looking at it that only tests need."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QTabBar,
    QTextEdit,
    QWidget,
)

from benchmarks.driver import Driver
from gui.widgets.labels import Elided

LEFT = Qt.MouseButton.LeftButton
_CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider, QTextEdit)
_VALUES = {
    QComboBox: QComboBox.currentIndex,
    QSlider: QSlider.value,
    QAbstractSpinBox: QAbstractSpinBox.text,
    QTabBar: QTabBar.currentIndex,
}


class User(Driver):
    def wheel_everywhere(self, within):
        """Turns the wheel over all that is in sight, with no focus. Gives the controls that changed."""
        controls = [w for kind in _VALUES for w in within.findChildren(kind)]

        def values():
            return [value(w) for w in controls for kind, value in _VALUES.items() if isinstance(w, kind)]

        if focused := QApplication.focusWidget():
            focused.clearFocus()
        before = values()
        for widget in filter(QWidget.isVisible, within.findChildren(QWidget)):
            for notches in (-1, 1):
                self.wheel(widget, notches)
                if (now := values()) != before:
                    return [w for w, old, new in zip(controls, before, now, strict=True) if old != new]
        return []

    def controls(self, within):
        """Every button, list, field and slider in sight, but for the close buttons of the window's tabs."""
        found = [w for w in within.findChildren(QWidget) if isinstance(w, _CONTROLS) and w.isVisible()]
        return [w for w in found if not isinstance(w.parent(), QTabBar)]

    def clipped(self):
        """What is cut off: a page that scrolls, or a button or plain label narrower than its text."""
        self.qtbot.wait(20)  # nested layouts take several turns of the event loop to settle
        found = [] if self.tab.page.visibleRegion().boundingRect() == self.tab.page.rect() else ["the page"]
        for each in filter(QWidget.isVisible, self.tab.findChildren(QWidget)):
            plain_label = isinstance(each, QLabel) and not each.wordWrap() and not isinstance(each, Elided)
            if (plain_label or isinstance(each, QPushButton)) and each.text():
                if each.width() < each.sizeHint().width() - 2:
                    found.append(each.text())
            elif isinstance(each, QScrollArea) and each.widget().width() > each.viewport().width():
                found.append(f"the contents of a {type(each.parent()).__name__}")
        return found

    def reads(self, within=None):
        """The text of every label in sight."""
        return "\n".join(w.text() for w in (within or self.tab).findChildren(QLabel) if w.isVisible())
