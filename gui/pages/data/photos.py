"""Photographs by class. Pictures and folders that are dropped, pasted or opened join a class."""

from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData, QModelIndex, QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from core.base.errors import InputError
from core.base.formatting import counted, quoted
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.split import Part, Split
from core.editing import changes
from core.editing.unlabelled import Edit, labelled_rows
from core.training.recipe import Recipe
from core.views.readiness import learning_from, still_needed
from gui.base import theme
from gui.pages.data.classes import offer_class_edits, rename_class
from gui.pages.data.panel import CLASS, ItemsPanel
from gui.pages.data.photo_intake import Intake
from gui.pages.data.wall import MARGIN, SIDE, Line, Tile, Wall, lines_of
from gui.state.controller import Controller
from gui.widgets.controls import button, menu_button
from gui.widgets.dialogs import choose_files, choose_folder
from gui.widgets.labels import label, literal
from gui.widgets.layout import row
from gui.widgets.picture_input import picture_filters, sources_in
from gui.widgets.table import Cell
from gui.widgets.thumbnails import Thumbnails

_NAME_WIDTH = 140  # pixels
_HOW = "Drop or paste pictures on a class. Type over a name to change it, or over a picture to relabel it."


class PhotosPanel(ItemsPanel):
    def __init__(self, controller: Controller) -> None:
        self.wall = Wall("Items")
        super().__init__(controller, self.wall)
        self._thumbnails = Thumbnails(self.wall, controller.worker(self))
        self._intake = Intake(controller, self)
        self.status = label(role="strong", wrap=True)
        self._try_it = button(
            "Try it", partial(controller.page_requested.emit, "Try"), "Gives it a new picture.", "primary"
        )
        self.body.insertLayout(0, row((self.status, 1), self._intake, self._try_it))
        self.toolbar.addWidget(menu_button("Class", self._offer_class, "Adds pictures, or changes a class."))
        self.wall.typed.connect(self._type)
        self.wall.deleted.connect(self.remove)
        self.wall.given.connect(self._take)
        self.wall.clicked.connect(self._clicked)
        self.wall.activated.connect(self._activated, Qt.ConnectionType.QueuedConnection)
        self.wall.customContextMenuRequested.connect(self._show_menu)

    def selected(self) -> Array:
        rows, columns = self.wall.block()
        tiles = np.array([self.wall.lines[i].tiles[j] for i in rows for j in columns], np.intp)
        return tiles[tiles >= 0]

    def _lines(self, dataset: Dataset) -> list[Line]:
        """Each class gets its share of the lines in sight, unless the filter shows that class alone."""
        pitch, key = theme.pixels(SIDE + 2 * MARGIN), str(self.filter.key())
        across = max((self.width() - theme.pixels(_NAME_WIDTH) - 14) // pitch, 2)
        alone = key.startswith(CLASS)
        classes = [key.removeprefix(CLASS)] if alone else self.controller.legend.ordered(dataset.classes)
        most = None if alone else max((self.height() // pitch - 1) // max(len(classes), 1), 1)
        lines, labels = [], dataset.labels[self.rows]
        for name in classes:
            lines += lines_of(name, self.rows[labels == dataset.classes.index(name)], across, most)
        return lines if alone else [*lines, Line(None, [Tile.NAME] + [Tile.NOTHING] * across, 0)]

    def list_items(self, dataset: Dataset, split: Split) -> None:
        wall, labelled = self.wall, labelled_rows(dataset)
        here, column = wall.current_class if wall.lines else "", wall.currentIndex().column()
        lines = self._lines(dataset)

        def cell(i: int, j: int) -> Cell | str:
            owner, tile = lines[i].owner, lines[i].tiles[j]
            if tile == Tile.NOTHING:
                return ""
            if owner is None:
                return Cell(
                    "+ New class\nor drop its folder here",
                    colour=theme.colour("accent"),
                    tip="Type a name. Each folder that is dropped here becomes a class.",
                )
            if tile == Tile.NAME:
                title = f"{owner or 'No class'}\n{counted(lines[i].size, dataset.noun)}"
                return Cell(title, colour=self.controller.legend.colour(owner))
            if tile < 0:
                return "+ Add pictures…" if tile == Tile.ADD else f"Show all {lines[i].size:,}"
            name, part = f"{dataset.noun.capitalize()} {labelled[tile] + 1:,}", Part(split.parts[tile]).name
            text = f"{name}: {owner}, in {part.lower()}" if owner else "It has no class yet."
            return Cell(text, picture=self._thumbnails.of(dataset.items, tile, theme.pixels(SIDE)))

        def source(i: int, j: int) -> str | None:
            owner, tile = lines[i].owner, lines[i].tiles[j]
            return owner or "" if tile >= 0 or (tile == Tile.NAME and owner != "") else None

        wall.lines, wall.cells.source = lines, source
        wall.show_cells([""] * len(lines[0].tiles), len(lines), cell)
        if not wall.currentIndex().isValid():
            self._go_to(here, max(column, 0))
        own, parts = self.controller.choices.data
        self.status.setText(still_needed(own) or learning_from(own, parts))
        self._try_it.setHidden(bool(still_needed(own)))
        sealed = split.sizes()[Part.TEST] or own.unlabelled
        self.notes.setText(f"{self.count(dataset, split)} {_HOW}" if sealed else _HOW)

    def change(self, action: str, edit: Edit, recipe: Recipe | None = None) -> bool:
        """Apply an edit, but keep any class that it empties, since that is where pictures are dropped."""

        def keeping_classes(dataset: Dataset, split: Split) -> tuple[Dataset, Split]:
            edited, parts = edit(dataset, split)
            return edited.with_classes(filter(None, dataset.classes)), parts

        return super().change(action, keeping_classes, recipe)

    def _go_to(self, name: str | None, column: int = 0) -> None:
        self.wall.go_to(next((i for i, line in enumerate(self.wall.lines) if line.owner == name), 0), column)

    def _type(self, i: int, j: int, name: str) -> None:
        owner, tile = self.wall.lines[i].owner, self.wall.lines[i].tiles[j]
        if tile >= 0:
            self.change("Set the class", lambda d, s: (changes.relabelled(d, [tile], [name]), s))
        elif owner:
            rename_class(self.controller, owner, name)
        elif name.strip():
            self.change("Add a class", lambda d, s: (d.with_classes([name.strip()]), s))

    def _clicked(self, index: QModelIndex) -> None:
        if self.wall.tile(index) in (Tile.ADD, Tile.REST) or self.wall.current_class is None:
            self._activated(index)

    def _activated(self, index: QModelIndex) -> None:
        tile, owner = self.wall.tile(index), self.wall.current_class
        if tile >= 0:
            self.open_in_try(tile)
        elif tile == Tile.NAME:
            self.wall.edit(index)
        elif tile == Tile.ADD:
            self._choose_pictures(owner)
        elif tile == Tile.REST:
            self.filter.setCurrentIndex(self.filter.offered().index(f"{CLASS}{owner}"))

    def _offer_class(self, menu: QMenu) -> None:
        owner = self.wall.current_class
        if owner:
            menu.addAction(
                literal(f"Add pictures to {quoted(owner)}…"), partial(self._choose_pictures, owner)
            )
            menu.addAction(literal(f"Add a folder to {quoted(owner)}…"), partial(self._choose_folder, owner))
        menu.addAction("Add a folder as a class…", partial(self._choose_folder, None))
        menu.addSeparator()
        offer_class_edits(menu, self.controller, owner, self._rename)

    def _rename(self) -> None:
        self.wall.finish_typing()
        self._go_to(self.wall.current_class)
        self.wall.edit(self.wall.currentIndex())

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        (self.offer_edits if len(self.selected()) else self._offer_class)(menu)
        menu.popup(self.wall.viewport().mapToGlobal(point))

    def _choose_pictures(self, owner: str | None) -> None:
        if paths := choose_files(self, "Add pictures", picture_filters()):
            self._intake.add([*paths], owner)

    def _choose_folder(self, owner: str | None) -> None:
        if path := choose_folder(self, "Add a folder of pictures"):
            self._intake.add([path], owner)

    def _take(self, owner: str | None, content: QMimeData) -> None:
        try:
            self._intake.add(sources_in(content, folders=True), owner)
        except InputError as error:
            self.banner.tell(str(error))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh(anew=True)
