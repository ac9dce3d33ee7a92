"""The driver of the window, with the ways of looking at it that only tests need."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLabel, QSlider, QTabBar, QWidget

from benchmarks.driver import Driver

LEFT = Qt.MouseButton.LeftButton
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

    def reads(self, within=None):
        """The text of every label in sight."""
        return "\n".join(w.text() for w in (within or self.tab).findChildren(QLabel) if w.isVisible())
