"""How a reading shows on its text: tinted words, underlined cues, and what is selected or struck out."""

import re
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from core.views.text.evidence import WordEvidence
from gui.base import theme
from gui.state.legend import Legend

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SHADES = 24
_DEEPEST = 0.62


class Look(NamedTuple):
    """Colours are ARGB numbers, and 0 is none."""

    background: int = 0
    outline: int = 0
    underline: int = 0
    dotted: bool = False
    strike: int = 0


Run = tuple[int, int, Look]
"""From and to, in Qt's UTF-16 units."""


class Units:
    """Python counts an emoji as one character, and Qt as two."""

    def __init__(self, text: str) -> None:
        self._wide = [] if text.isascii() else [match.start() for match in _ASTRAL.finditer(text)]
        self._wide_in_qt = [at + before for before, at in enumerate(self._wide)]

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def moved(self, runs: list[Run]) -> list[Run]:
        """From characters to Qt's positions."""
        return [(self.to_qt(a), self.to_qt(b), look) for a, b, look in runs] if self._wide else runs

    def from_qt(self, position: int) -> int:
        return position - bisect_left(self._wide_in_qt, position)


def _tint(colour: QColor, strength: float) -> QColor:
    return theme.faded(colour, _DEEPEST * abs(strength))


@lru_cache(maxsize=8)
def _shades(against: int, towards: int) -> list[Look]:
    return [
        Look(_tint(QColor(against if step < 0 else towards), step / _SHADES).rgba() if step else 0)
        for step in range(-_SHADES, _SHADES + 1)
    ]


@dataclass(frozen=True, eq=False)
class Marks:
    reading: WordEvidence
    legend: Legend
    selected: int | None = None
    """A term."""
    struck: Collection[str] = field(default_factory=tuple)

    def tint(self, strength: float) -> QColor:
        """From −1 to 1."""
        return _tint(self._colour(strength), strength)

    def _colour(self, adds: float) -> QColor:
        return self.legend.colour(self.reading.ledger.names[int(adds < 0)])

    def runs(self, name: str, start: int, stop: int) -> list[Run]:
        """For a stretch of one field, in characters of the whole field. Later runs lie over earlier ones."""
        reading = self.reading
        words = reading.words_within(name, start, stop)
        shades = (np.rint(reading.tints[words.start : words.stop] * _SHADES).astype(int) + _SHADES).tolist()
        looks = _shades(self._colour(-1).rgb(), self._colour(1).rgb())
        unseen = Look(underline=theme.colour("muted").rgba(), dotted=True)
        own, runs = slice(words.start, words.stop), []
        each = zip(reading.words[own], reading.spans[own], reading.unseen[own].tolist(), shades, strict=True)
        for word, (_, a, b), new, shade in each:
            look = unseen if new and shade == _SHADES else looks[shade]
            runs.append(
                (a, b, look._replace(strike=theme.colour("text").rgba()) if word in self.struck else look)
            )
        for term, look in self._overlays:
            within = (span for span in reading.places(term) if span.field == name)
            runs += [(max(a, start), min(b, stop), look) for _, a, b in within if a < stop and b > start]
        return runs

    @cached_property
    def _overlays(self) -> list[tuple[int, Look]]:
        adds = self.reading.ledger.adds
        overlays = [
            (cue, Look(underline=self._colour(adds[cue]).rgba())) for cue in self.reading.cues if adds[cue]
        ]
        if self.selected is not None:
            overlays.append((self.selected, Look(outline=theme.colour("accent").rgba())))
        return overlays
