"""Frozen values as a zip of JSON and `.npy` arrays. Reading one never runs code or writes anywhere."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from typing import IO, Any, TypeVar

import msgspec
import numpy as np

from core.base import sparse
from core.base.frozen import Array, Tagged
from core.base.progress import report

T = TypeVar("T")
CONTENTS = "contents.json"
_CSR = ("data", "indices", "indptr")
_PIECE = 1 << 20
"""Bytes packed or unpacked between two chances to cancel."""


def pack(
    file: IO[bytes], value: object, level: int = 6, extras: Mapping[str, bytes] | None = None
) -> list[zipfile.ZipInfo]:
    """Arrays stay out of the JSON, which could not hold −∞ or NaN. Returns the entries written."""
    arrays: dict[int, tuple[str, Array]] = {}

    def name(array: Any) -> Any:
        if isinstance(array, np.generic):
            return array.item()
        if isinstance(array, sparse.csr_array):
            return {"shape": array.shape, **{key: name(getattr(array, key)) for key in _CSR}}
        return arrays.setdefault(id(array), (f"arrays/{len(arrays)}.npy", array))[0]

    tree = msgspec.to_builtins(value, enc_hook=name, str_keys=True)
    text = json.dumps(tree, ensure_ascii=False).encode("utf-8", "surrogatepass")
    total, written = len(text) + sum(array.nbytes for _, array in arrays.values()), 0
    with zipfile.ZipFile(file, "w", compresslevel=level) as archive:

        def write(entry: str, data: memoryview) -> None:
            nonlocal written
            archive.compression = zipfile.ZIP_DEFLATED if _worth_packing(data) else zipfile.ZIP_STORED
            # An entry opened by name has a fixed date, so equal values give equal files.
            with archive.open(entry, "w", force_zip64=len(data) > 1 << 30) as stream:
                for start in range(0, len(data), _PIECE):
                    report("Writing", min(written / total, 1))
                    written += stream.write(data[start : start + _PIECE])

        for entry, data in {**(extras or {}), CONTENTS: text}.items():
            write(entry, memoryview(data))
        for entry, array in arrays.values():
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            write(entry, buffer.getbuffer())
        return archive.infolist()


def _worth_packing(data: memoryview) -> bool:
    """Long runs of measurements are slow to pack and hardly shrink."""
    sample = data[len(data) // 2 :][:65_536]
    return len(data) < _PIECE or len(zlib.compress(sample, 1)) < 0.7 * len(sample)


def contents(archive: zipfile.ZipFile, entry: str = CONTENTS) -> Any:
    return json.loads(_read(archive, entry))


def unpack(archive: zipfile.ZipFile, tree: Any, kind: type[T]) -> T:
    """Checks `tree`, which came from `contents`, against `kind` while it fetches the arrays."""

    @cache
    def array(entry: str) -> Array:
        return _array(_read(archive, entry))

    def fetch(wanted: type, reference: Any) -> Any:
        if issubclass(wanted, Tagged):
            return msgspec.convert(reference, wanted.member(reference), dec_hook=fetch, str_keys=True)
        if isinstance(reference, str):
            return array(reference)
        matrix = sparse.csr_array(tuple(array(reference[key]) for key in _CSR), tuple(reference["shape"]))
        # scipy's compiled loops trust these positions, and its own check skips them in an empty matrix.
        if (np.diff(matrix.indptr) < 0).any():
            raise ValueError("a sparse matrix's rows are out of order")
        matrix.check_format(full_check=True)
        return matrix

    return msgspec.convert(tree, kind, dec_hook=fetch, str_keys=True)


def _read(archive: zipfile.ZipFile, entry: str) -> bytes:
    """In pieces, because one whole read would unpack far past the size that the entry declares."""
    info, data = archive.getinfo(entry), io.BytesIO()
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{entry} is packed by an unknown method")
    with archive.open(info) as stream:
        while piece := stream.read(_PIECE):
            report("Opening", min((info.header_offset + 1) / (archive.start_dir + 1), 1))
            data.write(piece)
    return data.getvalue()


def _array(data: bytes) -> Array:
    """Unlike np.load, this allocates nothing on the header's word."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.kind not in "biuf":
        raise ValueError(f"an array holds {dtype}, not numbers")
    flat = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
    return flat.reshape(shape, order="F" if fortran else "C")
