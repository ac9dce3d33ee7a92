"""The kinds of data in which a presenter shows a model. Pages draw these, whichever model they came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np

from core.base.frozen import Array, Matrix
from core.base.worksheet import Section
from core.models.model import Model
from core.models.scores import difference, log

T = TypeVar("T")


@dataclass(frozen=True)
class Display(Generic[T]):
    """One view on the Model page. `make` builds its data, of type `kind`, off the GUI thread when it is
    shown.
    """

    title: str
    tip: str
    kind: type[T]
    make: Callable[[], T]


class Written(NamedTuple):
    """A view made of tables and equations."""

    heading: str
    sections: Sequence[Section]
    is_settled: bool = False
    """Whether a growing table's latest rows change nothing, so that it is best read from the top."""
    grows: bool = False
    """Whether each step adds a row at the bottom, so that the view should scroll to the end."""


class Weights(NamedTuple):
    """A table of weights, with a row per feature and a column per weight vector."""

    names: Sequence[str]
    headers: Sequence[str]
    values: Array
    sides: Sequence[tuple[int | None, int]]
    """For each column, the class that a negative weight favours (or None), and that a positive one favours.
    """
    note: str


def weights_display(make: Callable[[], Weights]) -> Display[Weights]:
    return Display(
        "Weights", "The weight of every feature, by which the score is a dot product.", Weights, make
    )


@dataclass(frozen=True, eq=False)
class Profile:
    """One number per class and feature, from which class pictures and lists of telling words are made."""

    kind: Literal["probability", "weight", "mean"]
    values: Array
    """The numbers, as classes × features."""

    def contrast(self, favoured: int, other: int) -> Array:
        """How much each feature favours one class over another: a log ratio of probabilities, or a
        difference.
        """
        return self._against(self.values[favoured], self.values[other])

    def _against(self, ours: Array, theirs: Array) -> Array:
        return difference(log(ours), log(theirs)) if self.kind == "probability" else ours - theirs

    def telling(self, label: int, most: int, among: Array | bool = True) -> list[tuple[int, float]]:
        """The features that most favour a class over the mean of the others, as (index, strength).

        A log ratio is ranked after multiplying by √P(word | class), since a rare word gets a large one by
        chance. `among` marks the features that may be listed.
        """
        if len(self.values) < 2:
            return []
        ours = self.values[label]
        strength = self._against(ours, np.delete(self.values, label, axis=0).mean(axis=0))
        speaking = np.flatnonzero((strength > 1e-12) & among)
        merit = strength[speaking] * (np.sqrt(ours[speaking]) if self.kind == "probability" else 1)
        ranked = speaking[np.lexsort((-ours[speaking], -merit))[:most]]  # infinite ratios go by frequency
        shown = np.exp(np.minimum(strength, 700)) if self.kind == "probability" else strength
        shown = np.where(np.isinf(strength), strength, shown)
        return list(zip(ranked.tolist(), shown[ranked].tolist(), strict=True))


def profile_display(make: Callable[[], Profile]) -> Display[Profile]:
    """The view of a `Profile`. It is untitled, because the page shows it as pictures or as words."""
    return Display("", "", Profile, make)


class Gaussians(NamedTuple):
    """A normal distribution for each class and each of some features."""

    features: Array
    means: Array
    variances: Array
    """The variances, as classes × `features`, like `means`."""
    prior: Array
    counted: Array
    """Indices of the training examples that the estimates are based on."""
    note: str = ""


CLASS_NODE = -1
"""The index that stands for the class node in a graph of features."""


class Graph(NamedTuple):
    """A Bayesian network in which each feature depends on the class, and perhaps on one other feature."""

    features: Sequence[int]
    """Indices of the features, in drawing order."""
    parents: dict[int, int]
    table: Callable[[int], Section]
    """Returns a feature's table of probabilities, or the prior for CLASS_NODE."""
    note: str


class Branch(NamedTuple):
    answer: str
    child: int


