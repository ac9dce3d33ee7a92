"""“This step”: the latest update, written out with its real numbers."""

import html
import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from core.base.formatting import number
from core.models.step import Change, ClassName, Step
from gui.state.controller import Controller
from gui.widgets.formula import Formula
from gui.widgets.labels import label
from gui.widgets.layout import Card

_JOINT = re.compile(r"(?<=\]) (?=[+−] )|(?<=:) (?=\S+ → )| (?== )")


def _written(change: Change) -> str:
    """With as many digits as it takes to see a difference."""
    name, before, after = change
    digits = next((n for n in range(3, 7) if number(before, n) != number(after, n)), 7)
    return f"{name[:40]}: {number(before, digits)} → {number(after, digits)}"


class StepCard(Card):
    def __init__(self, controller: Controller) -> None:
        self.sentences, self.formula = label(wrap=True), Formula(size=14)
        super().__init__("This step", self.sentences, (self.formula, 100), None, spacing=5)
        self._controller = controller
        self.sentences.setObjectName("this-step")
        self.sentences.setTextFormat(Qt.TextFormat.RichText)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)

    def refresh(self) -> None:
        frame = self._controller.frame
        last_step = frame.last_step if frame and frame.last_step else Step(((self._instead(),),))
        self.sentences.setText(" ".join("".join(map(self._marked, parts)) for parts in last_step.sentences))
        self.formula.set(
            last_step.rule, self._fitted(last_step.lines or [_written(each) for each in last_step.changes])
        )

    def _fitted(self, lines: Sequence[str]) -> Sequence[str]:
        """One line, broken at its joints, reads better than several shrunk."""
        if max(map(self.fontMetrics().horizontalAdvance, lines), default=0) < self.width() - 50:
            return lines
        return _JOINT.split(lines[0]) if len(lines) == 1 or "→" in lines[0] else lines

    def _instead(self) -> str:
        controller = self._controller
        if controller.exported:
            return "The steps that trained this model were not exported with it."
        if controller.frame and controller.frame.step:
            return "Replaying the run…"
        if not controller.frame:
            return "Getting ready…" if controller.player.stale else "There is no run yet."
        if controller.player.at_end:
            return "There is nothing to train on, so the model stays as it starts."
        return "Nothing has been learnt yet. Press Step or Play."

    def _marked(self, part: str) -> str:
        if not isinstance(part, ClassName):
            return html.escape(part)
        return f"<b style='color: {self._controller.legend.colour(part).name()}'>{html.escape(part[:40])}</b>"
