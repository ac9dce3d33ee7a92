"""Many training runs at one click, whose results are shown as they arrive."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer

from core.training.preparation import Setup, prepare
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.page import Page
from gui.widgets.progress import Progress

T = TypeVar("T")


class Study(Page, Generic[T]):
    """The base class of pages that run many trainings on a worker, and collect the results as they come.

    A subclass defines `work`, and lays out the button, the progress bar and the banner.
    """

    def __init__(self, controller: Controller, action: str, tip: str) -> None:
        super().__init__(controller)
        self.results: list[T] = []
        self.finished = False
        self._action, self._worker, self._asked = action, self.worker(), self._conditions(None)
        self.button = button(action, self._toggle, tip, "primary")
        self.progress, self.banner = Progress(), Banner()
        self._redraw = QTimer(self, singleShot=True, interval=0)  # once for all results that came together
        self._redraw.timeout.connect(self.invalidate)
        controller.frame_changed.disconnect(self.invalidate)  # a study trains its own models
        controller.choices_changed.connect(self.check)
        controller.activity_changed.connect(self._show_activity)

    def work(self) -> Callable[[Setup], Iterable[T]]:
        """Return the function that yields the results. It runs on a worker, so it must touch no widget."""
        raise NotImplementedError

    def question(self) -> object:
        """All that the results depend on, besides the items and their split."""
        return self.controller.recipe

    def obstacle(self) -> str:
        """The reason why the study cannot run now, or "" if it can."""
        if self.controller.exported:
            return "An exported model holds no items to train on."
        return "" if self.controller.dataset else "There are no items to train on yet."

    @property
    def running(self) -> bool:
        return self._worker.busy

    def run(self) -> None:
        controller = self.controller
        dataset, split, recipe = controller.dataset, controller.split, controller.recipe
        if self.obstacle() or dataset is None or not split:
            return
        work, earlier = self.work(), controller.frame.setup if controller.frame else None
        self._forget()
        self._asked = self._conditions(self.question())
        self._worker.stream(
            lambda: work(prepare(dataset, split, recipe, earlier)),
            self._add,
            self._finish,
            self.banner.complain,
        )
        self._redraw.start()

    def check(self) -> None:
        """Drop the results if the data, the split or the question has changed since they were computed."""
        if self._asked != self._conditions(self.question()):
            self._forget()
        self.invalidate()

    def _conditions(self, question: object) -> object:
        return self.controller.dataset, self.controller.split, question

    def _toggle(self) -> None:
        if self.running:
            self._worker.cancel()
        else:
            self.run()

    def _forget(self) -> None:
        self.results, self.finished = [], False
        self.banner.tell("")
        self._worker.cancel()

    def _add(self, result: T) -> None:
        self.results.append(result)
        self._redraw.start()

    def _finish(self) -> None:
        self.finished = True
        self._redraw.stop()
        self.invalidate()

    def _show_activity(self) -> None:
        self.progress.read(self._worker)
        if self.running == self.progress.isHidden():
            self.progress.setVisible(self.running)
            self.button.setText("Cancel" if self.running else self._action)
            self.button.setAccessibleName(self.button.text())
            self._redraw.start()
