"""Type a message, and see what each word adds to the verdict."""

from functools import partial
from typing import NamedTuple, cast

import numpy as np
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from core.base.frozen import replace
from core.data.items import Items, Message, Table, Texts
from core.features.text.counting import measure
from core.features.text.cues import vouched
from core.readers.one_message import sample_emails
from core.training.frame import Frame
from core.views.boundary.plane import same_columns
from core.views.text.details import Usage, term_details, word_details
from core.views.text.evidence import WordEvidence
from core.views.text.meanings import NearText, nearest_texts
from gui.pages.message.editor import Editor
from gui.pages.message.evidence import EvidenceViews
from gui.pages.message.footer import Footer
from gui.pages.message.marks import TextMarks
from gui.pages.message.nearest import NearestTexts
from gui.pages.message.open_menu import OpenMenu
from gui.state.controller import Controller
from gui.widgets.controls import button, menu_button
from gui.widgets.encoders import EncoderOffer
from gui.widgets.layout import GAP, Card, column, row, scrolling
from gui.widgets.more import More
from gui.widgets.page import Page
from gui.widgets.row_form import RowForm
from gui.widgets.teach import teach_button
from gui.widgets.verdict import VerdictCard

Draft = tuple[Message, bool, bool, Table]
"""A message as typed: its text, whether it is mail, whether its sender is known, and its other cells."""
_FORM_LINES = 4


class Result(NamedTuple):
    item: Texts | None
    read: tuple[WordEvidence, Usage] | None = None
    nearest: tuple[NearText, ...] = ()
    lacks_encoder: bool = False


def _measured(source: Draft | Texts) -> Texts | None:
    """Turn a typed draft into an item for the model, or None if its text and cells are all empty."""
    if isinstance(source, Texts):
        return source
    message, mail, known, cells = source
    filled = (message.subject + message.body).strip() or any(c.cell(0) is not None for c in cells.columns)
    return measure([message], mail, known).with_table(cells) if filled else None


def _read(source: Draft | Texts, frame: Frame | None, usage: Usage | None, probe: Items | None) -> Result:
    item = _measured(source)
    if item is None or not frame:
        return Result(item)
    meaning = frame.classifier.extractor.meaning
    lacks_encoder = bool(meaning and not meaning.can_encode)
    if meaning and lacks_encoder:
        item = _with_saved_vector(item, probe, frame.setup.dataset.items)
        if item.vectors.missing(meaning.encoder):
            return Result(item, lacks_encoder=True)
    usage = usage if usage and usage.setup is frame.setup else Usage.of(frame.setup)
    read = WordEvidence.of(frame.classifier, item), usage
    return Result(item, read, tuple(nearest_texts(frame.classifier, item)), lacks_encoder)


def _with_saved_vector(item: Texts, *places: Items | None) -> Texts:
    """Give a typed text the meaning vector that is kept for the same text, if any of these hold it."""
    for texts in places:
        if isinstance(texts, Texts) and item.messages[0] in texts.messages:
            return replace(
                item, vectors=texts.vectors.take(np.array([texts.messages.index(item.messages[0])]))
            )
    return item


