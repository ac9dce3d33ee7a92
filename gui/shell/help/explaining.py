"""Explains technical words from the glossary, in tooltips and all together on F1."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QCursor, QGuiApplication, QHelpEvent, QMouseEvent, QWindow
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QTableView,
    QToolTip,
    QWidget,
)

from core.base.bidi import escaped
from gui.base import theme
from gui.base.keys import spelt
from gui.shell.help.glossary import GlossaryEntry, entries_in
from gui.widgets.editable import EditableTable
from gui.widgets.row_form import RowForm
from gui.widgets.verdict import VerdictName

_MOST_IN_A_TIP = 5
_MOST_ROWS = 20


def _words_of(widget: QWidget, place: QPoint | None = None) -> str:
    """What a widget says. In a table, that is the heading or the row's name at `place`, or all of them."""
    if _shows_users_words(widget):
        return ""
    if isinstance(parent := widget.parentWidget(), QAbstractScrollArea) and widget is parent.viewport():
        widget = parent
    if isinstance(widget, QLabel | QAbstractButton):
        return re.sub(r"<[^>]*>", "", widget.text())
    if isinstance(widget, QComboBox):
        return f"{widget.currentText()}. {widget.accessibleName()}"
    if isinstance(widget, QHeaderView):
        sections = (
            [widget.logicalIndexAt(place)] if place is not None else range(min(widget.count(), _MOST_ROWS))
        )
        return ". ".join(str(widget.model().headerData(each, widget.orientation())) for each in sections)
    if isinstance(widget, QTableView) and (cells := widget.model()):
        rows = [widget.rowAt(place.y())] if place is not None else range(min(cells.rowCount(), _MOST_ROWS))
        return ". ".join(str(cells.index(each, 0).data() or "") for each in rows)
    return f"{widget.accessibleName()}. {widget.accessibleDescription()}"


def _shows_users_words(widget: QWidget | None) -> bool:
    """Whether a widget shows the user's own names, such as columns, which the glossary must not explain."""
    own = isinstance(widget, RowForm | EditableTable | VerdictName)
    return own or (widget is not None and _shows_users_words(widget.parentWidget()))


def _tip_of(widget: QWidget, place: QPoint) -> str | None:
    """The widget's own tooltip, or None if it is painted by hand and may work one out for itself."""
    view, role = widget.parentWidget(), Qt.ItemDataRole.ToolTipRole
    if isinstance(view, QHeaderView):
        return str(view.model().headerData(view.logicalIndexAt(place), view.orientation(), role) or "")
    if isinstance(view, QTableView):
        return str(view.indexAt(place).data(role) or "")
    if isinstance(view, QAbstractScrollArea):
        widget = view
    return widget.toolTip() or ("" if isinstance(widget, QLabel | QAbstractButton | QComboBox) else None)


def _in_sight(widget: QWidget) -> Iterator[QWidget]:
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            yield child
            yield from _in_sight(child)


def entries_on_screen(window: QWidget) -> tuple[list[GlossaryEntry], list[GlossaryEntry]]:
    """The glossary entries for the words under the pointer or focus, and those for the rest of the window."""
    near = filter(None, (QApplication.widgetAt(QCursor.pos()), window.focusWidget()))
    first = entries_in(". ".join(_words_of(each) for each in near if each.window() is window))
    rest = set(entries_in(". ".join(map(_words_of, _in_sight(window))))) - set(first)
    return first, sorted(rest, key=lambda entry: entry.term.lower())


class Explainer(QObject):
    """Adds the glossary's sentences to tooltips.

    It watches only the active window and the widget under the pointer. A filter on the whole application
    would call into Python at every paint.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch)
        self._window = window
        window.installEventFilter(self)
        self._watch(window.windowHandle())

    def _watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and isinstance(watched, QWidget):
            if watched is not self._window:
                tip = _tip_of(watched, event.pos())
                return tip is not None and _show_tip(watched, event, tip)
            # No widget had a tip, so the event has come up to the window.
            return (widget := self._window.childAt(event.pos())) is not None and _show_tip(widget, event, "")
        if event.type() == QEvent.Type.Leave and isinstance(watched, QWidget) and watched is not self._window:
            watched.removeEventFilter(self)
        elif isinstance(event, QMouseEvent) and isinstance(watched, QWindow) and not event.buttons():
            widget = QApplication.widgetAt(event.globalPosition().toPoint())
            if widget:
                widget.installEventFilter(self)
        return False


def _show_tip(widget: QWidget, event: QHelpEvent, own: str) -> bool:
    """Show the widget's `own` tip above the sentences for its words, and say whether it has any."""
    found = entries_in(_words_of(widget, widget.mapFromGlobal(event.globalPos())))[:_MOST_IN_A_TIP]
    if found:
        parts = [own.removeprefix("<qt>").removesuffix("</qt>")] * bool(own)
        parts += [f"<b>{escaped(entry.term)}:</b> {escaped(entry.sentence)}" for entry in found]
        parts.append(
            f"<span style='color: {theme.tokens.muted}'>Press {spelt('F1')} for the glossary.</span>"
        )
        QToolTip.showText(event.globalPos(), "".join(f"<p>{part}</p>" for part in parts), widget)
    return bool(found)
