"""Saves immutable values as a zip of JSON and `.npy` arrays. Loading runs no code and writes no file."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import IO, Any, TypeVar

import msgspec
import numpy as np

from core.base import limits, sparse
from core.base.frozen import Array, Packed, Tagged
from core.base.json_outline import outline
from core.base.progress import report

T = TypeVar("T")
CONTENTS = "contents.json"
HEADER = "perceptory.json"
"""Name of the zip entry that gives a saved file's format, and whether the window wrote it."""
_CSR = ("data", "indices", "indptr")
_PIECE = 1 << 20
"""Bytes compressed or decompressed between two checks for cancellation."""
_SAMPLE = 16_384  # bytes
FREE_VALUES = 5_000_000  # which any file may hold, as they parse in a second or two
_VALUES_PER_ITEM = 10  # for an email: its object, its four fields and its sender


def pack(
    file: IO[bytes], value: object, level: int = 6, extras: Mapping[str, bytes] | None = None
) -> list[zipfile.ZipInfo]:
    """Write `value` to a zip, with each array as an `.npy` entry beside the JSON. Return the entries."""
    arrays: dict[int, tuple[str, Array]] = {}

    def name(array: Any) -> Any:
        if isinstance(array, np.generic):
            return array.item()
        if isinstance(array, Packed):
            return array.packed()
        if not isinstance(array, np.ndarray) and isinstance(array, sparse.csr_array):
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
    """Whether to compress an entry. A large one is stored as it is unless a sample of it halves."""
    sample = data[len(data) // 2 :][:_SAMPLE]
    return len(data) < 8 * _SAMPLE or len(zlib.compress(sample, 1)) < 0.5 * len(sample)


def contents(archive: zipfile.ZipFile, entry: str = CONTENTS) -> Any:
    _check_values(archive, entry)
    return json.loads(_read(archive, entry).decode("utf-8", "surrogatepass"))


def _check_values(archive: zipfile.ZipFile, entry: str) -> None:
    """Refuse JSON with far more values than a real file can have, before parsing exhausts memory."""
    # Real values are either words, which take room even when compressed, or come with rows of an array.
    info = archive.getinfo(entry)
    arrays = sum(other.file_size for other in archive.infolist() if other.filename.endswith(".npy"))
    left = FREE_VALUES + 2 * info.compress_size + min(arrays // 2, _VALUES_PER_ITEM * limits.ROWS.most)
    for marks in outline(_pieces(archive, entry)) if info.file_size > FREE_VALUES // 3 else ():
        # A list or an object takes three times the memory of a word, and padding counts too.
        left -= marks.count(b",") + 3 * (marks.count(b"[") + marks.count(b"{")) + len(marks) // 16
        if left < 0:
            raise ValueError("it lists far more values than its items and its model can have")


def unpack(archive: zipfile.ZipFile, tree: Any, kind: type[T]) -> T:
    """Build a validated value of type `kind` from the JSON `tree`, loading the arrays that it names."""

    @cache
    def array(entry: str) -> Array:
        return _array(_read(archive, entry))

    def fetch(wanted: type, reference: Any) -> Any:
        if issubclass(wanted, Tagged):
            return msgspec.convert(reference, wanted.member(reference), dec_hook=fetch, str_keys=True)
        if issubclass(wanted, Packed):
            return wanted.unpacked(reference, array)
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
    data = io.BytesIO()
    data.writelines(_pieces(archive, entry))
    return data.getvalue()


def _pieces(archive: zipfile.ZipFile, entry: str) -> Iterator[bytes]:
    """Stream a zip entry in chunks. A single read could decompress far past the entry's declared size."""
    info = archive.getinfo(entry)
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{entry} is packed by an unknown method")
    with archive.open(info) as stream:
        while piece := stream.read(_PIECE):
            report("Opening", min((info.header_offset + 1) / (archive.start_dir + 1), 1))
            yield piece


def _array(data: bytes) -> Array:
    """Parse `.npy` bytes as a numeric array. Unlike `np.load`, never allocate what a header claims."""
    start = 10 + int.from_bytes(data[8:10], "little")
    shape, fortran, dtype = _array_header(data[:start])
    if dtype.kind not in "biuf":
        raise ValueError(f"an array holds {dtype}, not numbers")
    flat = np.frombuffer(data, dtype, math.prod(shape), start)
    return flat.reshape(shape, order="F" if fortran else "C")


@lru_cache(256)  # parsing one is slow, and a wide table has thousands that are alike
def _array_header(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    stream = io.BytesIO(header)
    np.lib.format.read_magic(stream)
    return np.lib.format.read_array_header_1_0(stream)
