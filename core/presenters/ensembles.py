"""How a forest and boosting are shown: tree by tree, and for boosting by its residuals and column curves."""

from functools import partial
from typing import Any, TypeVar

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array
from core.base.settings import Settings
from core.base.worksheet import Section, chance, fixed
from core.features.moments import LARGEST
from core.models.examples import Examples
from core.models.scores import Verdicts
from core.models.tree_nodes import Nodes
from core.models.trees.boosting import Boosting
from core.models.trees.boosting_step import largest_residuals
from core.models.trees.ensemble import Ensemble
from core.models.trees.forest import Forest
from core.presenters.displays import (
    ColumnCurve,
    ColumnCurves,
    Display,
    Geometry,
    TreeDiagram,
    TreeSet,
    Written,
    curves_display,
)
from core.presenters.presenter import DISCRIMINATIVE, Presenter
from core.presenters.trees import Contents, class_shares, diagram

E = TypeVar("E", bound=Ensemble)


class EnsemblePresenter(Presenter[E]):
    """What the presenters of models made of many trees share."""

    why_no_samples = DISCRIMINATIVE

    def summary(self) -> str:
        if not self.model.step:
            return "No trees yet."
        nodes = self.model.nodes
        trees, leaves = counted(len(nodes.roots), "tree"), np.count_nonzero(nodes.first < 0)
        return (
            f"{trees} with {leaves:,} {'leaf' if leaves == 1 else 'leaves'}, to a depth of {nodes.depth()}."
        )


class ForestPresenter(EnsemblePresenter[Forest]):
    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = mean share of y in the leaves"

    def displays(self) -> list[Display[Any]]:
        count = self.model.step
        trees = TreeSet(count, lambda index: f"Tree {index + 1:,} of {count:,}", self._diagram)
        return [Display("Trees", "Any one of the trees that vote.", TreeSet, lambda: trees)]

    def _diagram(self, index: int) -> TreeDiagram:
        tree, note = self.model.tree(index), "A node shows how many draws reach it, and their classes."
        return diagram(tree, self.examples.schema, partial(class_shares, tree, self.examples.classes), note)

    def outcome(self) -> str:
        return f"Finished: {counted(self.model.step, 'tree')} vote{'s' * (self.model.step == 1)}."


class BoostingPresenter(EnsemblePresenter[Boosting]):
    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = softmax(z_0 + Σ leaves)" if classes > 2 else "P(+ | x) = σ(z_0 + Σ leaves)"

    def displays(self) -> list[Display[Any]]:
        model, examples = self.model, self.examples
        trees = TreeSet(len(model.nodes.roots), self._title, self._diagram)
        tip = "Any one of the trees whose leaves are added up."
        displays: list[Display[Any]] = [Display("Trees", tip, TreeSet, lambda: trees)]
        if model.number("depth") == 1 and (model.nodes.first >= 0).any():
            curves = partial(column_curves, model.nodes, model.labels, model.base, examples)
            displays.insert(0, curves_display(curves))
        if len(examples):
            tip = "The residuals that the next round will fit."
            displays.append(Display("Still wrong", tip, Written, self._residual_table))
        return displays

    def _residual_table(self) -> Written:
        section = residual_table(self.examples, self.model.training_verdicts(self.examples))
        return Written(section.title, [section])

    def _title(self, index: int) -> str:
        step, place = divmod(index, len(self.model.labels))
        name = self.examples.classes[self.model.labels[place]]
        return f"Round {step + 1:,} of {self.model.step:,}, for “{name}”"

    def _diagram(self, index: int) -> TreeDiagram:
        model = self.model
        tree, label = model.tree(index), model.labels[index % len(model.labels)]
        largest = np.abs(tree.value).max() or 1

        def contents(node: int) -> Contents:
            value, bar = float(tree.value[node, 0]), np.zeros(len(model.base))
            if value > 0 or len(bar) == 2:
                bar[label if value > 0 else 1 - label] = abs(value) / largest
            return Contents("+" * (value > 0) + number(value, 4), counted(tree.size[node], "item"), bar)

        note = "A leaf shows what it adds to the score, and a bar shows which class that favours."
        return diagram(tree, self.examples.schema, contents, note)

    def geometry(self) -> Geometry:
        def residuals() -> Array:
            return 1 - self.model.training_verdicts(self.examples).chances_of(self.examples.y)

        return Geometry(residuals=residuals if len(self.examples) else None)

    def outcome(self) -> str:
        return f"Finished after {counted(self.model.step, 'round')}." if self.model.step else ""


def residual_table(examples: Examples, verdicts: Verdicts) -> Section:
    """A table of each example's residual y − p, for the positive class of two, or else for its own class."""
    y, two = examples.y, len(examples.classes) == 2
    labels = np.full(len(y), examples.positive) if two else y
    p, truth = verdicts.chances_of(labels), labels == y
    shown, notes = largest_residuals(np.abs(truth - p))
    rows = [
        (
            f"{examples.row_number(i):,}",
            examples.classes[y[i]],
            str(int(truth[i])),
            chance(p[i]),
            fixed(truth[i] - p[i]),
        )
        for i in shown.tolist()
    ]
    wrong = verdicts.labels != y
    whose = f"“{examples.classes[examples.positive]}”" if two else "the example’s own class"
    notes = [f"p is the probability of {whose}. A row in bold gets the wrong verdict.", *notes]
    title = f"Still wrong: {np.count_nonzero(wrong):,} of {counted(len(y), examples.noun)}"
    stressed = set(np.flatnonzero(wrong[shown]).tolist())
    return Section(title, ("row", "class", "y", "p", "residual y − p"), rows, notes=notes, stressed=stressed)


def column_curves(stumps: Nodes, labels: Array, base: Array, examples: Examples) -> ColumnCurves:
    """Sum trees of one test each into a curve per feature. The trees take the classes of `labels` in turn."""
    roots, schema = stumps.roots, examples.schema
    owners, split = np.arange(len(roots)) % len(labels), stumps.first[roots] >= 0
    features = np.unique(stumps.feature[roots[split]]).tolist()

    def curve(feature: int, label: int) -> ColumnCurve:
        tests = roots[split & (owners == label) & (stumps.feature[roots] == feature)]
        thresholds, places = stumps.threshold[tests], stumps.places.get(feature)

        def adds(values: Array) -> Array:
            known = ~np.isnan(values)[:, None]
            ranks = values if places is None else places[np.nan_to_num(values).astype(int)]
            branches = np.where(known, ranks[:, None] > thresholds, stumps.missing_branch[tests])
            return np.asarray(
                (stumps.value[stumps.first[tests] + branches, 0] - stumps.value[tests, 0]).sum(axis=1)
            )

        return ColumnCurve(np.unique(thresholds[np.isfinite(thresholds) & (places is None)]), adds)

    ranges = np.zeros((len(schema), len(labels)))
    for feature, label in set(
        zip(stumps.feature[roots[split]].tolist(), owners[split].tolist(), strict=True)
    ):
        drawn = curve(feature, label)
        values = range(len(schema.levels[feature])) if feature in schema.levels else [*drawn.edges, LARGEST]
        ranges[feature, label] = np.ptp(drawn.adds(np.array([*values, np.nan])))
    note = "A size is a curve’s height. The score is the sum of the curves, plus what it is before any test"
    if len(labels) == 1:
        note += f", {number(base[labels[0]] + stumps.value[roots].sum(), 4)}"
    return ColumnCurves(
        features,
        labels.tolist(),
        ranges[features],
        lambda row, label: curve(features[row], label),
        f"{note}.",
    )
