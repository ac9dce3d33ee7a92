"""The manual, read from the application's own files."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from gui.base import theme
from gui.shell.help.glossary import GlossaryEntry, manual_folder
from gui.shell.help.reader import Reader
from gui.widgets.layout import GAP, row, size_dialog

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
        "encoders",
        "command-line",
        "api",
        "format",
        "glossary",
    ),
)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Perceptory manual")
        self.chapters, self.text = QListWidget(), Reader("Manual")
        self.chapters.setAccessibleName("Chapters")
        self._paths = [manual_folder() / f"{name}.md" for name in CHAPTERS]
        self.chapters.addItems(
            [path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in self._paths]
        )
        self.chapters.setFixedWidth(theme.pixels(230))
        self.chapters.setSpacing(3)
        self.chapters.setWordWrap(True)
        self.chapters.currentRowChanged.connect(self._show_chapter)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(self.chapters, (self.text, 1), spacing=GAP, margin=GAP))
        size_dialog(self, 1040, 660)
        self.chapters.setCurrentRow(0)

    def explain(self, near: Sequence[GlossaryEntry], others: Sequence[GlossaryEntry]) -> None:
        """List the sentences for the words on the screen, each with a link to its place in the glossary."""

        def listed(entries: Sequence[GlossaryEntry]) -> list[str]:
            return [
                f"[**{each.term}**](glossary.md#{_letters(each.heading)}): {each.sentence}"
                for each in entries
            ]

        parts = ["# The words on this screen", *listed(near), *["---"] * bool(near), *listed(others)]
        self.chapters.setCurrentRow(-1)
        self.text.show_markdown("\n\n".join([*parts, "The [glossary](glossary.md) has all the others."]))
        self.text.setFocus()

    def _show_chapter(self, place: int) -> None:
        if place >= 0:
            self._show(self._paths[place])

    def _show(self, path: Path) -> None:
        """Show a Markdown page without its pictures, since the real window is just behind."""
        lines = path.read_text("utf-8").split("\n")
        self.text.show_markdown("\n".join(line for line in lines if not line.startswith("![")))

    def _follow(self, link: QUrl) -> None:
        path = manual_folder() / link.fileName()
        if path in self._paths:
            self.chapters.setCurrentRow(self._paths.index(path))
        elif link.isRelative() and path.is_file():
            self.chapters.setCurrentRow(-1)
            self._show(path)
        if link.hasFragment():
            self._go_to_heading(link.fragment())

    def _go_to_heading(self, fragment: str) -> None:
        """Scroll to the heading that has the fragment's letters, whatever its case and punctuation."""
        block, wanted = self.text.document().begin(), _letters(fragment)
        while block.isValid() and not (
            block.blockFormat().headingLevel() and _letters(block.text()) == wanted
        ):
            block = block.next()
        if block.isValid():
            self.text.moveCursor(QTextCursor.MoveOperation.End)  # coming from below puts it at the top
            self.text.setTextCursor(QTextCursor(block))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
