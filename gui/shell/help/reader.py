"""A viewer for Markdown, with roomy spacing, and with pictures that fit its width."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextFormat, QTextLength, QTextTable
from PySide6.QtWidgets import QTextBrowser

from gui.base import theme

_MARGIN = 18
_PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"


class Reader(QTextBrowser):
    """A read-only view of Markdown, which leaves its links for the owner to open."""

    def __init__(self, accessible: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(accessible)
        self.document().setDocumentMargin(_MARGIN)

    def show_markdown(self, text: str) -> None:
        self.document().setLayoutEnabled(False)  # or the whole page would be laid out at once, and twice
        self.setMarkdown(text)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        self._space_paragraphs()
        self._fit_pictures()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        cursor.endEditBlock()
        self.document().setLayoutEnabled(True)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Shrink a picture to the page's width smoothly, which Qt's own scaling does not do."""
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        picture, ratio = QImage.fromData(found), self.devicePixelRatio()
        width = min(picture.width(), self.width() - 4 * _MARGIN)
        picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _space_paragraphs(self) -> None:
        block = self.document().begin()
        while block.isValid():
            cursor, look = QTextCursor(block), block.blockFormat()
            if look.hasProperty(QTextFormat.Property.BlockCodeFence):
                look.setBackground(theme.colour("well"))
                look.setNonBreakableLines(False)
            elif not cursor.currentTable():
                look.setTopMargin(theme.pixels(22 if look.headingLevel() > 1 else 8))
                look.setBottomMargin(theme.pixels(8))
            cursor.setBlockFormat(look)
            block = block.next()

    def _fit_pictures(self) -> None:
        """Keep the pictures within the page if it is later made narrower."""
        found = QTextCursor(self.document())
        while not (found := self.document().find(_PICTURE, found)).isNull():
            look = found.charFormat().toImageFormat()
            look.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
            found.setCharFormat(look)


def _style_table(table: QTextTable) -> None:
    look = table.format()
    look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    look.setBorder(1)
    look.setBorderCollapse(True)
    look.setBorderStyle(look.BorderStyle.BorderStyle_Solid)
    look.setBorderBrush(theme.colour("border"))
    look.setCellPadding(5)
    table.setFormat(look)
