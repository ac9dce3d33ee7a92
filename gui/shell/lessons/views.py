"""Reads and restores a stop's view: the values of the visible controls, by their `saved_as` keys."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QAbstractButton, QTableView, QWidget

from core.training.stop import View
from gui.state.controller import Controller
from gui.widgets.controls import SAVED_AS, Choice, Segments

Control = Segments | QAbstractButton | Choice | QTableView
_MOST_ROWS = 5000
"""How many of a table's rows are searched for the one that a stop selects."""


def _controls(roots: Sequence[QWidget], *, hidden_too: bool = False) -> list[Control]:
    """The enabled controls under `roots` that have a `saved_as` key, the visible ones first."""
    in_sight: list[Control] = []
    hidden: list[Control] = []
    for root in roots:
        found: list[Control] = [*root.findChildren(Segments), *root.findChildren(QAbstractButton)]
        found += [*root.findChildren(Choice), *root.findChildren(QTableView)]
        for each in found:
            if each.property(SAVED_AS) and each.isEnabled():
                (in_sight if each.isVisibleTo(root) else hidden).append(each)
    return in_sight + hidden if hidden_too else in_sight


def view_of(roots: Sequence[QWidget], *, hidden_too: bool = False) -> View:
    controls = _controls(roots, hidden_too=hidden_too)
    return {each.property(SAVED_AS): value for each in controls if (value := _read(each)) is not None}


def _read(control: Control) -> str | bool | None:
    """Gives the key of the option that is chosen, or a table's selected cell as "column:row:first cell"."""
    if isinstance(control, Segments):
        return control.current() or None
    if isinstance(control, Choice):
        return str(control.key()) if control.count() else None
    if isinstance(control, QAbstractButton):
        return control.isChecked()
    cell = control.currentIndex()
    chosen = cell.isValid() and control.selectionModel().hasSelection()
    return f"{cell.column()}:{cell.row()}:{_first_cell(control, cell.row())}" if chosen else None


def _write(control: Control, value: str | bool, last_try: bool) -> bool:
    """Set a control to a saved value as a user would. Return False if it does not offer that value yet."""
    if isinstance(control, QTableView):
        return _select(control, str(value), last_try)
    if isinstance(control, QAbstractButton):
        if control.isChecked() != bool(value):
            control.click()
        return True
    keys = list(map(str, control.offered()))
    if value not in keys:
        return False
    if isinstance(control, Choice):
        control.setCurrentIndex(keys.index(str(value)))
    elif control.current() != value:
        control.buttons[str(value)].click()
    return True


def _select(table: QTableView, cell: str, last_try: bool) -> bool:
    """Select a saved table cell, finding its row by first cell or else by position. Say if it was found."""
    column, _, rest = cell.partition(":")
    place, _, first = rest.partition(":")
    cells = table.model()
    rows = range(min(cells.rowCount(), _MOST_ROWS))
    columns = [j for j in range(cells.columnCount()) if str(j) == column]
    in_place = [i for i in rows if str(i) == place]
    named = (i for i in (*in_place, *rows) if _first_cell(table, i) == first)
    row = next(named, in_place[0] if in_place and last_try else None)
    if row is None or not columns:
        return False
    table.setCurrentIndex(cells.index(row, columns[0]))
    return True


def _first_cell(table: QTableView, row: int) -> str:
    return str(table.model().index(row, 0).data()).strip()


class ViewSetter(QObject):
    """Sets the controls to a stop's saved view, retrying until pages have offered them or the tab is idle.

    Its last try also reaches controls that are out of sight, such as those that a page has folded away.
    """

    def __init__(self, controller: Controller, roots: Callable[[], Sequence[QWidget]]) -> None:
        super().__init__(controller)
        self._controller, self._roots = controller, roots
        self.wanted: View = {}
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._try)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def show(self, view: View) -> None:
        self.wanted = dict(view)
        self._timer.start()

    def _try(self) -> None:
        controller = self._controller
        if controller.player.stale or self._set_one(last_try=False) or (self.wanted and controller.busy):
            return
        if not self._set_one(last_try=True):
            self._timer.stop()

    def _set_one(self, last_try: bool) -> bool:
        """Set one control to its saved value, which may show or hide others. Return whether any was set."""
        for each in _controls(self._roots(), hidden_too=last_try) if self.wanted else ():
            if (key := each.property(SAVED_AS)) in self.wanted and _write(each, self.wanted[key], last_try):
                del self.wanted[key]
                return True
        return False
