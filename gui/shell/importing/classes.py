"""The import preview's table of classes, in which each can be renamed, merged or left out."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from core.data.dataset import NO_CLASS
from core.readers import LoadResult, Preview
from gui.base import theme
from gui.widgets.keys import ENTER
from gui.widgets.table import Cell, CellModel, Index, Role, TableView

_NEW_NAME = 1  # the column that can be edited


class _Renamable(CellModel):
    renamed = Signal(int, str)
    classes = 0
    """The number of rows that are classes. Any rows after them count items of no class."""

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.column() == _NEW_NAME and index.row() < self.classes
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return (
            self.at(index.row(), index.column()).value if role == Role.EditRole else super().data(index, role)
        )

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.renamed.emit(index.row(), value.strip())
        return True


class ClassesTable(TableView):
    renamed = Signal(str, str)
    """Carries a class as the file writes it, and its new name."""

    def __init__(self) -> None:
        super().__init__("Classes", model=_Renamable)
        assert isinstance(self.cells, _Renamable)
        self._model = self.cells
        self._written: tuple[str, ...] = ()
        self._model.renamed.connect(self._rename)
        self.clicked.connect(self._edit)
        self.setAccessibleDescription("Press Enter to rename the current class.")

    def show_classes(self, preview: Preview, reading: LoadResult | None) -> None:
        self._written = preview.choices.get("rename", ())[:2000]
        self._model.classes = len(self._written)
        counts = reading.written_counts | {NO_CLASS: len(reading.dataset.unlabelled)} if reading else {}
        skipped = reading.skipped_by_class() if reading else {}

        def line(written: str, called: Cell) -> list[Cell | str]:
            figures = (f"{count:,}" if count else "" for count in (counts.get(written), skipped.get(written)))
            return [written or Cell("no class", colour=theme.colour("muted")), called, *figures]

        def called(written: str) -> Cell:
            name = preview.options.rename.get(written, written)
            tip = "Click to rename. Classes with one name are merged, and one with no name is left out."
            return Cell(
                name or "left out", name, theme.colour("accent" if name else "muted"), tip, name != written
            )

        rows = [line(written, called(written)) for written in self._written]
        others = dict.fromkeys([NO_CLASS] if counts.get(NO_CLASS) else []) | skipped
        rows += [line(written, Cell("")) for written in others if written not in self._written][:100]
        self.show_rows(
            ("in the file", "call it", "items", "skipped"), rows, numeric=(2, 3), stretch=_NEW_NAME
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_F2, Qt.Key.Key_Space):
            if self.state() != TableView.State.EditingState:
                self._edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _edit(self, index: Index) -> None:
        if 0 <= index.row() < len(self._written):
            name = self._model.index(index.row(), _NEW_NAME)
            self.setCurrentIndex(name)
            self.edit(name)

    def _rename(self, row: int, name: str) -> None:
        self.renamed.emit(self._written[row], name)
