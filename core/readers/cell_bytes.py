"""The bytes of an Arrow array of text, for checking many cells at once. arro3 has no method for that."""

import ctypes

import numpy as np
from arro3 import core as arrow

from core.base.frozen import Array
from core.readers.cells import STRING

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _ArrowArray(ctypes.Structure):
    """The start of an array in Arrow's C data interface."""

    _fields_ = (
        *((name, ctypes.c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")),
        ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    )


def bytes_of(chunk: arrow.Array) -> tuple[Array, Array]:
    """Where each cell starts and the last one ends, and the UTF-8 of them all, followed by a zero byte."""
    _, capsule = chunk.cast(STRING).__arrow_c_array__()
    array = _ArrowArray.from_address(_capsule_pointer(capsule, b"arrow_array"))
    offsets = np.frombuffer(
        ctypes.string_at(array.buffers[1] + 4 * array.offset, 4 * len(chunk) + 4), np.int32
    )
    text = ctypes.string_at((array.buffers[2] or 0) + int(offsets[0]), int(offsets[-1] - offsets[0]))
    return offsets - offsets[0], np.frombuffer(text + b"\0", np.uint8)
