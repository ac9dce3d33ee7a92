"""Labels and tooltips in which users' text stays text."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QLabel,
    QWidget,
)

from core.base.bidi import escaped, isolated
from core.base.formatting import clipped
from gui.widgets.painting import elided


def tooltip(text: str) -> str:
    """Escape plain text for use as a tooltip, so that Qt cannot take it for markup."""
    return f"<qt>{escaped(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str, length: int = 60) -> str:
    """Escape and shorten text for a button, menu or tab, where & and tab characters have a meaning."""
    return isolated(clipped(" ".join(text.split()), length)).replace("&", "&&")


def name(widget: QWidget, accessible: str, tip: str = "") -> None:
    widget.setAccessibleName(accessible)
    widget.setToolTip(tooltip(tip))


def restyle(widget: QWidget, key: str, value: object) -> None:
    """Set a property that the style sheet selects on, and apply the widget's style again."""
    if widget.property(key) != value:
        widget.setProperty(key, value)
        for each in (widget, *widget.findChildren(QLabel)):
            each.style().unpolish(each)
            each.style().polish(each)


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(isolated(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Make a plain-text label.

    Its `role` is heading, muted, strong, large, warning or empty (a placeholder).
    """
    made = _Label(isolated(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap or role == "empty")
    made.setProperty("role", role)
    if made.wordWrap():
        made.setMinimumWidth(40)  # or one long word would widen its card
    return made


class Elided(QLabel):
    """A label of one or two lines that elides long text. Its tooltip has the whole text and any `hint`."""

    def __init__(self, text: str = "", role: str = "", lines: int = 1, hint: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._lines, self._hint = lines, hint
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tooltip(f"{text if len(text) > 12 else ''}\n{self._hint}".strip()))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, super().sizeHint().width()), self.fontMetrics().height())

    def hasHeightForWidth(self) -> bool:
        return self._lines > 1

    def heightForWidth(self, width: int) -> int:
        return self.fontMetrics().height() * (1 if self.sizeHint().width() <= width else self._lines)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, metrics, lines = self.contentsRect(), self.fontMetrics(), []
        rest = " ".join(self.text().split("\n"))
        if (
            self._lines > 1
            and area.height() >= 2 * metrics.height()
            and self.sizeHint().width() > area.width()
        ):
            cut = rest.rfind(" ", 0, len(metrics.elidedText(rest, Qt.TextElideMode.ElideRight, area.width())))
            lines, rest = [isolated(rest[:cut])] * (cut > 0), rest[cut + 1 :]
        with QPainter(self) as painter:
            painter.drawText(
                area, self.alignment(), "\n".join([*lines, elided(metrics, rest, area.width() + 1)])
            )


def ink(widget: QWidget, colour: str) -> None:
    """Colours a label's text; the style sheet would override a palette."""
    if (sheet := f"QLabel {{ color: {colour}; }}") != widget.styleSheet():
        widget.setStyleSheet(sheet)
