"""Home: six pictured things to do, and the recent files. It imports no model, so that it can paint first."""

from dataclasses import asdict
from functools import partial
from importlib.resources import files
from string import Template

from PySide6.QtCore import Property, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from core.base.formatting import clipped
from gui.base import theme
from gui.shell import recent
from gui.widgets.controls import button
from gui.widgets.labels import label
from gui.widgets.layout import column, empty, holder, row

CHOICES = {
    "points": ("Watch a model learn", "See a boundary move, step by step."),
    "digit": ("Draw a digit", "See what it reads, and why."),
    "email": ("Type an email", "See which words make it spam."),
    "lesson": ("Take a lesson", "From Bayes’ rule to neural networks."),
    "homework": ("Check homework", "Type in a problem, and see it worked out."),
    "data": ("Open my data", "A table, a mailbox, texts or pictures."),
}
"""The title and description of each choice, by the name of its picture in `resources/home`."""
_MOST_RECENT = 4
_PADDING = 16


class Tile(QAbstractButton):
    def __init__(self, key: str) -> None:
        title, self._description = CHOICES[key]
        super().__init__(text=title)
        self._drawing = Template((files("resources") / "home" / f"{key}.svg").read_text("utf-8"))
        self.setObjectName(f"home-{key}")
        self.setAccessibleDescription(self._description)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        lit, wrap = self.underMouse() or self.hasFocus(), Qt.TextFlag.TextWordWrap
        inner = self.rect().adjusted(_PADDING, 0, -_PADDING, -12)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent" if lit else "line"), 1.5 if lit else 1))
            painter.setBrush(theme.colour("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 12, 12)
            painter.setFont(theme.font())
            painter.setPen(theme.colour("muted"))
            painter.drawText(inner, Qt.AlignmentFlag.AlignBottom | wrap, self._description)
            # All six leave room for the longest description, so that their titles and pictures line up.
            tallest = max(painter.boundingRect(inner, wrap, text).height() for _, text in CHOICES.values())
            painter.setFont(theme.font(17, bold=True))
            painter.setPen(theme.colour("accent" if lit else "text"))
            title = QRect(
                inner.left(), inner.bottom() - tallest - theme.pixels(25), inner.width(), self.height()
            )
            painter.drawText(title, wrap, self.text())
            self._paint_picture(painter, QRectF(8, 8, self.width() - 16, title.top() - 18))

    def _paint_picture(self, painter: QPainter, area: QRectF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent_wash" if self.underMouse() else "well"))
        painter.drawRoundedRect(area, 8, 8)
        colours = dict(zip(("blue", "orange", "green"), theme.tokens.classes, strict=False))
        drawing = self._drawing.substitute(asdict(theme.tokens), font=theme.font().family(), **colours)
        renderer = QSvgRenderer(drawing.encode())
        renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
        renderer.render(painter, area.adjusted(4, 4, -4, -4))


class Home(QWidget):
    chosen = Signal(str)
    """The key of one of `CHOICES`."""
    file_chosen = Signal(object)
    painted = Signal()

    busy = Property(bool, lambda self: False)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("tab")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tiles, grid, self._recent = {key: Tile(key) for key in CHOICES}, QGridLayout(), row(spacing=6)
        grid.setSpacing(_PADDING)
        for place, (key, tile) in enumerate(self.tiles.items()):
            tile.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
            grid.addWidget(tile, *divmod(place, 3))
        promise = "Every prediction shows its arithmetic, and every training run can be rewound."
        heading = column(label("What would you like to do?", "verdict"), label(promise, wrap=True), spacing=2)
        self._content = holder(column(heading, (grid, 1), self._recent, spacing=_PADDING))
        self.setLayout(row(None, (column(None, (self._content, 1000), None), 1000), None, margin=_PADDING))
        theme.events().changed.connect(self._resize)
        self._resize()

    def _resize(self) -> None:
        self._content.setMaximumSize(theme.pixels(1020), theme.pixels(600))

    def showEvent(self, event: QShowEvent) -> None:
        empty(self._recent)
        paths = recent.paths()[:_MOST_RECENT]
        if paths:
            self._recent.addWidget(label("RECENT", "heading"))
        for path in paths:
            made = button(clipped(path.name, 24), partial(self.file_chosen.emit, path), str(path))
            made.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
            self._recent.addWidget(made)
        hint = label(
            "Drop a file here to open it." if paths else "Or drop a file anywhere here to open it.",
            "muted",
            wrap=True,
        )
        hint.setAlignment(
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            if paths
            else Qt.AlignmentFlag.AlignCenter
        )
        self._recent.addWidget(hint, 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.emit()
