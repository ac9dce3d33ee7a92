"""The training strip: the transport, the curves that are the timeline, and the present step written out."""

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gui.base import theme
from gui.state.controller import Controller
from gui.strip.remarks import Remarks
from gui.strip.run_plot import RunPlot
from gui.strip.step import StepCard
from gui.strip.transport import Transport
from gui.widgets.layout import GAP, Card, row, side_width
from gui.widgets.pacing import Pacer


class Strip(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.transport, self.curves = Transport(controller), RunPlot(controller)
        self.remarks, self.step = Remarks(controller), StepCard(controller)
        self.transport.measure.chosen.connect(self.refresh)
        timeline = Card("", self.transport, (self.curves, 1), self.remarks, spacing=2)
        timeline.body.setContentsMargins(14, 10, 14, 6)
        self.setLayout(row((timeline, 1), self.step, spacing=GAP))
        self._pacer = Pacer(controller.player, self._refresh_in_sight, self)
        for signal in (controller.player.changed, controller.record_changed, theme.events().changed):
            signal.connect(self._pacer.ask)
        self.refresh()

    def fit(self, height: int) -> None:
        """To a tab of this height."""
        self.setFixedHeight(max(round(height * 0.255), theme.pixels(60) + 120))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.step.setFixedWidth(side_width(self.width()))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_in_sight(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        self.transport.refresh()
        self.curves.refresh(self.transport.curve)
        self.remarks.refresh()
        self.step.refresh()
