"""The card beside the plane that starts k-means and steps through it."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from core.base.errors import InputError
from core.base.frozen import Array
from core.base.worksheet import Section
from core.editing.painting import tidy
from core.models.expression import LONGEST_VECTOR
from core.models.k_means import MOST_GROUPS, Start
from core.views.boundary.groups import Cloud, Run, Stage, point
from core.views.boundary.plane import number_columns
from core.views.boundary.principal import project
from gui.base import theme
from gui.base.problems import describe
from gui.state.controller import Controller
from gui.widgets.controls import Choice, button, saved_as
from gui.widgets.labels import label, name
from gui.widgets.layout import Card, row
from gui.widgets.page import Page
from gui.widgets.plane.view import PlaneView
from gui.widgets.worksheet import SheetText

_PICK_RADIUS = 14  # pixels


class KMeansCard(Card):
    shown = Signal(object, object)
    """Carries the scatter to draw, and each point's group."""

    def __init__(self, controller: Controller, view: PlaneView, page: Page) -> None:
        self._count = Choice("Number of centres", characters=2)
        self._centres = QLineEdit(placeholderText="Row numbers, or points")
        name(
            self._centres, "Starting centres", "Type row numbers, as 1, 4, 7, or points, as (2, 10), (5, 8)."
        )
        self._steps, self._working = Choice("Step of k-means", characters=12), SheetText("The working")
        saved_as(self._count, "")
        saved_as(self._steps, "boundary.k-means-step")
        reseed = button("New seed", self._reseed, "Starts from other points, drawn at random.")
        restart = button("Start again", partial(self._go, 0))
        self._next = button("Next step", lambda: self._go((self._step or 0) + 1), role="primary")
        rows = (
            row(label("Centres"), self._count, None, reseed),
            row(label("Start at"), (self._centres, 1)),
            row(restart, (self._steps, 1), self._next),
        )
        super().__init__("k-means", *rows, (self._working, 1))
        self._controller, self._view, self._worker = controller, view, page.worker()
        self.stage: Stage | None = None
        self._run: Callable[[], Run] | None = None
        self.can_drag = True
        self._asked: tuple[object, ...] = ()
        self._step: int | None = None
        self._held: tuple[int, object] | None = None
        """The centre that is being dragged, and a token that makes the drag one step of undo."""
        self._count.chosen.connect(lambda count: self._start(Start(count)))
        self._centres.editingFinished.connect(self._take_typed)
        self._steps.chosen.connect(self._go)
        view.pressed.connect(self._pick_centre)
        view.dragged.connect(self._drag)

    def follow(self, is_on: bool, axes: tuple[str, ...]) -> None:
        """Show or hide the card, and run k-means again if the points or the start have changed."""
        controller, dataset, split = self._controller, self._controller.dataset, self._controller.split
        self.setVisible(is_on)
        self.setFixedWidth(theme.pixels(400))
        is_typed = dataset is not None and controller.recipe.textbook
        columns = tuple(number_columns(dataset)) if dataset is not None and is_typed else axes
        setup = controller.frame.setup if controller.frame and not columns else None
        if not (is_on and dataset is not None and split and (columns or setup)):
            self._worker.cancel()
            self._asked, self._run = (), None
            self._show_none("k-means needs columns of numbers, or a trained model whose features it can use.")
            return
        standardise, start = bool(controller.settings["standardize"]), controller.staging.k_means or Start()

        def run() -> Run:
            if setup:
                return Run.of(Cloud.on_principal_plane(project(setup)), start)
            return Run.of(Cloud.on_columns(dataset, split, columns, axes or columns[:2], standardise), start)

        asked = (
            dataset,
            split,
            columns,
            axes,
            setup,
            standardise,
            start,
            controller.staging.concealed,
            theme.tokens,
        )
        if asked != self._asked:
            self._asked, self._run = asked, cache(run)
            self._go(self._step)
        if columns:
            self._view.titles = ((axes or columns)[0], (*(axes or columns), "")[1])

    def _go(self, step: int | None) -> None:
        """Show this step of k-means, or the last for None. An unrevealed exercise always shows the start."""
        self._step, run = step, self._run
        step = 0 if self._controller.staging.concealed else step
        if run:
            self._worker.ask(lambda: run().stage(step), self._show, self._fail, patient=True)

    def _fail(self, error: Exception) -> None:
        self._show_none(describe(error))

    def _show_none(self, reason: str) -> None:
        self.stage, self._view.centres = None, []
        self._next.setEnabled(False)
        self._working.set([Section("No groups", lines=[(reason,)])])

    def _show(self, stage: Stage) -> None:
        self.stage, run, step = stage, stage.run, stage.step
        titles, centres = run.titles[: 1 if self._controller.staging.concealed else None], run.path[0]
        self._count.offer([(k, str(k)) for k in range(1, MOST_GROUPS + 1)], len(centres))
        self._centres.setText(", ".join(map(point, centres)) * (centres.shape[1] <= LONGEST_VECTOR))
        self._centres.setCursorPosition(0)
        self._steps.offer(list(enumerate(titles)), step)
        self._next.setEnabled(step < len(titles) - 1)
        self._working.set(stage.working, 15)
        self._view.centres = [run.cloud.on_plane(each) for each in run.path[: step // 2 + 1]]
        self.shown.emit(run.cloud.scatter, stage.groups)

    def _start(self, start: Start, gesture: object = None) -> None:
        self._step, self._asked = 0, ()
        self._controller.staging.set_k_means(start, gesture)

    def _reseed(self) -> None:
        start = self._controller.staging.k_means or Start()
        self._start(Start(start.count, start.seed + 1))

    def _take_typed(self) -> None:
        if self.stage and self._centres.isModified():
            self._centres.setModified(False)
            try:
                self._controller.tell("")
                self._start(self.stage.run.cloud.typed_start(self._centres.text()))
            except InputError as error:
                self._controller.complain(error)

    def _pick_centre(self, pixel: Array) -> None:
        self._held = None
        if self.can_drag and len(self._view.centres) == 1:
            distances = np.hypot(*(self._view.shown.to_pixels(self._view.centres[0]) - pixel).T)
            self._held = (int(distances.argmin()), object()) if distances.min() < _PICK_RADIUS else None

    def _drag(self, pixel: Array) -> None:
        if self.stage and self._held:
            (held, gesture), cloud, window = self._held, self.stage.run.cloud, self._view.shown
            centres, target = (
                self.stage.run.path[0].copy(),
                tidy(window.to_plane(pixel), (window.across, window.down)),
            )
            centres[held] += cloud.basis @ (target - cloud.on_plane(centres[held]))
            self._start(cloud.starting_at(centres), gesture)
