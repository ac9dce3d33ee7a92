"""Shows what was understood of a file before anything trains, and reads it again on each correction."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import replace
from core.readers import Correctable, LoadResult, Options, Preview, read
from core.training.recipe import Recipe
from gui.base import theme
from gui.shell.importing.classes import ClassesTable
from gui.shell.importing.contents import ContentsCard
from gui.shell.importing.corrections import corrected, has_both, with_bands, with_role, with_text
from gui.shell.importing.form import OptionsForm
from gui.state.workers import Worker
from gui.widgets.banner import Banner
from gui.widgets.controls import Choice, button
from gui.widgets.labels import Elided, label
from gui.widgets.layout import GAP, Card, column, empty, holder, row, scrolling
from gui.widgets.progress import ProgressBar
from gui.widgets.splitter_choice import SplitterChoice

_MOST_WARNINGS = 40
_USES = {"text": "The text", "both": "The text and the columns", "columns": "The columns"}


class ImportDialog(QDialog):
    def __init__(self, path: Path | str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.path = Path(path)
        self.reading: LoadResult | None = None
        """The result of reading with the options now shown, or None while reading and after a failure."""
        self._options = Options()
        self._preview: Preview | None = None
        self._both = False
        """Whether the model is to read the columns as well as the text."""
        self.setWindowTitle(f"Open {self.path.name}")
        self._build()
        self.worker = Worker(self, self._failed, self._show_progress)
        self.resize(theme.pixels(560), theme.pixels(170))
        self._read(self._options)

    def _build(self) -> None:
        self.summary, self.banner = Elided(role="muted"), Banner()
        self.form, self.contents, self.classes = OptionsForm(), ContentsCard(), ClassesTable()
        self.form.changed.connect(self._correct)
        self.form.bands_chosen.connect(self._set_bands)
        self.contents.rows.role_chosen.connect(self._set_role)
        self.classes.renamed.connect(self._rename)
        self._reset = button("Guess again", self._guess, "Forget every correction.", "flat")
        self.use = Choice("Learn from", "This file has free text beside other columns.")
        self.use.chosen.connect(self._set_use)
        self._uses = holder(column(label("Learn from"), self.use, spacing=3))
        self.splitter = SplitterChoice()
        apart = column(label("Keep apart"), self.splitter, spacing=3)
        options = Card("Read as", (scrolling(column(self._uses, self.form, apart, None, spacing=10)), 1))
        options.header.addWidget(self._reset)
        options.setFixedWidth(theme.pixels(250))
        self._warnings = column(spacing=7)
        notes = scrolling(self._warnings)
        notes.setAccessibleName("Worth a look")
        notes.setFocusPolicy(self.classes.focusPolicy())
        self._classes_card, self._notes_card = Card("Classes", self.classes), Card("Worth a look", notes)
        self._findings = holder(row((self._classes_card, 6), (self._notes_card, 5), spacing=GAP))
        self._body = QWidget(visible=False)
        right = column((self.contents, 3), (self._findings, 2), spacing=GAP)
        self._body.setLayout(row(options, (right, 1), spacing=GAP))

        self._activity, self._bar = label(role="muted"), ProgressBar()
        self._bar.setFixedWidth(theme.pixels(160))
        self._open = button("Open", self.accept, "Start an experiment on this data.", "primary")
        self._open.setDefault(True)
        foot = row(self._bar, self._activity, None, button("Cancel", self.reject), self._open)
        title = column(Elided(self.path.name, "large"), self.summary, spacing=2)
        self.setLayout(column(title, self.banner, (self._body, 1000), None, foot, spacing=GAP, margin=16))

    @property
    def corrected(self) -> bool:
        return self._options != Options()

    @property
    def recipe(self) -> Recipe:
        recipe = self.splitter.applied_to(Recipe())
        if self.use.key() == "both" and self._preview and has_both(self._preview):
            return replace(recipe, features=(*Recipe().completed("text").features, "columns"))
        return recipe

    def accept(self) -> None:
        if self.reading:
            super().accept()

    def done(self, result: int) -> None:
        self.worker.close()
        super().done(result)

    def _correct(self, option: str, value: object) -> None:
        self._read(corrected(self._options, option, value))

    def _set_bands(self, typed: str) -> None:
        assert self._preview
        try:
            self._read(with_bands(self._options, self._preview, typed))
        except InputError as error:
            self.reading = None
            self._open.setEnabled(False)
            self.banner.complain(error)

    def _set_role(self, name: str, role: str) -> None:
        if self._preview:
            self._both |= role in ("number", "category", "date")
            self._read(with_role(self._options, self._preview, name, role))

    def _set_use(self, use: str) -> None:
        if self._preview:
            self._both = use == "both"
            self._read(with_text(self._options, self._preview, use != "columns"))

    def _guess(self) -> None:
        self._both = False
        self._read(Options())

    def _rename(self, written: str, name: str) -> None:
        names = self._options.rename | {written: name}
        self._read(replace(self._options, rename={old: new for old, new in names.items() if old != new}))

    def _read(self, options: Options) -> None:
        self._options, self.reading = options, None
        self._open.setEnabled(False)
        self._reset.setEnabled(self.corrected)
        self.summary.setText("Nothing trains until you choose Open.")
        self.banner.tell("")
        self.worker.ask(partial(read, self.path, options), self._succeeded)

    def _show_progress(self) -> None:
        activity, fraction = self.worker.progress or ("", None)
        self._bar.setVisible(self.worker.busy)
        self._bar.show_fraction(fraction)
        self._activity.setText(f"{activity}…" if activity else "")
        for outdated in (self.contents, self._findings):  # only once the wait is long enough to be noticed
            outdated.setEnabled(not self.worker.progress)

    def _succeeded(self, reading: LoadResult) -> None:
        self.reading, first = reading, self._preview is None
        self.summary.setText(_summary(reading))
        self._show(reading.preview)
        chosen = self.splitter.applied_to(Recipe())
        gone = {chosen.group, chosen.time} - {"", *reading.dataset.column_names}
        self.splitter.show_recipe(reading.dataset, Recipe() if gone else chosen)
        self._open.setEnabled(True)
        if first:
            self._open.setFocus()

    def _failed(self, error: Exception) -> None:
        self.summary.setText(
            "It cannot be opened" + (" like this." if isinstance(error, Correctable) else ".")
        )
        self.banner.complain(error)
        if isinstance(error, Correctable):
            self._show(error.preview)
        elif self._preview:  # the options stay, so that the last correction can be taken back
            self._show(replace(self._preview, options=self._options, columns=(), rows=()))

    def _show(self, preview: Preview) -> None:
        if self._preview is None:
            self._body.show()
            self._grow()
        self._preview = preview
        worded = any(heading.role == "text" for heading in preview.columns)
        self.use.offer(list(_USES.items()), "columns" if not worded else "both" if self._both else "text")
        self._uses.setVisible(has_both(preview))
        self.form.show_options(preview, self._options)
        self.contents.show_contents(preview, self.reading)
        self.classes.show_classes(preview, self.reading)
        self._findings.setVisible(bool(self.reading or self._options.rename))
        empty(self._warnings)
        warnings = self.reading.warnings if self.reading else ()
        for warning in warnings[:_MOST_WARNINGS]:
            self._warnings.addWidget(label(warning, "warning", wrap=True))
        if rest := len(warnings[_MOST_WARNINGS:]):
            self._warnings.addWidget(label(f"And {rest:,} more.", "muted"))
        if self.reading and not warnings:
            self._warnings.addWidget(label("Nothing stands out.", "muted", wrap=True))
        self._warnings.addStretch(1)

    def _grow(self) -> None:
        """Enlarge the dialog from its progress size to its preview size, about the same centre."""
        room, frame = self.screen().availableGeometry().adjusted(12, 36, -12, -12), self.geometry()
        centre = frame.center()
        frame.setWidth(min(theme.pixels(1100), room.width()))
        frame.setHeight(min(theme.pixels(660), room.height()))
        frame.moveCenter(centre)
        frame.moveLeft(max(room.left(), min(frame.left(), room.right() - frame.width())))
        frame.moveTop(max(room.top(), min(frame.top(), room.bottom() - frame.height())))
        self.setGeometry(frame)


def _summary(reading: LoadResult) -> str:
    dataset = reading.dataset
    parts = [
        reading.preview.format,
        counted(len(dataset), dataset.noun),
        counted(len(dataset.classes), "class"),
    ]
    if dataset.unlabelled:
        parts.append(f"{len(dataset.unlabelled):,} unlabelled")
    if dataset.kind == "table":
        parts.append(f"{counted(len(Recipe().used_columns(dataset)), 'column')} to learn from")
    if dataset.standard_test is not None:
        parts.append(f"{int(dataset.standard_test.sum()):,} in its own test part")
    parts += [
        f"{key} {reading.guesses[key]}" for key in ("grey scale", "ink", "quotes") if key in reading.guesses
    ]
    return " · ".join(parts)
