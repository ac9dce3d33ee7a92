"""A trained model's scores as plain numbers, from which code in another language can be written."""

from dataclasses import dataclass, field

from core.base.frozen import Array
from core.models.tree_nodes import Nodes


@dataclass(frozen=True)
class Portable:
    """The scores are `base` plus every part below. Parts go by feature, and a gap adds nothing."""

    base: Array
    weights: dict[int, Array] = field(default_factory=dict)
    """Each adds its feature's value times these."""
    switches: dict[int, Array] = field(default_factory=dict)
    """Each adds its second row if the feature is above 0, and otherwise its first."""
    bells: dict[int, Array] = field(default_factory=dict)
    """Each adds the log of a normal density. Its rows are the means and the variances."""
    tables: dict[int, Array] = field(default_factory=dict)
    """Each adds the row of the feature's value. With a parent there is a table for each of the parent's
    values, and a last one for its gap."""
    parents: dict[int, int] = field(default_factory=dict)
    trees: Nodes | None = None
    """Each adds the values of the leaf that the item reaches."""
    tree_labels: tuple[int, ...] = ()
    """Where a leaf holds one value, these are the classes to which the trees add it."""
    layers: tuple[Array, ...] = ()
    """A network passes the sum through its activation and the next of these, in turn. Biases stand first."""
    activation: str = ""
    zero_is_positive: bool = False
