"""The buttons that move the playhead: Start, Back, Play, Step, Next mistake and End."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from gui.base import theme
from gui.base.keys import spelt
from gui.state.controller import Controller
from gui.state.player import AUTO, FLAT_OUT
from gui.widgets.controls import button
from gui.widgets.labels import restyle
from gui.widgets.layout import row

SPEEDS = (
    {AUTO: "Auto speed"}
    | {n: f"{n:,} a second" for n in (1, 3, 10, 30, 100, 1000)}
    | {FLAT_OUT: "Full speed"}
)


class PlayheadMove(NamedTuple):
    title: str
    shortcut: str
    tip: str
    run: Callable[[Controller], None]


def _play_or_pause(controller: Controller) -> None:
    player = controller.player
    if player.playing:
        player.pause()
    elif player.frame:
        player.play()
    elif not player.stale:
        controller.retrain()


def _change_speed(notches: int, controller: Controller) -> None:
    speeds = list(SPEEDS)
    place = speeds.index(controller.player.speed) + notches
    controller.player.set_speed(speeds[min(max(place, 1), len(speeds) - 1)])


MOVES = {
    "start": PlayheadMove(
        "Start", "Shift+F6", "Goes back to before any training", lambda c: c.player.seek(0)
    ),
    "back": PlayheadMove("Back", "F6", "Goes back one step", lambda c: c.player.move(-1)),
    "play": PlayheadMove("Play", "F5", "Plays or pauses training", _play_or_pause),
    "step": PlayheadMove("Step", "F7", "Trains one step", lambda c: c.player.move(1)),
    "mistake": PlayheadMove(
        "Next mistake",
        "F8",
        "Trains on to the next example that it gets wrong",
        lambda c: c.player.next_mistake(),
    ),
    "end": PlayheadMove("End", "Shift+F7", "Goes to the end of training", lambda c: c.player.seek(2**62)),
}
SPEED_MOVES = (
    PlayheadMove("Slower", "Ctrl+[", "", partial(_change_speed, -1)),
    PlayheadMove("Faster", "Ctrl+]", "", partial(_change_speed, 1)),
)


class Transport(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._only_play = controller, False
        self._look: object = None
        self._full_width = 0
        self.buttons = {
            key: button(move.title, partial(move.run, controller), f"{move.tip} ({spelt(move.shortcut)}).")
            for key, move in MOVES.items()
        }
        for key, each in self.buttons.items():
            each.setObjectName(key)
        self._row = row(*self.buttons.values(), None, spacing=5)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_only_play(self, only_play: bool) -> None:
        self._only_play = only_play
        for key, each in self.buttons.items():
            each.setVisible(key == "play" or not only_play)
        self.refresh()

    def sizeHint(self) -> QSize:
        return QSize(self._full_width, self._row.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(self._row.sizeHint().width() if self._only_play else 0, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        player = self._controller.player
        # At either end the buttons stay enabled, or the keyboard's focus would be thrown off them.
        can_retrain = bool(self._controller.dataset and not self._controller.exported)
        for key, each in self.buttons.items():
            each.setEnabled(bool(player.timeline) or (key == "play" and can_retrain))
        look = (player.playing, self._only_play, self.width(), theme.tokens, theme.scale)
        if look != self._look:
            self._look = look
            for brevity in range(3):
                self._label_buttons(player.playing, brevity)
                if not brevity:
                    self._full_width = self._row.sizeHint().width()
                if self._only_play or self._row.sizeHint().width() <= self.width():
                    break
            self.updateGeometry()

    def _label_buttons(self, playing: bool, brevity: int) -> None:
        """Set the buttons' text and icons. `brevity` 1 drops icons; 2 leaves Start and End as icons only."""
        for key, each in self.buttons.items():
            icon_only = brevity > 1 and key in ("start", "end")
            has_icon = key != "mistake" and (icon_only or not brevity)
            each.setIcon(theme.icon(key) if has_icon else QIcon())
            each.setText("" if icon_only else MOVES[key].title)
            restyle(each, "tight", bool(brevity))
        play, title = self.buttons["play"], "Pause" if playing else "Play"
        restyle(play, "role", "" if self._only_play else "primary")
        ink = "text" if self._only_play else "on_accent"
        play.setIcon(QIcon() if brevity > 1 else theme.icon(title.lower(), ink))
        play.setText("Pause")  # the longer title sets the width, so that the buttons after it stay put
        play.setMinimumWidth(play.sizeHint().width())
        play.setText(title)
        play.setAccessibleName(title)
        for widget in (self, *self.buttons.values()):
            widget.setFixedHeight(play.sizeHint().height())
        self._row.invalidate()
