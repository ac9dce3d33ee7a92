"""Files for a trained model."""

import numpy as np
import pytest

from core.base.errors import InputError
from core.data.dataset import Layout
from core.readers import Expected, read
from core.readers import read_inputs as read_expected
from tests.core.readers.samples import CASES, bodies, cells, email, encoded, glyph, idx, mbox, warned

TABLE = Layout("table", "kind", {"size": "number", "rooms": "category"})
TEXT = Layout("text", "label", {"text": "text"})
MAIL = Layout("text", "class", {}, mail=True)
IMAGE = Layout("image", "class", {})


def read_inputs(path, layout, classes=(), **categories):
    return read_expected(path, Expected(layout, classes, categories))


def test_columns_are_matched_by_name_and_keep_the_models_types(write):
    inputs = read_inputs(write("new.csv", "note;Rooms;size\n=hi;2;1,5\nx;9.0;\n"), TABLE)
    assert cells(inputs.items) == {"size": [1.5, None], "rooms": ["2", "9"]}
    assert inputs.labels is None
    assert {name: list(column) for name, column in inputs.columns.items()} == {
        "note": ["=hi", "x"],
        "Rooms": ["2", "9.0"],
        "size": ["1,5", ""],
    }
    assert warned(inputs, "does not use “note”")


def test_labels_and_categories_take_the_models_spelling(write):
    path = write("new.csv", "size,rooms,kind\n1,FEW,Flat\n2,vast,\n")
    inputs = read_inputs(path, TABLE, ("flat", "house"), rooms=("few", "many"))
    assert (cells(inputs.items)["rooms"], inputs.labels) == (["few", "vast"], ("flat", ""))
    assert warned(inputs, "has not seen “vast”")


def test_a_missing_column_is_named(write):
    with pytest.raises(InputError, match="column “rooms” is missing"):
        read_inputs(write("new.csv", "size,kind\n1,flat\n"), TABLE)


def test_one_row_and_one_column(write):
    assert cells(read_inputs(write("a.csv", "rooms,size\nfew,3\n"), TABLE).items) == {
        "size": [3],
        "rooms": ["few"],
    }
    assert cells(read_inputs(write("b.csv", "x\n1\n2\n"), Layout("table", "k", {"x": "number"})).items) == {
        "x": [1, 2]
    }


@pytest.mark.parametrize(("content", "labels"), [("5.5,6.5\n", None), ("b,5.5,6.5\n", ("b",))])
def test_files_with_no_header_are_matched_in_order(write, content, labels):
    layout = read(write("old.data", "a,1.5,2.5\nb,3.5,4.5\na,0.5,7.5\nb,8.5,9.5\n")).dataset.layout
    inputs = read_inputs(write("new.data", content), layout)
    assert (cells(inputs.items), inputs.labels) == ({"column 2": [5.5], "column 3": [6.5]}, labels)


def test_libsvm_may_leave_out_the_models_last_columns(write):
    inputs = read_inputs(write("new.libsvm", "1 2:3\n"), read(CASES / "unsorted.libsvm").dataset.layout)
    assert [column[0] for column in cells(inputs.items).values()] == [0, 3, 0, 0]


@pytest.mark.parametrize("layout", [TEXT, MAIL, Layout("text", "column 1", {"column 2": "text"})])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"well, see you"\n2,"go on, win now"\n'),
        ("a.csv", 'text\n"well, see you"\n"go on, win now"\n'),
        ("a.tsv", "ham\twell, see you\nham\tgo on, win now\n"),
        ("a.txt", "well, see you\n\ngo on, win now\n"),
        ("a.json", '["well, see you", "go on, win now"]'),
        ("a.mbox", mbox(email("well, see you"), email("go on, win now"))),
    ],
    ids=range(6),
)
def test_texts(write, layout, name, content):
    inputs = read_inputs(write(name, content), layout)
    assert bodies(inputs.items) == ["well, see you", "go on, win now"]


def test_folders_give_file_names_and_any_classes(write):
    loose = write("loose/one.txt", "a fine\nfilm").parent
    inputs = read_inputs(loose, TEXT)
    assert (bodies(inputs.items), list(inputs.columns["file"]), inputs.labels) == (
        ["a fine\nfilm"],
        ["one.txt"],
        None,
    )
    assert read_inputs(CASES / "digits-mixed", IMAGE).labels == ("1",) * 6 + ("7",) * 6


def test_gmail_labels_follow_the_models_classes():
    inputs = read_inputs(CASES / "takeout.mbox", MAIL, ("Unread", "not Unread"))
    assert inputs.labels == ("not Unread", "Unread", "not Unread", "not Unread", "Unread")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.png", encoded(glyph())), ("a.idx", idx([glyph()])), ("a.csv", ",".join(map(str, glyph().ravel())))],
    ids=range(3),
)
def test_pictures_without_labels(write, name, content):
    inputs = read_inputs(write(name, content), IMAGE)
    np.testing.assert_array_equal(inputs.items.stack, [glyph()])
    assert inputs.labels is None


def test_the_wrong_kind_of_item(write):
    with pytest.raises(InputError, match="holds pictures, but the model reads rows"):
        read_inputs(write("a.png", encoded(glyph())), TABLE)


@pytest.mark.parametrize(
    ("training", "new", "value"),
    [
        ("x;k\n413,5;a\n4.581,5;b\n", "x,ref\n1.250,r\n", 1250),
        ("x;k\n0,5;a\n4,25;b\n", "x,ref\n1.250,r\n", 1.25),
        ("x,k\n413.5,a\n4581.5,b\n", "x;ref\n1,250;r\n", 1250),
        ("x,k\n0.5,a\n4.25,b\n", "x;ref\n1,250;r\n", 1.25),
    ],
)
def test_the_training_range_settles_a_mark_that_the_separator_speaks_against(write, training, new, value):
    inputs = read_expected(write("new.csv", new), Expected.like(read(write("old.csv", training)).dataset))
    assert cells(inputs.items) == {"x": [value]}
    assert warned(inputs, "set the decimal mark")
