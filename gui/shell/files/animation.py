"""A run as an animated GIF. It draws the HTML page's pictures into images, which needs no widget."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from core.base.bidi import isolated
from core.files.atomic import replacing
from core.files.run import Run, Slide
from core.files.svg import Mark, SvgPlot
from core.files.templating import render
from core.training.experiment import Experiment
from gui.base.theme import Tokens

MOST_FRAMES = 100
_ZOOM, _MARGIN, _CAPTION = 1.3, 12, 64


def _styled(mark: Mark, ink: Tokens) -> Mark:
    """Qt's SVG knows no style sheet of the page's kind, so each class becomes attributes."""
    styles = str(mark.attributes.get("class", "")).split()
    own = next((ink.classes[int(style[1:])] for style in styles if style[1:].isdigit()), ink.accent)
    looks: dict[str, dict[str, str | float]] = {
        "text": {"fill": ink.muted, "stroke": "none", "font-size": 12},
        "grid": {"stroke": ink.line},
        "guide": {"stroke-dasharray": "4 4"},
        "main": {"stroke": ink.accent, "stroke-width": 2},
        "region": {"fill": own, "fill-opacity": 0.16, "stroke": "none"},
        "border": {"stroke": ink.text, "stroke-linecap": "round"},
        "current": {"stroke": ink.text},
        "item": {"fill": own, "stroke": "none"},
        "ring": {"fill": ink.card, "stroke": own},
    }
    attributes: dict[str, str | float] = {"fill": "none", "stroke": ink.muted, "stroke-width": 1.4}
    for style in (mark.tag, *styles):
        attributes |= looks.get(style, {})
    return mark._replace(attributes=attributes | mark.attributes)


def _frame(run: Run, slide: Slide, ink: Tokens, font: QFont) -> Image.Image:
    playhead = Mark("path", {"class": "current", "d": f"M{slide.playhead} 30V256"})
    plots = [_with(run.curves, [playhead])]
    if run.chart:
        plots.insert(0, _with(run.chart.plot(list(slide.regions)), slide.rings))
    width, height = sum(plot.width + _MARGIN for plot in plots) + _MARGIN, max(plot.height for plot in plots)
    image = QImage(
        round(width * _ZOOM), round((height + _CAPTION + 2 * _MARGIN) * _ZOOM), QImage.Format.Format_RGB888
    )
    image.fill(ink.card)
    with QPainter(image) as painter:
        painter.scale(_ZOOM, _ZOOM)
        painter.setFont(font)
        left = _MARGIN
        for plot in plots:
            marks = [_styled(mark, ink) for mark in plot.marks]
            drawing = render("picture.svg", picture=plot._replace(marks=marks), family=font.family())
            box = QRectF(left, _MARGIN + (height - plot.height) / 2, plot.width, plot.height)
            QSvgRenderer(drawing.encode()).render(painter, box)
            left += plot.width + _MARGIN
        painter.setPen(ink.text)
        heading = f"{run.timeline.latest.spec.title} · {slide.title}\n{isolated(slide.sentence)}"
        below = QRectF(2 * _MARGIN, height + 2 * _MARGIN, width - 4 * _MARGIN, _CAPTION)
        painter.drawText(below, Qt.TextFlag.TextWordWrap, heading)
    size = image.width(), image.height()
    whole = Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "RGB", image.bytesPerLine())
    return whole.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def _with(plot: SvgPlot, marks: Sequence[Mark]) -> SvgPlot:
    return plot._replace(marks=[*plot.marks, *marks])


def write_gif(
    axes: list[str], ink: Tokens, font: QFont, experiment: Experiment, keep_rare: bool, path: Path
) -> None:
    run = Run.of(experiment, axes, keep_rare)
    first, *rest = (_frame(run, slide, ink, font) for slide in run.slides(run.steps(MOST_FRAMES)))
    # Most happens in the first steps, so the pace starts slow. The end is held.
    durations = [max(80, 700 if len(rest) < 16 else 4000 // (6 + place)) for place in range(len(rest))] + [
        2500
    ]
    with replacing(path) as file:
        first.save(
            file, "GIF", save_all=True, append_images=rest, duration=durations if rest else 2500, loop=0
        )
