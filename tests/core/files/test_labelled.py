"""Exported labels join back to the file that they were read from."""

import csv
import random
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import core
from core.cli import run
from core.data.split import Split
from core.editing import changes, columns, typed, unlabelled
from core.files.labelled import write_labelled
from tests.datasets import fingerprint

HEADER = ["account", "zip", "opened", "handle", "price", "visits", "label", "Plan  name"]


def customers(count=60):
    """Every third has no label."""
    chance = random.Random(0)
    return [
        [
            str(9007199254740993 + 2 * row),
            f"{chance.randrange(3000):05}",
            f"{chance.randrange(1, 29):02}/03/2021",
            f"@name{row}",
            f"{chance.random() * 9:.2f}",
            str(chance.randrange(20)),
            "" if row % 3 == 0 else chance.choice(["Yes", "yes", "No"]),
            chance.choice(["Basic", " basic", 'Zürich, "plus"', "NA"]),
        ]
        for row in range(count)
    ]


def write_source(folder, rows):
    with (folder / "source.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return folder / "source.csv"


def loaded(folder, rows, **options):
    return core.load(write_source(folder, rows), **options)


def edited(dataset, edit):
    return unlabelled.edited(dataset, Split(np.zeros(len(dataset), np.int8)), edit)[0]


def relabelled(dataset, names):
    return edited(dataset, lambda d, s: (changes.relabelled(d, list(names), list(names.values())), s))


def values(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.values]


def exported(dataset, path):
    write_labelled(dataset, path)
    return read_back(path)


def read_back(path):
    if path.suffix == ".xlsx":
        return [["" if cell is None else str(cell) for cell in row] for row in values(path)]
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(("suffix", "guard"), [(".csv", "'"), (".xlsx", "")])
def test_labels_join_back_on_every_row_even_after_the_source_is_gone(tmp_path, suffix, guard):
    rows, new = customers(), {0: "No", 9: "Maybe", 10: "Maybe"}
    data = relabelled(loaded(tmp_path, [HEADER, *rows], label="label", columns={"account": "ignore"}), new)
    core.save(core.train(data, model="baseline"), tmp_path / "saved.perceptory")
    (tmp_path / "source.csv").unlink()
    for place, row in enumerate(rows):
        row[3], row[6] = guard + row[3], new.get(place, row[6])
    saved = core.open_saved(tmp_path / "saved.perceptory")
    assert exported(saved.dataset, tmp_path / f"labels{suffix}") == [HEADER, *rows]


def test_a_workbook_has_numbers_only_in_columns_that_they_spell_exactly(tmp_path):
    rows = [["code", "long", "price", "width", "class"], ["7", "12", "1.5", "-0.25", "a"]]
    rows += [["007", "9007199254740993", "1.50", "123456789012345", "b"]]
    write_labelled(loaded(tmp_path, rows), tmp_path / "labels.xlsx")
    assert values(tmp_path / "labels.xlsx")[1:] == [
        ["7", "12", "1.5", -0.25, "a"],
        ["007", "9007199254740993", "1.50", 123456789012345, "b"],
    ]


def test_a_point_that_groups_thousands_does_not_become_a_decimal_point(tmp_path):
    data = loaded(tmp_path, [["sum", "class"], ["1.234", "a"], ["2.345", "b"]], decimal=",")
    write_labelled(data, tmp_path / "labels.xlsx")
    assert values(tmp_path / "labels.xlsx")[1:] == [["1.234", "a"], ["2.345", "b"]]


def test_the_cells_of_a_workbook_keep_their_types(tmp_path):
    rows = [["code", "day", "at", "size", "class"]]
    rows += [
        [str(n), datetime(2021, 3, n), datetime(2021, 3, n, 9, 30), n / 4, "ab"[n % 2]] for n in range(1, 30)
    ]
    rows[3][1], rows[4][3] = "2021-02-30", "n/a"
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "source.xlsx")
    data = core.load(tmp_path / "source.xlsx")
    write_labelled(data, tmp_path / "labels.xlsx")
    assert values(tmp_path / "labels.xlsx") == rows
    assert exported(data, tmp_path / "labels.csv")[1][:3] == [
        "1",
        str(date(2021, 3, 1)),
        "2021-03-01 09:30:00",
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_integers_too_long_for_a_float_keep_every_digit(tmp_path, suffix):
    frame = pd.DataFrame({"id": [5, 9007199254740993], "x": [0.5, 1.0], "class": ["a", "b"]})
    assert exported(core.load(frame), tmp_path / f"labels{suffix}")[1:] == [
        ["5", "0.5", "a"],
        ["9007199254740993", "1", "b"],
    ]


def test_edits_replace_only_the_cells_that_they_touch(tmp_path):
    rows = [["id", "x", "y", "class"], *([f"0{n}", f"{n}.50", f"{n}.0", "ab"[n % 2]] for n in range(4))]
    data = loaded(tmp_path, rows, columns={"id": "ignore"})
    data = columns.with_column(columns.renamed_column(columns.without_column(data, "y"), 0, "width"), "z")
    data = edited(data, lambda d, s: typed.written(d, s, np.array([2]), 0, [["9", "8", "a"], ["7", "", "b"]]))
    data = edited(data, lambda d, s: changes.removed(*changes.swapped(d, s, 0, 3), [1]))
    assert exported(data, tmp_path / "labels.csv") == [
        ["id", "width", "y", "z", "class"],
        ["03", "3.50", "3.0", "", "b"],
        ["02", "9", "2.0", "8", "a"],
        ["00", "0.50", "0.0", "", "a"],
        ["", "7", "", "", "b"],
    ]


def test_texts_that_were_joined_are_written_apart(tmp_path):
    rows = [["title", "body", "class"], ["Hello", " two\nlines ", "a"], ["Offer", "buy now", "b"]]
    data = loaded(tmp_path, rows, text=["title", "body"])
    data = edited(data, lambda d, s: typed.written(d, s, np.array([1]), 0, [["reworded"]]))
    assert exported(data, tmp_path / "labels.csv") == [*rows[:2], ["reworded", "", "b"]]


def test_bands_stand_beside_the_amounts_that_they_cut(tmp_path):
    data = loaded(
        tmp_path, [["x", "price"], ["1", "2.50"], ["2", "7.10"], ["3", ""]], label="price", bands=[5]
    )
    low, high = data.classes
    assert exported(relabelled(data, {2: high}), tmp_path / "labels.csv") == [
        ["x", "price", "price band"],
        ["1", "2.50", low],
        ["2", "7.10", high],
        ["3", "", high],
    ]


@pytest.mark.parametrize("sides", [(8, 8), (8, 9)])
def test_pictures_are_written_with_their_files(tmp_path, sides):
    for name, side in zip("ab", sides, strict=True):
        (tmp_path / "pictures" / name).mkdir(parents=True)
        Image.fromarray(np.eye(side, dtype=np.uint8) * 255).save(tmp_path / "pictures" / name / "1.png")
    data = core.load(tmp_path / "pictures")
    rows = exported(data, tmp_path / "labels.csv")
    assert [(row[0], row[-1]) for row in rows] == [("file", "class"), ("a/1.png", "a"), ("b/1.png", "b")]
    assert rows[1][1:-1] == (list(map(str, data.items[0].ravel())) if sides == (8, 8) else [])


@pytest.mark.parametrize("rows", ["x, y, class\n1, p, a\n2, q, b", 'x,y,class\n1,p,a\n2, "q",b'])
def test_spaces_that_only_lay_a_file_out_are_in_no_cell(tmp_path, rows):
    (tmp_path / "source.csv").write_text(rows)
    written = exported(core.load(tmp_path / "source.csv"), tmp_path / "labels.csv")
    assert written == [["x", "y", "class"], ["1", "p", "a"], ["2", "q", "b"]]


def test_stray_spaces_are_kept_in_the_cells_but_change_no_item(tmp_path):
    rows = [["x", "soil", "share", "class"]]
    rows += [[f"{n / 4}" if n % 7 else "?", "pq"[n % 2], f"{n % 9}%", "ab"[n % 3 > 0]] for n in range(400)]
    chance, clean = random.Random(0), loaded(tmp_path, rows)
    rows = [[" " * chance.randrange(2) + cell for cell in row] for row in rows]
    spaced = loaded(tmp_path, rows)
    assert fingerprint(spaced) == fingerprint(clean)
    assert exported(spaced, tmp_path / "labels.csv") == rows


def test_a_separate_test_file_keeps_its_cells_too(tmp_path):
    rows, other = customers(), tmp_path / "other"
    other.mkdir()
    train, test = write_source(tmp_path, [HEADER, *rows[:40]]), write_source(other, [HEADER, *rows[40:]])
    saved = tmp_path / "saved.perceptory"
    assert (
        run(["train", str(train), "--test-data", str(test), "--model", "baseline", "--out", str(saved)]) == 0
    )
    written = exported(core.open_saved(saved).dataset, tmp_path / "labels.xlsx")
    assert [row[:6] for row in written[41:]] == [row[:6] for row in rows[40:] if row[6]]


def test_a_table_of_counts_keeps_its_rows_and_a_relabelled_item_is_counted_apart(tmp_path):
    rows = [["deck", "class", "n"], ["A", "no", "5"], ["A", "yes", "3"], ["B", "no", "2"], ["B", "yes", "9"]]
    data = loaded(tmp_path, rows, label="class", weight="n")
    assert len(data) == 19 and exported(data, tmp_path / "labels.csv") == rows
    changed = exported(relabelled(data, {4: "maybe"}), tmp_path / "labels.csv")
    assert changed == [rows[0], ["A", "no", "4"], ["A", "maybe", "1"], *rows[2:]]
