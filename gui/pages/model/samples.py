"""New digits, words or rows from a generative model, or why there can be none."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array
from core.features.conversions import Narrow
from core.models.abilities import Generative
from core.training.frame import Frame
from core.views.parameters import sampling
from core.views.parameters.pictures import pictured_group, pictures
from gui.base import theme
from gui.pages.model.pictures import RINGS, Gallery, GalleryTile, shows_strokes
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import button, saved_as
from gui.widgets.items import reach, shaded
from gui.widgets.labels import label
from gui.widgets.layout import Card, row
from gui.widgets.table import Cell, TableView

_COUNT = 20


class Drawn(NamedTuple):
    labels: Array
    pictures: Array | None = None
    headers: tuple[str, ...] = ()
    rows: tuple[list[str], ...] = ()


def _draw(frame: Frame, name: object, seed: int) -> Drawn | None:
    model, classes, extractor = frame.model, frame.classifier.classes, frame.classifier.extractor
    random, schema = np.random.default_rng([frame.setup.recipe.seed, seed]), extractor.schema
    if not isinstance(model, Generative):
        return None
    labels, x = model.sample(len(schema), classes.index(name) if name in classes else None, _COUNT, random)
    if pictured_group(extractor) is not None:
        return Drawn(labels, pictures(extractor, sampling.as_shades(x, schema)))
    cells = extractor.cells[extractor.origins]
    if cells.all():
        return Drawn(labels, None, schema.names, tuple(sampling.as_cells(own, schema) for own in x))
    columns = Narrow(np.flatnonzero(cells)).describe(schema)
    texts = (" ".join(sampling.as_words(own * ~cells, schema, random)) for own in x)
    rows = tuple([text, *sampling.as_cells(own[cells], columns)] for text, own in zip(texts, x, strict=True))
    return Drawn(labels, None, ("words", *columns.names), rows)


class SamplesView(View):
    key = "sample"
    title, tip = "Sample", "Draws new items from the model."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.gallery, self.table, self.refusal = Gallery("Samples"), TableView("Samples"), label(role="empty")
        saved_as(self.table, "model.samples")
        self.notes, self._seed = label(role="muted", wrap=True), 0
        self.label = self.choice(
            "The class to draw", "Draws one class, or each item’s class from the prior.", 12
        )
        saved_as(self.label, "model.sample-class")
        self.again = button("Draw again", self._redraw, "Draws twenty more.")
        card = Card("Drawn from the model", (self.gallery, 1), (self.table, 1), (self.refusal, 1), self.notes)
        card.header.addWidget(self.label)
        card.header.addWidget(self.again)
        self.setLayout(row(card))

    def _redraw(self) -> None:
        self._seed += 1
        self.changed.emit()

    def work(self, frame: Frame, make: object) -> Callable[[], Drawn | None]:
        self.label.offer([("", "Any class"), *((name, name) for name in frame.classifier.classes)])
        return partial(_draw, frame, self.label.key(), self._seed)

    def present(self, frame: Frame, result: Drawn | None) -> None:
        self.refusal.setText(sampling.refusal(frame.model))
        self.refusal.setVisible(not result)
        self.gallery.setVisible(result is not None and result.pictures is not None)
        self.table.setVisible(result is not None and result.pictures is None)
        for widget in (self.label, self.again, self.notes):
            widget.setVisible(bool(result))
        if not result:
            return
        names = [frame.classifier.classes[y] for y in result.labels]
        colours = list(map(self.controller.legend.colour, names))
        note = "then its features from P(f | class)."
        if result.pictures is not None:
            full, text = reach(result.pictures), theme.colour("text")
            images = (shaded(picture, full, text, text) for picture in result.pictures)
            self.gallery.set(list(map(GalleryTile, images, names, colours)))
            if shows_strokes(frame):
                note += f" {RINGS} Choose a pixel feature to draw digits."
        else:
            labelled = zip(names, colours, result.rows, strict=True)
            rows = [
                [Cell(name, colour=colour, bold=True), *map(Cell, cells)] for name, colour, cells in labelled
            ]
            texts = not frame.classifier.extractor.cells.all()
            self.table.show_rows(
                (frame.setup.dataset.label, *result.headers), rows, stretch=1 if texts else -1
            )
            if texts:
                note += " The model knows no word order, and a long text is cut short."
        self.notes.setText(f"First a class is drawn from the prior, {note}")
