"""One round of AdaBoost, written out: the stump's error, its vote, and the examples' new weights."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.base.formatting import counted, quoted
from core.base.frozen import Array
from core.base.worksheet import Section, fixed
from core.models.examples import Examples
from core.models.expression import Phrase, Quantity, call, constant, defined
from core.models.step import APPENDED, Step, Update, example_pictures
from core.models.tree_nodes import Nodes
from core.models.trees.questions import conditions

LEAST_ERROR = 1e-10
"""A stump with no error gets the vote of this one, since its own would be infinite."""
MOST_LISTED = 40
_MOST_ADDENDS, _PICTURES = 8, 3


class Round(NamedTuple):
    """One stump, with its weighted error and its vote."""

    number: int
    tree: Nodes
    labels: Array
    """The class that each of the tree's leaves says, by node."""
    error: float
    alpha: float

    def says(self, x: Array) -> Array:
        return np.asarray(self.labels[self.tree.all_leaves(x)[0]])

    def rule(self, examples: Examples) -> str:
        """The stump in words, such as “A” if x ≤ 2.5, and else “B”."""
        if not self.alpha:
            return "no better than chance"
        *first, last = (quoted(examples.classes[label]) for label in self.labels[self.tree.first < 0])
        if not first:
            return f"{last} always"
        return f"{first[0]} if {conditions(self.tree, examples.schema, 1)}, else {last}"


def describe_round(examples: Examples, stump: Round, before: Array, after: Array) -> Step:
    """The `Step` of a round, given the examples' weights before and after it."""
    is_wrong, classes = stump.says(examples.x) != examples.y, len(examples.classes)
    addends = list(map(constant, before[is_wrong][:_MOST_ADDENDS]))
    total = sum(addends[1:], addends[0]) if 0 < len(addends) == is_wrong.sum() else constant(stump.error)
    mistakes = Phrase("weight of its mistakes", total) if stump.alpha else None
    error = Quantity("ε", stump.error, "weighted error", mistakes)
    floored = error if stump.error > LEAST_ERROR else call("max", max, error, constant(LEAST_ERROR))
    log_odds = call("ln", np.log, (constant(1) - error) / floored)
    others = call("ln", np.log, Quantity("K", classes, "classes") - 1)
    alpha = Quantity("α", stump.alpha, "stump’s vote", log_odds / 2 if classes == 2 else log_odds + others)
    update = Update("alphas", APPENDED, Quantity("α_t", 0.0, "vote of this round"), alpha, stump.alpha)
    opening, heaviest = f"Round {stump.number:,}: the best stump", np.argsort(-after, kind="stable")
    if not stump.alpha:
        told = f"{opening} is no better than chance, so it gets no vote and training stops."
        return Step(sentences=((told,),), working=(error, alpha), updates=(update,), shown=(alpha,))

    vote = replace(alpha, definition=None)  # or the card would work it out a second time
    raised, lowered = (
        call("exp", np.exp, vote),
        call("exp", np.exp, Phrase("−%s", constant(-stump.alpha), vote)),
    )
    kept = (constant(1) - error) * lowered if classes == 2 else constant(1) - error
    scale = defined("Z", error * raised + kept, "total")

    exponents = np.where(is_wrong, stump.alpha, -stump.alpha if classes == 2 else 0)
    meaning = f"the vote after a mistake, and else {'minus the vote' if classes == 2 else 0}"
    # The card works out the heaviest example that was wrong, and the heaviest that was right.
    pair = [int(heaviest[kind[heaviest]][0]) for kind in (is_wrong, ~is_wrong) if kind.any()]
    names = [f"row {examples.row_number(i):,}, {'wrong' if is_wrong[i] else 'right'}" for i in pair]
    factor = call("exp", np.exp, Quantity("s", exponents[pair], "exponent", meaning=meaning))
    rule = Quantity("D", before[pair], "weight") * factor / scale
    new = Quantity("D′", after[pair], "new weight", rule, entry_name=names.__getitem__)
    told = f"It is wrong on {is_wrong.sum():,} of {counted(len(examples), examples.noun)}, which gain weight."

    def table() -> list[Section]:
        rows = np.sort(heaviest[:MOST_LISTED])
        cells = [
            (f"{examples.row_number(i):,}", *map(fixed, (before[i], np.exp(exponents[i]), after[i])))
            for i in rows
        ]
        notes = [
            "Mistakes are in bold.",
            *[f"These are the {len(rows)} heaviest."] * (len(rows) < len(after)),
        ]
        wrong = set(np.flatnonzero(is_wrong[rows]).tolist())
        return [Section("Weights", ("row", "D", "exp(s)", "D′"), cells, notes=notes, stressed=wrong)]

    return Step(
        sentences=(
            (f"{opening} says {stump.rule(examples)}.",),
            (told if stump.error else "It makes no mistake.",),
        ),
        working=(error, alpha, scale, new),
        updates=(update,),
        shown=(alpha, new),
        pictures=lambda: example_pictures(examples, heaviest[:_PICTURES], "heaviest: a "),
        tables=table,
    )
