"""Tree-augmented Naive Bayes: each feature depends on the class, and on at most one other feature."""

from functools import cached_property
from typing import Self

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.base.settings import Settings, Value
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.bayes.naive_bayes import BINS, SMOOTH_PRIOR, K, described, gap_notes
from core.models.examples import Examples
from core.models.model import (
    DataTraits,
    HandSet,
    Model,
    Plan,
    Terms,
    Verdicts,
    log,
    own_settings,
    posterior,
    shares,
)
from core.models.step import Step


def conditional_information(codes: Array, y: Array, sizes: Array) -> Array:
    """I(f_i; f_j | y) for every pair of features, over the rows that have both."""
    starts = np.cumsum(sizes) - sizes
    owner = np.repeat(np.arange(len(sizes)), sizes)
    level = np.arange(len(owner)) - starts[owner]

    def x_log_x(counts: Array) -> Array:
        return np.asarray(counts * np.log(np.maximum(counts, 1)))

    information, rows = np.zeros((2, len(sizes), len(sizes)))
    for label in np.unique(y):
        report("Linking features")
        own, joint = codes[y == label], np.zeros((len(owner), len(owner)))
        for block in np.array_split(own, 1 + len(own) // 4096):
            one_hot = (block[:, owner] == level).astype(np.float32)
            joint += one_hot.T @ one_hot
        margins = np.add.reduceat(joint, starts, axis=0)
        totals = np.add.reduceat(margins, starts, axis=1)
        single = np.add.reduceat(x_log_x(margins), starts, axis=1)
        paired = np.add.reduceat(np.add.reduceat(x_log_x(joint), starts, axis=0), starts, axis=1)
        information += paired - single - single.T + x_log_x(totals)
        rows += totals
    return np.asarray(np.maximum(information, 0) / np.maximum(rows, 1))


def spanning_tree(weights: Array) -> list[tuple[int, int]]:
    """Prim's maximum spanning tree from the first feature: (parent, child) in the order chosen."""
    outside = np.arange(len(weights)) > 0
    parent, links = np.zeros(len(weights), int), []
    while outside.any():
        best = weights[parent, np.arange(len(weights))]
        child = int(np.where(outside, best, -np.inf).argmax())
        links.append((int(parent[child]), child))
        outside[child] = False
        parent[outside & (weights[child] > best)] = child
    return links


class BayesNet(Model, tag="bayes-net"):
    """Step 1 counts, which gives Naive Bayes. Each later step adds the strongest link that keeps a tree."""

    name = "bayes-net"
    title = "Bayesian network"
    help = "Naive Bayes in which each feature may also depend on one other feature."
    declared = (K, SMOOTH_PRIOR, BINS)

    class_counts: Array
    counts: tuple[Array, ...]
    """For each feature: classes × its parent's values × its own. The last of each is for gaps."""
    links: tuple[tuple[int, int], ...]
    strengths: tuple[float, ...]

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("levels", widest=300, bins=settings["bins"], most_levels=32)

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return {"bins": 3} if traits.kind == "image" else {}

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y) ∏ P(f_i | y, parent_i)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        sizes = np.array([len(examples.schema.levels[j]) for j in range(len(examples.schema))], int)
        codes, classes = _codes(examples.x, sizes), len(examples.classes)
        information = (
            conditional_information(examples.x, examples.y, np.maximum(sizes, 1))
            if len(sizes)
            else np.zeros((0, 0))
        )
        links = spanning_tree(np.round(information, 12))
        parents, counts = {child: parent for parent, child in links}, []
        for j, size in enumerate(sizes):
            parent_size, parent_codes = (sizes[parents[j]], codes[parents[j]]) if j in parents else (0, 0)
            shape = (classes, parent_size + 1, size + 1)
            cells = (examples.y.astype(np.intp) * shape[1] + parent_codes) * shape[2] + codes[j]
            counts.append(np.bincount(cells, minlength=int(np.prod(shape))).reshape(shape))
        strengths = tuple(float(information[link]) for link in links)
        class_counts = np.bincount(examples.y, minlength=classes)
        return cls(class_counts, tuple(counts), tuple(links), strengths, settings=own_settings(cls, settings))

    def plan(self, examples: Examples) -> Plan:
        return Plan(len(self.links) + 1 if len(examples) else 0, "step", scoring_cost=3)

    def learn(self, examples: Examples, until: int) -> Self:
        return self.rewound(until)

    def rewound(self, step: int) -> Self:
        model = replace(self, step=step)
        if step and self.step:  # a link only changes which row of a table is read
            vars(model).update(tables=self.tables, _lookup=self._lookup)
        return model

    def upcoming(self, examples: Examples) -> Array:
        return np.zeros(0, int)

    @cached_property
    def parents(self) -> dict[int, int]:
        """The links made so far, by child."""
        return {child: parent for parent, child in self.links[: max(self.step - 1, 0)]}

    @cached_property
    def prior(self) -> Array:
        return shares(
            self.class_counts * (self.step > 0), self.number("k") if self.settings["smooth-prior"] else 0
        )

    @cached_property
    def tables(self) -> tuple[Array, ...]:
        """Shaped like `counts`. With no parent, or a gap in it, the last row holds the plain P(f | y)."""
        tables = []
        for counts in self.counts:
            known = counts[:, :, :-1] * (self.step > 0)
            table = np.ones(counts.shape)
            table[:, :-1, :-1] = shares(known[:, :-1], self.number("k"))
            table[:, -1, :-1] = shares(known.sum(axis=1), self.number("k"))
            tables.append(table)
        return tuple(tables)

    @cached_property
    def _lookup(self) -> tuple[Array, Array]:
        """The logs of all tables, end to end as cells × classes, and each table's rows and columns."""
        classes = len(self.class_counts)
        flat = np.hstack([np.ones((classes, 0)), *(table.reshape(classes, -1) for table in self.tables)])
        shapes = np.array([table.shape[1:] for table in self.tables], np.int32).reshape(-1, 2)
        return log(flat).T.copy(), shapes.T[:, :, None]

    def _terms(self, x: Array) -> Array:
        """Features × items × classes: log P(f | y, parent), and 0 for a gap."""
        logs, (rows, columns) = self._lookup
        codes, starts = _codes(x, columns[:, 0] - 1), np.cumsum(rows * columns, axis=0) - rows * columns
        row = np.repeat(rows - 1, len(x), axis=1)
        row[list(self.parents)] = codes[list(self.parents.values())]
        return np.asarray(logs.take(starts + row * columns + codes, axis=0))

    def predict(self, x: Matrix) -> Verdicts:
        blocks = np.array_split(x, 1 + x.size * len(self.prior) // 300_000)
        return posterior(log(self.prior) + np.vstack([self._terms(block).sum(axis=0) for block in blocks]))

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        used = np.flatnonzero(~np.isnan(x[0]))
        logs = self._terms(x)[used, 0]
        names, values = described(used, x[0], schema)
        value_of = dict(zip(used.tolist(), values, strict=True))
        names = tuple(
            f"{name} | {schema.names[parent]} = {value_of[parent]}"
            if (parent := self.parents.get(j, -1)) in value_of
            else name
            for j, name in zip(used.tolist(), names, strict=True)
        )
        notes = tuple(gap_notes(x[0], schema))
        return Terms(
            "prior", log(self.prior), names, logs, used, values,
            "probability", np.exp(logs), self.prior, notes=notes,
        )  # fmt: skip

    def narrate(self, examples: Examples, after: Self) -> Step:
        if not self.step:
            opening = f"Counts all {counted(len(examples), examples.noun)}."
            return Step(
                ((opening,), ("With no links yet, this is Naive Bayes.",)),
                "P(f | y) = (count + k) / (N + k |X|)",
            )
        parent, child = (examples.schema.names[j] for j in self.links[self.step - 1])
        return Step(
            (
                (f"Link {self.step} of {len(self.links)}: “{child}” now depends on “{parent}”.",),
                ("It is the strongest link that keeps a tree.",),
            ),
            "I(f_i ; f_j | y)",
            (f"= {number(self.strengths[self.step - 1])} nats",),
        )


def _codes(x: Array, sizes: Array) -> Array:
    """Features × items, with a gap as one past the last value."""
    return np.ascontiguousarray(np.where(np.isnan(x), sizes.astype(np.float32), x).T, np.int32)
