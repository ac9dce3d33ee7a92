"""Keeps the plane and its regions in step with the playhead."""

import time
from functools import partial

from core.base.frozen import Array, replace
from core.models.linear.weights import Linear
from core.training.frame import Frame
from core.views.boundary.other_runs import final_borders
from core.views.boundary.plane import Scatter, number_columns, on_columns
from core.views.boundary.scene import Scene, scene
from gui.base import theme
from gui.pages.boundary.beside import Beside
from gui.pages.boundary.k_means import KMeansCard
from gui.pages.boundary.probe import Probe
from gui.pages.boundary.slices import Request, Slice
from gui.pages.boundary.toolbar import Toolbar
from gui.pages.boundary.tools import REACH, Brush
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.labels import Elided, label
from gui.widgets.layout import GAP, Card, row
from gui.widgets.page import Page
from gui.widgets.plane.key import ClassKey
from gui.widgets.plane.layers import MOST_MARKERS
from gui.widgets.plane.view import PlaneView

_HURRIED, _QUICK, _THOROUGH = 0.006, 0.025, 4.0
"""The time budget of a scene in seconds: during fast play, after a change, and at rest."""
_REST = 60  # milliseconds without a step, after which a rough scene is refined


class BoundaryPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.view, self.toolbar = PlaneView(controller.legend), Toolbar(controller)
        self.caption, self.key = label(role="muted", wrap=True), Elided(role="muted", lines=2)
        self._narrow = button("Train on these two", self._train_on_axes, "Leaves out every other column.")
        self._brush = Brush(controller, self.view)
        self.probe = Probe(controller, self.view, self._ready, self)
        self.beside, self._classes = Beside(controller, self.view, self), ClassKey(controller.legend)
        self.toolbar.other_runs.clicked.connect(self._follow_others)
        self.toolbar.other_runs.clicked.connect(self.invalidate)
        panes = row(*((pane, 1) for pane in self.beside.panes), spacing=0)
        self._show_all = button("Show all", self._fit_view, "Brings all the points back into view.", "more")
        self._show_all.hide()
        self._panes, legend = panes, row(self._classes, (self.key, 1), self._show_all)
        legend.addStrut(self._show_all.sizeHint().height())  # so that the plane stays put when it appears
        plane = Card("", self.toolbar, (panes, 1), legend, row((self.caption, 1), self._narrow), spacing=5)
        plane.body.setContentsMargins(14, 12, 14, 8)
        self.k_means = KMeansCard(controller, self.view, self)
        self.k_means.shown.connect(self._show_groups)
        self.setLayout(row((plane, 1), self.k_means, spacing=GAP))
        self.aside.setLayout(self.probe.cards)

        self._slicing, self._drawing, self._refining = self.worker(), self.worker(), self.worker()
        self._reshuffling, self._reshuffled = self.worker(), object()
        self._request: Request | None = None
        self._slice: Slice | None = None
        self._subject: object = None
        self._asked: object = None
        self._asked_at = 0.0
        self._placed: object = None
        self._ghosted: Frame | None = None
        self._playing = False
        self.follow(controller.choices_changed, controller.probe_changed, self.toolbar.changed)
        self.follow(controller.staging.beside_changed, controller.staging.k_means_changed)
        controller.player.changed.connect(self._follow_figures)
        theme.events().changed.connect(self.view.redraw)
        theme.events().changed.connect(self.beside.picture.redraw)
        self.view.window_changed.connect(lambda: self._show_all.setVisible(self.view.moved))
        self.view.window_changed.connect(self._draw)
        controller.player.changed.connect(self._follow_pause)

    def refresh(self) -> None:
        frame = self.controller.frame
        self._follow_data()
        self._make_room()
        self.toolbar.show_extras()
        axes = self.toolbar.axes
        self.k_means.follow(self.hides_run, tuple(filter(None, axes or ())))
        if (
            not frame
            or self.hides_run
            or (axes and not set(axes) <= {"", *number_columns(frame.setup.dataset)})
        ):
            self._blank()
            return
        request = Request(frame.setup, axes, self.controller.probe)
        if not (self._request and request.matches(self._request)):
            self._request = request
            self._slicing.ask(partial(Slice.of, request), self._sliced, patient=bool(axes))
        self._draw()
        if not (self._drawing.busy or self._slicing.busy or self.controller.player.stale):
            self.probe.pacer.ask()  # otherwise it follows the scene, which matters more

    def _make_room(self) -> None:
        """Lay the page out for k-means or a second model, either of which displaces the probe's cards."""
        if self.hides_run != self.toolbar.groups.isChecked():
            self.hides_run = not self.hides_run
            self.aside_changed.emit()
        two = bool(self.controller.staging.beside)
        self._panes.setStretch(1, two)
        self._panes.setSpacing(8 * two)
        self.probe.offer_cards()
        self.beside.follow()

    def _follow_figures(self) -> None:
        if self.isVisible() and not self.controller.player.playing:
            self.beside.follow()

    def _follow_others(self) -> None:
        drawn = self.view.scene if self.toolbar.other_runs.isChecked() else None
        asked = drawn and (drawn.frame.setup, drawn.plane, drawn.regions.window)
        if asked != self._reshuffled:
            self._reshuffled = asked
            self._reshuffling.cancel()
            self._show_others([])
            if drawn:
                work = partial(final_borders, drawn.frame.setup, drawn.plane, drawn.regions.window)
                self._reshuffling.ask(work, self._show_others)

    def _show_others(self, borders: list[Array]) -> None:
        self.view.others = borders
        self.view.update()
        self._describe()

    def _follow_data(self) -> None:
        """Update the toolbar, tools and points from the dataset itself, so that they keep up with a drag."""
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
            toolbar.more.is_open,
            toolbar.groups.isChecked(),
        )
        if dataset is None or not split or state == self._placed:
            return
        self._placed = state
        toolbar.show_dataset(dataset)
        self._classes.show_classes(dataset.classes)
        brush.tool = toolbar.tools.current()
        brush.class_name = toolbar.class_name
        brush.axes = toolbar.axes or ("", "")
        self.view.reach = REACH.get(brush.tool, 0)
        self.view.titles = toolbar.axes or ("first component", "second component")
        empty = not (len(dataset) or dataset.unlabelled or controller.exported) and dataset.noun == "point"
        self.view.message = "Click here to add points. The menu above picks their class." if empty else ""
        self.probe.take_up(brush.tool == "probe")
        self.k_means.can_drag = brush.tool == "probe"
        if toolbar.axes and not toolbar.groups.isChecked():
            self._show_scatter(on_columns(dataset, split, toolbar.axes))

    def _show_scatter(self, scatter: Scatter, groups: Array | None = None) -> None:
        recipe, axes = self.controller.recipe, self.toolbar.axes
        shape = [recipe.settings.get(setting.name) for setting in recipe.data_settings()]
        subject = (recipe.data, shape, recipe.seed, axes or (recipe.features, recipe.columns))
        self.view.show_scatter(scatter, groups)
        if subject != self._subject:
            self._subject, self.probe.spot = subject, None
            self.view.show_scene(None)
            self.view.fit()

    def _show_groups(self, scatter: Scatter, groups: Array) -> None:
        self._show_scatter(scatter, groups)
        self._describe()

    def _blank(self) -> None:
        for worker in (self._slicing, self._drawing, self._refining):
            worker.cancel()
        self._request = self._slice = None
        self.view.show_scene(None)
        if self.controller.dataset is None or not (self.toolbar.axes or self.k_means.stage):
            self._placed = None
            self.view.show_scatter(None)
            if self.controller.staging.concealed:
                self.view.message = "The plane is hidden until you reveal the exercise’s answer."
        self.probe.blank()
        self.beside.follow()
        self._describe()

    def _sliced(self, made: Slice) -> None:
        if made.request.axes == self.toolbar.axes:
            self._slice = made
            current = made.request.setup.dataset is self.controller.dataset
            if current and not made.request.axes:
                self._show_scatter(made.scatter)
            self._draw()

    def _ready(self) -> tuple[Frame, Slice] | None:
        frame, made = self.controller.frame, self._slice
        fits = frame and made and made.request.setup is frame.setup and made.request.axes == self.toolbar.axes
        return (frame, made) if frame and made and fits else None

    def _draw(self) -> None:
        if ready := self._ready():
            frame, made = ready
            if (asked := (frame, made, self.view.shown)) == self._asked and self.view.scene:
                return
            self._asked, self._playing = asked, self.controller.player.playing
            self._refining.cancel()
            before, self._asked_at = self._asked_at, time.monotonic()
            seconds = _HURRIED if self._playing and self._asked_at - before < 0.1 else _QUICK
            work = partial(scene, frame, made.plane, self.view.shown, seconds, self.view.scene, self._playing)
            self._drawing.ask(work, self._drawn, patient=True)

    def _follow_pause(self) -> None:
        """Redraw when play stops, to add the dashed previous boundary that fast play leaves out."""
        if self._playing and not self.controller.player.playing:
            self._asked, self._playing = None, False
            self.invalidate()

    def _drawn(self, drawn: Scene) -> None:
        self._show_scene(drawn)
        self.probe.pacer.ask()
        if drawn.regions.rough and not self._drawing.busy:
            work = partial(scene, drawn.frame, drawn.plane, drawn.regions.window, _THOROUGH)
            self._refining.ask(work, self._show_scene, delay=_REST * self._playing)

    def _show_scene(self, drawn: Scene) -> None:
        if getattr(drawn.plane, "axes", None) == self.toolbar.axes:
            self.view.mark_scene(drawn, drawn.frame.setup.dataset is self.controller.dataset)
            self._follow_others()
            self.beside.follow()
            self._describe()

    def _describe(self) -> None:
        drawn, made = self.view.scene, self._slice
        grouped = self.k_means.stage
        parts = ["filled: train", "hollow: validation"] if made and made.scatter.validation.any() else []
        parts += ["numbered ring: centre"] * bool(grouped)
        if drawn and self.view.groups is None:
            # The key must not depend on the plane's size, or each could resize the other for ever.
            self._ghosted = drawn.frame if drawn.ghost is not None else self._ghosted
            model = drawn.frame.model
            if isinstance(model, Linear) and not model.weights.any():
                parts.insert(0, "one colour: all weights are 0, so every point gets the same verdict")
            marks = {
                f"coloured lines: {len(self.view.others)} reshuffled runs": bool(self.view.others),
                "size: weight in the next round": bool(self.view.weights),
                "ring: this step": len(self.view.current) > 0,
                "halo: still wrong, by its size": len(self.view.wrong) > 0,
                "coloured ring: support vector": 0 < len(self.view.support) <= MOST_MARKERS,
                "thin lines: z = ±1": drawn.margins is not None,
                "dashed: before this step": self._ghosted is drawn.frame,
                "thin line: unaveraged": drawn.raw is not None,
                "ellipses: 1σ and 2σ": bool(drawn.ellipses),
            }
            parts += [meaning for meaning, in_sight in marks.items() if in_sight]
        if made and made.scatter.hidden:
            parts.append(f"{made.scatter.hidden:,} not shown")
        self.key.setText(" · ".join(parts))
        self.caption.setText(grouped.caption if grouped else made.caption if made else "")
        self.caption.setVisible(bool(self.caption.text()))
        self._narrow.setVisible(bool(made and made.others and not self.controller.exported))

    def _fit_view(self) -> None:
        self.view.setFocus()
        self.view.fit()

    def _train_on_axes(self) -> None:
        if axes := self.toolbar.axes:
            self.controller.set_recipe(replace(self.controller.recipe, columns=axes), "Train on two columns")

    def arrange(self) -> None:
        self.probe.offer_cards()
        self.probe.pacer.ask()
