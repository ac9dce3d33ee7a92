"""Tree-augmented Naive Bayes: each feature depends on the class, and on at most one other feature."""

from functools import cached_property
from typing import Self

import numpy as np

from core.base.formatting import counted, quoted
from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.base.settings import Settings
from core.base.worksheet import Section
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.bayes.generative import (
    BINS,
    LAPLACE,
    SMOOTH_PRIOR,
    BayesModel,
    K,
    missing_notes,
    names_and_values,
)
from core.models.bayes.likelihoods import draw_outcomes
from core.models.examples import Examples
from core.models.expression import Quantity, call, opaque
from core.models.model import Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, log, shares, x_log_x
from core.models.spec import Shortlist, Spec
from core.models.step import APPENDED, Step, Update
from core.models.terms import LikelihoodStyle, Terms


def information_terms(joint: Array) -> tuple[Array, Array]:
    """The two factors in each term of the conditional mutual information, from counts as classes × a × b.

    I(a; b | y) = Σ P(y, a, b) log [P(a, b | y) / (P(a | y) P(b | y))]. The ratio in an empty cell is 1.
    """
    p = joint / max(joint.sum(), 1e-300)
    p_ya, p_yb = p.sum(axis=2, keepdims=True), p.sum(axis=1, keepdims=True)
    ratio = np.divide(p * p_ya.sum(axis=1, keepdims=True), p_ya * p_yb, out=np.ones(p.shape), where=p > 0)
    return p.ravel(), ratio.ravel()


