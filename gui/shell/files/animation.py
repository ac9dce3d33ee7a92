"""A run as an animated GIF. It draws the HTML page's pictures into images, which needs no widget."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from core.base.bidi import isolated
from core.files.atomic import replacing
from core.files.chart import COLOURS
from core.files.run import Run, Slide
from core.files.svg import Mark
from core.files.templating import render
from core.training.experiment import Experiment
from gui.base.theme import Tokens

MOST_FRAMES = 100
_ZOOM, _MARGIN, _CAPTION = 1.3, 12, 64


def _styled(mark: Mark, ink: Tokens) -> Mark:
    """Turn an SVG mark's CSS classes into attributes, since Qt's renderer has no such style sheet."""
    styles = str(mark.attributes.get("class", "")).split()
    own = next((ink.classes[int(style[1:])] for style in styles if style[1:].isdigit()), ink.text)
    letter: dict[str, str | float] = {
        "fill": own,
        "font-size": 15,
        "font-style": "italic",
        "font-weight": 700,
    }
    looks: dict[str, dict[str, str | float]] = {
        "text": {"fill": ink.muted, "stroke": "none", "font-size": 12},
        "grid": {"stroke": ink.line},
        "guide": {"stroke-dasharray": "4 4"},
        "main": {"stroke": ink.accent, "stroke-width": 2},
        "region": {"fill": own, "fill-opacity": 0.16, "stroke": "none"},
        "border": {"stroke": ink.text, "stroke-linecap": "round"},
        "current": {"stroke": ink.text},
        "arrow": letter if mark.text else {"fill": own, "stroke": own, "stroke-width": 1.8},
        "item": {"fill": own, "stroke": "none"},
        "ring": {"fill": ink.card, "stroke": own},
    }
    attributes: dict[str, str | float] = {"fill": "none", "stroke": ink.muted, "stroke-width": 1.4}
    for style in (mark.tag, *styles):
        attributes |= looks.get(style, {})
    return mark._replace(attributes=attributes | mark.attributes)


class _Frames:
    """Paints a run's frames. The points, axes and curves are the same in all, so they are painted once."""

    def __init__(self, run: Run, ink: Tokens, font: QFont) -> None:
        self._run, self._ink, self._font = run, ink, font
        self._plots = [run.chart.plot([]), run.curves] if run.chart else [run.curves]
        self._width = sum(plot.width + _MARGIN for plot in self._plots) + _MARGIN
        self._height = max(plot.height for plot in self._plots)
        size = QSize(self._width, self._height + _CAPTION + 2 * _MARGIN) * _ZOOM
        self._fixed = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        self._fixed.fill(Qt.GlobalColor.transparent)
        # Every frame is painted in the same two images, as fresh memory costs more than the painting.
        self._canvas = QImage(size, QImage.Format.Format_RGB32)
        self._rgb = Image.new("RGB", (size.width(), size.height()))
        with QPainter(self._fixed) as painter:
            for place, plot in enumerate(self._plots):
                self._draw(painter, place, plot.marks)
        # Choosing a palette is slow, so all frames take that of a sample with a region of every colour.
        stripes = [
            Mark("path", {"class": f"region c{y}", "d": f"M{56 + 45 * y} 30h45v320h-45z"})
            for y in range(COLOURS)
        ]
        sample = self._in_full_colour(Slide("", "", 0, stripes, [], []))
        self._palette = sample.quantize(256, Image.Quantize.MAXCOVERAGE)

    def of(self, slide: Slide) -> Image.Image:
        return self._in_full_colour(slide).quantize(palette=self._palette, dither=Image.Dither.NONE)

    def _draw(self, painter: QPainter, place: int, marks: Sequence[Mark]) -> None:
        """Draw marks in the area of the plot at this place."""
        plot = self._plots[place]._replace(marks=[_styled(mark, self._ink) for mark in marks])
        left = sum(each.width + _MARGIN for each in self._plots[:place]) + _MARGIN
        box = left, _MARGIN + (self._height - plot.height) / 2, plot.width, plot.height
        drawing = render("picture.svg", picture=plot, family=self._font.family())
        QSvgRenderer(drawing.encode()).render(painter, QRectF(*(_ZOOM * length for length in box)))

    def _in_full_colour(self, slide: Slide) -> Image.Image:
        """Paint a slide. The image that is returned holds it until the next call."""
        self._canvas.fill(self._ink.card)
        with QPainter(self._canvas) as painter:
            self._draw(painter, 0, slide.regions)
            painter.drawImage(0, 0, self._fixed)
            self._draw(painter, 0, slide.overlay)
            self._draw(painter, -1, [Mark("path", {"class": "current", "d": f"M{slide.playhead} 30V256"})])
            painter.scale(_ZOOM, _ZOOM)
            painter.setFont(self._font)
            painter.setPen(self._ink.text)
            heading = f"{self._run.timeline.latest.spec.title} · {slide.title}\n{isolated(slide.sentence)}"
            below = QRectF(2 * _MARGIN, self._height + 2 * _MARGIN, self._width - 4 * _MARGIN, _CAPTION)
            painter.drawText(below, Qt.TextFlag.TextWordWrap, heading)
        self._rgb.frombytes(self._canvas.constBits(), "raw", "BGRX")
        return self._rgb


def write_gif(
    axes: list[str],
    only_changes: bool,
    ink: Tokens,
    font: QFont,
    experiment: Experiment,
    keep_rare: bool,
    path: Path,
) -> None:
    run = Run.of(experiment, axes, keep_rare)
    steps = run.changes(MOST_FRAMES) if only_changes else run.steps(MOST_FRAMES)
    first, *rest = map(_Frames(run, ink, font).of, run.slides(steps))
    # Most happens in the first steps, so the pace starts slow. The end is held.
    durations = [max(80, 700 if len(rest) < 16 else 4000 // (6 + place)) for place in range(len(rest))]
    pace = [*durations, 2500] if rest else 2500
    with replacing(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=pace, loop=0)
