"""The Boundary page: regions to watch, probe and paint on."""

from gui.pages.boundary.page import BoundaryPage

__all__ = ["BoundaryPage"]
