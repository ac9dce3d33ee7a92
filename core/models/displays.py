"""The kinds of data in which a model shows itself. Pages draw these, and never ask which model made them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np

from core.base.frozen import Array, Matrix
from core.base.worksheet import Section
from core.models.scores import difference, log

T = TypeVar("T")


@dataclass(frozen=True)
class Display(Generic[T]):
    """One view of a model's parameters. Its data is made only when it is shown, and off the GUI thread."""

    title: str
    tip: str
    kind: type[T]
    make: Callable[[], T]


class Written(NamedTuple):
    """Tables and equations, written out."""

    heading: str
    sections: Sequence[Section]
    grows: bool = False
    """Each step adds a row at the bottom, so a view should follow the end."""


class Weights(NamedTuple):
    """Named numbers, with a column for each weight vector."""

    names: Sequence[str]
    headers: Sequence[str]
    values: Array
    sides: Sequence[tuple[int | None, int]]
    """For each column, the class that a negative weight speaks for, if any, and that of a positive one."""
    note: str


def weights_display(make: Callable[[], Weights]) -> Display[Weights]:
    return Display(
        "Weights", "The weight of every feature, by which the score is a dot product.", Weights, make
    )


@dataclass(frozen=True, eq=False)
class Profile:
    """One number for each class and feature, from which class pictures and telling words are made."""

    kind: Literal["probability", "weight", "mean"]
    values: Array
    """Classes × features."""

    def contrast(self, favoured: int, other: int) -> Array:
        """Above 0 where a feature speaks for the favoured class: a log odds ratio, or else a difference."""
        return self._against(self.values[favoured], self.values[other])

    def _against(self, ours: Array, theirs: Array) -> Array:
        return difference(log(ours), log(theirs)) if self.kind == "probability" else ours - theirs

    def telling(self, label: int, most: int) -> list[tuple[int, float]]:
        """The features that speak most for a class against the mean of the others, with how much.

        A log odds ratio is ranked times √P(word | class), since a rare word gets a large one by chance.
        """
        if len(self.values) < 2:
            return []
        ours = self.values[label]
        strength = self._against(ours, np.delete(self.values, label, axis=0).mean(axis=0))
        speaking = np.flatnonzero(strength > 1e-12)
        merit = strength[speaking] * (np.sqrt(ours[speaking]) if self.kind == "probability" else 1)
        ranked = speaking[np.lexsort((-ours[speaking], -merit))[:most]]  # infinite ratios go by frequency
        shown = np.exp(np.minimum(strength, 700)) if self.kind == "probability" else strength
        shown = np.where(np.isinf(strength), strength, shown)
        return list(zip(ranked.tolist(), shown[ranked].tolist(), strict=True))


def profile_display(make: Callable[[], Profile]) -> Display[Profile]:
    """It has no title, since the page shows it as pictures or as words, whichever suits the data."""
    return Display("", "", Profile, make)


class Gaussians(NamedTuple):
    """A normal distribution for each class and some of the features."""

    features: Array
    means: Array
    variances: Array
    """Like `means`, it is classes × these features."""
    prior: Array
    counted: Array
    """These are the positions of the examples that the estimates come from."""
    note: str = ""


CLASS_NODE = -1
"""In place of a feature, this stands for the class in a graph."""


class Graph(NamedTuple):
    """Features that each depend on the class, and perhaps on another feature."""

    features: Sequence[int]
    """They stand in the order in which they are drawn."""
    parents: dict[int, int]
    table: Callable[[int], Section]
    """It gives one feature's table, or the prior for CLASS_NODE."""
    note: str


class Branch(NamedTuple):
    answer: str
    child: int


class TreeNode(NamedTuple):
    title: str
    detail: str
    shares: Array
    """They fill a bar with the classes' colours."""
    branches: Sequence[Branch] = ()
    open_at_first: bool = False


class TreeDiagram(NamedTuple):
    node: Callable[[int], TreeNode]
    """The root is node 0."""
    path: Callable[[Matrix], list[int]]
    """It gives the nodes that one row of features passes through."""
    note: str


class Layers(NamedTuple):
    """Units in layers, each of which reads every unit of the layer before."""

    names: Sequence[Sequence[str]]
    """The first layer is the features."""
    weights: Sequence[Array]
    """Each later layer has a column for each unit: first its bias, and then a weight for each input."""
    respond: Callable[[Matrix], list[Array]]
    """It gives items × units for each later layer, of which the last holds probabilities."""
    note: str


class Landscape(NamedTuple):
    """A loss over two weights, and the way that training takes across it."""

    names: Sequence[str]
    """They name the weights, of which the first two are the axes."""
    steps: Array
    path: Array
    """It is steps × weights, and ends at the model shown."""
    extent: Array
    """These are the least and the greatest of the two weights over the whole run."""
    loss: Callable[[Array], Array]
    """It takes a row of weights for each place."""
    note: str


class TreeSet(NamedTuple):
    """Many trees, of which a view opens one at a time."""

    trees: int
    title: Callable[[int], str]
    diagram: Callable[[int], TreeDiagram]


class ColumnCurve(NamedTuple):
    """What one feature adds to one class's score, as a function of its value."""

    edges: Array
    """The thresholds of a number, in order. A category has none."""
    stretches: Sequence[str]
    """They name the stretches before, between and after the edges, or else the categories."""
    adds: Array
    """It has an entry for each stretch."""
    gap: float
    """A missing value adds this."""


class ColumnCurves(NamedTuple):
    """A model whose score is a sum of one curve for each feature."""

    features: Sequence[int]
    labels: Sequence[int]
    """These classes have a score of their own."""
    ranges: Array
    """Features × labels: how far each curve's highest point lies above its lowest."""
    curve: Callable[[int, int], ColumnCurve]
    """It takes positions in `features` and in `labels`."""
    note: str


class StoredExamples(NamedTuple):
    heading: str
    examples: Array
    """These are positions among the training examples."""
    note: str


class WeightVectors(NamedTuple):
    """The score of each class is its vector · f(x), with the bias last."""

    by_class: Array
    bias: bool
    shared: int | None
    """Where two classes share one vector, this is the class that owns it."""


class Geometry(NamedTuple):
    """What the Boundary page can draw of a model besides its regions."""

    vectors: WeightVectors | None = None
    gaussians: Gaussians | None = None
    support: Callable[[], Array] | None = None
    """A model with a margin at z = ±1 gives the positions of its support vectors among the examples."""
    residuals: Callable[[], Array] | None = None
    """For a model that learns from what is still wrong, it gives each example's 1 − P(true class)."""


class Curve(NamedTuple):
    """A figure of a model's own, which the training strip can plot over the steps."""

    title: str
    label: str
    is_share: bool
