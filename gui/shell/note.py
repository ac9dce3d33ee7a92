"""The note that is saved with an experiment, and so makes it a lesson."""

import math

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtWidgets import QTextEdit

from gui.state.controller import Controller
from gui.widgets.labels import label
from gui.widgets.layout import Card, row

_MOST_LINES = 7


class NoteCard(Card):
    """The card is as tall as its text, so that the page keeps the rest."""

    def __init__(self, controller: Controller) -> None:
        self.text = QTextEdit(acceptRichText=False, tabChangesFocus=True)
        self.text.setObjectName("note")
        self.text.setAccessibleName("Note")
        heading = label("NOTE", "heading")
        heading.setAlignment(Qt.AlignmentFlag.AlignTop)
        heading.setContentsMargins(0, 2, 0, 0)
        super().__init__("", row(heading, (self.text, 1), spacing=12))
        self.body.setContentsMargins(14, 7, 10, 7)
        self.text.document().setDocumentMargin(0)
        self.text.setProperty("role", "bare")
        self.text.setPlaceholderText("What to look at, and what to try. It is saved with the experiment.")
        self.text.setPlainText(controller.note)
        self.text.textChanged.connect(lambda: controller.set_note(self.text.toPlainText()))
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self, size: QSizeF) -> None:
        line, policy = self.text.fontMetrics().lineSpacing() + 1, Qt.ScrollBarPolicy
        long = size.height() > _MOST_LINES * line
        # A bar that came and went by itself would narrow the text, and so make it taller still.
        self.text.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if long else policy.ScrollBarAlwaysOff)
        self.text.setFixedHeight(min(max(math.ceil(size.height()), line), _MOST_LINES * line))
