"""A form for one row, with its verdict and arithmetic. Few columns leave room for a picture."""

from functools import partial

import numpy as np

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
from gui.widgets.controls import button, saved_as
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


def _explained(frame: Frame, item: Table, as_reasons: bool) -> tuple[Explanation, Explanation]:
    """Gives the reasons to list, and the model's own terms."""
    own = frame.classifier.explain(item)
    return against_average(frame.classifier, item) if as_reasons else own, own


class RowPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.form = RowForm(controller)
        self.form.edited.connect(self._edited)
        self.form.edited.connect(controller.mark_probe_made)
        self._sampled, self._random, self._explaining = False, np.random.default_rng(0), self.lane()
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
        self.arithmetic = ArithmeticCard(controller)
        self.average = button("Against average", self.invalidate, _AVERAGE, "flat")
        self.average.setCheckable(True)
        saved_as(self.average, "try.against-typical")
        self.arithmetic.header.insertWidget(1, self.average)
        self._left = column((self._entry, 1), (self.picture, 1000), spacing=GAP)
        self._middle = column(self.verdict, (self.arithmetic, 1), spacing=GAP)
        self._whole = row((self._left, 2), (self._middle, 3), (self.working, 4), spacing=GAP)
        self.setLayout(self._whole)
        self.follow(controller.choices_changed, controller.probe_changed)

    def refresh(self) -> None:
        dataset, probe, frame = self.controller.dataset, self.controller.probe, self.controller.frame
        form = self.form
        if dataset is not None and isinstance(dataset.items, Table) and dataset.items is not form.table:
            form.offer(dataset.items)
            self._example.setEnabled(len(dataset) > 0)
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
        self.average.setVisible(bool(frame and has_average(frame.classifier)))
        if frame and row_ is not None and not form.faults and same_columns(row_, frame.setup.dataset.items):
            work = partial(_explained, frame, row_, self.average.isChecked())
            self._explaining.ask(work, partial(self._show, frame, row_), patient=True)
        else:
            self._explaining.cancel()
            self._show(frame, None, None)

    def arrange(self) -> None:
        """In a narrow page, the working takes the place of the table of terms."""
        narrow = self._few and self.room.width() < theme.pixels(860)
        holder = self._middle if narrow else self._whole
        if holder.indexOf(self.working) < 0 and self.working.parent() is self:
            (self._whole if narrow else self._middle).removeWidget(self.working)
            holder.addWidget(self.working, 1 if narrow else 4)
        self._whole.setStretch(0, 3 if self._few else 2)
        self._whole.setStretch(1, 4 if narrow else 3)
        self.arithmetic.setHidden(narrow)
        # Beside the working the card is narrow, and its heading needs the whole of the first row.
        place = self.arithmetic.body if self._few else self.arithmetic.header
        if place.indexOf(self.average) < 0:
            place.insertWidget(1, self.average)
        for card in (self.picture, self.working):
            card.setVisible(self._few)
        self._fields.setMinimumHeight(self.form.sizeHint().height() if self._few else 0)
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
        """The first input, which also puts the Boundary page's slice through the middle of the data."""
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
