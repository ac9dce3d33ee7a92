"""A whole file or folder, labelled by a tab's model."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog

from core.base.formatting import percent, signed
from core.base.frozen import Array
from core.base.progress import report
from core.data.identity import among
from core.files.lookup import inputs_for
from core.files.overwriting import belongs_to
from core.files.predictions import Predictions
from core.readers import Correctable, Options
from core.readers.options import GUESS
from core.training.experiment import Experiment
from gui.base import theme
from gui.shell.files.saving import Saver
from gui.shell.importing.corrections import corrected
from gui.shell.importing.form import OptionsForm
from gui.shell.tab import Tab
from gui.state.lanes import Lane
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.dialogs import choose_target
from gui.widgets.labels import Elided, label
from gui.widgets.layout import GAP, Card, column, row, scrolling
from gui.widgets.table import Cell, Table

SHOWN = 500
"""The window lists this many items. Their reasons are found beforehand, since that takes the model."""


class Labelled(NamedTuple):
    predictions: Predictions
    summary: str
    first: list[tuple[str, str, str]]
    """The first items each have their verdict, its figure and its reasons."""
    own: Array
    """The ids of the experiment's own items that the file holds too, and so brings into sight."""


def labelled(experiment: Experiment, source: Path, options: Options = GUESS) -> Labelled | Correctable:
    try:
        predictions = Predictions.of(experiment.classifier, inputs_for(experiment, source, options))
    except Correctable as refusal:
        return refusal
    first, written = list[tuple[str, str, str]](), percent if predictions.has_probabilities else signed
    for block, item in islice(predictions.each(), SHOWN):
        report("Finding reasons", len(first) / min(len(predictions), SHOWN))
        figure = written(block.figures[item, block.verdicts.labels[item]])
        first.append((block.labels[item], figure, "; ".join(block.reasons(item))))
    dataset = experiment.dataset
    own = dataset.known_ids[among(dataset.items, predictions.inputs.items)]
    return Labelled(predictions, predictions.summary(), first, own)


class VerdictsDialog(QDialog):
    """The file is read and labelled again on each correction."""

    def __init__(self, tab: Tab, experiment: Experiment, source: Path, saver: Saver, step_note: str) -> None:
        super().__init__(tab)
        self._tab, self._experiment, self._source, self._saver = tab, experiment, source, saver
        self._options, self._step_note = GUESS, step_note
        self.setWindowTitle(f"Verdicts for {source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner, self.table, self.form = Banner(), Table("Verdicts"), OptionsForm()
        self._summary, self._remark = label(role="strong", wrap=True), Elided(role="muted")
        self._read_as = Card("Read as", (scrolling(column(self.form)), 1))
        self._read_as.setFixedWidth(theme.pixels(230))
        self._try = button("Open in Try", self._open_in_try, "Shows the chosen item’s arithmetic.")
        self._keep = button(
            "Save as CSV…", self._save, "Writes every item, with each class’s figure.", "primary"
        )
        body = row(self._read_as, (self.table, 1), spacing=GAP)
        buttons = row(self._try, (self._remark, 1), button("Close", self.reject), self._keep)
        self.setLayout(column(self._summary, self.banner, (body, 1), buttons, spacing=GAP, margin=16))
        self.lane = Lane(self, self._failed, self._show_progress)
        self.form.changed.connect(self._correct)
        self.table.doubleClicked.connect(self._open_in_try)
        self._keep.setDefault(True)
        self.resize(QSize(theme.pixels(1160), theme.pixels(600)).boundedTo(tab.window().size() * 0.92))

    def done(self, result: int) -> None:
        self.lane.close()
        super().done(result)

    def show_outcome(self, found: Labelled | Correctable) -> None:
        preview = found.preview if isinstance(found, Correctable) else found.predictions.inputs.preview
        assert preview
        self._read_as.setVisible(bool(preview.adjustable))
        self.form.show_options(preview, self._options)
        if isinstance(found, Correctable):
            self._failed(found)
            return
        self._found = found
        self._tab.controller.sealing.show(found.own)
        self._summary.setText(f"{found.summary}. {self._step_note}".strip())
        cut = len(found.predictions) > SHOWN
        self._remark.setText(f"The first {SHOWN:,} are shown. The CSV holds them all." if cut else "")
        self.banner.tell("\n".join(found.predictions.inputs.warnings), "warning")
        self._fill()
        self._offer(True)

    def _failed(self, error: Exception) -> None:
        self._summary.setText("It cannot be labelled like this.")
        self._remark.setText("")
        self.banner.complain(error)
        self.table.show_cells([], 0, lambda item, place: "")
        self._offer(False)

    def _offer(self, ready: bool) -> None:
        for control in (self.table, self._try, self._keep):
            control.setEnabled(ready)

    def _correct(self, option: str, value: object) -> None:
        self._options = corrected(self._options, option, value)
        self._offer(False)
        self.lane.ask(partial(labelled, self._experiment, self._source, self._options), self.show_outcome)

    def _show_progress(self) -> None:
        if self.lane.busy and self.lane.progress:
            self._remark.setText(f"{self.lane.progress[0]}…")

    def _fill(self) -> None:
        predictions, first = self._found.predictions, self._found.first
        columns, cells = predictions.inputs.columns, list(predictions.inputs.columns.values())
        colours = {name: self._tab.controller.legend.colour(name) for name, _, _ in first}

        def cell(item: int, place: int) -> Cell | str:
            if place == 0:
                return Cell(first[item][0], colour=colours[first[item][0]], bold=True)
            return first[item][place] if place < 3 else " ".join(cells[place - 3][item][:500].split())

        figure = "probability" if predictions.has_probabilities else "score"
        headers = ["verdict", figure, "strongest reasons", *columns]
        self.table.show_cells(headers, len(first), cell, numeric={1}, stretch=-1)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.selectRow(0)

    def _open_in_try(self) -> None:
        item = np.array([max(self.table.currentIndex().row(), 0)])
        self._tab.controller.try_item(self._found.predictions.inputs.items.take(item))
        self.accept()

    def _save(self) -> None:
        choose_target(self, "Save the verdicts", f"{self._source.stem} verdicts.csv", "CSV", self._chosen)

    def _chosen(self, path: Path) -> None:
        if belongs_to(path, self._source):
            self.banner.tell(f"{path.name} is the file that was labelled. Choose another name.", "error")
        else:
            self.accept()
            self._saver.write_out(self._tab, self._found.predictions.write_csv, path, self._step_note)
