"""The panel that lists the classes with their counts in each part, and the data's warnings and credit."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QWidget

from core.base.errors import InputError
from core.data.dataset import Dataset
from core.data.split import Split
from core.editing import changes
from core.views.parameters.by_hand import with_class_renamed
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import menu_button, saved_as
from gui.widgets.editable import EditableTable
from gui.widgets.labels import label, literal
from gui.widgets.layout import column, row, scrolling
from gui.widgets.table import Cell
from gui.widgets.teach import ask_class_name


class ClassesPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self.table = controller, EditableTable("Classes", 22)
        saved_as(self.table, "data.classes")
        self.table.setShowGrid(False)
        self.heading = label("CLASSES", "heading")
        self.warnings, self.credit = label(role="warning", wrap=True), label(role="muted", wrap=True)
        for text in (self.warnings, self.credit):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.menu = menu_button("Class", self._offer, "Adds, renames or removes a class.", "flat")
        about = scrolling(column(self.warnings, self.credit, None))
        about.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        about.setAccessibleName("Warnings and credits")
        self.setLayout(column(row(self.heading, None, self.menu), (self.table, 3), (about, 1), spacing=4))
        self._shown: tuple[object, ...] = ()
        self.table.typed.connect(self._rename)

    def refresh(self) -> None:
        dataset, split = self._controller.dataset, self._controller.split
        if (shown := (dataset, split, theme.tokens, theme.scale)) == self._shown:
            return
        self._shown = shown
        self.menu.setEnabled(dataset is not None and not self._controller.exported)
        self.warnings.setText("" if dataset is None else "\n\n".join(dataset.warnings))
        self.warnings.setVisible(bool(self.warnings.text()))
        self.credit.setText("" if dataset is None else dataset.credit)
        rows = self._counts(dataset, split) if dataset is not None and split else []
        names = self._classes
        self.table.cells.source = lambda i, j: names[i] if j == 0 and i < len(names) else None
        self.table.show_rows(("class", "train", "validation", "test"), rows, numeric=(1, 2, 3))
        header = self.table.horizontalHeader()
        header.setMinimumSectionSize(theme.pixels(54))  # or large counts would squeeze the names away
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setMaximumHeight(theme.pixels(22 * len(rows) + 40))

    def _counts(self, dataset: Dataset, split: Split) -> list[list[Cell]]:
        counts = np.bincount(dataset.labels * 3 + split.parts, minlength=3 * len(dataset.classes)).reshape(
            -1, 3
        )
        if exported := self._controller.exported:
            counts[:, 0] = exported.training_counts
        names = [
            Cell(name, colour=self._controller.legend.colour(name), bold=True) for name in dataset.classes
        ]
        figures = zip((*names, Cell("all")), (*counts.tolist(), counts.sum(axis=0).tolist()), strict=True)
        return [[name, *(Cell(f"{count:,}", count) for count in own)] for name, own in figures]

    @property
    def _classes(self) -> tuple[str, ...]:
        return () if (dataset := self._controller.dataset) is None else dataset.classes

    def _offer(self, menu: QMenu) -> None:
        place = self.table.currentIndex().row()
        name = self._classes[place] if 0 <= place < len(self._classes) else None
        offer_class_edits(menu, self._controller, name, lambda: self._begin_renaming(place))

    def _begin_renaming(self, place: int) -> None:
        cell = self.table.cells.index(place, 0)
        if editor := self.table.indexWidget(cell):
            editor.setFocus()
        else:
            self.table.edit(cell)

    def _rename(self, place: int, _: int, name: str) -> None:
        if self._classes:
            rename_class(self._controller, self._classes[place], name)


def offer_class_edits(
    menu: QMenu, controller: Controller, name: str | None, rename: Callable[[], object]
) -> None:
    """Add the actions that add a class, and that rename or remove the class `name` if there is one."""

    def add() -> None:
        if (added := ask_class_name(menu.parentWidget() or menu)) and (
            dataset := controller.dataset
        ) is not None:
            controller.edit(dataset.with_classes([added]), controller.choices.data[1], "Add a class")

    def remove(name: str) -> None:
        controller.edit(*changes.without_class(*controller.choices.data, name), "Remove a class")

    if controller.dataset is not None:
        menu.addAction("Add a class…", add)
        if name:
            menu.addAction(literal(f"Rename “{name}”"), rename)
            menu.addAction("Remove it, with all its items", partial(remove, name))


def rename_class(controller: Controller, old: str, typed: str) -> None:
    dataset, split = controller.choices.data
    try:
        new = changes.class_name(typed)
    except InputError as error:
        controller.complain(error)
        return
    recipe = with_class_renamed(controller.recipe, dataset, old, new)
    controller.edit(changes.renamed_class(dataset, old, new), split, "Rename a class", recipe=recipe)
