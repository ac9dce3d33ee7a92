"""Says when freed memory goes back to the system."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def reuse_freed_memory() -> None:
    """Ask glibc to keep freed arrays' memory for the next ones. Fresh pages cost more than most sums do."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_MMAP_THRESHOLD, 64 << 20)
        set_option(_M_TRIM_THRESHOLD, 256 << 20)


def release_freed_memory() -> None:
    """Ask glibc to return freed heap memory, such as a large table's cells, to the operating system."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
