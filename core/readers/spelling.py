"""Labels and categories that are written in more than one way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np

from core.base.frozen import Array
from core.readers.numbers import GAPS, parse_number, unguarded

_WHOLE = re.compile(r"([+-]?[0-9]+)[.,]0{1,2}|([+-]?[0-9])(?:\.0+)?(?:e\+0+)?", re.IGNORECASE)
# Spreadsheets write TRUE and FALSE in the user's language.
_YES = ("1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина")
_NO = ("0", "false", "f", "no", "n", "falsch", "faux", "falso", "onwaar", "ложь")
TRUTH = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


def tidy(cell: str) -> str:
    """Removes the differences that cannot be seen, and the apostrophe that guards against formulas."""
    text = unicodedata.normalize("NFC", unguarded(cell)).replace("\xa0", " ").replace("\0", "")
    return text.strip().strip("\ufeff\u200b")


def folded(cell: str) -> str:
    """Gives one key to names that differ only in case, spaces, width or a closing full stop."""
    text = " ".join(unicodedata.normalize("NFKC", tidy(cell)).split())
    if re.fullmatch(r"\+[0-9]+", text):
        return text[1:]
    return (text.removesuffix(".") or text).casefold()


def truth(cell: str) -> bool | None:
    """Reads yes and no in their usual spellings. Any other cell gives None."""
    return TRUTH.get(folded(_plain(cell)))


def unify(spellings: Sequence[str], counts: Array, merge: bool, known: Collection[str] = ()) -> list[str]:
    """Names each spelling by a known name, or else by the commonest of its kind. A gap's name is empty."""
    names = [_plain(spelling) for spelling in spellings]
    merge = merge and not _case_matters({*names, *known})
    if merge:
        chosen: dict[str, str] = {}
        oddness = [n.endswith(".") + (not n.isascii()) + (n.isupper() and len(n) > 3) / 2 for n in names]
        for i in np.lexsort((np.array(oddness), -counts)).tolist():
            chosen.setdefault(folded(names[i]), names[i])
        names = [chosen[folded(name)] for name in names]
    matches = _among_known(spellings, known, merge)
    return [matches.get(spelling, name) for spelling, name in zip(spellings, names, strict=True)]


def _among_known(spellings: Sequence[str], known: Collection[str], merge: bool) -> dict[str, str]:
    """Tries ever looser likenesses. One that fits two known names settles nothing."""
    likenesses: list[Callable[[str], object]] = [str, _plain, *([folded] if merge else []), _value]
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


def _value(name: str) -> float | None:
    """A spreadsheet turns the code 01730 into 1730. Longer codes than a float can hold are left alone."""
    if len(name) > 15:
        return None
    return parse_number(name, ",") if (value := parse_number(name)) is None else value


def _case_matters(names: set[str]) -> bool:
    """Where several letters come in both cases, as in an alphabet, the case is the point."""
    return sum(len(name) == 1 and name.islower() and name.upper() in names for name in names) > 2


def _plain(spelling: str) -> str:
    name = tidy(spelling)
    if (
        name[:1] == "−" and parse_number(name) is not None
    ):  # a real minus sign would make a second class of −1
        name = "-" + name[1:]
    if whole := _WHOLE.fullmatch(name):
        return whole[1] or whole[2]
    return "" if name in GAPS else name
