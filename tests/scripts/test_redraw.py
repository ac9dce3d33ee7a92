import numpy as np
import pytest

from core.data.items import Images
from core.features.image.shape import Shape
from scripts.bundle.redraw import redraw, strokes_of

LIFTED = {
    1: [(5, 65), (40, 95), (55, 75), (50, 40), (45, 5), (0, 2), (50, 0), (100, 2)],
    4: [(50, 100), (15, 70), (0, 35), (55, 30), (100, 35), (75, 60), (70, 35), (68, 0)],
    5: [(25, 90), (25, 60), (85, 45), (60, 0), (0, 15), (12, 55), (35, 95), (100, 100)],
    7: [(0, 95), (50, 100), (80, 80), (62, 45), (45, 0), (20, 25), (35, 48), (100, 50)],
}
UNBROKEN = {
    1: [(0, 60), (45, 80), (100, 100), (95, 80), (88, 60), (80, 40), (75, 20), (70, 0)],
    4: [(50, 100), (20, 80), (0, 52), (45, 45), (90, 52), (100, 50), (95, 25), (92, 0)],
    5: [(100, 100), (50, 98), (15, 80), (35, 58), (85, 45), (80, 15), (45, 0), (0, 5)],
    7: [(0, 100), (40, 100), (85, 100), (100, 85), (80, 62), (62, 42), (45, 20), (30, 0)],
}


@pytest.mark.parametrize("digit", LIFTED)
def test_a_pen_lift_is_found_only_where_there_was_one(digit):
    assert len(strokes_of(np.array(LIFTED[digit], float), digit)) == 2
    assert len(strokes_of(np.array(UNBROKEN[digit], float), digit)) == 1


def test_the_flight_to_the_cap_does_not_close_a_5_into_a_6():
    points = np.array(LIFTED[5], float)
    pictures = [redraw(points, digit, np.random.default_rng(0)) for digit in (5, 6)]
    assert Shape().transform(Images.of(pictures))[:, 0].tolist() == [0, 1]
