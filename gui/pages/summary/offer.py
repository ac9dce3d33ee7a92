"""The banner that suggests a clearly better recipe, or training on every label if there are few."""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QBoxLayout, QWidget

from core.base.formatting import counted
from core.base.frozen import replace
from core.models import MODELS
from core.selection.comparison import Row, search
from core.training.preparation import Setup
from core.training.recipe import Recipe
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import button

FEW_LABELS = range(10, 201)
"""The numbers of labels at which a validation part is too small to trust, and too dear to hold out."""
MOST_SEARCHED = 500_000
"""The limit on the automatic search for a better recipe, in training items × max(classes, 10)."""


def _searched(setup: Setup) -> Row:
    return search(setup).row()


class Offer(Banner):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__()
        self.setParent(parent)
        self._controller, self._worker = controller, controller.worker(self)
        self._offered: Recipe | None = None
        self._found: Row | None = None
        self._question: object = None
        self._searched: set[str] = set()
        """The metrics that have been searched by. Each is searched once, however often the data is edited."""
        self._dismissed = False
        self._accept = button("Use it", self._use, "Changes the recipe. Undo takes it back.", "primary")
        self._line = cast(QBoxLayout, self.layout())
        self._line.insertWidget(1, self._accept)
        self.dismiss.clicked.connect(self._dismiss)
        controller.choices_changed.connect(self._consider)
        controller.player.changed.connect(self._consider)
        controller.staging.exercise_changed.connect(self._consider)
        self._consider()

    def _consider(self) -> None:
        controller, recipe = self._controller, self._controller.recipe
        dataset, split = controller.dataset, controller.split
        question = (
            dataset,
            split,
            controller.settled.metric,
            recipe.positive,
            recipe.costs,
            recipe.threshold,
            recipe.columns,
        )
        if question != self._question:
            self._question, self._found = question, None
            self._worker.cancel()
        offered, words, action = None, "", ""
        if (
            dataset is None
            or not split
            or self._dismissed
            or recipe.data
            or recipe.textbook
            or controller.staging.exercise
            or controller.stops.all
            or controller.exported
        ):
            pass
        elif len(dataset) in FEW_LABELS and split.sizes()[1] and dataset.standard_test is None:
            offered, action = replace(recipe, split=(100, 0, 0)), "Train on all"
            words = (
                f"Only {split.sizes()[0]:,} of your {counted(len(dataset), 'label')} are trained on. "
                "Train on all of them, and the figures come from folds."
            )
        elif (
            len(dataset) > FEW_LABELS[-1]
            and split.sizes()[1]
            and split.sizes()[0] * max(len(dataset.classes), 10) <= MOST_SEARCHED
        ):
            (offered, words), action = self._better(), "Use it"
        if (offered, words) != (self._offered, self.message.text()):
            self._offered = offered
            self._accept.setText(action)
            self._accept.setAccessibleName(action)
            self.tell(words)

    def _better(self) -> tuple[Recipe | None, str]:
        """Gives a clearly better recipe, with the words that offer it."""
        player, metric = self._controller.player, self._controller.settled.chosen_metric
        if player.stale or not player.timeline or not player.timeline.complete:
            return None, ""
        if metric.name not in self._searched:
            self._searched.add(metric.name)
            self._worker.ask(partial(_searched, player.timeline.setup), self._keep, lambda error: None)
        found, last = self._found, player.timeline.snapshots[-1]
        if not found or not metric.clearly_beats(found.scores.interval, last.chosen[1]):
            return None, ""
        if metric.merit(found.scores.validation) <= metric.merit(found.scores.baseline):
            return None, ""
        figure = metric.write(found.scores.validation)
        words = (
            f"{MODELS[found.recipe.model].spec.title} ({found.recipe.described}) has a validation "
            f"{metric.noun} of {figure}, against {metric.write(last.chosen[1])} now, "
            f"on {player.timeline.setup.scope}."
        )
        return found.recipe, words

    def _keep(self, found: Row) -> None:
        self._found = found
        self._consider()

    def _use(self) -> None:
        if self._offered:
            self._controller.set_recipe(self._offered, self._accept.text().replace("it", "the better recipe"))

    def _dismiss(self) -> None:
        self._dismissed = True
