import numpy as np

from core.data.items import Images
from gui.base import theme
from gui.widgets.items import picture_image, thumbnail
from tests.datasets import table


def test_ink_takes_the_text_colour_and_a_colour_picture_keeps_its_own(qapp):
    ink = picture_image(np.array([[255, 0]], np.uint8))
    assert (ink.pixelColor(0, 0), ink.pixelColor(1, 0).alpha()) == (theme.colour("text"), 0)
    assert picture_image(np.array([[[200, 30, 10]]], np.uint8)).pixelColor(0, 0).getRgb() == (
        200,
        30,
        10,
        255,
    )


def test_only_pictures_have_thumbnails(qapp):
    wide = Images.of([np.full((4, 8), 255, np.uint8)])
    assert thumbnail(wide, 0, 20).deviceIndependentSize().toTuple() == (20, 10)
    assert thumbnail(table("AB", a=[1, 2]).items, 0, 20) is None
