"""The labelling queue: the item most worth labelling, a key for each class, and the gain so far."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent

from core.base.formatting import counted, number, percent, quoted, round_ticks
from core.editing.unlabelled import labelled
from core.evaluation.scoring import Evaluation, Figure
from core.training.frame import Frame
from core.views.queue import Waiting, progress, upcoming
from gui.base import theme
from gui.pages.data.class_keys import ClassKeys
from gui.pages.data.waiting import WaitingView
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.keys import ENTER
from gui.widgets.labels import label, name
from gui.widgets.layout import column, row
from gui.widgets.page import Page
from gui.widgets.plot import Plot, pen

_NOTHING = "No item is waiting for a label. Open a file in which some have none, or add rows with no class."


class Queue(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.waiting: list[Waiting] = []
        """The unlabelled items, best first.

        The first is on show, and stays while the rest are ranked again.
        """
        self._worker, self._skipped, self._asked = self.worker(), set[int](), object()
        self.view, self.keys = WaitingView(controller.legend), ClassKeys(controller.legend)
        self.caption, self.hint = label(role="muted", wrap=True), label(role="empty")
        self.agree = button("Agree (Enter)", self._agree, "Labels it as the model would.")
        skip = button("Skip (Space)", self._skip, "Leaves it unlabelled, and shows the next.")
        self._parts = (self.caption, self.view, self.keys, self.agree, skip, self.keys.other)
        for each in (self.agree, skip):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tools = row((self.keys.other, 1), self.agree, skip, spacing=4)
        self.setLayout(column(self.caption, (self.view, 1), (self.hint, 1), self.keys, tools, spacing=4))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        name(self, "Labelling queue")
        self.keys.chosen.connect(self._label)
        self.follow(controller.choices_changed)

    def refresh(self) -> None:
        dataset, player = self.controller.dataset, self.controller.player
        places = () if dataset is None else dataset.unlabelled.places
        self.waiting = [each for each in self.waiting if each.place in places]
        frame = player.chosen_frame()
        settled = frame or not (player.stale or player.playing) or not self.waiting
        asked = (dataset, frame and frame.setup, frame and frame.step, len(self._skipped))
        if dataset is not None and dataset.unlabelled and settled and asked != self._asked:
            frame = frame or player.frame
            self._asked, passed = asked, {*self._skipped, *(each.place for each in self.waiting[:1])}
            work = partial(upcoming, dataset, frame.classifier if frame else None, passed)
            self._worker.ask(work, self._ranked, patient=True)
        self._show()

    def _ranked(self, found: list[Waiting]) -> None:
        passed = {*self._skipped, *(each.place for each in self.waiting[:1])}
        self.waiting[1:] = [each for each in found if each.place not in passed]
        self.refresh()

    def _show(self) -> None:
        dataset = self.controller.dataset
        for part in self._parts:
            part.setVisible(bool(self.waiting))
        self.hint.setVisible(not self.waiting)
        if dataset is None or not self.waiting:
            rest = "Every item that is left has been skipped." if self._skipped else _NOTHING
            self.hint.setText("Finding the next item…" if self._worker.busy else rest)
            return
        first = self.waiting[0]
        unit = "Picture" if first.item.is_pictured else "Row"
        caption, likeliest = f"{unit} {first.place + 1:,} of the source", []
        if first.breakdown:
            found = first.breakdown.explanation
            likeliest = [found.classes[y] for y in np.argsort(-found.scores, kind="stable").tolist()]
            chances = found.probabilities
            rivals = (
                quoted(found.classes[y]) + ("" if chances is None else f" {percent(chances[y])}")
                for y in dict.fromkeys((found.label, found.runner_up))
            )
            caption += f" · the model says {', then '.join(rivals)}"
            caption += "" if first.picked else " · drawn at random, to measure progress"
        self.caption.setText(caption)
        self.agree.setEnabled(bool(first.breakdown))
        self.keys.offer(dataset.classes, likeliest)
        self.view.show_item(first)

    def _label(self, name: str) -> None:
        dataset, split = self.controller.dataset, self.controller.split
        if self.waiting and dataset is not None and split:
            item = self.waiting[0]
            self.controller.edit(
                *labelled(dataset, split, item.place, name, item.picked), f"Label as “{name}”"
            )
            self.setFocus()

    def _agree(self) -> None:
        if self.waiting and (breakdown := self.waiting[0].breakdown):
            self._label(breakdown.explanation.verdict)

    def _skip(self) -> None:
        if self.waiting:
            self._skipped.add(self.waiting.pop(0).place)
            self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.hasFocus() and not event.isAutoRepeat():
            self._agree()
        elif event.key() == Qt.Key.Key_Space:
            self._skip()
        elif not self.keys.take(event):
            event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        self._skipped.clear()
        super().showEvent(event)
        self.invalidate()
        self.setFocus()


class GainCurve(Page):
    """A plot of the chosen metric against the number of labels, as the user works through the queue."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.figures: dict[int, Figure] = {}
        self._measured_on = 0
        self._worker, self._asked, self._recipe = self.worker(), object(), controller.settled
        self.plot, self.note = Plot("Gain so far", x="labels"), label(role="muted", wrap=True)
        self._curve = pg.PlotDataItem(symbolSize=5, symbolPen=None)
        self.plot.addItem(self._curve)
        self.setLayout(column(label("GAIN SO FAR", "heading"), (self.plot, 1), self.note))

    def refresh(self) -> None:
        if self._recipe != self.controller.settled:
            self._recipe, self.figures = self.controller.settled, {}
            self._worker.cancel()
        frame = self.controller.player.chosen_frame()
        if frame and (asked := (frame.setup, frame.step)) != self._asked:
            self._asked = asked
            self._worker.ask(
                partial(progress, frame), partial(self._add, frame), lambda error: None, patient=True
            )
        self._draw()

    def _add(self, frame: Frame, found: Evaluation | None) -> None:
        labels = len(frame.setup.dataset)
        self.figures = {count: figure for count, figure in self.figures.items() if count < labels}
        if found and np.isfinite(found.chosen.value):
            self.figures[labels], self._measured_on = found.chosen, len(found)
        self._draw()

    def _draw(self) -> None:
        metric, dataset = self.controller.settled.chosen_metric, self.controller.dataset
        counts, values = list(self.figures), [figure.value for figure in self.figures.values()]
        self._curve.setData(
            counts, values, pen=pen("accent", 2), symbol="o", symbolBrush=theme.colour("accent")
        )
        self.plot.title_axes("labels", metric.noun)
        words = "A figure appears once there are enough labels."
        if counts:
            up = round_ticks(max(min(values) - 0.02, 0), max(values) + 0.02 * (max(values) != 1), 4)
            across = round_ticks(counts[0], max(counts[-1], counts[0] + 10), 5)
            self.plot.ticks("left", [(at, f"{at:.0%}" if metric.in_percent else number(at)) for at in up])
            self.plot.ticks("bottom", [(at, f"{at:,.0f}") for at in across])
            self.plot.setRange(xRange=(across[0], across[-1]), yRange=(up[0], up[-1]), padding=0.06)
            words = self._in_words(dataset.noun if dataset is not None else "item")
        self.note.setText(f"{words} {0 if dataset is None else len(dataset.unlabelled):,} left to label.")

    def _in_words(self, noun: str) -> str:
        metric = self.controller.settled.chosen_metric
        (first_count, first), (count, last) = min(self.figures.items()), max(self.figures.items())
        start = f"From {metric.write(first.value)} with {first_count:,} to " * (first_count != count)
        within_noise = start and last.interval[0] <= first.value <= last.interval[1]
        return (
            f"{start}{metric.write(last.value)} with {counted(count, 'label')} "
            f"({metric.span(last.interval)}), on {counted(self._measured_on, noun)} that the queue "
            f"did not pick.{' So few cannot tell that change from noise.' if within_noise else ''}"
        )
