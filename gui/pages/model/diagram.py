"""Boxes joined by arrows, for the network and the tree."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.base import theme
from gui.widgets.keys import ARROWS, ENTER
from gui.widgets.labels import tooltip
from gui.widgets.saving import saves_as_picture

_CENTRED = Qt.AlignmentFlag.AlignCenter


class Node(NamedTuple):
    key: int
    across: float
    down: int
    """The node's position across and down, in box widths and heights."""
    text: str
    detail: str = ""
    shares: Sequence[tuple[float, QColor]] = ()
    lit: bool = False


class DiagramEdge(NamedTuple):
    parent: int
    child: int
    text: str = ""
    lit: bool = False


class Diagram(QWidget):
    """A diagram of boxes and arrows in a scroll `area`.

    Arrows select a box; a click or Enter activates it.
    """

    selected = Signal()
    activated = Signal(int)

    def __init__(
        self, title: str, widths: tuple[int, int], heights: tuple[int, int], below: float = 0
    ) -> None:
        """Build the diagram. `widths` and `heights` are the least and most pixels for a box and its margins.

        `below` is the room to leave for arcs under the last row, in rows.
        """
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus, mouseTracking=True)
        self.setObjectName("scrolled")
        self.nodes: dict[int, Node] = {}
        self.edges: Sequence[DiagramEdge] = ()
        self.current: int | None = None
        self._widths, self._heights, self._below, self._extent = widths, heights, below, (1.0, 1.0)
        self.setAccessibleName(title)
        saves_as_picture(self, title)
        self.area = QScrollArea(widgetResizable=True)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setWidget(self)

    def set(self, nodes: Sequence[Node], edges: Sequence[DiagramEdge]) -> None:
        self.nodes, self.edges = {node.key: node for node in nodes}, edges
        if self.current not in self.nodes:
            self.current = nodes[0].key
        self._extent = across, down = (
            max(n.across for n in nodes) + 1,
            max(n.down for n in nodes) + 1 + self._below,
        )
        self.setMinimumSize(theme.pixels(across * self._widths[0]), theme.pixels(down * self._heights[0]))
        self.update()

    def box(self, key: int) -> QRectF:
        (across, down), node = self._extent, self.nodes[key]
        width = min(self.width() / across, theme.pixels(self._widths[1]))
        height = min(self.height() / down, theme.pixels(self._heights[1]))
        box = QRectF(0, 0, width - 8, theme.pixels(42))
        spare = self.width() - across * width, self.height() - down * height
        box.moveCenter(
            QPointF(spare[0] / 2 + (node.across + 0.5) * width, spare[1] / 2 + (node.down + 0.5) * height)
        )
        return box

    def reveal(self, key: int) -> None:
        centre = self.box(key).center().toPoint()
        self.area.ensureVisible(centre.x(), centre.y(), theme.pixels(90), theme.pixels(40))

    def select(self, key: int) -> None:
        self.current = key
        self.setAccessibleDescription(f"{self.nodes[key].text} {self.nodes[key].detail}")
        self.reveal(key)
        self.update()
        self.selected.emit()

    def _at(self, point: QPointF) -> int | None:
        return next((key for key in self.nodes if self.box(key).contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (key := self._at(event.position())) is not None:
            self.select(key)
            self.activated.emit(key)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        key = self._at(event.position())
        self.setToolTip(
            "" if key is None else tooltip(f"{self.nodes[key].text}\n{self.nodes[key].detail}".strip())
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, pressed = list(self.nodes), Qt.Key(event.key())
        if self.current is not None and pressed in ARROWS:
            self.select(keys[(keys.index(self.current) + sum(ARROWS[pressed])) % len(keys)])
        elif self.current is not None and pressed in ENTER:
            self.activated.emit(self.current)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edge in sorted(self.edges, key=lambda edge: edge.lit):
                self._draw_edge(painter, edge)
            for key, node in self.nodes.items():
                if (box := self.box(key)).intersects(QRectF(event.rect()).adjusted(-3, -3, 3, 3)):
                    self._draw_node(painter, node, box)

    def _draw_edge(self, painter: QPainter, edge: DiagramEdge) -> None:
        source, target = self.box(edge.parent), self.box(edge.child)
        start = QPointF(source.center().x(), source.bottom())
        path, colour = QPainterPath(start), theme.colour("accent" if edge.lit else "faint")
        if source.top() == target.top():  # between neighbours in a row, an arc hangs below
            start += QPointF(9, 0)
            end = QPointF(target.center().x() - 9, target.bottom())
            sag = QPointF(0, min(24 + abs(end.x() - start.x()) / 5, 1.25 * (self.height() - end.y() - 4)))
            path = QPainterPath(start)
            path.cubicTo(start + sag, end + sag, end)
            heading = QLineF(end, end + sag + (start - end) / 12)
        else:
            end = QPointF(target.center().x(), target.top())
            bend = QPointF(0, (end.y() - start.y()) * 0.6)
            path.cubicTo(start + bend, end - bend, end - QPointF(0, 4))
            heading = QLineF(end, end - bend)
        painter.strokePath(path, QPen(colour, 2 if edge.lit else 1))
        wings = [end + QLineF.fromPolar(7, heading.angle() + turn).p2() for turn in (-26, 26)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([end, *wings]))
        painter.setFont(theme.font(11, edge.lit))
        painter.setPen(theme.colour("accent" if edge.lit else "muted"))
        side = 7 if end.x() > start.x() else -7 - painter.fontMetrics().horizontalAdvance(edge.text)
        painter.drawText(end + QPointF(side, -3), edge.text)

    def _draw_node(self, painter: QPainter, node: Node, box: QRectF) -> None:
        focused = node.key == self.current and self.hasFocus()
        outline = "text" if focused else "accent" if node.lit else "border"
        painter.setPen(QPen(theme.colour(outline), 1.5 if focused or node.lit else 1))
        painter.setBrush(theme.colour("accent_wash" if node.lit else "well"))
        painter.drawRoundedRect(box, 7, 7)
        inner = box.adjusted(4, 3, -4, -8 if node.shares else -3)
        lines = [(node.text, "text")]
        if node.detail:
            lines.append((node.detail, "muted"))
        for place, (text, token) in enumerate(lines):
            for size in range(11 if place else 12, 8, -1):  # smaller type before an ellipsis
                painter.setFont(theme.font(size, bold=not place))
                if painter.fontMetrics().horizontalAdvance(text) < inner.width() - 1:
                    break
            painter.setPen(theme.colour(token))
            height = inner.height() / len(lines)
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(inner.width()))
            painter.drawText(
                QRectF(inner.left(), inner.top() + place * height, inner.width(), height), _CENTRED, text
            )
        left, length = box.left() + 7, box.width() - 14
        for share, colour in node.shares:
            painter.fillRect(QRectF(left, box.bottom() - 7, share * length, 4), colour)
            left += share * length
