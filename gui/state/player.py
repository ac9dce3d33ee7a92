"""The playhead of one tab, which plays, pauses and seeks by training on a worker in short slices."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.models.abilities import next_mistake
from core.training.frame import Frame, clearly_best, diagnosis, frame_at
from core.training.starting import Start
from core.training.timeline import Snapshot, Timeline
from gui.state.workers import Worker

AUTO, FLAT_OUT = 0.0, math.inf
_SLICE = 0.04  # seconds of training in one request
_SHORT_SLICE = 0.008
"""Seconds of training in a request while a boundary is animated, so that frames stay smooth."""
_LONG_SLICE = 0.12
"""Seconds of training in a request when there is no boundary to animate."""
_SLOW_RUN = 8  # seconds, for a run that is meant to be followed by eye
_QUICK_REPLAY = 1.5
_REDRAW_PAUSE = 120
"""Milliseconds that the page gets to draw a finished model, before its curves are rebuilt."""


class Player(QObject):
    frame_changed = Signal()
    changed = Signal()
    """Emitted when anything that the training strip shows has changed, such as the speed or figures."""
    failed = Signal(object)
    stepped = Signal()
    """The user moved by one step or to a mistake, and so wants to read that step."""

    def __init__(self, parent: QObject, worker: Callable[[], Worker]) -> None:
        super().__init__(parent)
        self.timeline: Timeline | None = None
        self.frame: Frame | None = None
        self.stale = False
        """Whether the frame is from before the latest change, while its successor is being trained."""
        self.figures: Snapshot | None = None
        """The metrics at the playhead or, until it rests, those of the last snapshot before it."""
        self.diagnosis = ""
        self.best: Snapshot | None = None
        """An earlier step of the complete run that validates clearly better than the last."""
        self.playing = False
        self.speed = AUTO
        """The playback speed in steps a second, or AUTO or FLAT_OUT."""
        self._user_placed = False
        """Whether the user, or a saved file, put the playhead where it is."""
        self._training, self._measuring, self._diagnosing = worker(), worker(), worker()
        self._goal: int | None = None
        self._sought: Literal["", "next", "first"] = ""
        """Which mistake Next mistake looked for, until the playhead is moved again."""
        self._position, self._clock, self._generation = 0.0, 0.0, 0
        self._ticker = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._redraw_pause = QTimer(self, interval=_REDRAW_PAUSE, singleShot=True)
        self._ticker.timeout.connect(self._request_next)
        self._redraw_pause.timeout.connect(self._redrawn)

    @property
    def step(self) -> int:
        """The step at which the playhead is, or to which it is going."""
        return self._goal if self._goal is not None else self.frame.step if self.frame else 0

    @property
    def at_end(self) -> bool:
        return not self.timeline or self.step >= self.timeline.last_step

    @property
    def chosen_step(self) -> int | None:
        """The step short of the end at which the user put the playhead, if they did."""
        finished = self.frame and self.frame.step == self.step and self.frame.model.finished
        return self.step if self._user_placed and not (self.stale or self.at_end or finished) else None

    def chosen_frame(self) -> Frame | None:
        """The frame of the chosen step, or else of the finished model, if it is trained already."""
        frame, timeline = self.frame, self.timeline
        if self.stale or not frame or not timeline:
            return None if self.stale else frame
        wanted = self.chosen_step
        if frame.step == wanted or (
            wanted is None and (frame.model.finished or frame.step >= timeline.last_step)
        ):
            return frame
        if wanted is None and timeline.complete:
            return Frame(timeline.setup, timeline.setup.classifier(timeline.latest))
        return None

    @property
    def busy(self) -> bool:
        """Whether the run is playing or waiting to redraw, even between two requests to its worker."""
        return self.playing or self._redraw_pause.isActive()

    @property
    def notice(self) -> str:
        """A sentence on why Next mistake did not go on to a later mistake, or "" if it did."""
        frame = self.frame
        if not frame or not self._sought or self._goal is not None:
            return ""
        if frame.rows is not None and not len(frame.rows):
            return "This model learns from all the examples at once, so it took one step."
        if self.at_end or frame.model.finished:
            return "The run ends here, so there is no later mistake."
        return "The run had ended, so this is its first mistake." if self._sought == "first" else ""

    def hold(self) -> None:
        """Stops all work on a run that is about to be replaced."""
        self.stale, self._goal = True, None
        self._training.cancel()
        self._set_playing(False)

    def clear(self) -> None:
        self.hold()
        self._adopt(None, None)
        self.stale = False
        self._show(None)

    def start(self, opening: Callable[[], Start], play: bool, patient: bool = False) -> None:
        self.stale, self._goal = True, None
        self._generation += 1
        self._user_placed = not play
        self._training.ask(
            opening, partial(self._opened, self._generation, play), self._fail, patient=patient
        )
        self._set_playing(False)

    def play(self) -> None:
        if self.timeline and not self.stale:
            if self.at_end:
                self._goal = 0
            self._position, self._clock, self._user_placed = self.step, time.monotonic(), False
            self._set_playing(True)
            self._request_next()

    def pause(self) -> None:
        if not self.stale:
            self._goal, self._user_placed = None, True
            self._training.cancel()
            self._set_playing(False)
            self._request_next()

    def seek(self, step: int) -> None:
        if self.timeline and not self.stale:
            if self.playing:
                self._training.cancel()
            self._goal, self._user_placed = min(max(step, 0), self.timeline.last_step), True
            self._set_playing(False)
            self._request_next()

    def move(self, steps: int) -> None:
        self.seek(self.step + steps)
        self.stepped.emit()

    def next_mistake(self) -> None:
        """Go to the next step that learns from a mistake. From the end of the run, go to its first."""
        timeline, frame = self.timeline, self.frame
        if not timeline or not frame or self.stale:
            return
        again = self.at_end or frame.model.finished

        def search() -> int:
            return next_mistake(timeline.model_at(0) if again else frame.model, frame.setup.examples)

        def go(step: int) -> None:
            self.seek(step)
            self._sought = "first" if again else "next"
            self.changed.emit()

        self.pause()
        self._training.ask(search, go)
        self.stepped.emit()

    def set_speed(self, speed: float) -> None:
        self.speed, self._position = speed, self.step
        self.changed.emit()

    def _set_playing(self, playing: bool) -> None:
        self.playing, self._sought = playing, ""
        if playing:
            self._ticker.start()
        else:
            self._ticker.stop()
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        if not self._training.busy:  # otherwise a later change is waiting, and may mend it
            self.clear()
            self.failed.emit(error)

    def _opened(self, generation: int, play: bool, opening: Start) -> None:
        self.stale = generation != self._generation
        self._adopt(*opening)
        if opening[1].step:
            self._redraw_pause.start()
        self._show(opening[1])
        if play and not self.at_end:
            self.play()
        else:
            self._request_next()

    def _redrawn(self) -> None:
        self._request_next()
        self.changed.emit()

    def _adopt(self, timeline: Timeline | None, frame: Frame | None) -> None:
        self.timeline, self.frame, self.figures = timeline, frame, None
        self.diagnosis, self.best = "", None
        self._measuring.cancel()
        self._diagnosing.cancel()

    def _request_next(self) -> None:
        """Request the next piece of work: training towards the goal, catching up, or measuring the frame."""
        timeline, frame = self.timeline, self.frame
        if self._training.busy or self.stale or not timeline or not frame:
            return
        if self._goal is None and self.playing and self.at_end:
            self._set_playing(False)
        goal = self._next_goal(timeline, frame.step) if self._goal is None and self.playing else self._goal
        if goal is not None:
            on_points = _SLICE if self.speed == FLAT_OUT else _SHORT_SLICE
            seconds = _slice(timeline, on_points) if self._goal is None else _SLICE
            work = partial(_advance, timeline, frame, goal, seconds)
            self._training.ask(work, partial(self._advanced, goal), self._fail)
        elif timeline.latest.step < frame.step and not timeline.complete:
            if self._redraw_pause.isActive():
                return
            self._training.ask(partial(_catch_up, timeline, frame), partial(self._advanced, -1), self._fail)
        elif not self.playing and not (self.figures and self.figures.step == frame.step):
            self._measuring.ask(partial(timeline.measure, frame.model), self._measured, patient=True)

    def _next_goal(self, timeline: Timeline, step: int) -> int | None:
        rate, now = self.speed, time.monotonic()
        if rate == AUTO and timeline.setup.dataset.noun == "point":
            # Most happens in the first steps, so the pace starts slow and grows.
            growth = 0.5 if timeline.plan.open_ended else math.log1p(timeline.last_step / 8) / _SLOW_RUN
            rate = 4 + growth * step
        elif rate in (AUTO, FLAT_OUT):
            if step >= timeline.latest.step:
                self._position, self._clock = step, now
                return timeline.last_step
            rate = timeline.latest.step / _QUICK_REPLAY
        # If training falls behind the clock, playback slows down, and does not leap ahead later to catch up.
        self._position = min(self._position + rate * (now - self._clock), step + 1 + rate / 4)
        self._clock = now
        return int(self._position) if self._position >= step + 1 else None

    def _advanced(self, goal: int, result: tuple[Timeline, Frame]) -> None:
        (timeline, frame), was_complete = result, self.timeline and self.timeline.complete
        self.timeline = timeline
        if self._goal == goal and (frame.step == goal or timeline.complete):
            self._goal = None
        if timeline.complete and not was_complete:
            self._diagnosing.ask(lambda: (diagnosis(timeline), clearly_best(timeline)), self._diagnosed)
        if frame is self.frame:
            self.changed.emit()
        else:
            self._show(frame)
        if not self.playing or self.at_end or goal == timeline.last_step:
            self._request_next()

    def _show(self, frame: Frame | None) -> None:
        self.frame = frame
        if frame and self.timeline and frame.step <= self.timeline.latest.step:
            self._measuring.cancel()
            self.figures = next(
                taken for taken in reversed(self.timeline.snapshots) if taken.step <= frame.step
            )
        self.frame_changed.emit()
        self.changed.emit()

    def _measured(self, figures: Snapshot) -> None:
        self.figures = figures
        self.changed.emit()

    def _diagnosed(self, found: tuple[str, Snapshot | None]) -> None:
        self.diagnosis, self.best = found
        self.changed.emit()


def _slice(timeline: Timeline, on_points: float = _SLICE) -> float:
    return on_points if timeline.setup.dataset.noun == "point" else _LONG_SLICE


def _advance(timeline: Timeline, frame: Frame, goal: int, seconds: float) -> tuple[Timeline, Frame]:
    timeline = timeline.advanced(goal, seconds)
    return timeline, frame_at(timeline, goal, frame.previous)  # its own model may have come from a file


def _catch_up(timeline: Timeline, frame: Frame) -> tuple[Timeline, Frame]:
    """Train one slice towards the frame's step. The frame keeps its own model, which may be a saved one."""
    timeline = timeline.advanced(frame.step, _slice(timeline))
    if timeline.latest.step < frame.step:
        return timeline, frame
    return timeline, replace(frame_at(timeline, frame.step), classifier=frame.classifier)
