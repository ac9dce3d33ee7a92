"""Background workers, each of which runs one request at a time. No other module knows about threads."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.base.progress import Cancelled, watching

T = TypeVar("T")
Failure = Callable[[Exception], None]
_PROGRESS_INTERVAL = 0.1  # seconds
_TURN = 0.01  # seconds of deliveries in one turn of the event loop
_PING_INTERVAL, _PATIENCE, _LONGEST_PAUSE, _REST = 0.01, 0.02, 0.3, 0.5  # seconds


class _Relay(QObject):
    """Makes the calls that workers post, in order, on the GUI thread. Input is answered between long ones."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._calls: deque[Callable[[], None]] = deque()
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._call_some)
        self.posted.connect(self._add, Qt.ConnectionType.QueuedConnection)

    def _add(self, call: Callable[[], None]) -> None:
        self._calls.append(call)
        if not self._next_turn.isActive():
            self._next_turn.start()

    def _call_some(self) -> None:
        deadline = time.monotonic() + _TURN
        while self._calls and time.monotonic() < deadline:
            call = self._calls.popleft()
            if self._calls:  # before the call, which may raise, or wait in a dialog
                self._next_turn.start()
            call()


class _RightOfWay:
    """Pauses a worker while the GUI thread is at a long task, such as building a page.

    Threads take turns with the interpreter, so each busy worker would add the task's length to it again.
    """

    def __init__(self, post: Callable[[object], None]) -> None:
        self._post, self._pinged, self._answered = post, 0.0, Event()
        self._began = 0.0
        self._answered.set()

    def give(self) -> None:
        """Ping the GUI thread now and then, and wait for it if its answer is late."""
        waited = time.monotonic() - self._pinged
        if self._answered.is_set() and waited > _PING_INTERVAL:
            self._ping()
        elif _PATIENCE < waited < _LONGEST_PAUSE:
            self._answered.wait(_LONGEST_PAUSE - waited)

    def give_first(self) -> None:
        """Wait until the GUI thread has finished the task that asked for the work.

        Work that comes in a steady flow, as in a drag or a playing run, starts at once.
        """
        earlier, self._began = self._began, time.monotonic()
        if self._began - earlier > _REST:
            self._ping()
            self._answered.wait(_LONGEST_PAUSE)

    def _ping(self) -> None:
        self._pinged = time.monotonic()
        self._answered.clear()
        self._post(self._answered.set)


_relay = cache(_Relay)
_working: set["Worker"] = set()


@dataclass(eq=False)
class _Request:
    results: Callable[[], Iterable[Any]]
    deliver: Callable[[Any], None]
    done: Callable[[], None] | None
    failed: Failure
    delay: int = 0
    cancelled: bool = False
    last_report: float = 0


def _raise(error: Exception) -> None:
    raise error


