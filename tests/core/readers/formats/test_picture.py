import gzip
import json

import numpy as np
import pytest
from PIL import Image

from core.base.errors import InputError
from core.readers import read
from core.readers.formats.picture import read_picture
from core.readers.in_memory_pictures import pictures_from
from tests.core.readers.samples import encoded, glyph, idx, labels

INK = glyph()
BLANK = np.zeros_like(INK)


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown a quarter turn clockwise
    return encoded(np.rot90(INK), exif=exif)


@pytest.mark.parametrize(
    "make",
    [
        lambda: encoded(255 - INK, "BMP"),
        lambda: encoded(200 - INK // 2),
        lambda: encoded((255 - INK).astype(np.uint16) * 200 + 1000),
        lambda: encoded(np.dstack([BLANK, BLANK, BLANK, INK])),
        lambda: encoded(np.dstack([BLANK + 255, INK])),
        lambda: encoded(np.dstack([255 - INK, 255 - INK, BLANK + 255])),
        lambda: encoded(INK > 0),
        turned,
    ],
)
def test_one_glyph_however_it_is_saved(make):
    np.testing.assert_array_equal(read_picture(make()), INK)


def test_a_large_picture_is_reduced_and_a_blank_one_has_no_ink():
    np.testing.assert_array_equal(
        read_picture(encoded(np.kron(INK, np.ones((64, 64), np.uint8))))[::16, ::16], INK
    )
    assert not read_picture(encoded(BLANK + 255)).any()


def test_a_huge_picture_is_refused_by_its_header():
    with pytest.raises(InputError, match="64 megapixels"):
        read_picture(b"P5 9000 9000 255 ")


@pytest.mark.parametrize("side", [16, 28])
@pytest.mark.parametrize("label_first", [True, False])
@pytest.mark.parametrize(("paper", "ink"), [(0, 255), (0, 1), (-1, 1), (255, 0)])
def test_rows_of_pixels(opened, side, label_first, paper, ink):
    stack = np.array([glyph(side, shift) for shift in range(4)])
    rows = [[*map(str, np.where(picture.ravel(), ink, paper))] for picture in stack]
    rows = [[label, *row] if label_first else [*row, label] for label, row in zip("0101", rows, strict=True)]
    dataset = opened("\n".join(map(",".join, rows))).dataset
    np.testing.assert_array_equal(dataset.items.stack, stack)
    assert labels(dataset) == list("0101")


def test_256_measurements_are_not_a_picture_unless_the_user_says_so(opened):
    rows = np.random.default_rng(0).normal(size=(6, 256)).round(2)
    content = "\n".join(",".join([*map(str, row), "ab"[n % 2]]) for n, row in enumerate(rows))
    assert opened(content).dataset.kind == "table"
    assert opened(content, pixels=True).dataset.items.stack.shape == (6, 16, 16)


def test_pen_strokes_are_drawn(opened):
    records = [{"label": "|", "strokes": [[[5, 0], [5, 90]]]}, {"label": "-", "strokes": [[[0, 5], [90, 5]]]}]
    upright, flat = opened(json.dumps(records), "pen.json").dataset.items.stack > 0
    assert upright.any(axis=1).sum() > 4 * upright.any(axis=0).sum()
    assert flat.any(axis=0).sum() > 4 * flat.any(axis=1).sum()


def test_a_folder_of_idx_files_keeps_its_test_part(write):
    for part, classes in (("t10k", [7]), ("train", [1, 7])):
        write(f"set/{part}-images-idx3-ubyte.gz", gzip.compress(idx([glyph(shift=n) for n in classes])))
        path = write(f"set/{part}-labels-idx1-ubyte", idx(classes))
    dataset = read(path.parent).dataset
    assert (labels(dataset), dataset.standard_test.tolist()) == (["1", "7", "7"], [False, False, True])
    np.testing.assert_array_equal(read(path).dataset.items[0], glyph(shift=1))


def test_idx_that_contradicts_itself(write):
    pictures = write("a-images.idx", idx([INK, INK]))
    with pytest.raises(InputError, match="No labels lie beside"):
        read(pictures)
    write("a-labels.idx", idx([1, 2, 3]))
    with pytest.raises(InputError, match=r"2 pictures, but .* 3 labels"):
        read(pictures)
    with pytest.raises(InputError, match="512 bytes, but it holds 511"):
        read(write("a-images.idx", idx([INK, INK])[:-1]))


@pytest.mark.parametrize("mode", ["L", "I", "RGB"])
@pytest.mark.parametrize("pixels", [INK, 255 - INK], ids=["light on dark", "dark on light"])
def test_a_pil_image_of_a_drawing_gives_the_same_ink_on_either_paper(mode, pixels):
    assert np.array_equal(pictures_from([Image.fromarray(pixels).convert(mode)], "image")[0], INK)
