"""Synthetic two-dimensional datasets, such as blobs and moons, generated from a seed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np

from core.base.frozen import Array
from core.base.settings import Setting, Settings
from core.data.dataset import Dataset
from core.data.items import Column, Table

SIZE = Setting(
    "size", "Points", 200, "How many points to generate.", 10, 1_000_000,
    stops=(20, 50, 100, 140, 200, 300, 500, 1000, 2000, 5000, 10_000, 100_000),
)  # fmt: skip
NOISE = Setting(
    "noise", "Noise", 0.15, "The standard deviation of the scatter added to each point.", 0, 10,
    stops=(0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.55, 0.6, 0.7, 0.85, 1, 1.5, 2),
)  # fmt: skip
CLASSES = Setting("classes", "Classes", 2, "How many classes to generate.", 2, 10, stops=tuple(range(2, 11)))

# A shape takes each point's class, the number of classes, and a random stream; it gives x₁ + i·x₂.
PointMaker = Callable[[Array, int, np.random.Generator], Array]


def _blobs(labels: Array, classes: int, random: np.random.Generator) -> Array:
    radius = 1.35 / np.sin(np.pi / classes)  # neighbours stay equally far apart
    return np.asarray(-radius * np.exp(1j * (0.6 + 2 * np.pi * labels / classes)) + (0.4 + 0.3j))


def _moons(labels: Array, classes: int, random: np.random.Generator) -> Array:
    arc = 2 * np.exp(1j * random.uniform(0, np.pi, len(labels))) - (1 + 0.5j)
    return np.asarray(np.where(labels == 0, arc, -arc))


def _circles(labels: Array, classes: int, random: np.random.Generator) -> Array:
    return np.asarray((1 + 1.2 * labels) * np.exp(2j * np.pi * random.random(len(labels))))


def _xor(labels: Array, classes: int, random: np.random.Generator) -> Array:
    across, up = random.uniform(0.3, 2.3, (2, len(labels)))
    return np.asarray(random.choice([-1, 1], len(labels)) * (across + 1j * np.where(labels == 0, up, -up)))


def _spiral(labels: Array, classes: int, random: np.random.Generator) -> Array:
    along = np.sqrt(random.uniform(0.01, 1, len(labels)))
    return np.asarray(3 * along * np.exp(2j * np.pi * (2.5 * along + labels) / classes))


@dataclass(frozen=True)
class Generator:
    title: str
    shape: PointMaker
    settings: tuple[Setting, ...]

    def make(self, settings: Settings, seed: int) -> Dataset:
        size, classes = settings["size"], settings.get("classes", 2)
        random = np.random.default_rng([seed, 1])  # a stream apart from the split's
        labels = random.permutation(np.arange(size, dtype=np.int32) % classes)
        points = self.shape(labels, classes, random)
        scatter = random.normal(0, settings["noise"], (2, size))
        # Two decimals, so that the arithmetic on screen can be checked by hand.
        across, up = np.round(np.array([points.real, points.imag]) + scatter, 2)
        table = Table((Column("x₁", across), Column("x₂", up)))
        return Dataset(self.title, table, labels, tuple(ascii_uppercase[:classes]))


GENERATORS = {
    # At seed 0 a perceptron corrects itself over three passes of these blobs, and then converges.
    "blobs": Generator("Blobs", _blobs, (replace(SIZE, default=140), replace(NOISE, default=0.55), CLASSES)),
    "moons": Generator("Moons", _moons, (SIZE, replace(NOISE, default=0.3))),
    "circles": Generator("Circles", _circles, (SIZE, replace(NOISE, default=0.2), CLASSES)),
    "xor": Generator("XOR", _xor, (SIZE, NOISE)),
    "spiral": Generator(
        "Spiral", _spiral, (replace(SIZE, default=300), replace(NOISE, default=0.1), CLASSES)
    ),
}
