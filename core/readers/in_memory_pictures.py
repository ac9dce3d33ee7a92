"""Reads PIL images and arrays of pixels as photographs or as drawings."""

from typing import TYPE_CHECKING, Any

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array
from core.data.items import Images, Kind, Photos
from core.readers.formats.photo import as_photo, is_photograph, sampled
from core.readers.formats.picture import as_drawing

if TYPE_CHECKING:
    from PIL.Image import Image


def pictures_from(values: list[Any], kind: Kind | None) -> Images | Photos:
    """Read pictures as the `kind` of a model. With no model, grey arrays are drawings and the rest judged."""
    if kind is None and not all(map(_is_grey_array, values)):
        votes = [is_photograph(as_photo(_image(value))) for value in sampled(values)]
        kind = "photo" if 2 * sum(votes) > len(votes) else "image"
    if kind == "photo":
        return Photos.of(as_photo(_image(value)) for value in values)
    return Images.of([_ink(each) if _is_grey_array(each) else as_drawing(_image(each)) for each in values])


def is_image(value: Any) -> bool:
    """Whether a value is a PIL image, which is told without importing PIL."""
    return hasattr(value, "getexif")


def _is_grey_array(value: Any) -> bool:
    return not is_image(value) and _array(value).ndim == 2


def _array(value: Any) -> Array:
    try:
        return np.asarray(value)
    except ValueError:
        raise InputError("A picture's rows must all have one length.") from None


def _ink(value: Any) -> Array:
    grey = _array(value)
    if not grey.size or grey.dtype.kind not in "iu" or grey.min() < 0 or grey.max() > 255:
        raise InputError("A picture must hold whole numbers from 0, for paper, to 255, for ink.")
    return grey.astype(np.uint8)


def _image(value: Any) -> "Image":
    """An upright PIL image, from one or from an array of grey, RGB or RGBA pixels."""
    from PIL import Image, ImageOps

    if is_image(value):
        limits.PICTURE_SIZE.check(value.width * value.height, "A picture")
        return ImageOps.exif_transpose(value)
    pixels = _array(value)
    if not pixels.size or pixels.dtype.kind not in "iuf" or pixels.shape[2:] not in ((), (3,), (4,)):
        raise InputError(f"A picture in colour is height × width × 3 or 4 numbers, not {pixels.shape}.")
    if pixels.dtype.kind == "f" and pixels.max() <= 1:
        pixels = pixels * 255
    if not 0 <= pixels.min() <= pixels.max() <= 255:
        raise InputError("A picture’s levels must run from 0 to 255, or from 0.0 to 1.0.")
    return Image.fromarray(pixels.round().astype(np.uint8))
