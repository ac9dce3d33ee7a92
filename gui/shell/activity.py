"""Progress, and a way to cancel, for whatever a tab has been working on long enough to be noticed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.fade import Fade
from gui.widgets.labels import Elided
from gui.widgets.layout import row
from gui.widgets.progress import NOTICED_AFTER, ProgressBar


class Activity(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(visible=False)
        self._controller = controller
        self._text, self._bar = (Elided(role="muted"), ProgressBar())
        self._bar.setFixedWidth(110)
        self._cancel = button("Cancel", controller.cancel, "Stops training.", "flat")
        self.setLayout(row(self._text, self._bar, self._cancel))
        self._timer = QTimer(self, singleShot=True, interval=NOTICED_AFTER)
        self._timer.timeout.connect(self._refresh)
        controller.activity_changed.connect(self._changed)

    def _changed(self) -> None:
        if not self._controller.busy:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        """Show the activity and its progress while the tab waits for training. Pages show their own work."""
        player = self._controller.player
        waiting = player.stale or (player.frame is not None and player.step != player.frame.step)
        self.setVisible(waiting)
        reports = [worker.progress for worker in self._controller.workers if worker.progress]
        activity, fraction = reports[0] if reports else ("Training", None)
        self._text.setText(f"{activity}…")
        self._bar.show_fraction(fraction)


class Veil(Fade):
    """Fades a widget while its results are older than the recipe."""

    def __init__(self, controller: Controller, covered: QWidget) -> None:
        super().__init__(covered)
        self._player = controller.player
        self._timer = QTimer(self, singleShot=True, interval=NOTICED_AFTER)
        self._timer.timeout.connect(self.cover)
        controller.player.changed.connect(self._changed)
        controller.frame_changed.connect(self._uncover)

    def _changed(self) -> None:
        if not (self._player.stale and self._player.frame):
            self._uncover()
        elif not self._timer.isActive():
            self._timer.start()

    def _uncover(self) -> None:
        self._timer.stop()
        self.hide()
