"""The training photographs that the model is most and least sure of, which show what it has learnt."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView

from core.base.formatting import signed
from core.base.frozen import Array
from core.training.frame import Frame
from gui.base import theme
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label
from gui.widgets.layout import Card, row
from gui.widgets.table import Cell, TableView
from gui.widgets.thumbnails import Thumbnails

_HEADERS = ("class", "surest", "2nd", "3rd", "4th", "2nd least sure", "least sure")
_FIRST, _LAST, _SIDE = 4, 2, 88
Ranked = list[dict[int, tuple[int, float]]]
"""For each class, by column: a photograph's row in the data, and its class's lead over the others."""


def _ranked(frame: Frame) -> Ranked:
    train, ranked = frame.setup.train, Ranked()
    leads: Array = frame.classifier.predict_features(train.x).lead(train.y)
    order = np.argsort(-leads, kind="stable")
    for y in range(len(frame.classifier.classes)):
        own = order[train.y[order] == y]
        places = [
            *enumerate(own[:_FIRST], 1),
            *zip(range(_FIRST + _LAST, _FIRST, -1), own[_FIRST:][::-1], strict=False),
        ]
        ranked.append({column: (int(train.rows[at]), float(leads[at])) for column, at in places})
    return ranked


class ExamplesView(View):
    key = "examples"
    title, tip = "Photographs", "The training photographs that it is most and least sure of."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table = TableView("Photographs by how sure it is", _SIDE + 6)
        saved_as(self.table, "model.examples")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self._thumbnails = Thumbnails(self.table, controller.worker(self))
        self._shown: tuple[Frame, Ranked] | None = None
        note = label(
            "These are training photographs. Choose one to see its map on the Try page.", "muted", wrap=True
        )
        self.setLayout(row(Card("What it takes each class to look like", (self.table, 1), note)))
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)

    @staticmethod
    def suits(frame: Frame) -> bool:
        return frame.setup.dataset.kind == "photo" and len(frame.setup.train) > 0

    def work(self, frame: Frame, make: object) -> Callable[[], Ranked]:
        return partial(_ranked, frame)

    def present(self, frame: Frame, result: Ranked) -> None:
        self._shown, dataset = (frame, result), frame.setup.dataset
        colours = list(map(self.controller.legend.colour, dataset.classes))

        def cell(y: int, column: int) -> Cell | str:
            if column not in result[y]:
                return "" if column else Cell(dataset.classes[y], colour=colours[y], bold=True)
            item, lead = result[y][column]
            name, picture = (
                dataset.items.summary(item),
                self._thumbnails.of(dataset.items, item, theme.pixels(_SIDE)),
            )
            return Cell(
                "", name, tip=f"{name}\nIts class leads the others by {signed(lead)}.", picture=picture
            )

        self.table.show_cells(_HEADERS, len(result), cell)

    def _open(self, index: QModelIndex) -> None:
        if self._shown and (found := self._shown[1][index.row()].get(index.column())):
            self.controller.open_item(self._shown[0].setup.dataset, found[0])