class TreeNode(NamedTuple):
    title: str
    detail: str
    shares: Array
    """The fraction of the node's bar to fill with each class's colour."""
    branches: Sequence[Branch] = ()
    open_at_first: bool = False


class TreeDiagram(NamedTuple):
    node: Callable[[int], TreeNode]
    """Returns the node at an index. The root is node 0."""
    path: Callable[[Matrix], list[int]]
    """Returns the indices of the nodes that one item's features pass through."""
    note: str


class Layers(NamedTuple):
    """A fully connected network, for drawing."""

    names: Sequence[Sequence[str]]
    """The names of each layer's units. The first layer is the features."""
    weights: Sequence[Array]
    """A matrix for each later layer, with a column per unit: its bias, and then a weight per input."""
    respond: Callable[[Matrix], list[Array]]
    """Returns each later layer's outputs for some items, as items × units. The last are probabilities."""
    note: str


class Landscape(NamedTuple):
    """A loss as a function of two weights, and the path that training takes across it."""

    names: Sequence[str]
    """The names of the weights. The first two are the axes."""
    steps: Array
    path: Array
    """The weights at each of `steps`, as steps × weights, ending at the model shown."""
    extent: Array
    """The least and the greatest values of the two plotted weights over the whole run."""
    loss: Callable[[Array], Array]
    """Returns the loss for each row of a matrix of weights."""
    note: str


class TreeSet(NamedTuple):
    """An ensemble's trees, which a view shows one at a time by index."""

    trees: int
    title: Callable[[int], str]
    diagram: Callable[[int], TreeDiagram]


class ColumnCurve(NamedTuple):
    """What one feature adds to one class's score, as a function of its value."""

    edges: Array
    """The values after which a number's curve can jump, in order. Empty for a category."""
    adds: Callable[[Array], Array]
    """Returns the contribution of each value. A category goes by its position, and NaN is a missing value."""
    margins: Callable[[Array], Array] | None = None
    """Returns half the width of the 95% interval at each known value."""
    is_stepped: bool = True
    """Whether the curve is level between its edges."""


class ColumnCurves(NamedTuple):
    """The curves of a model whose score is a sum of one curve per feature."""

    features: Sequence[int]
    labels: Sequence[int]
    """The classes that have a score, and so curves, of their own."""
    sizes: Array
    """How much each curve matters, as features × labels. The note says how that is measured."""
    curve: Callable[[int, int], ColumnCurve]
    """Returns one curve, given an index into `features` and an index into `labels`."""
    note: str
    refitted: int | None = None
    """The index into `features` of the one curve that the last step changed."""
    earlier: Callable[[Model, int, Array], Array] | None = None
    """Returns what an earlier model's curve of that feature adds, given an index into `labels` and values."""


def curves_display(make: Callable[[], ColumnCurves]) -> Display[ColumnCurves]:
    return Display("Curves", "What each column adds to the score, at each of its values.", ColumnCurves, make)


class StoredExamples(NamedTuple):
    heading: str
    examples: Array
    """Indices of the examples among the training examples."""
    note: str


class WeightVectors(NamedTuple):
    """A linear model's weights, with a row per class and the bias in the last column."""

    by_class: Array
    bias: bool
    shared: int | None
    """If two classes share one vector, the class whose row holds it, and otherwise None."""


class Geometry(NamedTuple):
    """What the Boundary page can draw of a model besides its decision regions."""

    vectors: WeightVectors | None = None
    gaussians: Gaussians | None = None
    support: Callable[[], Array] | None = None
    """For a model with margins at z = ±1, returns the indices of the examples that are support vectors."""
    residuals: Callable[[], Array] | None = None
    """For a model that fits residuals, returns each training example's 1 − P(true class)."""
    weights: Callable[[], Array] | None = None
    """For a model that reweights its examples, returns their weights, which add up to 1."""
    companion: Model | None = None
    """A second model whose borders are drawn faintly, such as the latest weights behind an average."""


class Curve(NamedTuple):
    """The description of a figure that the training strip can plot against the steps."""

    key: str
    """Names the curve in a lesson's stop."""
    title: str
    label: str
    is_share: bool
