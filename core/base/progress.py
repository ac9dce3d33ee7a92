"""How long work tells its caller where it is, and how the caller stops it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Raised by a watcher to abandon the work. Not an Exception, so that no error handler swallows it."""


def report(activity: str, fraction: float | None = None) -> None:
    """Called from long loops, several times a second."""
    if watcher := _watcher.get():
        watcher(activity, fraction)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
