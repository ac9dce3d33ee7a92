"""A message that appears where its cause arose."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from core.base.formatting import clipped
from gui.base.problems import describe
from gui.widgets.controls import button
from gui.widgets.labels import label, restyle
from gui.widgets.layout import row

_LONGEST = 700  # characters


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.dismiss = button("Dismiss", self.hide, role="flat")
        line = row((self.message, 1), self.dismiss)
        line.setContentsMargins(12, 6, 6, 6)
        self.setLayout(line)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def tell(self, message: str, level: str = "info") -> None:
        """Show a message at the level info, warning or error. An empty message hides the banner."""
        self.message.setText(clipped(message, _LONGEST))
        self.setAccessibleName(message)
        restyle(self, "level", level)
        self.setVisible(bool(message))

    def complain(self, error: BaseException) -> None:
        self.tell(describe(error), "error")
