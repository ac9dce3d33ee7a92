"""Labels and categories that are written in more than one way."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.readers.cells import BREAK, Cells
from core.readers.numbers import GAPS

_WHOLE = re.compile(r"([+-]?[0-9]+)[.,]0{1,2}|([+-]?[0-9])(?:\.0+)?(?:e\+0+)?", re.IGNORECASE)


def tidy(cell: str) -> str:
    """Without the differences that cannot be seen."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip().strip("\ufeff\u200b")


def folded(cell: str) -> str:
    """Equal for names that differ only in case, spaces, width or a closing full stop."""
    text = " ".join(unicodedata.normalize("NFKC", tidy(cell)).split())
    if re.fullmatch(r"\+[0-9]+", text):
        return text[1:]
    return (text.removesuffix(".") or text).casefold()


def coded(cells: Cells) -> tuple[list[str], Array]:
    """The different cells in order of appearance, and each cell's position among them."""
    position: dict[str, int] = {}
    parts = [np.zeros(0, np.int32)]
    for block in cells.blocks:
        report("Reading categories")
        words = block.split(BREAK)
        for word in dict.fromkeys(words):
            position.setdefault(word, len(position))
        parts.append(np.fromiter(map(position.__getitem__, words), np.int32, len(words)))
    return list(position), np.concatenate(parts)


def unify(spellings: Sequence[str], counts: Array, merge: bool, known: Iterable[str] = ()) -> list[str]:
    """The name for each spelling: a known one, or else the commonest of its kind. A gap's is empty."""
    names = [_plain(spelling) for spelling in spellings]
    known = dict.fromkeys(known)
    # Where several letters come in both cases, as in an alphabet, the case is the point.
    letters = {name for name in names if len(name) == 1 and name.islower() and name.upper() in names}
    if not merge or len(letters) > 2:
        return names
    chosen = {folded(name): name for name in known}
    oddness = [
        name.endswith(".") + (not name.isascii()) + (name.isupper() and len(name) > 3) / 2 for name in names
    ]
    for i in np.lexsort((np.array(oddness), -counts)).tolist():
        chosen.setdefault(folded(names[i]), names[i])
    return [name if name in known else chosen[folded(name)] for name in names]


def _plain(spelling: str) -> str:
    name = tidy(spelling)
    if whole := _WHOLE.fullmatch(name):
        return whole[1] or whole[2]
    return "" if name in GAPS else name
