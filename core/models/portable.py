"""A trained model's scores as plain numbers, from which code in another language can be written."""

from dataclasses import dataclass, field
from typing import NamedTuple

from core.base.frozen import Array
from core.models.tree_nodes import Nodes


class PortableCurve(NamedTuple):
    """A number x adds slopes × (x − centre), and the offsets of the first bin whose edge is at least x."""

    centre: float
    slopes: list[float]
    """One for each class."""
    edges: list[float]
    """The last bin has none."""
    offsets: list[list[float]]
    """Bins × classes."""


@dataclass(frozen=True)
class Portable:
    """A model as data for the code exporters. Its scores are `base` plus each of the other parts.

    The dictionaries are keyed by feature index, and a missing value adds nothing.
    """

    base: Array
    weights: dict[int, Array] = field(default_factory=dict)
    """Linear terms: the feature's value is multiplied by this vector, which has an entry per class."""
    curves: dict[int, PortableCurve] = field(default_factory=dict)
    switches: dict[int, Array] = field(default_factory=dict)
    """On/off terms: row 1 is added if the feature is above 0, and otherwise row 0."""
    gaussians: dict[int, Array] = field(default_factory=dict)
    """Gaussian terms: the log of a normal density is added. Row 0 has the means, and row 1 the variances."""
    tables: dict[int, Array] = field(default_factory=dict)
    """Categorical terms: the row for the feature's value is added.

    A feature with a parent has a table for each of the parent's values, and a last one for a missing parent.
    """
    parents: dict[int, int] = field(default_factory=dict)
    """In a Bayesian network, the parent feature of each feature that has one."""
    trees: Nodes | None = None
    """Trees, each of which adds the values of the leaf that the item reaches."""
    tree_labels: tuple[int, ...] = ()
    """If leaves hold a single value, the class whose score each tree adds to."""
    layers: tuple[Array, ...] = ()
    """A network's later layers, each applied after `activation`. Row 0 of each holds the biases."""
    activation: str = ""
    zero_is_positive: bool = False
    """Whether a score of exactly 0 predicts the positive class of two."""
