"""Draws a step as large as its room allows, so that it never scrolls or clips."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.base.bidi import escaped
from core.base.formatting import clipped
from core.base.markup import formula_html
from core.models.step import ClassName, Picture
from core.views.step import StepView, WorkedRule
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.formula import FAMILIES
from gui.widgets.items import reach, shaded

TEXT_SIZE = 15
"""The size in pixels of sentences and numbers, at a zoom of 1."""
_LARGEST_ZOOM, _LEGIBLE_ZOOM, _SMALLEST_ZOOM, _ZOOM_STEP = 1.2, 0.7, 0.2, 0.94
_PICTURE_SIDE, _SPACE = 88, 6
_SHORT_NAME = 7
"""The longest row name that stands beside its row. A longer one stands above it."""
_UNBROKEN = 44
"""The length in characters below which arithmetic is kept on one line."""


class TextBlock(NamedTuple):
    """A paragraph, a rule or a table, with its place on the board and its own zoom."""

    document: QTextDocument
    area: QRectF
    zoom: float


class StepBoard(QWidget):
    """Draws a training step, zoomed to fit.

    If it cannot fit legibly, the working and key are left out, and then the numbers of a fast solver's step.
    """

    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self._legend, self.view = legend, StepView(())
        self._blocks: list[TextBlock] = []
        self._laid_out_for: object = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAccessibleName("This step")
        theme.events().changed.connect(self.update)

    def set(self, view: StepView) -> None:
        self.view, self._laid_out_for = view, None
        self.setAccessibleDescription(" ".join(map("".join, view.sentences)))
        self.update()

    def text(self) -> str:
        return "\n".join(block.document.toPlainText() for block in self.blocks())

    def blocks(self) -> list[TextBlock]:
        if self._laid_out_for != (room := (self.size(), theme.tokens, theme.scale)):
            self._laid_out_for, self._blocks = room, self._fitted()
        return self._blocks

    def _fitted(self) -> list[TextBlock]:
        view = self.view
        told = _document(" ".join("".join(map(self._marked, sentence)) for sentence in view.sentences))
        pictures = list(map(_pictures, view.pictures))
        every_rule = [document for rule in view.rules for document in _rule(rule)]
        working = [_working(view)] if view.working or view.key or pictures else []
        choices = [(every_rule, working, _LEGIBLE_ZOOM), (every_rule, [], _SMALLEST_ZOOM)]
        if view.plain_rule:
            choices[1:] = [(every_rule, [], _LEGIBLE_ZOOM), ([], [], _SMALLEST_ZOOM)]
        for rules, extra, least in choices:
            columns = [[told, *pictures, *rules, *extra]]
            if self.width() > 1.6 * self.height() and rules:
                columns = [[told, *pictures], [*rules, *extra]] if pictures else [[told, *extra], rules]
            zoom = _LARGEST_ZOOM * theme.scale
            while True:
                blocks, zoom = self._placed(columns, zoom), zoom * _ZOOM_STEP
                if max(block.area.bottom() for block in blocks) <= self.height():
                    return blocks
                if zoom < least:
                    break
        return blocks

    def _placed(self, columns: list[list[QTextDocument]], zoom: float) -> list[TextBlock]:
        """Stack the documents in columns. One that is too wide at this zoom shrinks by itself."""
        gap, blocks = 4 * _SPACE * zoom, []
        width = max((self.width() + gap) / len(columns) - gap, 1)
        for number, documents in enumerate(columns):
            top = 0.0
            for document in documents:
                document.setTextWidth(width / zoom)
                own = width / max(document.size().width(), width / zoom)
                area = QRectF(number * (width + gap), top, width, document.size().height() * own)
                blocks.append(TextBlock(document, area, own))
                top = area.bottom() + _SPACE * zoom
        return blocks

    def _marked(self, part: str) -> str:
        if not isinstance(part, ClassName):
            return escaped(clipped(part, 300))
        shown = {"-": "“−”", "+": "“+”"}.get(part, clipped(part, 40))  # a bare sign is easily missed
        return f"<b style='color: {self._legend.colour(part).name()}'>{escaped(shown)}</b>"

    def paintEvent(self, event: QPaintEvent) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, theme.colour("text"))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for document, area, zoom in self.blocks():
                painter.save()
                if document.objectName() == "rule":
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.colour("well"))
                    painter.drawRoundedRect(area, 6, 6)
                painter.translate(area.topLeft())
                painter.scale(zoom, zoom)
                document.documentLayout().draw(painter, context)
                painter.restore()


def _document(html: str, name: str = "", margin: float = 0) -> QTextDocument:
    document, font = QTextDocument(documentMargin=margin), theme.font()
    document.setObjectName(name)
    font.setPixelSize(TEXT_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document.setDefaultFont(font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WordWrap)
    option.setUseDesignMetrics(True)
    document.setDefaultTextOption(option)
    document.setHtml(html)
    return document


def _formula(text: str, size: int = TEXT_SIZE) -> str:
    return f"<i style='font-family: {', '.join(FAMILIES)}; font-size: {size}px'>{formula_html(text)}</i>"


def _muted(words: str, most: int = 120) -> str:
    return (
        f"<span style='color: {theme.tokens.muted}; font-size: 12px'>{escaped(clipped(words, most))}</span>"
    )


def _table(rows: list[str]) -> str:
    return f"<table align='center' cellspacing='0' cellpadding='2'><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def _pictures(row: list[Picture]) -> QTextDocument:
    images, captions, size = "", "", f"width='{_PICTURE_SIDE}'"
    for place, picture in enumerate(row):
        images += f"<td valign='middle'>{picture.sign}</td><td bgcolor='{theme.tokens.well}'>"
        images += f"<img src='{place}' {size} height='{_PICTURE_SIDE}'></td>"
        captions += f"<td></td><td align='center' {size}>{_muted(picture.caption, 40)}</td>"
    document = _document(_table([images, captions]))
    for place, (_, values, *_) in enumerate(row):
        image = shaded(values, reach(values), theme.colour("text"), theme.colour("error"))
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(str(place)), image)
    return document


def _rule(worked: WorkedRule) -> list[QTextDocument]:
    """Build the documents for one update rule: its formula, and the table of its numbers."""
    rule = _document(
        f"<div align='center' style='white-space: pre'>{_formula(worked.rule, 22)}</div>", "rule", 4
    )
    if not worked.rows:
        return [rule]
    above, span = any(len(name) > _SHORT_NAME for name, _ in worked.rows), 2 * len(worked.columns) + 1
    heads = (f"{_formula(symbol, 14)}<br>{_muted(name, 30)}" for symbol, name in worked.columns)
    rows = ["<td></td>" + "".join(f"<td></td><td align='center'>{head}</td>" for head in heads)]
    for name, (*cells, result) in worked.rows:
        named = f"<span style='font-size: 13px'>{escaped(clipped(name, 140))}</span>"
        rows += [f"<td colspan='{span}'>{named}</td>"] if above else []
        cells = [*(escaped(cell.strip()) for cell in cells), f"<b>{result}</b>"]
        numbers = "".join(f"<td align='center' style='white-space: pre'>{cell}</td>" for cell in cells)
        rows.append(f"<td valign='middle' style='white-space: pre'>{'' if above else named}</td>{numbers}")
    rows += [f"<td colspan='{span}' align='right'>{_muted(worked.note)}</td>"] if worked.note else []
    return [rule, _document(_table(rows), "table")]


def _working(view: StepView) -> QTextDocument:
    """The equations that the rules rest on, and then the key to the remaining symbols."""
    lines = []
    for name, equation in view.working:
        symbol, formula, *numbers = equation.split(" = ")
        figures = "".join(
            " " + f"= {each}".replace(" ", "&nbsp;", -1 if len(each) < _UNBROKEN else 1) for each in numbers
        )
        lines.append(f"{_muted(name, 40)}&nbsp; {_formula(f'{symbol} = {formula}')}{figures}")
    key = [f"{_formula(symbol, 14)}&nbsp;" * bool(symbol) + _muted(words) for symbol, words in view.key]
    key += [_muted("Each picture is at full contrast, and red is below zero.")] if view.pictures else []
    paragraphs = (f"<p style='margin: 0 0 5px 0; font-size: 14px'>{line}</p>" for line in lines)
    return _document(f"{''.join(paragraphs)}<div>{'<br>'.join(key)}</div>", "working")
