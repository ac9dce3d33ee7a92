"""Draws a widget as a PNG or an SVG picture, whose lines and markers do not depend on the screen."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QPoint, QPointF
from PySide6.QtGui import QGuiApplication, QImage, QPaintDevice, QPainter, QPen, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from core.base.bidi import isolated
from gui.base import theme

_SHARPNESS = 2
_SVG = "{http://www.w3.org/2000/svg}"
_POINT = re.compile(r"([-+0-9.e]+),([-+0-9.e]+)")


def image(widget: QWidget) -> QImage:
    made = QImage(widget.size() * _SHARPNESS, QImage.Format.Format_RGB32)
    made.setDevicePixelRatio(_SHARPNESS)
    _draw(widget, made)
    return made


def png(widget: QWidget) -> bytes:
    buffer = QBuffer()
    image(widget).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(widget: QWidget) -> bytes:
    buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setSize(widget.size())
    drawing.setViewBox(widget.rect())
    drawing.setResolution(widget.logicalDpiX())
    drawing.setTitle(widget.accessibleName())
    _draw(widget, drawing)
    # Qt writes a label's control characters as they are, which XML forbids.
    root = ElementTree.fromstring(isolated(bytes(buffer.data().data()).decode()))
    for group in root.iterfind(f".//{_SVG}g[@transform]/*[@vector-effect='non-scaling-stroke']/.."):
        _apply_transform(group)
    ElementTree.register_namespace("", _SVG.strip("{}"))
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def _draw(widget: QWidget, device: QPaintDevice) -> None:
    with _plots_for_export(widget, device.devicePixelRatioF()), QPainter(device) as painter:
        painter.fillRect(widget.rect(), theme.colour("card"))
        # A graphics view has a `render` of its own, with other arguments.
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


@contextmanager
def _plots_for_export(widget: QWidget, ratio: float) -> Iterator[None]:
    """Suit pyqtgraph's items to a device with this pixel ratio, and afterwards to the screen again.

    On the screen, markers are stamped from one cached bitmap, and pens count the screen's own pixels.
    """
    views = [widget] if isinstance(widget, QGraphicsView) else widget.findChildren(QGraphicsView)
    items = [item for view in views for item in view.items() if hasattr(item, "setExportMode")]
    held = [value for item in items for value in (*vars(item).values(), *getattr(item, "opts", {}).values())]
    pens = [(pen, pen.widthF()) for pen in held if isinstance(pen, QPen) and pen.isCosmetic()]

    def suit(exporting: bool, scale: float) -> None:
        for pen, width in pens:
            pen.setWidthF(width * scale)
        for item in items:
            item.setExportMode(exporting)
            if hasattr(item, "setSegmentedLineMode"):  # segments are quicker, but their seams show
                item.setSegmentedLineMode("off" if exporting else "on")
            if hasattr(item, "picture"):  # an axis replays what it last drew
                item.picture = None

    suit(True, ratio / QGuiApplication.primaryScreen().devicePixelRatio())
    try:
        yield
    finally:
        suit(False, 1)


def _apply_transform(group: ElementTree.Element) -> None:
    """Move a group's lines from a plot's coordinates into the picture's.

    Qt marks them as non-scaling strokes instead. Those stay thin when the picture is enlarged, and a viewer
    that knows only SVG 1.1 draws them hundreds of pixels wide.
    """
    written = group.attrib.pop("transform")
    transform = QTransform(*map(float, written.removeprefix("matrix(").removesuffix(")").split(",")))
    for shape in group:
        if shape.attrib.pop("vector-effect", "") != "non-scaling-stroke":
            shape.set("transform", written)
            continue
        if shape.tag == f"{_SVG}rect":
            x, y, width, height = (float(shape.attrib.pop(key)) for key in ("x", "y", "width", "height"))
            shape.tag = f"{_SVG}polygon"
            shape.set("points", f"{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}")
        for key in shape.attrib.keys() & {"points", "d"}:
            shape.set(key, _POINT.sub(partial(_moved, transform), shape.attrib[key]))


def _moved(transform: QTransform, point: re.Match[str]) -> str:
    moved = transform.map(QPointF(float(point[1]), float(point[2])))
    return f"{moved.x():.2f},{moved.y():.2f}"
