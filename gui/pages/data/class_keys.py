"""A button and a key for each class, so that one key labels an item."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.controls import button
from gui.widgets.labels import literal, name
from gui.widgets.layout import column

KEYS = "1234567890abcdef"
"""The keys that label an item, one for each class. With more classes than keys, the likeliest get them."""


class ClassKeys(QWidget):
    chosen = Signal(str)

    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self._legend, self._grid, self._names = legend, QGridLayout(), QStringListModel(self)
        self._offered: list[str] = []
        self._buttons: list[QPushButton] = []
        self.other = QLineEdit(placeholderText="/  Another class")
        name(self.other, "Another class", "Type any class, or a new one, and press Enter.")
        completer = QCompleter(self._names, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.other.setCompleter(completer)
        self.other.returnPressed.connect(self._typed, Qt.ConnectionType.QueuedConnection)
        self._grid.setSpacing(4)
        for place in range(len(KEYS)):
            made = button("", partial(self._pressed, place))
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            made.setProperty("role", "key")
            made.setParent(self)
            self._buttons.append(made)
        self.setLayout(column(self._grid, spacing=4))

    def offer(self, classes: Sequence[str], likeliest: Sequence[str] = ()) -> None:
        ranked = list(dict.fromkeys((*likeliest, *classes))) if len(classes) > len(KEYS) else list(classes)
        self._offered = ranked[: len(KEYS) if len(classes) <= len(KEYS) else 8]
        self._names.setStringList(list(classes))
        self._lay_out_buttons()

    def _lay_out_buttons(self) -> None:
        metrics, margin = self.fontMetrics(), theme.pixels(34)
        widest = max((metrics.horizontalAdvance(f"0 · {own}") for own in self._offered), default=0) + margin
        least = 3 if len(self._offered) > 8 else 2
        across = min(max(self.width() // widest, least), 4, len(self._offered) or 1)
        room = self.width() // across - margin
        for place, made in enumerate(self._buttons):
            made.setVisible(place < len(self._offered))
            if place < len(self._offered):
                own = self._offered[place]
                made.setIcon(QIcon(self._legend.swatch(own)))
                title = f"{KEYS[place].upper()} · {own}"  # long names often differ only at their ends
                made.setText(
                    literal(made.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room))
                )
                self._grid.addWidget(made, *divmod(place, across))
                name(made, own, f"Labels it “{own}” (key {KEYS[place].upper()}).")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out_buttons()

    def take(self, event: QKeyEvent) -> bool:
        """Handle a key press if it chooses a class or starts typing one. Return whether it did."""
        if (key := event.text().lower()) == "/":
            self.other.setFocus()
        elif key and 0 <= KEYS.find(key) < len(self._offered) and not event.isAutoRepeat():
            self._pressed(KEYS.find(key))
        else:
            return False
        return True

    def _pressed(self, place: int) -> None:
        self.chosen.emit(self._offered[place])

    def _typed(self) -> None:
        if typed := self.other.text().strip():
            self.other.clear()
            self.chosen.emit(typed)
