"""The “Fill the window” command, which enlarges one card or plot."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget


@runtime_checkable
class HasStage(Protocol):
    def fill_with(self, widget: QWidget) -> None:
        """Enlarge the widget to fill the page, or put it back if it is enlarged already."""


def fill_window(widget: QWidget) -> None:
    host = widget.parentWidget()
    while host and not isinstance(host, HasStage) and not host.isWindow():
        host = host.parentWidget()
    if isinstance(host, HasStage):
        host.fill_with(widget)


def offer_filling(widget: QWidget) -> None:
    """Add “Fill the window” to the widget's context menu."""
    action = QAction("Fill the window", widget)
    action.triggered.connect(lambda: fill_window(widget))
    widget.addAction(action)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
