"""Normalises any picture to the 16×16 grid, alike for training data, the canvas and files."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.base.frozen import Array, memoised
from core.base.progress import report
from core.base.settings import Setting
from core.data.items import Images

SIDE = 16
CENTRE = Setting(
    "centre",
    "Centre and straighten",
    True,
    "Crop, scale, straighten and centre each picture, and even out the width of its pen. "
    "Without this, a small or off-centre drawing looks nothing like the training pictures.",
)

_FINE = 2 * SIDE  # the pen is evened out at twice the final resolution
_MARGIN = 2
"""A picture needs this many pixels of paper on each side, since a stroke's edge can move that far."""
_BOX = _FINE - 2 * _MARGIN
_CHUNK = 100_000  # pixels at a time, which stay in the processor's cache
_PAPER = 0.1  # of a picture's darkest ink; anything fainter is the grain of the paper
_MAX_SLANT = 0.5  # about 27°, so that "/" does not become "|"
_REACH = 1.75  # standard deviations of the ink from the centre to the edge of the box
_STRETCH = 0.75  # how far a narrow glyph goes towards a square, from 0 to 1
_MAX_STRETCH = 2.0  # so that "-" and "1" stay lines
_PEN_WIDTH = 3.6  # pixels
_GAIN = 1.4  # a thin line is darkest only where it crosses itself, and the rest must become full ink too


@memoised
def grids(images: Images, centre: bool) -> Array:
    """Normalise pictures to a read-only float32 array (pictures, 16, 16), from 0 for paper to 1 for ink."""
    return _each(images, _centred if centre else _shrunk, (SIDE, SIDE))


@memoised
def aspect_ratios(images: Images) -> Array:
    """Width over height of each picture's ink bounding box as drawn, or 0 if it is blank."""
    return _each(images, _aspect_ratio, ())


def _each(images: Images, step: Callable[[Array], Array], shape: tuple[int, ...]) -> Array:
    result = np.zeros((len(images), *shape), np.float32)
    done = 0
    for rows, stack in _chunks(images):
        report("Preparing the pictures", done / len(images))
        if stack.size:
            result[rows] = step(stack)
        done += len(rows)
    result.flags.writeable = False
    return result


