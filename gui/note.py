"""The note that is saved with an experiment, and so makes it a lesson."""

from PySide6.QtWidgets import QPlainTextEdit

from gui.controller import Controller
from gui.widgets.basics import Card


class NoteCard(Card):
    def __init__(self, controller: Controller) -> None:
        self.text = QPlainTextEdit(controller.note, tabChangesFocus=True)
        self.text.setObjectName("note")
        self.text.setAccessibleName("Note")
        super().__init__("Note", (self.text, 1), spacing=2)
        self.body.setContentsMargins(14, 8, 10, 6)
        self.text.document().setDocumentMargin(0)
        self.text.setProperty("role", "bare")
        self.text.setPlaceholderText("What to look at, and what to try. It is saved with the experiment.")
        self.text.textChanged.connect(lambda: controller.set_note(self.text.toPlainText()))