def conditional_information(codes: Array, y: Array, sizes: Array, weights: Array | None = None) -> Array:
    """The mutual information of all pairs of features, each over the rows where both are present."""
    starts = np.cumsum(sizes) - sizes
    owner = np.repeat(np.arange(len(sizes)), sizes)
    level = np.arange(len(owner)) - starts[owner]

    total, rows = np.zeros((2, len(sizes), len(sizes)))
    for label in np.unique(y):
        report("Linking features")
        members, joint = np.flatnonzero(y == label), np.zeros((len(owner), len(owner)))
        for block in np.array_split(members, 1 + len(members) // 4096):
            one_hot = (codes[block][:, owner] == level).astype(np.float32)
            joint += one_hot.T @ (one_hot if weights is None else one_hot * weights[block, None])
        margins = np.add.reduceat(joint, starts, axis=0)
        totals = np.add.reduceat(margins, starts, axis=1)
        single = np.add.reduceat(x_log_x(margins), starts, axis=1)
        paired = np.add.reduceat(np.add.reduceat(x_log_x(joint), starts, axis=0), starts, axis=1)
        total += paired - single - single.T + x_log_x(totals)
        rows += totals
    return np.asarray(np.maximum(total, 0) / np.where(rows > 0, rows, 1))


def spanning_tree(weights: Array) -> list[tuple[int, int]]:
    """Prim's maximum spanning tree from feature 0, as (parent, child) pairs in the order chosen."""
    outside = np.arange(len(weights)) > 0
    parent, links = np.zeros(len(weights), int), []
    while outside.any():
        best = weights[parent, np.arange(len(weights))]
        child = int(np.where(outside, best, -np.inf).argmax())
        links.append((int(parent[child]), child))
        outside[child] = False
        parent[outside & (weights[child] > best)] = child
    return links


class BayesNet(BayesModel, tag="bayes-net"):
    """Tree-augmented Naive Bayes. Step 1 counts, and each later step adds one link between features.

    Friedman, Geiger and Goldszmidt (1997), “Bayesian network classifiers”.
    """

    spec = Spec(
        name="bayes-net",
        title="Bayesian network",
        help="Naive Bayes in which each feature may also depend on one other feature.",
        score_kind=ScoreKind.LOG_JOINT,
        settings=(K, SMOOTH_PRIOR, BINS),
        suggest=lambda traits: {"bins": 3} if traits.kind == "image" else {},
        shortlist=lambda kind, rows: Shortlist(rank=4) if kind == "table" else Shortlist(),
    )

    class_counts: Array
    counts: tuple[Array, ...]
    """For each feature, counts as classes × parent's values × own values. The last value means missing."""
    links: tuple[tuple[int, int], ...]
    strengths: tuple[float, ...]
    """The conditional mutual information of each link."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("levels", widest=300, bins=settings["bins"], most_levels=32)

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        sizes = np.array([len(examples.schema.levels[j]) for j in range(len(examples.schema))], int)
        codes, classes = _codes(examples.x, sizes), len(examples.classes)
        pairs = (
            conditional_information(examples.x, examples.y, np.maximum(sizes, 1), examples.weights)
            if len(sizes)
            else np.zeros((0, 0))
        )
        links = spanning_tree(np.round(pairs, 12))
        parents, counts = {child: parent for parent, child in links}, []
        for j, size in enumerate(sizes):
            parent_size, parent_codes = (sizes[parents[j]], codes[parents[j]]) if j in parents else (0, 0)
            shape = (classes, parent_size + 1, size + 1)
            cells = (examples.y.astype(np.intp) * shape[1] + parent_codes) * shape[2] + codes[j]
            counts.append(np.bincount(cells, examples.weights, int(np.prod(shape))).reshape(shape))
        strengths = tuple(float(pairs[link]) for link in links)
        class_counts = np.bincount(examples.y, examples.weights, classes)
        return cls(
            class_counts, tuple(counts), tuple(links), strengths, **cls.base_fields(examples, settings)
        )

    def plan(self, examples: Examples) -> Plan:
        return Plan(len(self.links) + 1 if len(examples) else 0, "step", scoring_cost=3)

    def learn(self, examples: Examples, until: int) -> Self:
        return self.rewound(until)

    def rewound(self, step: int) -> Self:
        model = replace(self, step=step)
        if step and self.step:  # a link only changes which row of a table is read
            vars(model).update(tables=self.tables, _lookup=self._lookup)
        return model

    @cached_property
    def parents(self) -> dict[int, int]:
        """The parent of each feature that has been linked by the present step."""
        return {child: parent for parent, child in self.links[: max(self.step - 1, 0)]}

    @cached_property
    def prior(self) -> Array:
        return shares(self.class_counts * (self.step > 0), self.prior_k)

    @cached_property
    def tables(self) -> tuple[Array, ...]:
        """Each feature's probabilities, shaped like `counts`. The row for a missing parent holds P(f | y)."""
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
        """The logs of all tables in one array of cells × classes, and each table's rows and columns."""
        classes = len(self.class_counts)
        flat = np.hstack([np.ones((classes, 0)), *(table.reshape(classes, -1) for table in self.tables)])
        shapes = np.array([table.shape[1:] for table in self.tables], np.int32).reshape(-1, 2)
        return log(flat).T.copy(), shapes.T[:, :, None]

    def _terms(self, x: Array) -> Array:
        """log P(f | y, parent) as features × items × classes, with 0 for a missing value."""
        logs, (rows, columns) = self._lookup
        codes, starts = _codes(x, columns[:, 0] - 1), np.cumsum(rows * columns, axis=0) - rows * columns
        row = np.repeat(rows - 1, len(x), axis=1)
        row[list(self.parents)] = codes[list(self.parents.values())]
        return np.asarray(logs.take(starts + row * columns + codes, axis=0))

    def predict(self, x: Matrix) -> Verdicts:
        blocks = np.array_split(x, 1 + x.size * len(self.prior) // 300_000)
        return self.verdicts(
            log(self.prior) + np.vstack([self._terms(block).sum(axis=0) for block in blocks])
        )

    def portable(self) -> Portable:
        logs = (log(table[:, :, :-1]).transpose(1, 2, 0) for table in self.tables)
        tables = {j: logged if j in self.parents else logged[-1] for j, logged in enumerate(logs)}
        return Portable(log(self.prior), tables=tables, parents=self.parents)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        used = np.flatnonzero(~np.isnan(x[0]))
        logs = self._terms(x)[used, 0]
        names, values = names_and_values(used, x[0], schema)
        value_of = dict(zip(used.tolist(), values, strict=True))
        names = tuple(
            f"{name} | {schema.names[parent]} = {value_of[parent]}"
            if (parent := self.parents.get(j, -1)) in value_of
            else name
            for j, name in zip(used.tolist(), names, strict=True)
        )
        return Terms(
            style=LikelihoodStyle(),
            base_name="prior",
            base=log(self.prior),
            base_factors=self.prior,
            names=names,
            values=values,
            scores=logs,
            features=used,
            factors=np.exp(logs),
            notes=tuple(missing_notes(x[0], schema)),
        )

    def parameters(self) -> dict[str, Array]:
        """The class counts, which stand for all the counts of step 1, and the links' strengths so far."""
        strengths = np.array(self.strengths[: max(self.step - 1, 0)])
        return {"classes": self.class_counts * float(self.step > 0), "links": strengths}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        if not self.step:
            classes, names = len(self.class_counts), examples.classes.__getitem__
            count = Quantity("n", np.zeros(classes), "class’s count", entry_name=names)
            counting = opaque("count", lambda: np.bincount(examples.y, examples.weights, classes))
            rule = Quantity("n", self.class_counts, "count") / Quantity("N", examples.total_weight, "total")
            prior = Quantity("P", shares(self.class_counts), "class’s share", rule, entry_name=names)
            opening = f"It counts all {counted(len(examples), examples.noun)}, by class and by value."
            return Step(
                sentences=((opening,), ("With no links yet, this is Naive Bayes.",)),
                updates=(Update("classes", ..., count, counting, self.class_counts),),
                shown=(prior,),
                tables=lambda: [Section("From counts to probabilities", notes=self.conventions())],
            )
        link = self.links[self.step - 1]
        parent, child = (quoted(examples.schema.names[j]) for j in link)
        joint = self.counts[link[1]][:, :-1, :-1]
        p, ratio = information_terms(joint)

        def cell_name(cell: int) -> str:
            label, *values = np.unravel_index(cell, joint.shape)
            levels = (examples.schema.levels[j][value] for j, value in zip(link, values, strict=True))
            return f"{examples.classes[label]}: {'; '.join(levels)}"

        share = Quantity("P", p, "share", meaning="of the examples with this class and these two values")
        lift = Quantity("r", ratio, "ratio", meaning="of that share to what independence would give")
        rule, value = share @ call("ln", np.log, lift), self.strengths[self.step - 1]
        strength = Quantity("I", value, "mutual information", rule, entry_name=cell_name)
        return Step(
            sentences=(
                (f"Link {self.step} of {len(self.links)}: {child} now depends on {parent}.",),
                ("Of the links that keep a tree, these two features tell most about each other.",),
            ),
            working=(strength,),
            updates=(Update("links", APPENDED, Quantity("s", 0.0, "link’s strength"), strength, value),),
            shown=(strength,),
        )

    def conventions(self) -> list[str]:
        within = "within each value of the feature’s parent"
        return [f"{LAPLACE['categorical']}, {within}; {self.smoothing_note}.", self.prior_note]

    def reveals(self, noun: str) -> list[str]:
        return [
            "How often each value, and each pair of linked values, occurs in each class. "
            f"A count of one describes a single {noun}."
        ]

    def draw(self, labels: Array, features: int, random: np.random.Generator) -> Array:
        # Links were chosen from the root outwards, so their order puts every parent before its child.
        x, parents = np.full((len(labels), features), np.nan), self.parents
        for j in (*(root for root in range(features) if root not in parents), *parents):
            condition = np.nan_to_num(x[:, parents[j]], nan=-1).astype(int) if j in parents else -1
            x[:, j] = draw_outcomes(self.tables[j][labels, condition, :-1], random)
        return x


def _codes(x: Array, sizes: Array) -> Array:
    """Category codes as features × items, with a missing value coded one past the last category."""
    return np.ascontiguousarray(np.where(np.isnan(x), sizes.astype(np.float32), x).T, np.int32)
