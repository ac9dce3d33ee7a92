"""Guesses of the label and the roles, and what is flagged."""

import numpy as np
import pytest

from core.readers import Correctable
from tests.core.readers.samples import bodies, cells, labels, warned

N = 40
RANDOM = np.random.default_rng(0)
AMOUNTS, OTHERS = RANDOM.normal(size=(2, N)).round(3).tolist()
KINDS = ["cat", "dog"] * (N // 2)
COLOURS = RANDOM.choice(["red", "green", "blue"], N).tolist()
SENTENCES = [f"this is message number {n} of many more" for n in range(N)]


def table(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows] if header else rows) + "\n"


@pytest.mark.parametrize(
    ("content", "label"),
    [
        (table("a,b,c", AMOUNTS, COLOURS, KINDS), "c"),
        (table("a,Class,c", AMOUNTS, KINDS, COLOURS), "Class"),
        (table("", [1, 2] * 20, AMOUNTS, OTHERS), "column 1"),
        (table("", KINDS, [1, 2, 3, 4] * 10, [5, 6, 7, 8, 9] * 8), "column 1"),
        (table("id,finding,size,", range(N), KINDS, AMOUNTS, [""] * N), "finding"),
        (table("x,y,colour", AMOUNTS, [1, 2] * 20, COLOURS), "colour"),
        (table("x,z,y", AMOUNTS, COLOURS, [0, 1] * 20), "y"),
        (table("v1,v2,,,", KINDS, SENTENCES, ["spilt"] + [""] * 39, [""] * N, [""] * N), "v1"),
        (table("category,size,sold", COLOURS, AMOUNTS, ["yes", "no"] * 20), "sold"),
    ],
)
def test_the_label_is_guessed(opened, content, label):
    assert opened(content).guesses["label"] == label


def test_a_name_beside_real_features_does_not_make_a_text_set(opened):
    people = [f"Holder of ticket {n}" for n in range(N)]
    content = table("PassengerId,Survived,Name,Age,Deck", range(N), [0, 1] * 20, people, AMOUNTS, COLOURS)
    reading = opened(content)
    assert reading.dataset.layout.columns == {"Age": "number", "Deck": "category"}
    assert warned(reading, "PassengerId", "an ID")
    assert warned(reading, "Name", "free text")
    assert bodies(opened(content, text=("Name",)).dataset.items) == people


def test_text_columns_are_joined(opened):
    reading = opened(
        table("subject,body,stars,label", [f"note {n}" for n in range(N)], SENTENCES, AMOUNTS, KINDS)
    )
    assert bodies(reading.dataset.items)[3] == f"note 3\n{SENTENCES[3]}"
    assert warned(reading, "stars")


def test_roles_can_be_set(opened):
    content = table("id,rooms,size,kind", range(N), [1, 2, 10, 1] * 10, AMOUNTS, KINDS)
    items = opened(content, columns={"id": "number", "2": "category", "Size": "ignore"}).dataset.items
    assert [(column.name, column.type.categories or None) for column in items.columns] == [
        ("id", None),
        ("rooms", ("1", "2", "10")),
    ]


def test_gaps_and_slips_among_numbers(opened):
    reading = opened(table("x,kind", ["", "NA", "#DIV/0!", "about 3", *AMOUNTS[4:]], KINDS))
    assert cells(reading.dataset.items)["x"] == [None] * 4 + AMOUNTS[4:]
    assert warned(reading, "“about 3” in line 5")
    assert warned(reading, "4 missing values")


def test_a_scale_that_ends_in_a_word_is_a_category(opened):
    reading = opened(table("doors,kind", [2, 3, 4, "5more"] * 10, KINDS))
    assert reading.dataset.items["doors"].type.categories == ("2", "3", "4", "5more")
    assert warned(reading, "“5more” in line 5")


