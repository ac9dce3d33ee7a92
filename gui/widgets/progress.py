"""Progress bars for background work."""

from PySide6.QtWidgets import QProgressBar

from gui.state.workers import Worker

NOTICED_AFTER = 250
"""Milliseconds that work must last before any progress is shown."""


class ProgressBar(QProgressBar):
    def __init__(self, accessible: str = "Progress") -> None:
        super().__init__(textVisible=False, maximum=0)
        self.setAccessibleName(accessible)

    def show_fraction(self, fraction: float | None) -> None:
        """Show the fraction done, or a busy indicator for None."""
        self.setMaximum(0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))


class Progress(ProgressBar):
    """A short progress bar that shows a worker's progress beside a page's controls. It starts hidden."""

    def __init__(self) -> None:
        super().__init__()
        self.setMaximumWidth(120)
        self.hide()

    def read(self, worker: Worker) -> None:
        self.show_fraction(worker.progress[1] if worker.progress else 0)
