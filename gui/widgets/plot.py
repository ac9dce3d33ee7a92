"""A pyqtgraph plot in the application's colours."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from core.base.bidi import escaped
from gui.base import theme
from gui.widgets.saving import saves_as_picture

_VIEW_BOX_METHODS = ("addItem", "removeItem", "clear", "setRange", "setXRange", "setYRange", "invertY")


def pen(colour: QColor | str, width: float = 1.5, dashed: bool = False) -> QPen:
    """Make a pen for plot lines, from a colour or the name of a theme colour."""
    width *= QGuiApplication.primaryScreen().devicePixelRatio()  # a cosmetic pen counts device pixels
    made = QPen(theme.colour(colour) if isinstance(colour, str) else colour, width)
    made.setCosmetic(True)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)  # curves are drawn as segments, whose caps would bead them
    if dashed:
        made.setDashPattern([4, 3])
    return made


class Plot(pg.GraphicsView):
    """A themed plot that ignores the mouse. Set its range yourself: auto-range doubles a frame's cost.

    It is only a view box and two axes. pyqtgraph's `PlotWidget` adds some seventy hidden widgets for a menu,
    which take longer to build and to style than all the rest of a page.
    """

    _is_outdated = False
    """Whether the theme has changed while the plot was hidden."""

    def __init__(self, title: str, x: str = "", y: str = "") -> None:
        pg.setConfigOptions(antialias=True, imageAxisOrder="row-major", segmentedLineMode="on")
        super().__init__(background=None)
        self._titles = {"bottom": x, "left": y}
        self._ticks: dict[str, list[tuple[float, str]] | None] = {}
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._box.disableAutoRange()
        for method in _VIEW_BOX_METHODS:
            setattr(self, method, getattr(self._box, method))
        self._axes = {side: pg.AxisItem(side, linkView=self._box) for side in self._titles}
        self.centralLayout.addItem(self._box, 1, 1)  # the row above is free for a key
        self.centralLayout.addItem(self._axes["left"], 1, 0)
        self.centralLayout.addItem(self._axes["bottom"], 2, 1)
        self.centralLayout.setSpacing(0)
        self.centralLayout.setRowStretchFactor(1, 1)
        self.centralLayout.setColumnStretchFactor(1, 1)
        self.centralLayout.setContentsMargins(0, 8, 10, 3)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(title)
        self.setMinimumSize(80, 60)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        saves_as_picture(self, title)
        theme.events().changed.connect(self._follow_theme)
        self.restyle()

    def sizeHint(self) -> QSize:
        return QSize(260, 140)

    def getViewBox(self) -> Any:
        return self._box

    def getAxis(self, side: str) -> Any:
        return self._axes[side]

    def plot(self, *series: Any, **style: Any) -> Any:
        """Add a curve, and return it. The arguments are those of pyqtgraph's `PlotCurveItem`."""
        self.addItem(curve := pg.PlotCurveItem(*series, **{"connect": "finite", **style}))
        return curve

    def title_axes(self, x: str, y: str) -> None:
        """Set the titles of both axes, as plain text."""
        if self._titles != (titles := {"bottom": x, "left": y}):
            self._titles = titles
            self.restyle()

    def ticks(self, side: str, ticks: list[tuple[float, str]] | None) -> None:
        """Set the (position, label) ticks of the "left" or "bottom" axis. None leaves them to pyqtgraph."""
        if self._ticks.get(side) != ticks:  # an axis is slow to lay out again
            self._ticks[side] = ticks
            self.getAxis(side).setTicks(None if ticks is None else [ticks, []])

    def _follow_theme(self) -> None:
        self._is_outdated = not self.isVisible()
        if not self._is_outdated:
            self.restyle()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_outdated:
            self._follow_theme()

    def restyle(self) -> None:
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(pen("line", 1))
            axis.setTextPen(theme.colour("muted"))
            axis.setStyle(
                tickFont=theme.font(11), tickLength=0, tickTextOffset=5, maxTickLevel=0, tickAlpha=255
            )
            axis.setSIPrefixEnableRanges(((1, 0),))  # or a new title would rescale the ticks
            axis.enableAutoSIPrefix(False)
            style = {"color": theme.tokens.muted, "font-size": f"{theme.pixels(11)}px"}
            axis.setLabel(escaped(title), **style)
            axis.showLabel(bool(title))
        self.getAxis("left").setGrid(255)
        self.getAxis("left").setZValue(-1000)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scene():  # pyqtgraph drops the scene when the plot closes
            super().paintEvent(event)
