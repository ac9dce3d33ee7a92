"""A second model on the same points, which follows the first one's playhead, zoom and axes."""

from functools import partial

from PySide6.QtWidgets import QMenu

from core.base.formatting import counted
from core.base.frozen import replace
from core.base.settings import worded
from core.models import MODELS
from core.models.hand_set import HandSet
from core.training.frame import frame_at
from core.training.metrics import ACCURACY
from core.training.preparation import Setup
from core.training.timeline import Snapshot, Timeline
from core.views.boundary.other_runs import matching_step, run_beside
from core.views.boundary.plane import ColumnPlane
from core.views.boundary.scene import Scene, scene
from gui.base.problems import describe
from gui.state.controller import Controller
from gui.widgets.labels import Elided, literal
from gui.widgets.layout import column
from gui.widgets.page import Page
from gui.widgets.plane.picture import PlanePicture
from gui.widgets.plane.view import PlaneView


def fill_beside_menu(controller: Controller, menu: QMenu) -> None:
    staging, recipe = controller.staging, controller.recipe
    menu.addAction("This recipe, as it is now", partial(staging.set_beside, recipe))
    menu.addSeparator()
    for name, model in MODELS.items():
        other = recipe.changed(model=name).deciding()
        menu.addAction(
            literal(model.spec.title), partial(staging.set_beside, replace(other, hand_set=HandSet()))
        )
    menu.addSeparator()
    menu.addAction("Nothing", partial(staging.set_beside, None)).setEnabled(bool(staging.beside))


def caption(timeline: Timeline, figures: Snapshot, other: Setup | None) -> str:
    """A pane's title: the model (or the settings that differ from `other`), its metric and its step."""
    setup, metric, name = timeline.setup, figures.chosen_metric, timeline.setup.model_class.spec.title
    if other and other.model_class is setup.model_class:
        own = (
            each
            for each in setup.model_class.spec.settings
            if setup.settings[each.name] != other.settings[each.name]
        )
        name = ", ".join(f"{each.label} {worded(setup.settings[each.name])}" for each in own) or name
    part = 1 if len(setup.validation) else 0
    figure = f"{('train', 'validation')[part]} {metric.write(figures.chosen[part])}"
    figure += "" if metric is ACCURACY else f" ({metric.noun})"
    return f"{name} · {figure} · {counted(figures.step, timeline.plan.unit)}"


def _same_features(a: Setup, b: Setup) -> bool:
    return a.measurements.key == b.measurements.key


def _drawn(timeline: Timeline, step: int, first: Scene, seconds: float) -> tuple[Scene, str]:
    frame = frame_at(timeline, step)
    return scene(frame, first.plane, first.regions.window, seconds), caption(
        timeline, timeline.measure(frame.model), first.frame.setup
    )


class Beside:
    def __init__(self, controller: Controller, first: PlaneView, page: Page) -> None:
        self._controller, self._first = controller, first
        self._training, self._drawing = page.worker(), page.worker()
        self.picture, self.titles = (
            PlanePicture(controller.legend),
            (Elided(role="strong", lines=2), Elided(role="strong", lines=2)),
        )
        self.picture.setAccessibleName("The model beside")
        self.picture.setMinimumSize(first.minimumSize())
        self.panes = [
            column(title, (pane, 1), spacing=3)
            for title, pane in zip(self.titles, (first, self.picture), strict=True)
        ]
        self.timeline: Timeline | None = None
        self._asked: object = None

    def follow(self) -> None:
        """Update the second pane to match the first one's data, view and step, training if need be."""
        recipe, first, player = self._controller.staging.beside, self._first, self._controller.player
        for part in (self.picture, *self.titles):
            part.setVisible(bool(recipe))
        if not recipe:
            return
        self.picture.titles = first.titles
        self.picture.show_window(first.shown)
        if self.picture.scatter is not first.scatter:
            self.picture.show_scatter(first.scatter)
        if not first.scene or not player.timeline:
            self._drawing.cancel()
            self.picture.show_scene(None)
            for title in self.titles:
                title.setText("")
            return
        setup, other = first.scene.frame.setup, self.timeline.setup if self.timeline else None
        self.titles[0].setText(
            caption(player.timeline, player.figures, other)
            if player.figures
            else setup.model_class.spec.title
        )
        if self._asked != (setup, recipe):
            self._asked, self.timeline = (setup, recipe), None
            self._drawing.cancel()
            self.picture.show_scene(None)
            self.titles[1].setText(f"{MODELS[recipe.model].spec.title} · training…")
            self._training.ask(partial(run_beside, setup, recipe), self._trained, self._fail)
        elif other and not isinstance(first.scene.plane, ColumnPlane) and not _same_features(setup, other):
            self._drawing.cancel()
            self.picture.show_scene(None)
            self.titles[1].setText(
                "This model has other features, so it cannot stand on this principal plane."
            )
        elif self.timeline:
            step = matching_step(first.scene.frame.step, player.timeline, self.timeline)
            work = partial(_drawn, self.timeline, step, first.scene, 0.02 if player.playing else 0.5)
            self._drawing.ask(work, self._show, patient=True)

    def _trained(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.follow()

    def _fail(self, error: Exception) -> None:
        self.titles[1].setText(describe(error))

    def _show(self, found: tuple[Scene, str]) -> None:
        self.picture.mark_scene(found[0], found[0].frame.setup.dataset is self._controller.dataset)
        self.titles[1].setText(found[1])
