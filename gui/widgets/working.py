"""The full arithmetic of one prediction, of the latest step, or of whatever else the model writes out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from core.base.worksheet import Section, Worksheet
from core.data.items import Items
from core.presenters.displays import Written
from core.training.frame import Frame
from core.views.working import working
from gui.base import theme
from gui.base.problems import describe
from gui.state.controller import Controller
from gui.widgets.controls import Choice, Option, Segments, button, saved_as
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, column, row, size_dialog
from gui.widgets.page import Page
from gui.widgets.worksheet import SheetText, SheetView

THIS_INPUT, THIS_STEP = "input", "step"
_SUBJECTS = {
    THIS_INPUT: Option("This input", "The prediction for the input."),
    THIS_STEP: Option("This step", "The latest step of training."),
}
_HINTS = {
    THIS_INPUT: "Give an input or pick an item, and every step of its prediction appears here.",
    THIS_STEP: "Press Step, and every number of that step appears here.",
}


def _write_out(
    frame: Frame, subject: str, item: Items | None, notation: str
) -> tuple[dict[str, Option], Worksheet]:
    """Return the subjects that can be written out for a frame, and the worksheet of `subject`."""
    more = {each.title: each for each in frame.presenter.displays() if each.kind is Written}
    sheet: Worksheet = ()
    if subject in more:
        sheet = more[subject].make().sections
    elif subject == THIS_STEP:
        sheet = frame.last_step.worksheet() if frame.last_step else ()
    elif item is not None:
        sheet = working(frame, item, notation)
    return _SUBJECTS | {title: Option(title, each.tip) for title, each in more.items()}, sheet


class WorkingDialog(QDialog):
    """The “arithmetic in full” dialog, which stays open and follows the input and the playhead."""

    def __init__(
        self,
        controller: Controller,
        parent: QWidget,
        item: Callable[[], Items | None],
        subject: str = THIS_INPUT,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("The arithmetic in full")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._item, self._worker = controller, item, controller.worker(self)
        self.notation, self.subject = Segments({}), Segments(_SUBJECTS)
        self.subject.select(subject)
        self.view, self.hint = SheetView(), label(role="empty")
        tools = row(self.subject, None, self.notation, None, *self.view.copiers, button("Close", self.close))
        self.setLayout(column(tools, (Card("", (self.view, 1), (self.hint, 1)), 1), spacing=GAP, margin=GAP))
        size_dialog(self, 980, 560)
        signals = (controller.frame_changed, controller.probe_changed, theme.events().changed)
        for signal in (*signals, self.notation.chosen, self.subject.chosen):
            signal.connect(self.refresh)
        self.finished.connect(lambda: controller.workers.release(self))
        self.refresh()

    def refresh(self) -> None:
        frame, subject = self._controller.frame, self.subject.current()
        notations = frame.presenter.notations if frame and subject == THIS_INPUT else {}
        self.notation.set({key: Option(*each) for key, each in notations.items()})
        if frame:
            work = partial(_write_out, frame, subject, self._item(), self.notation.current())
            self._worker.ask(work, self._present, self._fail, patient=True)
        else:
            self._worker.cancel()
            self._present((_SUBJECTS, ()))

    def _present(self, found: tuple[dict[str, Option], Worksheet]) -> None:
        subjects, sheet = found
        self.subject.set(subjects)
        self._show(sheet, "" if sheet else _HINTS.get(self.subject.current(), ""))

    def _show(self, sheet: Worksheet, hint: str) -> None:
        self.view.set(sheet)
        self.hint.setText(hint)
        self.view.setVisible(not hint)
        self.hint.setVisible(bool(hint))

    def _fail(self, error: Exception) -> None:
        self._show((), describe(error))


def _flowing(frame: Frame, item: Items, notation: str) -> Worksheet:
    """An item's worksheet for a narrow card: wide tables are dropped, and the conventions go last."""
    sheet = working(frame, item, notation)
    notes = Section("Conventions", notes=[note for section in sheet for note in section.notes])
    return [
        *(replace(own, notes=(), header=() if own.lines and own.header[4:] else own.header) for own in sheet),
        notes,
    ]


_NOTHING: tuple[Frame | None, Items | None] = None, None


class WorkingCard(Page):
    """A card with the full arithmetic of one prediction, for an input with few features."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.text, self.notation = SheetText("The working in full"), Choice("Notation", characters=7)
        saved_as(self.notation, "try.notation")
        self._worker, self._shown = self.worker(), _NOTHING
        self.card = Card("The working", (self.text, 1), spacing=4)
        self.card.header.addWidget(self.notation)
        self.setLayout(row(self.card))
        self.follow(self.notation.chosen)
        controller.frame_changed.disconnect(self.invalidate)  # it follows what its page shows

    def show_item(self, frame: Frame | None, item: Items | None) -> None:
        self._shown = frame, item
        self.invalidate()

    def refresh(self) -> None:
        frame, item = self._shown
        notations = frame.presenter.notations if frame else {}
        self.notation.offer([(key, title) for key, (title, _) in notations.items()])
        self.notation.setVisible(bool(self.notation.count()))
        if frame and item is not None:
            self._worker.ask(
                partial(_flowing, frame, item, str(self.notation.key() or "")), self.text.set, patient=True
            )
        else:
            self._worker.cancel()
            self.text.set(())
