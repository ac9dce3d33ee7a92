"""Divides a photograph's score among its patches, and gathers those into nine regions that have names.

The features are a mean over n patches, f = Σ fₚ / n. So a linear score is b + Σ w · fₚ / n, which has one
term for each patch. Standardising is linear too, and is applied to each patch. A region is a ninth of the
picture, and shares by area the patches on its borders.
"""

import numpy as np

from core.base.frozen import Array, replace
from core.data.items import Photo
from core.features.encoded import Encoded
from core.features.extractor import Extractor
from core.features.photo.patches import REGIONS, PatchGroup, region_shares
from core.models.linear.weights import Linear
from core.models.model import Model
from core.models.terms import Terms, TermStyle, TermValue

NOT_LINEAR = "This model’s score is no sum over patches, so it has no map. Logistic regression has one."
NO_ENCODER = "A map needs the “photo” encoder. Get it with: perceptory encoders --get photo"


class RegionStyle(TermStyle):
    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return ["region", "area"]

    def reason(self, name: str, value: TermValue) -> str:
        return name


def gathered_by_region(terms: Terms, extractor: Extractor, model: Model, photo: Photo) -> Terms:
    """Restate a photograph's terms by region, with its `patches`. If there is no map, a note says why."""
    if not isinstance(model, Linear):
        return without_map(terms, extractor, NOT_LINEAR)
    groups = [group for group in extractor.groups if isinstance(group, PatchGroup)]
    blocks = [block for group in groups if (block := group.patches(photo)) is not None]
    if len(blocks) < len(groups):
        return without_map(terms, extractor, NO_ENCODER)
    features = np.concatenate(blocks, axis=2, dtype=float)
    rows, columns, width = features.shape
    scores = extractor.convert(features.reshape(-1, width)) @ model.coefficients[:, :-1].T
    # The stored mean of the patches is rounded to single precision. All patches share that error evenly.
    patches = (scores - scores.mean(axis=0) + terms.scores.sum(axis=0)) / len(scores)
    regional = region_shares(rows, columns).reshape(len(patches), -1).T @ patches
    return replace(_summed(terms, REGIONS, "1/9", regional), patches=patches.reshape(rows, columns, -1))


def without_map(terms: Terms, extractor: Extractor, *notes: str) -> Terms:
    """Add the notes, and sum the terms of an encoder's numbers, which mean nothing one by one."""
    if terms.style.per_feature and any(isinstance(group, Encoded) for group in extractor.groups):
        terms = _summed(terms, ("the whole photograph",), "all", terms.scores.sum(axis=0, keepdims=True))
    return replace(terms, notes=(*terms.notes, *notes))


def _summed(terms: Terms, names: tuple[str, ...], area: str, scores: Array) -> Terms:
    return Terms(
        style=RegionStyle(),
        base_name=terms.base_name,
        base=terms.base,
        names=names,
        values=(area,) * len(names),
        scores=scores,
        features=np.full(len(names), -1),
        notes=terms.notes,
    )
