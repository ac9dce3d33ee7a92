"""Reads pictures as photographs, and tells photographs from drawings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from core.base.frozen import Array
from core.data.items import Photo
from core.data.items.photos import MOST_PIXELS
from core.readers.formats.picture import border, opened

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")
_MOST_JUDGED = 25
_SIDE = 48  # pixels, at which a picture is judged
_MIDDLE = slice(10, -10), slice(10, -10)  # away from the desk around a page


def read_photo(data: bytes, name: str = "") -> Photo:
    """Decode a picture file as a photograph. Raise InputError if it is damaged or too large."""
    with opened(data, round(MOST_PIXELS**0.5)) as image:
        return as_photo(image, name)


def as_photo(image: "Image", name: str = "") -> Photo:
    return Photo.of(_in_colour(image), name)


def _in_colour(image: "Image") -> "Image":
    """Convert an image of any mode to RGB, with white behind any transparency."""
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # converting these to bytes would clip them
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        levels -= min(levels.min(), 0)
        white = next((white for white in (1, 255, 4095, 65535) if levels.max() <= white), levels.max())
        image = Image.fromarray(np.rint(levels * (255 / white)).astype(np.uint8))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def sampled(pictures: Sequence[T]) -> Sequence[T]:
    """The pictures by which a collection is judged. They are evenly spaced, since files come by class."""
    return pictures[:: 1 + len(pictures) // _MOST_JUDGED]


def is_photograph(photo: Photo) -> bool:
    """Whether a picture has shaded areas, as a photograph does, and not only marks on paper."""
    from PIL import Image

    small = photo.image().resize((_SIDE, _SIDE), Image.Resampling.BOX)
    grey = np.asarray(small.convert("L"), float)
    from_paper = np.abs(grey - np.median(border(grey)))
    contrast = max(from_paper.max(), 32)
    is_no_page = _has_patches_of_colour(np.asarray(small, float)) or _unlike_paper(grey / contrast)
    return is_no_page and _shaded_share(grey / contrast, from_paper / contrast) > 0.08


def _has_patches_of_colour(pixels: Array) -> bool:
    """Whether the tint varies once thin strokes are erased. On a page, a shadow changes only the light."""
    from scipy import ndimage

    tints = (pixels + 20) / (pixels + 20).sum(axis=2, keepdims=True)
    return bool(ndimage.median_filter(tints, (11, 11, 1))[_MIDDLE].std(axis=(0, 1)).max() > 0.025)


def _shaded_share(grey: Array, from_paper: Array) -> float:
    """The share of the picture in broad areas that are neither paper, nor full ink, nor of one flat tone."""
    from scipy import ndimage

    varies = np.abs(grey - ndimage.median_filter(grey, 13)) > 0.02
    shaded = varies & (from_paper > 0.12) & (from_paper < 0.85)
    return float((ndimage.uniform_filter(1.0 * shaded, 13) > 0.55)[_MIDDLE].mean())


def _unlike_paper(grey: Array) -> bool:
    """Whether more than smooth lighting remains when thin strokes are erased, unlike on a shadowed page."""
    from scipy import ndimage

    # Closing erases dark strokes, and opening light ones.
    erased = [erase(grey, 7)[_MIDDLE] for erase in (ndimage.grey_closing, ndimage.grey_opening)]
    cubics = np.vander(np.linspace(-1, 1, len(erased[0])), 4)
    smooth = cubics @ np.linalg.pinv(cubics)
    return all((each - smooth @ each @ smooth).std() > 0.05 for each in erased)
