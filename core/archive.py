"""Frozen values as a zip of JSON and `.npy` arrays. Reading one never runs code or writes anywhere."""

import io
import json
import math
import zipfile
from typing import IO, Any, TypeVar

import msgspec
import numpy as np
from scipy import sparse

from core.frozen import Array

T = TypeVar("T")
CONTENTS = "contents.json"
_QUICK_ABOVE = 20_000_000  # bytes in one array


def pack(file: IO[bytes], value: object, level: int = 6) -> None:
    """Arrays stay out of the JSON, which could not hold −∞ or NaN."""
    with zipfile.ZipFile(file, "w") as archive:
        names: dict[int, str] = {}

        def write(name: str, data: bytes) -> None:
            # A ZipInfo has a fixed date, so equal values give equal files.
            effort = 1 if len(data) > _QUICK_ABOVE else level
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, effort)

        def store(array: Any) -> Any:
            if isinstance(array, np.generic):
                return array.item()
            if isinstance(array, sparse.csr_array):
                return {"shape": array.shape, **{key: store(getattr(array, key)) for key in _CSR}}
            if id(array) not in names:
                names[id(array)] = f"arrays/{len(names)}.npy"
                buffer = io.BytesIO()
                np.save(buffer, array, allow_pickle=False)
                write(names[id(array)], buffer.getvalue())
            return names[id(array)]

        write(CONTENTS, json.dumps(msgspec.to_builtins(value, enc_hook=store, str_keys=True)).encode())


def contents(archive: zipfile.ZipFile) -> Any:
    return json.loads(archive.read(CONTENTS))


def unpack(archive: zipfile.ZipFile, tree: Any, kind: type[T]) -> T:
    """Checks `tree`, which came from `contents`, against `kind` while it fetches the arrays."""

    def fetch(_: type, reference: Any) -> Any:
        if isinstance(reference, str):
            return _array(archive.read(reference))
        parts = tuple(_array(archive.read(reference[key])) for key in _CSR)
        matrix = sparse.csr_array(parts, tuple(reference["shape"]))
        matrix.check_format(full_check=True)
        return matrix

    return msgspec.convert(tree, kind, dec_hook=fetch, str_keys=True)


_CSR = ("data", "indices", "indptr")


def _array(data: bytes) -> Array:
    """Unlike np.load, this allocates nothing on the header's word."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "biuf":
        raise ValueError(f"an array holds {dtype}, not numbers")
    flat = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
    return flat.reshape(shape, order="F" if fortran else "C")
