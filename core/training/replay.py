"""A finished training run as a lazy sequence of its steps, for programs and notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from core.base.display import Displayable
from core.base.formatting import counted
from core.base.frozen import Array, replace
from core.base.worksheet import plain
from core.models.model import Model
from core.models.step import Step
from core.training.experiment import Experiment
from core.training.frame import Frame, frame_at
from core.training.timeline import Timeline


@dataclass(frozen=True, eq=False, repr=False)
class RunStep(Displayable):
    """One step of the run that trained the `final` experiment. `frame` holds the model just after it."""

    final: Experiment
    frame: Frame

    @property
    def number(self) -> int:
        """The step's place in the run, from 1."""
        return self.frame.step

    @property
    def description(self) -> Step:
        assert self.frame.last_step
        return self.frame.last_step

    @cached_property
    def text(self) -> str:
        """What happened, in words on the first line and in arithmetic on the others."""
        lines = (plain(line) for section in self.description.worksheet() for line in section.lines)
        return "\n".join((" ".join(map("".join, self.description.sentences)), *lines))

    @property
    def parameters(self) -> dict[str, Array]:
        """Copies of the model's arrays after the step, by name."""
        return {name: np.array(values) for name, values in self.frame.model.parameters().items()}

    @property
    def changed(self) -> bool:
        """Whether the step changed any parameter."""
        assert self.frame.previous
        before, after = self.frame.previous.parameters(), self.frame.model.parameters()
        return not all(np.array_equal(before[name], after[name], equal_nan=True) for name in after)

    @cached_property
    def experiment(self) -> Experiment:
        """The experiment with the model as it was after this step."""
        return replace(self.final, classifier=self.frame.classifier, stops=(), stop=0, exercise=None)

    def __repr__(self) -> str:
        return f"<Step {self.number:,}: {self.text.splitlines()[0]}>"


class Replay:
    """Trains an experiment's model again, only as far as the steps that are asked for."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._timeline: Timeline | None = None
        self._last_visited: Model | None = None

    def step(self, number: int) -> RunStep:
        self._timeline = (self._timeline or Timeline.begin(self._experiment.setup())).advanced(number)
        frame = frame_at(self._timeline, number, self._last_visited)
        self._last_visited = frame.model
        return RunStep(self._experiment, frame)


@dataclass(frozen=True, eq=False, repr=False)
class Steps(Sequence[RunStep]):
    """The steps of a run that have these `numbers`. A slice of it is as lazy as the whole."""

    replay: Replay
    numbers: range

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, place: int) -> RunStep: ...
    @overload
    def __getitem__(self, place: slice) -> "Steps": ...
    def __getitem__(self, place: int | slice) -> "RunStep | Steps":
        if isinstance(place, slice):
            return Steps(self.replay, self.numbers[place])
        return self.replay.step(self.numbers[place])

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'training step')}>"
