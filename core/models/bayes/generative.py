"""What Naive Bayes and the Bayesian network share: a prior, tables of P(f | y), and Bayes' rule."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from core.base.formatting import counted, superscript
from core.base.frozen import Array, Matrix
from core.base.settings import Setting, Value
from core.base.worksheet import Section, short
from core.features.group import FeatureType, Schema
from core.models.bayes.likelihoods import choose
from core.models.bayes.tables import Block, Event, Tables, stacked
from core.models.bayes.working import NOTATIONS, joint_lines
from core.models.displays import CLASS_NODE, Display, Graph, Profile, profile_display
from core.models.examples import Examples
from core.models.explanation import Explanation
from core.models.model import Context, Model
from core.models.problems import Line
from core.models.scores import ScoreKind

K = Setting(
    "k", "Smoothing k", 1.0, "Laplace smoothing: pretends to have seen every value k more times.", 0, 1e9,
    stops=(0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 1000),
)  # fmt: skip
SMOOTH_PRIOR = Setting("smooth-prior", "Smooth the prior too", False, "Adds k to each class’s count as well.")
BINS = Setting(
    "bins", "Bins", 5, "How many bins of equal frequency a number with many values is cut into.", 2, 32,
    stops=(2, 3, 4, 5, 6, 8, 10, 16),
)  # fmt: skip

LAPLACE = {
    "categorical": "Categorical: P(value | class) = (count + k) / (N + k × values)",
    "bernoulli": "Bernoulli: P(on | class) = (count + k) / (N + 2k), and a feature that is off counts too",
    "multinomial": "Multinomial: P(word | class) = (count + k) / (N + k × words), once for each occurrence",
}


class Generative(Model):
    score_kind = ScoreKind.LOG_JOINT
    notations = NOTATIONS

    @cached_property
    @abstractmethod
    def prior(self) -> Array: ...

    @abstractmethod
    def blocks(self, schema: Schema) -> list[Block]:
        """The prior's row and every table of probabilities, with the counts behind them."""

    @abstractmethod
    def conventions(self) -> list[str]:
        """What a student must know to get the same numbers."""

    @abstractmethod
    def free_entries(self, schema: Schema) -> int:
        """How many of one class's parameters are free, given that a distribution sums to 1."""

    @abstractmethod
    def draw(self, labels: Array, features: int, random: np.random.Generator) -> Array:
        """One item of each label."""

    @abstractmethod
    def profile(self, features: int) -> Profile: ...

    @abstractmethod
    def graph(self, context: Context) -> Graph: ...

    @property
    def prior_k(self) -> float:
        return self.number("k") if self.settings["smooth-prior"] else 0.0

    @property
    def smoothing_note(self) -> str:
        k = self.number("k")
        return f"k = {short(k)}" + ("" if k else ", the maximum-likelihood estimate")

    @property
    def prior_note(self) -> str:
        return f"The prior is {'smoothed too' if self.settings['smooth-prior'] else 'not smoothed'}."

    def prior_block(self, counts: Array, by_hand: bool = False) -> Block:
        figures = self.prior[:, None], counts[:, None], counts.sum(), len(counts)
        return Block([Event(CLASS_NODE, "prior")], *figures, self.prior_k, by_hand)

    def all_tables(self, context: Context) -> Tables:
        examples = context.examples
        return stacked(self.blocks(examples.schema), examples.classes, " ".join(self.conventions()))

    def table_of(self, context: Context) -> Callable[[int], Section]:
        """Looks up the table of one node of the graph."""
        tables, names = self.all_tables(context), context.examples.schema.names
        return lambda j: tables.of_feature(j, "P(class)" if j == CLASS_NODE else f"P({names[j]} | class)")

    def lines_to_scores(self, context: Context, x: Matrix, explanation: Explanation) -> list[Line]:
        return joint_lines(explanation, self.all_tables(context))

    def other_conventions(self, examples: Examples) -> dict[str, dict[str, Value]]:
        return {
            "with no smoothing": {"k": 0.0},
            "with Laplace smoothing, k = 1": {"k": 1.0, "smooth-prior": False},
            "where the prior is not smoothed": {"smooth-prior": False},
            "where the prior is smoothed too": {"smooth-prior": True},
            "with k = 1 for the prior too": {"k": 1.0, "smooth-prior": True},
        }

    def sample(
        self, features: int, label: int | None, count: int, random: np.random.Generator
    ) -> tuple[Array, Array]:
        labels = choose(np.tile(self.prior, (count, 1)), random) if label is None else np.full(count, label)
        return labels, self.draw(labels, features, random)

    def summary(self, schema: Schema, classes: int) -> str:
        """In the full joint table, a count or a number is given only two values."""
        values = [max(len(levels), 1) for levels in schema.levels.values()]
        joint = classes * math.prod(values) * 2 ** (len(schema) - len(values)) - 1
        written = f"{joint:,}" if joint < 10**12 else f"about 10{superscript(round(math.log10(joint)))}"
        unbounded = ((schema.types == FeatureType.COUNT) | (schema.types == FeatureType.REAL)).any()
        caveat = ", even at two values per number" if unbounded else ""
        own = counted(classes - 1 + classes * self.free_entries(schema), "free parameter")
        return f"{own}. The full joint table would need {written}{caveat}."

    def displays(self, context: Context) -> list[Display[Any]]:
        counts = "The prior and every probability, with the counts behind each."
        arrows = "What depends on what: an arrow means that a table is conditioned on its source."
        return [
            profile_display(partial(self.profile, len(context.examples.schema))),
            Display("Tables", counts, Tables, partial(self.all_tables, context)),
            Display("Network", arrows, Graph, partial(self.graph, context)),
        ]


def described(
    features: Array, row: Array, schema: Schema
) -> tuple[tuple[str, ...], tuple[float | str | None, ...]]:
    """The names and the values of these features in one row."""
    pairs = list(zip(features.tolist(), row[features].tolist(), strict=True))
    values = (schema.levels[j][int(value)] if j in schema.levels else value for j, value in pairs)
    return tuple(schema.names[j] for j, _ in pairs), tuple(values)


def gap_notes(row: Array, schema: Schema) -> list[str]:
    names = [schema.names[j] for j in np.flatnonzero(np.isnan(row))]
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
    return [f"Left out, being missing or never seen in training: {listed}."] if names else []
