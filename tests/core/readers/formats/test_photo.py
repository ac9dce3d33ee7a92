import numpy as np
import pytest
from PIL import Image, ImageDraw

import core
from core.base import limits
from core.base.errors import InputError
from core.data.bundled import load_bundled
from core.data.dataset import Dataset
from core.data.items import Photos
from core.readers import Options, read
from core.readers.formats.photo import as_photo, read_photo
from core.splitting.copies import copy_clusters
from tests.core.readers.samples import labels, warned, zipped
from tests.drawings import picture
from tests.photographs import COLOURS, photograph, saved, write_folder

PHOTO = photograph(size=(120, 80), centre=(0.25, 0.3))
HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(40)


def turned(format):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown a quarter turn clockwise
    return saved(PHOTO.transpose(Image.Transpose.ROTATE_90), format, exif=exif)


def error(data, expected):
    return np.abs(np.asarray(read_photo(data).image(), float) - np.asarray(expected.convert("RGB"))).mean()


@pytest.mark.parametrize(
    "make",
    [
        lambda: saved(PHOTO, "BMP"),
        lambda: saved(PHOTO, "WEBP"),
        lambda: saved(PHOTO, "JPEG", progressive=True),
        lambda: saved(PHOTO, "MPO", save_all=True, append_images=[PHOTO.rotate(180)]),
        lambda: saved(PHOTO.convert("CMYK"), "JPEG"),
        lambda: saved(PHOTO.quantize(), "GIF"),
        lambda: saved(PHOTO.convert("RGBA")),
        lambda: turned("JPEG"),
        lambda: turned("TIFF"),
        lambda: turned("WEBP"),
    ],
)
def test_one_photograph_however_it_is_saved(make):
    assert error(make(), PHOTO) < 4


@pytest.mark.parametrize(("white", "kind"), [(65535, np.uint16), (4095, np.uint16), (1, np.float32)])
def test_deep_grey_keeps_its_tones(white, kind):
    grey = PHOTO.convert("L")
    assert error(saved(Image.fromarray((np.asarray(grey) / 255 * white).astype(kind)), "TIFF"), grey) < 1


def test_what_is_transparent_is_white():
    cut, expected = PHOTO.convert("RGBA"), PHOTO.copy()
    cut.paste((0, 0, 0, 0), (0, 0, 40, 80))
    expected.paste("white", (0, 0, 40, 80))
    assert error(saved(cut), expected) < 2


@pytest.mark.parametrize(
    ("size", "kept"), [((2000, 1500), (370, 277)), ((9000, 200), (1280, 28)), ((1, 1), (1, 1))]
)
def test_a_photograph_is_kept_whole_at_a_bounded_size(size, kept):
    assert read_photo(saved(PHOTO.resize(size), "JPEG")).image().size == kept


def test_nothing_but_pixels_is_kept():
    exif = Image.Exif()
    exif[0x013B] = "secret artist"
    exif.get_ifd(0x8825)[0x001C] = b"secret place"
    data = saved(PHOTO, "JPEG", exif=exif, comment="secret remark", xmp=b"secret tags")
    assert data.count(b"secret") == 4
    assert b"secret" not in read_photo(data).jpeg.tobytes()


def page(glyph, ruled=False):
    """Blue ink on tinted paper, photographed in uneven light."""
    down, across = np.indices((112, 112))
    paper = (1 - 0.3 * across / 112) * (1 - 0.2 * ruled * (down % 12 < 1))
    ink = picture(glyph)[..., None] / 255 * (0.8, 0.7, 0.3)
    grain = np.random.default_rng(0).normal(0, 3, (112, 112, 3))
    return Image.fromarray((paper[..., None] * (235, 225, 190) * (1 - ink) + grain).astype(np.uint8))


def crayons(seed):
    random, sheet = np.random.default_rng(seed), Image.new("RGB", (200, 200), "white")
    for _ in range(6):
        ImageDraw.Draw(sheet).line(random.integers(0, 200, 6).tolist(), tuple(random.integers(0, 255, 3)), 6)
    ImageDraw.Draw(sheet).ellipse((60, 60, 140, 130), "orange")
    return sheet


def blurred(seed):
    """Soft patches of colour, as of a flower out of focus, whose brightness is as smooth as a page's."""
    colours = np.random.default_rng(seed).integers(0, 256, (3, 3, 3), np.uint8)
    return Image.fromarray(colours).resize((112, 112), Image.Resampling.BICUBIC)


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (blurred, "photo"),
        (lambda n: photograph(seed=n), "photo"),
        (lambda n: photograph(seed=n).convert("L"), "photo"),
        (lambda n: photograph(seed=n, size=(32, 32)), "photo"),
        (lambda n: Image.fromarray(255 - load_bundled("mnist").items[n]), "image"),
        (lambda n: page(str(n)), "image"),
        (lambda n: page(str(n), ruled=True), "image"),
        (crayons, "image"),
    ],
)
def test_photographs_are_told_from_drawings_unless_the_user_says(write, make, kind):
    images = [make(n) for n in range(6)]
    path = write("set.zip", zipped({f"{'ab'[n % 2]}/{n}.png": saved(own) for n, own in enumerate(images)}))
    found, other = read(path), "drawings" if kind == "photo" else "photographs"
    assert found.dataset.kind == core.from_items(images, "ababab").kind == kind
    assert f"--pictures {other}" in found.guesses["pictures"]
    overruled = read(path, Options(pictures=other))
    assert overruled.dataset.kind != kind
    assert "pictures" not in overruled.guesses


def test_a_bad_picture_is_named_and_the_rest_are_read(write):
    files = {
        f"{part}/{fruit}/{seed}.jpg": saved(photograph(fruit, seed, (60 + 40 * seed, 80)), "JPEG")
        for seed, part in enumerate(("train", "test"))
        for fruit in ("cherry", "plum")
    }
    bad = {"cut.jpg": saved(PHOTO, "JPEG")[:900], "phone.HEIC": HEIC, "huge.ppm": b"P6 9000 9000 255 "}
    found = read(write("set.zip", zipped(files | {f"train/plum/{name}": own for name, own in bad.items()})))
    assert [photo.name for photo in found.dataset.items.photos] == sorted(files)
    assert labels(found.dataset) == ["cherry", "plum"] * 2
    assert found.dataset.standard_test.tolist() == [True, True, False, False]
    assert warned(found, "damaged", "train/plum/cut.jpg")
    assert warned(found, "HEIC format", "JPEG", "phone.HEIC")
    assert warned(found, "64 megapixels", "huge.ppm")


def test_too_many_photographs_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PHOTOS", limits.Limit(5, "photographs"))
    with pytest.raises(InputError, match="more than 5 photographs"):
        read(write_folder(tmp_path, 2))


def test_near_copies_are_one_cluster_and_pictures_of_one_scene_are_not():
    originals = [photograph(fruit, seed) for fruit in COLOURS for seed in range(8)]
    copies = [
        as_photo(originals[0].resize((50, 50))),
        read_photo(saved(originals[1], "JPEG", quality=15)),
        as_photo(originals[2].crop((7, 3, 94, 90))),
    ]
    scene = [as_photo(photograph(seed=50, centre=(x, 0.5))) for x in (0.25, 0.75)]
    photos = Photos.of([*map(as_photo, originals), *scene, *copies])
    assert copy_clusters(Dataset.of("", photos, ["a"] * 29), ()).tolist() == [*range(26), 0, 1, 2]
