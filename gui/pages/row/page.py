"""A form for one row, with its verdict and arithmetic. Few columns leave room for a picture."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QBoxLayout, QWidget

from core.data.items import Table
from core.data.split import Part
from core.models.explanation import Explanation
from core.training.frame import Frame
from core.views.boundary.plane import open_rows, same_columns
from core.views.contributions import has_average
from core.views.reasons import against_average
from gui.base import theme
from gui.pages.row.picture import PictureCard
from gui.state.controller import Controller
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.controls import Option, Segments, button, saved_as
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, column, row, scrolling
from gui.widgets.page import Page
from gui.widgets.row_form import RowForm
from gui.widgets.teach import teach_button
from gui.widgets.verdict import VerdictCard
from gui.widgets.working import WorkingCard

_HOW = "Leave a field empty to leave that column unobserved."
_AVERAGE = "Shows how far each value moves this row from the average training row, in percentage points."
_USUAL = "A typical row: the training part’s medians and commonest categories."
_FEW = 4  # columns
_TERMS = {
    "arithmetic": Option("Arithmetic", "Each feature’s contribution to the score."),
    "working": Option("Working", "Every step of the prediction, written out."),
}


def _move(card: QWidget, column: QBoxLayout, place: int, stretch: int) -> None:
    """Put a card into another of the page's columns, unless it is away filling the window."""
    if card.parent() is column.parentWidget() and column.indexOf(card) < 0:
        column.insertWidget(place, card, stretch)


def _explained(frame: Frame, item: Table, as_reasons: bool) -> tuple[Explanation, Explanation]:
    """Explain a row twice: as it is to be listed (against the average if asked), and by the model's terms."""
    own = frame.classifier.explain(item)
    return against_average(frame.classifier, item) if as_reasons else own, own


class RowPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.form = RowForm(controller)
        self.form.edited.connect(self._edited)
        self.form.edited.connect(controller.mark_probe_made)
        self._sampled, self._random, self._explaining = False, np.random.default_rng(0), self.worker()
        self._example = button(
            "Example", self._load_example, "Fills the form from a validation or training row."
        )
        clear = button("Clear", partial(self._load, None), "Leaves every column unobserved.")
        clear.setObjectName("clear")
        self.remark = label(_HOW, "muted", wrap=True)
        teach = teach_button(controller, lambda: self.form.row)
        tools = row(self._example, clear, self.form.search, None, teach, spacing=5)
        self._fields = scrolling(column(self.form, None))
        self._entry = Card("", tools, (self._fields, 1), self.form.problem, self.remark)
        self.picture, self.working = PictureCard(controller, self), WorkingCard(controller)
        self._few = False
        self.verdict = VerdictCard(controller.legend, most_bars=4)
        self.verdict.body.addStretch()
        self.arithmetic = ArithmeticCard(controller)
        self.average = button("Against average", self.invalidate, _AVERAGE, "flat")
        self.average.setCheckable(True)
        saved_as(self.average, "try.against-typical")
        tip = "Opens the working in a window, to copy as Markdown or LaTeX."
        self.working.card.header.addWidget(button("In full…", self.arithmetic.in_full.click, tip, "flat"))
        self.terms = Segments(_TERMS, "pill")
        saved_as(self.terms, "try.terms")
        self.terms.select("working" if controller.recipe.textbook or controller.stops.all else "arithmetic")
        self.terms.chosen.connect(self.arrange)
        self.average.clicked.connect(self.terms.buttons["arithmetic"].click)  # a stop may set it unseen
        self._left, self._middle = column((self._entry, 1), spacing=GAP), column()
        self._right = column(row(self.terms, None, self.average), (self.arithmetic, 1), (self.working, 1))
        self._left.addWidget(self.picture, 1000)
        self._right.insertWidget(0, self.verdict)
        self._whole = row((self._left, 2), self._middle, (self._right, 3), spacing=GAP)
        self.setLayout(self._whole)
        self.follow(controller.choices_changed, controller.probe_changed)

    def refresh(self) -> None:
        dataset, probe, frame = self.controller.dataset, self.controller.probe, self.controller.frame
        form = self.form
        if dataset is not None and isinstance(dataset.items, Table) and dataset.items is not form.table:
            form.offer(dataset.items)
            self._example.setVisible(len(dataset) > 0)
            if probe is None and not self._sampled and len(dataset):
                self._load_typical()
                return
        row_ = probe if isinstance(probe, Table) and same_columns(probe, form.table) else None
        if row_ is not form.row:
            form.load(row_)
            self.remark.setText(_HOW)
        form.follow_recipe()
        form.show_problems()
        self._few = (
            dataset is not None and 0 < len(form.table.columns) <= _FEW and len(dataset.classes) <= _FEW + 2
        )
        if frame and row_ is not None and not form.faults and same_columns(row_, frame.setup.dataset.items):
            work = partial(_explained, frame, row_, self.average.isChecked())
            self._explaining.ask(work, partial(self._show, frame, row_), patient=True)
        else:
            self._explaining.cancel()
            self._show(frame, None, None)

    def arrange(self) -> None:
        """Fit the cards to the page's room. A table with few columns also gets a picture."""
        working = self._few and self.terms.current() == "working"
        table = not (working or self.cramped)  # beside the step, its columns would not fit
        wide = self._few and (self.room.width() >= theme.pixels(800) or not (working or table))
        _move(self.picture, self._middle if wide else self._left, -1, 1000)
        is_short = self.room.height() < theme.pixels(400) and self.room.width() >= theme.pixels(800)
        beside = is_short and not wide  # the verdict above the arithmetic would make the page scroll
        _move(
            self.verdict,
            self._left if wide else self._middle if beside else self._right,
            -1 if wide else 0,
            0,
        )
        for place, stretch in enumerate((7, 6, 9 * (working or table)) if wide or beside else (3, 0, 4)):
            self._whole.setStretch(place, stretch)
        fields = self.form.sizeHint().height()
        picture_below = self._few and not wide and self.room.height() >= fields + theme.pixels(240)
        self.picture.setVisible(wide or picture_below)
        self._fields.setMinimumHeight(fields if picture_below else 0)
        frame = self.controller.frame
        self.terms.setVisible(self._few and (working or table))
        self.working.setVisible(working)
        self.arithmetic.setVisible(table)
        self.average.setVisible(bool(table and frame and has_average(frame.classifier)))
        self.remark.setHidden(
            self._few and self.room.height() < theme.pixels(480) and self.remark.text() in (_HOW, _USUAL)
        )
        self.verdict.fit(self.room.height())

    def _show(
        self, frame: Frame | None, item: Table | None, found: tuple[Explanation, Explanation] | None
    ) -> None:
        explanation, own = found or (None, None)
        self.working.show_item(frame, item)
        self.picture.show_row(frame if self._few else None, item, own)
        self.verdict.show_explanation(explanation, "Fill in the form" if frame else "No model yet")
        self.arrange()
        self.arithmetic.show_explanation(
            explanation, hint="Each column’s part in the verdict will be listed here."
        )
        neighbours = explanation.terms.examples if explanation else None
        self.arithmetic.table.details = None
        if frame and neighbours is not None and len(frame.setup.example_rows):
            rows, items = frame.setup.example_rows[neighbours], frame.setup.dataset.items
            self.arithmetic.table.details = lambda term: items.summary(rows[term])

    def _edited(self) -> None:
        self.remark.setText(_HOW)
        self.controller.set_probe(self.form.row)

    def _load(self, item: Table | None) -> None:
        self._sampled = True
        self.form.load(item)
        self._edited()

    def _load_typical(self) -> None:
        """Fill the form with a typical training row, which also centres the Boundary page's slice."""
        if self.controller.split:
            rows = self.controller.split.rows(Part.TRAIN)
            self._load(self.form.table.take(rows[:: 1 + len(rows) // 2000]).typical())
            self.remark.setText(_USUAL)

    def _load_example(self) -> None:
        dataset, split = self.controller.dataset, self.controller.split
        if dataset is None or not split:
            return
        held_out = split.rows(Part.VALIDATION)
        if len(rows := held_out if len(held_out) else open_rows(split)):
            chosen = self._random.choice(rows, 1)
            self.controller.mark_opened(dataset, int(chosen[0]))
            self._load(self.form.table.take(chosen))
            part = "validation" if len(held_out) else "training"
            self.remark.setText(
                f"A {part} row whose class is “{dataset.classes[dataset.labels[chosen[0]]]}”."
            )
