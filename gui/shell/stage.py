"""One card or plot enlarged to fill the tab, for a projector, with the transport buttons below it."""

import math

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCursor, QHideEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QApplication, QBoxLayout, QLayout, QWidget

from gui.base import theme
from gui.strip import Strip
from gui.widgets.controls import button
from gui.widgets.layout import GAP, UNBOUNDED, Card, column, row

_LARGEST_SCALE = 2.2


class _Placeholder(QWidget):
    """Keeps a widget's place in its layout while the widget is on the stage."""

    vanished = Signal()

    def __init__(self, widget: QWidget, destination: QBoxLayout, stretch: int = 0) -> None:
        super().__init__()
        self.widget, self._bounds = widget, (widget.minimumSize(), widget.maximumSize())
        hidden = widget.isHidden()
        self.setSizePolicy(widget.sizePolicy())
        _swap(widget, self)
        destination.insertWidget(0, widget, stretch)
        for each in (self, widget):
            each.setHidden(hidden)

    def give_back(self) -> None:
        hidden = self.widget.isHidden()
        self.blockSignals(True)
        self.widget.setMinimumSize(self._bounds[0])
        self.widget.setMaximumSize(self._bounds[1])
        _swap(self, self.widget)
        self.widget.setHidden(hidden)
        self.setParent(None)
        self.deleteLater()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.vanished.emit()


def _swap(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    layout = parent.layout() if parent else None
    assert layout
    layout.replaceWidget(old, new)


class CardStage(QWidget):
    """An overlay that enlarges one card or plot to fill the tab. The tab keeps updating beneath it."""

    changed = Signal()

    def __init__(self, tab: QWidget, covered: QWidget, strip: Strip, banner: QWidget) -> None:
        self._placeholders: list[_Placeholder] = []
        super().__init__(tab, visible=False, autoFillBackground=True)
        self._covered, self._strip, self._banner = covered, strip, banner
        self.magnification = 1.0
        self._frame, self._magnified, self._cards = Card(), QWidget(), row()
        self._cards.addWidget(self._frame)
        self._magnified.setLayout(self._cards)
        self._back = button("Back to the page (Esc)", self.leave)
        self._foot = row(None, self._back)
        self._column = column((self._magnified, 1), self._foot, margin=GAP)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._column)
        self._escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), tab, self.leave)
        self._escape.setEnabled(False)
        theme.events().applied.connect(self._magnify)

    @property
    def filled(self) -> bool:
        return bool(self._placeholders)

    def toggle(self, page: QWidget) -> None:
        """Leave the stage, or enlarge the card with the focus, under the pointer, or else the largest."""
        cards = [card for card in self._covered.findChildren(Card) if card.isVisible()]
        cards.sort(key=lambda card: card.width() * card.height())
        near = [QApplication.focusWidget(), QApplication.widgetAt(QCursor.pos())]
        chosen = [card for each in near if each for card in cards if card.isAncestorOf(each)]
        chosen = [card for card in chosen if card is not self._strip]  # it has the focus while stepping
        chosen += [card for card in reversed(cards) if page.isAncestorOf(card)]
        if self.filled or not chosen:
            self.leave()
        else:
            self.fill(chosen[0])

    def fill(self, widget: QWidget) -> None:
        """Enlarge this widget to fill the tab, or put it back if it is enlarged already."""
        again = self.isAncestorOf(widget)
        self.leave()
        parent = widget.parentWidget()
        if again or not parent or not parent.layout():
            return
        self._former_size = widget.size()
        self._least_size = widget.minimumSizeHint().expandedTo(widget.minimumSize() / 4) / theme.scale
        self._frame.setHidden(isinstance(widget, Card))
        lent = _Placeholder(widget, self._cards if isinstance(widget, Card) else self._frame.body, 1)
        lent.vanished.connect(self.leave, Qt.ConnectionType.QueuedConnection)
        self._placeholders = [lent, _Placeholder(self._banner, self._column)]
        if self._strip.isVisible() and widget is not self._strip:
            self._placeholders.append(_Placeholder(self._strip.remarks, self._foot, 1000))
            self._placeholders.append(_Placeholder(self._strip.transport, self._foot))
        self._unbound()
        self._switch(True)
        (self._back if widget.focusPolicy() == Qt.FocusPolicy.NoFocus else widget).setFocus()

    def leave(self) -> None:
        placeholders, self._placeholders = self._placeholders, []
        for each in reversed(placeholders):
            each.give_back()
        if placeholders:
            self._switch(False)

    def _switch(self, filled: bool) -> None:
        self._covered.setEnabled(not filled)  # so that the keyboard cannot wander beneath
        self._escape.setEnabled(filled)
        self.setGeometry(self._covered.geometry())
        self.setVisible(filled)
        self.raise_()
        self._magnify()
        self.changed.emit()

    def _magnify(self) -> None:
        """Enlarge the text as much as the card's area has grown, provided that the card still fits."""
        former, self.magnification = self.magnification, 1.0
        if self.filled:
            width, height = self.width() - 2 * GAP, self.height() - 3 * GAP - self._back.sizeHint().height()
            growth = math.sqrt(width * height / (self._former_size.width() * self._former_size.height()))
            fitting = min(
                width / max(self._least_size.width(), 1), height / max(self._least_size.height(), 1)
            )
            self.magnification = max(min(growth, min(fitting, _LARGEST_SCALE) / theme.chosen_scale), 1)
        if self.filled or former > 1:
            theme.magnify(self._magnified, self.magnification)

    def _unbound(self) -> None:
        """Lift the limits on the card's size, which its page may set again whenever it refreshes."""
        if self.filled:
            self._placeholders[0].widget.setMinimumWidth(0)
            self._placeholders[0].widget.setMaximumSize(UNBOUNDED, UNBOUNDED)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._unbound()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._magnify()
