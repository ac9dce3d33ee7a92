"""A table for a narrow card, where long names give way so that every figure stays in sight."""

from PySide6.QtWidgets import QSizePolicy

from gui.widgets.table import Table


class SnugTable(Table):
    def __init__(self, title: str, row_height: int = 24) -> None:
        super().__init__(title, row_height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(4 * row_height + 8)

    def fit_columns(self, needed: list[int]) -> None:
        """The first column takes what the others leave. If that is too little, figures lose their margins."""
        room = self.viewport().width()
        widths = [
            width - 8 * (sum(needed) > room) if column in self.cells.numeric else min(width, room // 3)
            for column, width in enumerate(needed)
        ][1:]
        for column, width in enumerate([max(room - sum(widths), 40), *widths]):
            self.setColumnWidth(column, width)
