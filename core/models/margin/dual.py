"""The dual problem, solved by sequential minimal optimisation (SMO) on pairs or on blocks of pairs.

Two multipliers move at a time, so that Σ α y stays 0. Each is stored with its example's sign, as α y. An
example's residual is y − Σ α y K: the bias that would put it exactly on its margin. At the optimum, all the
examples whose multipliers are free to move have the same residual.

Platt (1998), “Sequential minimal optimization: a fast algorithm for training support vector machines”.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, Frozen
from core.models.examples import Examples, squared_lengths
from core.models.margin.kernels import LARGEST_POWER, Kernel, KernelRows, polynomial
from core.models.model import Plan

MOST_FOR_PAIRS = 5000
"""The most examples that the pairs solver takes. Their kernel matrix then fills 200 MB."""

MOST_FOR_KERNEL = 100_000
BLOCK = 512
TOLERANCE = {True: 1e-7, False: 0.03}
"""The largest violation of the margin left at convergence, keyed by whether the solver is by pairs."""


LEAST_ETA = 1e-12
"""The floor on η, which would be 0 for two examples at the same place."""


class Pair(NamedTuple):
    """One step of SMO: the indices of its two examples, and how far their multipliers move."""

    i: int
    j: int
    eta: float
    """The squared distance between the two examples in the kernel's feature space."""
    size: float
    """The amount by which α y rises for i, and falls for j."""


class Machine:
    """The multipliers of one class against the rest during training. It changes its arrays in place."""

    def __init__(self, signed: Array, residuals: Array, limits: Array) -> None:
        """`limits` holds C y for each example, so each α y lies between 0 and its limit."""
        self.signed, self.residuals = signed, residuals
        self.low, self.high = np.minimum(limits, 0), np.maximum(limits, 0)
        self.mark_bounded()

    def mark_bounded(self) -> None:
        """Recompute which multipliers are at a bound, and so cannot rise or cannot fall."""
        self._rises = np.where(self.signed < self.high, 0, -np.inf)
        self._falls = np.where(self.signed > self.low, 0, np.inf)

    def movable_residuals(self) -> tuple[Array, Array]:
        """The residuals twice: with −∞ where α y cannot rise, and with +∞ where it cannot fall."""
        return self.residuals + self._rises, self.residuals + self._falls

    def violation(self) -> float:
        """The largest violation of the optimality (KKT) conditions, which is at most 0 at the optimum."""
        rising, falling = self.movable_residuals()
        return float(rising.max(initial=-np.inf) - falling.min(initial=np.inf))

    def bias(self) -> float:
        """The mean residual of the examples on the margin, or if there are none, the middle of its valid
        range.
        """
        if (free := (self.signed > self.low) & (self.signed < self.high)).any():
            return float(self.residuals[free].mean())
        rising, falling = self.movable_residuals()
        ends = [end for end in (rising.max(initial=-np.inf), falling.min(initial=np.inf)) if np.isfinite(end)]
        return float(np.mean(ends)) if ends else 0.0

    def best_pair(self, kernel: Array, half_diagonal: Array, tolerance: float) -> Pair | None:
        """The worst violator with the partner that improves the objective most, or None if within tolerance.

        Fan, Chen and Lin (2005), “Working set selection using second order information for training support
        vector machines”.
        """
        i = int((self.residuals + self._rises).argmax())
        differences = self.residuals.item(i) - self.residuals
        differences -= self._falls
        if not differences.item(differences.argmax()) + self._rises.item(i) > tolerance:
            return None
        half_etas = half_diagonal - kernel[i]
        half_etas += half_diagonal.item(i)
        np.maximum(half_etas, LEAST_ETA / 2, out=half_etas)
        j = int((differences / np.sqrt(half_etas)).argmax())
        eta = 2 * half_etas.item(j)
        return Pair(i, j, eta, min(differences.item(j) / eta, *self.room(i, j)))

    def room(self, i: int, j: int) -> tuple[float, float]:
        """How far α y can rise for example i, and fall for example j, before reaching a bound."""
        return self.high.item(i) - self.signed.item(i), self.signed.item(j) - self.low.item(j)

    def move(self, pair: Pair, kernel: Array) -> None:
        i, j, _, size = pair
        above, below = self.room(i, j)
        # One that reaches its bound is put exactly there, whatever the rounding.
        self.signed[i] = self.high[i] if size >= above * (1 - 1e-12) else self.signed[i] + size
        self.signed[j] = self.low[j] if size >= below * (1 - 1e-12) else self.signed[j] - size
        change = kernel[i] - kernel[j]
        change *= size
        self.residuals -= change
        for k in (i, j):
            multiplier = self.signed.item(k)
            self._rises[k] = 0 if multiplier < self.high.item(k) else -np.inf
            self._falls[k] = 0 if multiplier > self.low.item(k) else np.inf


class Dual(Frozen):
    """The solver's state. Each array has a row, or an entry, for each one-against-the-rest machine."""

    signed: Array
    """Each example's multiplier times its sign, α y."""
    residuals: Array
    biases: Array
    settled: Array
    """Whether each machine has converged."""

    def support(self) -> Array:
        return np.flatnonzero(self.signed.any(axis=0))


class Move(NamedTuple):
    """What one step changed: which machine, which examples' multipliers, and the `Pair` if just one."""

    machine: int
    examples: Array
    pair: Pair | None = None


def class_signs(examples: Examples) -> Array:
    """Each example's y as ±1 in each one-against-the-rest machine, as machines × examples."""
    owners = [examples.positive] if len(examples.classes) == 2 else range(len(examples.classes))
    return np.where(np.array(owners)[:, None] == examples.y, 1.0, -1.0)


