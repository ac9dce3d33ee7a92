import io
import zipfile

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
