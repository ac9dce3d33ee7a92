"""The wheel changes no control that lacks the focus, so that scrolling past one is harmless."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractScrollArea, QWidget


class WheelGuard(QObject):
    """It lives as long as its control, and passes the wheel on to whatever scrolls behind it."""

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
