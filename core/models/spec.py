"""What is known of a model before it is trained: its names, its settings and their best values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.base.settings import Setting, Settings, Value
from core.data.items import Kind
from core.models.scores import ScoreKind


class DataTraits(NamedTuple):
    """The facts about an experiment on which default settings may depend."""

    kind: Kind
    features: tuple[str, ...]
    """Names of the feature groups in use."""
    rows: int
    """Number of training items."""
    generated: bool
    textbook: bool
    chosen: Settings
    """The settings that the user has chosen."""
    own_data: bool = False
    """Whether the items are a user's own, and the work is no lesson or homework."""
    plain: bool = False
    """Whether these are generated points on which a model starts with its lecture's plain rule."""


Candidate = tuple[str, dict[str, Value]]
"""A recipe to try: the names of its feature groups, separated by commas, and its settings."""


class Shortlist(NamedTuple):
    """The recipes at which Compare tries a model. Of two that validate equally well, the earlier wins."""

    candidates: Sequence[Candidate] = ()
    """The recipes to try. If there are none, the model is tried with its defaults."""
    rank: int = 99
    """Order of trial among models. Those that usually do better on this kind of data have a lower rank."""
    quick: Sequence[int] = ()
    """Indices of the candidates that the quick search tries."""


@dataclass(frozen=True)
class Spec:
    """A model's description, from which its menu entry, settings form and command-line options are made.

    Args:
        name: The value of `--model`. It must equal the class's tag, which names the model in saved files.
        title: The name that the window shows.
        help: One sentence on how the model works.
        score_kind: What its scores mean, which decides how they become probabilities.
        settings: Its hyperparameters.
        suggest: Returns the defaults that suit some data better than those in `settings`.
        shortlist: Returns the recipes that Compare tries, given the kind of data and the number of rows.
        footprint: Returns the peak memory of training under some settings, in bytes per class and feature.
        order_matters: Returns whether, under some settings, shuffling the examples changes the model.
        ignores_items: Whether it gives every item the same scores, as the baseline does.

    >>> k = Setting("k", "Smoothing", 1.0, "Added to every count.")
    >>> spec = Spec("counts", "Counts", "Counts the classes.", ScoreKind.SHARE, (k,))
    >>> spec.resolved({"shuffle": True})
    {'k': 1.0}
    """

    name: str
    title: str
    help: str
    score_kind: ScoreKind
    settings: tuple[Setting, ...] = ()
    suggest: Callable[[DataTraits], dict[str, Value]] = lambda traits: {}
    shortlist: Callable[[Kind, int], Shortlist] = lambda kind, rows: Shortlist()
    footprint: Callable[[Settings], int] = lambda settings: 0
    order_matters: Callable[[Settings], bool] = lambda settings: False
    ignores_items: bool = False

    def resolved(self, settings: Settings) -> dict[str, Value]:
        """Pick this model's settings out of an experiment's, with the default for any that is absent."""
        return {setting.name: settings.get(setting.name, setting.default) for setting in self.settings}
