"""Naive Bayes opened up: its profile, its graph, and its form as a linear model."""

from collections.abc import Callable, Sequence

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array
from core.base.worksheet import Section
from core.models.bayes.discrete import Bernoulli, Multinomial
from core.models.bayes.gaussian import Gaussian
from core.models.bayes.likelihoods import Likelihood
from core.models.displays import Graph, Profile, Weights
from core.models.examples import Examples
from core.models.scores import difference, log

_MOST_NODES = 40
_AS_WEIGHTS = (
    "Naive Bayes is a linear model here: the log joint is w · f(x). A count’s weight is "
    "log P(word | class), and the bias is log P(class). An on/off feature’s is log P(on) − log P(off), "
    "and its log P(off) joins the bias."
)


def mixed_profile(likelihoods: Sequence[Likelihood], shape: tuple[int, int]) -> Profile:
    """Means and probabilities cannot be ranked together, so the kind with more features is shown."""
    measured = sum(len(p.features) for p in likelihoods if isinstance(p, Gaussian))
    by_means, values = measured > sum(len(p.features) for p in likelihoods) / 2, np.zeros(shape)
    for likelihood in likelihoods:
        if isinstance(likelihood, Gaussian) == by_means:
            values[:, likelihood.features] = likelihood.profile
    return Profile("mean" if by_means else "probability", values)


def star(
    examples: Examples,
    profile: Callable[[], Profile],
    table: Callable[[int], Section],
    gaussian: Gaussian | None,
) -> Graph:
    """The graph in which every feature depends on the class alone."""
    count, note = len(examples.schema), "Given the class, the features are independent."
    shown = list(range(count))
    if count > _MOST_NODES:
        shown = np.argsort(-np.ptp(profile().values, axis=0), kind="stable")[:_MOST_NODES].tolist()
        note += f" These are the {len(shown)} of {count:,} that differ most between the classes."

    def table_or_moments(feature: int) -> Section:
        if not gaussian or feature not in gaussian.features:
            return table(feature)
        position = gaussian.features.tolist().index(feature)
        figures = {"mean": gaussian.means[:, position], "variance": gaussian.variances[:, position]}
        rows = [[name, *(number(value, 4) for value in values)] for name, values in figures.items()]
        return Section(f"p({examples.schema.names[feature]} | class)", ("value", *examples.classes), rows)

    return Graph(shown, {}, table_or_moments, note)


def is_linear(likelihoods: Sequence[Likelihood]) -> bool:
    # A feature that is always on would have an infinite weight and an infinite bias, which do not add up.
    return bool(likelihoods) and all(
        isinstance(p, Multinomial) or (isinstance(p, Bernoulli) and (p.table < 1).all()) for p in likelihoods
    )


def as_weights(likelihoods: Sequence[Likelihood], prior: Array, examples: Examples) -> Weights:
    """The weights, with the bias first, by which each log joint is a dot product."""
    classes, weights = examples.classes, np.zeros((len(examples.schema) + 1, len(prior)))
    weights[0] = log(prior)
    for p in likelihoods:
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
