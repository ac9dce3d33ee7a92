"""Merges the different spellings of one label or category."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np

from core.base.frozen import Array
from core.data.numbers import MISSING_MARKERS, parse_number, unguarded

_WHOLE = re.compile(r"([+-]?[0-9]+)[.,]0{1,2}|([+-]?[0-9])(?:\.0+)?(?:e\+0+)?", re.IGNORECASE)
# Spreadsheets write TRUE and FALSE in the user's language.
_YES = ("1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина")
_NO = ("0", "false", "f", "no", "n", "falsch", "faux", "falso", "onwaar", "ложь")
_TYPOGRAPHY = str.maketrans("’‘ʼ“”‐‑–—", "'''\"\"----", "\u200e\u200f\u0640\xad")
VOWEL_MARKS = re.compile("[\u064b-\u0652\u0670\u05b0-\u05bd\u05c1\u05c2\u05c7]")
_GENOTYPE = re.compile(r"(?:([a-z])\1+)+", re.IGNORECASE)
TRUTH = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


def tidy(cell: str) -> str:
    """Clean a cell of invisible differences, outer spaces and the apostrophe that guards against formulas."""
    text = unicodedata.normalize("NFC", unguarded(cell)).replace("\xa0", " ").replace("\0", "")
    return text.strip().strip("\ufeff\u200b")


def folded(cell: str) -> str:
    """A comparison key that ignores case, spacing, typography and a closing full stop."""
    text = " ".join(unicodedata.normalize("NFKC", tidy(cell)).split())
    text = text if text.isascii() else VOWEL_MARKS.sub("", text.translate(_TYPOGRAPHY))
    if re.fullmatch(r"\+[0-9]+", text):
        return text[1:]
    return (text.removesuffix(".") or text).casefold()


def truth(cell: str) -> bool | None:
    """Parse yes or no in their usual spellings as True or False. Any other cell gives None."""
    return TRUTH.get(folded(plain(cell)))


def unify(spellings: Sequence[str], counts: Array, merge: bool, known: Collection[str] = ()) -> list[str]:
    """Map each spelling to a `known` name, or else to its commonest variant. A missing value maps to ""."""
    names = [plain(spelling) for spelling in spellings]
    key = _merging_key({*names, *known}) if merge else None
    if key:
        chosen: dict[str, str] = {}
        oddness = [n.endswith(".") + (not n.isascii()) + (n.isupper() and len(n) > 3) / 2 for n in names]
        for i in np.lexsort((np.array(oddness), -counts)).tolist():
            chosen.setdefault(key(names[i]), names[i])
        names = [chosen[key(name)] for name in names]
    matches = _among_known(spellings, known, key)
    return [matches.get(spelling, name) for spelling, name in zip(spellings, names, strict=True)]


def known_name(spelling: str, known: Collection[str], merge: bool) -> str | None:
    """The `known` name that a cell is a spelling of, by the rules of `unify`, or None."""
    key = _merging_key({plain(spelling), *known}) if merge else None
    return _among_known([spelling], known, key).get(spelling)


def _among_known(
    spellings: Sequence[str], known: Collection[str], merging: Callable[[str], str] | None
) -> dict[str, str]:
    """Match spellings to known names by ever looser comparisons, skipping any that fits two names."""
    likenesses: list[Callable[[str], object]] = [str, plain, *([merging] if merging else []), numeric_value]
    if all(truth(name) is not None for name in known):
        likenesses.append(truth)
    matches: dict[str, str] = {}
    for key in likenesses:
        if not known or len(matches) == len(spellings):
            break
        names, shared = {key(name): name for name in known}, Counter(map(key, known))
        for spelling in spellings:
            if spelling not in matches and (own := key(spelling)) is not None and shared[own] == 1:
                matches[spelling] = names[own]
    return matches


def numeric_value(name: str) -> float | None:
    """A name's value as a number, so that 01730 matches 1730. None for words and for very long codes."""
    if len(name) > 15:
        return None
    return parse_number(name, ",") if (value := parse_number(name)) is None else value


def _merging_key(names: set[str]) -> Callable[[str], str] | None:
    """A key that is equal for the names that can merge without loss, or None if no names can."""
    # Where several letters come in both cases, as in an alphabet, the case is the point.
    if sum(len(name) == 1 and name.islower() and name.upper() in names for name in names) > 2:
        return None
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(folded(name), []).append(name)
    apart = {key for key, group in alike.items() if group[1:] and _differ_in_meaning(group)}
    return (lambda name: plain(name) if folded(name) in apart else folded(name)) if apart else folded


def _differ_in_meaning(spellings: list[str]) -> bool:
    """Whether variants of one name must stay apart, as the genotypes Aa and aa or the units mW and MW do."""
    if len({marks for name in spellings if (marks := tuple(VOWEL_MARKS.findall(name)))}) > 1:
        return True
    name = spellings[0].removesuffix(".")
    if len({each.removesuffix(".") for each in spellings}) == 1 or not name.isalpha():
        return False
    unusual = any(each not in (each.lower(), each.upper(), each.title()) for each in spellings)
    return bool(_GENOTYPE.fullmatch(name)) or (unusual and len(name) <= 3 and truth(name) is None)


def plain(spelling: str) -> str:
    name = tidy(spelling)
    if (
        name[:1] == "−" and parse_number(name) is not None
    ):  # a real minus sign would make a second class of −1
        name = "-" + name[1:]
    if whole := _WHOLE.fullmatch(name):
        return whole[1] or whole[2]
    return "" if name in MISSING_MARKERS else name
