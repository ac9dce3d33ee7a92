"""Near copies of photographs: one picture that was resized, compressed again or slightly cropped.

Each photograph is cropped in many ways, and compared with those that look most like it. A copy must match
one crop closely, and far better than the others do, since a fixed camera makes all its pictures alike.
"""

from itertools import product

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.data.items import Photos
from core.splitting.copies.clusters import leader_clusters
from core.splitting.copies.pictures import nearest

_SIDE, _COMPARED = 48, 12  # pixels a side of a thumbnail, and of each crop of it
_MARGINS = (0, 0.04, 0.08, 0.12)
"""The shares of a side that may have been cropped from each of its ends."""
_NEAR, _OF_USUAL = 0.03, 1 / 8
"""A copy's greatest correlation distance, and its greatest share of the distance of the other neighbours."""


def near_photos(photos: Photos) -> Array:
    from PIL import Image

    thumbnails = np.zeros((len(photos), _SIDE, _SIDE), np.uint8)
    for row, photo in enumerate(photos.photos):
        report("Looking for copies", row / len(photos))
        grey = photo.image(2 * _SIDE).convert("L")
        thumbnails[row] = np.asarray(grey.resize((_SIDE, _SIDE), Image.Resampling.BOX))
    croppers = _croppers()
    whole = _unit(croppers[0] @ thumbnails @ croppers[0].T)
    pairs = []
    for row, others in enumerate(nearest(whole)[0]):
        report("Looking for copies", row / len(photos))
        crops = _unit((croppers @ thumbnails[row])[:, None] @ croppers.transpose(0, 2, 1))
        distances = 1 - (crops @ whole[others].T).max(axis=0)
        usual = distances.max() if len(others) > 3 else 1
        pairs += [sorted((row, other)) for other in others[distances < min(_NEAR, _OF_USUAL * usual)]]
    return leader_clusters(len(photos), *np.array(pairs, np.intp).reshape(-1, 2).T)


def _croppers() -> Array:
    """For each pair of margins, the matrix that crops one side of a thumbnail, and blurs and shrinks it."""
    steps = (np.arange(_COMPARED) + 0.5) / _COMPARED
    centres = np.array([start + steps * (1 - start - end) for start, end in product(_MARGINS, _MARGINS)])
    weights = np.exp(-2 * ((centres[..., None] - (np.arange(_SIDE) + 0.5) / _SIDE) * _COMPARED) ** 2)
    return np.asarray(weights / weights.sum(axis=2, keepdims=True), np.float32)


def _unit(pictures: Array) -> Array:
    """Flatten pictures to centred vectors of unit length. One that is all of one tone matches nothing."""
    vectors = pictures.reshape(-1, _COMPARED**2)
    vectors = vectors - vectors.mean(axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1))
