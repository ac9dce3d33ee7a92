"""Home: pictured things to do, and the recent files. It imports no model, so that it can paint first."""

from functools import partial
from importlib.resources import files

from PySide6.QtCore import Property, Qt, Signal
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.base.formatting import clipped
from gui.base import theme
from gui.shell import recent
from gui.widgets.controls import button
from gui.widgets.labels import label
from gui.widgets.layout import column, empty, holder, row
from gui.widgets.tile import Tile

CHOICES = {
    "points": ("Watch a model learn", "See a boundary move, step by step."),
    "digit": ("Draw a digit", "See what it reads, and why."),
    "email": ("Type an email", "See which words make it spam."),
    "photos": ("Teach it photographs", "Drop a few on each class."),
    "lesson": ("Take a lesson", "From Bayes’ rule to neural networks."),
    "homework": ("Check homework", "See your problem worked out."),
    "data": ("Open my data", "A table, a mailbox, texts or pictures."),
}
"""The title and description of each choice, by the name of its picture in `resources/home`."""
_FIRST_LINE, _MOST_RECENT = 4, 4
_PADDING = 16


def _tile(key: str) -> Tile:
    drawing = (files("resources") / "home" / f"{key}.svg").read_text("utf-8")
    tile = Tile(*CHOICES[key], drawing, [description for _, description in CHOICES.values()])
    tile.setObjectName(f"home-{key}")
    return tile


class Home(QWidget):
    chosen = Signal(str)
    """Carries the key in `CHOICES` of the tile that the user chose."""
    file_chosen = Signal(object)
    painted = Signal()

    busy = Property(bool, lambda self: False)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("tab")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tiles, self._recent = {key: _tile(key) for key in CHOICES}, row(spacing=6)
        lines = row(spacing=_PADDING), row(spacing=_PADDING)
        for place, (key, tile) in enumerate(self.tiles.items()):
            tile.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
            lines[place >= _FIRST_LINE].addWidget(tile, 1)
        promise = "Every prediction shows its arithmetic, and every training run can be rewound."
        heading = column(label("What would you like to do?", "verdict"), label(promise, wrap=True), spacing=2)
        self._content = holder(column(heading, (lines[0], 1), (lines[1], 1), self._recent, spacing=_PADDING))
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
