"""How many numbers a model needs, beside what a full joint table would."""

import math
from typing import NamedTuple

from core.base.formatting import counted, superscript
from core.features.group import FeatureType, Schema
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.likelihoods import Categorical, Gaussian, Likelihood, Multinomial
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.weights import Linear
from core.models.model import Model
from core.models.neighbours.knn import NearestNeighbours
from core.models.trees.tree import Tree


class Size(NamedTuple):
    """Free parameters: a table that sums to 1 has one fewer than it has entries."""

    own: int
    joint: int


def size(model: NaiveBayes | BayesNet, schema: Schema) -> Size:
    """In the joint table, a count or a number is given only two values."""
    classes = len(model.prior)
    values = [max(len(levels), 1) for levels in schema.levels.values()]
    joint = classes * math.prod(values) * 2 ** (len(schema) - len(values)) - 1
    if isinstance(model, NaiveBayes):
        per_class = sum(map(_free_entries, model.likelihoods))
    else:
        parents = {child: len(schema.levels[parent]) for child, parent in model.parents.items()}
        per_class = sum(max(len(levels) - 1, 0) * parents.get(j, 1) for j, levels in schema.levels.items())
    return Size(classes - 1 + classes * per_class, joint)


def _free_entries(likelihood: Likelihood) -> int:
    features = len(likelihood.features)
    if isinstance(likelihood, Categorical):
        return max(int(likelihood.offsets[-1]) - features, 0)
    if isinstance(likelihood, Multinomial):
        return features - 1
    return 2 * features if isinstance(likelihood, Gaussian) else features


def summary(model: Model, schema: Schema, classes: int) -> str:
    if isinstance(model, NaiveBayes | BayesNet):
        own, joint = size(model, schema)
        written = f"{joint:,}" if joint < 10**12 else f"about 10{superscript(round(math.log10(joint)))}"
        unbounded = ((schema.types == FeatureType.COUNT) | (schema.types == FeatureType.REAL)).any()
        caveat = ", even at two values per number" if unbounded else ""
        return f"{counted(own, 'free parameter')}. The full joint table would need {written}{caveat}."
    if isinstance(model, Linear):
        vectors, width = len(model.predicting_weights()), len(schema) + bool(model.settings["bias"])
        return f"{counted(vectors * width, 'weight')}: {counted(vectors, 'vector')} of {width:,}."
    if isinstance(model, Tree):
        leaves = f"{model.step + 1:,} {'leaves' if model.step else 'leaf'}"
        return f"{counted(model.step, 'test')} and {leaves}, to a depth of {model.depth.max()}."
    if isinstance(model, NearestNeighbours):
        return (
            f"No parameters: it keeps {counted(model.step, 'example')} of {counted(len(schema), 'feature')}."
        )
    return f"{counted(classes - 1, 'free parameter')}: the share of each class."
