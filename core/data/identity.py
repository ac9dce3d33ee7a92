"""When two items are the same one. The seal and the warning about repeated items both go by this."""

import hashlib
from collections.abc import Iterable

import numpy as np

from core.base.frozen import Array
from core.data.items import Column, Images, Items, Table, Texts

_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, whose multiples spread evenly


def fingerprints(items: Items) -> Array:
    """One uint64 for each item, made from its contents alone, so that it is the same in any dataset."""
    memo = vars(items)
    if "_fingerprints" not in memo:
        memo["_fingerprints"] = _fingerprints(items)
    return np.asarray(memo["_fingerprints"])


def _fingerprints(items: Items) -> Array:
    if isinstance(items, Table):
        found = np.zeros(len(items), np.uint64)
        for column in items.columns:
            found = _mixed(found ^ _cells(column))
        return found
    if isinstance(items, Texts):
        counts = items.counts
        used = np.flatnonzero(np.bincount(counts.indices))
        words = np.zeros(len(items.vocabulary), np.uint64)
        words[used] = _digests(_encoded(items.vocabulary[word]) for word in used.tolist())
        # A sum takes no notice of the vocabulary's order, which differs between datasets.
        totals = np.zeros(len(counts.data) + 1, np.uint64)
        np.cumsum(words[counts.indices] * counts.data.astype(np.uint64), out=totals[1:])
        found = np.diff(totals[counts.indptr])
        return np.asarray(found ^ fingerprints(items.table) if items.table.columns else found)
    return _digests(items.identities())


def among(items: Items, others: Items) -> Array:
    """Says of each item whether the others hold it too. Only the columns that both have are compared."""
    if not isinstance(items, Images) and not isinstance(others, Images):
        names = [column.name for column in items.table.columns if column.name in others.table]
        if not names and isinstance(items, Table):
            return np.zeros(len(items), bool)
        items, others = (_narrowed(each, names) for each in (items, others))
    return contained(fingerprints(items), fingerprints(others))


def _narrowed(items: Table | Texts, names: list[str]) -> Items:
    whole = names == [column.name for column in items.table.columns]
    return items if whole else items.with_table(Table(tuple(items.table[name] for name in names)))


def contained(numbers: Array, others: Array) -> Array:
    """Does what `np.isin` does, several times faster on a million fingerprints."""
    return _found(numbers, np.sort(others))


def first_ids(items: Items) -> Array:
    """Fingerprints in which equal items differ too, by how many of their kind come before them."""
    prints = fingerprints(items)
    order = np.argsort(prints, kind="stable")
    earlier = np.empty(len(prints), np.uint64)
    earlier[order] = np.arange(len(prints)) - np.searchsorted(prints[order], prints[order])
    return np.asarray(prints + earlier * _ODD)


def joined_ids(ids: Array, added: Array) -> Array:
    """Gives both lists as one. An added id that is taken becomes another, and the same one each time."""
    added, ordered = added.copy(), np.sort(ids)
    while (taken := _found(added, ordered)).any():
        added[taken] = _mixed(added[taken] + _ODD)
    return np.concatenate([ids, added])


def _found(numbers: Array, ordered: Array) -> Array:
    if not len(ordered):
        return np.zeros(len(numbers), bool)
    return np.asarray(ordered[np.searchsorted(ordered, numbers) % len(ordered)] == numbers)


def _cells(column: Column) -> Array:
    gap = np.isnan(column.values)
    if column.type.is_ordered:
        known = (column.values + 0.0).view(np.uint64)  # adding zero turns −0 into 0
    else:
        names = _digests(map(_encoded, (*column.type.categories, "")))
        known = names[np.where(gap, -1, column.values).astype(np.intp)]
    return np.where(gap, _ODD, known)


def _mixed(numbers: Array) -> Array:
    """Lets every bit of a number bear on all the others, so that near values get unrelated results."""
    for _ in range(2):
        numbers ^= numbers >> np.uint64(32)
        numbers *= _ODD
    return numbers


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _digests(values: Iterable[bytes]) -> Array:
    return np.frombuffer(b"".join(hashlib.blake2b(value, digest_size=8).digest() for value in values), "<u8")
