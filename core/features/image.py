"""The feature groups for pictures, the default first."""

from core.features.grid import OnOff, Pixels
from core.features.shape import Shape
from core.features.strokes import Strokes

__all__ = ["IMAGE_GROUPS", "OnOff", "Pixels", "Shape", "Strokes"]

IMAGE_GROUPS = (Strokes, Pixels, OnOff, Shape)
