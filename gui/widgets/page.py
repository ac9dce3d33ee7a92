"""What every page has in common."""

from PySide6.QtCore import QObject, QSize, Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.base import theme
from gui.state.controller import Controller
from gui.state.workers import Worker


class Page(QWidget):
    """The base class of pages. It refreshes with the playhead and the theme, but only while visible."""

    aside_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._outdated = True
        self.room = QSize(1000, 500)
        """The space that the tab gives the page.

        Arrange by this, since the page's own size follows from it.
        """
        self.beside_step = False
        """Whether the “This step” card is shown beside the page."""
        self.hides_run = False
        """Whether the page shows no model for now, so that the strip and the step would only distract."""
        self.aside, self.wants_aside = QWidget(self, visible=False), False
        """A part of the page that the tab shows in its right-hand column, and whether to show it."""
        self.follow(controller.frame_changed, theme.events().changed)

    def refresh(self) -> None:
        """Brings the page up to date. There may be no frame, and no dataset."""
        raise NotImplementedError

    def arrange(self) -> None:
        """Fits the page's parts to its room, which has changed."""

    @property
    def cramped(self) -> bool:
        """Whether the “This step” card leaves room only for the page's main part."""
        return self.beside_step and self.room.width() < theme.pixels(820)

    def show_aside(self, wanted: bool) -> None:
        if wanted != self.wants_aside:
            self.wants_aside = wanted
            self.aside_changed.emit()

    def finish_typing(self) -> None:
        """Hands the controller any input that it does not have yet, before a save or a move to a stop."""

    def follow(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._outdated = not self.isVisible()
        if not self._outdated:
            self.refresh()

    def worker(self) -> Worker:
        return self.controller.worker(self)

    def retire(self) -> None:
        """Hide the page, end its workers and disconnect it, because the kind of data has changed."""
        self.hide()
        self.aside.setParent(self)  # which hides it
        self.controller.workers.release(self)
        for each in (self, *self.findChildren(QObject)):
            self.controller.disconnect(each)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._outdated:
            self._outdated = False
            self.refresh()

    def hasHeightForWidth(self) -> bool:
        """Always False, or wrapped labels would make the tab scroll to the page's preferred height."""
        return False
