"""Start, back, play, step, next mistake and end, with the speed and the choice of curve."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.presenters.displays import Curve
from core.training import curves
from gui.base import theme
from gui.base.keys import spelt
from gui.state.controller import Controller
from gui.state.player import AUTO, FLAT_OUT
from gui.widgets.controls import Choice, button, saved_as
from gui.widgets.labels import restyle
from gui.widgets.layout import row

SPEEDS = (
    {AUTO: "Auto speed"} | {n: f"{n:,} a second" for n in (1, 3, 10, 30, 100, 1000)} | {FLAT_OUT: "Flat out"}
)


class Move(NamedTuple):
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
    "start": Move("Start", "Shift+F6", "Goes back to before any training", lambda c: c.player.seek(0)),
    "back": Move("Back", "F6", "Goes back one step", lambda c: c.player.seek(c.player.step - 1)),
    "play": Move("Play", "F5", "Plays or pauses training", _play_or_pause),
    "step": Move("Step", "F7", "Trains one step", lambda c: c.player.seek(c.player.step + 1)),
    "mistake": Move(
        "Next mistake",
        "F8",
        "Trains on to the next example that it gets wrong",
        lambda c: c.player.next_mistake(),
    ),
    "end": Move("End", "Shift+F7", "Goes to the end of training", lambda c: c.player.seek(2**62)),
}
SPEED_MOVES = (
    Move("Slower", "Ctrl+[", "", partial(_change_speed, -1)),
    Move("Faster", "Ctrl+]", "", partial(_change_speed, 1)),
)


class Transport(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._look: object = None
        self._curves = [curves.ACCURACY]
        self.buttons = {
            key: button(move.title, partial(move.run, controller), f"{move.tip} ({spelt(move.shortcut)}).")
            for key, move in MOVES.items()
        }
        for key, each in self.buttons.items():
            each.setObjectName(key)
        self.buttons["play"].setProperty("role", "primary")
        self.speed = Choice(
            "Speed", "Steps a second. Auto is slow enough to follow on points, else flat out."
        )
        self.measure = Choice("Curves", "What the curves show.")
        self.speed.setObjectName("speed")
        self.measure.setObjectName("measure")
        saved_as(self.speed, "strip.speed")
        saved_as(self.measure, "strip.curve")
        self.speed.chosen.connect(controller.player.set_speed)
        self._row = row(*self.buttons.values(), self.speed, None, self.measure, spacing=5)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def curve(self) -> Curve:
        return self._curves[max(self.measure.currentIndex(), 0)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        player = self._controller.player
        self.speed.offer(list(SPEEDS.items()), player.speed)
        if player.timeline or not self.measure.count():
            offered = curves.measures(player.timeline) if player.timeline else [curves.ACCURACY]
            newly_chosen, self._curves = None if offered[0] == self._curves[0] else offered[0].key, offered
            self.measure.offer([(curve.key, curve.title) for curve in offered], newly_chosen)
        # At either end the buttons stay enabled, or the keyboard's focus would be thrown off them.
        for key, each in self.buttons.items():
            each.setEnabled(bool(player.timeline) or (key == "play" and not self._controller.exported))
        titles = {box: box.currentText() for box in (self.speed, self.measure)}
        if (look := (player.playing, titles, self.width(), theme.tokens, theme.scale)) != self._look:
            self._look = look
            for box, title in titles.items():
                box.setFixedWidth(QFontMetrics(theme.font()).horizontalAdvance(title) + 46)
            for brevity in range(4):
                self._dress(player.playing, brevity)
                if self._row.sizeHint().width() <= self.width():
                    break

    def _dress(self, playing: bool, brevity: int) -> None:
        """The tighter the room, the fewer the words. Last goes the speed, which the Train menu also sets."""
        for key in ("start", "back", "step", "end"):
            self.buttons[key].setIcon(theme.icon(key))
            self.buttons[key].setText("" if brevity else MOVES[key].title)
        self.buttons["mistake"].setText("Mistake" if brevity > 1 else MOVES["mistake"].title)
        play, title = self.buttons["play"], "Pause" if playing else "Play"
        play.setIcon(theme.icon(title.lower(), "on_accent"))
        play.setText("" if brevity > 1 else title)
        play.setAccessibleName(title)
        play.setFixedWidth(38 + (0 if brevity > 1 else theme.pixels(42)))
        self.speed.setVisible(brevity < 3)
        for each in self.buttons.values():
            restyle(each, "tight", bool(brevity))
            each.setFixedHeight(self.speed.sizeHint().height())
        self._row.invalidate()
