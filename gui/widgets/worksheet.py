"""A worksheet on screen, with the buttons that copy it."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QBoxLayout, QPushButton, QTextBrowser, QWidget

from core.base.bidi import escaped
from core.base.worksheet import Section, Worksheet, latex, markdown, plain
from gui.base import theme
from gui.widgets.controls import button
from gui.widgets.layout import GAP, fill
from gui.widgets.table import Cell, Table


class SheetView(QWidget):
    """A sheet's first table, which may be long, beside or above all the rest."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Worksheet = ()
        self.table, self.text = Table("The arithmetic"), QTextBrowser(openLinks=False)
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
        wide = len(main.header) > 6
        self.table.horizontalHeader().setMinimumSectionSize(theme.pixels(64) if wide else 0)
        self.table.setMaximumHeight(theme.pixels(24 * len(rows) + 44) if wide and len(sheet) > 1 else 2**20)
        wash = theme.colour("well")

        def cell(i: int, j: int) -> Cell:
            stressed = i in main.stressed
            return Cell(plain(rows[i][j]), bold=stressed, background=wash if stressed else None)

        self.table.show_cells(main.header, len(rows), cell, columns, -1 if wide else 0)
        self.table.setVisible(bool(main.header))
        self._box.setDirection(QBoxLayout.Direction.TopToBottom if wide else QBoxLayout.Direction.LeftToRight)
        self._box.setStretch(0, 4)
        self._box.setStretch(1, 5)
        only_notes = len(sheet) == 1 and wide
        self.text.setMaximumHeight(theme.pixels(58 + 22 * len(main.lines)) if only_notes else 2**20)
        place = self.text.verticalScrollBar().value()
        self.text.setHtml("".join(_html(s, s is not main, len(sheet) > 1) for s in sheet))
        self.text.verticalScrollBar().setValue(place)
        for copier in self.copiers:
            copier.setEnabled(bool(sheet))


def _html(section: Section, with_table: bool, titled: bool) -> str:
    def quiet(text: str, size: int, more: str) -> str:
        style = f"color: {theme.tokens.muted}; font-size: {theme.pixels(size)}px; {more}"
        return f"<p style='{style}'>{escaped(text)}</p>"

    if not (section.lines or section.notes or (with_table and section.header)):
        return ""
    parts = [quiet(section.title.upper(), 11, "font-weight: 600; margin: 12px 0 4px")] if titled else []
    if with_table and section.header:
        cells = (
            "".join(
                f"<td align='right' style='padding: 2px 10px'>{escaped(plain(cell))}</td>" for cell in own
            )
            for own in (section.header, *section.rows)
        )
        parts.append(f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>")
    line = f"<p style='font-size: {theme.pixels(15)}px; margin: 5px 0'>{{}}</p>"
    parts += [line.format(escaped(plain(own))) for own in section.lines]
    return "".join([*parts, quiet(" ".join(section.notes), 12, "margin: 3px 0") if section.notes else ""])
