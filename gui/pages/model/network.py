"""A network's units and the weights between them, beside the weights into the selected unit."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from core.base.formatting import number
from core.base.frozen import Array
from core.base.worksheet import fixed
from core.presenters.displays import Layers
from core.training.frame import Frame
from core.views.parameters.wiring import Neuron, NeuronIndex, Wiring, wiring
from gui.base import theme
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.items import rgba_image
from gui.widgets.keys import ARROWS
from gui.widgets.labels import label, name
from gui.widgets.layout import GAP, Card, row
from gui.widgets.painting import LEFT, RIGHT, elided
from gui.widgets.saving import saves_as_picture
from gui.widgets.table import TableView

_TALLEST = 16
"""The most units in one column. A layer with more stands in several."""


class NeuronDiagram(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.wiring: Wiring | None = None
        self.selected: NeuronIndex | None = None
        self.class_colours: list[QColor] = []
        """The colours of the output units. With one output, those of the negative and the positive class."""
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(240, 140)
        name(self, "The network’s units", "Click a unit, or use the arrow keys, for its weights.")
        saves_as_picture(self, "Network")

    def boxes(self) -> dict[NeuronIndex, QRectF]:
        layers, boxes = self.wiring.layers if self.wiring else [], {}
        margin = min(theme.pixels(100), self.width() / 5)
        for depth, units in enumerate(layers):
            columns = math.ceil(len(units) / _TALLEST)
            rows = math.ceil(len(units) / max(columns, 1))
            room = (self.width() - 2 * margin) / len(layers)
            pitch = min(self.height() / max(rows, 1), room * 0.7 / max(columns, 1), theme.pixels(84))
            side = pitch * 0.84
            left = margin + (self.width() - 2 * margin - columns * pitch) * depth / (len(layers) - 1)
            top = (self.height() - rows * pitch) / 2 + (pitch - side) / 2
            for place, unit in enumerate(units):
                across, down = divmod(place, rows)
                boxes[depth, unit.position] = QRectF(left + across * pitch, top + down * pitch, side, side)
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (drawn := self.wiring):
            return
        boxes = self.boxes()
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            largest = max((abs(edge.weight) for edge in drawn.edges), default=0) or 1
            for edge in drawn.edges:
                share, source, target = abs(edge.weight) / largest, boxes[edge.source], boxes[edge.target]
                opacity = 0.95 if edge.target == drawn.selected else 0.15 + 0.45 * share
                ink = theme.colour("accent" if edge.weight > 0 else "error", opacity)
                painter.setPen(QPen(ink, 1 if len(drawn.edges) > 150 and share < 0.5 else 1 + 3 * share))
                painter.drawLine(
                    QLineF(source.right(), source.center().y(), target.left(), target.center().y())
                )
            painter.setFont(theme.font(12))
            for depth, units in enumerate(drawn.layers):
                for unit in units:
                    self._paint_unit(painter, drawn, depth, unit, boxes[depth, unit.position])

    def _paint_unit(self, painter: QPainter, drawn: Wiring, depth: int, unit: Neuron, box: QRectF) -> None:
        last = depth == len(drawn.layers) - 1
        values = np.array([[unit.output or 0.0]]) if unit.picture is None else unit.picture
        below, above = theme.colour("error"), theme.colour("accent")
        if last and len(drawn.layers[-1]) == 1 and len(self.class_colours) == 2:
            below, above = self.class_colours
            values = 2 * values - 1 if unit.picture is not None or unit.output is not None else values
        elif last:
            above = self.class_colours[unit.position]
        painter.drawImage(box, _tinted(values / max(np.abs(values).max(), 1), below, above))
        selected = (depth, unit.position) == drawn.selected
        painter.setPen(QPen(theme.colour("text" if selected else "border"), 2 if selected else 1))
        painter.drawRoundedRect(box, 2, 2)
        painter.setPen(theme.colour("text"))
        metrics = painter.fontMetrics()
        if depth == 0 or last:
            room = self.width() - box.right() - 6 if last else box.left() - 6
            beside = QRectF(box.right() + 6 if last else 0, box.center().y() - 20, room, 40)
            if len(drawn.layers[depth]) <= _TALLEST:
                painter.drawText(beside, LEFT if last else RIGHT, elided(metrics, unit.name, int(room)))
        if unit.picture is None and unit.output is not None:
            if metrics.horizontalAdvance(text := number(unit.output, 2)) < box.width():
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        elif depth and not last and len(drawn.layers[depth]) <= _TALLEST and box.height() > metrics.ascent():
            tag = QRectF(0, 0, metrics.horizontalAdvance(unit.name) + 4, metrics.height())
            tag.moveTopRight(box.topLeft() - QPointF(2, 2))
            painter.fillRect(tag, theme.colour("card", 0.8))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, unit.name)

    def _choose(self, near: QPointF) -> None:
        if boxes := {place: box for place, box in self.boxes().items() if place[0]}:
            self.selected = min(boxes, key=lambda place: QLineF(boxes[place].center(), near).length())
            self.chosen.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.wiring or (key := Qt.Key(event.key())) not in ARROWS:
            event.ignore()
            return
        (across, down), (depth, position), layers = ARROWS[key], self.wiring.selected, self.wiring.layers
        place = next((i for i, unit in enumerate(layers[depth]) if unit.position == position), 0)
        depth = min(max(depth + across, 1), len(layers) - 1)
        self.selected = depth, layers[depth][min(max(place + down, 0), len(layers[depth]) - 1)].position
        self.chosen.emit()


def _tinted(values: Array, below: QColor, above: QColor) -> QImage:
    """Render values from −1 to 1 as an image, shading from `below` through the card's colour to `above`."""
    paper, low, high = (np.array(each.getRgb()) for each in (theme.colour("card"), below, above))
    inks = np.where(values[..., None] > 0, high, low)
    return rgba_image(paper + 0.7 * np.abs(values)[..., None] * (inks - paper))


class NetworkView(View):
    key = "network"
    shows = Layers

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.units, self.table = NeuronDiagram(), TableView("The weights into the selected unit", 22)
        saved_as(self.table, "model.unit")
        self.notes = label(role="muted", wrap=True)
        self.card = Card(" ", (self.table, 1))
        self.card.setMinimumWidth(theme.pixels(165))
        self.setLayout(row((Card("", (self.units, 1), self.notes), 3), (self.card, 1), spacing=GAP))
        self.units.chosen.connect(self.changed)

    def work(self, frame: Frame, make: Callable[[], Layers]) -> Callable[[], Wiring]:
        lay_out = partial(wiring, frame, item=self.controller.probe, selected=self.units.selected)
        return lambda: lay_out(make())

    def present(self, frame: Frame, result: Wiring) -> None:
        classes = frame.setup.examples.positive_second.classes
        self.units.class_colours = [self.controller.legend.colour(name) for name in classes]
        self.units.wiring = result
        self.units.update()
        self.notes.setText(f"{result.note} Blue is positive, and red negative.")
        depth, position = result.selected
        unit = next((unit.name for unit in result.layers[depth] if unit.position == position), "")
        self.card.heading.setText(f"INTO {unit}")
        order = np.arange(len(result.weights))
        if len(order) > _TALLEST:
            order[1:] = 1 + np.argsort(-np.abs(result.weights[1:]), kind="stable")

        def cell(place: int, column: int) -> str:
            return fixed(result.weights[order[place]]) if column else result.inputs[order[place]]

        self.table.show_cells(("from", "weight"), len(order), cell, numeric=(1,))
