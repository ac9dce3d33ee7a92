"""IDX, the format of MNIST: one file of pictures and one of labels."""

import math
import re
from collections.abc import Sequence
from functools import reduce

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.frozen import Array
from core.data.items import Images
from core.readers.formats.file_tree import File
from core.readers.formats.picture import as_ink
from core.readers.log import Collection, ReadLog

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_TEST = re.compile(r"t10k|test", re.IGNORECASE)


def dimensions(head: bytes) -> int:
    """The number of dimensions in an IDX header: 3 for pictures, 1 for labels, and 0 if it is not IDX."""
    return head[3] if len(head) >= 4 and head[:2] == b"\0\0" and head[2] in _TYPES and head[3] <= 4 else 0


def parse_idx(data: bytes) -> Array:
    start = 4 + 4 * dimensions(data)
    if start == 4 or len(data) < start:
        raise InputError("It does not start as an IDX file does.")
    shape = np.frombuffer(data[4:start], ">u4").tolist()
    dtype = np.dtype(_TYPES[data[2]])
    needed = math.prod(shape) * dtype.itemsize
    if needed != len(data) - start:
        raise InputError(
            f"It declares {' × '.join(f'{size:,}' for size in shape)} values, which take {needed:,} bytes, "
            f"but it holds {len(data) - start:,}."
        )
    if not needed:
        raise InputError("It is empty.")
    limits.ROWS.check(shape[0])
    values = np.frombuffer(data, dtype, offset=start).reshape(shape)
    if dtype.kind == "f" and not -1e30 < float(values.min()) <= float(values.max()) < 1e30:
        raise InputError("It holds a value that is not a usable number.")
    return values


def partner(file: File, beside: Sequence[File]) -> File | None:
    """Find by name the label file that goes with an IDX picture file, or the other way round."""
    ours = _key(file)
    return next((other for other in beside if _key(other) == (ours[0], not ours[1])), None)


def _key(file: File) -> tuple[tuple[str, ...], bool]:
    name = file.name.lower()
    bare = re.sub(r"images?|labels?|idx\d?|ubyte|[-._ ]", "", name)
    return (*file.parts[:-1], bare), "label" in name or "idx1" in name


def read_idx(files: Sequence[File], beside: Sequence[File], log: ReadLog) -> Collection:
    """Read IDX picture files and their labels as one collection. Those named as a test stay the test."""
    log.format = "IDX pictures"
    files = sorted(files, key=lambda file: bool(_TEST.search(file.name)))
    stacks, labels, places, tests = [], [], [], []
    for file in files:
        stack = _values(file, (3,), "pictures", log)
        limits.PICTURE_SIZE.check(math.prod(stack.shape[1:]))
        stacks.append(Images.of(as_ink(stack, log)))
        labels += _labels(file, beside, len(stack), log)
        places += [f"{file.name}, picture {number + 1}" for number in range(len(stack))]
        tests += [bool(_TEST.search(file.name))] * len(stack)
    images = reduce(Images.joined, stacks)
    return Collection(images, labels, {"picture": places}, np.array(tests) if len(set(tests)) == 2 else None)


def _values(file: File, allowed: tuple[int, ...], what: str, log: ReadLog) -> Array:
    log.files.append(file.on_disk)
    try:
        values = parse_idx(file.read())
    except InputError as error:
        raise InputError(f"In {quoted(file.name)}: {error}") from None
    if values.ndim not in allowed:
        raise InputError(f"{quoted(file.name)} has {values.ndim} dimensions, so it does not hold {what}.")
    return values


def _labels(pictures: File, beside: Sequence[File], count: int, log: ReadLog) -> list[str]:
    file = partner(pictures, beside)
    if file is None:
        if log.expected is None:
            raise InputError(
                f"No labels lie beside {quoted(pictures.name)}. Their file has the same name, "
                "with “labels” for “images” and “idx1” for “idx3”."
            )
        return [""] * count
    values = _values(file, (1,), "labels", log)
    if len(values) != count:
        raise InputError(f"It has {count:,} pictures, but {quoted(file.name)} has {len(values):,} labels.")
    return [f"{value:.10g}" for value in values.tolist()]
