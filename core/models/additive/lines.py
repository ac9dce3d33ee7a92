"""The additive model's first step: logistic regression, restated in the columns' own units."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, replace
from core.features.conversions import OneHot, Rescale
from core.features.group import FeatureType
from core.models.examples import Examples
from core.models.linear.logistic import Logistic

LOGISTIC_BYTES = Logistic.spec.footprint({"solver": "lbfgs"})


class Lines(NamedTuple):
    base: Array
    """The scores of an item with every feature at its mean."""
    slopes: Array
    """Features × scores."""
    values: dict[int, Array]
    """For each feature of categories, what each category adds, as categories × scores."""


def logistic_lines(examples: Examples, penalty: float) -> Lines:
    """Fit logistic regression as `--model logistic` does: on standardised numbers and one-hot categories."""
    schema, x = examples.schema, examples.x
    one_hot = OneHot.fit(x, schema) if schema.levels else OneHot.of(schema)
    x, source = one_hot.apply(x) if schema.levels else x, one_hot.source
    rescale = Rescale.fit(
        x, schema.types[source] == FeatureType.REAL, np.zeros(len(source), bool), examples.row_weights
    )
    wide = replace(examples, x=rescale.apply(x), schema=one_hot.describe(schema))
    model = Logistic.start(wide, {"penalty": penalty})
    model = model.learn(wide, model.plan(wide).steps)
    weights, means = (model.weights[:, :-1] / rescale.scale).T, rescale.fill
    slopes, is_number = np.zeros((len(schema), len(model.weights))), one_hot.level < 0
    slopes[source[is_number]] = weights[is_number]
    levels = {j: slice(*source.searchsorted([j, j + 1])) for j in schema.levels}
    values = {j: weights[own] - means[own] @ weights[own] for j, own in levels.items()}
    return Lines(model.weights[:, -1] + (means - rescale.shift) @ weights, slopes, values)
