"""Keeps the mouse wheel from changing a control that lacks the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractScrollArea, QWidget


class WheelGuard(QObject):
    """An event filter that passes the wheel on to whatever scrolls behind an unfocused control."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        control.setFocusPolicy(
            Qt.FocusPolicy.StrongFocus
        )  # by default, the wheel itself gives some the focus
        (control.viewport() if isinstance(control, QAbstractScrollArea) else control).installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.Wheel
            and isinstance(control := self.parent(), QWidget)
            and not control.hasFocus()
        ):
            event.ignore()
            return True
        return False
