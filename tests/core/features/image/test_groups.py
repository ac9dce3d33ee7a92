import numpy as np
import pytest
from scipy import ndimage

from core.data.items import Images
from core.features.extractor import IMAGE_GROUPS
from core.features.image.grid import OnOff, Pixels
from core.features.image.normalise import grids
from core.features.image.shape import Shape
from core.features.image.strokes import ARROWS, CELLS, Strokes, edge_strengths
from tests.drawings import picture


def drawn(glyphs):
    return Images.of([picture(glyph) for glyph in glyphs])


@pytest.mark.parametrize("group", IMAGE_GROUPS)
@pytest.mark.parametrize("glyphs", ["", "38"])
def test_each_feature_has_a_name(group, glyphs):
    assert group().transform(drawn(glyphs)).shape == (len(glyphs), len(set(group().schema().names)))


@pytest.mark.parametrize("group", IMAGE_GROUPS)
def test_a_blank_picture_measures_zero(group):
    assert not group().transform(Images.of([np.zeros((9, 9), np.uint8)])).any()


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.9])
def test_a_pixel_is_on_above_the_threshold(threshold):
    on = OnOff.fit(drawn(""), {"threshold": threshold}).transform(drawn("2"))
    assert np.array_equal(on, Pixels().transform(drawn("2")) > threshold)


def test_the_eight_directions_add_up_to_the_sobel_gradient():
    stack = grids(drawn("5"), True)
    angles = np.radians(45 * np.arange(8))
    rightward, upward = np.array([np.cos(angles), np.sin(angles)]) @ edge_strengths(stack)[:, 0]
    sobel = [ndimage.sobel(stack[0], axis, mode="constant").ravel() / 4 for axis in (0, 1)]
    assert rightward == pytest.approx(sobel[1], abs=1e-5)
    assert upward == pytest.approx(-sobel[0], abs=1e-5)


def test_an_edge_is_named_by_the_way_from_paper_into_ink():
    maps = dict(zip(ARROWS, Strokes().transform(drawn("-")).reshape(8, CELLS, CELLS), strict=True))
    assert {*sorted(maps, key=lambda arrow: maps[arrow].sum())[-2:]} == {"↑", "↓"}
    assert maps["↓"].sum(axis=1).argmax() < CELLS / 2 <= maps["↑"].sum(axis=1).argmax()


def test_a_stroke_feature_is_shared_wholly_among_the_pixels_at_the_ink():
    item = drawn("7")
    shares, values = Strokes().pixel_shares(item), Strokes().transform(item)[0]
    assert shares.sum(axis=1) == pytest.approx(1)
    near_ink = ndimage.maximum_filter(grids(item, True)[0], 3) > 0
    assert not shares[values > 0][:, ~near_ink.ravel()].any()


def test_shape_counts_loops_and_pieces_picture_by_picture():
    measured = dict(zip(Shape().schema().names, Shape().transform(drawn("8107=Δ")).T, strict=True))
    assert measured["loops"].tolist() == [2, 0, 1, 0, 0, 1]
    assert measured["separate pieces"].tolist() == [1, 1, 1, 1, 2, 1]


def test_shape_tells_symmetry_and_where_the_ink_lies():
    triangle, seven = (
        dict(zip(Shape().schema().names, row, strict=True)) for row in Shape().transform(drawn("Δ7"))
    )
    assert triangle["left–right symmetry"] > 0.9 > triangle["top–bottom symmetry"]
    assert seven["ink in the top half"] > 0.5 > triangle["ink in the top half"]
