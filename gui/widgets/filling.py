"""How a card or a plot asks to fill the window."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget


@runtime_checkable
class HasStage(Protocol):
    def fill_with(self, widget: QWidget) -> None:
        """Gives the widget the page's room, or takes that back if it has it already."""


def fill_window(widget: QWidget) -> None:
    host = widget.parentWidget()
    while host and not isinstance(host, HasStage) and not host.isWindow():
        host = host.parentWidget()
    if isinstance(host, HasStage):
        host.fill_with(widget)


def offer_filling(widget: QWidget) -> None:
    """Adds it to the widget's context menu."""
    action = QAction("Fill the window", widget)
    action.triggered.connect(lambda: fill_window(widget))
    widget.addAction(action)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
