"""The context menus by which any plot saves as PNG or SVG, and any table copies or saves as CSV."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QImage, QKeySequence, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from core.atomic import replacing
from core.spreadsheet import csv_text
from gui import theme
from gui.lanes import Lane
from gui.widgets.focus import FocusRing

Rows = Iterable[Iterable[object]]
_SHARPNESS = 2


def saves_as_picture(widget: QWidget, title: str) -> None:
    _add(widget, "Copy picture", lambda: QApplication.clipboard().setImage(_image(widget)))
    _add(widget, "Save as PNG…", lambda: _save(widget, title, "png", lambda: _ready(_png(widget))))
    _add(widget, "Save as SVG…", lambda: _save(widget, title, "svg", lambda: _ready(_svg(widget))))


def saves_as_csv(widget: QWidget, title: str, rows: Callable[[], Rows]) -> None:
    """`rows` is called on the GUI thread, and what it returns is gone through on a lane."""

    def copy(delimiter: str) -> None:
        table = rows()
        _lane(widget).ask(lambda: csv_text(table, delimiter), QApplication.clipboard().setText)

    def content() -> Callable[[], bytes]:
        table = rows()
        return lambda: csv_text(table).encode("utf-8-sig")  # without the mark, Excel misreads UTF-8

    for_cells = _add(widget, "Copy table", lambda: copy("\t"))
    for_cells.setShortcut(QKeySequence("Ctrl+Shift+C"))
    _add(widget, "Copy as CSV", lambda: copy(","))
    _add(widget, "Save as CSV…", lambda: _save(widget, title, "csv", content))


def _add(widget: QWidget, text: str, action: Callable[[], object]) -> QAction:
    made = QAction(text, widget, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
    made.triggered.connect(lambda: action())
    widget.addAction(made)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    if widget.focusPolicy() == Qt.FocusPolicy.NoFocus:
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the menu key reaches it
        FocusRing(widget)
    return made


def _lane(widget: QWidget) -> Lane:
    """An error reaches the window's banner by way of the exception hook."""
    return Lane(widget)


def _ready(data: bytes) -> Callable[[], bytes]:
    return lambda: data


def _save(widget: QWidget, title: str, suffix: str, prepare: Callable[[], Callable[[], bytes]]) -> None:
    content = prepare()
    chosen, _ = QFileDialog.getSaveFileName(
        widget, "Save", f"{title}.{suffix}", f"{suffix.upper()} (*.{suffix})"
    )

    def write() -> None:
        with replacing(chosen if Path(chosen).suffix else f"{chosen}.{suffix}") as file:
            file.write(content())

    if chosen:
        _lane(widget).ask(write, lambda _: None)


def _draw(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.fillRect(widget.rect(), theme.colour("card"))
        # A graphics view has a `render` of its own, with other arguments.
        QWidget.render(widget, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


def _image(widget: QWidget) -> QImage:
    image = QImage(widget.size() * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    _draw(widget, image)
    return image


def _png(widget: QWidget) -> bytes:
    buffer = QBuffer()
    _image(widget).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _svg(widget: QWidget) -> bytes:
    buffer, drawing = QBuffer(), QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setSize(QSize(widget.size()))
    drawing.setViewBox(widget.rect())
    drawing.setResolution(widget.logicalDpiX())
    _draw(widget, drawing)
    return bytes(buffer.data().data())
