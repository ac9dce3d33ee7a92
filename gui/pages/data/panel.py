"""The base class of the panels that list items: filtering, and the edits that apply to any item."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array
from core.data.dataset import NO_CLASS, Dataset
from core.data.split import Part, Split
from core.editing import changes, unlabelled
from core.editing.unlabelled import Edit
from core.training.recipe import Recipe
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import Choice, menu_button, saved_as
from gui.widgets.editable import EditableTable
from gui.widgets.labels import label, literal
from gui.widgets.layout import column, row
from gui.widgets.teach import ask_class_name

_PARTS = {"train": Part.TRAIN, "validation": Part.VALIDATION, "test": Part.TEST}
CLASS = "class:"
"""What starts the filter's key for one class."""


class ItemsPanel(QWidget):
    def __init__(self, controller: Controller, table: EditableTable | None = None) -> None:
        super().__init__()
        self.controller, self._worker = controller, controller.worker(self)
        self.table, self.banner = table or EditableTable("Items"), Banner()
        saved_as(self.table, "data.items")
        self.notes, self.hint = label(role="muted", wrap=True), label(role="empty")
        self.filter = Choice("Which items to show", "Shows one class or one part.", 10)
        saved_as(self.filter, "data.filter")
        self.edit_button = menu_button(
            "Item", self.offer_edits, "Tries, relabels, moves or removes the selection."
        )
        self.tools = QWidget()
        self.toolbar = row(None, self.filter, self.edit_button)
        self.tools.setLayout(self.toolbar)
        self.body = column(self.banner, (self.table, 1), (self.hint, 1), self.notes)
        self.setLayout(self.body)
        self.rows: Array = np.zeros(0, int)
        """The rows of the sheet that are listed. Test items are among them only once the test is opened."""
        self._shown: tuple[object, ...] = ()
        self._sheet: tuple[object, tuple[Dataset, Split]] | None = None
        self.filter.chosen.connect(lambda: self.refresh())

    def sheet(self) -> tuple[Dataset, Split]:
        """Gives the labelled and the unlabelled items together. All rows here are rows of this sheet."""
        dataset, split = data = self.controller.dataset, self.controller.split
        assert dataset is not None and split
        if not self._sheet or self._sheet[0] != data:
            self._sheet = data, unlabelled.together(dataset, split)
        return self._sheet[1]

    def labelled_row(self, row: int) -> int | None:
        found = int(unlabelled.labelled_rows(self.sheet()[0])[row])
        return None if found < 0 else found

    def selected(self) -> Array:
        """Gives the selected items, as rows of the dataset."""
        raise NotImplementedError

    def list_items(self, dataset: Dataset, split: Split) -> None:
        raise NotImplementedError

    def refresh(self, *, anew: bool = False) -> None:
        dataset, split = self.controller.dataset, self.controller.split
        usable = dataset is not None and not self.controller.exported
        self.table.setVisible(usable)
        self.tools.setVisible(usable)
        self.hint.setVisible(not usable)
        self.hint.setText(
            "An exported model carries none of its items." if self.controller.exported else "Loading…"
        )
        if dataset is None or not split or not usable:
            self.rows, self._shown = np.zeros(0, int), ()
            self.notes.setText("")
            return
        opened, model = self.controller.sealing.is_open, self.controller.recipe.model
        shown = (dataset, split, opened, model, self.filter.key(), theme.tokens, theme.scale)
        if shown == self._shown and not anew:
            return
        parts = [("train", "Training only"), ("validation", "Validation only")] if split.sizes()[1] else []
        if opened:
            parts.append(("test", "Test only"))
        classes = [(CLASS + name, f"Class {name}") for name in dataset.classes]
        waiting = [(CLASS + NO_CLASS, "Unlabelled only")] if dataset.unlabelled else []
        self.filter.offer([("", "All items"), *parts, *waiting, *classes])
        self._shown = shown
        dataset, split = self.sheet()
        wanted, key = (split.parts != Part.TEST) | opened, str(self.filter.key())
        if key in _PARTS:
            wanted &= (split.parts == _PARTS[key]) & (unlabelled.labelled_rows(dataset) >= 0)
        elif key:
            wanted &= dataset.labels == dataset.classes.index(key.removeprefix(CLASS))
        self.rows = np.flatnonzero(wanted)
        self.list_items(dataset, split)

    def count(self, dataset: Dataset, split: Split) -> str:
        size, opened = split.sizes()[2], self.controller.sealing.is_open
        sealed = (
            "; an edit seals the test part again" if opened else f"; {size:,} more are sealed for the test"
        )
        blank = NO_CLASS in dataset.classes and np.sum(unlabelled.labelled_rows(dataset)[self.rows] < 0)
        waiting = f", {blank:,} of them unlabelled" if blank else ""
        return f"{counted(len(self.rows), dataset.noun)}{waiting}{sealed if size else ''}."

    def change(self, action: str, edit: Edit, recipe: Recipe | None = None) -> bool:
        """Apply a quick edit to the data on the GUI thread. Return whether it was accepted."""
        dataset, split = self.controller.dataset, self.controller.split
        self.banner.tell("")
        if dataset is None or not split:
            return False
        try:
            edited, split = unlabelled.apart(*edit(*self.sheet()))
            if self.controller.recipe.textbook:
                edited = changes.with_two_classes(dataset, edited)
            self.controller.edit(edited, split, action, recipe=recipe)
        except InputError as error:
            self.banner.complain(error)
            return False
        return True

    def change_later(self, action: str, edit: Edit) -> None:
        """Apply an edit that may take long, by computing it on a worker."""
        dataset, split = self.controller.dataset, self.controller.split

        def adopt(result: tuple[Dataset, Split]) -> None:
            if self.controller.dataset is dataset and self.controller.split is split:
                self.change(action, lambda *_: result)
            else:
                self.banner.tell(f"The data changed meanwhile, so “{action}” was left undone.", "warning")

        if dataset is not None and split:
            self._worker.ask(
                partial(unlabelled.edited, dataset, split, edit), adopt, self.banner.complain, patient=True
            )

    def offer_edits(self, menu: QMenu) -> None:
        rows, dataset = self.selected(), self.controller.dataset
        if dataset is None or not len(rows):
            menu.addAction("Select an item first").setEnabled(False)
            return
        menu.addAction("Open on the Try page", partial(self.open_in_try, int(rows[0])))
        classes = menu.addMenu("Set the class")
        for name in dataset.classes[:50]:
            classes.addAction(literal(name), partial(self.relabel, name))
        classes.addAction("New class…", lambda: self.relabel(ask_class_name(self) or None))
        classes.addAction("No class", partial(self.relabel, NO_CLASS))
        self.offer_more(menu, rows)
        menu.addAction(f"Remove {counted(len(rows), dataset.noun)}", self.remove)

    def open_in_try(self, row: int) -> None:
        dataset, own = self.controller.dataset, self.labelled_row(row)
        if dataset is None or own is None:
            self.controller.try_item(self.sheet()[0].items.take(np.array([row])))
        else:
            self.controller.open_item(dataset, own)

    def offer_more(self, menu: QMenu, rows: Array) -> None:
        """Adds the actions that only this kind of item has."""

    def relabel(self, name: str | None) -> None:
        rows = self.selected()
        if name is not None:
            self.change("Set the class", lambda d, s: (changes.relabelled(d, rows, [name] * len(rows)), s))

    def remove(self) -> None:
        rows = self.selected()

        def without(dataset: Dataset, split: Split) -> tuple[Dataset, Split]:
            rest, parts = changes.removed(dataset, split, rows)
            return changes.without_emptied_classes(dataset, rest), parts

        if len(rows):
            self.change_later("Remove items", without)
