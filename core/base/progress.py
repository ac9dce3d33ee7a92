"""Progress reports from long computations, and their cancellation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Raised by a watcher to abandon the work. Not an Exception, so that no error handler swallows it."""


def report(activity: str, fraction: float | None = None) -> None:
    """Send progress to the current watcher, if any, which may raise `Cancelled`. Call it in long loops.

    An empty `activity` leaves the progress that is shown as it is.
    """
    if watcher := _watcher.get():
        watcher(activity, fraction)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
