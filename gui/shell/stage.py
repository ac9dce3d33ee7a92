"""One card or plot in the place of the whole page, for a projector. The strip stays below it."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCursor, QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

from gui.widgets.controls import button
from gui.widgets.layout import Card, column, row

_UNBOUNDED = 2**24 - 1


class _Place(QWidget):
    """Keeps the lent widget's place in its layout."""

    vanished = Signal()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.vanished.emit()


class Stage(QWidget):
    """It lies over the page, which stays visible beneath, and so goes on following the playhead."""

    changed = Signal()

    def __init__(self, tab: QWidget, covered: QWidget) -> None:
        super().__init__(tab, visible=False, autoFillBackground=True)
        self._covered = covered
        self._lent: tuple[QWidget, _Place] | None = None
        self._frame = Card()
        self._back = button("Back to the page (Esc)", self.leave, role="flat")
        self._column = column(row(None, self._back), (self._frame, 1), spacing=2)
        self.setLayout(self._column)
        self._escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), tab, self.leave)
        self._escape.setEnabled(False)
        covered.installEventFilter(self)

    @property
    def filled(self) -> bool:
        return self._lent is not None

    def toggle(self) -> None:
        """Takes the card that has the focus, or the one under the pointer, or else the page's largest."""
        cards = [card for card in self._covered.findChildren(Card) if card.isVisible()]
        cards.sort(key=lambda card: -card.width() * card.height())
        near = [QApplication.focusWidget(), QApplication.widgetAt(QCursor.pos())]
        chosen = [
            card for each in near if each for card in reversed(cards) if card.isAncestorOf(each)
        ] + cards
        if self.filled or not chosen:
            self.leave()
        else:
            self.fill(chosen[0])

    def fill(self, widget: QWidget) -> None:
        again = self.isAncestorOf(widget)
        self.leave()
        parent = widget.parentWidget()
        if again or not parent or not (layout := parent.layout()):
            return
        place = _Place()
        place.setSizePolicy(widget.sizePolicy())
        place.setMaximumSize(widget.maximumSize())
        self._bounds = widget.minimumSize(), widget.maximumSize()
        layout.replaceWidget(widget, place)
        place.show()
        place.vanished.connect(self.leave, Qt.ConnectionType.QueuedConnection)
        self._frame.setHidden(isinstance(widget, Card))
        (self._column if isinstance(widget, Card) else self._frame.body).addWidget(widget, 1)
        self._lent = widget, place
        self._switch(True)
        widget.show()
        (self._back if widget.focusPolicy() == Qt.FocusPolicy.NoFocus else widget).setFocus()

    def leave(self) -> None:
        if lent := self._lent:
            (widget, place), self._lent = lent, None
            parent = place.parentWidget()
            layout = parent.layout() if parent else None
            assert layout
            widget.setMinimumSize(self._bounds[0])
            widget.setMaximumSize(self._bounds[1])
            place.vanished.disconnect()
            layout.replaceWidget(place, widget)
            place.setParent(None)
            place.deleteLater()
            self._switch(False)
            widget.show()

    def _switch(self, filled: bool) -> None:
        self._covered.setEnabled(not filled)  # so that the keyboard cannot wander beneath
        self._escape.setEnabled(filled)
        self.setVisible(filled)
        self.changed.emit()
        self._cover()

    def _cover(self) -> None:
        if self._lent:
            self.setGeometry(self._covered.geometry())
            self.raise_()
            self._lent[0].setMinimumWidth(0)  # a page may fix its cards' widths whenever it is resized
            self._lent[0].setMaximumSize(_UNBOUNDED, _UNBOUNDED)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._covered and event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._cover()
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._cover()
        return super().event(event)
