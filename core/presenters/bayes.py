"""How Naive Bayes and the Bayesian network are shown: as tables of probabilities, and as a graph."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, dense
from core.base.markup import superscript
from core.base.settings import Setting, Settings, Value
from core.base.worksheet import Section
from core.features.group import FeatureType
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.discrete import Bernoulli, Multinomial
from core.models.bayes.gaussian import Gaussian
from core.models.bayes.generative import BayesModel
from core.models.bayes.likelihoods import mean_level
from core.models.bayes.naive_bayes import FLOOR, VARIANCE, NaiveBayes
from core.models.explanation import Explanation
from core.models.scores import difference, log
from core.presenters.bayes_rule import NOTATIONS, bayes_rule, exact_factors, joint_lines
from core.presenters.displays import (
    CLASS_NODE,
    Display,
    Gaussians,
    Geometry,
    Graph,
    Profile,
    Weights,
    profile_display,
    weights_display,
)
from core.presenters.presenter import Presenter
from core.presenters.probability_tables import Block, Event, Tables, likelihood_block, linked_block, stacked
from core.presenters.problems import WorkedLine

B = TypeVar("B", bound=BayesModel)
_MOST_NODES = 40
_AS_WEIGHTS = (
    "Naive Bayes is a linear model here: the log joint is w · f(x). A count’s weight is "
    "log P(word | class), and the bias is log P(class). An on/off feature’s is log P(on) − log P(off), "
    "and its log P(off) joins the bias."
)


class BayesPresenter(Presenter[B], ABC):
    """What the presenters of the two generative models share."""

    notations = NOTATIONS

    @abstractmethod
    def blocks(self) -> list[Block]:
        """The prior's row and every table of probabilities, with the counts behind them."""

    @abstractmethod
    def free_entries(self) -> int:
        """The number of free parameters in one class's tables, given that each distribution sums to 1."""

    @abstractmethod
    def profile(self) -> Profile: ...

    @abstractmethod
    def graph(self) -> Graph: ...

    def prior_block(self, counts: Array, by_hand: bool = False) -> Block:
        figures = self.model.prior[:, None], counts[:, None], counts.sum(), len(counts)
        return Block([Event(CLASS_NODE, "prior")], *figures, self.model.prior_k, by_hand)

    def tables(self) -> Tables:
        return stacked(self.blocks(), self.examples.classes, " ".join(self.model.conventions()))

    def table_lookup(self) -> Callable[[int], Section]:
        """A function that gives one feature's table of probabilities, or the prior for CLASS_NODE."""
        tables, names = self.tables(), self.examples.schema.names
        return lambda j: tables.of_feature(j, "P(class)" if j == CLASS_NODE else f"P({names[j]} | class)")

    def summary(self) -> str:
        schema, classes = self.examples.schema, len(self.examples.classes)
        values = [max(len(levels), 1) for levels in schema.levels.values()]
        joint = classes * math.prod(values) * 2 ** (len(schema) - len(values)) - 1
        written = f"{joint:,}" if joint < 10**12 else f"about 10{superscript(round(math.log10(joint)))}"
        unbounded = ((schema.types == FeatureType.COUNT) | (schema.types == FeatureType.REAL)).any()
        caveat = " or more" if unbounded else ""
        size = counted(classes - 1 + classes * self.free_entries(), "free parameter")
        return f"{size}. The full joint table would need {written}{caveat}."

    def displays(self) -> list[Display[Any]]:
        counts = "The prior and every probability, with the counts behind each."
        arrows = "What depends on what: an arrow means that a table is conditioned on its source."
        return [
            profile_display(self.profile),
            Display("Tables", counts, Tables, self.tables),
            Display("Network", arrows, Graph, self.graph),
        ]

    def lines_to_scores(self, x: Matrix, explanation: Explanation) -> list[WorkedLine]:
        return joint_lines(explanation, self.tables())

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        return {
            "with no smoothing": {"k": 0.0},
            "with Laplace smoothing, k = 1": {"k": 1.0, "smooth-prior": False},
            "where the prior is not smoothed": {"smooth-prior": False},
            "where the prior is smoothed too": {"smooth-prior": True},
            "with k = 1 for the prior too": {"k": 1.0, "smooth-prior": True},
        }


