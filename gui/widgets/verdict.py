"""The predicted class, with a bar for each class's probability or score."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.base.formatting import percent, signed
from core.models.explanation import Explanation
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.labels import Elided
from gui.widgets.layout import Card, row
from gui.widgets.painting import LEFT, RIGHT, elided

Bar = tuple[str, float, str, QColor, bool]
"""The class, the bar's share of its track, the figure, the colour, and whether it is the verdict."""


class ClassBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)

    def set(self, bars: list[Bar]) -> None:
        resized, self.bars = len(bars) != len(self.bars), bars
        self.setAccessibleName(", ".join(f"{name} {figure}" for name, _, figure, _, _ in bars))
        if resized:
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(150, theme.pixels(18) * len(self.bars))

    def minimumSizeHint(self) -> QSize:
        return QSize(110, theme.pixels(12) * min(len(self.bars), 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        # Where there is no room for them all, the shortest give way.
        longest = sorted(self.bars, key=lambda bar: -bar[1])[: max(self.height() // theme.pixels(12), 1)]
        bars = [bar for bar in self.bars if bar in longest]
        pitch = self.height() / len(bars)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(min(12, pitch / theme.scale - 2), bold=True))
            metrics = painter.fontMetrics()
            names = min(max(metrics.horizontalAdvance(bar[0]) for bar in self.bars) + 2, self.width() // 3)
            figures = max(map(metrics.horizontalAdvance, ["> 99.9%", *(bar[2] for bar in self.bars)]))
            for place, (name, share, figure, colour, verdict) in enumerate(bars):
                line = QRectF(0, place * pitch, self.width(), pitch)
                painter.setFont(theme.font(min(12, pitch / theme.scale - 2), bold=verdict))
                painter.setPen(theme.colour("text" if verdict else "muted"))
                painter.drawText(line, LEFT, elided(metrics, name, names))
                painter.drawText(line, RIGHT, figure)
                track = line.adjusted(names + 8, pitch * 0.22, -figures - 10, -pitch * 0.22)
                painter.setPen(Qt.PenStyle.NoPen)
                for brush, width in ((theme.colour("well"), track.width()), (colour, share * track.width())):
                    painter.setBrush(brush)
                    painter.drawRoundedRect(QRectF(track.x(), track.y(), width, track.height()), 3, 3)


class VerdictName(Elided):
    """The predicted class's name in its colour, shrunk before it is cut.

    Painting is faster than restyling.
    """

    colour = QColor()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + 2, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.colour)
            font, share = self.font(), self.width() / self.sizeHint().width()
            font.setPixelSize(int(font.pixelSize() * (1 if share >= 1 else max(0.95 * share, 0.5))))
            painter.setFont(font)
            shown = elided(painter.fontMetrics(), self.text(), self.width())
            painter.drawText(self.rect(), LEFT, shown)


class VerdictCard(Card):
    def __init__(self, legend: Legend, most_bars: int = 10, key: str = "verdict") -> None:
        """Build the card, with bars for the `most_bars` likeliest classes.

        `key` is the name's object name.
        """
        self.name = VerdictName(role="verdict")
        self.figure = Elided(role="large")
        self.hint = Elided(role="muted")
        self.bars = ClassBars()
        super().__init__(
            "Verdict", row(self.name, (self.figure, 1), (self.hint, 1), spacing=10), self.bars, spacing=4
        )
        self._legend, self._most_bars = legend, most_bars
        # A long class name gives way, and the figure stays whole.
        self.figure.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Preferred)
        self.name.setObjectName(key)
        self.name.setAccessibleName("Verdict")
        self.show_explanation(None)

    def fit(self, page_height: int) -> None:
        """Hide the bars on a short page if there are only two classes, as they then repeat the figure."""
        self.bars.setVisible(page_height > theme.pixels(460) or len(self.bars.bars) > 2)

    def show_explanation(self, explanation: Explanation | None, hint: str = "") -> None:
        """Show a prediction's class, figure and bars, or `hint` if there is no prediction."""
        self.name.setText(explanation.verdict if explanation else "")
        self.hint.setText("" if explanation else hint)
        self.hint.setVisible(not explanation)
        self.figure.setVisible(bool(explanation))
        if not explanation:
            self.figure.setText("")
            self.bars.set([(name, 0, "", colour, False) for name, _, _, colour, _ in self.bars.bars])
            return
        self.name.colour = self._legend.colour(explanation.verdict)
        self.name.update()
        scores, probabilities, classes = explanation.scores, explanation.probabilities, explanation.classes
        if probabilities is None:
            shares, figures = (scores - scores.min()) / (np.ptp(scores) or 1), [signed(z) for z in scores]
            z = explanation.margin if len(classes) == 2 else scores[explanation.label]
            self.figure.setText(f"z = {signed(z)}")
        else:
            shares, figures = probabilities, [percent(p) for p in probabilities]
            self.figure.setText(figures[explanation.label])
        shown = np.argsort(-scores, kind="stable")[: self._most_bars].tolist()
        if len(shown) == len(classes):
            shown.sort()
        if probabilities is None and len(classes) == 2:
            shown = []  # z says it all
        colour, verdict = self._legend.colour, explanation.label
        self.bars.set(
            [(classes[i], float(shares[i]), figures[i], colour(classes[i]), i == verdict) for i in shown]
        )
