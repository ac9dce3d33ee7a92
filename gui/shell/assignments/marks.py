"""The dialog that shows a class's marks, its common mistakes, and the files that were not marked."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog

from core.base.formatting import clipped
from core.base.worksheet import Section
from core.files.marks import Marker, Marks
from core.training.assignment import FOR_HOMEWORK
from gui.base import theme
from gui.shell.files.jobs import Jobs
from gui.shell.workspace import Workspace
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.dialogs import choose_target
from gui.widgets.labels import label
from gui.widgets.layout import Card, column, row
from gui.widgets.table import TableView
from gui.widgets.worksheet import SheetText

_KINDS = {".csv": "CSV", ".xlsx": "Excel workbook"}
_NO_REMARKS = "The selected student got every answer right."


class MarksDialog(QDialog):
    def __init__(self, parent: Workspace, jobs: Jobs, marker: Marker, marks: Marks) -> None:
        super().__init__(parent)
        self.setWindowTitle("Marks")
        self.finished.connect(lambda: jobs.after(self, self.deleteLater))
        self._window = parent
        self._jobs, self._marker, self._marks, self._banner = jobs, marker, marks, Banner()
        self.table, self.mistakes, self.skipped = (
            TableView("Marks"),
            SheetText("Common mistakes"),
            SheetText("Not marked"),
        )
        header, *rows = ([str(cell) for cell in cells] for cells in marks.table())
        self.table.show_rows(header, rows, numeric=range(2, len(header) - 2), stretch=len(header) - 1)
        remarks = label("Select a student to read the remarks in full.", "muted", wrap=True)
        self.table.row_selected.connect(
            lambda place: remarks.setText(clipped(rows[place][-1], 500) or _NO_REMARKS)
        )
        common = marks.common_mistakes().items()
        self.mistakes.set(
            [Section(title, lines=[(line,) for line in lines or ["No mistakes."]]) for title, lines in common]
        )
        self.skipped.set([Section("", lines=[(f"{file}: {why}",) for file, why in marks.skipped.items()])])
        below = row((Card("Common mistakes", (self.mistakes, 1)), 3))
        if marks.skipped:
            below.addWidget(Card("Not marked", (self.skipped, 1)), 2)
        buttons = row(
            (label(FOR_HOMEWORK, "muted", wrap=True), 1),
            button("Close", self.reject),
            button("Save as a workbook…", partial(self._choose, ".xlsx")),
            button("Save as CSV…", partial(self._choose, ".csv"), role="primary"),
        )
        heading = label(marks.summary(), "strong", wrap=True)
        self.setLayout(
            column(
                heading, (self.table, 1), remarks, (below, 1), self._banner, buttons, spacing=12, margin=20
            )
        )
        self.resize(min(theme.pixels(1000), parent.width()), min(theme.pixels(640), parent.height()))

    def _choose(self, suffix: str) -> None:
        choose_target(
            self, "Save the marks", f"{self._marks.title} marks{suffix}", _KINDS[suffix], self._write, _KINDS
        )

    def _write(self, path: Path) -> None:
        write, done = partial(self._marker.write, self._marks, path), f"Wrote {path}."
        self._jobs.run(
            self,
            path.name,
            write,
            lambda _: self._banner_in_sight().tell(done),
            lambda error: self._banner_in_sight().complain(error),
            writes=True,
        )

    def _banner_in_sight(self) -> Banner:
        return self._banner if self.isVisible() else self._window.banner
