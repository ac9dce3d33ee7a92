"""What the process holds with every tab closed, and whether that grows."""

import gc
import statistics
from typing import NamedTuple

from PySide6.QtWidgets import QApplication

from benchmarks.desk import resident_megabytes
from gui.state.controller import Controller

WARM_UP = 1000
"""Modules are still being imported and caches filled for this many actions, or a fifth of the run if more."""
ALLOWANCE = {"megabytes": 1.25, "objects": 1.25, "widgets": 1.25}
"""How much of its first value each may have at the end."""


class Reading(NamedTuple):
    actions: int
    megabytes: float
    objects: int
    widgets: int
    tabs: int
    """The closed tabs whose data is still held."""

    @classmethod
    def after(cls, actions):
        """It frees nothing before it reads the megabytes, since nobody does that for a real user."""
        megabytes = resident_megabytes()
        gc.collect()
        objects = gc.get_objects()
        tabs = sum(type(each) is Controller for each in objects)
        return cls(
            actions, megabytes, len(objects) + gc.get_freeze_count(), len(QApplication.allWidgets()), tabs
        )

    def __str__(self):
        return (
            f"{self.megabytes:.0f} MB, {self.objects:,} objects, {self.widgets} widgets, "
            f"{self.tabs} closed tabs still held"
        )


def growth(readings):
    """Lists what has grown, from the first three readings after the warm-up to the last three."""
    found = ["a closed tab was still held"] if any(reading.tabs for reading in readings) else []
    warm = [reading for reading in readings if reading.actions >= max(WARM_UP, readings[-1].actions / 5)]
    for name, allowed in ALLOWANCE.items() if warm else ():
        first, last = (
            statistics.median(getattr(each, name) for each in ends) for ends in (warm[:3], warm[-3:])
        )
        if last > allowed * first:
            found.append(f"the {name} grew from {first:,.0f} to {last:,.0f}")
    return found
