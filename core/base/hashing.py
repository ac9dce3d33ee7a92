"""64-bit hashes that are the same on every machine and in every run."""

import hashlib
from collections.abc import Iterable

import numpy as np

from core.base.frozen import Array

ODD = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, whose multiples spread evenly


def digests(values: Iterable[bytes]) -> Array:
    return np.frombuffer(b"".join(hashlib.blake2b(value, digest_size=8).digest() for value in values), "<u8")


def text_digests(texts: Iterable[str]) -> Array:
    return digests(text.encode("utf-8", "surrogatepass") for text in texts)


def mixed(numbers: Array) -> Array:
    """Hash uint64 numbers in place, so that close values get unrelated results."""
    for _ in range(2):
        numbers ^= numbers >> np.uint64(32)
        numbers *= ODD
    return numbers
