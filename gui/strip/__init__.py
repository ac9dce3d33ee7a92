"""The training strip: the transport buttons, and the curves that serve as the timeline."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout

from gui.base import theme
from gui.base.keys import spelt
from gui.state.controller import Controller
from gui.strip.options import StripOptions
from gui.strip.remarks import Remarks
from gui.strip.run_plot import RunPlot
from gui.strip.step import StepCard
from gui.strip.transport import Transport
from gui.widgets.controls import button
from gui.widgets.labels import name
from gui.widgets.layout import Card, row
from gui.widgets.pacing import Pacer


class Strip(Card):
    """The card with the transport buttons and training curves. It also updates the `step` card."""

    fold_toggled = Signal()

    def __init__(self, controller: Controller) -> None:
        self.transport, self.curves, self.step = (
            Transport(controller),
            RunPlot(controller),
            StepCard(controller),
        )
        self.remarks, self.options = Remarks(controller), StripOptions(controller)
        self._fold = button("", role="more")
        self._foot = row((self.remarks, 1), self.options.more, self._fold, spacing=2)
        super().__init__("", self.transport, (self.curves, 1), self._foot, self.options)
        self.setAccessibleName("Training")
        self.folded: bool | None = None
        self._fold.setObjectName("fold-strip")
        self._fold.clicked.connect(self.fold_toggled)
        self.options.changed.connect(self.refresh)
        self._pacer = Pacer(controller.player, self.refresh, self)
        for signal in (controller.player.changed, controller.record_changed, theme.events().changed):
            signal.connect(self._pacer.ask)

    def set_folded(self, folded: bool) -> None:
        if folded == self.folded:
            return
        self.folded = folded
        direction = QBoxLayout.Direction
        self.body.setDirection(direction.LeftToRight if folded else direction.TopToBottom)
        self.body.setStretchFactor(self._foot, int(folded))
        self.body.setSpacing(12 if folded else 2)
        self.body.setContentsMargins(14, 6 if folded else 10, 14, 6)
        title = "Show training" if folded else "Hide"
        self._fold.setText(f"{title} {'▴' if folded else '▾'}")
        name(self._fold, title, f"Opens the training strip, or folds it to one line ({spelt('Shift+F9')}).")
        self.options.more.setHidden(folded)

    def usual_height(self, shared: int) -> float:
        """The strip's height, out of that `shared` with the page. In a low window the curves get one line."""
        least = self.minimumSizeHint().height()
        return least if shared < theme.pixels(430) else max(0.3 * shared, least + theme.pixels(60))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self.transport.refresh()
        self.options.refresh(offered=not self.folded)
        self.curves.refresh(self.options.curve)
        self.remarks.refresh()
        if self.step.isVisible():
            self.step.refresh()
