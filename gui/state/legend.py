"""The colour and marker of each class in a tab, which stay the same as other classes come and go."""

from collections.abc import Iterable

from PySide6.QtGui import QColor, QPixmap

from gui.base import theme


class Legend:
    def __init__(self) -> None:
        self._slots: dict[str, int] = {}

    def learn(self, classes: Iterable[str]) -> None:
        """Gives each new class a free colour, and frees those of classes that are not listed."""
        names = list(classes)
        self._slots = {name: self._slots[name] for name in names if name in self._slots}
        taken = set(self._slots.values())
        free = (slot for slot in range(len(names)) if slot not in taken)
        self._slots |= zip([name for name in names if name not in self._slots], free, strict=False)

    def ordered(self, classes: Iterable[str]) -> list[str]:
        """Sort classes by their colours, so that one keeps its place when it is renamed."""
        return sorted(classes, key=lambda name: self._slots.get(name, -1))

    def colour(self, name: str) -> QColor:
        return theme.class_colour(self._slots[name]) if name in self._slots else theme.colour("faint")

    def swatch(self, name: str) -> QPixmap:
        """A narrow bar of the class's colour, to stand beside a text."""
        bar = QPixmap(4, theme.pixels(14))
        bar.fill(self.colour(name))
        return bar

    def marker(self, name: str) -> str:
        return theme.MARKERS[self._slots.get(name, 0) % len(theme.MARKERS)]
