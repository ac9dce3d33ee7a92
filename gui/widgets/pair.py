"""The heading “Why 7 and not 9”, in which either class can be picked, and the legend of the two."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from core.models.explanation import Explanation
from gui.base import theme
from gui.widgets.controls import menu_button
from gui.widgets.labels import literal
from gui.widgets.layout import row
from gui.widgets.painting import elided

_ARROWS = 56  # pixels that the two buttons take besides their text


class ClassPair(QWidget):
    """Two menus that pick the classes to contrast. They default to the verdict and its runner-up."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._classes: tuple[str, ...] = ()
        self._picked: list[str | None] = [None, None]
        self._names = ["…", "…"]
        self._buttons = [
            menu_button("Why", partial(self._fill, 0), "The class to explain.", "heading"),
            menu_button("And not", partial(self._fill, 1), "The class to set against it.", "heading"),
        ]
        self.setLayout(row(*self._buttons, None, spacing=0))

    def of(self, explanation: Explanation | None) -> tuple[int, int] | None:
        """Return the indices of the two classes to contrast, and name them on the buttons."""
        self._classes = explanation.classes if explanation else self._classes
        self._picked = [name if name in self._classes else None for name in self._picked]
        pair, names = None, self._picked
        if explanation:
            favoured, other = (None if name is None else self._classes.index(name) for name in self._picked)
            best, second = explanation.label, explanation.runner_up
            if favoured is None:
                favoured = second if other == best else best
            if other is None:
                other = second if favoured == best else best
            pair = (favoured, other)
            names = [self._classes[label] for label in pair]
        self._names = [name or "…" for name in names]
        self._caption()
        return pair

    def _caption(self) -> None:
        """Set the buttons' text to fit the width, dropping “why” and “and” before shortening the names."""
        metrics, room = QFontMetrics(theme.font(11, bold=True)), self.width() - _ARROWS
        texts = [f"WHY {self._names[0]}", f"AND NOT {self._names[1]}"]
        if metrics.horizontalAdvance("".join(texts)) > room:
            texts[1] = f"NOT {self._names[1]}"
        if metrics.horizontalAdvance("".join(texts)) > room:
            share = (room - metrics.horizontalAdvance("NOT ")) // 2
            first, second = (elided(metrics, name, share) for name in self._names)
            texts = [first, f"NOT {second}"]
        for each, text in zip(self._buttons, texts, strict=True):
            each.setText(literal(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._caption()

    def _fill(self, side: int, menu: QMenu) -> None:
        for name in (None, *self._classes):
            text = ("The verdict", "Its closest rival")[side] if name is None else literal(name)
            action = menu.addAction(text, partial(self._pick, side, name))
            action.setCheckable(True)
            action.setChecked(name == self._picked[side])

    def _pick(self, side: int, name: str | None) -> None:
        if name == self._picked[1 - side]:
            self._picked[1 - side] = self._picked[side] if name is not None else None
        self._picked[side] = name
        self.changed.emit()


class Key(QWidget):
    """The legend of the evidence map: which colour speaks for which class."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[str, QColor]] = []

    def set(self, entries: list[tuple[str, QColor]]) -> None:
        self.entries = entries
        self.setAccessibleName(", ".join(text for text, _ in entries))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, theme.pixels(18))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            left, metrics = 0, painter.fontMetrics()
            tight = any(metrics.horizontalAdvance(text) > self.width() // 2 - 18 for text, _ in self.entries)
            for (text, colour), radius in zip(self.entries, (0, 5), strict=False):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawRoundedRect(left, self.height() // 2 - 5, 10, 10, radius, radius)
                painter.setPen(theme.colour("muted"))
                brief = text.removeprefix("for ") if tight else text
                shown = elided(metrics, brief, self.width() // 2 - 18)
                painter.drawText(
                    QRectF(left + 14, 0, self.width(), self.height()), Qt.AlignmentFlag.AlignVCenter, shown
                )
                left += metrics.horizontalAdvance(shown) + 23
