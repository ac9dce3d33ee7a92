"""Offers the views that suit the model and the data, and keeps the chosen one at the playhead."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from core.models import MODELS
from core.models.abilities import Generative, SettableByHand
from core.models.hand_set import Slots
from core.training.frame import Frame
from gui.base import theme
from gui.pages.model.by_hand import HandView
from gui.pages.model.curves import CurvesView
from gui.pages.model.densities import DensitiesView
from gui.pages.model.examples import ExamplesView
from gui.pages.model.graph import GraphView
from gui.pages.model.network import NetworkView
from gui.pages.model.pictures import PicturesView
from gui.pages.model.plain import MemoryView, WrittenView
from gui.pages.model.samples import SamplesView
from gui.pages.model.tables import ProbabilitiesView
from gui.pages.model.tree import TreesView, TreeView
from gui.pages.model.view import View
from gui.pages.model.weight_space import WeightSpaceView
from gui.pages.model.weights import WeightsView, WordsView
from gui.state.controller import Controller
from gui.widgets.controls import Option, Segments, saved_as
from gui.widgets.labels import Elided, label
from gui.widgets.layout import Card, Stack, column, row
from gui.widgets.page import Page

VIEWS: tuple[type[View], ...] = (
    PicturesView, WordsView, DensitiesView, ProbabilitiesView, GraphView, TreeView, WeightsView,
    WrittenView, MemoryView, TreesView, CurvesView, NetworkView, WeightSpaceView,
)  # fmt: skip


class OfferedView(NamedTuple):
    option: Option
    view: type[View]
    make: Callable[[], Any] = lambda: None


def _offer_of(view: type[View]) -> dict[str, OfferedView]:
    """The offer of a view that needs no display from the model, under the view's key."""
    return {view.key: OfferedView(Option(view.title, view.tip), view)}


def _offers(frame: Frame) -> tuple[dict[str, OfferedView], str]:
    """The model's displays that suit the data, by their views' keys, and a sentence on its size."""
    offers = {
        view.key: OfferedView(
            Option(display.title or view.title, display.tip or view.tip), view, display.make
        )
        for display in frame.presenter.displays()
        for view in VIEWS
        if view.shows is display.kind and view.suits(frame)
    }
    summary = f"{frame.presenter.summary()} {frame.classifier.extractor.narrowing}".strip()
    first = _offer_of(ExamplesView) if ExamplesView.suits(frame) else {}
    return first | offers | _offer_of(SamplesView), summary


class ModelPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.switch = Segments({})
        saved_as(self.switch, "model.view")
        self.summary, self.hint = Elided(role="muted", lines=2), label(role="empty")
        self.views: dict[str, View] = {}
        """The views that have been built so far, by key. Each is built when it is first shown."""
        self._chosen, self._listing, self._worker = "", self.worker(), self.worker()
        self._stack = Stack(Card("", self.hint))
        self._top = row(self.switch, (self.summary, 1), spacing=14)
        self.setLayout(column(self._top, (self._stack, 1)))
        self.switch.chosen.connect(self._choose)
        self.follow(controller.probe_changed, controller.choices_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Put the summary under the switch where it has no room beside it."""
        super().resizeEvent(event)
        narrow, ways = self.width() < theme.pixels(640), QBoxLayout.Direction
        self._top.setDirection(ways.TopToBottom if narrow else ways.LeftToRight)
        self._top.setSpacing(4 if narrow else 14)

    def _choose(self, key: str) -> None:
        self._chosen = key
        self.invalidate()

    def refresh(self) -> None:
        if frame := self.controller.frame:
            self._listing.ask(partial(_offers, frame), partial(self._offer, frame), self._fail, patient=True)
        else:
            self._without_model()

    def _by_hand(self) -> dict[str, OfferedView]:
        editable = (
            issubclass(MODELS[self.controller.recipe.model], SettableByHand) and not self.controller.exported
        )
        return _offer_of(HandView) if editable else {}

    def _offer(self, frame: Frame, found: tuple[dict[str, OfferedView], str]) -> None:
        offers, summary = found[0] | self._by_hand(), found[1]
        self.switch.set({key: offer.option for key, offer in offers.items()})
        key = self._chosen if self._chosen in offers else next(iter(offers))
        self.switch.select(key)
        self.switch.tuck(() if isinstance(frame.model, Generative) else (SamplesView.key,))
        view = self._view(key, offers[key].view)
        present = partial(self._present, view, frame, summary)
        self._worker.ask(view.work(frame, offers[key].make), present, self._fail, patient=True)

    def _without_model(self) -> None:
        self._listing.cancel()
        self._worker.cancel()
        offers = self._by_hand()
        self.switch.set({key: offer.option for key, offer in offers.items()})
        self.switch.select(self._chosen if self._chosen in offers else "")
        self.summary.setText("")
        more = ", or choose Set by hand" if offers else ""
        waiting = self.controller.dataset is None or self.controller.player.stale
        self.hint.setText("Training…" if waiting else f"There is no model yet. Add items to the data{more}.")
        if self._chosen in offers and isinstance(view := self._view(self._chosen, HandView), HandView):
            view.present(None, Slots())
            self._stack.show_view(view)
        else:
            self._stack.setCurrentIndex(0)

    def _view(self, key: str, kind: type[View]) -> View:
        if not isinstance(self.views.get(key), kind):
            view = self.views[key] = kind(self.controller)
            view.changed.connect(self.invalidate)
            self._stack.add(view)
        return self.views[key]

    def _present(self, view: View, frame: Frame, summary: str, result: Any) -> None:
        view.present(frame, result)
        self._stack.show_view(view)
        self.summary.setText(summary)

    def _fail(self, error: Exception) -> None:
        self.hint.setText("This view could not be drawn.")
        self.summary.setText("")
        self._stack.setCurrentIndex(0)
        self.controller.complain(error)
