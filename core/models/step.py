"""One training step, written out with its real numbers."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, Frozen
from core.models.examples import Examples


class ClassName(str):
    """A part of a sentence that a view may show in the class's colour."""


Sentence = tuple[str, ...]


class Change(NamedTuple):
    name: str
    before: float
    after: float


class Step(Frozen):
    sentences: tuple[Sentence, ...]
    rule: str = ""
    """A formula, in which `_` and `^` lower and raise the next character or {group}. Never users' text."""
    lines: tuple[str, ...] = ()
    """The rule with numbers in it, where they are few enough to write out."""
    changes: tuple[Change, ...] = ()
    """Otherwise, the parameters that changed most."""


def largest_changes(names: tuple[str, ...], before: Array, after: Array, most: int = 3) -> tuple[Change, ...]:
    moved = np.abs(after - before)
    changed = np.flatnonzero(moved)
    largest = changed[np.argsort(-moved[changed], kind="stable")[:most]]
    return tuple(Change(names[j], float(before[j]), float(after[j])) for j in largest)


def introduction(examples: Examples, step: int) -> Sentence:
    """Names the example that comes next after `step` have been seen, and its class."""
    name = ClassName(examples.classes[examples.y[examples.at(step)]])
    return f"{examples.noun.capitalize()} {step + 1:,} of {len(examples):,} is ", name, "."
