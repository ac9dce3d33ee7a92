"""A row of tabs that does not repaint everything whenever a label inside it changes."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QTabWidget


class Tabs(QTabWidget):
    """A tab widget that ignores layout requests which change no size, since each would repaint it all."""

    _sizes: object = None

    def __init__(self) -> None:
        super().__init__(movable=True, tabsClosable=True)
        self.tabBar().installEventFilter(self)

    def eventFilter(self, bar: QObject, event: QEvent) -> bool:
        """Swallow wheel events on the tab bar, so that a stray turn cannot switch tabs."""
        return event.type() == QEvent.Type.Wheel

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            corner = self.cornerWidget()
            sizes = (self.minimumSizeHint(), self.tabBar().sizeHint(), corner and corner.sizeHint())
            if sizes == self._sizes:
                return True
            self._sizes = sizes
        return super().event(event)
