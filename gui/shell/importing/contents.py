"""The card that shows what is in the file: its first rows, its pictures, and what was skipped."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QListView, QStackedWidget, QWidget

from core.readers import LoadResult, Preview
from gui.base import theme
from gui.shell.importing.rows import RowsTable
from gui.state.workers import Worker
from gui.widgets.controls import Option, Segments
from gui.widgets.layout import Card
from gui.widgets.table import Cell, CellModel, TableView
from gui.widgets.thumbnails import Thumbnails

_PICTURES, _SIDE, _PHOTO_SIDE = 60, 44, 80


class ContentsCard(Card):
    def __init__(self) -> None:
        self.rows, self.skipped = RowsTable(), TableView("Skipped items")
        self.pictures = QListView(uniformItemSizes=True)
        self._picture_cells = CellModel(self.pictures)
        self._thumbnails = Thumbnails(self.pictures, Worker(self.pictures))
        self.pictures.setModel(self._picture_cells)
        self.pictures.setViewMode(QListView.ViewMode.IconMode)
        self.pictures.setMovement(QListView.Movement.Static)
        self.pictures.setResizeMode(QListView.ResizeMode.Adjust)
        self.pictures.setAccessibleName("Pictures as read")
        self._stack = QStackedWidget()
        self._views: dict[str, QWidget] = {
            "pictures": self.pictures,
            "rows": self.rows,
            "skipped": self.skipped,
        }
        for view in self._views.values():
            self._stack.addWidget(view)
        super().__init__("Contents", (self._stack, 1))
        self._tabs = Segments(
            {
                "pictures": Option("Pictures", "Some of the pictures, as the model will get them."),
                "rows": Option("Rows", "Some of the rows, as they stand in the file."),
                "skipped": Option("Skipped", "Every item that was left out, and why."),
            },
            "pill",
        )
        self._tabs.chosen.connect(self._turn_to)
        self.header.addWidget(self._tabs)
        self._shown_before = False

    def show_contents(self, preview: Preview, reading: LoadResult | None) -> None:
        self.rows.show_preview(preview)
        skipped = reading.skipped if reading else ()

        def cell(row: int, column: int) -> str:
            return (skipped[row].where, skipped[row].label, skipped[row].reason)[column]

        self.skipped.show_cells(("where", "class", "why"), len(skipped), cell, stretch=2)
        self._show_pictures(reading)
        filled = {"pictures": self._picture_cells.rows > 0, "rows": True, "skipped": bool(skipped)}
        offered = [key for key in filled if filled[key]]
        self._tabs.offer(offered if len(offered) > 1 else ())
        self._tabs.buttons["skipped"].setText(f"Skipped ({len(skipped):,})")
        stays = self._shown_before and self._tabs.current() in offered
        self._turn_to(self._tabs.current() if stays else offered[0])
        self._shown_before = True

    def _turn_to(self, key: str) -> None:
        self._tabs.select(key)
        self._stack.setCurrentWidget(self._views[key])

    def _show_pictures(self, reading: LoadResult | None) -> None:
        cells = self._picture_cells
        cells.beginResetModel()
        cells.rows = 0
        if reading and (dataset := reading.dataset).items.is_pictured and len(dataset):
            side = theme.pixels(_PHOTO_SIDE if dataset.kind == "photo" else _SIDE)
            rows = range(0, len(dataset), -(-len(dataset) // _PICTURES))
            self.pictures.setGridSize(QSize(side + 22, side + theme.pixels(30)))
            cells.headers, cells.rows = ("picture",), len(rows)
            cells.cell = lambda place, _: Cell(
                dataset.classes[dataset.labels[rows[place]]],
                picture=self._thumbnails.of(dataset.items, rows[place], side),
            )
        cells.endResetModel()
