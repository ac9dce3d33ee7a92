"""ROC and precision–recall, which share a threshold that can be dragged, and calibration."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.base.formatting import number, percent, probability
from core.base.frozen import Array
from core.evaluation.metrics import ratio
from core.evaluation.ranking import Calibration, Ranking
from core.evaluation.scoring import Evaluation
from core.models.scores import sigmoid
from core.training.classifier import FittedClassifier
from core.training.recipe import CUTOFF
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import Choice, Slider, button, saved_as
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import GAP, Card, column, row
from gui.widgets.plot import Plot, pen

_MOST_POINTS = 1500
_TICKS = [(share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)]


class SharePlot(Plot):
    """A plot of one proportion against another, each from 0 to 1, with a dashed reference line."""

    def __init__(self, title: str, x: str, y: str) -> None:
        super().__init__(title, x, y)
        self.guide, self.curve, self.dots = pg.PlotCurveItem(), pg.PlotCurveItem(), pg.ScatterPlotItem()
        for item in (self.guide, self.curve, self.dots):
            self.addItem(item)
        self.setRange(xRange=(-0.04, 1.09), yRange=(-0.04, 1.05), padding=0)
        self.ticks("left", _TICKS)
        self.ticks("bottom", _TICKS[::2])
        self.points: Array = np.zeros((0, 2))

    def draw(self, x: Array, y: Array, guide: tuple[float, float] = (0, 1)) -> None:
        self.points = np.column_stack([x, y])
        known = self.points[~np.isnan(self.points).any(axis=1)]
        drawn = np.vstack([known[:: len(known) // _MOST_POINTS + 1], known[-1:]])
        self.curve.setData(*drawn.T, pen=pen("accent", 2))
        self.guide.setData([0, 1], list(guide), pen=pen("faint", 1, dashed=True))

    def mark(self, x: Array | list[float], y: Array | list[float], size: Array | float) -> None:
        self.dots.setData(x, y, size=size, brush=theme.colour("accent"), pen=pen("card", 1.5))


class ThresholdPlot(SharePlot):
    dragged = Signal(int)
    """Carries the index of the curve's point to which the threshold was dragged."""
    dropped = Signal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and len(self.points):
            at: QPointF = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.dragged.emit(int(np.nanargmin(((self.points - (at.x(), at.y())) ** 2).sum(axis=1))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and len(self.points):
            self.dropped.emit()


class Curves(QWidget):
    """The ROC, precision–recall and calibration plots, with a slider for the decision threshold.

    With two classes the slider sets the recipe's cutoff. With more, it only shows what a threshold would do.
    """

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._binary = controller, False
        self._ranking: Ranking | None = None
        self._usual, self._sign, self._in_odds = "", 1, False
        self.roc = ThresholdPlot("ROC curve", "false-positive rate", "recall")
        self.precision = ThresholdPlot("Precision–recall curve", "recall", "precision")
        self.calibration = SharePlot("Calibration", "probability claimed", "share right")
        self.area, self.average, self.readout = Elided(role="muted"), Elided(role="muted"), Elided(lines=2)
        self.verdict = label(role="muted", wrap=True)
        self.positive = Choice(
            "Positive class", "The class that the curves try to find among the others.", 13
        )
        saved_as(self.positive, "evaluate.positive")
        self.slider = Slider()
        self.slider.setInvertedAppearance(True)  # later points have lower thresholds
        self.slider.setInvertedControls(True)
        name(self.slider, "Decision threshold", "A higher threshold calls fewer items positive.")
        self.reset = button("Reset", controller.clear_rule, "Takes away the threshold that you set.")
        controls = row(label("Positive"), self.positive, label("Threshold"), (self.slider, 1), self.reset)
        halves = (("ROC", self.area, self.roc), ("PRECISION–RECALL", self.average, self.precision))
        plots = row()
        for title, figure, plot in halves:
            figure.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            plots.addLayout(column(row(label(title, "heading"), (figure, 1)), (plot, 1), spacing=6), 1)
        ranked = Card("", (plots, 1), controls, self.readout, spacing=6)
        calibrated = Card("Calibration", (self.calibration, 1), self.verdict, spacing=6)
        self.setLayout(row((ranked, 2), (calibrated, 1), spacing=GAP))
        for plot in (self.roc, self.precision):
            plot.setCursor(Qt.CursorShape.PointingHandCursor)
            plot.dragged.connect(self._drag)
            plot.dropped.connect(lambda: self.slider.setSliderDown(False))
        self.slider.valueChanged.connect(self._moved)
        self.slider.sliderReleased.connect(self._commit)

    def label_among(self, classifier: FittedClassifier) -> int:
        """List the classifier's classes in the Positive box, and return the index of the chosen one."""
        classes, usual = classifier.classes, classifier.classes[classifier.positive]
        kept = self.positive.key() if self.positive.key() in classes and usual == self._usual else usual
        self._usual = usual
        self.positive.offer([(each, each) for each in classes], kept)
        return self.positive.currentIndex()

    def show_curves(
        self, evaluation: Evaluation, label: int, curve: Ranking, bins: Calibration | None
    ) -> None:
        self._show_calibration(bins)
        self._ranking = curve if curve.defined else None
        self._binary = len(evaluation.classifier.classes) == 2
        self._in_odds = evaluation.verdicts.probabilities is not None
        self._sign = 1 if label == evaluation.classifier.positive else -1
        self.slider.setEnabled(curve.defined)
        self.reset.setEnabled(self._controller.recipe.has_rule)
        self.area.setText(f"area {probability(curve.area, 4)}")
        self.average.setText(f"average precision {probability(curve.average_precision, 4)}")
        if not curve.defined:
            for plot in (self.roc, self.precision):
                plot.draw(np.zeros(0), np.zeros(0))
                plot.mark([], [], 0)
            self.readout.setText("These curves need items both of the positive class and of another.")
            return
        self.roc.draw(curve.false_positive_rate, curve.recall)
        self.precision.draw(curve.recall, curve.precision, (curve.precision[-1],) * 2)
        if not self.slider.isSliderDown():
            cutoff = evaluation.classifier.rule.cutoff * self._sign if self._binary else 0
            self.slider.blockSignals(True)
            self.slider.setRange(0, len(curve.scores))
            self.slider.setPageStep(max(len(curve.scores) // 20, 1))
            self.slider.setValue(curve.point(cutoff))
            self.slider.blockSignals(False)
            outcomes = evaluation.metrics.outcomes(label)
            self._mark(
                curve,
                outcomes.tp,
                outcomes.fp,
                f"At a threshold of {self._written(cutoff)}" if self._binary else "As it decides",
            )

    def _written(self, cutoff: float) -> str:
        """Format a cutoff, as a probability with its log-odds if the model gives probabilities."""
        if not self._in_odds:
            return number(cutoff)
        return f"{probability(float(sigmoid(np.array(cutoff))))} (log-odds {number(cutoff)})"

    def _show_calibration(self, bins: Calibration | None) -> None:
        self.verdict.setText(
            bins.summary if bins else "This model gives scores, and no probabilities to check."
        )
        claimed, observed, sizes = (bins.claimed, bins.observed, bins.sizes) if bins else np.zeros((3, 0))
        self.calibration.draw(claimed, observed)
        self.calibration.mark(
            claimed, observed, theme.pixels(7) * (1 + 1.4 * np.sqrt(ratio(sizes, sizes.sum())))
        )

    def _mark(self, curve: Ranking, tp: float, fp: float, opening: str) -> None:
        recall, rate, precision = ratio([tp, fp, tp], [curve.tp[-1], curve.fp[-1], tp + fp]).tolist()
        self.roc.mark([rate], [recall], theme.pixels(15))
        self.precision.mark([recall], [precision if tp + fp else 1], theme.pixels(15))
        self.readout.setText(
            f"{opening}: recall {percent(recall)}, precision {percent(precision)}, "
            f"false-positive rate {percent(rate)}."
        )

    def _drag(self, point: int) -> None:
        self.slider.setSliderDown(True)
        self.slider.setValue(point)

    def _moved(self, point: int) -> None:
        if curve := self._ranking:
            cutoff = curve.cutoff(point)
            opening = (
                f"At a threshold of {self._written(cutoff)}"
                if self._binary
                else f"If it alone had a threshold of {self._written(cutoff)}"
            )
            self._mark(curve, curve.tp[curve.point(cutoff)], curve.fp[curve.point(cutoff)], opening)
            if not self.slider.isSliderDown():
                self._commit()

    def _commit(self) -> None:
        if self._ranking and self._binary:
            cutoff = self._ranking.cutoff(self.slider.value()) * self._sign
            self._controller.set_cutoff(float(np.clip(cutoff + 0.0, CUTOFF.low, CUTOFF.high)), self.slider)
