"""The list of shortcuts. Those of the menus are read from the menus."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMenuBar

from gui.base.keys import spelt
from gui.widgets.layout import GAP, Card, row, size_dialog
from gui.widgets.table import TableView

_ELSEWHERE = (
    ("Any plot or table", "Copy or save it", "Menu key, or right click"),
    ("Training curves", "Back or step; a tenth of the run", "Left, Right; Page Up, Page Down"),
    ("Training curves", "Start, end; play or pause", "Home, End; Space"),
    ("Boundary", "Move the cursor; use the tool", "Arrows; Space"),
    ("Boundary", "Zoom; pan; fit", "+, −; Shift+arrows; Home"),
    ("Boundary", "Open the item under the cursor in Try", "Enter, or double click"),
    ("Canvas", "Move the pen; put it down or lift it", "Arrows; Space"),
    ("Canvas", "Paste a picture", spelt("Ctrl+V")),
    ("Message", "Describe the word at the caret", spelt("Ctrl+I")),
    ("Arithmetic", "Choose a row; list every term", "Up, Down; Enter"),
)


class Shortcuts(QDialog):
    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar.window())
        self.setWindowTitle("Shortcuts")
        native = QKeySequence.SequenceFormat.NativeText
        rows = [
            (
                menu.title().replace("&", ""),
                action.text().replace("&", ""),
                action.shortcut().toString(native),
            )
            for menu in bar.findChildren(QMenu)
            for action in menu.actions()
            if not action.shortcut().isEmpty()
        ]
        self.table = TableView("Shortcuts")
        self.table.show_rows(["where", "what", "keys"], [*rows, *_ELSEWHERE], stretch=1)
        self.setLayout(row(Card("", self.table), margin=GAP))
        size_dialog(self, 760, 620)
