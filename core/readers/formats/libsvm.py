"""LIBSVM: each line is a label, then index:value pairs, and what is left out is 0."""

import re
from collections.abc import Iterator

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.data.numbers import is_number
from core.readers.formats.encoding import Text, lines
from core.readers.grid import Grid, Record, gather
from core.readers.log import ReadLog

_PAIR = re.compile(r"([0-9]{1,12}):([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)")


def looks_like_libsvm(opening: list[str]) -> bool:
    rows = [
        words[1:] for line in opening if (words := line.partition("#")[0].split()) and is_number(words[0])
    ]
    pairs = [bool(_PAIR.fullmatch(word)) for words in rows for word in words if not word.startswith("qid:")]
    return sum(pairs) > 0.7 * len(pairs)


def read_libsvm(text: Text, log: ReadLog) -> Grid:
    log.format = "LIBSVM"
    # A model's columns are there even if this file happens never to mention them.
    known = [name.removeprefix("feature ") for name in log.model_columns]
    indices = {int(index) for index in known if index.isdecimal() and len(index) < 13}
    rows = 0
    for _, _, pairs in _parsed(text):
        rows += 1
        indices.update(pairs)
    span = range(0 if 0 in indices else 1, max(indices, default=0) + 1)
    limits.check_table(rows, len(span) + 1)

    def records() -> Iterator[Record]:
        for number, label, pairs in _parsed(text):
            cells = [label] + ["0"] * len(span)
            for index, value in pairs.items():
                cells[1 + index - span.start] = value
            yield number, cells

    grid = gather(["label", *(f"feature {index}" for index in span)], records(), log)
    grid.label, grid.decimal, grid.roles = "label", ".", dict.fromkeys(grid.names, "number")
    return grid


def _parsed(text: Text) -> Iterator[tuple[int, str, dict[int, str]]]:
    for number, line in enumerate(lines(text), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        label = "" if ":" in words[0] else words.pop(0)
        if "," in label:
            raise InputError(f"Line {number} has several labels, {quoted(label)}, but an item has one class.")
        pairs: dict[int, str] = {}
        for word in words:
            if pair := _PAIR.fullmatch(word):
                if int(pair[1]) in pairs:
                    raise InputError(
                        f"Line {number} gives index {pair[1]} twice, the second time as {quoted(word)}."
                    )
                pairs[int(pair[1])] = pair[2]
            elif not word.startswith("qid:"):
                raise InputError(f"Line {number} has {quoted(word)} where a pair such as “3:0.5” belongs.")
        yield number, label, pairs
