"""The manual, read from the application's own files."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from gui.base import theme
from gui.shell.help.reader import Reader
from gui.widgets.layout import GAP, row

CHAPTERS = (
    *("tour", "teacher", "student", "analyst"),
    *(
        "data",
        "columns",
        "defaults",
        "files",
        "sharing",
        "models",
        "pictures",
        "text",
        "command-line",
        "api",
        "format",
    ),
)


def folder() -> Path:
    """A wheel carries the docs inside `resources`; a checkout has them beside it."""
    resources = Path(str(files("resources")))
    return resources / "docs" if (resources / "docs").is_dir() else resources.parent / "docs"


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Perceptory manual")
        self.chapters, self.text = QListWidget(), Reader("Manual")
        self.chapters.setAccessibleName("Chapters")
        self._paths = [folder() / f"{name}.md" for name in CHAPTERS]
        self.chapters.addItems(
            [path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in self._paths]
        )
        self.chapters.setFixedWidth(theme.pixels(230))
        self.chapters.setSpacing(3)
        self.chapters.setWordWrap(True)
        self.chapters.currentRowChanged.connect(lambda place: self._show(self._paths[place]))
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(self.chapters, (self.text, 1), spacing=GAP, margin=GAP))
        self.resize(1040, 660)
        self.chapters.setCurrentRow(0)

    def _show(self, path: Path) -> None:
        """The pictures are left out, since the real window is just behind."""
        lines = path.read_text("utf-8").split("\n")
        self.text.show_markdown("\n".join(line for line in lines if not line.startswith("![")))

    def _follow(self, link: QUrl) -> None:
        path = folder() / link.fileName()
        if path in self._paths:
            self.chapters.setCurrentRow(self._paths.index(path))
        elif link.isRelative() and path.is_file():
            self.chapters.setCurrentRow(-1)
            self._show(path)
