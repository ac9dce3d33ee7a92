"""Under the editor: what would flip the verdict, and the key to the colours."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from core.views.text.evidence import WordEvidence
from core.views.text.flip import MOST_WORDS, Flip, flip
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import Elided, ink, label, name, tooltip
from gui.widgets.layout import column, row

_PAINTING = 30
"""Milliseconds to wait before searching for a flip, so that the verdict can be painted first."""


class Footer(QWidget):
    struck_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._legend, self._worker = controller.legend, controller.worker(self)
        self._words: tuple[str, ...] = ()
        self.flip, self._heading = label(wrap=True), label("WHAT WOULD FLIP IT", "heading")
        self.flip.setObjectName("flip")
        self.strike = QCheckBox("Strike out")
        saved_as(self.strike, "try.strike-out")
        name(self.strike, "Strike out", "Marks these words in the text, without changing it.")
        self.strike.toggled.connect(self.struck_changed)
        self._swatches, self._towards = [label("■"), label("■")], [Elided(role="muted"), Elided(role="muted")]
        self._marks = Elided(role="muted")
        key = (row(*pair, spacing=4) for pair in zip(self._swatches, self._towards, strict=True))
        heading = row(self._heading, None, self.strike)
        heading.setContentsMargins(0, 8, 0, 0)
        self.setLayout(
            column(
                row(*key, self._marks, None, spacing=12),
                heading,
                self.flip,
                spacing=3,
            )
        )

    @property
    def struck(self) -> frozenset[str]:
        return frozenset(self._words if self.strike.isChecked() else ())

    def show_reading(self, reading: WordEvidence | None, can_flip: bool = True) -> None:
        tinted = bool(reading and reading.explanation.terms.examples is None)
        for swatch, towards, own in zip(
            self._swatches, self._towards, reading.breakdown.names if reading else ("", ""), strict=True
        ):
            ink(swatch, self._legend.colour(own).name())
            swatch.setVisible(tinted)
            towards.setText(f"towards {own}")
            towards.setVisible(tinted)
        self._marks.setText(
            "┈ never seen in training" + ("   ▁ a cue" if reading.cues else "") if reading else ""
        )
        additive = bool(reading and reading.additive and can_flip)
        for each in (self._heading, self.flip):
            each.setVisible(additive)
        self.flip.setFixedHeight(2 * theme.pixels(17))  # so that the editor does not jump as one types
        if reading and additive:
            self._worker.ask(partial(flip, reading), self._show_flip, patient=True, delay=_PAINTING)
        else:
            self._worker.cancel()
            self._words = ()
            self.flip.clear()

    def _show_flip(self, found: Flip | None) -> None:
        before, self._words = self.struck, found.words if found else ()
        self.flip.setText(
            found.sentence
            if found
            else f"Taking out its strongest words, up to {MOST_WORDS}, does not change the verdict."
        )
        self.flip.setToolTip(tooltip(", ".join(self._words)))
        if self.struck != before:
            self.struck_changed.emit()
