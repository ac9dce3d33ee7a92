"""Where in the picture the evidence for one class against another lies."""

import numpy as np
from PySide6.QtCore import Signal

from core.base.formatting import addend
from core.base.frozen import Array
from core.features.image.normalise import SIDE
from core.views.breakdown import Breakdown
from gui.base import theme
from gui.pages.drawing.sight import Sight
from gui.pages.drawing.tiles import Layer, NeighbourTiles, PixelGrid, Square
from gui.state.legend import Legend
from gui.widgets.pair import Key

_MAIN_SHARE = 0.4  # of a term's strongest pixel, for another to be outlined with it


class PixelEvidence(Square):
    """Shows a drawing's evidence: a heat map over its pixels, or the pictures of its nearest neighbours."""

    term_clicked = Signal(int)

    def __init__(self, legend: Legend) -> None:
        self.map, self.neighbours = PixelGrid("Evidence by pixel"), NeighbourTiles(legend)
        super().__init__(self.map, self.neighbours, least=72)
        self.key = Key()
        self._legend = legend
        self._breakdown: Breakdown | None = None
        self._adds: Array = np.zeros(SIDE * SIDE)
        self.map.describe, self.neighbours.describe = self._describe_pixel, self._describe_neighbour
        self.map.clicked.connect(self._pixel_clicked)
        self.neighbours.clicked.connect(self._neighbour_clicked)

    def show_sight(self, sight: Sight | None, breakdown: Breakdown | None, selected: int | None) -> None:
        self._breakdown, neighbours = breakdown, sight.neighbours if sight else ()
        self.neighbours.show_neighbours(neighbours, selected)
        self.neighbours.setVisible(bool(neighbours))
        self.map.setVisible(not neighbours)
        if not sight or not breakdown:
            self.map.show_layers()
            self.key.set([])
            return
        self.key.set([(f"for {name}", self._legend.colour(name)) for name in breakdown.names])
        if not neighbours:
            self._show_map(sight.grid, breakdown, selected)

    def _show_map(self, grid: Array, breakdown: Breakdown, selected: int | None) -> None:
        adds = breakdown.explanation.pixel_map(breakdown.favoured, breakdown.other)
        self._adds, shares = adds.ravel(), _shares(breakdown)
        strengths = (adds / (np.abs(adds[np.isfinite(adds)]).max(initial=0) or 1)).clip(-1, 1)
        # The root keeps the many small terms in sight beside the few large ones.
        layers = [
            Layer(np.maximum(sign * strengths, 0) ** 0.4, self._legend.colour(name), dots=sign < 0)
            for sign, name in zip((1, -1), breakdown.names, strict=True)
        ]
        tested = []
        if breakdown.ordered:
            tested = shares[shares.any(axis=1)].argmax(axis=1).tolist()
            layers.insert(0, Layer(0.14 * grid, theme.colour("text")))
        chosen = shares[selected] if selected is not None and selected >= 0 else np.zeros(1)
        self.map.show_layers(
            *layers,
            outlined=tested,
            selected=np.flatnonzero(chosen > _MAIN_SHARE * chosen.max()).tolist(),
            hint="" if adds.any() or breakdown.ordered else "No pixel counts either way.",
        )

    def _describe_pixel(self, place: int) -> str:
        if not self._breakdown:
            return ""
        (row, column), (favoured, other) = divmod(place, SIDE), self._breakdown.names
        with np.errstate(invalid="ignore"):  # two classes may each be ruled out
            total = addend(self._adds.sum())
        return (
            f"Row {row + 1}, column {column + 1} adds {addend(self._adds[place])} "
            f"for {favoured} against {other}.\nAll the pixels add {total}."
        )

    def _describe_neighbour(self, place: int) -> str:
        if not self._breakdown or place >= len(self.neighbours.neighbours):
            return ""
        name, distance, label, _ = self._breakdown.cells(place)
        return f"{name.capitalize()}: labelled {label}, at a distance of {distance}."

    def _pixel_clicked(self, place: int) -> None:
        """Select the term that contributes most at the clicked pixel."""
        if self._breakdown and (shares := _shares(self._breakdown)[:, place]).any():
            sizes = np.abs(self._breakdown.adds[:-1]).clip(1e-12, 1e12)
            self.term_clicked.emit(int((shares * sizes).argmax()))

    def _neighbour_clicked(self, place: int) -> None:
        if place < len(self.neighbours.neighbours):
            self.term_clicked.emit(place)


def _shares(breakdown: Breakdown) -> Array:
    shares = breakdown.explanation.pixel_shares
    assert shares is not None
    return shares
