import io
import re
import zipfile

import openpyxl
import pytest

from core.base.errors import InputError
from core.readers import Correctable
from tests.core.readers.samples import CASES, cells, labels, ods, warned, zipped


def test_the_choice_of_sheet(opened):
    book = ods(
        {
            "About": [["Seed trial"]],
            "Spring": [["x", "up"], [1.5, 1], [2, 0]],
            "Autumn": [["z", "up"], [1, "yes"], ["2,5", "no"]],
        }
    )
    reading = opened(book, "trial.ods")
    assert (reading.options.sheet, labels(reading.dataset)) == ("Spring", ["1", "0"])
    assert reading.preview.choices["sheet"] == ("About", "Spring", "Autumn")
    assert warned(reading, "Autumn")
    assert cells(opened(book, "trial.ods", sheet="3").dataset.items) == {"z": [1, 2.5]}
    with pytest.raises(Correctable, match="no sheet “Winter”"):
        opened(book, "trial.ods", sheet="Winter")


def test_a_sheet_with_one_far_cell_is_refused_before_it_is_laid_out(opened):
    with zipfile.ZipFile(CASES / "title-row.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    with pytest.raises(InputError, match="20,000,000 cells"):
        opened(zipped({name: part.replace(b"</sheetData>", far) for name, part in parts.items()}), "far.xlsx")


def test_repeated_ods_cells_count_only_if_they_are_filled(opened):
    with zipfile.ZipFile(io.BytesIO(ods({"Trial": [["x", "kind"], [1, "a"], [2, "b"]]}))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}

    def ending_in(cell):
        rest = (
            '<table:table-row table:number-rows-repeated="1000000">'
            f'<table:table-cell table:number-columns-repeated="30" {cell}/></table:table-row></table:table>'
        )
        return zipped({name: part.replace("</table:table>", rest) for name, part in parts.items()})

    assert len(opened(ending_in(""), "trial.ods").dataset) == 2
    with pytest.raises(InputError, match="20,000,000 cells"):
        opened(ending_in('office:value-type="float" office:value="1"'), "trial.ods")


def with_formulas(result, total_only=False):
    """A workbook whose second sheet has formulas, each with this XML for its result."""
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Orders")
    sheet.append([None, "price", "double", "kind"])
    for row in range(2, 6):
        sheet.append([None, row + 0.5, row % 3 if total_only else f"=B{row}*2", "ab"[row % 2]])
    sheet.append([None, "Total", "=SUM(C2:C5)"])
    book.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as saved:
        parts = {name: saved.read(name).decode() for name in saved.namelist()}
    return zipped({name: re.sub("<v ?/>|<v></v>", result, part) for name, part in parts.items()})


@pytest.mark.parametrize("result", ["", "<v/>", "<v></v>", "<v>0</v>"])
def test_formulas_that_were_never_calculated_are_refused_unless_left_out(opened, result):
    with pytest.raises(Correctable, match=r"“double”, as in row 2, have never been calculated.*--ignore"):
        opened(with_formulas(result), "a.xlsx")
    dataset = opened(with_formulas(result), "a.xlsx", columns={"double": "ignore"}).dataset
    assert list(dataset.layout.columns) == ["price"]


def test_formulas_with_results_or_below_the_table_are_no_obstacle(opened):
    assert opened(with_formulas("<v>7</v>"), "a.xlsx").preview.rows[0] == ("2.5", "7", "a")
    assert cells(opened(with_formulas("<v/>", total_only=True), "a.xlsx").dataset.items)["double"] == [
        2,
        0,
        1,
        2,
    ]
