"""The linear machine's bulk solver: L-BFGS on the weights, with the hinge squared or its corner rounded."""

from dataclasses import dataclass

import numpy as np

from core.base.frozen import Array
from core.base.settings import Value
from core.models.expression import Quantity, call, constant
from core.models.linear.gradient_step import GradientStep
from core.models.linear.lbfgs import dot
from core.models.linear.objective import Objective
from core.models.margin.dual_step import plain_rule

ROUNDING = 0.5
"""The width of the range of y z, just inside the margin, over which the hinge is smoothed to a parabola."""


def rounded_hinge(margins: Array) -> tuple[Array, Array]:
    """The smoothed hinge loss at each margin y z, and its negated slope, which lies between 0 and 1."""
    short_by = 1 - margins
    pull = np.clip(short_by / ROUNDING, 0, 1)
    short_by -= pull * (ROUNDING / 2)
    short_by *= pull
    return short_by, pull


@dataclass(frozen=True)
class Hinge(Objective):
    """The objective of the linear machine: minus the mean smoothed hinge loss, minus the penalty."""

    # On validation, a longer memory or a finer tolerance changed no accuracy by a tenth of a point.
    tolerance: float = 1e-3

    def signed(self, values: Array) -> Array:
        """Multiply an array of machines × examples by each example's y, which is ±1 in each machine."""
        if self.binary:
            return np.asarray(values * (2 * self.y - 1))
        turned = -values
        turned[self.y, np.arange(len(self.y))] *= -1
        return turned

    def errors(self, z: Array) -> Array:
        return self.signed(rounded_hinge(self.signed(z))[1])

    def likelihood(self, z: Array) -> tuple[float, Array]:
        losses, pull = rounded_hinge(self.signed(z))
        return -float(self.weighted(losses.sum(axis=0)).sum()) / len(self.y), self.weighted(self.signed(pull))

    def curvatures(self, z: Array) -> Array:
        margins = self.signed(z)
        bent = (margins < 1) & (margins > 1 - ROUNDING)
        return self.weighted((bent.mean(axis=0) + 0.001) / ROUNDING)


@dataclass(frozen=True)
class SquaredHinge(Hinge):
    """The objective in which a shortfall costs half its square, so that its error is the shortfall itself.

    With many overlapping classes, the plain hinge is often least for a machine that says no to everything.
    """

    tolerance: float = 1e-6
    rare: float = 200

    def activations(self, weights: Array) -> Array:
        # Nothing here reduces over the machines, so the product may stay in the order in which it was made.
        z = (self.x @ weights[:, :-1].T.astype(self.x.dtype, order="C")).astype(self.precision, copy=False)
        z += weights[:, -1].astype(self.precision)
        return np.asarray(z.T)

    def errors(self, z: Array) -> Array:
        if self.binary:
            return self.signed(np.maximum(1 - self.signed(z), 0))
        errors, own = -1 - z, (self.y, np.arange(len(self.y)))  # as if y were −1 in every machine
        np.minimum(errors, 0, out=errors)
        errors[own] = np.maximum(1 - z[own], 0)
        return np.asarray(errors)

    def likelihood(self, z: Array) -> tuple[float, Array]:
        weighted = self.weighted(errors := self.errors(z))
        return -dot(errors, weighted) / (2 * len(self.y)), weighted

    def curvatures(self, z: Array) -> Array:
        return self.weighted((self.errors(z) != 0).mean(axis=0) + 0.001)


class HingeStep(GradientStep):
    @property
    def penalty_meaning(self) -> str:  # type: ignore[override]
        return f"one over {'twice ' * isinstance(self._objective, SquaredHinge)}the cost C"

    def worked_out(self, z: Array, gradient: Array) -> tuple[Quantity, Quantity, Quantity, Quantity]:
        objective = self._objective
        assert isinstance(objective, Hinge)
        activation = self.activation(z)
        y = Quantity("y", self._per_example(objective.signed(np.ones_like(z))), "side", meaning="1 or −1")
        margin = Quantity("m", self._per_example(objective.signed(z)), "margin", y * activation)
        width = Quantity("h", ROUNDING, "width over which the hinge’s corner is rounded")
        short_by = constant(1) - margin
        rounded = call("min", np.minimum, constant(1), short_by / width)
        pull = call(
            "max", np.maximum, constant(0), short_by if isinstance(objective, SquaredHinge) else rounded
        )
        error = Quantity("δ", self._per_example(objective.errors(z)), "error", y * pull)
        return activation, margin, error, self.gradient(gradient, error)

    def plain_rule(self) -> dict[str, Value]:
        return plain_rule(self._examples)
