"""The multipliers of every machine, and the two solvers that move them: by pairs, or by blocks of pairs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, Frozen
from core.models.examples import Examples
from core.models.margin.kernels import Kernel, KernelRows
from core.models.margin.pairs import Machine, Pair
from core.models.margin.svm import MOST_FOR_PAIRS
from core.models.model import Plan

MOST_FOR_KERNEL = 100_000
BLOCK = 512
TOLERANCE = {True: 1e-7, False: 0.03}
"""By pairs and by blocks: how far from its side of the margin an example may be left, in units of z."""


class Dual(Frozen):
    """Each array has a row for each machine."""

    signed: Array
    """These are the examples' α y."""
    residuals: Array
    biases: Array
    settled: Array

    def support(self) -> Array:
        return np.flatnonzero(self.signed.any(axis=0))


class Move(NamedTuple):
    """What one step did: the examples whose multipliers moved, and how, if they were one pair."""

    machine: int
    examples: Array
    pair: Pair | None = None


def sides_of(examples: Examples) -> Array:
    """Machines × examples, as ±1."""
    owners = [examples.positive] if len(examples.classes) == 2 else range(len(examples.classes))
    return np.where(np.array(owners)[:, None] == examples.y, 1.0, -1.0)


class Problem:
    """What stays the same through a run."""

    def __init__(self, examples: Examples, c: float, gamma: float | None, by_pairs: bool) -> None:
        if len(examples) > (most := MOST_FOR_PAIRS if by_pairs else MOST_FOR_KERNEL):
            what, remedy = (
                ("The pairs solver", "bulk solver") if by_pairs else ("The RBF kernel", "linear one")
            )
            raise InputError(
                f"{what} takes at most {most:,} training examples, and there are {len(examples):,}. "
                f"Choose the {remedy}, or train on a smaller share."
            )
        self.x, self.gamma, self.by_pairs, self.sides = examples.x, gamma, by_pairs, sides_of(examples)
        self.limits = self.sides * (c if examples.weights is None else c * examples.weights)
        self._tolerance = TOLERANCE[by_pairs]

    @cached_property
    def kernel(self) -> Array:
        return Kernel(self.x, self.gamma)(self.x)

    @cached_property
    def _halves(self) -> Array:
        return self.kernel.diagonal() / 2

    @cached_property
    def _rows(self) -> KernelRows:
        assert self.gamma
        return KernelRows(self.x, self.gamma)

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

    def advanced(self, dual: Dual, step: int, until: int) -> tuple[Dual, list[Move]]:
        """The machines that are not yet settled take their steps in turn."""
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
        """A pair is chosen again, but a block is too slow for that, and is read from what changed."""
        if self.by_pairs:
            return self.advanced(before, step, step + 1)[1][0]
        waiting = np.flatnonzero(~before.settled)
        number = int(waiting[step % len(waiting)])
        return Move(number, np.flatnonzero(before.signed[number] != after.signed[number]))

    def _pair(self, number: int, machine: Machine) -> Move:
        if not (pair := machine.best_pair(self.kernel, self._halves, 0)):
            return Move(number, np.zeros(0, int))
        machine.move(pair, self.kernel)
        return Move(number, np.array(pair[:2]), pair)

    def _block(self, number: int, machine: Machine) -> Move:
        """Pairs move within a block of the worst offenders, and only then are the other residuals mended."""
        rising, falling = machine.wishes()
        block = np.union1d(self._least(-rising), self._least(falling))
        kernel = self._rows.among(block, block).astype(float)
        inner = Machine(machine.signed[block], machine.residuals[block], self.limits[number, block])
        halves = kernel.diagonal() / 2
        tolerance = max(0.9 * self._tolerance, inner.violation() / 10)
        for _ in range(4 * BLOCK):
            if not (pair := inner.best_pair(kernel, halves, tolerance)):
                break
            inner.move(pair, kernel)
        changes = inner.signed - machine.signed[block]
        moved = np.flatnonzero(changes)
        machine.residuals -= self._rows.weighted_sum(block[moved], changes[moved])
        machine.signed[block] = inner.signed
        machine.find_room()
        return Move(number, block[moved])

    @cached_property
    def _shuffled(self) -> Array:
        return np.random.default_rng(0).permutation(self.sides.shape[1])

    def _least(self, values: Array) -> Array:
        """Ties, which are everywhere at the start, are broken in no order of the file's."""
        size = min(BLOCK // 2, len(values))
        found = self._shuffled[np.argpartition(values[self._shuffled], size - 1)[:size]]
        return np.asarray(found[np.isfinite(values[found])])
