import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.data.items import Images
from core.features.image.normalise import aspect_ratios, grids
from tests.drawings import picture


def grid(drawing, centre=True):
    return grids(Images.of([drawing]), centre)[0]


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@pytest.mark.parametrize("glyph", "2478")
@pytest.mark.parametrize(
    "change",
    [
        {"size": 0.25, "corner": (0.7, 0.05), "pen": 0.03},
        {"size": 0.92, "corner": (0.04, 0.04), "pen": 0.02},
        {"pen": 0.12},
        {"slant": 0.15},
        {"side": 28},
    ],
    ids=["small in a corner", "large and thin", "marker", "slanted", "coarse"],
)
def test_size_place_pen_and_slant_hardly_change_the_grid(glyph, change):
    usual, changed = grid(picture(glyph)), grid(picture(glyph, **change))
    assert likeness(usual, changed) > 0.88
    assert changed.sum() == pytest.approx(usual.sum(), rel=0.25)


def test_faint_ink_on_a_wide_sheet_gives_the_same_grid():
    drawing = picture("5")
    assert np.abs(grid(np.pad(drawing // 3, ((0, 9), (200, 40)))) - grid(drawing)).max() < 0.05


def test_without_centring_a_drawing_stays_where_it_was_drawn():
    seen = grid(picture("7", size=0.3, corner=(0.6, 0.05)), centre=False)
    assert seen[:7, 9:].sum() == pytest.approx(seen.sum())
    assert seen.max() > 0.5


def test_without_centring_painted_cells_are_the_grid():
    cells = np.random.default_rng(0).integers(0, 256, (16, 16), np.uint8)
    assert grid(np.kron(cells, np.ones((8, 8), np.uint8)), centre=False) == pytest.approx(
        cells / 255, abs=1e-5
    )


def test_ink_far_from_the_centre_of_mass_is_kept():
    drawing = np.zeros((100, 100), np.uint8)
    drawing[5:25, 20:80] = drawing[5:80, 48:52] = 255
    drawing[90:96, 35:65] = 255  # a light foot, well below a heavy head
    assert (grid(drawing)[-3:].max(axis=0) > 0.2).sum() >= 4


def test_lines_keep_their_direction():
    grid_of = {glyph: grid(picture(glyph)) for glyph in "1-/"}
    assert likeness(grid_of["1"], grid_of["-"].T) > 0.95
    assert likeness(grid_of["1"], grid_of["/"]) < 0.5


def test_a_picture_gives_the_same_grid_alone_and_among_others():
    drawings = [picture("3", side=40), picture("7", side=28, slant=0.4), picture("1", side=28)]
    for drawing, among in zip(drawings, grids(Images.of(drawings), True), strict=True):
        assert among == pytest.approx(grid(drawing), abs=1e-4)


def test_aspect_ratio_is_that_of_the_ink_as_drawn():
    drawing = np.zeros((50, 80), np.uint8)
    drawing[10:40, 5:20] = 255
    assert aspect_ratios(Images.of([drawing, drawing.T.copy(), 0 * drawing])).tolist() == [0.5, 2, 0]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(arrays(np.uint8, st.tuples(st.integers(1, 40), st.integers(1, 40))), st.booleans())
def test_any_picture_gives_grey_levels_and_only_a_blank_one_gives_none(drawing, centre):
    seen = grid(drawing, centre)
    assert 0 <= seen.min() <= seen.max() <= 1
    assert seen.any() == drawing.any()
