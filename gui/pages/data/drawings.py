"""Pictures as a wall of thumbnails, each beside its class, which can be typed over."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView

from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.split import Part, Split
from core.editing import changes
from core.editing.unlabelled import labelled_rows
from gui.base import theme
from gui.pages.data.panel import ItemsPanel
from gui.state.controller import Controller
from gui.widgets.editable import EditableTable
from gui.widgets.items import thumbnail
from gui.widgets.table import Cell

_SIDE = 34


class DrawingsPanel(ItemsPanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, EditableTable("Items", _SIDE + 8))
        self._across = 1
        self.table.horizontalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for action in self.table.actions():  # a wall of pictures is no table to export
            self.table.removeAction(action)
        self.table.typed.connect(self._type)
        self.table.deleted.connect(self.remove)

    def selected(self) -> Array:
        rows, columns = self.table.block()
        places = (np.array(rows, int)[:, None] * self._across + np.array(columns, int)).ravel()
        return np.asarray(self.rows[places[places < len(self.rows)]])

    def list_items(self, dataset: Dataset, split: Split) -> None:
        pictures, rows, noun = dataset.items, self.rows, dataset.noun.capitalize()
        longest = max(
            (self.fontMetrics().horizontalAdvance(name[:12]) for name in dataset.classes), default=0
        )
        across = self._across = max(1, (self.width() - 12) // (theme.pixels(_SIDE + 2) + longest + 22))
        colours = [self.controller.legend.colour(name) for name in dataset.classes]

        labelled = labelled_rows(dataset)

        def source(i: int, j: int) -> str | None:
            place = i * across + j
            return dataset.classes[dataset.labels[rows[place]]] if place < len(rows) else None

        @lru_cache(maxsize=1000)
        def cell(i: int, j: int) -> Cell | str:
            if (name := source(i, j)) is None:
                return ""
            row = int(rows[i * across + j])
            part = Part(split.parts[row]).name.lower()
            tip = f"{noun} {labelled[row] + 1:,}: {name}, in {part}" if name else "It has no class yet."
            picture = thumbnail(pictures, row, theme.pixels(_SIDE))
            return Cell(name or "?", colour=colours[dataset.labels[row]], tip=tip, bold=True, picture=picture)

        self.table.cells.source = source
        self.table.show_cells([""] * across, -(-len(rows) // across), cell, stretch=-1)
        how = (
            "Type over a class to correct it."
            if len(rows)
            else "Draw one on the Try page, and choose Teach as."
        )
        self.notes.setText(f"{self.count(dataset, split)} {how}")

    def _type(self, i: int, j: int, name: str) -> None:
        rows = self.rows[[i * self._across + j]]
        self.change(
            "Set the class", lambda dataset, split: (changes.relabelled(dataset, rows, [name]), split)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh(anew=True)
