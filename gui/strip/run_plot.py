"""The curves of a run. Dragging along them moves the playhead."""

import math
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from core.base.formatting import counted, number, percent
from core.base.frozen import Array
from core.models.abilities import mistakes_by_pass
from core.presenters.displays import Curve
from core.training import curves
from core.training.curves import MISTAKES, Series
from core.training.timeline import Timeline
from gui.base import theme
from gui.state.controller import Controller
from gui.strip.transport import MOVES
from gui.widgets.labels import name
from gui.widgets.painting import LEFT
from gui.widgets.plot import Plot, pen
from gui.widgets.wheel import WheelGuard

_KEYS = {
    Qt.Key.Key_Home: "start", Qt.Key.Key_Left: "back", Qt.Key.Key_Space: "play",
    Qt.Key.Key_Right: "step", Qt.Key.Key_End: "end",
}  # fmt: skip


class RunPlot(Plot):
    _compact = False

    def __init__(self, controller: Controller) -> None:
        super().__init__("Training curves")
        self._controller, self._player = controller, controller.player
        self.readout: list[tuple[str, str]] = []
        """The lines beside the curves, each with its colour token."""
        self.series: dict[str, Series] = {}
        self._drawn: object = None
        self._span = 1
        self._lines: list[Any] = []
        self._playhead = pg.InfiniteLine(0)
        self._marks = pg.ScatterPlotItem()
        for item in (self._playhead, self._marks):
            item.setZValue(10)
            self.addItem(item)
        self.setObjectName("curves")
        name(
            self, "Training curves", "Drag along the curves, or use the arrow keys, to move through training."
        )
        WheelGuard(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Drop the axes and give only the main figure, when there is little height."""
        super().resizeEvent(event)
        if event and (compact := self.height() < theme.pixels(62)) != self._compact:
            self._compact = compact
            for side in ("left", "bottom"):
                (self.getAxis(side).hide if compact else self.getAxis(side).show)()
            self.restyle()

    def refresh(self, measure: Curve) -> None:
        timeline, pins = self._player.timeline, self._controller.pins
        drawn = (timeline, self._player.best, measure, pins, theme.tokens, theme.scale)
        if drawn != self._drawn:
            self._drawn = drawn
            self._draw(timeline, measure)
        step = self._player.frame.step if self._player.frame else 0
        self._playhead.setVisible(bool(timeline))
        self._playhead.setValue(min(step, self._span))
        self.readout = self._readout(timeline, measure) if timeline else []
        self.setAccessibleDescription(", ".join(text for text, _ in self.readout))
        self.viewport().update()

    def _draw(self, timeline: Timeline | None, measure: Curve) -> None:
        self.series = curves.series(timeline, measure) if timeline else {}
        self._span = _span(timeline) if timeline else 1
        lines = [
            (*curve, pen("faint", 1.3) if key == "train" else pen("accent", 2))
            for key, curve in self.series.items()
        ]
        for pin in self._controller.pins if measure != MISTAKES else ():
            for steps, values in list(curves.of_snapshots(pin.snapshots, measure).values())[-1:]:
                # Models count steps differently, so each run is stretched over the whole width.
                lines.insert(
                    0, (steps * self._span / max(steps[-1], 1), values, pen(theme.colour("warning", 0.5)))
                )
        lowest = min((_settled(steps, values).min() for steps, values, _ in lines), default=0)
        # A baseline far below would flatten the curves, and its figure stands beside them anyway.
        if timeline and _is_chosen(timeline, measure) and timeline.baseline > lowest - 0.5:
            lines.insert(
                0, (np.array([0, self._span]), np.full(2, timeline.baseline), pen("faint", 1, dashed=True))
            )
        while len(self._lines) < len(lines):
            self._lines.append(pg.PlotCurveItem())
            self.addItem(self._lines[-1])
        for item, line in zip_longest(self._lines, lines):
            item.setVisible(line is not None)
            if line:
                item.setData(line[0], line[1], pen=line[2])
        best = self._player.best if timeline and _is_chosen(timeline, measure) else None
        self._marks.setData(
            [best.step] if best else [], [best.chosen[1]] if best else [],
            symbol="d", size=11, brush=theme.colour("accent"), pen=pen("card", 1),
        )  # fmt: skip
        self._playhead.setPen(pen("text", 1.3))
        self._scale(measure, [_settled(steps, values) for steps, values, _ in lines])
        self.ticks("bottom", [])

    def restyle(self) -> None:
        super().restyle()
        self.setMinimumHeight(theme.pixels(24))
        self.getAxis("bottom").setHeight(theme.pixels(17))
        self.getAxis("left").setWidth(theme.pixels(40))
        readout = QFontMetrics(theme.font(12, bold=True)).horizontalAdvance("validation > 99.9%")
        self.centralLayout.setContentsMargins(0, 0 if self._compact else 9, readout + 10, 0)

    def _scale(self, measure: Curve, curves: list[Array]) -> None:
        values = np.concatenate([np.zeros(0), *curves])
        if measure.is_share:
            low, high = min(math.floor(5 * values.min(initial=1) - 0.05) / 5, 0.8) if len(values) else 0, 1.0
            low = max(low, 0)
        elif measure == MISTAKES:
            low, high = 0.0, 2.0 * math.ceil(values.max(initial=1) / 2)
        else:
            low, high = math.floor(2 * values.min(initial=0)) / 2, math.ceil(2 * values.max(initial=0)) / 2
            low = min(low, high - 0.5)
        write = "{:.0%}".format if measure.is_share and measure.label != "AUC" else number
        self.ticks("left", [(at, write(at)) for at in (low, (low + high) / 2, high)])
        slack, overhang = 0.09 * (high - low), 0.008 * self._span
        self.setRange(
            xRange=(-overhang, self._span + overhang), yRange=(low - slack, high + slack), padding=0
        )

    def _readout(self, timeline: Timeline, measure: Curve) -> list[tuple[str, str]]:
        figures = self._player.figures
        if measure == MISTAKES:
            counts = mistakes_by_pass(self._player.frame.model) if self._player.frame else ()
            return (
                [(f"pass {len(counts):,}", "muted"), (counted(counts[-1], "mistake"), "accent")]
                if counts
                else []
            )
        write: Callable[[float], str] = percent if measure.is_share else number
        write = timeline.setup.recipe.chosen_metric.write if _is_chosen(timeline, measure) else write
        now = curves.of_snapshots([figures], measure) if figures else {}
        lines = [
            (f"{key} {write(values[0])}", "muted" if key == "train" else "accent")
            for key, (_, values) in now.items()
        ]
        if _is_chosen(timeline, measure) and np.isfinite(timeline.baseline):
            lines.append((f"baseline {write(timeline.baseline)}", "faint"))
        return lines

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        timeline, box = self._player.timeline, self.getViewBox().sceneBoundingRect()
        painter.setFont(theme.font(12, bold=True))
        if self._compact:
            main = [text for text, token in self.readout if token != "faint"][-1:]
            painter.setPen(theme.colour("accent"))
            painter.drawText(
                box.translated(box.width() + 8, 0), LEFT | Qt.TextFlag.TextDontClip, "".join(main)
            )
            return
        for place, (text, token) in enumerate(self.readout):
            painter.setPen(theme.colour(token))
            painter.drawText(int(box.right()) + 8, int(box.top()) + theme.pixels(10 + 18 * place), text)
        painter.setFont(theme.font(11))
        painter.setPen(theme.colour("accent" if self.hasFocus() else "muted"))
        below = QRectF(box.left(), box.bottom(), box.width(), theme.pixels(17))
        if timeline and timeline.last_step and self._player.frame:
            step, middle = self._player.frame.step, Qt.AlignmentFlag.AlignVCenter
            known = timeline.complete or not timeline.plan.open_ended
            of = f" of {timeline.last_step:,}" if known else ""
            where, hint = f"{timeline.plan.unit} {step:,}{of}", "Drag along the curves to rewind"
            painter.drawText(below, middle | Qt.AlignmentFlag.AlignRight, where)
            if painter.fontMetrics().horizontalAdvance(f"{hint}   {where}") < below.width():
                painter.drawText(below, middle | Qt.AlignmentFlag.AlignLeft, hint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            at = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            self._player.seek(round(at))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            self._player.seek(self._player.step - int(np.sign(event.angleDelta().y())))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        leap = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}.get(Qt.Key(event.key()))
        if move := _KEYS.get(Qt.Key(event.key())):
            MOVES[move].run(self._controller)
        elif leap:
            self._player.seek(self._player.step + leap * math.ceil(self._span / 10))
        else:
            event.ignore()


def _is_chosen(timeline: Timeline, measure: Curve) -> bool:
    """Whether this is the curve of the recipe's metric, to which the baseline and the best step belong."""
    return measure == curves.chosen(timeline.setup.recipe.chosen_metric)


def _settled(steps: Array, values: Array) -> Array:
    """A curve's values after its first few steps, which are wild and would flatten the rest."""
    return np.asarray(values[steps >= 0.03 * steps[-1] - 10])


def _span(timeline: Timeline) -> int:
    """The number of steps that the plot spans. For a run of unknown length it doubles as the run grows."""
    if timeline.complete or not timeline.plan.open_ended:
        return max(timeline.last_step, 1)
    return min(timeline.plan.steps, max(16, 1 << timeline.latest.step.bit_length()))
