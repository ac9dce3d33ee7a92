"""A small generative model's factors as exact fractions."""

import math
from fractions import Fraction

import numpy as np

from core.base.frozen import Array
from core.models.bayes.bayes_net import BayesNet
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.model import Terms
from core.training.classifier import Classifier
from core.views.parameters.tables import tables

_MOST_FACTORS = 60
_MOST_DIGITS = 60


def exact_factors(classifier: Classifier, item: Array, terms: Terms) -> list[list[Fraction]] | None:
    """The prior and then each term, by class; None if they are too many, or not rational."""
    model, schema, labels = classifier.model, classifier.extractor.schema, range(len(classifier.classes))
    assert isinstance(model, NaiveBayes | BayesNet)
    likelihoods = model.likelihoods if isinstance(model, NaiveBayes) else ()
    kinds = {j: p.name for p in likelihoods for j in p.features.tolist()}
    named = set(terms.features.tolist())
    absent = [j for j, kind in kinds.items() if -1 in named and j not in named and kind != "multinomial"]
    groups = [absent if j < 0 else [j] for j in terms.features.tolist()]
    powers = {j: item[j] if kinds.get(j) == "multinomial" else 1 for group in groups for j in group}
    irrational = any(kinds.get(j) == "gaussian" or power % 1 for j, power in powers.items())
    if irrational or sum(powers.values()) > _MOST_FACTORS:
        return None

    # With its parent unobserved, a network's feature uses the table that it had before any link.
    stages = (model, model.rewound(min(model.step, 1))) if isinstance(model, BayesNet) else (model,)
    made = [tables(stage, schema, classifier.classes) for stage in stages]
    places = {(e.feature, e.value, e.condition): (own, i) for own in made for i, e in enumerate(own.events)}
    parents = model.parents if isinstance(model, BayesNet) else {}

    def value(j: int) -> str:
        if j in schema.levels:
            return schema.levels[j][int(item[j])]
        return "1" if kinds[j] == "bernoulli" else ""

    def factor(j: int, label: int) -> Fraction:
        linked = j in parents and not np.isnan(item[parents[j]])
        own, row = places[j, value(j), f"{schema.names[parents[j]]} = {value(parents[j])}" if linked else ""]
        p = own.estimate(row, label).exact
        return 1 - p if kinds.get(j) == "bernoulli" and not item[j] > 0 else p ** int(powers[j])

    factors = [[made[0].estimate(0, label).exact for label in labels]]
    factors += [[math.prod((factor(j, y) for j in own), start=Fraction(1)) for y in labels] for own in groups]
    digits = max(sum(math.log10(row[label].denominator) for row in factors) for label in labels)
    return factors if digits <= _MOST_DIGITS else None
