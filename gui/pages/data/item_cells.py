"""The cells of a table's rows or of texts: the items' own columns, the class, and perhaps the part."""

from PySide6.QtGui import QColor, QPixmap

from core.base.frozen import Array
from core.data.dataset import NO_CLASS, Dataset
from core.data.split import Part, Split
from core.editing import typed
from core.editing.unlabelled import labelled_rows
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.table import Cell

_LONGEST_LINE = 2000  # characters; a longer text, or one of several lines, is edited in a window


class ItemCells:
    """The listed rows, and after them the draft of a new item."""

    def __init__(
        self, dataset: Dataset, split: Split, rows: Array, draft: dict[int, str], legend: Legend
    ) -> None:
        self._dataset, self._split, self._rows, self._draft = dataset, split, rows, dict(draft)
        self._colours = [legend.colour(name) for name in dataset.classes]
        self._marks = list(map(_swatch, self._colours))
        self._labelled = labelled_rows(dataset)
        self.headers = typed.headers(dataset)
        self.label_column = len(self.headers) - 1
        if any(split.sizes()[1:]) or dataset.taught is not None or NO_CLASS in dataset.classes:
            self.headers.append("part")
        self.body_column = len(typed.text_fields(dataset.items)) - 1
        columns = enumerate(dataset.items.table.columns, self.body_column + 1)
        self.numeric = {j for j, column in columns if column.type.kind == "number"}

    def title(self, i: int) -> str:
        """Only labelled items are numbered, as every other page numbers them."""
        if i == len(self._rows):
            return "new"
        return f"{row + 1:,}" if (row := self._labelled[self._rows[i]]) >= 0 else "?"

    def mark(self, i: int) -> QPixmap | None:
        """The class's colour, since its column is the last and may be out of sight."""
        return self._marks[int(self._dataset.labels[self._rows[i]])] if i < len(self._rows) else None

    def source(self, i: int, j: int) -> str | None:
        if j > self.label_column:
            return None
        text = self._draft.get(j, "") if i == len(self._rows) else typed.cell(self._dataset, self._rows[i], j)
        return None if text is None or "\n" in text or len(text) > _LONGEST_LINE else text

    def cell(self, i: int, j: int) -> Cell:
        if i == len(self._rows):
            return Cell(self._draft.get(j, ""), value="")
        dataset, row = self._dataset, int(self._rows[i])
        if j > self.label_column:
            taught = dataset.taught is not None and dataset.taught[row]
            part = Part(self._split.parts[row]).name.lower() if self._labelled[row] >= 0 else "unlabelled"
            return Cell("taught" if taught else part, colour=theme.colour("faint"))
        if (text := typed.cell(dataset, row, j)) is None:
            words = dataset.items.summary(row) if j == self.body_column else ""
            return Cell(words, colour=theme.colour("muted"), tip="Only this text’s word counts are kept.")
        if j == self.label_column:
            return Cell(text, colour=self._colours[dataset.labels[row]], bold=True)
        if j in self.numeric and not text.isdecimal():
            return Cell(typed.cell(dataset, row, j, digits=8) or "", value=text)
        return Cell(" ".join(text[:500].split()), value=text)


def _swatch(colour: QColor) -> QPixmap:
    swatch = QPixmap(4, theme.pixels(14))
    swatch.fill(colour)
    return swatch
