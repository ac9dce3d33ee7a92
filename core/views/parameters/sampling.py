"""Formats items sampled from a generative model as cells, words or pixels."""

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array
from core.features.group import FeatureType, Schema
from core.models import MODELS
from core.models.abilities import Generative
from core.models.model import Model
from core.presenters import presenter_class


def refusal(model: Model) -> str:
    """A message that says why this model cannot generate samples, and which models can."""
    able = " or ".join(each.spec.title for each in MODELS.values() if issubclass(each, Generative))
    reason = presenter_class(type(model)).why_no_samples
    return (
        f"This model {reason}. Drawing an item takes P(x | y), which a generative model has: choose {able}."
    )


def as_cells(item: Array, schema: Schema) -> list[str]:
    return [
        "" if np.isnan(value) else schema.levels[j][int(value)] if j in schema.levels else number(value, 4)
        for j, value in enumerate(item.tolist())
    ]


def as_words(item: Array, schema: Schema, random: np.random.Generator, most: int = 40) -> list[str]:
    """Expand sampled word counts into a shuffled list of at most `most` words."""
    amounts = np.where(schema.types == FeatureType.REAL, 0, np.nan_to_num(item).clip(0, 10_000).round())
    words = random.permutation(np.repeat(np.arange(len(item)), amounts.astype(int)))
    return [schema.names[j] for j in words[:most].tolist()]


def as_shades(x: Array, schema: Schema) -> Array:
    """Convert sampled features to ink levels from 0 for paper, with bins spread between 0 and 1."""
    steps = np.array([max(len(schema.levels.get(j, ())) - 1, 1) for j in range(len(schema))])
    return np.asarray(np.nan_to_num(x).clip(0) / steps)
