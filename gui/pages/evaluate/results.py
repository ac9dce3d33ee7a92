"""One part's confusion matrix, with the items behind it and the figures that follow from it."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from core.base.formatting import percent
from core.evaluation.metrics import FORMULAS, Metrics
from core.evaluation.scoring import Evaluation
from gui.base import theme
from gui.pages.evaluate.listing import MistakeList, SnugTable
from gui.pages.evaluate.matrix import Matrix
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import GAP, Card, column, row
from gui.widgets.table import Cell

_OUTCOMES = ("TP", "TN", "FP", "FN", "False-positive rate")
_COLUMNS = ("Precision", "Recall", "F1")


class Figures(Card):
    def __init__(self, controller: Controller) -> None:
        self._legend = controller.legend
        self.table = SnugTable("Metrics by class", 21)
        saved_as(self.table, "evaluate.classes")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # long names often start alike
        self.positive = Elided(role="muted")
        self.outcomes = {title: label(role="strong") for title in _OUTCOMES}
        self._binary = QWidget()
        grid = QGridLayout(self._binary)
        grid.setVerticalSpacing(2)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.positive, 0, 0, 1, -1)
        for place, (title, figure) in enumerate(self.outcomes.items()):
            for line, each in enumerate((label(title.replace("False-positive", "FP"), "muted"), figure), 1):
                name(each, title, f"{title}: {FORMULAS[title]}")
                grid.addWidget(each, line, place)
        super().__init__("By class", (self.table, 1000), self._binary, None)

    def show_metrics(self, metrics: Metrics) -> None:
        def cells(shares: tuple[float, ...], bold: bool = False) -> list[Cell]:
            return [
                Cell(percent(share), None if math.isnan(share) else share, tip=FORMULAS[title], bold=bold)
                for title, share in zip(_COLUMNS, map(float, shares), strict=True)
            ]

        by_class = zip(metrics.classes, metrics.precision, metrics.recall, metrics.f1, strict=True)
        rows = [[Cell("macro", tip=FORMULAS["Macro average"], bold=True), *cells(metrics.macro, bold=True)]]
        rows += [
            [Cell(each, colour=self._legend.colour(each), tip=each), *cells(tuple(own))]
            for each, *own in by_class
        ]
        tips = ("Each class against all the others.", *(FORMULAS[title] for title in _COLUMNS))
        self.table.show_rows(
            ("class", "precision", "recall", "F1"), rows, numeric={1, 2, 3}, header_tips=tips
        )
        self.table.setMaximumHeight(max(theme.pixels(21 * len(rows) + 36), self.table.minimumHeight()))
        self._binary.setVisible(len(metrics.classes) == 2)
        if len(metrics.classes) == 2:
            outcomes = metrics.outcomes()
            self.positive.setText(f"With “{metrics.classes[metrics.positive]}” as the positive class")
            texts = (*(f"{count:,}" for count in outcomes), percent(outcomes.false_positive_rate))
            for figure, text in zip(self.outcomes.values(), texts, strict=True):
                figure.setText(text)


class ConfusionView(QWidget):
    def __init__(self, controller: Controller, title: str) -> None:
        super().__init__()
        self._controller = controller
        self._evaluation: Evaluation | None = None
        self._cell: tuple[int, int] | None = None
        self.matrix, self.listing, self.figures = Matrix(title), MistakeList(controller), Figures(controller)
        saved_as(self.matrix, "evaluate.matrix")
        self.shares = QCheckBox("Shares, %")
        saved_as(self.shares, "evaluate.shares")
        name(self.shares, "Shares", "Shows each cell as a share of its true class, instead of a count.")
        axes = Elided("Rows: true class · Columns: predicted", "muted")
        card = Card("Confusion", axes, (self.matrix, 1), spacing=4)
        card.header.addWidget(self.shares)
        self._cards = row(card, self.listing, self.figures, spacing=GAP)
        self.warnings = label(role="warning", wrap=True)
        self.setLayout(column((self._cards, 1), self.warnings, spacing=6))
        self.shares.toggled.connect(self._draw)
        self.matrix.cell_chosen.connect(self._choose)
        self.listing.back.clicked.connect(self._list_mistakes)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        classes = evaluation.dataset.classes
        if self._evaluation is not None and self._evaluation.dataset.classes != classes:
            self._cell = None
        self._evaluation = evaluation
        widths = (33, 35, 32) if len(classes) < 5 else (38, 31, 31) if len(classes) < 13 else (43, 25, 32)
        for card, width in enumerate(widths):
            self._cards.setStretch(card, width)
        self._draw()

    def _choose(self, true: int, predicted: int) -> None:
        self._cell = true, predicted
        self._draw()

    def _list_mistakes(self) -> None:
        self._cell = None
        self.matrix.clearSelection()
        self._draw()

    def _draw(self) -> None:
        if (evaluation := self._evaluation) is not None:
            self.matrix.show_metrics(evaluation.metrics, self.shares.isChecked(), self._controller.legend)
            self.listing.show_items(evaluation, self._cell)
            self.figures.show_metrics(evaluation.metrics)
            self.warnings.setText(" ".join(evaluation.warnings))
            self.warnings.setVisible(bool(evaluation.warnings))
