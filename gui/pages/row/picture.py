"""A picture of one row's verdict, for a table with few columns."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import number, percent, probability
from core.base.frozen import Array, replace
from core.data.items import Table
from core.editing.painting import tidy
from core.models import MODELS
from core.models.abilities import SettableByHand
from core.models.explanation import Explanation
from core.models.hand_set import BIAS, HandSet
from core.models.scores import ScoreKind, softmax
from core.presenters.prediction import from_log
from core.training.frame import Frame
from core.views.boundary.plane import ColumnPlane, number_columns, on_columns
from core.views.boundary.scene import scene
from gui.base import theme
from gui.pages.row.vectors import Vectors
from gui.state.controller import Controller
from gui.state.legend import Legend
from gui.widgets.controls import Choice, saved_as
from gui.widgets.labels import label
from gui.widgets.layout import Card, Stack
from gui.widgets.page import Page
from gui.widgets.painting import elided
from gui.widgets.plane.decision import DecisionCurve
from gui.widgets.plane.view import PlaneView
from gui.widgets.saving import saves_as_picture

_SECONDS, _MOST_POINTS = 0.05, 20_000
_TITLES = {"plane": "Plane", "curve": "Curve", "vectors": "Vectors", "scores": "Scores"}


class ScoreBars(QWidget):
    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self.setAccessibleName("The scores")
        self._legend, self.caption = legend, ""
        self.bars: list[tuple[str, float, float, str, str]] = []
        """Each bar's class, its width and height as shares, and the texts above and below it."""
        self.setMinimumHeight(theme.pixels(80))
        saves_as_picture(self, "Scores")

    def show_explanation(self, found: Explanation) -> None:
        scores, chances, count = found.scores, found.probabilities, len(found.classes)
        widths, heights = np.full(count, 1 / count), scores
        below = [""] * count if chances is None else list(map(percent, chances))
        above, self.caption = [f"z = {number(z, 4)}" for z in scores], "The highest score is the verdict."
        if found.kind is ScoreKind.LOG_JOINT:
            logs, widths = found.terms.scores.sum(axis=0), np.exp(found.terms.base)
            heights = softmax(logs[None])[0] * np.isfinite(logs)
            above = [
                f"{probability(prior)} × {from_log(log)}" for prior, log in zip(widths, logs, strict=True)
            ]
            self.caption = "A joint is an area: the prior wide, and the likelihood high."
        elif found.kind is ScoreKind.SHARE:
            above, below, self.caption = below, [""] * count, "Each class’s share."
        heights = heights / (np.abs(heights).max() or 1)
        self.bars = list(zip(found.classes, widths.tolist(), heights.tolist(), above, below, strict=True))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, heights = theme.pixels(17), [0.0, *(bar[2] for bar in self.bars)]
        unit = (self.height() - 2 * line) / (float(np.ptp(heights)) or 1)
        floor, slot = line + max(heights) * unit, self.width() / max(len(self.bars), 1)
        widest = max((bar[1] for bar in self.bars), default=1) or 1
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("line"))
            painter.drawLine(0, round(floor), self.width(), round(floor))
            painter.setPen(theme.colour("text"))
            for place, (name, width, height, above, below) in enumerate(self.bars):
                wide, top = 0.8 * slot * width / widest, floor - max(height, 0) * unit
                box = QRectF((place + 0.5) * slot - wide / 2, top, wide, abs(height) * unit)
                painter.fillRect(box, theme.faded(self._legend.colour(name), 0.8))
                for text, y in ((above, top - line), (f"{name} {below}".strip(), self.height() - line)):
                    shown = elided(painter.fontMetrics(), text, int(slot))
                    painter.drawText(QRectF(place * slot, y, slot, line), Qt.AlignmentFlag.AlignCenter, shown)


class PictureCard(Card):
    def __init__(self, controller: Controller, page: Page) -> None:
        self.plane, self.curve, self.vectors = PlaneView(controller.legend), DecisionCurve(), Vectors()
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
        self._controller, self._worker = controller, page.worker()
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
        self._worker.ask(partial(scene, frame, plane, view.shown, _SECONDS), view.show_scene, patient=True)
        return "Click to try a point." + " The other columns are held at this row’s." * (
            len(plane.through.columns) > 2
        )

    def _point(self, pixel: Array) -> None:
        window = self.plane.shown
        self._move("f", tidy(window.to_plane(pixel), (window.across, window.down)), None)

    def _move(self, symbol: str, to: Array, gesture: object) -> None:
        """Apply a dragged vector: "f" becomes the probe, and "w" the weights that training starts from."""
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
