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
    """Qt would otherwise guess that some text is markup."""
    return f"<qt>{escaped(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str, length: int = 60) -> str:
    """For a button, a menu or a tab, where a lone & would vanish and a tab would start a shortcut."""
    return isolated(clipped(" ".join(text.split()), length)).replace("&", "&&")


def name(widget: QWidget, accessible: str, tip: str = "") -> None:
    widget.setAccessibleName(accessible)
    widget.setToolTip(tooltip(tip))


def restyle(widget: QWidget, key: str, value: object) -> None:
    """Changes a property that the style sheet selects on."""
    if widget.property(key) != value:
        widget.setProperty(key, value)
        for each in (widget, *widget.findChildren(QLabel)):
            each.style().unpolish(each)
            each.style().polish(each)


class _Label(QLabel):
    def setText(self, text: str) -> None:
        super().setText(isolated(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: heading, muted, strong, large, warning, and empty for what an empty page says."""
    made = _Label(isolated(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap or role == "empty")
    made.setProperty("role", role)
    if made.wordWrap():
        made.setMinimumWidth(40)  # or one long word would widen its card
    return made


class Elided(QLabel):
    """One line that gives way with an ellipsis, and is whole in its tooltip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tooltip(text) if len(text) > 12 else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, super().sizeHint().width()), self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, text = self.contentsRect(), " ".join(self.text().split("\n"))
        with QPainter(self) as painter:
            shown = elided(self.fontMetrics(), text, area.width() + 1)
            painter.drawText(area, self.alignment(), shown)


def ink(widget: QWidget, colour: str) -> None:
    """Colours a label's text; the style sheet would override a palette."""
    if (sheet := f"QLabel {{ color: {colour}; }}") != widget.styleSheet():
        widget.setStyleSheet(sheet)
