"""A worksheet on screen, with the buttons that copy it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QBoxLayout, QPushButton, QTextBrowser, QWidget

from core.base.bidi import escaped
from core.base.worksheet import Section, Worksheet, latex, markdown, plain
from gui.base import theme
from gui.widgets.controls import button
from gui.widgets.layout import GAP, fill
from gui.widgets.table import Cell, TableView

_WIDE = 6  # columns, past which a table takes the whole width
_NARROWEST_WRAPPED = 84  # pixels


class SheetText(QTextBrowser):
    """A whole worksheet as flowing text, for a narrow card."""

    def __init__(self, accessible: str) -> None:
        super().__init__(openLinks=False)
        self.setProperty("role", "bare")
        self.setAccessibleName(accessible)
        self.document().setDocumentMargin(0)

    def set(self, sheet: Worksheet, size: int = 13) -> None:
        place = self.verticalScrollBar().value()
        self.setHtml("".join(_html(section, True, True, size) for section in sheet))
        self.verticalScrollBar().setValue(place)


class _WrappingTable(TableView):
    """A table whose long cells, such as vectors, take several lines where it would scroll sideways."""

    def fit_columns(self, needed: list[int]) -> None:
        least, room, cells = theme.pixels(_NARROWEST_WRAPPED), self.viewport().width(), self.cells
        long = [j for j, width in enumerate(needed) if width > least and j in cells.numeric]
        excess, spare = sum(needed) - room, sum(needed[j] - least for j in long)
        self.setWordWrap(wraps := len(needed) > _WIDE and 0 < excess <= spare)
        heights, metrics = [theme.pixels(24)], QFontMetrics(theme.font(bold=True))
        for j in long if wraps else ():
            needed[j] -= -(-excess * (needed[j] - least) // spare)
            texts = (cells.at(i, j).text for i in range(0, cells.rows, 1 + cells.rows // 50))
            box = 0, 0, needed[j] - 10, 0
            heights += [
                metrics.boundingRect(*box, Qt.TextFlag.TextWordWrap, text).height() + 8 for text in texts
            ]
        self.verticalHeader().setDefaultSectionSize(max(heights))
        super().fit_columns(needed)


class SheetView(QWidget):
    """A view of a worksheet: its first table, which may be long, beside or above the rest as text."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Worksheet = ()
        self.table, self.text = _WrappingTable("The arithmetic"), QTextBrowser(openLinks=False)
        self.text.setProperty("role", "bare")
        self.text.setAccessibleName("The steps, and the conventions that apply")
        self._box = fill(QBoxLayout(QBoxLayout.Direction.LeftToRight, self), (self.table, self.text), 2 * GAP)
        self._box.setContentsMargins(0, 0, 0, 0)
        self.copiers = [self._copier("Markdown", markdown), self._copier("LaTeX", latex)]

    def _copier(self, language: str, write: Callable[[Worksheet], str]) -> QPushButton:
        def copy() -> None:
            QApplication.clipboard().setText(write(self.sheet))

        return button(f"Copy as {language}", copy, f"Puts every step on the clipboard, as {language}.")

    def set(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        main = next((section for section in sheet if section.header), Section(""))
        rows, columns = main.rows, range(1, len(main.header))
        wide = len(main.header) > _WIDE
        self.table.horizontalHeader().setMinimumSectionSize(
            min(theme.pixels(64), self.width() // 20) if wide else 0
        )
        self.table.setMaximumHeight(theme.pixels(24 * len(rows) + 44) if wide and len(sheet) > 1 else 2**20)
        wash = theme.colour("well")

        def cell(i: int, j: int) -> Cell:
            stressed = i in main.stressed
            return Cell(plain(rows[i][j]), bold=stressed, background=wash if stressed else None)

        self.table.show_cells(main.header, len(rows), cell, columns, -1 if wide else 0)
        self.table.setVisible(bool(main.header))
        self._box.setDirection(QBoxLayout.Direction.TopToBottom if wide else QBoxLayout.Direction.LeftToRight)
        self._box.setStretch(0, 4 if len(sheet) > 1 or main.lines else 10)
        self._box.setStretch(1, 5)
        only_notes = len(sheet) == 1 and wide
        self.text.setMaximumHeight(theme.pixels(58 + 22 * len(main.lines)) if only_notes else 2**20)
        place = self.text.verticalScrollBar().value()
        self.text.setHtml("".join(_html(s, s is not main, len(sheet) > 1) for s in sheet))
        self.text.verticalScrollBar().setValue(place)
        for copier in self.copiers:
            copier.setEnabled(bool(sheet))


def _html(section: Section, with_table: bool, titled: bool, size: int = 15) -> str:
    def quiet(text: str, size: int, more: str) -> str:
        style = f"color: {theme.tokens.muted}; font-size: {theme.pixels(size)}px; {more}"
        return f"<p style='{style}'>{escaped(text)}</p>"

    if not (section.lines or section.notes or (with_table and section.header)):
        return ""
    parts = (
        [quiet(section.title.upper(), 11, f"font-weight: 600; margin: {size - 5}px 0 2px")] if titled else []
    )
    if with_table and section.header:
        quiet_row, rows = f"color: {theme.tokens.muted}", []
        for i, own in enumerate((section.header, *section.rows), -1):
            style = "padding: 1px 9px 1px 0; " + (
                quiet_row if i < 0 else "font-weight: 600" * (i in section.stressed)
            )
            first, *rest = (escaped(plain(cell)) for cell in own)
            figures = (f"<td align='right' style='white-space: pre; {style}'>{cell}</td>" for cell in rest)
            whole = "white-space: pre; " * (len(first) < 13)
            rows.append(f"<td style='{whole}{style}'>{first}</td>{''.join(figures)}")
        parts.append(f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>")
    line = f"<p style='font-size: {theme.pixels(size)}px; margin: {size // 3}px 0'>{{}}</p>"
    parts += [line.format(escaped(plain(own))) for own in section.lines]
    return "".join([*parts, quiet(" ".join(section.notes), 12, "margin: 3px 0") if section.notes else ""])
