"""The full arithmetic: every step of one prediction, or a perceptron's whole trace."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QBoxLayout, QDialog, QPushButton, QTextBrowser, QWidget

from core.base.worksheet import Section, Worksheet, latex, markdown, plain
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.perceptron import Perceptron
from core.training.frame import Frame
from core.views.working import working
from core.views.working.bayes import Notation
from core.views.working.trace import trace
from gui.base import theme
from gui.base.problems import describe
from gui.state.controller import Controller
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.controls import Segments, button
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, column, fill, row
from gui.widgets.table import Cell, Table

_NOTATIONS: dict[str, Notation] = {"Products": "products", "Logs": "logs", "Fractions": "fractions"}


class SheetView(QWidget):
    """A sheet's first table, which may be long, beside or above all the rest."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Worksheet = ()
        self.table, self.text = Table("The arithmetic"), QTextBrowser(openLinks=False)
        self.text.setProperty("role", "bare")
        self.text.setAccessibleName("The steps, and the conventions that apply")
        self._box = fill(QBoxLayout(QBoxLayout.Direction.LeftToRight, self), (self.table, self.text), 2 * GAP)
        self._box.setContentsMargins(0, 0, 0, 0)
        self.copiers = [self._copier("Markdown", markdown), self._copier("LaTeX", latex)]

    def _copier(self, language: str, write: Callable[[Worksheet], str]) -> QPushButton:
        def copy() -> None:
            QApplication.clipboard().setText(write(self.sheet))

        return button(f"Copy as {language}", copy, f"Puts every step on the clipboard, as {language}.")

    def set(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        main = next((section for section in sheet if section.header), Section(""))
        rows, columns = main.rows, range(1, len(main.header))
        wide = len(main.header) > 6
        self.table.horizontalHeader().setMinimumSectionSize(theme.pixels(64) if wide else 0)
        self.table.setMaximumHeight(theme.pixels(24 * len(rows) + 44) if wide and len(sheet) > 1 else 2**20)
        wash = theme.colour("well")

        def cell(i: int, j: int) -> Cell:
            stressed = i in main.stressed
            return Cell(plain(rows[i][j]), bold=stressed, background=wash if stressed else None)

        self.table.show_cells(main.header, len(rows), cell, columns, -1 if wide else 0)
        self._box.setDirection(QBoxLayout.Direction.TopToBottom if wide else QBoxLayout.Direction.LeftToRight)
        self._box.setStretch(0, 4)
        self._box.setStretch(1, 5)
        only_notes = len(sheet) == 1 and wide
        self.text.setMaximumHeight(theme.pixels(58 + 22 * len(main.lines)) if only_notes else 2**20)
        place = self.text.verticalScrollBar().value()
        self.text.setHtml("".join(_html(s, s is not main, len(sheet) > 1) for s in sheet))
        self.text.verticalScrollBar().setValue(place)
        for copier in self.copiers:
            copier.setEnabled(bool(sheet))


def _html(section: Section, with_table: bool, titled: bool) -> str:
    def quiet(text: str, size: int, more: str) -> str:
        style = f"color: {theme.tokens.muted}; font-size: {theme.pixels(size)}px; {more}"
        return f"<p style='{style}'>{escape(text)}</p>"

    parts = [quiet(section.title.upper(), 11, "font-weight: 600; margin: 12px 0 4px")] if titled else []
    if with_table and section.header:
        cells = (
            "".join(f"<td align='right' style='padding: 2px 10px'>{escape(plain(cell))}</td>" for cell in own)
            for own in (section.header, *section.rows)
        )
        parts.append(f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>")
    line = f"<p style='font-size: {theme.pixels(15)}px; margin: 5px 0'>{{}}</p>"
    parts += [line.format(escape(plain(own))) for own in section.lines]
    return "".join([*parts, quiet(" ".join(section.notes), 12, "margin: 3px 0") if section.notes else ""])


class WorkingDialog(QDialog):
    """Stays open beside the window, and follows the input and the playhead."""

    def __init__(self, controller: Controller, card: ArithmeticCard) -> None:
        super().__init__(card)
        self._card = card
        self.setWindowTitle("The arithmetic in full")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._lane = controller, controller.lane(self)
        self.notation = Segments(
            {
                "Products": "Multiplies the probabilities, as decimals.",
                "Logs": "Adds their logarithms, as the model itself does.",
                "Fractions": "Multiplies exact fractions, for a small table.",
            }
        )
        self.subject = Segments(
            {
                "This input": "The prediction for the input.",
                "Trace": "All training so far, a row per example.",
            }
        )
        self.view, self.hint = SheetView(), label(role="empty")
        tools = row(self.notation, self.subject, None, *self.view.copiers, button("Close", self.close))
        self.setLayout(column(tools, (Card("", (self.view, 1), (self.hint, 1)), 1), spacing=GAP, margin=GAP))
        self.resize(theme.pixels(980), theme.pixels(560))
        signals = (controller.frame_changed, controller.probe_changed, card.shown, theme.events().changed)
        for signal in (*signals, self.notation.chosen, self.subject.chosen):
            signal.connect(self._refresh)
        self.finished.connect(lambda: controller.lanes.release(self))
        self._refresh()

    def _refresh(self) -> None:
        frame, probe = self._controller.frame, self._card.item()
        model = frame.model if frame else None
        traceable = has_trace(frame)
        self.notation.setVisible(isinstance(model, NaiveBayes | BayesNet))
        self.subject.setVisible(traceable)
        if frame and isinstance(model, Perceptron) and traceable and self.subject.current() == "Trace":
            self._lane.ask(partial(trace, frame, model), self._show, self._fail, patient=True)
        elif frame and probe is not None:
            notation = _NOTATIONS[self.notation.current()]
            self._lane.ask(partial(working, frame, probe, notation), self._show, self._fail, patient=True)
        else:
            self._lane.cancel()
            self._show((), "Give an input or pick an item, and every step of its prediction appears here.")

    def _show(self, sheet: Worksheet, hint: str = "") -> None:
        self.view.set(sheet)
        self.hint.setText(hint)
        self.view.setVisible(not hint)
        self.hint.setVisible(bool(hint))

    def _fail(self, error: Exception) -> None:
        self._show((), describe(error))


def has_trace(frame: Frame | None) -> bool:
    return frame is not None and isinstance(frame.model, Perceptron) and len(frame.setup.examples) > 0
