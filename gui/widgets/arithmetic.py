"""The card in which a prediction shows its arithmetic."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from core.data.items import Items
from core.models.explanation import Explanation
from core.views.breakdown import Breakdown
from gui.state.controller import Controller
from gui.widgets.breakdown import BreakdownView
from gui.widgets.controls import button
from gui.widgets.formula import Formula
from gui.widgets.labels import Elided
from gui.widgets.layout import Card


class ArithmeticCard(Card):
    shown = Signal()

    def __init__(self, controller: Controller, conclusion: bool = True) -> None:
        """Build the card. With `conclusion`, it also shows the step from the total to the probability."""
        self.table = BreakdownView(controller.legend)
        self.conclusion = Formula(size=14)
        self.notes = Elided(role="muted")
        super().__init__("The arithmetic", (self.table, 1), self.conclusion, self.notes, spacing=4)
        self._controller, self._concludes = controller, conclusion
        self.item: Callable[[], Items | None] = lambda: controller.probe
        """Returns the item whose arithmetic “In full…” opens."""
        self.table.setObjectName("arithmetic")
        self.in_full = button(
            "In full…", self._open, "Every step, to read or to copy as Markdown or LaTeX.", "flat"
        )
        self.header.addWidget(self.in_full)
        self.show_explanation(None)

    def show_explanation(
        self,
        explanation: Explanation | None,
        pair: tuple[int, int] | None = None,
        noun: str = "feature",
        hint: str = "",
    ) -> None:
        """Show a prediction's terms, or `hint` if there is none.

        `pair` holds the two classes that are compared, and `noun` says what a term is about, such as a word.
        """
        breakdown = None
        if explanation:
            breakdown = Breakdown(explanation, *pair, noun) if pair else Breakdown.of(explanation, noun)
        self.table.hint = hint
        self.table.set(breakdown)
        self._set_heading()
        self.conclusion.set("", [breakdown.conclusion] if breakdown else [])
        self.conclusion.setVisible(bool(self._concludes and self.conclusion.text()))
        self.notes.setText(" ".join(explanation.notes) if explanation else "")
        self.notes.setVisible(bool(self.notes.text()))
        self.in_full.setVisible(bool(explanation) and self.item() is not None)
        self.shown.emit()

    def _set_heading(self) -> None:
        """Set the heading to the title and the two classes compared, or only the classes if it is narrow."""
        breakdown = self.table.breakdown
        against = (
            "{} against {}".format(*breakdown.names) if breakdown and len(set(breakdown.names)) == 2 else ""
        )
        whole = " · ".join(filter(None, ("THE ARITHMETIC", against)))
        fits = self.heading.fontMetrics().horizontalAdvance(whole) <= self.heading.width()
        self.heading.setText(whole if fits or not against else against)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_heading()

    def _open(self) -> None:
        from gui.widgets.working import WorkingDialog

        dialog = WorkingDialog(self._controller, self, lambda: self.item())
        self.shown.connect(dialog.refresh)
        dialog.show()
