"""Keeps the plane, its regions and its probe in step with the playhead."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent

from core.boundary.painting import tidy
from core.boundary.plane import ColumnPlane, Scatter, number_columns, on_columns, same_columns
from core.boundary.probe import Reading, read
from core.boundary.scene import Scene, scene
from core.data.items import Items, Table
from core.frame import Frame
from core.frozen import Array, replace
from gui import theme
from gui.controller import Controller
from gui.page import Page
from gui.pages.boundary.decision import Decision
from gui.pages.boundary.hover import HoverCard
from gui.pages.boundary.slices import Request, Slice
from gui.pages.boundary.toolbar import Toolbar
from gui.pages.boundary.tools import REACH, Brush
from gui.pages.boundary.view import NOWHERE, PlaneView
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.basics import GAP, Card, Elided, button, column, label, row, side_width
from gui.widgets.pacing import Pacer
from gui.widgets.verdict import VerdictCard

_QUICK, _THOROUGH = 0.05, 4.0
"""Seconds for a scene: while things move, and once they rest."""
_SNAP = 8  # pixels
_PLACED, _FOLLOWING = "Verdict at the probe", "Verdict on this step’s example"


class BoundaryPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view, self.toolbar = PlaneView(controller.legend), Toolbar(controller)
        self.caption, self.key = label(role="muted", wrap=True), Elided(role="muted")
        self._narrow = button("Train on these two", self._train_on_axes, "Leaves out every other column.")
        self.verdict = VerdictCard(controller.legend, most_bars=0, key="probe-verdict")
        self.arithmetic, self.decision = (
            ArithmeticCard(controller, conclusion=False),
            Decision(controller.legend),
        )
        self._brush, self._hover = Brush(controller, self.view), HoverCard(self.view)
        plane = Card(
            "", self.toolbar, (self.view, 1), self.key, row((self.caption, 1), self._narrow), spacing=5
        )
        plane.body.setContentsMargins(14, 12, 14, 8)
        self.verdict.body.addWidget(self.decision, 1)
        side = self._side = column(self.verdict, (self.arithmetic, 3), spacing=GAP)
        self.setLayout(row((plane, 1), side, spacing=GAP))
        self.decision.hide()

        self._slicing, self._drawing, self._polishing, self._probing = (self.lane() for _ in range(4))
        self._request: Request | None = None
        self._slice: Slice | None = None
        self._subject: object = None
        self._placed: object = None
        self._spot: Array | int | None = None
        """The probe on the principal plane: a point, or the row of an item."""
        self._pacer = Pacer(controller.player, self._read_probe, self)
        self.follow(controller.work_changed, controller.probe_changed, self.toolbar.changed)
        theme.events().changed.connect(self.view.redraw)
        self.toolbar.fit.clicked.connect(self.view.fit)
        self.view.window_changed.connect(self._draw)
        self.view.hovered.connect(self._show_hovered)
        self.view.opened.connect(self._open_item)
        for signal in (self.view.pressed, self.view.dragged, self.view.nudged):
            signal.connect(self._move_probe)

    def refresh(self) -> None:
        frame = self.controller.frame
        self._follow_data()
        axes = self.toolbar.axes
        if not frame or (axes and not set(axes) <= set(number_columns(frame.setup.dataset))):
            self._blank()
            return
        request = Request(frame.setup, axes, self.controller.probe, self.toolbar.groups.isChecked())
        if not (self._request and request.matches(self._request)):
            self._request = request
            self._slicing.ask(partial(Slice.of, request), self._sliced, patient=bool(axes))
        self._draw()
        self._pacer.ask()

    def _follow_data(self) -> None:
        """Points on two columns come straight from the dataset, so that they keep up with a drag."""
        controller, dataset, split = self.controller, self.controller.dataset, self.controller.split
        brush, toolbar = self._brush, self.toolbar
        state = (
            dataset,
            split,
            controller.recipe,
            theme.tokens,
            toolbar.axes,
            toolbar.class_name,
            toolbar.tools.current(),
        )
        if dataset is None or not split or state == self._placed:
            return
        self._placed = state
        toolbar.show_dataset(dataset)
        brush.tool, brush.class_name, brush.axes = (
            toolbar.tools.current(),
            toolbar.class_name,
            toolbar.axes or ("", ""),
        )
        self.view.reach = REACH.get(brush.tool, 0)
        self.view.titles = toolbar.axes or ("first component", "second component")
        empty = not len(dataset) and not controller.exported and dataset.noun == "point"
        self.view.message = (
            "Click here with Add or Spray. The menu beside them picks the class." if empty else ""
        )
        self._hover.hide()
        if toolbar.axes and not toolbar.groups.isChecked():
            self._show_scatter(on_columns(dataset, split, toolbar.axes))

    def _show_scatter(self, scatter: Scatter, groups: Array | None = None) -> None:
        recipe, axes = self.controller.recipe, self.toolbar.axes
        shape = [recipe.settings.get(setting.name) for setting in recipe.data_settings()]
        subject = (recipe.data, shape, recipe.seed, axes or (recipe.features, recipe.columns))
        self.view.show_scatter(scatter, groups)
        if subject != self._subject:
            self._subject, self._spot = subject, None
            self.view.show_scene(None)
            self.view.fit()

    def _blank(self) -> None:
        for lane in (self._slicing, self._drawing, self._polishing, self._probing):
            lane.cancel()
        self._request = self._slice = None
        self.view.show_scene(None)
        if self.controller.dataset is None or not self.toolbar.axes:
            self._placed = None
            self.view.show_scatter(None)
        self._show_reading(NOWHERE, "Verdict", None, None)
        self._describe()

    def _sliced(self, made: Slice) -> None:
        if made.request.axes == self.toolbar.axes:
            self._slice = made
            current = made.request.setup.dataset is self.controller.dataset
            if current and (made.groups or self.view.groups is not None or not made.request.axes):
                self._show_scatter(made.scatter, made.groups.members if made.groups else None)
            self._draw()
            self._read_probe()

    def _ready(self) -> tuple[Frame, Slice] | None:
        frame, made = self.controller.frame, self._slice
        fits = frame and made and made.request.setup is frame.setup and made.request.axes == self.toolbar.axes
        return (frame, made) if frame and made and fits else None

    def _draw(self) -> None:
        if ready := self._ready():
            frame, made = ready
            self._polishing.cancel()
            work = partial(scene, frame, made.plane, self.view.shown, _QUICK, self.view.scene)
            self._drawing.ask(work, self._drawn, patient=True)

    def _drawn(self, drawn: Scene) -> None:
        self._show_scene(drawn)
        if drawn.regions.rough and not self._drawing.busy:
            work = partial(scene, drawn.frame, drawn.plane, drawn.regions.window, _THOROUGH)
            self._polishing.ask(work, self._show_scene)

    def _show_scene(self, drawn: Scene) -> None:
        if getattr(drawn.plane, "axes", None) == self.toolbar.axes:
            scatter, rows = self.view.scatter, drawn.frame.rows
            current = drawn.frame.setup.dataset is self.controller.dataset
            self.view.current = scatter.of_rows(rows) if scatter and current and rows is not None else NOWHERE
            self.view.show_scene(drawn)
            self._describe()

    def _describe(self) -> None:
        drawn, made = self.view.scene, self._slice
        parts = ["filled: train", "hollow: validation"]
        if drawn and self.view.groups is None:
            parts += ["ring: this step"] * bool(len(self.view.current))
            parts += ["dashed: before it"] * (drawn.ghost is not None)
            parts += ["thin line: unaveraged"] * (drawn.raw is not None)
            parts += ["ellipses: 1σ and 2σ"] * bool(drawn.ellipses)
        if made and made.scatter.hidden:
            parts.append(f"{made.scatter.hidden:,} not shown")
        self.key.setText(" · ".join(parts))
        self.caption.setText(made.caption if made else "")
        self.caption.setVisible(bool(self.caption.text()))
        self._narrow.setVisible(bool(made and made.others and not self.controller.exported))

    def _train_on_axes(self) -> None:
        if axes := self.toolbar.axes:
            self.controller.set_recipe(replace(self.controller.recipe, columns=axes), "Train on two columns")

    def _item_at(self, pixel: Array | None) -> int | None:
        """Its position in the scatter."""
        near = self.view.near(pixel, _SNAP) if pixel is not None and self._ready() else NOWHERE
        return int(near[0]) if len(near) and not self.controller.player.stale else None

    def _show_hovered(self, pixel: Array | None) -> None:
        place, scatter, dataset = self._item_at(pixel), self.view.scatter, self.controller.dataset
        if place is None or pixel is None or not scatter or dataset is None or self._brush.tool != "Probe":
            self._hover.hide()
        else:
            at = QPoint(*pixel.astype(int).tolist())
            self._hover.show_item(dataset, scatter.rows[place], scatter.validation[place], at)

    def _open_item(self, pixel: Array) -> None:
        place, scatter, dataset = self._item_at(pixel), self.view.scatter, self.controller.dataset
        if place is not None and scatter and dataset is not None and self._brush.tool == "Probe":
            self.controller.try_item(dataset.items.take(scatter.rows[[place]]))

    def _move_probe(self, pixel: Array) -> None:
        ready, window = self._ready(), self.view.shown
        if not ready or self._brush.tool != "Probe":
            return
        self._hover.hide()
        point, plane = tidy(window.to_plane(pixel), (window.across, window.down)), ready[1].plane
        if isinstance(plane, ColumnPlane):
            self.controller.set_probe(plane.items(point[None]))
            self.controller.probe_loaded.emit()
        else:
            place = self._item_at(pixel)
            self._spot = point if place is None else int(ready[1].scatter.rows[place])
            self._read_probe()

    def _read_probe(self) -> None:
        """Until it is placed, the probe follows the example of each step."""
        if not (ready := self._ready()):
            return
        (frame, made), spot, probe = ready, self._spot, self.controller.probe
        classifier, items = frame.classifier, frame.setup.dataset.items
        item: Items | None
        if made.request.axes and isinstance(probe, Table) and same_columns(probe, items):
            title, at = _PLACED, np.array([[probe[axis].values[0] for axis in made.request.axes]])
            item = probe
        elif isinstance(spot, np.ndarray) or not len(made.scatter.rows):
            title, at = _PLACED, np.zeros((1, 2)) if not isinstance(spot, np.ndarray) else spot[None]
            item = made.plane.items(at) if isinstance(made.plane, ColumnPlane) else None
        else:
            stepped = spot is None and frame.rows is not None and len(frame.rows) == 1
            chosen = made.scatter.rows[:1] if spot is None or spot >= len(items) else np.array([spot])
            rows = frame.rows if stepped and frame.rows is not None else chosen
            title = _FOLLOWING if stepped else _PLACED
            at = made.scatter.of_rows(rows)
            item = items.take(rows)

        def work() -> Reading:
            return read(
                frame, made.plane.features(classifier, at) if item is None else classifier.features(item)
            )

        self._probing.ask(work, partial(self._show_reading, at, title, item), patient=True)

    def _show_reading(self, at: Array, title: str, item: Items | None, reading: Reading | None) -> None:
        """Between the items of a principal plane there are features, but no item."""
        self.arithmetic.item = lambda: item
        explanation, scatter = reading.explanation if reading else None, self.view.scatter
        self.view.probe = at[np.isfinite(at).all(axis=1)]
        self.view.neighbours = scatter.of_rows(reading.neighbours) if reading and scatter else NOWHERE
        self.view.following = title == _FOLLOWING
        self.view.update()
        self.verdict.heading.setText(title.upper())
        self.verdict.show_explanation(explanation, "No model yet")
        self.arithmetic.show_explanation(
            explanation, noun="word" if self.controller.kind == "text" else "feature"
        )
        self.decision.show_reading(reading)
        self._side.setStretch(0, 0 if self.decision.isHidden() else 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for card in (self.verdict, self.arithmetic):
            card.setFixedWidth(side_width(self.width()))
