"""A whole file or folder, labelled by the model at the playhead."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog

from core.batch import Predictions
from core.experiment import Experiment
from core.progress import report
from core.sources import inputs_for
from core.wording import percent, signed
from gui import theme
from gui.files.dialogs import choose_target
from gui.files.opening import same_file
from gui.tab import Tab
from gui.widgets.banner import Banner
from gui.widgets.basics import GAP, Elided, button, column, label, row
from gui.widgets.table import Cell, Table

SHOWN = 500
"""Items in the window. Their reasons are found beforehand, since that takes the model."""


class Labelled(NamedTuple):
    source: Path
    predictions: Predictions
    summary: str
    reasons: list[str]


def labelled(experiment: Experiment, source: Path) -> Labelled:
    predictions = Predictions.of(experiment.classifier, inputs_for(experiment, source))
    reasons, shown = [], min(len(predictions), SHOWN)
    for item in range(shown):
        report("Finding reasons", item / shown)
        reasons.append("; ".join(predictions.reasons(item)))
    return Labelled(source, predictions, predictions.summary(), reasons)


class VerdictsDialog(QDialog):
    def __init__(self, tab: Tab, found: Labelled, write: Callable[[Path], None]) -> None:
        super().__init__(tab)
        self._tab, self._found, self._write = tab, found, write
        self.setWindowTitle(f"Verdicts for {found.source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner, self.table = Banner(), Table("Verdicts")
        self._try = button("Open in Try", self._open_in_try, "Shows the chosen item’s arithmetic.")
        save = button("Save as CSV…", self._save, "Writes every item, with each class’s figure.", "primary")
        cut = f"The first {SHOWN:,} are shown. The CSV holds them all." * (len(found.predictions) > SHOWN)
        buttons = row(self._try, (Elided(cut, "muted"), 1), button("Close", self.reject), save)
        summary = label(f"{found.summary}.", "strong", wrap=True)
        self.setLayout(column(summary, self.banner, (self.table, 1), buttons, spacing=GAP, margin=16))
        self.banner.tell("\n".join(found.predictions.inputs.warnings), "warning")
        self._fill()
        self.table.doubleClicked.connect(self._open_in_try)
        save.setDefault(True)
        self.resize(QSize(theme.pixels(1040), theme.pixels(560)).boundedTo(tab.window().size() * 0.92))

    def _fill(self) -> None:
        predictions, reasons = self._found.predictions, self._found.reasons
        verdicts, columns = predictions.verdicts, predictions.inputs.columns
        colours = {name: self._tab.controller.legend.colour(name) for name in set(predictions.labels[:SHOWN])}
        chances, cells = verdicts.probabilities, list(columns.values())

        def cell(item: int, place: int) -> Cell | str:
            name, code = predictions.labels[item], verdicts.labels[item]
            if place == 0:
                return Cell(name, colour=colours[name], bold=True)
            if place == 1:
                return (
                    signed(verdicts.scores[item, code]) if chances is None else percent(chances[item, code])
                )
            return reasons[item] if place == 2 else " ".join(cells[place - 3][item][:500].split())

        headers = ["verdict", "score" if chances is None else "probability", "strongest reasons", *columns]
        self.table.show_cells(headers, len(reasons), cell, numeric={1}, stretch=-1)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.selectRow(0)

    def _open_in_try(self) -> None:
        item = np.array([max(self.table.currentIndex().row(), 0)])
        self._tab.controller.try_item(self._found.predictions.inputs.items.take(item))
        self.accept()

    def _save(self) -> None:
        choose_target(
            self, "Save the verdicts", f"{self._found.source.stem} verdicts.csv", "CSV", self._chosen
        )

    def _chosen(self, path: Path) -> None:
        if same_file(self._found.source, path):
            self.banner.tell(f"{path.name} is the file that was labelled. Choose another name.", "error")
        else:
            self.accept()
            self._write(path)
