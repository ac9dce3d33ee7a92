"""The signal that tells every tab when an encoder has been installed or removed."""

from functools import cache

from PySide6.QtCore import QObject, Signal


class _Events(QObject):
    changed = Signal()


events = cache(_Events)
