import pytest

from core.base.errors import InputError
from core.readers import Correctable
from tests.core.readers.samples import bodies, cells, labels, warned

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
        "picked": ["1970-01-02", None, None, None],
    }
    assert labels(reading.dataset) == ["pear", "apple", "pear", "apple"]
    assert reading.dataset.items["skin"].type.categories[-1] == "unused"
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
    with pytest.raises(Correctable, match="predicts classes, so cut it into bands"):
        opened(content, "r.arff")
    assert opened(content, "r.arff", label="k").dataset.classes == ("a", "b")


def test_a_date_that_a_sparse_row_omits_is_the_start_of_1970(opened):
    rows = "{0 1, 2 03/01/1970}\n{0 2, 3 pear}\n{0 3, 2 05/01/1970}\n"
    assert cells(opened(ARFF + rows, "fruit.arff").dataset.items)["picked"] == [
        "1970-01-03",
        "1970-01-01",
        "1970-01-05",
    ]
