"""The version, and the credits for the bundled data."""

from importlib.resources import files

from PySide6.QtWidgets import QDialog, QLabel, QWidget

from core.base.version import VERSION
from gui.base import theme
from gui.base.problems import log_file
from gui.shell.help.reader import Reader
from gui.widgets.labels import label
from gui.widgets.layout import GAP, column, row, size_dialog


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Perceptory")
        logo, self.credits = QLabel(pixmap=theme.icon("app").pixmap(56)), Reader("Data credits")
        self.credits.show_markdown((files("resources") / "datasets" / "README.md").read_text("utf-8"))
        heading = column(
            label(f"Perceptory {VERSION}", "large"),
            label("Every prediction shows its arithmetic, and every training run can be rewound.", wrap=True),
            label(
                f"It goes online only when you download an encoder. Faults are logged in {log_file()}.",
                "muted",
                wrap=True,
            ),
            spacing=3,
        )
        self.setLayout(
            column(row(logo, (heading, 1), spacing=GAP), (self.credits, 1), spacing=GAP, margin=GAP)
        )
        size_dialog(self, 820, 620)
