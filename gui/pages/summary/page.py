"""The summary of the finished model, or of the step that the user chose, as one page that scrolls."""

from functools import partial

from core.views.summary.pictures import SummaryPlot
from core.views.summary.sentences import EFFECTS, Summary, summarise
from core.views.text.meanings import meaning_offer
from gui.base import theme
from gui.base.problems import describe
from gui.pages.summary.offer import Offer
from gui.pages.summary.pictures import PicturesCard, Stakes
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.encoders import EncoderOffer
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, Stack, column, row, scrolling
from gui.widgets.page import Page
from gui.widgets.split import ColumnNotes, SplitChart


class SummaryPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.summary: Summary | None = None
        self._worker, self._asked = self.worker(), object()
        self._offering, self._pacing = self.worker(), self.worker()
        self._acting: list[SummaryPlot] = []
        self.headline, self.warnings = label(role="large", wrap=True), label(role="warning", wrap=True)
        self.quality, self.changes, self.advice = (label(wrap=True) for _ in range(3))
        self.offer, self.stakes = Offer(controller, self), Stakes()
        self.meanings = EncoderOffer("meaning", "Use meanings", self._use_meanings)
        self.chart, self.notes, self.notice = SplitChart(), ColumnNotes(controller), label(role="empty")
        self.drivers = PicturesCard("What drives it", label(EFFECTS, "muted", wrap=True))
        self.acting = PicturesCard("Acting on its answers", self.stakes)
        tip = "Gives each new item a verdict, with its reasons."
        self._predict = button("Predict a file…", controller.prediction_requested.emit, tip, "primary")
        self.acting.header.addWidget(self._predict)
        good = Card("How good it is", self.headline, self.quality, self.warnings, None)
        next_steps = Card("What to try next", self.meanings, self.offer, self.advice, None)
        done = Card(
            "What was left out or changed",
            row((column(self.notes, self.changes, None), 3), (self.chart, 2), spacing=GAP),
        )
        top = row((good, 1), (next_steps, 1), spacing=GAP)
        self._cards = scrolling(column(top, self.drivers, self.acting, done, None, spacing=GAP))
        self._notice_card = Card("", (self.notice, 1))
        self._stack = Stack(self._notice_card, self._cards)
        self.setLayout(row(self._stack))
        for box in (self.stakes.top, self.stakes.worth, self.stakes.cost):
            box.valueChanged.connect(self._draw_acting)
        self.follow(controller.player.changed)

    def refresh(self) -> None:
        player = self.controller.player
        frame = player.chosen_frame() if self.controller.frame and not player.playing else None
        if self.controller.exported:
            self._tell("An exported model holds no items to be summarised on.")
        elif not frame or not len(frame.setup.train):
            if not (player.stale and self.summary):
                self._tell(
                    "Training…" if player.playing or player.stale else "There is no trained model yet."
                )
        elif (asked := (frame.setup, frame.step, player.chosen_step)) != self._asked:
            self._asked = asked
            self._offering.ask(partial(meaning_offer, frame.setup), self.meanings.offer)
            work = partial(summarise, frame.setup, frame.classifier)
            self._worker.stream(work, self._show, failed=lambda error: self._tell(describe(error), asked))

    def _tell(self, notice: str, asked: object = None) -> None:
        self._worker.cancel()
        self.summary, self._asked = None, asked
        self.notice.setText(notice)
        self._stack.show_view(self._notice_card)

    def _show(self, summary: Summary) -> None:
        before, self.summary, step = self.summary, summary, self.controller.player.chosen_step
        early = (
            [] if step is None else [f"This is the model at step {step:,}, before the end of its training."]
        )
        self.headline.setText(summary.headline)
        self._predict.setText("Predict a folder…" if self.controller.kind == "photo" else "Predict a file…")
        self.quality.setText(" ".join(summary.quality))
        self.warnings.setText(" ".join([*early, *summary.warnings]))
        self.warnings.setVisible(bool(self.warnings.text()))
        self.changes.setText("\n".join(summary.changes))
        self.advice.setText("\n\n".join(summary.advice))
        self.chart.show_picture(summary.split)
        self.notes.refresh()
        self.notes.setVisible(bool(self.notes.notes))
        if before and before.split is summary.split:  # a fuller form of the same summary
            self.arrange()
        else:
            self._draw_acting()
        self._stack.show_view(self._cards)

    def _use_meanings(self) -> None:
        recipe = self.controller.recipe
        self.meanings.offer("")
        self.controller.set_recipe(recipe.changed(features=(*recipe.features, "meaning")), "Use meanings")

    @property
    def _is_narrow(self) -> bool:
        return self.room.width() < theme.pixels(860)

    def arrange(self) -> None:
        """Draw one picture in each turn of the event loop, since all at once would stall the window."""
        if self.summary and (
            self.drivers.draw_next(self.summary.drivers, self._is_narrow)
            or self.acting.draw_next(self._acting, self._is_narrow)
        ):
            self._pacing.ask(lambda: None, lambda _: self.arrange(), delay=1)

    def _draw_acting(self) -> None:
        if summary := self.summary:
            self._acting = [*self.stakes.pictures(summary.gains), *filter(None, [summary.calibration])]
            self.arrange()
