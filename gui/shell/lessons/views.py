"""A stop's view is what the switches, lists and tables in sight stand at. Pages know nothing of it."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QTableView, QWidget

from core.training.stop import View
from gui.state.controller import Controller
from gui.widgets.controls import Segments

Control = QAbstractButton | QComboBox | QTableView
_MOST_ROWS = 5000
"""A selected row is looked for among this many."""


def _controls(roots: Sequence[QWidget]) -> Iterator[Control]:
    for root in roots:
        switches = [each for each in root.findChildren(QAbstractButton) if each.isCheckable()]
        found: list[Control] = [*switches, *root.findChildren(QComboBox), *root.findChildren(QTableView)]
        for each in found:
            in_sight = each.isVisibleTo(root) and each.window() is root.window()
            if isinstance(row := each.parent(), Segments):  # a button may be folded away for lack of room
                in_sight = row.isVisibleTo(root) and any(each is row.buttons[k] for k in row.offered())
            if in_sight and each.accessibleName() and each.isEnabled():
                yield each


def view_of(roots: Sequence[QWidget]) -> View:
    return {_key(each): value for each in _controls(roots) if (value := _read(each)) is not None}


def _key(control: Control) -> str:
    """A table may have the same name as the button that shows it."""
    return control.accessibleName() + " cell" * isinstance(control, QTableView)


def _read(control: Control) -> str | bool | None:
    """Of a row of buttons, only the one that is on counts. A table's cell is named as "column:first cell"."""
    if isinstance(control, QComboBox):
        return control.currentText()
    if isinstance(control, QAbstractButton):
        return control.isChecked() if control.isChecked() or not control.group() else None
    cell = control.currentIndex()
    chosen = cell.isValid() and control.selectionModel().hasSelection()
    return f"{cell.column()}:{str(cell.siblingAtColumn(0).data()).strip()}" if chosen else None


def _write(control: Control, value: str | bool) -> bool:
    """Says whether the control offers this value yet."""
    if isinstance(control, QAbstractButton):
        if control.isChecked() != bool(value):
            control.click()
        return True
    if isinstance(control, QComboBox):
        if (place := control.findText(str(value))) >= 0:
            control.setCurrentIndex(place)
        return place >= 0
    (column, _, first), cells = str(value).partition(":"), control.model()
    columns = [j for j in range(cells.columnCount()) if str(j) == column]
    for row in range(min(cells.rowCount(), _MOST_ROWS)) if columns else ():
        if str(cells.index(row, 0).data()).strip() == first:
            control.setCurrentIndex(cells.index(row, columns[0]))
            return True
    return False


class ViewSetter(QObject):
    """Pages offer some controls only once their lanes have answered, so it tries until the tab is at rest."""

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
        if not controller.player.stale and not self._set_offered() and not (self.wanted and controller.busy):
            self._timer.stop()

    def _set_offered(self) -> bool:
        """Sets the first control that it can, since that may bring others into sight or take them away."""
        for each in _controls(self._roots()) if self.wanted else ():
            if (key := _key(each)) in self.wanted and _write(each, self.wanted[key]):
                del self.wanted[key]
                return True
        return False
