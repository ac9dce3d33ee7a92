"""AdaBoost: each round adds the stump of least weighted error, and gives its mistakes more weight."""

import math
from functools import cached_property
from typing import Self

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.base.settings import Setting, Settings
from core.features.conversions import InputForm
from core.models.examples import Examples
from core.models.model import Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts
from core.models.spec import Spec
from core.models.step import Step
from core.models.tree_nodes import WIDEST, Nodes
from core.models.trees.adaboost_step import LEAST_ERROR, Round, describe_round
from core.models.trees.ensemble import Ensemble
from core.models.trees.splits import TIE
from core.models.trees.stumps import ranked_stumps


def vote(error: float, classes: int) -> float:
    """A stump's vote α = ½ ln((1 − ε) / ε). With K > 2 classes, SAMME's is ln((1 − ε) / ε) + ln(K − 1)."""
    log_odds = math.log((1 - error) / max(error, LEAST_ERROR))
    return log_odds / 2 if classes == 2 else log_odds + math.log(classes - 1)


def reweighted(weights: Array, is_wrong: Array, alpha: float, classes: int) -> Array:
    """Multiply each weight by exp(−α y h(x)), and scale all to sum to 1. SAMME raises only the wrong ones."""
    weights = weights * np.exp(np.where(is_wrong, alpha, -alpha if classes == 2 else 0))
    return np.asarray(weights / weights.sum())


ROUNDS = Setting(
    "trees", "Rounds", 50, "A round adds one stump: a tree that asks a single question.",
    1, 5000, stops=(1, 2, 3, 5, 10, 20, 50, 100, 200, 300, 500),
)  # fmt: skip


class AdaBoost(Ensemble, tag="adaboost"):
    """A weighted vote of stumps. A leaf holds ±α for the positive class of two, or else α for its own class.

    Freund and Schapire (1997), “A decision-theoretic generalization of on-line learning and an application
    to boosting”. SAMME: Zhu, Zou, Rosset and Hastie (2009), “Multi-class AdaBoost”.
    """

    spec = Spec(
        name="adaboost",
        title="AdaBoost",
        help="Lets one-question trees vote, each chosen with more weight on the mistakes of the last.",
        score_kind=ScoreKind.ACTIVATION,
        settings=(ROUNDS,),
    )

    errors: Array
    """Each stump's weighted error ε."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", widest=WIDEST, keeps_missing=True)

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        classes, common = len(examples.classes), cls.base_fields(examples, settings)
        return cls(np.zeros(0), base=np.zeros(classes), nodes=Nodes.none(classes, {}), **common)

    def plan(self, examples: Examples) -> Plan:
        rounds = int(self.number("trees")) if len(examples) and len(self.base) > 1 else 0
        return Plan(rounds, "round", scoring_cost=max(8 * rounds / (len(examples.schema) + 40), 1))

    def learn(self, examples: Examples, until: int) -> Self:
        model, classes = self, len(self.base)
        while model.step < until and not model.finished:
            report("Choosing stumps", model.step / self.number("trees"))
            weights = model.weights(examples)
            stump = ranked_stumps(examples, weights)[0]
            is_wrong = stump.says(examples) != examples.y
            error = float(weights[is_wrong].sum())
            # A stump at chance or without a mistake changes no weight, so either ends the run.
            alpha = vote(error, classes) if error < 1 - 1 / classes - TIE else 0.0
            model = model.with_trees([stump.as_tree(examples, alpha * self._unit_votes)])
            model = replace(model, errors=np.append(model.errors, error), finished=not (error and alpha))
            model._weight_cache[examples] = reweighted(weights, is_wrong, alpha, classes)
        return model

    @cached_property
    def _unit_votes(self) -> Array:
        """Row k is what a vote of 1 for class k adds to the scores."""
        votes = np.eye(len(self.base))
        if len(votes) == 2:
            votes[1 - self.positive] = -votes[self.positive] + 0.0
        return votes

    @cached_property
    def alphas(self) -> Array:
        last_leaves = np.append(self.nodes.roots, len(self.nodes))[1:] - 1
        return np.asarray(np.abs(self.nodes.value[last_leaves]).max(axis=1, initial=0))

    def round(self, index: int) -> Round:
        tree = self.tree(index)
        labels = self.verdicts(tree.value).labels
        return Round(index + 1, tree, labels, float(self.errors[index]), float(self.alphas[index]))

    @cached_property
    def _weight_cache(self) -> dict[Examples, Array]:
        return {}

    def weights(self, examples: Examples) -> Array:
        """The examples' weights D for the next round. They are not saved, but follow from the stumps."""
        if examples not in self._weight_cache:
            weights = np.ones(len(examples)) if examples.weights is None else examples.weights
            weights = weights / weights.sum()
            for earlier in map(self.round, range(self.step)):
                is_wrong = earlier.says(examples.x) != examples.y
                weights = reweighted(weights, is_wrong, earlier.alpha, len(self.base))
            self._weight_cache[examples] = weights
        return self._weight_cache[examples]

    def rewound(self, step: int) -> Self:
        finished = self.finished and step == self.step
        return replace(super().rewound(step), errors=self.errors[:step], finished=finished)

    def predict(self, x: Matrix) -> Verdicts:
        sums = [self.nodes.value[leaves].sum(axis=0) for leaves in self.nodes.leaves(x)]
        return self.verdicts(np.vstack(sums))

    def portable(self) -> Portable:
        return Portable(self.base, trees=self.nodes)

    def contributions(self, nodes: Array, trees: Array) -> Array:
        return np.asarray(self.nodes.value[nodes])

    def parameters(self) -> dict[str, Array]:
        return {"alphas": self.alphas}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        return describe_round(
            examples, after.round(self.step), self.weights(examples), after.weights(examples)
        )

    def reveals(self, noun: str) -> list[str]:
        return [
            f"Each stump’s test and vote. Later stumps close in on the hardest {noun}s, so two thresholds "
            f"can bracket one {noun}’s value. The weights of the {noun}s are not kept."
        ]

    def is_sound(self, features: int, classes: int) -> bool:
        return self.errors.shape == (self.step,) and self.trees_are_sound(features, classes, classes)
