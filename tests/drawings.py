"""Digits and symbols as pen strokes in a unit square, y downward, and pictures of them."""

import numpy as np
from PIL import Image, ImageDraw


def arc(x, y, across, down, start, stop):
    """Clockwise on the page, in degrees from three o'clock."""
    angles = np.radians(np.linspace(start, stop, 24))
    return list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True))


STROKES = {
    "0": [arc(0.5, 0.5, 0.3, 0.5, 270, -90)],
    "1": [[(0.52, 0), (0.48, 1)]],
    "2": [[*arc(0.5, 0.25, 0.27, 0.25, 190, 400), (0.2, 1), (0.85, 1)]],
    "3": [arc(0.45, 0.24, 0.28, 0.24, 210, 450) + arc(0.45, 0.74, 0.33, 0.26, 270, 510)],
    "4": [[(0.3, 0), (0.15, 0.6), (0.85, 0.6)], [(0.68, 0.1), (0.65, 1)]],
    "5": [[(0.8, 0), (0.3, 0), *arc(0.45, 0.7, 0.33, 0.3, 235, 510)]],
    "6": [[(0.7, 0), (0.42, 0.2), (0.25, 0.5), *arc(0.5, 0.75, 0.28, 0.25, 180, -170)]],
    "7": [[(0.15, 0.02), (0.85, 0), (0.42, 1)]],
    "8": [arc(0.5, 0.23, 0.24, 0.23, 90, 450), arc(0.5, 0.73, 0.29, 0.27, 270, 630)],
    "9": [[*arc(0.48, 0.26, 0.27, 0.26, 0, -360), (0.68, 1)]],
    "+": [[(0.5, 0), (0.5, 1)], [(0, 0.5), (1, 0.5)]],
    "-": [[(0, 0.5), (1, 0.5)]],
    "/": [[(1, 0), (0, 1)]],
    "=": [[(0, 0.3), (1, 0.3)], [(0, 0.7), (1, 0.7)]],
    "Δ": [[(0.5, 0), (1, 1), (0, 1), (0.5, 0)]],
}


def placed(glyph, size=0.7, corner=(0.15, 0.15), slant=0.0):
    """The glyph's strokes, in fractions of the sheet."""
    shear = np.array([[1, 0], [-slant, 1]])
    return [((np.array(stroke) - 0.5) @ shear + 0.5) * size + corner for stroke in STROKES[glyph]]


def picture(glyph, side=112, pen=0.05, **place):
    sheet = Image.new("L", (3 * side, 3 * side))
    draw, width = ImageDraw.Draw(sheet), round(3 * side * pen)
    for stroke in placed(glyph, **place):
        draw.line([tuple(point) for point in (stroke * 3 * side).tolist()], 255, width, "curve")
    return np.asarray(sheet.reduce(3))