class DualProblem:
    """The fixed data of a training run (kernel, signs and bounds), with the solvers that advance a `Dual`."""

    def __init__(self, examples: Examples, c: float, gamma: float, degree: int, by_pairs: bool) -> None:
        """`gamma` and `degree` choose the kernel, as in `Kernel`."""
        if len(examples) > (most := MOST_FOR_PAIRS if by_pairs else MOST_FOR_KERNEL):
            what, remedy = ("The pairs solver", "bulk solver") if by_pairs else ("This kernel", "linear one")
            raise InputError(
                f"{what} takes at most {most:,} training examples, and there are {len(examples):,}. "
                f"Choose the {remedy}, or train on a smaller share."
            )
        if degree and (polynomial(squared_lengths(examples.x), degree) > LARGEST_POWER / 2).any():
            raise InputError(
                f"These features are too large to raise to the power {degree}. "
                "Standardise them, or choose a lower degree."
            )
        self.x, self.by_pairs, self.sides = examples.x, by_pairs, class_signs(examples)
        self._gamma, self._degree = gamma, degree
        self.limits = self.sides * (c if examples.weights is None else c * examples.weights)
        self._tolerance = TOLERANCE[by_pairs]

    @cached_property
    def kernel(self) -> Array:
        return Kernel(self.x, self._gamma, self._degree)(self.x)

    @cached_property
    def _half_diagonal(self) -> Array:
        return self.kernel.diagonal() / 2

    @cached_property
    def _rows(self) -> KernelRows:
        return KernelRows(self.x, self._gamma, self._degree)

    def plan(self, scoring_cost: float = 1) -> Plan:
        machines, size = self.sides.shape
        if self.by_pairs:
            steps = machines * max(100 * size, 10_000) if size else 0
            return Plan(steps, "pair", stride=100, open_ended=True, scoring_cost=scoring_cost)
        steps = machines * (100 + 50 * size // BLOCK) if size else 0
        return Plan(steps, "block", stride=1, open_ended=True, scoring_cost=scoring_cost)

    def start(self) -> Dual:
        signed = np.zeros(self.sides.shape)
        return Dual(signed, self.sides, np.zeros(len(signed)), np.zeros(len(signed), bool))

    def machine(self, dual: Dual, number: int) -> Machine:
        return Machine(dual.signed[number], dual.residuals[number], self.limits[number])

    def advance(self, dual: Dual, step: int, until: int) -> tuple[Dual, list[Move]]:
        """Take the steps from `step` up to `until`, giving each unconverged machine a step in turn."""
        signed, residuals, biases, settled = (
            each.copy() for each in (dual.signed, dual.residuals, dual.biases, dual.settled)
        )
        machines: dict[int, Machine] = {}
        moves: list[Move] = []
        waiting = np.flatnonzero(~settled).tolist()
        while waiting and step + len(moves) < until:
            number = waiting[(step + len(moves)) % len(waiting)]
            if number not in machines:
                machines[number] = Machine(signed[number], residuals[number], self.limits[number])
            moves.append((self._pair if self.by_pairs else self._block)(number, machines[number]))
            if not machines[number].violation() > self._tolerance:
                waiting.remove(number)
                settled[number] = True
        if not waiting and not self.by_pairs:
            self._rows.forget()
        for number, machine in machines.items():
            biases[number] = machine.bias()
        return Dual(signed, residuals, biases, settled), moves

    def move_between(self, before: Dual, after: Dual, step: int) -> Move:
        """Recover the move that one step made from the states before and after it."""
        if self.by_pairs:
            return self.advance(before, step, step + 1)[1][0]
        waiting = np.flatnonzero(~before.settled)
        number = int(waiting[step % len(waiting)])
        return Move(number, np.flatnonzero(before.signed[number] != after.signed[number]))

    def _pair(self, number: int, machine: Machine) -> Move:
        if not (pair := machine.best_pair(self.kernel, self._half_diagonal, 0)):
            return Move(number, np.zeros(0, int))
        machine.move(pair, self.kernel)
        return Move(number, np.array(pair[:2]), pair)

    def _block(self, number: int, machine: Machine) -> Move:
        """Take one bulk step: run SMO within a block of the worst violators, then update all residuals."""
        rising, falling = machine.movable_residuals()
        block = np.union1d(self._least(-rising), self._least(falling))
        kernel = self._rows.among(block, block).astype(float)
        inner = Machine(machine.signed[block], machine.residuals[block], self.limits[number, block])
        half_diagonal = kernel.diagonal() / 2
        tolerance = max(0.9 * self._tolerance, inner.violation() / 10)
        for _ in range(4 * BLOCK):
            if not (pair := inner.best_pair(kernel, half_diagonal, tolerance)):
                break
            inner.move(pair, kernel)
        changes = inner.signed - machine.signed[block]
        moved = np.flatnonzero(changes)
        machine.residuals -= self._rows.weighted_sum(block[moved], changes[moved])
        machine.signed[block] = inner.signed
        machine.mark_bounded()
        return Move(number, block[moved])

    @cached_property
    def _shuffled(self) -> Array:
        return np.random.default_rng(0).permutation(self.sides.shape[1])

    def _least(self, values: Array) -> Array:
        """Indices of the smallest finite values, up to half a block. Ties are broken in a seeded random
        order.
        """
        size = min(BLOCK // 2, len(values))
        found = self._shuffled[np.argpartition(values[self._shuffled], size - 1)[:size]]
        return np.asarray(found[np.isfinite(values[found])])
