"""The probe: where it is on the plane, and the verdict and the arithmetic there."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPoint

from core.base.frozen import Array
from core.data.items import Items, Table
from core.editing.painting import tidy
from core.models.scores import ScoreKind
from core.training.frame import Frame
from core.views.boundary.plane import ColumnPlane, on_axes, same_columns
from core.views.boundary.probe import Probed, read
from gui.base import theme
from gui.pages.boundary.hover import HoverCard
from gui.pages.boundary.slices import Slice
from gui.state.controller import Controller
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.controls import button
from gui.widgets.layout import GAP, column
from gui.widgets.pacing import Pacer
from gui.widgets.page import Page
from gui.widgets.plane.decision import DecisionCurve
from gui.widgets.plane.picture import NOWHERE
from gui.widgets.plane.view import PlaneView
from gui.widgets.verdict import VerdictCard

_SNAP = 8  # pixels
_PLACED, _FOLLOWING = "Verdict at the tested point", "Verdict after the step"
Ready = Callable[[], tuple[Frame, Slice] | None]
"""A function that returns the frame and its slice, or None while either is being made."""


class Probe(QObject):
    def __init__(self, controller: Controller, view: PlaneView, ready: Ready, page: Page) -> None:
        super().__init__(page)
        self._controller, self._view, self._ready = controller, view, ready
        self._worker, self._hover, self._active = page.worker(), HoverCard(view), True
        self._page = page
        self.spot: Array | int | None = None
        """Where the probe is on the principal plane: a point, or the row of an item."""
        self.verdict = VerdictCard(controller.legend, most_bars=0, key="probe-verdict")
        self.arithmetic = ArithmeticCard(controller, conclusion=False)
        self.decision = DecisionCurve()
        self._clear = button("Clear", self._clear_probe, "Stops testing this point.", "flat")
        self.verdict.header.addWidget(self._clear)
        self.verdict.body.addWidget(self.decision, 1)
        self.decision.hide()
        self.cards = column(self.verdict, (self.arithmetic, 3), spacing=GAP)
        self.pacer = Pacer(controller.player, self.read, self)
        view.hovered.connect(self._show_hovered)
        view.opened.connect(self._open_item)
        for signal in (view.pressed, view.dragged, view.nudged):
            signal.connect(self._move)

    def take_up(self, active: bool) -> None:
        """Set whether the probe is the current tool. If not, it stays put and shows no hover card."""
        self._active = active
        self._hover.hide()

    @property
    def _placed(self) -> bool:
        return self.spot is not None or isinstance(self._controller.probe, Table)

    def offer_cards(self) -> None:
        """Show the verdict and arithmetic cards if there is room.

        Beside the step, only for a tested point.
        """
        staging, page = self._controller.staging, self._page
        self._clear.setVisible(self._placed)
        has_room = not (staging.beside or staging.concealed or page.hides_run)
        page.show_aside(has_room and (self._placed or not page.beside_step))

    def _clear_probe(self) -> None:
        self.spot = None
        self._controller.set_probe(None)
        self._view.setFocus()

    def blank(self) -> None:
        self._worker.cancel()
        self._show_reading(NOWHERE, "Verdict", None, None)

    def _item_at(self, pixel: Array | None) -> int | None:
        """The index in the scatter of the point under `pixel`, or None."""
        near = self._view.near(pixel, _SNAP) if pixel is not None and self._ready() else NOWHERE
        return int(near[0]) if len(near) and not self._controller.player.stale else None

    def _show_hovered(self, pixel: Array | None) -> None:
        place, scatter, dataset = self._item_at(pixel), self._view.scatter, self._controller.dataset
        if place is None or pixel is None or not scatter or dataset is None or not self._active:
            self._hover.hide()
        else:
            at = QPoint(*pixel.astype(int).tolist())
            self._hover.show_item(dataset, scatter.rows[place], scatter.validation[place], at)

    def _open_item(self, pixel: Array) -> None:
        place, scatter, dataset = self._item_at(pixel), self._view.scatter, self._controller.dataset
        if place is not None and scatter and dataset is not None and self._active:
            self._controller.open_item(dataset, int(scatter.rows[place]))

    def _move(self, pixel: Array) -> None:
        ready, window = self._ready(), self._view.shown
        if not ready or not self._active:
            return
        self._hover.hide()
        point, plane = tidy(window.to_plane(pixel), (window.across, window.down)), ready[1].plane
        if isinstance(plane, ColumnPlane):
            self._controller.set_probe(plane.items(point[None]))
            self._controller.probe_loaded.emit()
        else:
            place = self._item_at(pixel)
            self.spot = point if place is None else int(ready[1].scatter.rows[place])
            self.read()

    def read(self) -> None:
        self.offer_cards()
        if not self._page.wants_aside:
            self.blank()
            return
        if not (ready := self._ready()):
            return
        frame, made = ready
        title, at, item = self._place(frame, made)

        def work() -> Probed:
            classifier = frame.classifier
            x = made.plane.features(classifier, at) if item is None else classifier.features(item)
            return read(frame, x, item)

        self._worker.ask(work, partial(self._show_reading, at, title, item), patient=True)

    def _place(self, frame: Frame, made: Slice) -> tuple[str, Array, Items | None]:
        """The probe's title, point and item. Until the user places it, it follows each step's example."""
        spot, tried, items = self.spot, self._controller.probe, frame.setup.dataset.items
        if made.request.axes and isinstance(tried, Table) and same_columns(tried, items):
            return _PLACED, on_axes(tried, made.request.axes), tried
        if isinstance(spot, np.ndarray) or not len(made.scatter.rows):
            at = spot[None] if isinstance(spot, np.ndarray) else np.zeros((1, 2))
            return _PLACED, at, made.plane.items(at) if isinstance(made.plane, ColumnPlane) else None
        if spot is None and frame.rows is not None and len(frame.rows) == 1:
            return _FOLLOWING, made.scatter.of_rows(frame.rows), items.take(frame.rows)
        rows = made.scatter.rows[:1] if spot is None or spot >= len(items) else np.array([spot])
        return _PLACED, made.scatter.of_rows(rows), items.take(rows)

    def _show_reading(self, at: Array, title: str, item: Items | None, reading: Probed | None) -> None:
        """Show the verdict and arithmetic at a point. `item` is None between items on a principal plane."""
        self.arithmetic.item = lambda: item
        explanation, scatter = reading.explanation if reading else None, self._view.scatter
        self._view.probe = at[np.isfinite(at).all(axis=1)]
        self._view.neighbours = scatter.of_rows(reading.neighbours) if reading and scatter else NOWHERE
        self._view.following = title == _FOLLOWING
        self._view.update()
        self.verdict.heading.setText(title.upper())
        self.verdict.show_explanation(explanation, "No model yet")
        self.arithmetic.show_explanation(
            explanation, noun="word" if self._controller.kind == "text" else "feature"
        )
        # Scores that are shares of votes have no curve from score to decision.
        has_curve = explanation and explanation.kind is not ScoreKind.SHARE and len(explanation.classes) > 1
        has_room = not self._page.beside_step and self._page.room.height() > theme.pixels(200)
        self.decision.setVisible(bool(has_curve and has_room))
        if explanation and has_curve:
            self.decision.show_explanation(explanation, self._controller.legend)
        self.cards.setStretch(0, 0 if self.decision.isHidden() else 2)
