"""Generated photographs: a shaded, mottled fruit of some colour, on a background of blurred foliage."""

import io

import numpy as np
from PIL import Image

COLOURS = {"cherry": (220, 30, 40), "lemon": (240, 220, 50), "plum": (70, 60, 220)}


def photograph(fruit="cherry", seed=0, size=(96, 96), centre=(0.5, 0.5)):
    random = np.random.default_rng([seed, *COLOURS[fruit]])

    def mottled(cells):
        levels = Image.fromarray(random.uniform(0.3, 1, (cells, cells)).astype(np.float32))
        return np.asarray(levels.resize(size, Image.Resampling.BICUBIC))[..., None]

    down, across = np.indices(size[::-1])
    inside = np.hypot(across - centre[0] * size[0], down - centre[1] * size[1]) < 0.22 * min(size)
    pixels = np.where(
        inside[..., None], (0.5 + mottled(9) / 2) * COLOURS[fruit], mottled(7) * (140, 220, 140)
    )
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def saved(image, format="PNG", **details):
    file = io.BytesIO()
    image.save(file, format, **details)
    return file.getvalue()


def write_folder(folder, count=8, fruits=tuple(COLOURS)):
    for fruit in fruits:
        (folder / fruit).mkdir(parents=True)
        for seed in range(count):
            photograph(fruit, seed).save(folder / fruit / f"{fruit}{seed}.jpg")
    return folder
