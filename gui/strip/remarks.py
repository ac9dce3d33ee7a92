"""Under the curves: how the run turned out, its best step, and the runs pinned behind it."""

from PySide6.QtWidgets import QWidget

from core.training.timeline import Snapshot
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.labels import Elided, tooltip
from gui.widgets.layout import row


class Remarks(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.note = Elided(role="muted", lines=2)
        self.note.setObjectName("diagnosis")
        self.best = button("Best", self._use_best, "Goes to the step that validates clearly best.", "flat")
        self.best.setObjectName("best")
        self.pin = button(
            "Pin", controller.pin, "Keeps this run’s validation curve behind the next ones.", "flat"
        )
        self.unpin = button("Unpin", controller.unpin, role="flat")
        self.setLayout(row((self.note, 1), self.best, self.pin, self.unpin, spacing=2))

    def refresh(self) -> None:
        player, pins = self._controller.player, self._controller.pins
        best = player.best
        self.note.setText(
            "An exported model has no run to rewind." if self._controller.exported else player.diagnosis
        )
        self.best.setVisible(bool(best))
        if best:
            self.best.setText(f"◆ Use best: {best.criterion.write(best.chosen[1])} at {best.step:,}")
        self.pin.setEnabled(bool(player.timeline))
        self.unpin.setVisible(bool(pins))
        self.unpin.setText(f"Unpin {len(pins)}")
        ends = (f"{pin.title}: {_ending(pin.snapshots[-1])} on validation" for pin in pins)
        self.unpin.setToolTip(tooltip("\n".join(["Takes away the pinned curves.", *ends])))

    def _use_best(self) -> None:
        player = self._controller.player
        if player.best:
            player.seek(player.best.step)


def _ending(last: Snapshot) -> str:
    return f"{last.criterion.noun} {last.criterion.write(last.chosen[1])}"
