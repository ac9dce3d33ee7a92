"""The manual, read from the application's own files."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from gui.base import theme
from gui.shell.help.glossary import GlossaryEntry, manual_folder
from gui.shell.help.reader import Reader
from gui.widgets.layout import GAP, row, size_dialog

_CONTENTS_ENTRY = re.compile(r"^(?:## (.+)|\| \[(.+?)\]\((.+?)\))", re.MULTILINE)
"""A section's heading on the contents page, or the title and file of a page that it lists."""


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Perceptory manual")
        self.chapters, self.text = QListWidget(), Reader("Manual")
        self.chapters.setAccessibleName("Chapters")
        self.text.setSearchPaths([str(manual_folder())])
        self._paths: dict[int, Path] = {}
        self._list_chapters()
        self.chapters.setFixedWidth(theme.pixels(230))
        self.chapters.setSpacing(3)
        self.chapters.setWordWrap(True)
        self.chapters.currentRowChanged.connect(self._show_chapter)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(self.chapters, (self.text, 1), spacing=GAP, margin=GAP))
        size_dialog(self, 1240, 760)
        self.chapters.setCurrentRow(0)

    def _list_chapters(self) -> None:
        """List the contents page, and then its sections and pages."""
        contents = _CONTENTS_ENTRY.findall((manual_folder() / "README.md").read_text("utf-8"))
        for row_number, (section, title, file) in enumerate([("", "Contents", "README.md"), *contents]):
            entry = QListWidgetItem(title or section.upper(), self.chapters)
            if section:
                entry.setFlags(Qt.ItemFlag.NoItemFlags)
                entry.setFont(theme.font(11, bold=True))
            else:
                self._paths[row_number] = manual_folder() / file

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
        if place in self._paths:
            self.text.show_markdown(self._paths[place].read_text("utf-8"))

    def _follow(self, link: QUrl) -> None:
        """Go to the linked page and heading. For an example, open the folder that holds it on the desktop."""
        path, places = manual_folder() / link.path(), {path: place for place, path in self._paths.items()}
        if path in places:
            self.chapters.setCurrentRow(places[path])
        elif link.path() and path.exists():
            QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))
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
