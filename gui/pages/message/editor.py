"""The message's fields, or its word chips if it has no text."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QWidget

from core.data.items import Message
from core.features.group import Span
from gui.base import theme
from gui.pages.message.chips import Chips
from gui.pages.message.field import HeaderField, MessageField
from gui.pages.message.marks import TextMarks
from gui.widgets.controls import saved_as
from gui.widgets.labels import label, name
from gui.widgets.layout import column, row

_WHY_CHIPS = (
    "This message is bundled as word counts only: its sender owns the text, which may be personal. "
    "The counts are all that the model sees. Press Clear to write your own."
)


class Editor(QWidget):
    edited = Signal()
    pointed = Signal(str, int)

    def __init__(self, takes: Callable[[QMimeData], bool], details: Callable[[str, int], str]) -> None:
        super().__init__()
        self.body = MessageField(
            "body", "Message body", "Type or paste a message, or drop a file here.", takes
        )
        self.body.setObjectName("editor")
        self.body.setMinimumHeight(48)
        headers = {"sender": "From", "recipients": "To", "subject": "Subject"}
        self.fields: dict[str, MessageField] = {
            key: HeaderField(key, title, "", takes) for key, title in headers.items()
        }
        self.fields["body"] = self.body
        self.known = QCheckBox("Sender known")
        saved_as(self.known, "")  # the probe holds it
        self.known.setObjectName("sender-known")
        name(
            self.known,
            "Sender known",
            "Vouches for this sender. One who sent a training message is always known.",
        )
        self._titles: list[QLabel] = [label(title, "muted") for title in headers.values()]
        self._rules = [QFrame() for _ in headers]
        self._headers = QWidget()
        lines = zip(self._titles, headers, self._rules, strict=True)
        parts = (column(row(title, (self.fields[key], 1)), rule, spacing=1) for title, key, rule in lines)
        self._headers.setLayout(column(*parts, spacing=1))
        self.chips, self._why = Chips(), label(_WHY_CHIPS, "muted", wrap=True)
        self.setLayout(column(self._headers, (self.body, 1), self._why, (self.chips, 1), spacing=6))
        self.mail, self._bag, self._loading = True, False, False
        views: list[MessageField | Chips] = [*self.fields.values(), self.chips]
        for each in views:
            each.details = details
            each.pointed.connect(self.pointed)
        for field in self.fields.values():
            field.textChanged.connect(self._changed)
        self.known.toggled.connect(self._changed)
        theme.events().changed.connect(self._restyle)
        self._restyle()
        self._arrange()

    def message(self) -> Message:
        shown = self.fields if self.mail else {"body": self.body}
        return Message(**{key: field.toPlainText() for key, field in shown.items()})

    def load(self, message: Message | None, known: bool = False) -> None:
        """Fill the fields without emitting `edited`. None stands for an item with only word counts."""
        self._loading, self._bag = True, message is None
        if message is not None:
            if message.subject and not self.mail:
                message = Message(f"{message.subject}\n{message.body}")
            for key, field in self.fields.items():
                field.set_text(getattr(message, key))
        self.known.setChecked(known)
        self._loading = False
        self._arrange()

    def set_mail(self, mail: bool) -> None:
        if mail != self.mail:
            self.mail = mail
            self._arrange()

    def mark(self, marks: TextMarks | None) -> None:
        if marks and not marks.reading.has_text:
            self.chips.mark(marks)
        else:
            for field in self.fields.values():
                field.mark(marks)

    def reveal(self, span: Span) -> None:
        self.fields[span.field].reveal(span.start)

    def _changed(self) -> None:
        if not self._loading:
            self.edited.emit()

    def _arrange(self) -> None:
        self._headers.setVisible(self.mail and not self._bag)
        self.body.setVisible(not self._bag)
        self.chips.setVisible(self._bag)
        self._why.setVisible(self._bag)
        self.known.setEnabled(not self._bag)

    def _restyle(self) -> None:
        for title in self._titles:
            title.setFixedWidth(theme.pixels(52))
        for rule in self._rules:
            rule.setFixedHeight(1)
            rule.setStyleSheet(f"background: {theme.tokens.line};")
