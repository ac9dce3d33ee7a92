"""The views of a verdict's evidence, one at a time."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QInputDialog, QWidget

from core.base.formatting import addend, number
from core.base.frozen import replace
from core.features.text.signs import addresses
from core.training.preparation import Setup
from core.views.text.details import cue_rows, how_terms_arise
from core.views.text.evidence import WordEvidence
from gui.base import theme
from gui.pages.message.running import RunningCard
from gui.pages.message.threshold import ThresholdView
from gui.state.controller import Controller
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.controls import Option, Segments, button, saved_as
from gui.widgets.labels import label, tooltip
from gui.widgets.layout import Card, Stack, column, row
from gui.widgets.table import Cell, TableView
from gui.widgets.working import WorkingCard

_FEW_FEATURES = 40
_VIEWS = {
    "neighbours": Option("Neighbours", "The training texts that vote on this one."),
    "arithmetic": Option("Arithmetic", "Each term of the score, or each test on a tree’s path."),
    "working": Option("Working", "Every step of the prediction, written out."),
    "running-total": Option("Running total", "The score as it builds up, word by word."),
    "cues": Option("Cues", "Each cue’s value, and what it adds."),
    "threshold": Option("Threshold", "How sure the model must be, and what that costs on validation."),
}


class EvidenceViews(QWidget):
    """Switches among the views of a text verdict's evidence, offering only those that suit the model."""

    term_chosen = Signal(int)
    """Carries the index of the term that the user chose, or −1 for none."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._shown: tuple[WordEvidence, Setup] | None = None
        self._position: int | None = None
        self._wanted = ""
        self.arithmetic, self.running = ArithmeticCard(controller), RunningCard(controller.legend)
        self.method, body = label(role="muted", wrap=True), self.arithmetic.body
        body.insertWidget(body.indexOf(self.arithmetic.conclusion), self.method)
        self.neighbours, self.cues = TableView("Neighbours"), TableView("Cues", row_height=22)
        saved_as(self.neighbours, "try.neighbours")
        saved_as(self.cues, "try.cues")
        cue_card = Card("Cues", (self.cues, 1))
        self._senders = button(
            "Known senders…", self._list_senders, "Lists the addresses that count as known.", "flat"
        )
        cue_card.header.addWidget(self._senders)
        cards = (
            Card("Nearest neighbours · click one to try it", (self.neighbours, 1)),
            self.arithmetic,
            working := WorkingCard(controller),
            self.running,
            cue_card,
            ThresholdView(controller),
        )
        self.working = working
        self._cards: dict[str, QWidget] = dict(zip(_VIEWS, cards, strict=True))
        self.switch, self._stack = Segments(_VIEWS, "pill"), Stack(*cards)
        saved_as(self.switch, "try.evidence")
        self.setLayout(column(row(self.switch, None), (self._stack, 1), spacing=6))
        self.switch.chosen.connect(self._choose)
        self.arithmetic.table.term_selected.connect(self.term_chosen)
        self.cues.row_selected.connect(self._choose_cue)
        self.neighbours.row_activated.connect(self._try_neighbour)
        self.show_reading(None, "")

    def show_reading(self, shown: tuple[WordEvidence, Setup] | None, hint: str = "") -> None:
        self._shown, reading, frame = shown, shown and shown[0], self._controller.frame
        breakdown = reading.breakdown if reading else None
        self.arithmetic.show_explanation(
            breakdown.explanation if breakdown else None, None, breakdown.noun if breakdown else "word", hint
        )
        self.method.setText(how_terms_arise(reading) if reading else "")
        self._fit_method()
        suits = {
            "neighbours": bool(reading and reading.explanation.terms.examples is not None),
            "arithmetic": True,
            "working": bool(frame and len(frame.classifier.extractor.schema) <= _FEW_FEATURES),
            "running-total": bool(reading and reading.additive),
            "cues": bool(shown and "cues" in shown[1].recipe.features),
            "threshold": bool(frame and len(frame.classifier.classes) == 2),
        }
        self.working.show_item(frame if reading else None, self._controller.probe)
        self.switch.offer([key for key in suits if suits[key]])
        self._draw()
        self.switch.tuck(() if frame and len(frame.setup.validation) else ("threshold",))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_method()

    def _fit_method(self) -> None:
        """On a short page, the sentence on how terms arise becomes a tooltip, and leaves its room to them."""
        self.method.setVisible(bool(self.method.text()) and self.height() > theme.pixels(300))
        self.arithmetic.setToolTip(tooltip(self.method.text()) if self.method.isHidden() else "")

    def select(self, term: int | None, position: int | None) -> None:
        self._position = position
        self.arithmetic.table.select(term)
        self.running.plot.point(position)

    def _choose(self, key: str) -> None:
        self._wanted = key
        self._draw()

    def _draw(self) -> None:
        offered = self.switch.offered()
        key = self._wanted if self._wanted in offered else offered[0]
        self.switch.select(key)
        self._stack.show_view(self._cards[key])
        if self._shown and key == "running-total":
            self.running.show_reading(self._shown[0], self._position)
        elif self._shown and key == "neighbours":
            self._show_neighbours(*self._shown)
        elif self._shown and key == "cues":
            self._show_cues(self._shown[0])

    def _neighbour_rows(self) -> list[int]:
        """The dataset rows of the nearest neighbours. An exported model has none."""
        if not self._shown or not len(self._shown[1].example_rows):
            return []
        return list(self._shown[1].example_rows[self._shown[0].explanation.terms.examples].tolist())

    def _show_neighbours(self, reading: WordEvidence, setup: Setup) -> None:
        terms, rows = reading.explanation.terms, self._neighbour_rows()
        cells: list[list[Cell | str]] = []
        assert terms.example_labels is not None
        for rank, distance in enumerate(terms.values[: len(terms.example_labels)]):
            name = reading.explanation.classes[terms.example_labels[rank]]
            text = setup.dataset.items.summary(rows[rank]) if rows else "The text is not kept."
            cells.append(
                [
                    Cell(name, colour=self._controller.legend.colour(name), bold=True),
                    text,
                    number(float(distance or 0)),
                ]
            )
        self.neighbours.show_rows(
            ["class", "text", reading.breakdown.headers()[1]], cells, numeric=[2], stretch=1
        )

    def _try_neighbour(self, rank: int) -> None:
        if self._shown and (rows := self._neighbour_rows()):
            self._controller.open_item(self._shown[1].dataset, int(rows[rank]))

    def _show_cues(self, reading: WordEvidence) -> None:
        def adds(amount: float) -> Cell:
            towards = reading.breakdown.names[int(amount < 0)]
            return (
                Cell(addend(amount), amount, self._controller.legend.colour(towards)) if amount else Cell("–")
            )

        rows: list[list[Cell | str]] = [[cue.name, cue.value, adds(cue.adds)] for cue in cue_rows(reading)]
        self.cues.show_rows(["cue", "value", "contribution"], rows, numeric=[1, 2])
        self._senders.setVisible(reading.classifier.layout.mail)

    def _choose_cue(self, place: int) -> None:
        if self._shown:
            term = cue_rows(self._shown[0])[place].term
            self.term_chosen.emit(-1 if term is None else term)

    def _list_senders(self) -> None:
        recipe = self._controller.recipe
        typed, accepted = QInputDialog.getMultiLineText(
            self, "Known senders", "One address on each line:", "\n".join(recipe.known_senders)
        )
        if accepted:
            self._controller.set_recipe(
                replace(recipe, known_senders=tuple(addresses(typed))), "List known senders"
            )
