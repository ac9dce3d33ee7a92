"""Reading and writing in the background, each with a line of progress and a Cancel button."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from gui.base import theme
from gui.state.workers import Failure, Worker
from gui.widgets.controls import button
from gui.widgets.labels import Elided
from gui.widgets.layout import GAP, column, row
from gui.widgets.progress import NOTICED_AFTER, ProgressBar

T = TypeVar("T")


class _Job(QWidget):
    def __init__(self, title: str, writes: bool, cancel: Callable[[], None]) -> None:
        super().__init__()
        self.writes = writes
        self.followers: list[Callable[[], object]] = []
        self.worker = Worker(self, changed=self._show_progress)
        self._bar, self._activity = ProgressBar(title), Elided(role="muted")
        self._bar.setFixedWidth(theme.pixels(200))
        line = row(Elided(title), (self._activity, 1), self._bar, button("Cancel", cancel), spacing=GAP)
        line.setContentsMargins(GAP, 4, GAP, 4)
        self.setLayout(line)
        self.hide()
        self.reveal = QTimer(self, singleShot=True, interval=NOTICED_AFTER)
        self.reveal.timeout.connect(self.show)
        self.reveal.start()

    def _show_progress(self) -> None:
        activity, fraction = self.worker.progress or ("", None)
        self._activity.setText(activity)
        self._bar.show_fraction(fraction)


class Jobs(QWidget):
    """The window's background file jobs, each with a progress line. A job goes on if its tab closes."""

    ended = Signal(bool)
    """Carries whether the job succeeded."""

    def __init__(self) -> None:
        super().__init__()
        self._jobs: dict[Hashable, _Job] = {}
        self._lines = column(spacing=0)
        self.setLayout(self._lines)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def writing(self) -> bool:
        return any(job.writes for job in self._jobs.values())

    def has(self, key: Hashable) -> bool:
        return key in self._jobs

    def after(self, key: Hashable, follow: Callable[[], object]) -> None:
        """Calls `follow` as soon as no job has this key."""
        if self.has(key):
            self._jobs[key].followers.append(follow)
        else:
            follow()

    def run(
        self,
        key: Hashable,
        title: str,
        work: Callable[[], T],
        deliver: Callable[[T], object],
        failed: Failure,
        writes: bool = False,
    ) -> None:
        """Start `work` in the background. It replaces any job with this key, so writes land in order."""
        if key not in self._jobs:
            self._jobs[key] = _Job(title, writes, lambda: self._end(key, False))
            self._lines.addWidget(self._jobs[key])
        self._jobs[key].worker.ask(
            work,
            lambda result: self._end(key, True, lambda: deliver(result)),
            lambda error: self._end(key, False, lambda: failed(error)),
        )

    def stop(self) -> None:
        for key, job in list(self._jobs.items()):
            job.followers.clear()
            self._end(key, False)

    def _end(self, key: Hashable, succeeded: bool, conclude: Callable[[], object] = lambda: None) -> None:
        job = self._jobs.pop(key)
        job.worker.close()
        job.reveal.stop()
        job.hide()
        job.deleteLater()
        conclude()
        for follow in job.followers:
            self.after(key, follow)
        self.ended.emit(succeeded)
