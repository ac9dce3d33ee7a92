"""New items, drawn from a generative model: first a class from P(y), then features from P(f | y)."""

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array
from core.features.group import FeatureType, Schema
from core.models.baseline import Baseline
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.likelihoods import Bernoulli, Categorical, Gaussian, Likelihood
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.model import Model
from core.models.neighbours.knn import NearestNeighbours

_USUAL_LENGTH = 10  # words in a text, when nothing has been counted


def refusal(model: Model) -> str:
    """Why this model cannot draw samples; empty if it can."""
    if isinstance(model, NaiveBayes | BayesNet):
        return ""
    if isinstance(model, Baseline):
        reason = "knows only how common each class is, and nothing about the items"
    elif isinstance(model, NearestNeighbours):
        reason = "only remembers its examples, so it could repeat them but never make a new one"
    else:
        reason = "is discriminative: it learns which class an item has, not what a class’s items look like"
    return (
        f"This model {reason}. Drawing an item takes P(x | y), which a generative model has: "
        "choose Naive Bayes or the Bayesian network."
    )


def draw_labels(model: NaiveBayes | BayesNet, count: int, random: np.random.Generator) -> Array:
    return _choose(np.tile(model.prior, (count, 1)), random)


def draw(model: NaiveBayes | BayesNet, labels: Array, features: int, random: np.random.Generator) -> Array:
    """One item of each label, as the model's features. A feature that it leaves out is NaN."""
    x = np.full((len(labels), features), np.nan)
    if isinstance(model, BayesNet):
        _draw_linked(model, labels, x, random)
        return x
    for likelihood in model.likelihoods:
        x[:, likelihood.features] = _draw_own(likelihood, model.class_counts, labels, random)
    return x


def _draw_own(p: Likelihood, class_counts: Array, labels: Array, random: np.random.Generator) -> Array:
    table = p.table[labels]
    if isinstance(p, Gaussian):
        return np.asarray(random.normal(p.means[labels], np.sqrt(p.variances[labels])))
    if isinstance(p, Bernoulli):
        return np.asarray(random.random(table.shape) < table)
    if isinstance(p, Categorical):
        return np.column_stack([_choose(own, random) for own in np.split(table, p.offsets[1:-1], axis=1)])
    # A multinomial says nothing about length, so each class takes the mean length of its examples.
    mean_lengths = p.counts[0].sum(axis=1) / np.maximum(class_counts, 1)
    lengths = np.where(mean_lengths >= 1.5, np.minimum(mean_lengths, 1e9).round(), _USUAL_LENGTH).astype(int)
    weights = table + (table.sum(axis=1, keepdims=True) == 0)
    return np.asarray(random.multinomial(lengths[labels], weights / weights.sum(axis=1, keepdims=True)))


def _draw_linked(model: BayesNet, labels: Array, x: Array, random: np.random.Generator) -> None:
    """Links were chosen from the root outwards, so their order puts every parent before its child."""
    roots = [j for j in range(x.shape[1]) if j not in model.parents]
    for j in (*roots, *model.parents):
        condition = np.nan_to_num(x[:, model.parents[j]], nan=-1).astype(int) if j in model.parents else -1
        x[:, j] = _choose(model.tables[j][labels, condition, :-1], random)


def _choose(probabilities: Array, random: np.random.Generator) -> Array:
    """One outcome from each row."""
    if not probabilities.shape[1]:
        return np.full(len(probabilities), np.nan)
    running = probabilities.cumsum(axis=1)
    uniform = random.random((len(running), 1)) * running[:, -1:]
    return np.asarray((running[:, :-1] <= uniform).sum(axis=1))


def as_cells(item: Array, schema: Schema) -> list[str]:
    return [
        "" if np.isnan(value) else schema.levels[j][int(value)] if j in schema.levels else number(value, 4)
        for j, value in enumerate(item.tolist())
    ]


def as_words(item: Array, schema: Schema, random: np.random.Generator, most: int = 40) -> list[str]:
    """In a random order, since the model knows none. A long text is cut short."""
    amounts = np.where(schema.types == FeatureType.REAL, 0, np.nan_to_num(item).clip(0, 10_000).round())
    words = random.permutation(np.repeat(np.arange(len(item)), amounts.astype(int)))
    return [schema.names[j] for j in words[:most].tolist()]


def as_shades(x: Array, schema: Schema) -> Array:
    """From 0 for paper upwards, with bins spread between 0 and 1."""
    steps = np.array([max(len(schema.levels.get(j, ())) - 1, 1) for j in range(len(schema))])
    return np.asarray(np.nan_to_num(x).clip(0) / steps)
