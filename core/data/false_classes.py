"""Detects label values that look like classes but are not.

They are markers of a missing label, other spellings of yes and no, the same tags in another order, and the
rows of totals that a spreadsheet puts among the data.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

import numpy as np

from core.base.formatting import listed, quoted
from core.base.frozen import Array

Truth = Callable[[str], bool | None]
"""A function that reads a name as yes or no, and gives None for any other name."""

_MISSING = re.compile(r"#?n/?a|n\.a\.|<na>|nan|null|\\n|[-–—]+|#[\w/¡]+[!?]|\((blank|empty)\)", re.IGNORECASE)
_MISSING_BESIDE_YES_AND_NO = ("none", "nil", "missing", ".")
_BETWEEN_TAGS = re.compile(r"\s*[#|;,+&/]\s*")
_TOTAL_WORD = (
    r"(?:grand |sub[- ]?|sous-)?totals?(?: général| general)?|sum|(?:zwischen)?summe|gesamt"
    r"|(?:gesamt)?ergebnis|(?:grand )?(?:average|count)"
)
_TOTAL = re.compile(rf"(?:(.+?)[ :-]+)??(?:{_TOTAL_WORD}):?|(?:{_TOTAL_WORD})[ :-]+(?:for |of )?(.+)", re.I)
_MOST_TOTALS = 2000
_REMEDY = "To take labels as they are written, turn merging off (--no-merge)."


def mended(counts: Mapping[str, int], truth: Truth) -> tuple[dict[str, str], list[str]]:
    """Map each false class to the class that it means, or to "" for no label, with notes for the user.

    `counts` gives the number of items with each name.
    """
    meant, notes = dict.fromkeys(_missing_markers(counts, truth), ""), []
    if meant:
        notes.append(f"{listed(meant)} is read as no label. {_REMEDY}")
    counts = {name: count for name, count in counts.items() if name not in meant}
    if truths := _merged_truths(counts, truth):
        meant |= truths
        notes.append(
            f"{', and '.join(f'{quoted(a)} is read as {quoted(b)}' for a, b in truths.items())}. {_REMEDY}"
        )
    elif reordered := _reordered_tags(counts):
        pair = "{} and {}".format(*map(quoted, next(iter(reordered.items()))))
        if len({len(_tags(name)) for name in counts}) > 1:
            meant |= reordered
            notes.append(
                f"an item has several tags, and each set of them is one class. Their order is ignored, as in "
                f"{pair}. {_REMEDY}"
            )
        else:  # always two parts may well be a direction, as in “en|fr”
            notes.append(
                f"{pair} differ only in order. If they are one class, give them one name (--rename)."
            )
    return meant, notes


def among_known(names: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Map missing markers and totals to "", and reordered tags to the matching `known` class of a model."""
    by_tags, meant = {_tags(name): name for name in known}, {}
    for name in set(names) - set(known):
        if _MISSING.fullmatch(name) or _names_total(name, known):
            meant[name] = ""
        elif len(by_tags) == len(known) and len(set(map(len, by_tags))) > 1:
            meant[name] = by_tags.get(_tags(name), name)
    return meant


def _missing_markers(names: Collection[str], truth: Truth) -> list[str]:
    """The names, such as NA, that stand for a missing label. At least two classes always remain."""
    markers = [name for name in names if _MISSING.fullmatch(name)]
    words = [name for name in names if name.lower() in _MISSING_BESIDE_YES_AND_NO]
    others = [name for name in names if name not in markers]
    if {truth(name) for name in others if name not in words} == {True, False}:
        return markers + words
    return [marker for marker in markers if not _is_code(marker, others)] if len(others) > 1 else []


def _is_code(marker: str, others: list[str]) -> bool:
    """Whether a missing-value marker is a real class here, as NA is beside EU and AS, or “-” beside “+”."""
    alike = sum(len(name) == len(marker) and name.isupper() == marker.isupper() for name in others)
    is_sign = not marker.strip("-") and "+" in others
    return is_sign or (2 * alike >= len(others) and alike >= (1 if marker == "NA" else 5))


def _merged_truths(counts: Mapping[str, int], truth: Truth) -> dict[str, str]:
    """If every name means yes or no, such as True, 1, False and 0, map each to its best spelling."""
    lowered = {name.lower() for name in counts}
    # A lone letter may mean anything, as the N of T, F and N does.
    partners = {"t": {"f", "true"}, "f": {"t", "false"}, "y": {"n", "yes"}, "n": {"y", "no"}}
    if set(map(truth, counts)) != {True, False} or any(
        not partners[letter] & lowered for letter in partners.keys() & lowered
    ):
        return {}
    return _merged(sorted(counts, key=lambda name: (len(name) == 1, name.isdigit(), -counts[name])), truth)


def _tags(name: str) -> frozenset[str]:
    return frozenset(filter(None, _BETWEEN_TAGS.split(name)))


def _reordered_tags(counts: Mapping[str, int]) -> dict[str, str]:
    """Map each name that lists another's tags in a different order to the commonest of those orders."""
    several = [name for name in counts if len(_tags(name)) > 1]
    return _merged(sorted(several, key=lambda name: -counts[name]), _tags)


def _merged(best_first: Iterable[str], key: Callable[[str], Hashable]) -> dict[str, str]:
    best: dict[Hashable, str] = {}
    return {name: kept for name in best_first if (kept := best.setdefault(key(name), name)) != name}


def _names_total(name: str, others: Collection[str]) -> bool:
    """Whether the name is that of a total: “Grand Total”, or “retail Total” beside “retail”."""
    found = _TOTAL.fullmatch(name)
    return found is not None and all(subject is None or subject in others for subject in found.groups())


def total_rows(names: Sequence[str], codes: Array, numbers: Iterable[Array], is_label: bool) -> Array:
    """Mark the rows that a category column names as totals. `codes` are positions in `names`, or NaN."""
    # The name alone proves nothing, since an eclipse may be “Total”. Each row with that name must also add up
    # the rows above it in some number column, unless it would be a class of a single item.
    known = set(names)
    named = np.isin(codes, [code for code, name in enumerate(names) if _names_total(name, known)])
    rows, proven = np.flatnonzero(named), np.zeros(len(codes), bool)
    if not 0 < len(rows) <= _MOST_TOTALS:
        return proven
    sums = np.array([_add_up(values, named) for values in numbers], bool).reshape(-1, len(rows))
    by_name = defaultdict(list)
    for position, code in enumerate(codes[rows].tolist()):
        by_name[code].append(position)
    for own in by_name.values():
        proven[rows[own]] = (is_label and len(own) == 1) or sums[:, own].all(axis=1).any()
    return proven


def _add_up(values: Array, totals: Array) -> Array:
    """For each row marked in `totals`, whether it sums the other rows since the start or an earlier total."""
    running = np.nancumsum(np.where(totals, 0, values))[totals]
    since = np.tril(running[:, None] - np.append(0, running[:-1]))
    return np.asarray((np.isclose(values[totals, None], since, rtol=1e-4, atol=0) & (since != 0)).any(axis=1))
