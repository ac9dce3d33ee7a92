"""Predicts a whole file or folder with a tab's model, and shows the verdicts in a dialog."""

from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array
from core.data.identity import among
from core.files.lookup import inputs_for
from core.files.overwriting import check_output, guarded
from core.files.predictions import REASONS, Predictions
from core.files.verdict_list import VerdictList
from core.readers import Correctable, Options
from core.readers.options import GUESS
from core.training.experiment import Experiment
from core.training.refitting import can_refit, refit_note, refitted
from gui.base import theme
from gui.shell.files.saving import Saver
from gui.shell.files.verdict_table import VerdictTable
from gui.shell.importing.corrections import corrected
from gui.shell.importing.form import OptionsForm
from gui.shell.tab import Tab
from gui.state.workers import Worker
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.dialogs import choose_target
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import GAP, Card, column, row, scrolling

_SOURCE = Qt.ItemDataRole.UserRole


class Labelled(NamedTuple):
    verdicts: VerdictList
    own: Array
    """The ids of the experiment's own items that the file also holds, which now count as seen."""


def labelled(experiment: Experiment, source: Path, options: Options = GUESS) -> Labelled | Correctable:
    try:
        predictions = Predictions.of(experiment.classifier, inputs_for(experiment, source, options))
    except Correctable as refusal:
        return refusal
    dataset = experiment.dataset
    own = dataset.known_ids[among(dataset.items, predictions.inputs.items)]
    return Labelled(VerdictList.of(predictions), own)


def _write(predictions: Predictions, rows: Array, columns: list[str], unsure: float, path: Path) -> None:
    whole = np.array_equal(rows, np.arange(len(predictions)))
    (predictions if whole else predictions.take(rows)).write_csv(path, REASONS, columns, unsure)


class ColumnList(QListWidget):
    """The columns to save. Each can be ticked, renamed and dragged to another place."""

    def __init__(self) -> None:
        super().__init__()
        self.setSpacing(2)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        name(self, "Columns to save", "Tick the columns to save. Double-click one to rename it, or drag it.")

    @property
    def _entries(self) -> list[QListWidgetItem]:
        return list(map(self.item, range(self.count())))

    def offer(self, header: list[str]) -> None:
        """List these columns. One that was listed before keeps its tick, its name and its place."""
        for entry in self._entries:
            if entry.data(_SOURCE) not in header:
                self.takeItem(self.row(entry))
        known = {entry.data(_SOURCE) for entry in self._entries}
        for place, source in enumerate(header):
            if source not in known:
                entry = QListWidgetItem(source)
                entry.setData(_SOURCE, source)
                entry.setFlags(entry.flags() | Qt.ItemFlag.ItemIsEditable)
                entry.setCheckState(Qt.CheckState.Checked)
                self.insertItem(place, entry)

    def untick(self) -> None:
        for entry in self._entries:
            entry.setCheckState(Qt.CheckState.Unchecked)

    def chosen(self) -> list[str]:
        ticked = [
            (e.text(), e.data(_SOURCE)) for e in self._entries if e.checkState() == Qt.CheckState.Checked
        ]
        return [source if title in (source, "") else f"{title}={source}" for title, source in ticked]