class Worker:
    """A background thread that runs one request at a time, and delivers results on the GUI thread.

    It closes when `owner` is destroyed. `changed` is called at every change to `busy` or `progress`.
    """

    def __init__(
        self, owner: QObject, failed: Failure = _raise, changed: Callable[[], None] = lambda: None
    ) -> None:
        self.progress: tuple[str, float | None] | None = None
        """The current activity and the fraction done, once the work has taken long enough to be noticed."""
        self._failed, self._changed, self._closed = failed, changed, False
        self._running: _Request | None = None
        self._waiting: _Request | None = None
        self._executor = ThreadPoolExecutor(1, "worker")
        self._post = _relay().posted.emit
        self._right_of_way = _RightOfWay(self._post)
        owner.destroyed.connect(lambda: self.close())

    @property
    def busy(self) -> bool:
        return bool(self._waiting or (self._running and not self._running.cancelled))

    def ask(
        self,
        work: Callable[[], T],
        deliver: Callable[[T], None],
        failed: Failure | None = None,
        *,
        patient: bool = False,
        delay: int = 0,
    ) -> None:
        """Run `work` in the background and pass its result to `deliver`, cancelling earlier requests.

        A `patient` request lets the running one finish and be delivered first, so that a steady flow of them,
        as in a drag, still gives answers. The work starts after `delay` milliseconds, during which the worker
        is busy.
        """
        self._queue(_Request(lambda: [work()], deliver, None, failed or self._failed, delay), patient)

    def stream(
        self,
        work: Callable[[], Iterable[T]],
        deliver: Callable[[T], None],
        done: Callable[[], None] | None = None,
        failed: Failure | None = None,
    ) -> None:
        """Run `work` in the background, pass each result to `deliver` as it comes, and then call `done`."""
        self._queue(_Request(work, deliver, done, failed or self._failed), patient=False)

    def cancel(self) -> None:
        self._forget()
        self._changed()

    def close(self) -> None:
        self._closed, self._failed, self._changed = True, _raise, lambda: None
        self._forget()
        self._executor.shutdown(wait=False)

    def _forget(self) -> None:
        self._waiting = self.progress = None
        if self._running:
            self._running.cancelled = True

    def _queue(self, request: _Request, patient: bool) -> None:
        if self._closed:
            return
        if not patient:
            self._forget()
        self._waiting = request
        self._next()

    def _next(self) -> None:
        if self._waiting and not self._running:
            self._running, self._waiting = self._waiting, None
            self._running.last_report = time.monotonic()
            if self._running.delay:
                QTimer.singleShot(self._running.delay, _relay(), self._start)
            else:
                self._start()
        self._changed()

    def _start(self) -> None:
        if not self._closed:
            _working.add(self)
            self._executor.submit(self._run)

    def _run(self) -> None:
        """Run the current request on the background thread, and post its result to the GUI thread.

        The thread drops its references to the request before it posts, so that no Qt object is freed on it.
        """
        self._post(partial(self._finish, self._attempt()))

    def _attempt(self) -> tuple[list[Any], Exception | None]:
        request = self._running
        assert request
        self._right_of_way.give_first()
        try:
            with watching(partial(self._watch, request)):
                results = request.results()
                if isinstance(results, list):
                    return results, None
                for result in results:
                    self._watch(request, "", None)
                    self._post(partial(self._deliver, result))
        except Cancelled:
            pass
        except Exception as error:
            return [], error
        return [], None

    def _watch(self, request: _Request, activity: str, fraction: float | None) -> None:
        if request.cancelled:
            raise Cancelled
        self._right_of_way.give()
        if activity and (now := time.monotonic()) - request.last_report > _PROGRESS_INTERVAL:
            request.last_report = now
            self._post(partial(self._progressed, activity, fraction))

    def _progressed(self, activity: str, fraction: float | None) -> None:
        if self._running and not self._running.cancelled:
            self.progress = (activity, fraction)
            self._changed()

    def _deliver(self, result: Any) -> None:
        if self._running and not self._running.cancelled:
            self._running.deliver(result)

    def _finish(self, outcome: tuple[list[Any], Exception | None]) -> None:
        request, self._running, self.progress = self._running, None, None
        _working.discard(self)
        results, error = outcome
        try:
            if request and not request.cancelled:
                for result in results:
                    request.deliver(result)
                if error:
                    request.failed(error)
                elif request.done:
                    request.done()
        finally:
            self._next()


class Workers:
    """The workers of one tab or window, each kept with the object that owns it."""

    def __init__(self, failed: Failure, changed: Callable[[], None] = lambda: None) -> None:
        self._failed, self._changed = failed, changed
        self._owned: dict[QObject, list[Worker]] = {}

    def __iter__(self) -> Iterator[Worker]:
        return iter([worker for workers in self._owned.values() for worker in workers])

    def add(self, owner: QObject) -> Worker:
        if owner not in self._owned:
            owner.destroyed.connect(partial(self._owned.pop, owner, None))
        worker = Worker(owner, self._failed, self._changed)
        self._owned.setdefault(owner, []).append(worker)
        return worker

    def release(self, owner: QObject) -> None:
        """Ends the work of a widget that is going away, and of all its children."""
        for each in (owner, *owner.findChildren(QObject)):
            for worker in self._owned.pop(each, ()):
                worker.close()
        self._changed()

    def close(self) -> None:
        for worker in self:
            worker.close()


def join_closed() -> None:
    """Wait for the threads of closed workers to end. Qt aborts if the application ends before them."""
    for worker in list(_working):
        if worker._closed:
            worker._executor.shutdown()