def _chunks(images: Images) -> Iterator[tuple[Array, Array]]:
    sizes = images.shapes[:, 0].astype(np.int64) << 32 | images.shapes[:, 1]
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        count = max(1, _CHUNK // int(np.maximum(images.shapes[alike[0]], _FINE).prod()))
        for start in range(0, len(alike), count):
            rows = alike[start : start + count]
            yield (
                rows,
                np.stack([images[row] for row in rows]) if images.stack is None else images.stack[rows],
            )


def _shrunk(stack: Array) -> Array:
    """Pad each picture to a square and resize it to the grid, without cropping or straightening it."""
    _, height, width = stack.shape
    steps = np.linspace(-0.5, 0.5, SIDE + 1, dtype=np.float32) * max(height, width)
    down, across = _resampler(height / 2 + steps, height), _resampler(width / 2 + steps, width)
    grid: Array = np.clip(down @ stack.astype(np.float32) @ across.T / 255, 0, 1)
    return grid


def _centred(stack: Array) -> Array:
    ink = _ink(stack)
    count, height, width = ink.shape
    rows = ink @ np.ones(width, np.float32)
    middle, tall = _moments(rows)
    slant = _slant(ink, rows, middle, tall)

    upright = _sheared(ink, slant[:, None] * (_positions(height) - middle[:, None]))
    columns = np.ones(height, np.float32) @ upright
    centre, wide = _moments(columns)

    down = _resampler(_cuts(rows, middle, _spread(tall, wide)), height)
    across = _resampler(_cuts(columns, centre, _spread(wide, tall)), upright.shape[2])
    fine = np.zeros((count, _FINE, _FINE), np.float32)
    fine[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = down @ upright @ across.transpose(0, 2, 1)
    grid: Array = np.clip(_HALVE @ _even_pen(fine) @ _HALVE.T, 0, 1)
    return grid


def _aspect_ratio(stack: Array) -> Array:
    ink = _ink(stack)
    (top, bottom), (left, right) = _extent(ink.sum(axis=2)), _extent(ink.sum(axis=1))
    return np.where(ink.any(axis=(1, 2)), (right - left) / (bottom - top), 0)


def _ink(stack: Array) -> Array:
    ink = stack.astype(np.float32)
    ink -= _PAPER * ink.max(axis=(1, 2), keepdims=True)
    return ink.clip(0, np.inf, out=ink)  # several times as fast as np.maximum with a scalar


def _positions(size: int) -> Array:
    return np.arange(size, dtype=np.float32) + 0.5


def _moments(profile: Array) -> tuple[Array, Array]:
    positions = _positions(profile.shape[1])
    shares = profile / np.maximum(profile.sum(axis=1, keepdims=True), 1e-6)
    mean = np.vecdot(shares, positions)
    variance = np.vecdot(shares, (positions - mean[:, None]) ** 2)
    return mean, np.sqrt(variance + 1 / 12)  # a pixel is a square, not a point


def _extent(profile: Array) -> tuple[Array, Array]:
    inked = profile > 0
    start, stop = inked.argmax(axis=1), profile.shape[1] - inked[:, ::-1].argmax(axis=1)
    return start.astype(np.float32), stop.astype(np.float32)


def _slant(ink: Array, rows: Array, middle: Array, tall: Array) -> Array:
    """Each picture's slant: the slope of the regression of the ink's x on its y."""
    _, height, width = ink.shape
    covariance = np.vecdot(ink @ (_positions(width) - width / 2), _positions(height) - middle[:, None])
    slant: Array = covariance / np.maximum(rows.sum(axis=1), 1e-6) / tall**2
    return slant.clip(-_MAX_SLANT, _MAX_SLANT)


def _sheared(ink: Array, shifts: Array) -> Array:
    """Shear pictures by shifting each row of pixels left, on a canvas wide enough to hold them."""
    count, height, width = ink.shape
    room = int(_MAX_SLANT * height) + 1  # the same in any batch, or rounding would depend on the others
    whole = np.floor(shifts).ravel()
    # With a pixel of paper before each row, the rows can be blended end to end.
    rows = np.zeros((count * height + 1, width + 1), np.float32)
    rows[:-1, 1:] = ink.reshape(-1, width)
    flat = rows.ravel()[:-width]
    blended = np.diff(flat)
    blended *= np.repeat(shifts.ravel() - whole, width + 1)
    blended += flat[:-1]
    canvas = np.zeros((count * height, width + 2 * room + 1), np.float32)
    windows = sliding_window_view(canvas, width + 1, axis=1, writeable=True)
    windows[np.arange(len(canvas)), room - 1 - whole.astype(np.intp)] = blended.reshape(-1, width + 1)
    return canvas.reshape(count, height, -1)


def _spread(own: Array, other: Array) -> Array:
    """Half the width of the crop along one axis, from the ink's standard deviation on it and on the other."""
    longer = np.maximum(own, other)
    half: Array = _REACH * longer / np.minimum((longer / own) ** _STRETCH, _MAX_STRETCH)
    return half


def _cuts(profile: Array, centre: Array, half: Array) -> Array:
    """Finds where the borders of the box's cells fall in the picture, along one axis."""
    # They are evenly spaced round the centre of the ink. The outer cells widen to take in any ink beyond,
    # such as the foot of a 7.
    start, stop = _extent(profile)
    before, after = np.maximum(centre - half - start, 0), np.maximum(stop - centre - half, 0)
    cuts: Array = np.vecdot(np.stack([centre, half, before, after], axis=1)[:, None], _CUTS.T)
    return cuts


def _resampler(cuts: Array, size: int) -> Array:
    """The cells × pixels matrix that averages the pixels between each cut and the next."""
    # The product is each cut minus each pixel's position, and is faster than broadcasting short rows.
    pixels = np.array([np.ones(size), -np.arange(size)], np.float32)
    covered = np.stack([cuts, np.ones_like(cuts)], axis=-1) @ pixels
    weights: Array = np.diff(covered.clip(0, 1, out=covered), axis=-2)
    weights /= np.diff(cuts)[..., None]
    return weights


_STEPS = np.linspace(-1, 1, _BOX + 1, dtype=np.float32)
_CUTS = np.stack([np.ones_like(_STEPS), _STEPS, np.minimum(_STEPS, 0) ** 3, np.maximum(_STEPS, 0) ** 3])
_HALVE = _resampler(np.arange(0, _FINE + 1, 2, dtype=np.float32), _FINE)


def _even_pen(stack: Array) -> Array:
    """Normalise the darkness and the stroke width of a stack of square pictures, in place."""
    count, side, _ = stack.shape
    ink = stack.reshape(count, -1)
    ink *= _GAIN / np.maximum(ink.max(axis=1, keepdims=True), 1e-6)
    ink.clip(-np.inf, 1, out=ink)
    growth = (_PEN_WIDTH - _pen_width(ink, side)) / 2
    for step in range(_MARGIN):
        for change, amount in ((_thickened, growth - step), (_thinned, -growth - step)):
            rows = np.flatnonzero(amount > 0)
            if len(rows):
                before = ink[rows]
                after = change(before, side)
                after -= before
                after *= np.minimum(amount[rows, None], 1)
                ink[rows] = np.add(before, after, out=after)
    return np.reshape(ink, stack.shape)


def _pen_width(ink: Array, side: int) -> Array:
    """Estimate the stroke width as twice the ink's area over the length of its outline."""
    flat, squares = ink.ravel(), np.zeros((2, ink.size), np.float32)
    for differences, step in zip(squares, (1, side), strict=True):
        np.subtract(flat[step:], flat[:-step], out=differences[:-step])
    across, down = np.square(squares, out=squares)
    across += down
    outline = np.sqrt(across, out=across).reshape(ink.shape)[:, :-side].sum(axis=1)
    width: Array = 2 * ink.sum(axis=1) / np.maximum(outline, 1e-6)
    return width


def _thickened(ink: Array, side: int) -> Array:
    return _among_neighbours(np.maximum, ink, side)


def _thinned(ink: Array, side: int) -> Array:
    """Erode the ink by one pixel, but keep lines that are too thin to survive that."""
    eroded = _among_neighbours(np.minimum, ink, side)
    restored = _thickened(eroded, side)
    eroded += ink
    eroded -= restored
    return eroded


def _among_neighbours(pick: np.ufunc, ink: Array, side: int) -> Array:
    """Gives each pixel the greatest or least value in the 3×3 square round it."""
    # The margins keep rows and pictures apart, so the whole stack is treated as one line of pixels.
    flat, result = ink.ravel(), ink.flatten()
    for step in (1, side):
        pick(result[step:], flat[:-step], out=result[step:])
        pick(result[:-step], flat[step:], out=result[:-step])
    return result.reshape(ink.shape)
