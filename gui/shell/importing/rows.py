"""The first rows as they stand in the file, under headings that show and change each column's role."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu

from core.readers import Heading, Preview
from gui.base import theme
from gui.widgets.keys import ENTER
from gui.widgets.painting import elided
from gui.widgets.table import Align, Cell, TableView

_ROLES = {
    "label": "Label",
    "number": "Number",
    "category": "Category",
    "date": "Date",
    "text": "Text",
    "weight": "Weight",
    "ignore": "Ignored",
}
_INSET = 4


class _Headings(QHeaderView):
    def __init__(self) -> None:
        super().__init__(
            Qt.Orientation.Horizontal, sectionsClickable=True, defaultSectionSize=theme.pixels(100)
        )
        self.columns: tuple[Heading, ...] = ()
        self.choosable = False
        self.current = -1

    def sizeHint(self) -> QSize:
        return QSize(0, theme.pixels(52 if self.choosable else 28))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if section >= len(self.columns):
            return
        heading, line = self.columns[section], theme.pixels(24)
        painter.save()
        painter.fillRect(rect, theme.colour("card"))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.colour("line"))
        painter.setFont(theme.font(bold=True))
        painter.setPen(theme.colour("muted" if heading.role == "ignore" else "text"))
        top = QRect(rect.left() + _INSET, rect.top(), rect.width() - 2 * _INSET, line)
        title = elided(painter.fontMetrics(), heading.name, top.width())
        painter.drawText(top, Align.AlignVCenter, title)
        if self.choosable:
            self._paint_role(painter, QRectF(top.translated(-2, line - 1)), heading, section == self.current)
        painter.restore()

    def _paint_role(self, painter: QPainter, place: QRectF, heading: Heading, focused: bool) -> None:
        fills = {"label": ("accent", "on_accent"), "ignore": ("well", "muted"), None: ("well", "muted")}
        fill, ink = fills.get(heading.role, ("accent_wash", "accent"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(12, bold=True))
        text = f"{_ROLES.get(heading.role or '', 'Choose')} ▾"
        place.setWidth(min(place.width(), painter.fontMetrics().horizontalAdvance(text) + 16))
        painter.setPen(theme.colour("text" if focused else fill))
        painter.setBrush(theme.colour(fill))
        painter.drawRoundedRect(place.adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        painter.setPen(theme.colour(ink))
        painter.drawText(place, Align.AlignCenter, text)


class RowsTable(TableView):
    role_chosen = Signal(str, str)
    """Carries a column's name, and its new role."""

    def __init__(self) -> None:
        super().__init__("First rows")
        self._headings = _Headings()
        self.setHorizontalHeader(self._headings)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)
        self.setAccessibleDescription("Press Enter to change the role of the current column.")
        self._headings.sectionClicked.connect(self._offer_roles)
        self.selectionModel().currentColumnChanged.connect(self._mark_current)
        self.menu = QMenu(self)

    def show_preview(self, preview: Preview) -> None:
        columns, rows = preview.columns, preview.rows
        headings = self._headings
        headings.columns, headings.choosable = columns, "columns" in preview.adjustable

        def cell(row: int, column: int) -> Cell:
            text = rows[row][column] if column < len(rows[row]) else ""
            role = columns[column].role
            colour = theme.colour("faint") if role == "ignore" else None
            return Cell(" ".join(text[:500].split()), text, colour, bold=role == "label")

        stretch = next((i for i, heading in enumerate(columns) if heading.role == "text"), len(columns) - 1)
        tips = [
            f"{heading.name}: {_ROLES[heading.role]}" if heading.role else heading.name for heading in columns
        ]
        self.show_cells(
            [heading.name for heading in columns], len(rows), cell, stretch=stretch, header_tips=tips
        )
        self.updateGeometries()
        headings.viewport().update()

    def needed_width(self, column: int) -> int:
        title = QFontMetrics(theme.font(bold=True)).horizontalAdvance(self.cells.headers[column][:40]) + 18
        return max(super().needed_width(column), title, theme.pixels(100))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._headings.choosable and event.key() in (*ENTER, Qt.Key.Key_Space):
            self._offer_roles(max(self.currentIndex().column(), 0))
        else:
            super().keyPressEvent(event)

    def _mark_current(self) -> None:
        self._headings.current = self.currentIndex().column()
        self._headings.viewport().update()

    def _offer_roles(self, section: int) -> None:
        headings = self._headings
        if not headings.choosable:
            return
        heading = headings.columns[section]
        self.menu.clear()
        for role, title in _ROLES.items():
            action = self.menu.addAction(title)
            action.setCheckable(True)
            action.setChecked(role == heading.role)
            action.triggered.connect(lambda _=False, role=role: self.role_chosen.emit(heading.name, role))
        corner = QPoint(max(headings.sectionViewportPosition(section), 0), headings.height())
        self.menu.popup(headings.mapToGlobal(corner))