class VerdictsDialog(QDialog):
    """The dialog that lists a file's verdicts and saves them. It predicts again on each correction."""

    def __init__(self, tab: Tab, experiment: Experiment, source: Path, saver: Saver, step_note: str) -> None:
        super().__init__(tab)
        self._tab, self.experiment, self._source, self._saver = tab, experiment, source, saver
        self._options, self._step_note = GUESS, step_note
        self.setWindowTitle(f"Verdicts for {source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner, self.form, self.columns = Banner(), OptionsForm(), ColumnList()
        self.listing = VerdictTable(tab.controller)
        self.table = self.listing.table
        self._to_save = Card("Columns to save", (self.columns, 1))
        self._to_save.header.addWidget(button("None", self.columns.untick, "Unticks every column.", "flat"))
        self._to_save.setFixedWidth(theme.pixels(230))
        self._summary, self._remark = label(role="strong", wrap=True), Elided(role="muted")
        self._read_as = Card("Read as", (scrolling(column(self.form)), 1))
        self._read_as.setFixedWidth(theme.pixels(230))
        self._try = button("Open in Try", self._open_in_try, "Shows the chosen item’s arithmetic.")
        self._keep = button(
            "Save as CSV…", self._save, "Writes the listed items, with the ticked columns.", "primary"
        )
        self._refitted = cache(partial(refitted, experiment))
        everything = counted(len(experiment.dataset), f"labelled {experiment.dataset.noun}")
        self._refit = QCheckBox(f"First train again on all {everything}")
        name(
            self._refit,
            "Refit",
            "Trains the same recipe on the validation and test parts too, for this file.",
        )
        body = row(
            column((self._read_as, 1), (self._to_save, 1), spacing=GAP), (self.listing, 1), spacing=GAP
        )
        buttons = row(self._try, self._refit, (self._remark, 1), button("Close", self.reject), self._keep)
        self.setLayout(column(self._summary, self.banner, (body, 1), buttons, spacing=GAP, margin=16))
        self._refit.setVisible(can_refit(experiment))
        self._refit.toggled.connect(self._label_again)
        self.worker = Worker(self, self._failed, self._show_progress)
        self.form.changed.connect(self._correct)
        self.table.doubleClicked.connect(self._open_in_try)
        self.listing.band.textEdited.connect(self._offer_columns)
        self.resize(QSize(theme.pixels(1160), theme.pixels(600)).boundedTo(tab.window().size() * 0.92))

    def done(self, result: int) -> None:
        self.worker.close()
        self._tab.controller.workers.release(self)
        super().done(result)

    def show_outcome(self, found: Labelled | Correctable) -> None:
        preview = (
            found.preview if isinstance(found, Correctable) else found.verdicts.predictions.inputs.preview
        )
        assert preview
        self._read_as.setVisible(bool(preview.adjustable))
        self.form.show_options(preview, self._options)
        if isinstance(found, Correctable):
            self._failed(found)
            return
        self._predictions = found.verdicts.predictions
        self._tab.controller.sealing.show(found.own)
        self._summary.setText(f"{self._predictions.summary()}. {self._note}".strip())
        self._remark.setText("Saved in the file’s order, unless you sort or list the top.")
        inputs = self._predictions.inputs
        self.banner.tell("\n".join(inputs.warnings), "warning" if inputs.cautions else "info")
        self.listing.show_verdicts(found.verdicts)
        self._offer_columns()
        self._offer(True)

    def _failed(self, error: Exception) -> None:
        self._summary.setText("It cannot be labelled like this.")
        self._remark.setText("")
        self.banner.complain(error)
        self.listing.show_verdicts(None)
        self._offer(False)

    def _offer(self, ready: bool) -> None:
        for control in (self.listing, self.columns, self._keep):
            control.setEnabled(ready)
        self._try.setEnabled(ready and not self._refit.isChecked())  # Try shows the tab's own model

    @property
    def _note(self) -> str:
        return refit_note(self.experiment) if self._refit.isChecked() else self._step_note

    def _correct(self, option: str, value: object) -> None:
        self._options = corrected(self._options, option, value)
        self._label_again()

    def _label_again(self) -> None:
        source, options, refit = self._source, self._options, self._refit.isChecked()

        def work() -> Labelled | Correctable:
            return labelled(self._refitted() if refit else self.experiment, source, options)

        self._offer(False)
        self.worker.ask(work, self.show_outcome)

    def _show_progress(self) -> None:
        if self.worker.busy and self.worker.progress:
            self._remark.setText(f"{self.worker.progress[0]}…")

    def _offer_columns(self) -> None:
        self.columns.offer(self._predictions.header(REASONS, self.listing.unsure))

    def _open_in_try(self) -> None:
        at = max(self.table.currentIndex().row(), 0)
        if self._try.isEnabled() and len(item := self.listing.rows[at : at + 1]):
            self._tab.controller.try_item(self._predictions.inputs.items.take(item))
            self.accept()

    def _save(self) -> None:
        if self.columns.chosen() and len(self.listing.rows):
            choose_target(self, "Save the verdicts", f"{self._source.stem} verdicts.csv", "CSV", self._chosen)
        else:
            self.banner.tell("There is nothing to save. Tick a column, and list at least one item.", "error")

    def _chosen(self, path: Path) -> None:
        experiment, source = self.experiment, self._source
        verdicts = partial(
            _write, self._predictions, self.listing.rows_to_save, self.columns.chosen(), self.listing.unsure
        )

        def write(path: Path) -> None:
            with guarded(path, experiment, source):
                verdicts(path)

        try:
            check_output(path, experiment, source)
        except InputError as refusal:
            self.banner.complain(refusal)
        else:
            self.accept()
            self._saver.write_out(self._tab, write, path, self._note)
