"""A snapshot of a tab's state, from which a worker builds the experiment to save, export or apply."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.dataset import NO_CLASS
from core.data.split import Part, Split
from core.models.baseline import Baseline
from core.training.experiment import Experiment
from core.training.preparation import Setup, prepare
from core.training.recipe import Recipe
from core.training.timeline import fit
from gui.state.choices import Choices

_MOST_ENCODED = 300
"""The most unlabelled items that a save waits to encode. Those that a page has encoded are always saved."""


@dataclass(frozen=True, eq=False)
class Capture:
    choices: Choices
    record: dict[str, Any]
    """The experiment's fields that training does not decide, such as the note."""
    step: int | None
    """The step at which the user put the playhead, or None for the finished model."""
    ready: Experiment | None
    """The experiment at that step, if its model is already trained."""
    earlier: Setup | None
    """A setup whose measured features may be reused."""

    def trained(self) -> Experiment:
        """Return the experiment, training its model first if need be. That may take long or fail."""
        if self.ready:
            return replace(self.ready, **self.record)
        exercise = self.record["exercise"]
        if exercise and exercise.k_means and not self.choices.made().data[0].classes:
            return self._with_baseline(quickly=False)  # k-means needs no model
        setup = self.choices.setup(self.earlier)
        return replace(Experiment.of(setup, fit(setup, self.step)), **self.record)

    def to_save(self) -> Experiment:
        """Return the experiment to save. A baseline stands in for a model that cannot be trained."""
        try:
            experiment = self.trained()
        except (InputError, MemoryError):
            return self._with_baseline(quickly=False)
        experiment.encode_the_rest(_MOST_ENCODED)
        return experiment

    def to_recover(self) -> Experiment:
        """Return the experiment for a recovery copy, with a baseline if the model is not trained yet."""
        return self.trained() if self.ready else self._with_baseline(quickly=True)

    def _with_baseline(self, quickly: bool) -> Experiment:
        (dataset, split), wanted = self.choices.made().data, self.choices.recipe
        if not dataset.classes:  # a model needs a class, and opening drops this one
            dataset = dataset.with_classes([NO_CLASS])
        recipe = Recipe(model=Baseline.spec.name, split=wanted.split, seed=wanted.seed, data=wanted.data)
        # Measuring features can be as slow as training, and the baseline reads none of them.
        rows = split.rows(Part.TRAIN)[: 1 if quickly else None]
        setup = prepare(dataset.take(rows), Split(np.full(len(rows), Part.TRAIN, np.int8)), recipe)
        made = Experiment.of(setup, fit(setup, 0 if quickly else None))
        return replace(made, dataset=dataset, split=split, pending=wanted, **self.record)

    def step_note(self, experiment: Experiment) -> str:
        """A sentence that warns that the model is from an earlier step, or "" if it is the finished one."""
        model = experiment.classifier.model
        if self.step is None or model.finished or experiment.pending:
            return ""
        return f"It uses the model at step {model.step:,}, where the playhead is, and not the finished one."
