"""Gives freed memory back to the system."""

import ctypes
import sys


def release_freed_memory() -> None:
    """Ask glibc to return freed heap memory, such as a large table's cells, to the operating system."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
