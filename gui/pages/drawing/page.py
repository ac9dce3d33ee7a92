"""The canvas, what the model sees of it, and the verdict with its reasons, all following the pen."""

from functools import partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy

from core.base.formatting import counted
from core.features.image.normalise import CENTRE, SIDE
from gui.base import theme
from gui.pages.drawing.canvas import TOOLS, Canvas
from gui.pages.drawing.evidence import PixelEvidence
from gui.pages.drawing.load_menu import LoadMenu
from gui.pages.drawing.pad import Pad
from gui.pages.drawing.sight import Sight, look
from gui.pages.drawing.tiles import Layer, PixelGrid, Square
from gui.state.controller import Controller
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.controls import Segments, button, menu_button, saved_as
from gui.widgets.labels import Elided, tooltip
from gui.widgets.layout import GAP, Card, column, row, scrolling
from gui.widgets.more import More
from gui.widgets.page import Page
from gui.widgets.pair import ClassPair
from gui.widgets.picture_input import accept_pictures
from gui.widgets.teach import teach_button
from gui.widgets.verdict import VerdictCard

_CARD_SIDES = 30  # pixels of margin and border


class DrawingPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._pad = controller.findChild(Pad) or Pad(controller)
        self._sources, self._worker = LoadMenu(controller, self._pad, self), self.worker()
        self._sight: Sight | None = None
        self.canvas, self.seen = Canvas(self._pad), PixelGrid("What it sees")
        self.pair, self.evidence = ClassPair(), PixelEvidence(controller.legend)
        self.verdict, self.arithmetic = VerdictCard(controller.legend), ArithmeticCard(controller, False)
        self.verdict.body.addStretch(1)
        self._draw_card, self._pictures = self._canvas_card(), self._pictures_card()
        top = row((self._pictures, 5), (self.verdict, 3), spacing=GAP)
        self._results = column(top, self.arithmetic, spacing=GAP)
        # With very large text the results scroll alone, so that the canvas keeps its buttons in sight.
        self._halves = row(self._draw_card, scrolling(self._results), spacing=GAP)
        self.setLayout(self._halves)

        self.follow(self._pad.changed)
        controller.choices_changed.connect(self._show_work)
        controller.history.changed.connect(self._show_history)
        self.pair.changed.connect(self._show)
        self.arithmetic.table.selection_changed.connect(self._show)
        self.arithmetic.table.hovered_changed.connect(self._show)
        self.evidence.term_clicked.connect(self.arithmetic.table.select)
        self.seen.describe = self._describe_pixel
        self.setAcceptDrops(True)
        self._show_work()
        self._show_history()
        self._show()

    def _canvas_card(self) -> Card:
        tools, clear = Segments(TOOLS), button("Clear", self._pad.clear, "Empties the canvas.")
        saved_as(tools, "try.tool")
        tools.chosen.connect(self.canvas.choose)
        clear.setObjectName("clear")
        teach = teach_button(self.controller, lambda: self._pad.item)
        self._undo = button("Undo", self.controller.history.undo, role="flat")
        self._surface = Square(self.canvas, least=160, centred=True)
        self._more = More("canvas", "Tools to set single pixels and to erase.")
        self._more.changed.connect(self.invalidate)
        self._tools = tools
        buttons = row(clear, teach, None, self._more, spacing=4)
        card = Card("Draw", (self._surface, 1), buttons, tools)
        card.header.setSpacing(0)
        card.header.addWidget(self._undo)
        card.header.addWidget(
            menu_button(
                "Load", self._sources.fill, "A picture from a file, the clipboard or the data.", "flat"
            )
        )
        return card

    def _pictures_card(self) -> Card:
        self._treatment = Elided(role="muted")
        card, grid = Card(), QGridLayout()
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(6)
        columns = (
            (Elided("WHAT IT SEES", "heading"), Square(self.seen, least=72), self._treatment),
            (self.pair, self.evidence, self.evidence.key),
        )
        for across, widgets in enumerate(columns):
            grid.setColumnStretch(across, 1)
            for down, widget in enumerate(widgets):
                # Text that changes with the verdict must not shift the pictures.
                widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
                grid.addWidget(widget, down, across)
        grid.setRowStretch(1, 1)
        card.body.addLayout(grid)
        return card

    def refresh(self) -> None:
        self._more.tuck(self._tools, changed=self._tools.current() != "pen")
        self.canvas.caption.setText(" · ".join(filter(None, (self._taught, self._pad.drawing.caption))))
        if self._pad.item is None:
            self._worker.cancel()
            self._deliver(None)
        else:
            work = partial(look, self._pad.item, self._settings, self.controller.frame)
            self._worker.ask(work, self._deliver, patient=True)

    def _deliver(self, sight: Sight | None) -> None:
        self._sight = sight
        self._show()

    def _show(self) -> None:
        sight, table = self._sight, self.arithmetic.table
        explanation = sight.explanation if sight else None
        short, advice = self._hints()
        self.verdict.show_explanation(explanation, short)
        contest = explanation if explanation and len(explanation.classes) > 1 else None
        self.arithmetic.show_explanation(contest, self.pair.of(contest), hint=advice)
        pointed = table.selected if table.hovered is None else table.hovered
        self.evidence.show_sight(sight, table.breakdown, pointed)
        ink = [Layer(sight.grid, theme.colour("text"))] if sight else []
        self.seen.show_layers(*ink, selected=() if sight and sight.neighbours else self.evidence.map.selected)

    def _hints(self) -> tuple[str, str]:
        """The placeholder texts for the verdict and arithmetic cards, while there is no prediction."""
        dataset = self.controller.dataset
        if dataset is not None and not dataset.classes:
            return "Nothing taught yet.", "Draw a symbol, and name it with Teach as."
        if dataset is not None and len(dataset.classes) == 1:
            return (
                "Draw something.",
                "There is only one class. Clear, draw another symbol, and teach that too.",
            )
        if self._pad.item is None:
            return "Draw something.", "Draw on the canvas, or paste or drop a picture, to see the arithmetic."
        return "No model yet.", "The arithmetic appears as soon as there is a model."

    def _show_work(self) -> None:
        controller = self.controller
        if controller.kind != "image":
            return
        self._settings = controller.settings
        centred = self._settings[CENTRE.name]
        levels = f"on above {self._settings['threshold']:g}" if "threshold" in self._settings else "16×16"
        self._treatment.setText(f"{'Centred' if centred else 'As drawn'}, {levels}")
        self._draw_card.heading.setText("DRAW ANYWHERE, ANY SIZE" if centred else "DRAW LARGE AND CENTRED")
        self._taught = _taught_note(controller)
        self.invalidate()

    def _show_history(self) -> None:
        done = self.controller.history.done
        self._undo.setVisible(bool(done))
        self._undo.setToolTip(tooltip(f"Undo: {done[-1].label}" if done else ""))

    def _describe_pixel(self, place: int) -> str:
        down, across = divmod(place, SIDE)
        return (
            f"Row {down + 1}, column {across + 1}: {self._sight.grid[down, across]:.2f}"
            if self._sight
            else ""
        )

    def arrange(self) -> None:
        for card in (self._pictures, self.arithmetic):
            card.setHidden(self.cramped)
        self._shape_cards()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shape_cards()

    def _shape_cards(self) -> None:
        """Divide the page among the cards so that the square canvas and pictures fill them."""
        least = self._draw_card.minimumSizeHint()
        side = self.height() - least.height() + self._surface.minimumHeight()
        easel = max(
            min(side + _CARD_SIDES, round((0.6 if self.cramped else 0.42) * self.width())), least.width()
        )
        _divide(self._halves, easel, self.width())
        tile = ((self.width() - easel - 2 * GAP) * 5 // 8 - _CARD_SIDES - GAP) // 2
        pictures = self._pictures.minimumSizeHint().height() - self.evidence.minimumHeight() + tile
        _divide(self._results, min(pictures, round(0.5 * self.height())), self.height())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_pictures(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if accept_pictures(event):
            self._sources.take(event.mimeData())


def _divide(box: QBoxLayout, first: int, whole: int) -> None:
    box.setStretch(0, first)
    box.setStretch(1, max(whole - GAP - first, 1))


def _taught_note(controller: Controller) -> str:
    dataset, split = controller.dataset, controller.split
    if dataset is None or not split or dataset.taught is None or not (count := int(dataset.taught.sum())):
        return ""
    note = f"{counted(count, 'drawing')} taught"
    if count == split.sizes()[0]:  # there is nothing else to outweigh
        return note
    weight = counted(int(controller.settings["taught-weight"]), "example")
    return f"{note}, {'each ' if count > 1 else ''}counting as {weight}"
