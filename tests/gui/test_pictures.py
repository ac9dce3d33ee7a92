"""A plot that is saved as a picture looks as it does on the screen, whatever the screen's scale."""

import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QScreen

from gui.base import theme
from gui.widgets import pictures
from gui.widgets.plane.picture import PlanePicture

SVG = "{http://www.w3.org/2000/svg}"


def groups(root, **attributes):
    return [g for g in root.iter(f"{SVG}g") if len(g) and attributes.items() <= g.attrib.items()]


def points(shape):
    return np.array(re.findall(r"([-\d.e]+),([-\d.e]+)", shape.get("d") or shape.get("points")), float)


@pytest.mark.parametrize("scale", [1, 2])
def test_the_run_is_clipped_and_has_its_own_marker_and_line_widths(user, monkeypatch, scale):
    monkeypatch.setattr(QScreen, "devicePixelRatio", lambda _: scale)
    settings = {"size": 600, "noise": 1, "depth": 30}  # a run whose best step is marked
    user.open("moons", "Boundary", model="tree", settings=settings, split=(15, 85, 0))
    plot, best, accent = user.find("curves"), user.controller.player.best, theme.colour("accent")
    on_screen = plot.grab().toImage()
    text = pictures.svg(plot)
    root = ElementTree.fromstring(text)
    for data in re.findall(rb"base64,([^\"]+)", text):  # the plot's background
        assert not Image.open(io.BytesIO(base64.b64decode(data))).getbbox()
    assert b"non-scaling-stroke" not in re.sub(rb"(?s)<defs.*</defs>", b"", text)

    (curve,) = groups(root, stroke=accent.name(), **{"stroke-width": "2"})
    clip = next(g for g in groups(root) if curve in list(g)).get("clip-path")
    edges = points(root.find(f".//*[@id='{clip[5:-1]}']")[0])
    box = plot.getViewBox().sceneBoundingRect()
    assert np.ptp(edges, axis=0) == pytest.approx((box.width(), box.height()), abs=2)

    (marker,) = groups(root, fill=accent.name())
    place = plot.getViewBox().mapViewToScene(QPointF(best.step, best.chosen[1]))
    corners = points(marker[0])
    assert (corners.min(axis=0) + corners.max(axis=0)) / 2 == pytest.approx(place.toTuple(), abs=1.5)
    assert np.ptp(corners[:, 1]) == pytest.approx(11, abs=0.1)

    picture = QImage.fromData(pictures.png(plot))
    x = round(2 * points(curve[0])[-1, 0]) - 8
    assert 3 <= sum(picture.pixelColor(x, y) == accent for y in range(picture.height())) <= 6
    assert plot.grab().toImage() == on_screen


def test_the_plane_s_points_are_shapes(user):
    plane = user.open("moons", "Boundary", model="perceptron").findChild(PlanePicture)
    root = ElementTree.fromstring(pictures.svg(plane))
    filled = groups(root, fill=user.controller.legend.colour("A").name())
    scatter = plane.scatter
    trained = scatter.points[(scatter.labels == scatter.classes.index("A")) & ~scatter.validation]
    circles = [points(shape) for group in filled for shape in group]
    centres = [(circle.min(axis=0) + circle.max(axis=0)) / 2 for circle in circles]
    assert np.array(centres) == pytest.approx(plane.shown.to_pixels(trained), abs=0.1)
