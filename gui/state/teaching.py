"""The “Teach as” command: adds a labelled item, and reports the effect on validation accuracy."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from core.base.errors import InputError
from core.base.formatting import percent
from core.data.dataset import Dataset
from core.data.items import Items
from core.data.split import Part, Split
from core.editing import teaching
from core.editing.changes import class_name
from core.evaluation.scoring import evaluate
from core.training.recipe import TAUGHT_WEIGHT, Recipe
from gui.state.capture import Capture
from gui.state.controller import Controller


class Teacher(QObject):
    """Adds a taught item to a tab's data and reports the effect, even after the page has changed."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self._worker = controller, controller.worker(self)
        self._waiting: tuple[Capture, str] | None = None
        """The tab as it was before teaching, and a sentence on what was done, until the new model is ready.
        """
        controller.choices_changed.connect(self._drop)
        controller.frame_changed.connect(self._measure)

    @classmethod
    def of(cls, controller: Controller) -> "Teacher":
        return controller.findChild(cls) or cls(controller)

    def teach(self, item: Items, name: str) -> None:
        controller = self._controller
        dataset, split, recipe = controller.dataset, controller.split, controller.recipe
        if dataset is None or not split:
            return
        before, row = controller.capture(), controller.row_of(item)
        try:
            lesson = teaching.taught(dataset, split, item, class_name(name), row)
        except InputError as error:
            controller.tell(str(error))
            return
        done = lesson.done
        if (count := teaching.taught_count(lesson.dataset)) > teaching.taught_count(dataset):
            recipe = _with_lighter_weight(recipe, dataset, split, lesson)
            weight = recipe.resolved(dataset.kind, lesson.split.sizes()[0])[TAUGHT_WEIGHT.name]
            if weight != 1 and count < lesson.split.sizes()[0]:
                done += f" It counts as {weight:,} examples."
        controller.edit(lesson.dataset, lesson.split, f"Teach as “{name}”", recipe=recipe)
        if not controller.exported:
            controller.mark_opened(lesson.dataset, lesson.row)
            if lesson.split.sizes()[1]:
                finished = before if before.step is None else replace(before, step=None, ready=None)
                self._waiting = (finished, done)
            if lesson.split.sizes()[1] or row is not None or dataset.unlabelled:
                controller.tell(done)

    def _drop(self) -> None:
        self._waiting = None
        self._worker.cancel()

    def _measure(self) -> None:
        if self._waiting and (after := self._controller.capture()).ready:
            (before, done), self._waiting = self._waiting, None
            self._worker.ask(
                partial(_effect, before, after), lambda effect: self._controller.tell(f"{done} {effect}")
            )


def _with_lighter_weight(recipe: Recipe, dataset: Dataset, split: Split, lesson: teaching.Taught) -> Recipe:
    """Lower the recipe's weight for taught items to suit the data, unless the user raised it."""
    name, light = TAUGHT_WEIGHT.name, teaching.light_weight(lesson.dataset, lesson.split)
    weight = int(recipe.resolved(dataset.kind, lesson.split.sizes()[0])[name])
    chosen = name in recipe.settings and teaching.taught_count(dataset)
    raised = chosen and weight > teaching.light_weight(dataset, split)
    return recipe if raised or weight <= light else recipe.with_settings({name: light})


def _effect(before: Capture, after: Capture) -> str:
    def score(capture: Capture) -> tuple[int, int]:
        found = evaluate(capture.trained(), Part.VALIDATION)
        return int((found.truth == found.predicted).sum()), len(found)

    def words(right: int, size: int) -> str:
        return f"{percent(right / size)} ({right:,} of {size:,})"

    new = score(after)
    try:
        old = score(before)
    except InputError:  # the recipe could not be trained before this lesson
        return f"Validation accuracy is {words(*new)}."
    if old == new:
        return f"Validation accuracy stays at {words(*new)}."
    return f"Validation accuracy went from {words(*old)} to {words(*new)}."
