"""The menu that adds, renames, retypes and removes a table's columns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QMenu

from core.data.columns.base import ColumnKind
from core.data.dataset import Dataset
from core.editing import columns, typed
from core.views.parameters.by_hand import renamed
from gui.pages.data.panel import ItemsPanel
from gui.widgets.controls import menu_button
from gui.widgets.labels import literal

_KINDS: dict[ColumnKind, str] = {
    "number": "Holds numbers",
    "category": "Holds categories",
    "date": "Holds dates",
}


def _renamable(dataset: Dataset) -> range:
    return range(len(typed.text_fields(dataset.items)), len(typed.headers(dataset)))


class ColumnMenu(QObject):
    def __init__(self, panel: ItemsPanel) -> None:
        super().__init__(panel)
        self._panel = panel
        self.button = menu_button("Column", self._offer, "Adds a column, or changes the selected one.")
        panel.table.horizontalHeader().sectionDoubleClicked.connect(self._rename)

    def _offer(self, menu: QMenu) -> None:
        dataset, position = self._panel.controller.dataset, self._panel.table.currentIndex().column()
        menu.addAction("Add a column…", self._add)
        if dataset is None or position not in _renamable(dataset):
            return
        name = typed.headers(dataset)[position]
        menu.addSeparator()
        menu.addAction(literal(f"Rename “{name}”…"), partial(self._rename, position))
        if not (column := typed.column_at(dataset, position)):
            return
        listed = ", ".join(column.type.categories) if column.type.declared else ""
        for kind, title in _KINDS.items():
            convert, held = partial(columns.as_kind, position=position, kind=kind), column.type.kind == kind
            action = menu.addAction(title, partial(self._change, "Retype a column", convert))
            action.setCheckable(True)
            action.setChecked(held)
            action.setEnabled(not held)
        menu.addAction("List its values…", partial(self._declare, position, listed))
        menu.addAction(
            "Make it the class",
            partial(self._change, "Change the class column", partial(columns.as_label, position=position)),
        )
        menu.addAction(
            "Remove it", partial(self._change, "Remove a column", partial(columns.without_column, name=name))
        )

    def _change(self, action: str, edit: Callable[[Dataset], Dataset]) -> None:
        self._panel.change_later(action, lambda dataset, split: (edit(dataset), split))

    def _ask(self, title: str, prompt: str, text: str = "") -> str | None:
        answer, accepted = QInputDialog.getText(self._panel, title, prompt, text=text)
        return answer if accepted else None

    def _add(self) -> None:
        if (name := self._ask("Add a column", "Its name")) is not None:
            self._change("Add a column", partial(columns.with_column, name=name))

    def _rename(self, position: int) -> None:
        dataset = self._panel.controller.dataset
        if dataset is None or position not in _renamable(dataset):
            return
        names = typed.headers(dataset)
        if name := self._ask("Rename a column", "Its name", names[position]):
            recipe = renamed(self._panel.controller.recipe, names[position], " ".join(name.split()), "column")
            self._panel.change(
                "Rename a column", lambda d, s: (columns.renamed_column(d, position, name), s), recipe
            )

    def _declare(self, position: int, listed: str) -> None:
        prompt = "Every value, between commas. Each counts in the smoothing, even if no row has it."
        if (text := self._ask("List the values", prompt, listed)) is not None:
            edit = partial(columns.as_categories, position=position, declared=typed.names_in(text))
            self._change("List a column’s values", edit)
