"""Every suitable model on the same split, ranked on validation."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from core.base.formatting import percent
from core.evaluation.metrics import FORMULAS, span
from core.features.extractor import GROUPS
from core.models import MODELS
from core.selection.comparison import Row, Unsuitable, compare, ranked
from core.training.preparation import Setup
from core.training.recipe import Recipe
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.labels import label
from gui.widgets.layout import Card, column
from gui.widgets.plot import pen
from gui.widgets.study import Study
from gui.widgets.table import Cell, Index, Table

_HEADERS = {
    "model": "Click a row to adopt its recipe.",
    "features and settings": "The best on validation of the few that were tried for this model.",
    "train": "Accuracy on the training part.",
    "validation": "Accuracy on the validation part, by which the rows are ranked.",
    "95% interval": FORMULAS["95% interval"],
    "": "Each interval, to one scale. Models whose bars overlap may be equally good.",
    "training time": "Once the features are measured.",
}
_BARS = 5


class _Bars(QStyledItemDelegate):
    rows: list[Row] = []

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        area, row = QRectF(option.rect).adjusted(14, 0, -8, 0), self.rows[index.row()]
        # A baseline far below the rest would squeeze their bars into one spot.
        scaled = [each for each in self.rows if not each.is_baseline] or self.rows
        low, high = min(each.interval[0] for each in scaled), max(each.interval[1] for each in self.rows)
        if row.validation >= low:
            left, middle, right = (
                QPointF(area.left() + area.width() * max(share - low, 0) / (high - low), area.center().y())
                for share in (row.interval[0], row.validation, row.interval[1])
            )
            colour = theme.colour("faint" if row.is_baseline else "accent")
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colour, 2))
            painter.setBrush(colour)
            painter.drawLine(QLineF(left, right))
            painter.drawEllipse(middle, 3, 3)
            painter.restore()


class Comparison(Study[Row | Unsuitable]):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Compare models", "Trains every suitable model on this split.")
        self.table, self.note = Table("Comparison", 26), label(role="muted", wrap=True)
        self._bars = _Bars(self.table)
        self.table.setItemDelegateForColumn(_BARS, self._bars)
        self.table.row_activated.connect(self._adopt)
        self.pin = button(
            "Pin this run", controller.pin, "Keeps the present run’s curves behind the next one’s."
        )
        self.unpin = button("Unpin", controller.unpin, "Removes the pinned curves.")
        card = Card("Ranked on validation", self.banner, (self.table, 1), self.note, spacing=6)
        for control in (self.progress, self.unpin, self.pin, self.button):
            card.header.addWidget(control)
        self.setLayout(column(card))
        self.follow(controller.record_changed)

    def work(self) -> Callable[[Setup], Iterable[Row | Unsuitable]]:
        return compare

    def question(self) -> object:
        return None  # each row carries its whole recipe

    def refresh(self) -> None:
        rows = self._bars.rows = ranked(self.results)
        cells = [self._cells(row) for row in rows]
        tips = tuple(_HEADERS.values())
        self.table.show_rows(tuple(_HEADERS), cells, numeric={2, 3, 4, 6}, stretch=_BARS, header_tips=tips)
        self.button.setEnabled(not self.obstacle())
        self.unpin.setVisible(bool(self.controller.pins))
        skipped = (f"{MODELS[r.model].title}: {r.reason}" for r in self.results if isinstance(r, Unsuitable))
        self.note.setText(" ".join((self.obstacle() or self._conclusion(rows), *skipped)))

    def _conclusion(self, rows: list[Row]) -> str:
        if self.running and not self.finished:
            return f"Trained {len(self.results)} of {len(MODELS)} models…"
        if not rows:
            return "Press Compare models to train every suitable model on this split."
        if not self.finished:
            return f"Stopped after {len(self.results)} of {len(MODELS)} models."
        close = sum(row.validation >= rows[0].interval[0] for row in rows)
        doubt = f"The first {close} are within the leader’s interval, so their order may be luck. "
        return f"{doubt if close > 1 else ''}Click a row to adopt its recipe."

    def _cells(self, row: Row) -> list[Cell | str]:
        used, title = row.recipe == self.controller.recipe, MODELS[row.recipe.model].title
        return [
            Cell(f"{title} · in use", title, theme.colour("accent"), bold=True) if used else title,
            Cell(_described(row.recipe), colour=theme.colour("muted")),
            Cell(percent(row.train), row.train),
            Cell(percent(row.validation), row.validation, bold=True),
            span(row.interval),
            "",
            Cell(f"{row.seconds:.2f} s" if row.seconds >= 0.005 else "< 0.01 s", row.seconds),
        ]

    def _adopt(self, position: int) -> None:
        recipe = self._bars.rows[position].recipe
        controller, before = self.controller, self.controller.recipe
        threshold = controller.settings["cutoff"]
        controller.set_recipe(recipe, f"Adopt {MODELS[recipe.model].title}")
        dropped = {
            "the decision threshold": threshold and not controller.settings["cutoff"],
            "the parameters set by hand": before.hand_set and not recipe.hand_set,
        }
        if lost := " and ".join(what for what, gone in dropped.items() if gone):
            controller.tell(
                f"Adopting this row dropped {lost}, which it was scored without. Undo goes back.", "warning"
            )


def _described(recipe: Recipe) -> str:
    if MODELS[recipe.model].ignores_items:
        return "the most common class"
    own = (setting.name for setting in MODELS[recipe.model].declared if setting.name in recipe.settings)
    settings = (f"{name} = {str(recipe.settings[name]).lower().removesuffix('.0')}" for name in own)
    return ", ".join((" + ".join(GROUPS[name].title for name in recipe.features), *settings))
