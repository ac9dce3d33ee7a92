"""Gives freed memory back to the system."""

import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps the many small blocks of a large table's cells, though no matrix can fit between them."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
