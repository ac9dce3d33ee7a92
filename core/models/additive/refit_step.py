"""The additive model's steps, written out."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from core.base.formatting import counted, number, quoted
from core.base.frozen import Array
from core.base.worksheet import Section, fixed
from core.models.additive.backfitting import Refit, targets
from core.models.examples import Examples
from core.models.expression import Quantity, defined, opaque
from core.models.step import ClassName, Sentence, Step, Update, by_solver

Parameters = dict[str, Array]
_MOST_ROWS = 300


def lines_step(examples: Examples, starts: Array, before: Parameters, after: Parameters) -> Step:
    """The first step, in which every parameter takes its value from logistic regression.

    `starts` gives the index of each feature's first offset.
    """
    classes, names = _scored_classes(examples), examples.schema.names

    def taken(parameter: str, symbol: str, name: str, entries: Sequence[str]) -> Update:
        place = ..., 0 if len(classes) == 1 else slice(None)
        old, new = before[parameter][place], after[parameter][place]
        target = Quantity(symbol, old, name, entry_name=partial(_entry, entries, classes))
        return Update(parameter, place, target, Quantity(f"{symbol}*", new, f"fitted {name}"), new)

    values = [
        f"{name} = {examples.schema.levels[j][at]}" if j in examples.schema.levels else name
        for j, name in enumerate(names)
        for at in range(starts[j + 1] - starts[j])
    ]
    updates = (
        taken("slopes", "w", "slope", names),
        taken("offsets", "o", "value", values),
        taken("base", "b", "base", ["base"]),
    )
    sentence = (
        f"A solver fitted logistic regression to all {counted(len(examples), examples.noun)}. That gives "
        "each number a straight line, and each category a value."
    )
    shown = tuple(update for update in updates[:2] if np.any(update.result))
    return Step(sentences=((sentence,),), updates=updates, shown=tuple(map(by_solver, shown or updates[2:])))


class RefitStep:
    """Writes out the refitting of the feature `name`, whose bins are called `bins`, under a penalty."""

    def __init__(self, refit: Refit, name: str, bins: Sequence[str], penalty: float) -> None:
        self._refit, self._name, self._bins, self._penalty = refit, name, bins, penalty
        self._move, self._classes = refit.move(penalty), _scored_classes(refit.examples)
        self._is_category = refit.column.standard is None

    def step(self, pass_: int, feature: int, span: slice, before: Parameters, after: Parameters) -> Step:
        move, now, classes = self._move, self._refit.quadratic, self._classes
        g = Quantity(
            "g", _shown(now.errors.T), "sum of truth − probability in each bin", meaning="missing last"
        )
        h = Quantity("h", _shown(now.curvatures.T), "sum of probability × (1 − probability) in each bin")
        t = Quantity("t", move.share, "step size", meaning="halved from 1 until the fit gains")

        def moved(parameter: str, place: Any, symbol: str, name: str, change: Quantity) -> Update:
            entry_name = partial(_entry, self._bins if parameter == "offsets" else [self._name], classes)
            target = Quantity(symbol, before[parameter][place], name, entry_name=entry_name)
            return Update(parameter, place, target, target + t * change, after[parameter][place])

        whole = 0 if len(classes) == 1 else slice(None)
        updates = [moved("base", whole, "b", "base", Quantity("d_b", move.base[whole], "base’s Newton step"))]
        working: tuple[Quantity, ...] = (t,)
        if not self._is_category:
            slope = Quantity("d_w", move.slope[whole], "slope’s Newton step")
            updates.insert(0, moved("slopes", (feature, whole), "w", "slope", slope))
        if self._penalty < np.inf:
            on = "the categories’ values" if self._is_category else "the differences of neighbouring offsets"
            penalty = Quantity("λ", self._penalty, "penalty", meaning=f"on {on}, chosen by the evidence")
            rule = opaque(
                f"{'shrink' if self._is_category else 'smooth'}(%s / %s, %s)", self._newton, g, h, penalty
            )
            change = defined(
                "d_o", rule, "offsets’ Newton step", "each bin’s ratio, held back by the penalty"
            )
            updates.insert(0, moved("offsets", (span, whole), "o", "offset", change))
            working = (change, penalty, t)
        sentences = (f"Pass {pass_}: a solver refits {quoted(self._name)} to the errors.",), self._finding()
        return Step(
            sentences=sentences,
            working=working,
            updates=tuple(updates),
            shown=(by_solver(updates[0]),),
            tables=self._table,
        )

    def _newton(self, g: Array, h: Array, penalty: float) -> Array:
        now, shape = self._refit.quadratic, (-1, len(self._classes))
        given = dataclasses.replace(now, errors=g.reshape(shape).T, curvatures=h.reshape(shape).T)
        return _shown((given.under(penalty).offsets[0] - now.offsets).T)

    def _by_bin(self) -> tuple[Array, Array, Array, Array]:
        """Each bin's size; and for each score, the class's count, its expected count and z's mean change."""
        refit, weights = self._refit, self._refit.examples.weights
        weights = np.ones(len(refit.examples)) if weights is None else weights
        sizes, found, moved = (
            refit.column.sums(each * weights)[:, :-1]
            for each in (np.ones((1, 1)), refit.examples.derived(targets), self._move.share * self._move.z)
        )
        return sizes[0], found, found - refit.quadratic.errors[:, :-1], moved / np.maximum(sizes, 1e-300)

    def _finding(self) -> Sentence:
        """A sentence on the bin in which the step corrects the most."""
        if self._penalty == np.inf:
            return ("The errors show no clear bend, so its line stays straight.",)
        sizes, found, expected, moved = self._by_bin()
        at = divmod(int(((found - expected) * moved).argmax()), len(sizes))
        examples, relation = self._refit.examples, " = " if self._is_category else " "
        size = counted(round(sizes[at[1]]), examples.noun) + " (by weight)" * (examples.weights is not None)
        return (
            f"Of {size} with {self._name}{relation}{self._bins[at[1]]}, ",
            f"it expected {number(expected[at])} to be ",
            ClassName(self._classes[at[0]]),
            f" and found {number(found[at])}. Their score {'rises' if moved[at] > 0 else 'falls'} by "
            f"{number(abs(moved[at]), 2)}.",
        )

    def _table(self) -> list[Section]:
        sizes, found, expected, moved = self._by_bin()
        k = int(np.abs(moved).sum(axis=1).argmax())
        figures = (sizes, found[k], expected[k], found[k] - expected[k], self._refit.quadratic.curvatures[k])
        rows = [
            (name, *(number(each[at], 5) for each in figures), fixed(moved[k, at]))
            for at, name in enumerate(self._bins[:_MOST_ROWS])
        ]
        notes = [f"“Found” and “expected” count {quoted(self._classes[k])}, and g is their difference."]
        notes += [f"These are the first {len(rows)} of {len(sizes):,} bins."] * (len(rows) < len(sizes))
        header = (self._name, f"{self._refit.examples.noun}s", "found", "expected", "g", "h", "z moves by")
        return [Section("Bins", header, rows, notes=notes)]


def _scored_classes(examples: Examples) -> tuple[str, ...]:
    """The classes that have a score of their own."""
    return examples.positive_second.classes[int(len(examples.classes) == 2) :]


def _shown(by_score: Array) -> Array:
    """Drop the last axis, that of the scores, if there is only one score."""
    return by_score[..., 0] if by_score.shape[-1] == 1 else by_score


def _entry(names: Sequence[str], classes: Sequence[str], entry: int) -> str:
    """Name an entry of a flattened array of names × classes."""
    row, score = divmod(entry, len(classes))
    return names[row] if len(classes) == 1 else f"{classes[score]}: {names[row]}"
