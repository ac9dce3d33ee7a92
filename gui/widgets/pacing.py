"""Throttles text that follows a playing run, so that it can be read."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from gui.state.player import Player

_INTERVAL = 120  # milliseconds


class Pacer(QObject):
    """Calls `show` when asked, but at most every 120 ms while a run plays, and at once when it stops."""

    def __init__(self, player: Player, show: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._player, self._show, self._pending = player, show, False
        self._timer = QTimer(self, singleShot=True, interval=_INTERVAL)
        self._timer.timeout.connect(self._show_if_due)
        player.changed.connect(self._show_if_due)

    def ask(self) -> None:
        self._pending = True
        self._show_if_due()

    def _show_if_due(self) -> None:
        moving = self._player.busy or self._player.stale
        if self._pending and not (moving and self._timer.isActive()):
            self._pending = False
            self._timer.start()
            self._show()
