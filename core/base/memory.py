"""Says when freed memory goes back to the system."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_is_reusing = False


def reuse_freed_memory() -> None:
    """Ask glibc to keep freed arrays' memory for the next ones. Fresh pages cost more than most sums do."""
    global _is_reusing
    _is_reusing = True
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_MMAP_THRESHOLD, 64 << 20)
        set_option(_M_TRIM_THRESHOLD, 256 << 20)


def release_freed_memory() -> None:
    """Ask glibc to return freed memory, such as a large table's cells, unless it is kept for reuse."""
    if (
        sys.platform == "linux"
        and not _is_reusing
        and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None))
    ):
        trim(0)
