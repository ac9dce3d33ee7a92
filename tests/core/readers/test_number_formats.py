"""A column of numbers is kept once, as its values, and still gives back every cell as it was written."""

import numpy as np
import pytest

import core

ODD = ["007", "+.5", ".5", "5.", "1e2", "1.5e0", "1.50", "-0", "0.00006", "6e-05", "NA", "1.0", "1"]
ODD += ["9007199254740993", "0.10000000000000001", "-00.5", "1E1"]
FORMATS = {
    "python": lambda value: repr(round(value, 3)),
    "whole numbers bare": lambda value: repr(round(value, 1)).removesuffix(".0"),
    "fixed": lambda value: f"{value:.2f}",
    "whole": lambda value: str(round(value)),
}


def numbers(count):
    random = np.random.default_rng(0)
    return (random.normal(size=count) * 10.0 ** random.integers(-2, 9, count)).tolist()


def reopened_column(folder, cells):
    rows = (f"{cell},{'ab'[row % 2]}\n" for row, cell in enumerate(cells))
    (folder / "table.csv").write_text("x,label\n" + "".join(rows))
    core.save(core.train(core.load(folder / "table.csv"), model="baseline"), folder / "saved.perceptory")
    dataset = core.open_saved(folder / "saved.perceptory").dataset
    column = dataset.source_table["x"]
    assert column.cells(np.arange(len(cells))).to_pylist() == cells
    return column.blocks[0].data is dataset.items.table["x"].values


@pytest.mark.parametrize("written", FORMATS.values(), ids=FORMATS)
def test_numbers_in_one_format_are_kept_once_with_their_exceptions(tmp_path, written):
    cells = list(map(written, numbers(4000)))
    cells[400:400] = [*ODD, *[""] * 50]
    assert reopened_column(tmp_path, cells)


@pytest.mark.parametrize("odd", [*ODD, " 1.5", "-999", "5%"])
def test_a_short_column_keeps_an_odd_cell(tmp_path, odd):
    reopened_column(tmp_path, [*(f"{row}.25" for row in range(20)), odd, odd])


def test_numbers_with_too_many_digits_keep_their_text(tmp_path):
    assert not reopened_column(tmp_path, [f"{value:.17f}" for value in numbers(50)])
