"""Every suitable model on the same split, ranked on validation."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from core.models import MODELS
from core.selection.comparison import Row, Unsuitable, compare, ranked
from core.training.preparation import Setup
from core.views.readiness import FEWEST_SCORED
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import button, saved_as
from gui.widgets.labels import label
from gui.widgets.layout import Card, column
from gui.widgets.plot import pen
from gui.widgets.split import ScopeLabel
from gui.widgets.study import Study
from gui.widgets.table import Cell, Index, TableView

_HEADERS = {
    "model": "Click a row to adopt its recipe.",
    "features and settings": "The best on validation of the few that were tried for this model.",
    "train": "The chosen metric on the training part.",
    "validation": "The chosen metric on the validation part, by which the rows are ranked.",
    "95% interval": "Wilson’s for accuracy. For another metric it comes from resampling the items.",
    "": "Each interval, to one scale. Models whose bars overlap may be equally good.",
    "training time": "Once the features are measured.",
}
_BARS = 5


def _borrows(setup: Setup) -> bool:
    """Whether the user trains on every item, so that a comparison must hold some out for itself."""
    return not (len(setup.validation) or setup.recipe.is_textbook_work) and len(setup.train) >= FEWEST_SCORED


def _compare(setup: Setup) -> Iterable[Row | Unsuitable]:
    return compare(setup.on_rows(*setup.folds(setup.train.rows, 4)[-1]) if _borrows(setup) else setup)


class _Bars(QStyledItemDelegate):
    rows: list[Row] = []

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        area, row = QRectF(option.rect).adjusted(14, 0, -8, 0), self.rows[index.row()]
        # A baseline far below the rest would squeeze their bars into one spot.
        scaled = [each for each in self.rows if not each.is_baseline] or self.rows
        low, high = (
            extreme(end for each in scaled for end in each.scores.interval) for extreme in (min, max)
        )
        (start, stop), figure = row.scores.interval, row.scores.validation
        if low <= figure <= high and low < high:
            left, middle, right = (
                QPointF(
                    area.left() + area.width() * (min(max(at, low), high) - low) / (high - low),
                    area.center().y(),
                )
                for at in (start, figure, stop)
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
        self.table, self.note = TableView("Comparison", 26), label(role="muted", wrap=True)
        saved_as(self.table, "evaluate.comparison")
        self._bars, self.scope = _Bars(self.table), ScopeLabel()
        self.table.setItemDelegateForColumn(_BARS, self._bars)
        self.table.row_activated.connect(self._adopt)
        self.pin = button(
            "Keep curve", controller.pin, "Keeps the present run’s curves behind the next one’s."
        )
        self.unpin = button("Unpin", controller.unpin, "Removes the pinned curves.")
        card = self._card = Card(
            "Ranked on validation", self.banner, self.scope, (self.table, 1), self.note, spacing=6
        )
        for control in (self.progress, self.unpin, self.pin, self.button):
            card.header.addWidget(control)
        self.setLayout(column(card))
        self.follow(controller.record_changed)

    def work(self) -> Callable[[Setup], Iterable[Row | Unsuitable]]:
        return _compare

    def question(self) -> object:
        recipe = self.controller.settled  # each row carries the rest of its recipe
        return recipe.metric, recipe.positive, recipe.costs, recipe.threshold

    def refresh(self) -> None:
        rows = self._bars.rows = ranked(self.results)
        cells = [self._cells(row) for row in rows]
        tips = tuple(_HEADERS.values())
        self.table.show_rows(tuple(_HEADERS), cells, numeric={2, 3, 4, 6}, stretch=_BARS, header_tips=tips)
        by = self.controller.settled.chosen_metric.noun
        self._card.heading.setText(f"Ranked on validation, by {by}".upper())
        self.button.setEnabled(not self.obstacle())
        self.unpin.setVisible(bool(self.controller.pins))
        skipped = (
            f"{MODELS[r.model].spec.title}: {r.reason}" for r in self.results if isinstance(r, Unsuitable)
        )
        self.note.setText(" ".join((self.obstacle() or self._conclusion(rows), *skipped)))
        setup = self.controller.frame.setup if self.controller.frame and rows else None
        self.scope.show_scope(setup)
        if setup and _borrows(setup):
            self.scope.setText(
                "There is no validation part, so one fold in four is held out for this ranking."
            )
            self.scope.show()

    def _conclusion(self, rows: list[Row]) -> str:
        if self.running and not self.finished:
            return f"Trained {len(self.results)} of {len(MODELS)} models…"
        if not rows:
            return "Press Compare models to train every suitable model on this split."
        if not self.finished:
            return f"Stopped after {len(self.results)} of {len(MODELS)} models."
        beats = rows[0].recipe.chosen_metric.clearly_beats
        close = sum(not beats(rows[0].scores.interval, row.scores.validation) for row in rows)
        doubt = f"The first {close} are within the leader’s interval, so their order may be luck. "
        return f"{doubt if close > 1 else ''}Click a row to adopt its recipe."

    def _cells(self, row: Row) -> list[Cell | str]:
        used, title = row.recipe == self.controller.settled, MODELS[row.recipe.model].spec.title
        metric, scores = row.recipe.chosen_metric, row.scores
        return [
            Cell(f"{title} · in use", title, theme.colour("accent"), bold=True) if used else title,
            Cell(row.recipe.described, colour=theme.colour("muted")),
            Cell(metric.write(scores.train), scores.train),
            Cell(metric.write(scores.validation), scores.validation, bold=True),
            metric.span(scores.interval),
            "",
            Cell(f"{row.seconds:.2f} s" if row.seconds >= 0.005 else "< 0.01 s", row.seconds),
        ]

    def _adopt(self, position: int) -> None:
        recipe = self._bars.rows[position].recipe
        controller, before = self.controller, self.controller.recipe
        had_threshold = before.has_rule and not before.costs
        controller.set_recipe(recipe, f"Adopt {MODELS[recipe.model].spec.title}")
        dropped = {
            "the decision threshold": had_threshold and not recipe.has_rule,
            "the costs": before.costs and not recipe.costs,
            "the parameters set by hand": before.hand_set and not recipe.hand_set,
        }
        if lost := " and ".join(what for what, gone in dropped.items() if gone):
            controller.tell(
                f"Adopting this row dropped {lost}, which it was scored without. Undo goes back.", "warning"
            )
