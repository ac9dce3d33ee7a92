"""Paints pictures of fruit on a table, which stand in for photographs in the manual."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

SIDE = 384
_TABLES = ((196, 160, 116), (222, 218, 208), (150, 166, 190), (120, 92, 70))
_SKINS = {"apple": ((200, 45, 40), (140, 190, 60)), "pear": ((150, 190, 60), (205, 185, 70))}


def _half_width(fruit, height):
    """The fruit's outline, for heights from −1 at its top to 1 at its bottom."""
    circle = np.sqrt(np.clip(1 - height**2, 0, 1))
    return circle * (1.08 - 0.12 * height if fruit == "apple" else 0.58 + 0.3 * np.tanh(3 * height))


def paint(fruit, random):
    """An apple or a pear. Either may be green, so colour alone does not tell them apart."""

    def mottled(rows, columns):
        levels = Image.fromarray(random.normal(size=(rows, columns)).astype(np.float32))
        return np.asarray(levels.resize((SIDE, SIDE), Image.Resampling.BICUBIC))

    radius = SIDE * random.uniform(0.2, 0.28) * (1.25 if fruit == "pear" else 1)
    centre, tilt = SIDE * random.uniform(0.38, 0.62, 2) + (0, 15), random.uniform(-0.35, 0.35)
    down, across = (np.indices((SIDE, SIDE)) - centre[::-1, None, None]) / radius
    x, y = across * np.cos(tilt) + down * np.sin(tilt), down * np.cos(tilt) - across * np.sin(tilt)
    depth = np.sqrt(np.clip(_half_width(fruit, y) ** 2 - x**2, 0, None))
    dimple = np.hypot(x / 1.6, y + 1.1) < (0.22 if fruit == "apple" else 0)

    shadow = 0.45 * np.exp(-(((across - 0.3) / 1.0) ** 2 + ((down - 0.85) / 0.35) ** 2))
    table = (1 + 0.05 * mottled(50, 3) - shadow)[..., None] * _TABLES[random.integers(len(_TABLES))]
    light = 0.55 + 0.5 * depth / depth.max() - 0.15 * x + 0.03 * mottled(6, 40) + 0.02 * mottled(120, 120)
    gleam = 110 * np.exp(-((x + 0.25) ** 2 + (y + (0.4 if fruit == "apple" else -0.1)) ** 2) / 0.03)
    skin = light[..., None] * _SKINS[fruit][random.integers(2)] + gleam[..., None]
    pixels = np.where(((depth > 0) & ~dimple)[..., None], skin, table)

    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    up = radius * np.array([np.sin(tilt), -np.cos(tilt)])
    stalk = [tuple(centre + 0.85 * up), tuple(centre + 1.05 * up), tuple(centre + 1.2 * up + (8, 0))]
    ImageDraw.Draw(picture).line(stalk, (80, 55, 30), 6, "curve")
    return picture.filter(ImageFilter.GaussianBlur(1)).resize((256, 256), Image.Resampling.LANCZOS)
