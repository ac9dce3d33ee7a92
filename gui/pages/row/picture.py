"""A picture of one row's verdict, for a table with few columns."""

from functools import partial

import numpy as np

from core.base.frozen import Array, replace
from core.data.items import Table
from core.editing.painting import tidy
from core.models import MODELS
from core.models.abilities import SettableByHand
from core.models.explanation import Explanation
from core.models.hand_set import BIAS, HandSet
from core.models.scores import ScoreKind
from core.training.frame import Frame
from core.views.boundary.plane import ColumnPlane, number_columns, on_columns
from core.views.boundary.scene import scene
from gui.pages.row.scores import ScoreBars
from gui.pages.row.vectors import Vectors
from gui.state.controller import Controller
from gui.widgets.controls import Choice, saved_as
from gui.widgets.labels import label
from gui.widgets.layout import Card, Stack
from gui.widgets.page import Page
from gui.widgets.plane.decision import Curve
from gui.widgets.plane.view import PlaneView

_SECONDS, _MOST_POINTS = 0.05, 20_000
_TITLES = {"plane": "Plane", "curve": "Curve", "vectors": "Vectors", "scores": "Scores"}


class PictureCard(Card):
    def __init__(self, controller: Controller, page: Page) -> None:
        self.plane, self.curve, self.vectors = PlaneView(controller.legend), Curve(), Vectors()
        self.scores, self.caption = ScoreBars(controller.legend), label(role="muted", wrap=True)
        self._views = {
            "plane": self.plane,
            "curve": self.curve,
            "vectors": self.vectors,
            "scores": self.scores,
        }
        self._stack, self.choice = Stack(*self._views.values()), Choice("Picture", characters=6)
        super().__init__("Picture", (self._stack, 1), self.caption, spacing=4)
        saved_as(self.choice, "try.picture")
        self.header.addWidget(self.choice)
        self.plane.setObjectName("small-plane")
        self._controller, self._lane = controller, page.lane()
        self._shown: tuple[Frame, Table, Explanation] | None = None
        self._placed: object = None
        self.choice.chosen.connect(self._draw)
        self.plane.window_changed.connect(self._draw)
        self.vectors.moved.connect(self._move)
        for signal in (self.plane.pressed, self.plane.dragged, self.plane.nudged):
            signal.connect(self._point)

    def show_row(self, frame: Frame | None, row: Table | None, explanation: Explanation | None) -> None:
        self._shown = (frame, row, explanation) if frame and row is not None and explanation else None
        if self._shown:
            self.choice.offer([(key, _TITLES[key]) for key in self._offered(*self._shown)])
        self._views[str(self.choice.key() or "scores")].setVisible(bool(self._shown))
        self.caption.setText("")
        self._draw()

    @staticmethod
    def _weights(frame: Frame) -> Array | None:
        """The one weight vector and its bias, where the model reads two columns just as they are."""
        vectors, dataset = frame.presenter.geometry().vectors, frame.setup.dataset
        plain = (
            frame.classifier.extractor.schema.names == tuple(dataset.layout.columns)
            and dataset.noun == "point"
        )
        shared = vectors and vectors.shared is not None and plain and not frame.setup.extractor.standardises
        return vectors.by_class[vectors.shared] if vectors and shared else None

    def _offered(self, frame: Frame, row: Table, explanation: Explanation) -> list[str]:
        dataset, kind = frame.setup.dataset, explanation.kind
        one_score = len(explanation.classes) == 2 and kind in (ScoreKind.ACTIVATION, ScoreKind.LOG_ODDS)
        suits = {
            "plane": len(number_columns(dataset)) > 1 and 0 < len(dataset) <= _MOST_POINTS,
            "curve": one_score,
            "vectors": self._weights(frame) is not None,
            "scores": not one_score,
        }
        return [key for key, holds in suits.items() if holds]

    def _column_plane(self, frame: Frame, row: Table) -> ColumnPlane:
        across, up, *_ = number_columns(frame.setup.dataset)
        return ColumnPlane((across, up), row)

    def _draw(self) -> None:
        if not self._shown:
            return
        (frame, row, explanation), view = self._shown, self._views[str(self.choice.key())]
        self._stack.show_view(view)
        if view is self.scores:
            self.scores.show_explanation(explanation)
            caption = self.scores.caption
        elif view is self.curve:
            self.curve.show_explanation(explanation, self._controller.legend)
            caption = "From z to the probability." if self.curve.smooth else "From z to the verdict."
        elif view is self.vectors and (w := self._weights(frame)) is not None:
            self.vectors.show_vectors(
                w[:2], np.nan_to_num([row[name].values[0] for name in self._axes(frame)])
            )
            caption = self.vectors.caption + ", before the bias" * bool(
                w[2] and self.vectors.vectors["f"].any()
            )
        else:
            caption = self._draw_plane(frame, self._column_plane(frame, row))
        self.caption.setText(caption)

    def _axes(self, frame: Frame) -> list[str]:
        return number_columns(frame.setup.dataset)[:2]

    def _draw_plane(self, frame: Frame, plane: ColumnPlane) -> str:
        setup, view = frame.setup, self.plane
        if self._placed != (placed := (setup.dataset, setup.split)):
            self._placed, view.titles = placed, plane.axes
            view.show_scatter(on_columns(setup.dataset, setup.split, plane.axes))
            view.fit()
        at = np.array([[plane.through[axis].values[0] for axis in plane.axes]])
        view.probe = at[np.isfinite(at).all(axis=1)]
        view.update()
        self._lane.ask(partial(scene, frame, plane, view.shown, _SECONDS), view.show_scene, patient=True)
        return "Click to try a point." + " The other columns are held at this row’s." * (
            len(plane.through.columns) > 2
        )

    def _point(self, pixel: Array) -> None:
        window = self.plane.shown
        self._move("f", tidy(window.to_plane(pixel), (window.across, window.down)), None)

    def _move(self, symbol: str, to: Array, gesture: object) -> None:
        """A moved w becomes the weights that training starts from."""
        if not self._shown or self._stack.view not in (self.plane, self.vectors):
            return  # the data changed during a drag
        (frame, row, _), controller = self._shown, self._controller
        if symbol == "f":
            controller.set_probe(self._column_plane(frame, row).items(to[None]))
        elif (
            issubclass(MODELS[controller.recipe.model], SettableByHand)
            and (w := self._weights(frame)) is not None
        ):
            weights = dict(zip((*self._axes(frame), BIAS), (*to.tolist(), float(w[2])), strict=True))
            hand_set = HandSet(weights={frame.classifier.classes[frame.classifier.positive]: weights})
            controller.set_recipe(replace(controller.recipe, hand_set=hand_set), "Move w", gesture, step=0)
        else:
            controller.tell("This model’s weights cannot be set by hand.")
