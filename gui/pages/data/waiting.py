"""One unlabelled item, with its words tinted, its pixels coloured, or its cells beside their reasons."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QLabel, QTextBrowser, QWidget

from core.base.bidi import escaped
from core.base.formatting import addend
from core.base.frozen import Array
from core.data.items import Images, Message, Photos, Table, Texts
from core.editing.typed import as_text
from core.features.text.words import WORDED
from core.views.breakdown import Breakdown
from core.views.queue import Waiting
from core.views.text.evidence import WordEvidence
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets import table
from gui.widgets.controls import saved_as
from gui.widgets.items import picture_image, rgba_image
from gui.widgets.layout import column, holder, row
from gui.widgets.photo_map import PhotoMap

_LONGEST = 5000  # characters of a text


class WaitingView(QWidget):
    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self._legend, self.text, self.cells = (
            legend,
            QTextBrowser(openLinks=False),
            table.TableView("Cells", 22),
        )
        saved_as(self.cells, "data.cells")
        self.text.setAccessibleName("The item’s text")
        self.text.setProperty("role", "bare")
        self.pictures = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.pictures.setAccessibleName("The item’s picture")
        self.pictures.setMinimumSize(1, 1)
        for view in (self.text, self.cells):
            view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.photo, self.map = PhotoMap("The photograph"), PhotoMap("Its map")
        self._mapped = holder(column((self.map, 1), self.map.key, spacing=2))
        parts = (self.cells, self.pictures, self.photo, self._mapped)
        self.setLayout(row((self.text, 2), *((part, 1) for part in parts)))

    def show_item(self, waiting: Waiting) -> None:
        item = waiting.item
        self.text.setVisible(isinstance(item, Texts))
        self.cells.setVisible(bool(item.table.columns))
        self.pictures.setVisible(isinstance(item, Images))
        self.photo.setVisible(isinstance(item, Photos))
        self._mapped.setVisible(self.map.show_map(waiting.breakdown, self._legend) is not None)
        if isinstance(item, Texts):
            self.text.setHtml(self._tinted(item.readable(0), waiting.words))
        elif isinstance(item, Images):
            self.pictures.setPixmap(self._pictured(item.picture(0), waiting.breakdown))
        elif isinstance(item, Photos):
            for view in (self.photo, self.map):
                view.show_picture(item.picture(0))
        self._list(item.table, None if waiting.words else waiting.breakdown)

    def _tint(self, breakdown: Breakdown, strength: float) -> QColor:
        return theme.faded(
            self._legend.colour(breakdown.names[bool(strength < 0)]), 0.55 * min(abs(strength), 1)
        )

    def _tinted(self, message: Message, words: WordEvidence | None) -> str:
        paragraphs = []
        for field in WORDED:
            text, done = getattr(message, field)[:_LONGEST], 0
            parts: list[str] = []
            for (own, start, stop), tint in zip(words.spans, words.tints, strict=True) if words else ():
                if words and own == field and stop <= len(text):
                    colour = self._tint(words.breakdown, tint).name(QColor.NameFormat.HexArgb)
                    word = f"<span style='background: {colour}'>{escaped(text[start:stop])}</span>"
                    parts, done = [*parts, escaped(text[done:start]), word], stop
            paragraphs += ["".join(parts) + escaped(text[done:])] * bool(text)
        style = f"white-space: pre-wrap; font-size: {theme.pixels(16)}px"
        return "".join(f"<p style='{style}'>{each}</p>" for each in paragraphs)

    def _list(self, cells: Table, breakdown: Breakdown | None) -> None:
        reasons = (
            zip(breakdown.explanation.terms.names, breakdown.adds.tolist(), strict=False) if breakdown else ()
        )
        adds, rows = dict.fromkeys((own.name for own in cells.columns), 0.0), []
        for reason, add in reasons:  # a date has several, such as “sold is a Monday” and “sold is in May”
            if owners := [name for name in adds if reason.startswith((f"{name} = ", f"{name} is "))]:
                adds[max(owners, key=len)] += add
        largest = max(map(abs, adds.values()), default=0) or 1
        for each in cells.columns:
            own = adds[each.name]
            tint = self._tint(breakdown, own / largest) if breakdown and own else None
            value = table.Cell(as_text(each.cell(0)) or "missing", background=tint)
            rows.append([table.Cell(each.name), value, table.Cell(addend(own) if own else "")])
        headers = ("column", "value", "against the average")[: 3 if breakdown else 2]
        self.cells.show_rows(headers, rows, numeric={2}, stretch=1)

    def _pictured(self, picture: Array, breakdown: Breakdown | None) -> QPixmap:
        """The picture, and beside it the evidence for each of the two likeliest classes."""
        images: list[QImage] = [picture_image(picture)]
        if breakdown:
            adds = np.nan_to_num(breakdown.explanation.pixel_map(breakdown.favoured, breakdown.other))
            strengths = (adds / (np.abs(adds).max() or 1) * 1.8).ravel().tolist()
            colours = [self._tint(breakdown, strength).getRgb() for strength in strengths]
            images.append(rgba_image(np.reshape(np.array(colours), (*adds.shape, 4))))
        side = max(min(self.height(), self.width() // len(images)) - 12, 48)
        sheet = QPixmap((side + 12) * len(images), side)
        sheet.fill(Qt.GlobalColor.transparent)
        with QPainter(sheet) as painter:
            for place, image in enumerate(images):
                painter.fillRect(place * (side + 12), 0, side, side, theme.colour("well"))
                painter.drawImage(
                    place * (side + 12), 0, image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
                )
        return sheet
