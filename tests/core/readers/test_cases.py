"""Small untidy files, each with its right result."""

import numpy as np
import pytest

from core.base.errors import InputError
from core.readers import Options, read
from core.readers.formats.picture import read_picture
from tests.core.readers.samples import CASES, bodies, cells
from tests.datasets import fingerprint


@pytest.mark.parametrize(
    ("name", "label", "classes", "columns"),
    [
        ("decimal-comma.csv", "grade", {"good": 3, "poor": 3}, ["number"] * 2),
        ("windows-1252.csv", "label", {"ham": 2, "spam": 2}, ["text"]),
        ("na-is-a-category.csv", "pain", {"Mild": 2, "None": 3, "Severe": 1}, ["category", "number"]),
        ("stray-quotes.tsv", "label", {"ham": 4, "spam": 2}, ["text"]),
        ("no-header.data", "4", {"long": 3, "round": 3}, ["number"] * 3),
        ("notes-above-header.csv", "state", {"dry": 2, "wet": 2}, ["number"] * 2),
        ("title-row.xlsx", "sprouted", {"0": 2, "1": 2}, ["number"] * 2),
        ("trailing-comma.arff", "class", {"apple": 2, "pear": 2}, ["number", "category"]),
        ("unsorted.libsvm", "label", {"-1": 2, "+1": 2}, ["number"] * 4),
        ("idx-dotted/train-images.idx3-ubyte", None, {"1": 2, "7": 2}, []),
        ("digits-mixed", None, {"1": 6, "7": 6}, []),
        ("takeout.mbox", None, {"Spam": 2, "not Spam": 3}, []),
    ],
)
def test_guessed_told_and_resolved_options_agree(name, label, classes, columns):
    reading = read(CASES / name)
    assert reading.dataset.class_counts() == classes
    assert list(reading.dataset.layout.columns.values()) == columns
    assert not reading.skipped
    for options in (Options(label=label), reading.options):
        assert fingerprint(read(CASES / name, options).dataset) == fingerprint(reading.dataset)


def items(name):
    return read(CASES / name).dataset.items


def test_values():
    assert [column[0] for column in cells(items("decimal-comma.csv")).values()] == [3.5, 120.25]
    assert cells(items("na-is-a-category.csv"))["region"] == ["NA", "EU", "NA", "AS", "EU", "NA"]
    assert [column[1] for column in cells(items("unsorted.libsvm")).values()] == [0, 1.5, 0, 1]
    assert bodies(items("stray-quotes.tsv"))[1] == '"Best offer of the year'
    assert all(part in " ".join(bodies(items("windows-1252.csv"))) for part in ("£250", "café", "—"))


def test_a_web_page_is_refused():
    with pytest.raises(InputError, match=r"web-page\.tsv: It is a web page, not data"):
        read(CASES / "web-page.tsv")


def test_dark_light_and_transparent_copies_are_alike():
    first, *others = (read_picture(path.read_bytes()) for path in CASES.glob("digits-mixed/7/*-0.png"))
    assert first.max() == 255
    assert first[0, 0] == 0
    assert [np.array_equal(first, other) for other in others] == [True, True]
