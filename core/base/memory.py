"""Says when freed memory goes back to the system."""

import ctypes
import platform

GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
"""The C library, where it is the one whose allocator takes these options."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_is_reusing = False


def reuse_freed_memory() -> None:
    """Ask glibc to keep freed arrays' memory for the next ones. Fresh pages cost more than most sums do."""
    global _is_reusing
    _is_reusing = True
    if GLIBC:
        GLIBC.mallopt(_M_MMAP_THRESHOLD, 64 << 20)
        GLIBC.mallopt(_M_TRIM_THRESHOLD, 256 << 20)


def release_freed_memory() -> None:
    """Ask glibc to return freed memory, such as a large table's cells, unless it is kept for reuse."""
    if GLIBC and not _is_reusing:
        GLIBC.malloc_trim(0)
