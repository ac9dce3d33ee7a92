"""ARFF, LIBSVM, JSON and workbooks."""

import io
import json
import zipfile

import pytest

from core.base.errors import InputError
from core.readers import Correctable
from tests.core.readers.samples import CASES, bodies, cells, labels, ods, warned, zipped

ARFF = """% A comment, with an apostrophe's quote
@RELATION 'fruit bowl'
@ATTRIBUTE 'size, cm'\tREAL % measured
@attribute skin { smooth, 'very rough', "50%", unused}
@attribute picked date "dd/MM/yyyy"
@attribute class {apple,pear}
@data
"""


def test_dense_and_sparse_arff_rows(opened):
    rows = "7.5, 'very rough', 02/01/1970, pear % ripe\n?,'50%',?,apple,{2}\n"
    rows += "{0 3, 2 ?, 3 pear}\n{1 'very rough', 2 ?}\n"
    reading = opened(ARFF + rows, "fruit.arff")
    assert cells(reading.dataset.items) == {
        "size, cm": [7.5, None, 3, 0],
        "skin": ["very rough", "50%", "smooth", "very rough"],
        "picked": [1, None, None, None],
    }
    assert labels(reading.dataset) == ["pear", "apple", "pear", "apple"]
    assert reading.dataset.items["skin"].categories[-1] == "unused"
    assert warned(reading, "weights")


def test_arff_strings(opened):
    content = "@relation r\n@attribute k {a,b}\n@attribute t string\n@data\n"
    content += "a,'it\\'s one,\\ntwo %'\nb,\"all is well\"\n"
    assert bodies(opened(content, "r.txt").dataset.items) == ["it's one,\ntwo %", "all is well"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,furry,?,pear", "“skin” has “furry”, but is declared as one of"),
        ("big,smooth,?,pear", "“big”, but is declared as a number"),
        ("1,smooth,1970,pear", "“1970”, but is declared as a date"),
        ("1,smooth,?", "3 values for 4 attributes"),
        ("1,'smooth,?,pear", "not closed"),
        ("{7 1}", "index below 4"),
    ],
)
def test_arff_that_contradicts_itself(opened, row, cause):
    with pytest.raises(InputError, match=f"Line 8: .*{cause}"):
        opened(ARFF + row, "fruit.arff")


def test_a_numeric_arff_class_is_refused_until_another_is_chosen(opened):
    content = "@relation r\n@attribute k {a,b}\n@attribute class numeric\n@data\n" + "".join(
        f"{'ab'[n % 2]},{n * 1.5}\n" for n in range(20)
    )
    with pytest.raises(Correctable, match="predicts classes, not amounts"):
        opened(content, "r.arff")
    assert opened(content, "r.arff", label="k").dataset.classes == ("a", "b")


def test_libsvm_is_known_by_its_content(opened):
    dataset = opened("# note\n1 qid:3 0:2 2:1e-1 # why\n2\n", "a1a").dataset
    assert cells(dataset.items) == {"feature 0": [2, 0], "feature 1": [0, 0], "feature 2": [0.1, 0]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2:x", "Line 2 has “2:x”"),
        ("1 2:1 2:3", "index 2 twice"),
        ("1,2 1:1", "several labels"),
        ("1 99999999:1", "20,000 columns"),
    ],
)
def test_bad_libsvm(opened, line, cause):
    with pytest.raises(InputError, match=cause):
        opened(f"0 1:1\n{line}\n", "a.libsvm")


RECORDS = [{"x": 1.5, "ok": True, "kind": "a"}, {"kind": "b", "x": None, "ok": False}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"version": 2, "rows": RECORDS}),
        json.dumps({"success": True, "result": {"total": 2, "records": RECORDS}}),
        json.dumps({name: [record[name] for record in RECORDS] for name in RECORDS[0]}),
        json.dumps({name: dict(enumerate(record[name] for record in RECORDS)) for name in RECORDS[0]}),
        json.dumps({"columns": ["x", "ok", "kind"], "data": [[1.5, True, "a"], [None, False, "b"]]}),
    ],
)
def test_shapes_of_json(opened, content):
    dataset = opened(content, "download").dataset
    assert cells(dataset.items) == {"x": [1.5, None], "ok": ["true", "false"]}
    assert labels(dataset) == ["a", "b"]


def test_nested_json_becomes_columns(opened):
    content = '{"size": {"w": 1}, "at": [2, 3], "label": 0}\n{"size": {"w": 4}, "at": [5, 6], "label": 1}'
    assert cells(opened(content, "a.jsonl").dataset.items) == {
        "size.w": [1, 4],
        "at.1": [2, 5],
        "at.2": [3, 6],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1}\n{"a": 2,}', "Line 2 is not valid JSON"),
        ("[1, 2]", "Record 1 is “1”"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=["syntax", "no records", "deep"],
)
def test_bad_json(opened, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content, "a.json")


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
