"""“This step”: the latest update, written out with its real numbers."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from core.base.bidi import escaped
from core.base.markup import formula_html
from core.models.step import ClassName, Step
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.formula import Formula
from gui.widgets.labels import label
from gui.widgets.layout import Card, column, scrolling

_JOINT = re.compile(r"(?<=\]) (?=[+−] )| (?== )")
_BEFORE_CHANGE = re.compile(r"(?<=:) (?=\S+ → \S+$)")
"""A change is broken only after its name, which may hold an equals sign of its own."""


class StepCard(Card):
    def __init__(self, controller: Controller) -> None:
        self.sentences, self.formula = label(wrap=True), Formula(size=14)
        self.working = label(role="muted", wrap=True)
        self.formula.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._area = scrolling(column(self.sentences, self.formula, self.working, None, spacing=4))
        super().__init__("This step", (self._area, 1), spacing=3)
        self._controller = controller
        self.in_full = button(
            "In full…", self._open, "Every number of this step, to read or to copy.", "flat"
        )
        self.in_full.setObjectName("step-in-full")
        self.header.addWidget(self.in_full)
        self.sentences.setObjectName("this-step")
        for text in (self.sentences, self.working):
            text.setTextFormat(Qt.TextFormat.RichText)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)

    def refresh(self) -> None:
        frame = self._controller.frame
        step = frame.last_step if frame and frame.last_step else Step(sentences=((self._instead(),),))
        self.sentences.setText(" ".join("".join(map(self._marked, parts)) for parts in step.sentences))
        self.formula.set(step.brief.rule, self._fitted(step.brief.lines))
        self.formula.setVisible(bool(self.formula.text()))
        self.working.setText("<br>".join(map(formula_html, step.brief.working)))
        self.working.setVisible(bool(step.brief.working))
        self.in_full.setEnabled(bool(frame and frame.last_step))

    def _open(self) -> None:
        from gui.widgets.working import THIS_STEP, WorkingDialog

        WorkingDialog(self._controller, self, lambda: self._controller.probe, THIS_STEP).show()

    def _fitted(self, lines: Sequence[str]) -> Sequence[str]:
        """One line, broken at its joints, reads better than several shrunk."""
        if max(map(self.fontMetrics().horizontalAdvance, lines), default=0) < self.width() - 50:
            return lines
        if "→" in lines[0]:
            return _BEFORE_CHANGE.split(lines[0])
        return _JOINT.split(lines[0]) if len(lines) == 1 else lines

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
            return escaped(part)
        return f"<b style='color: {self._controller.legend.colour(part).name()}'>{escaped(part[:40])}</b>"
