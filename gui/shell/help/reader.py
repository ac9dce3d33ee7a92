"""A viewer for Markdown, with roomy spacing, and with pictures that fit its width."""

from PySide6.QtCore import QBuffer, QByteArray, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QImage,
    QImageReader,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextLength,
    QTextTable,
)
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
        self._unread: list[tuple[QUrl, QByteArray, QImage]] = []
        """The name and bytes of each picture that is still to be decoded, and the blank in its place."""
        self._next_picture = QTimer(self, singleShot=True, interval=5)
        self._next_picture.timeout.connect(self._decode_picture)

    def show_markdown(self, text: str) -> None:
        self._unread.clear()
        self.setMarkdown(text)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        self._space_paragraphs()
        self._fit_pictures()
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        cursor.endEditBlock()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Give a blank of a picture's size for now. Decoding all of a page's would stall the window."""
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        size = QImageReader(_file := QBuffer(found)).size()
        shrinking = min((self.width() - 4 * _MARGIN) / size.width(), 1)
        blank = QImage(size * shrinking * self.devicePixelRatio(), QImage.Format.Format_Alpha8)
        blank.fill(0)
        blank.setDevicePixelRatio(self.devicePixelRatio())
        self._unread.append((QUrl(name), found, blank))
        self._next_picture.start()
        return blank

    def _decode_picture(self) -> None:
        """Put a picture in its blank's place, shrunk smoothly, which Qt's own scaling does not do."""
        if self._unread:
            name, content, blank = self._unread.pop(0)
            picture = QImage.fromData(content).scaled(
                blank.size(), mode=Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(blank.devicePixelRatio())
            self.document().addResource(QTextDocument.ResourceType.ImageResource.value, name, picture)
            self.viewport().update()
            self._next_picture.start()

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
