"""One number for each class and feature, from which weights tables, pictures and telling words are made."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.base.frozen import Array
from core.features.moments import sum_by_class
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.likelihoods import Bernoulli, Categorical, Gaussian, Multinomial
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.weights import Linear
from core.models.model import Model, log
from core.models.neighbours.knn import NearestNeighbours
from core.training.explanation import difference
from core.training.frame import Frame


@dataclass(frozen=True, eq=False)
class Profile:
    kind: Literal["probability", "weight", "mean"]
    values: Array
    """Classes × features."""

    def contrast(self, favoured: int, other: int) -> Array:
        """Above 0 where a feature speaks for the favoured class: a log odds ratio, or else a difference."""
        return self._against(self.values[favoured], self.values[other])

    def _against(self, ours: Array, theirs: Array) -> Array:
        return difference(log(ours), log(theirs)) if self.kind == "probability" else ours - theirs

    def telling(self, label: int, most: int) -> list[tuple[int, float]]:
        """The features that speak most for a class against the mean of the others, with how much."""
        if len(self.values) < 2:
            return []
        ours = self.values[label]
        strength = self._against(ours, np.delete(self.values, label, axis=0).mean(axis=0))
        ranked = np.lexsort((-ours, -strength))[:most]  # among infinite ratios, the commoner word first
        ranked = ranked[strength[ranked] > 1e-12]
        shown = np.exp(np.minimum(strength, 700)) if self.kind == "probability" else strength
        shown = np.where(np.isinf(strength), strength, shown)
        return list(zip(ranked.tolist(), shown[ranked].tolist(), strict=True))


def has_profile(model: Model) -> bool:
    return isinstance(model, Linear | NaiveBayes | BayesNet | NearestNeighbours)


def profile(frame: Frame) -> Profile:
    model, shape = frame.model, (len(frame.classifier.classes), len(frame.classifier.extractor.schema))
    if isinstance(model, Linear):
        return Profile("weight", model.coefficients[:, :-1])
    if isinstance(model, BayesNet):
        means = [_mean_level(table[:, -1, :-1]) for table in model.tables]
        return Profile("probability", np.array(means).T.reshape(shape))
    if isinstance(model, NaiveBayes):
        return _naive_profile(model, shape)
    assert isinstance(model, NearestNeighbours)
    labels = model.y[: model.step]
    sizes = np.maximum(np.bincount(labels, minlength=shape[0]), 1)[:, None]
    return Profile("mean", sum_by_class(model.x[: model.step], labels, shape[0]) / sizes)


def _naive_profile(model: NaiveBayes, shape: tuple[int, int]) -> Profile:
    """Means and probabilities cannot be ranked together, so the kind with more features is shown."""
    bells = sum(len(p.features) for p in model.likelihoods if isinstance(p, Gaussian))
    by_means = bells > sum(len(p.features) for p in model.likelihoods) / 2
    values = np.zeros(shape)
    for p in model.likelihoods:
        if isinstance(p, Gaussian) != by_means:
            continue
        if isinstance(p, Categorical):
            own = np.split(p.table, p.offsets[1:-1], axis=1)
            values[:, p.features] = np.array([_mean_level(table) for table in own]).T
        else:
            values[:, p.features] = p.means if isinstance(p, Gaussian) else p.table
    return Profile("mean" if by_means else "probability", values)


def _mean_level(table: Array) -> Array:
    """With two values this is P(on | y); with more, the mean bin on a scale from 0 to 1."""
    return np.asarray(table @ np.linspace(0, 1, table.shape[1]))


def has_linear_form(model: Model) -> bool:
    if not isinstance(model, NaiveBayes):
        return isinstance(model, Linear)
    # A feature that is always on would have an infinite weight and an infinite bias, which do not add up.
    return bool(model.likelihoods) and all(
        isinstance(p, Multinomial) or (isinstance(p, Bernoulli) and (p.table < 1).all())
        for p in model.likelihoods
    )


def linear_form(model: Model, features: int) -> Array:
    """Classes × (features + 1), the bias last, such that scores = weights · f(x)."""
    if isinstance(model, Linear):
        return model.coefficients
    assert isinstance(model, NaiveBayes)
    weights = np.zeros((len(model.prior), features + 1))
    weights[:, -1] = log(model.prior)
    for p in model.likelihoods:
        weights[:, p.features] = log(p.table)
        if isinstance(p, Bernoulli):
            weights[:, p.features] -= log(1 - p.table)
            weights[:, -1] += log(1 - p.table).sum(axis=1)
    return weights
