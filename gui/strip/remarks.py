"""The line under the training curves: how the run turned out, and a button to go to its best step."""

from PySide6.QtWidgets import QWidget

from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.labels import Elided, restyle
from gui.widgets.layout import row


class Remarks(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.note = Elided(role="muted", lines=2)
        self.note.setObjectName("diagnosis")
        self.best = button("Best", self._use_best, "Goes to the step that validates clearly best.", "flat")
        self.best.setObjectName("best")
        self.setLayout(row((self.note, 1), self.best, spacing=2))

    def refresh(self) -> None:
        player = self._controller.player
        self.note.setText(self._remark())
        restyle(self.note, "role", "notice" if player.notice else "muted")
        self.best.setVisible(bool(player.best))
        if best := player.best:
            self.best.setText(f"◆ Use best: {best.chosen_metric.write(best.chosen[1])} at {best.step:,}")

    def _remark(self) -> str:
        player, dataset = self._controller.player, self._controller.dataset
        if self._controller.exported:
            return "An exported model has no run to rewind."
        if dataset is not None and not dataset.classes:
            return "Training starts once there is an item with a class."
        if player.frame and not (player.step or player.playing or player.at_end or player.stale):
            return "Nothing has been learnt yet. Press Play."
        return player.notice or player.diagnosis

    def _use_best(self) -> None:
        player = self._controller.player
        if player.best:
            player.seek(player.best.step)
