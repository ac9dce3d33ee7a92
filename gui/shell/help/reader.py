"""A viewer for Markdown, with roomy spacing."""

from PySide6.QtGui import QTextCursor, QTextFormat, QTextLength, QTextTable
from PySide6.QtWidgets import QTextBrowser

from gui.base import theme


class Reader(QTextBrowser):
    """A read-only view of Markdown, which leaves its links for the owner to open."""

    def __init__(self, accessible: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(accessible)
        self.document().setDocumentMargin(18)

    def show_markdown(self, text: str) -> None:
        self.setMarkdown(text)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        self._space_paragraphs()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        cursor.endEditBlock()

    def _space_paragraphs(self) -> None:
        block = self.document().begin()
        while block.isValid():
            cursor, look = QTextCursor(block), block.blockFormat()
            if look.hasProperty(QTextFormat.Property.BlockCodeFence):
                look.setBackground(theme.colour("well"))
            elif not cursor.currentTable():
                look.setTopMargin(theme.pixels(22 if look.headingLevel() > 1 else 8))
                look.setBottomMargin(theme.pixels(8))
            cursor.setBlockFormat(look)
            block = block.next()


def _style_table(table: QTextTable) -> None:
    look = table.format()
    look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    look.setBorder(1)
    look.setBorderCollapse(True)
    look.setBorderStyle(look.BorderStyle.BorderStyle_Solid)
    look.setBorderBrush(theme.colour("border"))
    look.setCellPadding(5)
    table.setFormat(look)
