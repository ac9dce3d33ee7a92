"""What the views of the Model page have in common."""

from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from core.training.frame import Frame
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import Choice


class View(QWidget):
    """The base class of the Model page's views. Each draws one kind of display, from any model."""

    key: ClassVar[str]
    """Names the view in a lesson's stop. No two views that one model offers may share it."""
    shows: ClassVar[type]
    title: ClassVar[str] = ""
    """The view's title, used (like `tip`) when the display has none of its own."""
    tip: ClassVar[str] = ""
    changed = Signal()
    """Emitted when the user has chosen something for which the view must be computed again."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.optional_plot: QWidget | None = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside a typed problem, stand a view's cards one above the other, without the `optional_plot`."""
        if self.optional_plot and isinstance(cards := self.layout(), QBoxLayout):
            cramped = self.controller.is_homework and self.width() < theme.pixels(640)
            ways = QBoxLayout.Direction
            cards.setDirection(ways.TopToBottom if cramped else ways.LeftToRight)
            self.optional_plot.setHidden(cramped)

    @staticmethod
    def suits(frame: Frame) -> bool:
        """Whether this kind of data can be drawn this way."""
        return True

    def work(self, frame: Frame, make: Callable[[], Any]) -> Callable[[], Any]:
        """Read the view's controls, and return the function that a worker runs. It must touch no widget."""
        return make

    def present(self, frame: Frame, result: Any) -> None:
        raise NotImplementedError

    def choice(self, accessible: str, tip: str, characters: int = 8) -> Choice:
        made = Choice(accessible, tip, characters)
        made.chosen.connect(self.changed)
        return made
