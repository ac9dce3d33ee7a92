"""The editor for parameters set by hand, which needs no data at all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.items import KINDS
from core.data.tokenisers import LATEST, words
from core.editing import columns, typed
from core.editing.blank import blank_table
from core.editing.changes import class_name
from core.models.abilities import SettableByHand
from core.models.hand_set import HandSet, Slot, Slots, slots_of
from core.readers.paste import parse_pasted
from core.training.frame import Frame
from core.views.parameters import by_hand
from gui.base import theme
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import button, saved_as
from gui.widgets.editable import EditableTable
from gui.widgets.labels import label, name
from gui.widgets.layout import GAP, Card, row
from gui.widgets.table import Cell


def _field(accessible: str, placeholder: str, tip: str, entered: Callable[[], None]) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    name(field, accessible, tip)
    field.returnPressed.connect(entered)
    return field


class HandView(View):
    key = "by-hand"
    title, tip = "Set by hand", "Type in a prior and tables, or weights, with or without data."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table, self.banner = EditableTable("Parameters set by hand"), Banner()
        saved_as(self.table, "model.by-hand")
        self.notes, self.hint = label(role="muted", wrap=True), label("Add the classes first.", "empty")
        self.apply = button(
            "Apply", self._guarded(self._apply), "Checks these values, and uses them.", "primary"
        )
        self.clear = button("Clear all", self._clear, "Leaves every parameter to the data.")
        sheet = Card("Parameters", self.banner, (self.table, 1), (self.hint, 1), self.notes)
        sheet.header.addWidget(self.clear)
        sheet.header.addWidget(self.apply)
        self.setLayout(row((sheet, 7), (self._additions(), 3), spacing=GAP))
        self.table.least_width = 96
        self._sheet = Slots()
        self._typed: dict[tuple[Slot, str], str] = {}
        """What has been typed since the last Apply."""
        self._words: list[str] = []
        self.table.typed.connect(lambda i, j, text: self._type(i, j, [[text]]))
        self.table.pasted.connect(self._paste)
        self.table.deleted.connect(self._delete)

    def _additions(self) -> Card:
        add_classes, add_feature = self._guarded(self._add_classes), self._guarded(self._add_feature)
        self.new_classes = _field(
            "Classes to add", "names, such as spam, safe", "Class names, between commas.", add_classes
        )
        self.new_feature = _field("Feature to add", "name", "A new column, or words to know.", add_feature)
        tip = "A category’s values, between commas. With none, the feature is a number."
        self.new_values = _field("Its values", "values, or none for a number", tip, add_feature)
        self._feature_heading = label("NEW FEATURE", "heading")
        self._feature_heading.setContentsMargins(0, 8, 0, 0)
        self.add_feature = button("Add feature", add_feature, "Gives it rows in the sheet.")
        self.remove = button(
            "Remove", self._guarded(self._remove), "Removes the selected row’s column.", "flat"
        )
        classes = row(self.new_classes, button("Add", add_classes, "Adds these classes."))
        feature = (self._feature_heading, self.new_feature, self.new_values)
        return Card("New classes", classes, *feature, row(self.add_feature, self.remove, None), None)

    def _guarded(self, action: Callable[[], None]) -> Callable[[], None]:
        def attempt() -> None:
            self.banner.tell("")
            try:
                action()
            except InputError as error:
                self.banner.complain(error)

        return attempt

    def work(self, frame: Frame, make: object) -> Callable[[], Slots]:
        if frame.setup.dataset.kind != "text" or not isinstance(frame.model, SettableByHand):
            self._words = []
        return partial(by_hand.slots, frame.setup, self.controller.recipe.hand_set, tuple(self._words))

    def present(self, frame: Frame | None, result: Slots) -> None:
        self._sheet = result
        kind = self.controller.kind
        self.new_feature.setPlaceholderText("words, such as cash free" if kind == "text" else "name")
        for widget in (self._feature_heading, self.new_feature, self.add_feature):
            widget.setVisible(not KINDS[kind].is_pictured)
        for widget in (self.new_values, self.remove):
            widget.setVisible(kind == "table")
        self.table.setVisible(bool(frame))
        self.hint.setVisible(not frame)
        self.notes.setText(result.note)
        self._show()

    def _show(self) -> None:
        slots, classes, typed_in = self._sheet.rows, self._sheet.owners, dict(self._typed)
        texts = {place: by_hand.written(value) for place, value in self._sheet.entries.items()} | typed_in
        wash, closed = theme.colour("warning_wash"), theme.colour("line")

        def cell(i: int, j: int) -> Cell | str:
            if not j:
                return slots[i].title
            place = (slots[i], classes[j - 1])
            if not slots[i].belongs_to(place[1]):
                return Cell("", background=closed)
            return Cell(texts.get(place, ""), background=wash if place in typed_in else None)

        def source(i: int, j: int) -> str | None:
            editable = j and slots[i].belongs_to(classes[j - 1])
            return texts.get((slots[i], classes[j - 1]), "") if editable else None

        self.table.cells.source = source
        headers = ("parameter", *classes)
        self.table.show_cells(headers, len(slots), cell, range(1, len(headers)))
        self.apply.setEnabled(bool(typed_in))
        self.clear.setEnabled(bool(typed_in or self.controller.recipe.hand_set))

    def _type(self, top: int, left: int, block: list[list[str]]) -> None:
        for slot, cells in zip(self._sheet.rows[top:], block, strict=False):
            for owner, text in zip(self._sheet.owners[max(left - 1, 0) :], cells, strict=False):
                if slot.belongs_to(owner):
                    self._typed[slot, owner] = text.strip()
        self._show()

    def _paste(self, top: int, left: int, text: str) -> None:
        paste = self._guarded(lambda: self._type(top, left, parse_pasted(text)))
        paste()

    def _delete(self) -> None:
        rows, span = self.table.block()
        blanks = ["" for place in span if place]  # the first column holds the names
        self._type(rows.start, span.start, [blanks] * len(rows))

    def _apply(self) -> None:
        entries, known, recipe = dict(self._sheet.entries), set(self._sheet.rows), self.controller.recipe
        for (slot, owner), text in self._typed.items():
            entries.pop((slot, owner), None)
            if text and slot in known and owner in self._sheet.owners:
                entries[slot, owner] = by_hand.parse(text)
        self._use(by_hand.checked(entries, self._sheet, recipe.hand_set), "Set parameters by hand")

    def _clear(self) -> None:
        self.banner.tell("")
        self._use(HandSet(), "Clear the parameters set by hand")

    def _use(self, hand_set: HandSet, action: str) -> None:
        self._typed = {}
        self._sheet = slots_of(hand_set, self._sheet.rows, self._sheet.owners, self._sheet.note)
        self.controller.set_recipe(replace(self.controller.recipe, hand_set=hand_set), action)
        self._show()

    def _add_classes(self) -> None:
        dataset, split = self.controller.dataset, self.controller.split
        names = typed.names_in(self.new_classes.text()) or [class_name("")]
        if dataset is not None and split:
            self.controller.edit(dataset.with_classes(names), split, "Add classes")
            self.new_classes.clear()

    def _add_feature(self) -> None:
        dataset, split, title = self.controller.dataset, self.controller.split, self.new_feature.text()
        if self.controller.kind == "text":
            tokeniser = frame.classifier.extractor.tokeniser if (frame := self.controller.frame) else LATEST
            self._words = list(dict.fromkeys([*self._words, *words(title, tokeniser)]))
            self.changed.emit()
        elif dataset is not None and split:
            values = typed.names_in(self.new_values.text())
            wider = columns.with_column(dataset, title, values or None)
            if (
                values
                and not len(dataset)
                and not self._sheet.entries
                and dataset.layout == blank_table().layout
            ):
                for unused in dataset.layout.columns:  # a new table's two numbers would only be in the way
                    wider = columns.without_column(wider, unused)
            self.controller.edit(wider, split, "Add a column")
        self.new_feature.clear()
        self.new_values.clear()
        self.new_feature.setFocus()

    def _remove(self) -> None:
        dataset, split, (rows, _) = self.controller.dataset, self.controller.split, self.table.block()
        feature = self._sheet.rows[rows.start].feature if rows else ""
        if dataset is None or not split or feature not in dataset.layout.columns:
            raise InputError("First select a row of the column to remove.")
        self.controller.edit(columns.without_column(dataset, feature), split, "Remove a column")
