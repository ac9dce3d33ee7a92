"""The summary's pictures, and the controls that choose how many items to act on."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSizePolicy, QSpinBox, QWidget

from core.views.summary.pictures import Gains, SummaryPlot
from gui.base import theme
from gui.widgets.controls import saved_as
from gui.widgets.effect_plot import EffectPlot
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import GAP, Card, column, row
from gui.widgets.wheel import WheelGuard


class PictureView(QWidget):
    """A title, a plot, and the sentence that says what the plot shows."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.plot, self.sentence = Elided(role="strong"), EffectPlot("Summary"), label(wrap=True)
        self.setLayout(column(self.title, self.plot, self.sentence, None, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.picture: SummaryPlot | None = None
        WheelGuard(self.plot)
        theme.events().changed.connect(self._draw)

    def show_picture(self, picture: SummaryPlot) -> None:
        self.picture = picture
        self._draw()

    def _draw(self) -> None:
        if not (picture := self.picture):
            return
        self.title.setText(picture.title)
        self.sentence.setText(picture.sentence)
        self.plot.setAccessibleName(picture.title)
        self.plot.setFixedHeight(theme.pixels(max(150, 16 * len(picture.effect.categories) + 30)))
        self.plot.show_effect(picture.effect, theme.colour("accent"), picture.write)
        self.plot.title_axes(*picture.axes)


class PicturesCard(Card):
    """Up to four pictures in a row, or two if the page is narrow. It is hidden while it has none."""

    def __init__(self, title: str, remark: QWidget) -> None:
        self.views: list[PictureView] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        super().__init__(title, remark, self._grid)

    def draw_next(self, pictures: Sequence[SummaryPlot], is_narrow: bool) -> bool:
        """Build one missing view, or else draw one picture that is not yet shown. False if all is done."""
        self.setVisible(bool(pictures))
        if len(self.views) < len(pictures):
            self.views.append(PictureView())
            return True
        for place, view in enumerate(self.views):
            self._grid.addWidget(view, *divmod(place, 2 if is_narrow else 4))
            view.setVisible(place < len(pictures))
        for view, picture in zip(self.views, pictures, strict=False):
            if view.picture is not picture:
                view.show_picture(picture)
                return True
        return False


class Stakes(QWidget):
    """Boxes for how many items to act on, what a find is worth, and what a false alarm costs."""

    def __init__(self) -> None:
        super().__init__()
        self.top = QSpinBox(minimum=1)
        self.worth, self.cost = (QDoubleSpinBox(maximum=1e9) for _ in range(2))
        self._suggested: object = None
        self.setLayout(line := row())
        for box, title in (
            (self.top, "Act on the top"),
            (self.worth, "A find is worth"),
            (self.cost, "A false alarm costs"),
        ):
            name(box, title)
            saved_as(box, "")
            WheelGuard(box)
            line.addWidget(label(title))
            line.addWidget(box)
        line.addStretch()

    def pictures(self, gains: Gains | None) -> list[SummaryPlot]:
        """The gain and profit curves. The boxes start afresh when the items or the recipe's costs change."""
        self.setVisible(gains is not None)
        if gains is None:
            return []
        if (suggested := (gains.acted[-1], gains.stakes)) != self._suggested:
            self._suggested = suggested
            with QSignalBlocker(self.top), QSignalBlocker(self.worth), QSignalBlocker(self.cost):
                self.top.setMaximum(max(round(gains.acted[-1]), 1))
                self.top.setValue(gains.usual_top)
                for box, value in zip((self.worth, self.cost), gains.usual_stakes, strict=True):
                    box.setValue(value)
        top = self.top.value()
        return [gains.gain(top), gains.profit(top, self.worth.value(), self.cost.value())]
