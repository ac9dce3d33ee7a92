import numpy as np
import pytest

from core.base.errors import InputError
from core.data.split import Part
from core.editing import changes, columns, typed
from core.editing.blank import blank_table, blank_texts
from core.splitting.parts import SplitPlan, split
from tests.datasets import SMALL, fingerprint, small_table, table, texts

NO_ROWS = np.zeros(0, int)


def parted(dataset):
    return dataset, split(dataset, SplitPlan())


def sheet(dataset):
    width = range(len(typed.headers(dataset)))
    return [
        typed.headers(dataset),
        *([typed.cell(dataset, i, j) for j in width] for i in range(len(dataset))),
    ]


@pytest.mark.parametrize("kind", SMALL)
def test_no_edit_moves_another_item(kind):
    dataset, parts = parted(SMALL[kind](20))
    before = fingerprint(dataset), parts.parts.tolist()
    longer, grown = changes.appended(dataset, parts, SMALL[kind](4, seed=1))
    assert grown.parts.tolist() == before[1] + [Part.TRAIN] * 4
    shorter, shrunk = changes.removed(longer, grown, range(20, 24))
    assert (sheet(shorter), shrunk.parts.tolist()) == (sheet(dataset), before[1])
    turned, moved = changes.swapped(dataset, parts, 0, 19)
    assert (sheet(turned)[1], moved.parts[0]) == (sheet(dataset)[20], parts.parts[19])
    label = len(typed.headers(dataset)) - 1
    edited, same = typed.written(dataset, parts, np.array([3]), label, [["new"]])
    assert (typed.cell(edited, 3, label), same.parts.tolist()) == ("new", before[1])
    assert sheet(edited)[5:] == sheet(dataset)[5:]


def test_a_corrected_class_is_forgotten_but_one_without_items_stays():
    dataset = table(["spam", "sapm", "safe"], f=[1, 2, 3]).with_classes(["later"])
    assert changes.relabelled(dataset, [1], ["spam"]).class_counts() == {"later": 0, "safe": 1, "spam": 2}
    assert changes.renamed_class(dataset, "sapm", "spam").class_counts() == {"later": 0, "safe": 1, "spam": 2}
    assert sheet(changes.without_class(*parted(dataset), "sapm")[0])[1:] == [["1", "spam"], ["3", "safe"]]


def test_an_empty_column_takes_the_type_of_what_is_typed():
    dataset, _ = typed.written(*parted(blank_table()), NO_ROWS, 0, [["yes", "2,5", "−1"], ["", "?", "+1"]])
    assert dataset.layout.columns == {"x₁": "category", "x₂": "number"}
    assert sheet(dataset)[1:] == [["yes", "2.5", "-1"], ["", "", "+1"]]
    assert dataset.classes == ("-1", "+1")


@pytest.mark.parametrize(
    ("left", "block", "complaint"),
    [
        (0, [["tall"]], "“tall” is not a number"),
        (3, [["1", "a", "b"]], "room for only 2"),
    ],
)
def test_bad_cells_are_refused(left, block, complaint):
    with pytest.raises(InputError, match=complaint):
        typed.written(*parted(small_table()), np.array([0]), left, block)


WEATHER = [["outlook", "heat", "play"], ["sunny", "30.5", "no"], ["rain", "18", "yes"], ["rain", "", "yes"]]


@pytest.mark.parametrize(
    "text",
    [
        "outlook\theat\tplay\nsunny\t30.5\tno\nrain\t18\tyes\nrain\t\tyes",
        "outlook\theat\tplay\r\nsunny \t30,5\tno\r\nrain\t18\tyes\r\nrain\t\tyes\r\n\r\n",
        "outlook,heat,play\nsunny,30.5,no\nrain,18,yes\nrain,?,yes\n",
        "```csv\r\noutlook,heat,play,\r\nsunny,30.5,no,\r\nrain,18,yes,\r\nrain,?,yes,\r\n```\r\n",
        "outlook heat play\nsunny 30.5 no\nrain 18 yes\nrain ? yes\n",
        "  outlook  heat play\n0   sunny  30.5   no\n1    rain  18.0  yes\n2    rain   NaN  yes\n",
        "| outlook | heat | **play** |\n|:--|--:|---|\n|sunny|30.5|no|\n|rain|18|yes|\n|rain| |yes|",
    ],
)
def test_a_new_table_takes_its_columns_from_a_paste(text):
    dataset, parts = typed.pasted(*parted(blank_table()), NO_ROWS, 0, text)
    shown = [[cell.replace(".", ",") if "30,5" in text else cell for cell in row] for row in WEATHER]
    assert (sheet(dataset), dataset.items["heat"].cell(0)) == (shown, 30.5)
    assert sheet(typed.pasted(dataset, parts, NO_ROWS, 0, text)[0]) == shown + shown[1:]


def test_a_paste_goes_over_the_listed_rows_and_then_adds_more():
    dataset, parts = typed.pasted(*parted(table("ABA", f=[1, 2, 3])), np.array([0, 2]), 0, "7\n8\n9")
    assert sheet(dataset)[1:] == [["7", "A"], ["2", "B"], ["8", "A"], ["9", ""]]
    assert parts.parts[3] == Part.TRAIN


def test_texts_are_pasted_with_or_without_their_classes_and_counted_afresh():
    text = 'spam\t"Win, now\nor never"\nsafe\tlunch at noon\nspam\tfree cash today\n'
    dataset, parts = typed.pasted(*parted(blank_texts()), NO_ROWS, 0, text)
    assert sheet(dataset)[1:3] == [["Win, now\nor never", "spam"], ["lunch at noon", "safe"]]
    dataset, _ = typed.pasted(dataset, parts, np.array([2]), 0, "tea, tea, cake\r\nwell, then")
    assert (dataset.items.bag(2), sheet(dataset)[4]) == (
        {"tea": 2, "cake": 1},
        ["well, then", ""],
    )
    assert dataset.items.bag(1) == texts("a", ["lunch at noon"]).items.bag(0)


def test_columns_are_added_renamed_retyped_and_removed():
    dataset = columns.with_column(table("ABA", f=[10, 2, None]), "g", ["u", "v"])
    dataset = columns.as_categories(columns.renamed_column(dataset, 0, " count "), 0, ["0"])
    assert dataset.items["count"].type.categories == ("0", "2", "10")
    back = columns.without_column(columns.as_kind(dataset, 0, "number"), "g")
    assert (back.layout.columns, sheet(back)[1:]) == (
        {"count": "number"},
        [["10", "A"], ["2", "B"], ["", "A"]],
    )
    with pytest.raises(InputError, match="already a column"):
        columns.with_column(dataset, "class")
    with pytest.raises(InputError, match="not a number"):
        columns.as_kind(table("AB", f=["1", "many"]), 0, "number")


@pytest.mark.parametrize(
    ("title", "prefix", "kept"),
    [("Day", "D", False), ("#", "", False), ("x1", "", True), ("size", "0.", True)],
)
def test_a_pasted_column_that_only_numbers_the_rows_is_left_out(title, prefix, kept):
    text = f"{title}\twind\tplay\n{prefix}1\tweak\tno\n{prefix}2\tstrong\tno\n{prefix}3\tweak\tyes"
    dataset, _ = typed.pasted(*parted(blank_table()), NO_ROWS, 0, text)
    assert (title in typed.headers(dataset), not dataset.warnings) == (kept, kept)
