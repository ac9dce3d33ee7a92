"""The context menus by which any plot saves as PNG or SVG, and any table copies or saves as CSV."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from core.files.atomic import write_bytes
from core.files.spreadsheet import csv_text
from gui.state.workers import Worker
from gui.widgets import pictures
from gui.widgets.dialogs import choose_target
from gui.widgets.filling import offer_filling
from gui.widgets.focus import FocusRing

T = TypeVar("T")
Rows = Iterable[Iterable[object]]


def saves_as_picture(widget: QWidget, title: str) -> None:
    _add(widget, "Copy picture", lambda: QApplication.clipboard().setImage(pictures.image(widget)))
    _add(widget, "Save as PNG…", partial(_save_picture, widget, title, "png", pictures.png))
    _add(widget, "Save as SVG…", partial(_save_picture, widget, title, "svg", pictures.svg))
    offer_filling(widget)


def saves_as_csv(widget: QWidget, title: str, rows: Callable[[], Rows]) -> None:
    """Add Copy and Save as CSV to a widget's context menu.

    `rows` is called on the GUI thread, and what it returns is iterated on a worker.
    """

    def copy(delimiter: str) -> None:
        table = rows()
        _in_background(widget, lambda: csv_text(table, delimiter), QApplication.clipboard().setText)

    def save() -> None:
        table = rows()
        # Without the mark, Excel misreads UTF-8.
        _save(widget, title, "csv", lambda: csv_text(table).encode("utf-8-sig"))

    for_cells = _add(widget, "Copy table", lambda: copy("\t"))
    for_cells.setShortcut(QKeySequence("Ctrl+Shift+C"))
    _add(widget, "Copy as CSV", lambda: copy(","))
    _add(widget, "Save as CSV…", save)


def _add(widget: QWidget, text: str, action: Callable[[], object]) -> QAction:
    made = QAction(text, widget, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
    made.triggered.connect(lambda: action())
    widget.addAction(made)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    if widget.focusPolicy() == Qt.FocusPolicy.NoFocus:
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the menu key reaches it
        FocusRing(widget)
    return made


def _in_background(widget: QWidget, work: Callable[[], T], deliver: Callable[[T], None]) -> None:
    """Run `work` once on a worker of its own, and deliver the result. Errors reach the window's banner."""
    worker = Worker(widget)
    worker.stream(lambda: [work()], deliver, done=worker.close)


def _save_picture(widget: QWidget, title: str, suffix: str, draw: Callable[[QWidget], bytes]) -> None:
    picture = draw(widget)
    _save(widget, title, suffix, lambda: picture)


def _save(widget: QWidget, title: str, suffix: str, content: Callable[[], bytes]) -> None:
    def chosen(path: Path) -> None:
        _in_background(widget, lambda: write_bytes(path, content()), lambda _: None)

    choose_target(widget, "Save", f"{title}.{suffix}", suffix.upper(), chosen)
