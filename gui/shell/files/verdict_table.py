"""The verdicts of a whole file, to filter and sort. Reasons are found for the rows in sight."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from core.base.formatting import clipped, percent, signed
from core.base.frozen import Array
from core.files.verdict_list import CELLS, FIGURE, REASONS, VERDICT, VerdictList, Wanted
from core.views.summary.pictures import with_column
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import Choice
from gui.widgets.labels import label, name
from gui.widgets.layout import GAP, column, holder, row
from gui.widgets.table import Cell, TableView
from gui.widgets.thumbnails import Thumbnails

_UNSURE = ("unsure",)
_EXPLAINED = 80  # rows from the top of the view
_POINTS = "“+12 points” means that a value makes the verdict 12 percentage points likelier than on average."


def _whole_number(pattern: str, if_empty: str) -> QLineEdit:
    field = QLineEdit(placeholderText=if_empty)
    field.setValidator(QRegularExpressionValidator(pattern, field))
    field.setFixedWidth(theme.pixels(64))
    return field


class VerdictTable(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.rows: Array = np.zeros(0, np.intp)
        """The indices of the input's items that are listed, in their order on screen."""
        self._legend, self._sorting, self._explaining = (
            controller.legend,
            controller.worker(self),
            controller.worker(self),
        )
        self._found: VerdictList | None = None
        self._reasons: dict[int, str] = {}
        self._side = 72 if controller.kind == "photo" else 36  # pixels, of a thumbnail
        self.table, self.count = TableView("Verdicts", self._side + 4), label(role="muted")
        self._thumbnails = Thumbnails(self.table, controller.worker(self))
        self.which, self.search = (
            Choice("Which verdicts", characters=12),
            QLineEdit(placeholderText="Search the cells"),
        )
        self.top = _whole_number("[0-9]{0,9}", "all")
        self.band = _whole_number("100|[0-9]{0,2}", "0")
        name(self.top, "Top", "Lists only this many items, those likeliest to be positive.")
        name(self.search, "Search", "Lists only the items in which some cell holds this.")
        name(self.band, "Unsure below", "Marks a verdict as unsure if its probability is lower than this.")
        self._top = holder(row(label("List the top"), self.top))
        self._band = holder(row(label("Mark as unsure below"), self.band, label("%")))
        self._key = label(_POINTS, "muted", wrap=True)
        filters = row(self.which, self._top, self._band, (self.search, 1), self.count, spacing=GAP)
        self.setLayout(column(filters, (self.table, 1), self._key))
        self.table.setWordWrap(True)
        self.top.textEdited.connect(self._rank)
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        self._sorted_by_user = False
        header.sectionClicked.connect(self._note_sorting)
        for signal in (
            header.sortIndicatorChanged,
            self.which.chosen,
            self.search.textEdited,
            self.band.textEdited,
            self.top.textEdited,
        ):
            signal.connect(self._arrange)
        self.table.verticalScrollBar().valueChanged.connect(self._explain)

    @property
    def unsure(self) -> float:
        offered = self._found and self._found.predictions.has_probabilities
        return int(self.band.text() or 0) / 100 if offered else 0

    @property
    def rows_to_save(self) -> Array:
        """The listed items in the file's order, to line up with it, unless another was asked for."""
        return self.rows if self._sorted_by_user or self.top.text() else np.sort(self.rows)

    def _note_sorting(self) -> None:
        self._sorted_by_user = True

    def show_verdicts(self, found: VerdictList | None) -> None:
        self._found, self._reasons = found, {}
        self._explaining.cancel()
        self._band.setVisible(bool(found and found.predictions.has_probabilities))
        self._top.setVisible(bool(found and found.positive))
        self._key.hide()
        self._list(np.zeros(0, np.intp))
        if found and found.positive and self.table.horizontalHeader().sortIndicatorSection() < 0:
            self._rank()
        self._arrange()

    def _rank(self) -> None:
        self.table.horizontalHeader().setSortIndicator(FIGURE, Qt.SortOrder.DescendingOrder)

    def _arrange(self) -> None:
        if not (found := self._found):
            self._sorting.cancel()
            return
        classes = [(each, f"Verdict {each}") for each in found.predictions.classifier.classes]
        self.which.offer([("", "All verdicts"), *[(_UNSURE, "Unsure only")] * bool(self.unsure), *classes])
        header, key = self.table.horizontalHeader(), self.which.key()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        verdict, unsure = ("", self.unsure) if key == _UNSURE else (str(key), 0)
        wanted = Wanted(
            verdict,
            unsure,
            self.search.text().strip(),
            header.sortIndicatorSection(),
            descending,
            int(self.top.text() or 0),
        )
        self._sorting.ask(partial(found.rows, wanted), self._list)

    def _list(self, rows: Array) -> None:
        self.rows, found, reasons, unsure = rows, self._found, self._reasons, self.unsure
        if not found:
            self.table.show_cells([], 0, lambda item, place: "")
            return
        predictions = found.predictions
        cells, classes = list(predictions.inputs.columns.values()), predictions.classifier.classes
        written, side = percent if predictions.has_probabilities else signed, theme.pixels(self._side)

        def cell(at: int, place: int) -> Cell | str:
            item = int(rows[at])
            if place == VERDICT:
                said = classes[found.labels[item]]
                picture = self._thumbnails.of(predictions.inputs.items, item, side)
                return Cell(said, colour=self._legend.colour(said), bold=True, picture=picture)
            if place == FIGURE:
                doubt = bool(unsure and found.sureness[item] < unsure)
                figure = float(found.figures[item])
                return Cell(
                    "unsure · " * doubt + written(figure), figure, theme.colour("warning") if doubt else None
                )
            return (
                reasons.get(item, "")
                if place == REASONS
                else " ".join(cells[place - CELLS][item][:500].split())
            )

        figure = "probability" if predictions.has_probabilities else "score"
        if found.positive:
            figure += f" of {clipped(with_column(found.positive, predictions.classifier.layout.label), 24)}"
        headers = ["verdict", figure, "strongest reasons for the verdict", *predictions.inputs.columns]
        self.table.show_cells(headers, len(rows), cell, stretch=-1)
        self.table.horizontalHeader().setStretchLastSection(True)
        if not self.table.currentIndex().isValid():
            self.table.selectRow(0)
        doubted = f", {np.count_nonzero(found.sureness[rows] < unsure):,} unsure" if unsure else ""
        self.count.setText(f"{len(rows):,} of {len(found.labels):,} listed{doubted}")
        self._explain()

    def _explain(self) -> None:
        top = max(self.table.rowAt(0), 0)
        wanted = [item for item in self.rows[top : top + _EXPLAINED].tolist() if item not in self._reasons]
        if wanted and self._found:
            self._explaining.ask(
                partial(self._found.reasons, np.array(wanted)), self._explained, patient=True
            )

    def _explained(self, reasons: dict[int, str]) -> None:
        self._reasons.update(reasons)
        if any(" points)" in each for each in reasons.values()):
            self._key.show()
        self._list(self.rows)
