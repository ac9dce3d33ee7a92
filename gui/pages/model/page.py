"""Offers the views that suit the model and the data, and keeps the chosen one at the playhead."""

from functools import partial
from typing import Any

from core.training.frame import Frame
from core.views.parameters import by_hand
from core.views.parameters.size import summary
from gui.pages.model.bells import BellsView
from gui.pages.model.by_hand import HandView
from gui.pages.model.network import NetworkView
from gui.pages.model.pictures import PicturesView
from gui.pages.model.plain import MemoryView, SharesView, TraceView
from gui.pages.model.samples import SamplesView
from gui.pages.model.tables import TablesView
from gui.pages.model.tree import TreeView
from gui.pages.model.view import View
from gui.pages.model.weights import WeightsView, WordsView
from gui.state.controller import Controller
from gui.widgets.controls import Segments
from gui.widgets.labels import label
from gui.widgets.layout import Card, column, row, stack
from gui.widgets.page import Page

VIEWS: tuple[type[View], ...] = (
    PicturesView, WordsView, BellsView, TablesView, NetworkView, TreeView, WeightsView, TraceView, MemoryView,
    SharesView, SamplesView, HandView,
)  # fmt: skip


class ModelPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.switch = Segments({kind.title: kind.tip for kind in VIEWS})
        self.summary, self.hint = label(role="muted", wrap=True), label(role="empty")
        self.views: dict[str, View] = {}
        """Each is made when it is first shown."""
        self._chosen, self._lane = "", self.lane()
        self._stack = stack(Card("", self.hint))
        self.setLayout(column(row(self.switch, (self.summary, 1), spacing=14), (self._stack, 1)))
        self.switch.chosen.connect(self._choose)
        self.follow(controller.probe_changed, controller.choices_changed)

    def _choose(self, title: str) -> None:
        self._chosen = title
        self.invalidate()

    def refresh(self) -> None:
        frame = self.controller.frame
        editable = by_hand.settable(self.controller.recipe.model) and not self.controller.exported
        offered = [k for k in VIEWS if (editable if k is HandView else frame is not None and k.suits(frame))]
        self.switch.offer([each.title for each in offered])
        kind = next((k for k in offered if k.title == self._chosen), offered[0] if frame else None)
        self.switch.select(
            (kind or VIEWS[0]).title
        )  # with no model the first is hidden, so none seems chosen
        if frame and kind:
            view = self._view(kind)
            work = view.work(frame)
            self._lane.ask(
                lambda: (work(), _about(frame)),
                partial(self._present, view, frame),
                self._fail,
                patient=True,
            )
        else:
            self._without_model(kind is HandView, editable)

    def _without_model(self, editing: bool, editable: bool) -> None:
        self._lane.cancel()
        self.summary.setText("")
        more = ", or choose Set by hand" if editable else ""
        waiting = self.controller.dataset is None or self.controller.player.stale
        self.hint.setText(
            "Training…" if waiting else f"There is no model yet. Add items on the Data page{more}."
        )
        if editing and isinstance(view := self._view(HandView), HandView):
            view.present(None, [])
            self._stack.setCurrentWidget(view)
        else:
            self._stack.setCurrentIndex(0)

    def _view(self, kind: type[View]) -> View:
        if kind.title not in self.views:
            view = self.views[kind.title] = kind(self.controller)
            view.changed.connect(self.invalidate)
            self._stack.addWidget(view)
        return self.views[kind.title]

    def _present(self, view: View, frame: Frame, outcome: tuple[Any, str]) -> None:
        view.present(frame, outcome[0])
        self._stack.setCurrentWidget(view)
        self.summary.setText(outcome[1])

    def _fail(self, error: Exception) -> None:
        self.hint.setText("This view could not be drawn.")
        self.summary.setText("")
        self._stack.setCurrentIndex(0)
        self.controller.complain(error)


def _about(frame: Frame) -> str:
    extractor = frame.classifier.extractor
    size = summary(frame.model, extractor.schema, len(frame.classifier.classes))
    return f"{size} {extractor.narrowing}".strip()