def test_dates_are_dates_or_counted_in_days(opened):
    content = "when,x,kind\n1970-01-03,1,a\n1970-01-01 12:00,2,b\n"
    assert opened(content).dataset.layout.columns["when"] == "date"
    assert opened(content, columns={"when": "number"}).dataset.items["when"].values.tolist() == [2, 0.5]


def test_labels_are_merged_renamed_and_left_out_in_the_open(opened):
    content = "x,label\n1,spam\n2,Spam \n3,spam\n4,ham\n5,\n6,junk\n7,?\n"
    reading = opened(content)
    assert labels(reading.dataset) == ["spam", "spam", "spam", "ham", "junk"]
    assert warned(reading, "“Spam ”", "merged")
    assert reading.dataset.unlabelled.places.tolist() == [4, 6]
    assert "Spam" in opened(content, merge=False).dataset.classes
    assert opened(content, rename={"junk": "spam"}).dataset.class_counts() == {"ham": 1, "spam": 4}
    assert opened(content, rename={"spam": ""}).skipped_by_class() == {"spam": 3}


def test_letters_keep_their_case_and_numbers_lose_their_point(opened):
    assert len(opened(table("x,label", range(6), "aAbBcC")).dataset.classes) == 6
    assert labels(opened("x,label\n1,1.0\n2,0.0\n3,1\n4,NaN\n").dataset) == ["1", "0", "1"]


def test_flags(opened):
    leak, late = [kind[0] for kind in KINDS], [n % 2 * 10 + n / 100 for n in range(N)]
    reading = opened(table("n,code,late,size,label", range(N), leak, late, AMOUNTS, KINDS))
    assert [name for name in ("n", "code", "late", "size") if warned(reading, f"Check “{name}”")] == [
        "n",
        "code",
        "late",
    ]
    assert warned(reading, "“n”", "numbers the rows")
    assert not warned(opened("x,k\n1,a\n1,b\n2,a\n2,a\n3,b\n"), "repeat")
    copies = table("text,label", [SENTENCES[1], *SENTENCES[1:]], KINDS)
    assert warned(opened(copies), "1 text repeats an earlier one, with another label")
    assert warned(opened(table("x,price", OTHERS, AMOUNTS)), "“price” looks continuous")
    assert warned(opened(table("text,label", ["", *SENTENCES[1:]], KINDS)), "1 text with no words")
    assert warned(opened("x,sex,k\nNA,NA,a\n1,male,b\n2,male,a\n"), "a category of its own in “sex”")
    assert not opened(table("x,z,label", AMOUNTS, COLOURS, KINDS)).warnings


def test_a_thousand_classes_and_no_more(opened):
    names = [f"c{n}" for n in range(1001)]
    assert len(opened(table("x,label", range(1000), names[:-1])).dataset.classes) == 1000
    with pytest.raises(Correctable, match="more than 1,000 classes"):
        opened(table("x,label", range(1001), names))


def test_repeated_column_names(opened):
    reading = opened("x,x,label\n1,2,a\n3,4,b\n")
    assert cells(reading.dataset.items) == {"x": [1, 3], "x (2)": [2, 4]}
    assert warned(reading, "also named")


def test_a_column_of_addresses_is_not_the_text_to_classify(opened):
    rows = "".join(f"buyer{n}@example.com,{n % 7},{n % 2}\n" for n in range(30))
    assert opened(f"Email,orders,label\n{rows}").dataset.layout.columns == {"orders": "number"}


@pytest.mark.parametrize(("rows_each", "is_kept"), [(4, True), (2, False)])
@pytest.mark.parametrize("spelling", ["t{}n", "{:05}"])
def test_over_a_thousand_categories_are_kept_if_most_have_several_rows(opened, rows_each, is_kept, spelling):
    codes = np.random.default_rng(0).permutation(1200 * rows_each) % 1200
    towns, sizes = [spelling.format(code) for code in codes], codes % 7
    dataset = opened(table("town,size,label", towns, sizes, ["ab"[code % 2] for code in codes])).dataset
    assert (dataset.layout.columns.get("town") == "category") == is_kept
