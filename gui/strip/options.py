"""The strip's controls under More: the speed, the choice of curve, and the curves kept from earlier runs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.presenters.displays import Curve
from core.training import curves
from core.training.timeline import Snapshot
from gui.state.controller import Controller
from gui.state.player import AUTO
from gui.strip.transport import SPEEDS
from gui.widgets.controls import Choice, button, saved_as
from gui.widgets.labels import tooltip
from gui.widgets.layout import row
from gui.widgets.more import More


class StripOptions(QWidget):
    """The strip's speed and curve controls, shown under its `more` button, which the strip places."""

    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._curves = controller, [curves.ACCURACY]
        self.more = More("strip", "The speed, other curves, and keeping a curve to compare runs.")
        self.speed = Choice(
            "Speed", "Steps a second. Auto is slow on points, and else as fast as it can.", 10
        )
        self.measure = Choice("Curves", "What the curves show.", 12)
        tip = "Keeps this run’s validation curve behind those of the next runs."
        self.keep = button("Keep curve", controller.pin, tip, "flat")
        self.drop = button("Drop curves", controller.unpin, role="flat")
        for control, key, saved in ((self.speed, "speed", "speed"), (self.measure, "measure", "curve")):
            control.setObjectName(key)
            saved_as(control, f"strip.{saved}")
        self.speed.chosen.connect(controller.player.set_speed)
        self.measure.chosen.connect(self.changed)
        self.more.changed.connect(self.changed)
        self.setLayout(row(self.speed, self.measure, None, self.keep, self.drop, spacing=5))

    @property
    def curve(self) -> Curve:
        return self._curves[max(self.measure.currentIndex(), 0)]

    def refresh(self, offered: bool) -> None:
        player, pins = self._controller.player, self._controller.pins
        self.speed.offer(list(SPEEDS.items()), player.speed)
        if player.timeline or not self.measure.count():
            choices = curves.measures(player.timeline) if player.timeline else [curves.ACCURACY]
            newly_chosen, self._curves = None if choices[0] == self._curves[0] else choices[0].key, choices
            self.measure.offer([(curve.key, curve.title) for curve in choices], newly_chosen)
        self.more.tuck(self.speed, changed=player.speed != AUTO)
        self.more.tuck(self.measure, changed=self.measure.currentIndex() > 0)
        self.more.tuck(self.keep, offered=bool(player.timeline), changed=bool(pins))
        self.drop.setVisible(bool(pins))
        endings = (f"{pin.title}: {_ending(pin.snapshots[-1])} on validation" for pin in pins)
        self.drop.setToolTip(tooltip("\n".join(["Takes away the curves that were kept.", *endings])))
        controls = (self.speed, self.measure, self.keep, self.drop)
        self.setVisible(offered and not all(each.isHidden() for each in controls))


def _ending(last: Snapshot) -> str:
    return f"{last.chosen_metric.noun} {last.chosen_metric.write(last.chosen[1])}"