class MessagePage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.reading: WordEvidence | None = None
        self._usage: Usage | None = None
        self._bag: Texts | None = None
        """The item being tried, if it has no text for the editor to hold."""
        self._selected: int | None = None
        self._untouched, self._worker = True, self.worker()
        self._sources = OpenMenu(controller, self, self._load)
        self.editor, self.footer = Editor(self._sources.takes, self._details), Footer(controller)
        self.verdict, self.evidence = VerdictCard(controller.legend, most_bars=3), EvidenceViews(controller)
        self.form = RowForm(controller, across=2)
        self.nearest, self.get_encoder = (
            NearestTexts(controller),
            EncoderOffer("meaning", "Get it…", self.invalidate),
        )
        self._lay_out()
        self.setAcceptDrops(True)
        self.editor.edited.connect(self._typed)
        self.form.edited.connect(self._edited)
        for typed_in in (self.editor, self.form):
            typed_in.edited.connect(controller.mark_probe_made)
        self.editor.pointed.connect(self._pointed)
        self.footer.struck_changed.connect(self._mark)
        self.evidence.term_chosen.connect(self._term_chosen)
        self.evidence.running.plot.word_chosen.connect(self._word_chosen)
        self.evidence.arithmetic.table.details = self._term_details
        controller.probe_loaded.connect(self._load_probe)
        self.follow(controller.choices_changed)
        self._load_probe()

    def _lay_out(self) -> None:
        samples = menu_button(
            "Samples", self._sources.fill, "Loads a sample email, or a text from the dataset."
        )
        open_file = button(
            "Open…",
            self._sources.ask_for_file,
            "Loads an .eml or a text file. You can also drop or paste one.",
        )
        clear = button("Clear", self._clear, "Empties every field.")
        clear.setObjectName("clear")
        teach = teach_button(self.controller, lambda: _measured(self._source()))
        self._open_file = open_file
        self._more = More("message", "Opening a file, striking out words, and other views of the evidence.")
        for signal in (self._more.changed, self.evidence.switch.chosen, self.footer.strike.toggled):
            signal.connect(self.arrange)
        tools = row(samples, open_file, clear, teach, self.editor.known, None, self._more, spacing=6)
        self._fields, self._beside = scrolling(column(self.form, None)), QWidget()
        self._beside.setLayout(column(self.form.search, self._fields, self.form.problem, spacing=6))
        left = Card(
            "", tools, self.get_encoder, self._beside, (self.editor, 1), self.footer, self.nearest, spacing=6
        )
        self._results = QWidget()
        self._results.setLayout(column(self.verdict, (self.evidence, 1), spacing=8))
        self.aside.setLayout(column())
        self.setLayout(row((left, 11), (self._results, 9), spacing=GAP))

    @property
    def _mail(self) -> bool:
        dataset = self.controller.dataset
        return self.editor.mail if dataset is None else dataset.layout.mail

    def _source(self) -> Draft | Texts:
        if self._bag is not None:
            return self._bag
        cells = self.form.table.blank(1) if self.form.row is None else self.form.row
        return self.editor.message(), self._mail, self.editor.known.isChecked(), cells

    def refresh(self) -> None:
        self.editor.set_mail(self._mail)
        self.editor.known.setVisible(self._mail and "cues" in self.controller.recipe.features)
        self._offer_form()
        if self._untouched:
            self._offer_sample()
        frame = self.controller.frame
        if frame and (self.form.faults or not same_columns(self.form.table, frame.setup.dataset.items.table)):
            frame = None
        read = partial(_read, self._source(), frame, self._usage, self.controller.probe)
        self._worker.ask(read, self._show, patient=True)

    def finish_typing(self) -> None:
        """Make the typed message the controller's probe now, without waiting for the worker to read it."""
        if self._worker.busy:
            self.controller.set_probe(_measured(self._source()))

    def _offer_form(self) -> None:
        """Update the form for the columns beside the text, and show it only if the recipe reads them."""
        dataset, form = self.controller.dataset, self.form
        if dataset is not None and dataset.items.table is not form.table:
            before = form.row
            form.offer(dataset.items.table)
            self._load_cells(before)
        shown = self.controller.recipe.reads_columns and bool(form.table.columns)
        self._beside.setVisible(shown)
        if shown:
            form.follow_recipe()
            form.show_problems()
            self._fields.setFixedHeight(form.height_of(_FORM_LINES))
        elif form.faults:
            form.load(form.row)

    def _load_cells(self, cells: Table | None) -> None:
        self.form.load(cells if same_columns(cells, self.form.table) else None)

    def _offer_sample(self) -> None:
        dataset, rows = self.controller.dataset, self._sources.examples()
        if dataset is None and not self.controller.recipe.data:
            return
        self._untouched = False
        if self._mail:
            self.editor.load(sample_emails()[0].message)
        elif dataset is not None and len(rows) and isinstance(dataset.items, Texts):
            self.editor.load(dataset.items.messages[rows[0]] or Message(""))
            self._load_cells(dataset.items.table.take(rows[:1]))

    def _load(self, message: Message) -> None:
        self.editor.load(message)
        self._worker.cancel()
        self._typed()

    def _clear(self) -> None:
        self.form.load(None)
        self._load(Message(""))
        self.editor.body.setFocus()

    def _load_probe(self) -> None:
        if isinstance(item := self.controller.probe, Texts):
            self.editor.set_mail(self._mail)
            self.editor.load(item.messages[0], vouched(item))
            self._offer_form()
            self._load_cells(item.table)
            self._worker.cancel()
            self._edited(None if item.messages[0] else item)

    def _typed(self) -> None:
        """Handle an edit of the text, dropping any hidden cells, which belonged to the text as it was."""
        if self._beside.isHidden() and self.form.row is not None:
            self.form.load(None)
        self._edited()

    def _edited(self, bag: Texts | None = None) -> None:
        self._untouched, self._bag, self._selected = False, bag, None
        self.invalidate()

    def _show(self, result: Result) -> None:
        item, read, nearest, lacks_encoder = result
        before = self.reading
        self.reading, self._usage = read or (None, self._usage)
        reading = self.reading
        if item is not self.controller.probe:
            self.controller.set_probe(item)
        if not (before and reading and before.explanation.terms.names == reading.explanation.terms.names):
            self._selected = None
        waiting = (
            "Add some labelled texts, or use Teach as." if self.controller.dataset is not None else "Loading…"
        )
        waiting = "This text cannot be read without the encoder." if lacks_encoder else waiting
        self.get_encoder.offer("This model needs the “meaning” encoder to read new texts." * lacks_encoder)
        self.nearest.show_texts(nearest, read[1].setup.dataset if read else None)
        hint = "Correct the form." if self.form.faults else "Type a message." if item is None else waiting
        self.verdict.show_explanation(reading.explanation if reading else None, hint)
        self.evidence.show_reading((read[0], read[1].setup) if read else None, hint)
        self.footer.show_reading(reading, can_flip=not lacks_encoder)
        self.arrange()
        self._select(self._selected)

    def _mark(self) -> None:
        reading, legend = self.reading, self.controller.legend
        self.editor.mark(TextMarks(reading, legend, self._selected, self.footer.struck) if reading else None)

    def _select(self, term: int | None, position: int | None = None) -> None:
        self._selected = term
        self.evidence.select(term, position)
        self._mark()

    def _pointed(self, field: str, offset: int) -> None:
        if reading := self.reading:
            position = reading.word_at(field, offset)
            terms = [
                *(() if position is None else reading.terms_of(position)),
                *reading.cues_at(field, offset),
            ]
            self._select(next(iter(terms), None), position)

    def _word_chosen(self, position: int) -> None:
        if self.reading:
            span = self.reading.spans[position]
            self._pointed(span.field, span.start)
            if self.reading.has_text:
                self.editor.reveal(span)

    def _term_chosen(self, term: int) -> None:
        self._select(term if term >= 0 else None)
        if self.reading and term >= 0 and (places := self.reading.places(term)):
            self.editor.reveal(places[0])

    def _details(self, field: str, offset: int) -> str:
        if not (self.reading and self._usage):
            return ""
        position = self.reading.word_at(field, offset)
        word = [] if position is None else [word_details(self.reading, position, self._usage)]
        return "\n\n".join([*word, *map(self._term_details, self.reading.cues_at(field, offset))])

    def _term_details(self, term: int) -> str:
        return term_details(self.reading, term, self._usage) if self.reading and self._usage else ""

    def arrange(self) -> None:
        """Fit the page to its room. When cramped, hide the evidence and move the verdict below the step."""
        holder = self.aside if self.cramped else self._results
        if self.verdict.parent() in (self.aside, self._results) and not holder.isAncestorOf(self.verdict):
            cast(QBoxLayout, holder.layout()).insertWidget(0, self.verdict)
        self._results.setHidden(self.cramped)
        self.show_aside(self.cramped)
        self.verdict.fit(0 if self.cramped else self.room.height())
        switch, strike, tuck = self.evidence.switch, self.footer.strike, self._more.tuck
        tuck(self._open_file)
        tuck(switch, changed=switch.current() != switch.offered()[0])
        tuck(strike, offered=bool(self.reading and self.reading.additive), changed=strike.isChecked())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accept a dragged .eml file. Other files are left to the window, which opens them as datasets."""
        event.setAccepted(any(url.toLocalFile().lower().endswith(".eml") for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setAccepted(self._sources.takes(event.mimeData()))
