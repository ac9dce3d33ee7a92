"""The card that adds up a photograph's map, base + for − against = score, or shows its neighbours."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout

from core.base.formatting import counted, signed
from core.models.explanation import Explanation, PatchMap
from core.training.preparation import Setup
from core.views.breakdown import Breakdown
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.items import thumbnail
from gui.widgets.labels import Elided, ink, label
from gui.widgets.layout import Card, column, holder, row
from gui.widgets.pair import ClassPair

_MOST_NEIGHBOURS = 5


def _decimals(terms: list[float], total: float) -> int:
    """The fewest decimals, from two, at which the rounded terms add up to the rounded total."""
    fits = (n for n in range(2, 6) if round(sum(round(term, n) for term in terms), n) == round(total, n))
    return next(fits, 2)


class SumCard(Card):
    def __init__(self, legend: Legend) -> None:
        self.pair, self.note, grid = ClassPair(), label(role="muted", wrap=True), QGridLayout()
        self.lines = [(label(role="large"), Elided()) for _ in range(4)]
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(10)
        grid.setColumnStretch(1, 1)
        for place, (figure, caption) in enumerate(self.lines):
            grid.addWidget(figure, place, 0, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(caption, place, 1)
        self._legend, self._sum = legend, holder(grid)
        self.neighbours = [(label(), Elided(role="muted")) for _ in range(_MOST_NEIGHBOURS)]
        self._nearest = holder(row(*(column(*each, spacing=0) for each in self.neighbours), None, spacing=4))
        super().__init__("", self.pair, self._sum, self._nearest, self.note, spacing=4)
        self.setAccessibleName("The map’s sum")

    def show_neighbours(self, explanation: Explanation, setup: Setup | None) -> None:
        """Show the nearest training photographs, if the model votes by them and `setup` holds them."""
        examples, side = explanation.terms.examples, theme.pixels(68)
        rows = setup.example_rows[examples] if setup and examples is not None else ()
        self._nearest.setVisible(len(rows) > 0)
        for place, (picture, caption) in enumerate(self.neighbours):
            picture.setVisible(place < len(rows))
            caption.setVisible(place < len(rows))
            if setup and place < len(rows):
                picture.setPixmap(thumbnail(setup.dataset.items, rows[place], side) or QPixmap())
                caption.setText(setup.dataset.classes[setup.dataset.labels[rows[place]]])
                caption.setMaximumWidth(side)

    def show_sum(self, breakdown: Breakdown, found: PatchMap | None) -> None:
        """Show the sum of the base and the patches or, without a map, why there is none."""
        self._sum.setVisible(bool(found))
        self.note.setText(" ".join(breakdown.explanation.notes))
        self.note.setVisible(not found)
        if not found:
            return
        sides = found.patches[found.patches >= 0], found.patches[found.patches < 0]
        terms = [found.base, *(float(side.sum()) for side in sides)]
        decimals = _decimals(terms, found.total)
        patches = [f"{counted(len(s), 'patch')} for {n}" for s, n in zip(sides, breakdown.names, strict=True)]
        captions = ["the base, for any picture", *patches, breakdown.total_name]
        for (figure, caption), value, text in zip(self.lines, [*terms, found.total], captions, strict=True):
            figure.setText("= " * (figure is self.lines[-1][0]) + signed(value, decimals))
            caption.setText(text)
        for (figure, _), name in zip(self.lines[1:], breakdown.names, strict=False):
            ink(figure, self._legend.colour(name).name())
