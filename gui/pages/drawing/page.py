"""The canvas, what the model sees of it, and the verdict with its reasons, all following the pen."""

from functools import partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QGridLayout

from core.features.normalise import CENTRE, SIDE
from core.wording import counted
from gui import theme
from gui.controller import Controller
from gui.page import Page
from gui.pages.drawing.canvas import TOOLS, Canvas
from gui.pages.drawing.evidence import Evidence, Pair
from gui.pages.drawing.pad import Pad
from gui.pages.drawing.sight import Sight, look
from gui.pages.drawing.sources import DIGIT_SETS, Sources, holds_picture
from gui.pages.drawing.tiles import Grid, Square
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.basics import GAP, Card, Elided, Segments, button, column, menu_button, row, tooltip
from gui.widgets.settings_form import Field
from gui.widgets.teach import teach_button
from gui.widgets.verdict import VerdictCard

_CANVAS_SHARE = 0.42  # of the page's width, at most


class DrawingPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._pad = controller.findChild(Pad) or Pad(controller)
        self._sources, self._looking = Sources(controller, self._pad, self), self.lane()
        self._sight: Sight | None = None
        self.canvas, self.seen = Canvas(self._pad), Grid("What it sees")
        self.pair, self.evidence = Pair(), Evidence(controller.legend)
        self.verdict, self.arithmetic = VerdictCard(controller.legend), ArithmeticCard(controller, False)
        self.verdict.body.addStretch(1)
        self._easel = self._canvas_card()
        top = row((self._pictures_card(), 3), (self.verdict, 2), spacing=GAP)
        self._halves = row(self._easel, column((top, 4), (self.arithmetic, 3), spacing=GAP), spacing=GAP)
        self.setLayout(self._halves)

        self.follow(self._pad.changed)
        controller.work_changed.connect(self._show_work)
        controller.history.changed.connect(self._show_history)
        self.pair.changed.connect(self._show)
        self.arithmetic.table.term_selected.connect(self._show)
        self.evidence.term_clicked.connect(self._select)
        self.seen.describe = self._describe_pixel
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._sources.paste)
        self.setAcceptDrops(True)
        self._show_work()
        self._show_history()
        self._show()

    def _canvas_card(self) -> Card:
        tools, clear = Segments(TOOLS), button("Clear", self._pad.clear, "Empties the canvas.")
        tools.chosen.connect(self.canvas.choose)
        clear.setObjectName("clear")
        teach = teach_button(self.controller, lambda: self._pad.item)
        self._undo = button("Undo", self.controller.history.undo, role="flat")
        self._surface = Square(self.canvas, least=200, centred=True)
        card = Card("Draw", (self._surface, 1), row(tools, clear, None, teach, spacing=4))
        card.header.setSpacing(0)
        card.header.addWidget(self._undo)
        card.header.addWidget(
            menu_button(
                "Load", self._sources.fill, "A picture from a file, the clipboard or the data.", "flat"
            )
        )
        return card

    def _pictures_card(self) -> Card:
        self._centre = Field(CENTRE)
        self._centre.changed.connect(self._set)
        card, grid = Card(), QGridLayout(horizontalSpacing=GAP, verticalSpacing=6)
        columns = (
            (Elided("WHAT IT SEES", "heading"), Square(self.seen, least=96), self._centre),
            (self.pair, self.evidence, self.evidence.key),
        )
        for across, widgets in enumerate(columns):
            grid.setColumnStretch(across, 1)
            for down, widget in enumerate(widgets):
                grid.addWidget(widget, down, across)
        grid.setRowStretch(1, 1)
        card.body.addLayout(grid)
        return card

    def refresh(self) -> None:
        self.canvas.caption.setText(self._pad.drawing.caption or self._taught)
        if self._pad.item is None:
            self._looking.cancel()
            self._deliver(None)
        else:
            work = partial(look, self._pad.item, self._settings, self.controller.frame)
            self._looking.ask(work, self._deliver, patient=True)

    def _deliver(self, sight: Sight | None) -> None:
        self._sight = sight
        self._show()

    def _show(self) -> None:
        sight, table = self._sight, self.arithmetic.table
        explanation = sight.explanation if sight else None
        self.seen.show_layers(*([(sight.grid, theme.colour("text"))] if sight else []))
        short, advice = self._hints()
        self.verdict.show_explanation(explanation, short)
        self.arithmetic.show_explanation(explanation, self.pair.of(explanation), hint=advice)
        self.evidence.show_sight(sight, table.ledger, table.selected)

    def _hints(self) -> tuple[str, str]:
        """For the verdict and for the arithmetic, while there is none."""
        dataset = self.controller.dataset
        if dataset is not None and not dataset.classes:
            return "Nothing taught yet.", "Draw a symbol, and name it with Teach as. Then teach a second one."
        if self._pad.item is None:
            return "Draw something.", "Draw on the canvas, or paste or drop a picture, to see the arithmetic."
        return "No model yet.", "The arithmetic appears as soon as there is a model."

    def _show_work(self) -> None:
        controller, dataset = self.controller, self.controller.dataset
        if controller.kind != "image":
            return
        self._settings = controller.settings
        centred = self._settings[CENTRE.name]
        self._centre.show_value(centred)
        subject = "DRAW A DIGIT" if controller.recipe.data in DIGIT_SETS else "DRAW"
        self._easel.heading.setText(subject + (", ANYWHERE, ANY SIZE" if centred else ", FILLING THE MIDDLE"))
        self._taught = ""
        if dataset is not None and dataset.taught is not None and (count := int(dataset.taught.sum())):
            self._taught = f"{counted(count, 'drawing')} taught"
            if controller.split and count < controller.split.sizes()[0]:
                weight = counted(int(self._settings["taught-weight"]), "example")
                self._taught += f", {'each ' * (count > 1)}counting as {weight}"
        self.invalidate()

    def _show_history(self) -> None:
        done = self.controller.history.done
        self._undo.setEnabled(bool(done))
        self._undo.setToolTip(tooltip(f"Undo: {done[-1].label}" if done else ""))

    def _set(self, setting: str, value: bool) -> None:
        self.controller.set_settings({setting: value})

    def _select(self, term: int) -> None:
        self.arithmetic.table.select(term)
        self._show()

    def _describe_pixel(self, place: int) -> str:
        down, across = divmod(place, SIDE)
        return (
            f"Row {down + 1}, column {across + 1}: {self._sight.grid[down, across]:.2f}"
            if self._sight
            else ""
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The canvas is square, so its card is as wide as the page's height allows."""
        least, margins = self._easel.minimumSizeHint(), self._easel.body.contentsMargins()
        side = self.height() - least.height() + self._surface.minimumHeight()
        width = min(side + margins.left() + margins.right() + 2, round(_CANVAS_SHARE * self.width()))
        self._halves.setStretch(0, max(width, least.width()))
        self._halves.setStretch(1, self.width() - GAP - max(width, least.width()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Any other file is left to the window, which opens it as data."""
        event.setAccepted(holds_picture(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        self._sources.take(event.mimeData())
        event.acceptProposedAction()