class NaiveBayesPresenter(BayesPresenter[NaiveBayes]):
    number_note = (
        "To count a number’s values instead of fitting a bell curve, choose Column ▸ Holds categories."
    )

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) ∝ P(y) ∏ P(f_i | y)"

    @classmethod
    def shows_setting(cls, setting: Setting, settings: Settings, real_numbers: bool) -> bool:
        return real_numbers or settings["likelihood"] != "auto" or setting not in (FLOOR, VARIANCE)

    def blocks(self) -> list[Block]:
        model, schema = self.model, self.examples.schema
        prior = self.prior_block(model.class_counts, model.hand_set_prior is not None)
        return [prior, *(likelihood_block(p, schema) for p in model.likelihoods if p is not model.gaussian)]

    def free_entries(self) -> int:
        return sum(likelihood.free_entries for likelihood in self.model.likelihoods)

    def profile(self) -> Profile:
        """The class means or the probabilities, whichever cover more features: the two cannot be mixed."""
        model = self.model
        measured = len(model.gaussian.features) if model.gaussian else 0
        by_means = measured > sum(len(p.features) for p in model.likelihoods) / 2
        values = np.zeros((len(model.prior), len(self.examples.schema)))
        for likelihood in model.likelihoods:
            if isinstance(likelihood, Gaussian) == by_means:
                values[:, likelihood.features] = likelihood.profile
        return Profile("mean" if by_means else "probability", values)

    def graph(self) -> Graph:
        examples, gaussian, table = self.examples, self.model.gaussian, self.table_lookup()
        count, note = len(examples.schema), "Given the class, the features are independent."
        shown = list(range(count))
        if count > _MOST_NODES:
            shown = np.argsort(-np.ptp(self.profile().values, axis=0), kind="stable")[:_MOST_NODES].tolist()
            note += f" These are the {len(shown)} of {count:,} that differ most between the classes."

        def table_or_moments(feature: int) -> Section:
            if not gaussian or feature not in gaussian.features:
                return table(feature)
            position = gaussian.features.tolist().index(feature)
            figures = {"mean": gaussian.means[:, position], "variance": gaussian.variances[:, position]}
            rows = [[name, *(number(value, 4) for value in values)] for name, values in figures.items()]
            return Section(f"p({examples.schema.names[feature]} | class)", ("value", *examples.classes), rows)

        return Graph(shown, {}, table_or_moments, note)

    def displays(self) -> list[Display[Any]]:
        displays = super().displays()
        if gaussians := self.geometry().gaussians:
            tip = "Each number’s bell curve in each class, over the examples counted so far."
            displays.insert(1, Display("Bell curves", tip, Gaussians, lambda: gaussians))
        if self._is_linear():
            displays.append(weights_display(self._as_weights))
        return displays

    def _is_linear(self) -> bool:
        # A feature that is always on would have an infinite weight and an infinite bias, which do not add up.
        return bool(self.model.likelihoods) and all(
            isinstance(p, Multinomial) or (isinstance(p, Bernoulli) and (p.table < 1).all())
            for p in self.model.likelihoods
        )

    def _as_weights(self) -> Weights:
        """The model rewritten as a linear one: the bias and weights whose dot product is each log joint."""
        examples, classes = self.examples, self.examples.classes
        weights = np.zeros((len(examples.schema) + 1, len(classes)))
        weights[0] = log(self.model.prior)
        for p in self.model.likelihoods:
            weights[1 + p.features] = log(p.table).T
            if isinstance(p, Bernoulli):
                weights[1 + p.features] -= log(1 - p.table).T
                weights[0] += log(1 - p.table).sum(axis=1)
        headers = [f"w of {name}" for name in classes]
        sides: list[tuple[int | None, int]] = [(None, y) for y in range(len(classes))]
        if len(classes) == 2:
            yes, no = examples.positive, 1 - examples.positive
            headers.append(f"{classes[yes]} − {classes[no]}")
            sides.append((no, yes))
            weights = np.column_stack([weights, difference(weights[:, yes], weights[:, no])])
        return Weights(("bias", *examples.schema.names), headers, weights, sides, _AS_WEIGHTS)

    def geometry(self) -> Geometry:
        if not (gaussian := self.model.gaussian):
            return Geometry()
        note = f"{gaussian.convention} A constant feature is left out."
        moments, seen = (gaussian.means, gaussian.variances), self.examples.order()[: self.model.step]
        return Geometry(gaussians=Gaussians(gaussian.features, *moments, self.model.prior, seen, note))

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        kinds = {j: p.name for p in self.model.likelihoods for j in p.features.tolist()}
        item = self.examples.schema, dense(x)[0], explanation.terms
        exact = partial(exact_factors, lambda: [self.tables()], kinds, {}, *item)
        repeated = {j for j, kind in kinds.items() if kind == Multinomial.name}
        return bayes_rule(explanation, notation, self.model.conventions(), exact, repeated)

    def automatic_settings(self) -> dict[str, str]:
        return {"likelihood": " and ".join(each.name for each in self.model.likelihoods)}

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        return super().other_conventions() | {
            "where a variance is divided by n − 1": {"variance": "sample"},
            "where a variance is divided by n": {"variance": "population"},
        }


class BayesNetPresenter(BayesPresenter[BayesNet]):
    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y) ∏ P(f_i | y, parent_i)"

    def blocks(self) -> list[Block]:
        model, schema = self.model, self.examples.schema
        begun, k = model.step > 0, model.number("k")
        linked = (
            linked_block(counts[:, :, :-1] * begun, table[:, :, :-1], j, model.parents.get(j), schema, k)
            for j, (counts, table) in enumerate(zip(model.counts, model.tables, strict=True))
        )
        return [self.prior_block(model.class_counts * begun), *linked]

    def free_entries(self) -> int:
        levels = self.examples.schema.levels
        rows = {child: len(levels[parent]) for child, parent in self.model.parents.items()}
        return sum(max(len(values) - 1, 0) * rows.get(j, 1) for j, values in levels.items())

    def profile(self) -> Profile:
        means = [mean_level(table[:, -1, :-1]) for table in self.model.tables]
        return Profile("probability", np.array(means).T.reshape(len(self.model.prior), len(means)))

    def graph(self) -> Graph:
        # Each subtree stands together, so that arcs stay short and nodes stay put as links are added.
        order, parents = [0][: len(self.model.counts)], self.model.parents
        for parent, child in self.model.links:
            order.insert(order.index(parent) + 1, child)
        note = f"A feature depends on the class and at most one other: {counted(len(parents), 'link')}."
        return Graph(order, parents, self.table_lookup(), note)

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        def tables() -> list[Tables]:
            # With its parent unobserved, a feature uses the table that it had before any link.
            unlinked = self.model.rewound(min(self.model.step, 1))
            before = BayesNetPresenter(unlinked, self.examples, self.standardised, self.untrained)
            return [self.tables(), before.tables()]

        item = self.examples.schema, dense(x)[0], explanation.terms
        exact = partial(exact_factors, tables, {}, self.model.parents, *item)
        return bayes_rule(explanation, notation, self.model.conventions(), exact, ())
