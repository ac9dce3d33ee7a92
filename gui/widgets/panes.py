"""Two panes with a divider that the user can drag, and whose place is remembered."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QSplitterHandle, QWidget

from gui.base import preferences, theme
from gui.widgets.keys import ARROWS
from gui.widgets.labels import name
from gui.widgets.layout import GAP

_KEY_STEP = 20  # pixels


class Panes(QSplitter):
    """A splitter of two panes, in which `side` keeps its size and `main` takes the rest.

    Until the user drags the divider, `usual_size` gives the side pane's size from the size of both. `key`
    names the side pane, in the preferences and in the divider's tooltip.
    """

    fold_requested = Signal()
    """The user dragged the side pane shut, or double-clicked the divider."""

    def __init__(
        self, key: str, main: QWidget, side: QWidget, edge: Qt.Edge, usual_size: Callable[[int], float]
    ) -> None:
        self._across = edge != Qt.Edge.BottomEdge
        super().__init__(Qt.Orientation.Horizontal if self._across else Qt.Orientation.Vertical)
        self._key, self._side, self._usual_size = f"size/{key}", int(edge != Qt.Edge.LeftEdge), usual_size
        self._side_pane = side
        self.setHandleWidth(GAP)
        self.addWidget(main)
        self.insertWidget(self._side, side)
        self.setCollapsible(1 - self._side, False)
        self.setStretchFactor(1 - self._side, 1)
        name(self.handle(1), f"Size of the {key}", f"Drag to resize the {key}. Double-click to fold it away.")
        self.handle(1).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.splitterMoved.connect(self._remember)

    def fit(self) -> None:
        """Give the side pane its size, which grows with the text."""
        whole = (self.width() if self._across else self.height()) - GAP
        side = self._side_pane
        chosen = theme.pixels(preferences.number(self._key))
        most = side.maximumWidth() if self._across else side.maximumHeight()
        size = round(min(chosen or self._usual_size(whole), 0.7 * whole, most))
        self.setSizes([whole - size, size] if self._side else [size, whole - size])

    def _remember(self) -> None:
        if size := self.sizes()[self._side]:
            preferences.stored().setValue(self._key, round(size / theme.scale))
        else:
            self.fold_requested.emit()

    def createHandle(self) -> QSplitterHandle:
        return _Divider(self.orientation(), self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()


class _Divider(QSplitterHandle):
    def paintEvent(self, event: QPaintEvent) -> None:
        grip = QRectF(0, 0, 3, 32) if self.orientation() == Qt.Orientation.Horizontal else QRectF(0, 0, 32, 3)
        grip.moveCenter(QRectF(self.rect()).center())
        if self.isEnabled():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent" if self.hasFocus() else "border"))
                painter.drawRoundedRect(grip, 1.5, 1.5)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if arrow := ARROWS.get(Qt.Key(event.key())):
            place = self.x() if self.orientation() == Qt.Orientation.Horizontal else self.y()
            self.moveSplitter(place + _KEY_STEP * sum(arrow))
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if isinstance(panes := self.splitter(), Panes):
            panes.fold_requested.emit()
