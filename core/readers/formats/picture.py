"""Opens picture files, and reads drawings as grey arrays in which 0 is paper and 255 is ink."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array
from core.readers.log import ReadLog

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm"}
SUFFIXES |= {".pnm", ".jfif", ".jpe", ".heic", ".heif", ".avif"}
LONGEST_SIDE = 256
"""Pictures are reduced to this many pixels a side, which is far more than any feature uses."""

_SMALLEST_PHOTO = 64  # pixels a side
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_UNREADABLE = {b"hei": "HEIC", b"hev": "HEIC", b"mif": "HEIC", b"msf": "HEIC", b"avi": "AVIF"}
"""Formats that need decoders of their own, by the start of the brand in the file's header."""


def read_picture(data: bytes) -> Array:
    """Decode an image as 2-D uint8 ink on paper of 0, whether it was dark, light or on transparency."""
    with opened(data, 2 * LONGEST_SIDE) as picture:
        return as_drawing(picture)


def as_drawing(picture: "Image") -> Array:
    return _inked(_grey(picture))


@contextmanager
def opened(data: bytes, side: int) -> Iterator["Image"]:
    """Decode a picture file and turn it upright. A large JPEG may be shrunk, down to `side` pixels a side."""
    from PIL import Image, ImageOps

    if data[4:8] == b"ftyp" and (name := _UNREADABLE.get(data[8:11])):
        raise InputError(f"It is in the {name} format, which cannot be opened here. Export it as JPEG.")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
            limits.PICTURE_SIZE.check(picture.width * picture.height)
            picture.draft(None, (side, side))
            ImageOps.exif_transpose(picture, in_place=True)
            yield picture
    except Image.DecompressionBombError:
        raise limits.PICTURE_SIZE.refusal() from None
    except InputError:
        raise
    except Exception:  # Pillow's decoders raise many kinds
        raise InputError("It is not a picture that can be read, or it is damaged.") from None


def as_ink(stack: Array, log: ReadLog) -> Array:
    """Rescale a stack of grey pictures to uint8, inverting it if need be so that the paper is 0."""
    low, high = float(stack.min()), float(stack.max())
    if stack.dtype != np.uint8 or (low, high) != (0, 255):
        stack = stack.astype(np.float32)
        stack -= low
        stack *= 255 / ((high - low) or 1)
        stack = np.rint(stack, out=stack).astype(np.uint8)
        if (low, high) != (0, 255):
            log.guesses["grey scale"] = f"{low:g} to {high:g}"
    if np.median(border(stack[:1000])) > 200:
        log.guesses["ink"] = "dark on light"
        stack = 255 - stack
    return np.ascontiguousarray(stack)


def border(pictures: Array) -> Array:
    edges = pictures[..., 0, :], pictures[..., -1, :], pictures[..., :, 0], pictures[..., :, -1]
    return np.concatenate(edges, axis=-1)


def _grey(picture: "Image") -> Array:
    if picture.mode.startswith(("I", "F")):  # converting these to bytes would clip them
        picture = picture.convert("F")
    elif picture.has_transparency_data:
        picture = _on_paper(picture.convert("RGBA").convert("LA"))
    else:
        picture = picture.convert("L")
    factor = -(-max(picture.size) // LONGEST_SIDE)
    return np.nan_to_num(np.asarray(picture.reduce(factor), np.float64), posinf=0, neginf=0)


def _on_paper(picture: "Image") -> "Image":
    """Flatten a picture's transparency, onto a contrasting background if it holds only strokes."""
    from PIL import Image

    grey, alpha = picture.split()
    shades = np.cumsum(grey.histogram(alpha))
    usual = int(np.searchsorted(shades, shades[-1] / 2))
    one_colour = shades[min(usual + 32, 255)] - (shades[usual - 33] if usual > 32 else 0) > 0.98 * shades[-1]
    bare = one_colour or 2 * shades[-1] < picture.width * picture.height
    paper = (255 if usual < 128 else 0) if bare else usual
    return Image.composite(grey, Image.new("L", picture.size, paper), alpha)


def _inked(grey: Array) -> Array:
    """Convert grey levels to uint8 ink, as the difference from the paper along the picture's edges."""
    photo = min(grey.shape) >= _SMALLEST_PHOTO and np.ptp(border(grey)) > 0
    ink = _without_desk(grey - _lighting(grey)) if photo else grey - np.median(border(grey))
    if -ink.min() > ink.max():
        ink = -ink
    if photo:
        ink = _evenly_lit(ink)
    scaled: Array = np.rint(ink.clip(0) * (255 / (ink.max() or 1))).astype(np.uint8)
    return scaled


def _lighting(grey: Array) -> Array:
    """Estimate the uneven lighting of a photographed page, by a robust fit of a plane to its edges."""
    planes = np.stack([np.ones(grey.shape), *np.indices(grey.shape)])
    places, shades = border(planes).T, border(grey)
    errors = shades - np.median(shades)
    for _ in range(20):
        weights = 1 / np.hypot(errors, np.median(np.abs(errors)) + 1e-3 * np.ptp(shades))
        slopes = np.linalg.lstsq(places * weights[:, None], shades * weights)[0]
        errors = shades - places @ slopes
    return np.tensordot(slopes, planes, 1)


def _without_desk(ink: Array) -> Array:
    """Erase regions along most of a side, such as the desk under a page, if something else is drawn."""
    from scipy import ndimage

    parts, _ = ndimage.label(np.abs(ink) > 0.25 * np.abs(ink).max())
    sides = (parts[0], parts[-1], parts[:, 0], parts[:, -1])
    along = [part for side in sides for part in np.flatnonzero(np.bincount(side) > len(side) / 2) if part]
    rest = np.where(ndimage.binary_dilation(np.isin(parts, along), iterations=4), 0, ink)
    return rest if np.abs(rest).max() > 0.25 * np.abs(ink).max() else ink


def _evenly_lit(ink: Array) -> Array:
    """Subtract shadows from the ink: regions much broader than a stroke, and fainter than a solid shape."""
    from scipy import ndimage

    broad = ndimage.grey_opening(ink, max(ink.shape) // 5)
    flat = ink - np.where(broad < 0.6 * ink.max(), broad, 0)
    lit: Array = flat - np.median(border(flat))
    return lit
