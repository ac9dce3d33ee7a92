"""The controls above the plane."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from core.data.dataset import Dataset
from core.views.boundary.other_runs import ORDERS
from core.views.boundary.plane import number_columns
from gui.pages.boundary.beside import fill_beside_menu
from gui.pages.boundary.tools import TOOLS
from gui.state.controller import Controller
from gui.widgets.controls import Choice, Segments, button, menu_button, saved_as
from gui.widgets.labels import literal
from gui.widgets.layout import column, row
from gui.widgets.more import More
from gui.widgets.plane.layers import marker
from gui.widgets.teach import ask_class_name

PRINCIPAL = ""
MOST_PAINTED_CLASSES = 10


class Toolbar(QWidget):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._columns = controller, list[str]()
        self.class_name = ""
        self.tools = Segments(TOOLS)
        saved_as(self.tools, "boundary.tool")
        self._class = menu_button("Class", self._fill_classes, "The class of the points that you add.")
        self._class.setObjectName("class")
        self.across = Choice("Across", "The column along the bottom, or the plane of greatest spread.", 10)
        saved_as(self.across, "boundary.across")
        self.up = Choice("Up", "The column up the side.", 10)
        saved_as(self.up, "boundary.up")
        self.groups = button("k-means", self.changed.emit, "Finds groups step by step, without the classes.")
        self.groups.setCheckable(True)
        saved_as(self.groups, "boundary.groups")
        tip = "Puts a second model on the same points, under the same playhead."
        self._beside = menu_button("Compare with", partial(fill_beside_menu, controller), tip)
        tip = f"Trains again on {ORDERS} other orders of the examples, and draws where each run ends."
        self.other_runs = button("Reshuffled runs", tip=tip)
        self.other_runs.setCheckable(True)
        saved_as(self.other_runs, "boundary.other-runs")
        self.more = More("plane", "Spraying, moving and erasing points, a second model, and k-means.")
        for signal in (self.tools.chosen, self.across.chosen, self.up.chosen, self.more.changed):
            signal.connect(self._chosen)
        tools = row(self.tools, self._class, self.across, self.up, None, self.more, spacing=4)
        extras = (self._beside, self.groups, self.other_runs)
        for each in extras:
            each.setProperty("role", "flat")
        self.setLayout(column(tools, row(*extras, None, spacing=4), spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def axes(self) -> tuple[str, str] | None:
        """The columns along the bottom and up the side, or None for the principal plane."""
        return (str(self.across.key()), str(self.up.key() or "")) if self.across.key() else None

    def show_dataset(self, dataset: Dataset) -> None:
        paintable = dataset.noun == "point" and not self._controller.exported
        numbers = number_columns(dataset)
        numbers = [name for name in numbers if name in self._controller.recipe.columns] or numbers
        if numbers != self._columns or not self.across.count():
            has_axes = len(numbers) > 1 or len(numbers) == len(dataset.layout.columns)
            self._columns, named = numbers, [(name, name) for name in numbers] * has_axes
            first = numbers[0] if 0 < len(named) <= 8 else PRINCIPAL
            self.across.offer([*named, (PRINCIPAL, "Principal plane")], first)
            self._offer_up()
        only_unlabelled = bool(dataset.unlabelled and not len(dataset))
        if only_unlabelled:
            self.groups.setChecked(True)
        if not paintable or only_unlabelled:
            self.tools.select("probe")
        elif not len(dataset) and not self.class_name:  # a new sheet has nothing to probe
            self.tools.select("add")
        if self.class_name not in dataset.classes:
            self.class_name = next(iter(dataset.classes), "")
        self.tools.setVisible(paintable)
        tool = self.tools.current()
        self.tools.tuck(() if self.more.is_open else ("spray", "move", "erase"))
        self.more.tuck(self._class, offered=paintable, changed=tool in ("add", "spray"))
        self.across.setVisible(not paintable)
        self.up.setVisible(not paintable and bool(self.axes and self.axes[1]))
        self._class.setText(literal(self.class_name[:8] or "Class"))
        self._class.setIcon(self._icon(self.class_name))

    def show_extras(self) -> None:
        """Show the second row's buttons that can act, if More is open or they are in use."""
        controller, tuck = self._controller, self.more.tuck
        trainable = bool(controller.split and controller.split.sizes()[0] and not controller.exported)
        tuck(self._beside, offered=not controller.exported, changed=bool(controller.staging.beside))
        tuck(self.groups, offered=trainable or self.groups.isChecked(), changed=self.groups.isChecked())
        tuck(self.other_runs, offered=trainable and bool(self.axes), changed=self.other_runs.isChecked())

    def _offer_up(self) -> None:
        self.up.offer([(name, name) for name in self._columns if name != self.across.key()])

    def _chosen(self) -> None:
        self._offer_up()
        self.changed.emit()

    def _icon(self, name: str) -> QIcon:
        legend = self._controller.legend
        return QIcon(marker(legend.marker(name), legend.colour(name), 10, hollow=False))

    def _fill_classes(self, menu: QMenu) -> None:
        classes = self._controller.dataset.classes if self._controller.dataset is not None else ()
        for name in classes:
            menu.addAction(self._icon(name), literal(name), partial(self._choose_class, name))
        menu.addSeparator()
        new = menu.addAction("A new class…", lambda: self._choose_class(ask_class_name(self)))
        new.setEnabled(len(classes) < MOST_PAINTED_CLASSES)

    def _choose_class(self, name: str) -> None:
        dataset, split = self._controller.dataset, self._controller.split
        if name and dataset is not None and split:
            self.class_name = name
            if self.tools.current() != "spray":
                self.tools.select("add")
            if name not in dataset.classes:
                self._controller.edit(dataset.with_classes([name]), split, f"Add the class “{name}”")
            self.changed.emit()
