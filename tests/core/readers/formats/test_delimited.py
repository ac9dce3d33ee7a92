import csv
import gzip
import io

import arro3.io
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.base import limits
from core.base.errors import InputError
from core.base.limits import Limit
from core.readers import Correctable, Options, read
from core.readers.formats import encoding
from core.readers.paste import parse_pasted, type_column
from tests.core.readers.samples import bodies, cells, labels, warned
from tests.datasets import fingerprint

HEADER = "width,mass,colour,grade\n"
ROWS = "3.5,1200.25,red,good\n-2.75,980.5,blue,poor\n4,1310,red,good\n2.1,870.75,blue,poor\n"
CLEAN = HEADER + ROWS
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
VALUES = {
    "width": [3.5, -2.75, 4, 2.1],
    "mass": [1200.25, 980.5, 1310, 870.75],
    "colour": ["red", "blue"] * 2,
}
SAVED_AGAIN = {
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",", "   "),
    "spaced": CLEAN.replace(",", " , "),
    "german": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200").replace("1310", "1.310"),
    "thousands spaces": GERMAN.replace("1200", "1\xa0200"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"').replace("1310", '"1,310"'),
    "accounts": CLEAN.replace("-2.75", "(2.75)").replace("1310", "$1310"),
    "money": CLEAN.replace("-2.75", " R$ (2.75)").replace("1310", "€ 1310").replace("980.5", "980.5 EUR"),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.split()),
    "single quotes": CLEAN.replace("red", "'red'").replace("blue", "'blue'"),
    "separator line": "sep=;\n" + GERMAN,
    "title": "Trial 4,,,\n,,,\n" + CLEAN,
    "details": "Exported,2024-05-01\nBy,the lab\n\n" + CLEAN,
    "tabs under a note": "Made in May, 2024\n\n" + GERMAN.replace(";", "\t"),
    "comments": "# made by a script, version 2\n" + CLEAN + "# end\n",
    "group names": "Size,,Looks,\n" + CLEAN,
    "units": HEADER + "cm,g,,\n" + ROWS,
    "totals": CLEAN + "Total,4361.5,,\n",
    "empty rows": CLEAN.replace("poor\n", "poor\n\n,,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.split()),
    "trailing commas": HEADER + ROWS.replace("\n", ",\n"),
    "row numbers": HEADER + "".join(f"{n},{line}\n" for n, line in enumerate(ROWS.split(), 1)),
    "joined files": CLEAN.replace("4,1310", HEADER + "4,1310"),
    "numpy": "# " + CLEAN.replace(",", " "),
    "lined up with tabs": CLEAN.replace(",", "\t").replace("4\t", "4\t\t"),
    "dos": CLEAN + "\x1a",
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_table_saved_another_way_reads_the_same(opened, way):
    dataset = opened(SAVED_AGAIN[way]).dataset
    assert cells(dataset.items) == VALUES
    assert labels(dataset) == ["good", "poor"] * 2


@pytest.mark.parametrize(
    ("content", "header"),
    [
        ("3,5;1,25;a\n2,5;4,75;b\n1,5;3,25;a\n", 0),
        ("red,round,yes\nred,long,no\nblue,round,yes\nblue,long,no\n", 0),
        ("colour,shape,ripe\nred,round,yes\nred,long,no\nblue,round,yes\nblue,long,no\n", 1),
        ("text,spam\nwin a prize now,spam\nsee you at noon,ham\nfree cash for you,spam\n", 1),
        ("0,1,2\n0.5,1.5,0\n2.5,3.5,1\n0.25,1.75,0\n", 1),
        ("2019,2020,trend\n5,7,up\n9,3,down\n1,4,up\n", 1),
        ("0,1,0\n1,0,1\n1,1,1\n0,0,0\n", 0),
        ("?,2,a\n3,4,b\n5,6,a\n", 0),
        ("x,2,a\n3,4,b\n5,6,a\n7,1,b\n", 0),
        ("1,2,a\n3,4,b\n5,6,a\n7,1,c\n", 0),
        ("1.5,,a\n3,4,b\n5,6,a\n", 0),
        (",x,y\n0,0.5,1\n1,0.7,0\n2,0.1,1\n", 1),
    ],
)
def test_whether_there_is_a_header(opened, content, header):
    reading = opened(content)
    assert reading.options.header == header
    assert len(reading.dataset) == content.count("\n") - header


def test_a_first_row_with_words_for_numbers_is_still_data(opened):
    reading = opened("x,y,kind\nlow,high,a\n3,4,b\n5,6,a\n7,8,b\n9,1,a\n")
    assert len(reading.dataset) == 5


def test_lines_that_start_with_their_label(opened):
    texts = [
        "see you",
        "win a prize, now",
        "at noon then",
        "free",
        "the keys are on the shelf",
        "call us today",
    ]
    lines = (f"__label__{('ham', 'spam')[n % 2]} {text}\n" for n, text in enumerate(texts))
    dataset = opened("".join(lines), "train.txt").dataset
    assert (bodies(dataset.items), dataset.classes) == (texts, ("ham", "spam"))


def test_an_endless_line_is_refused(opened, monkeypatch):
    monkeypatch.setattr("core.base.limits.LINE_LENGTH", Limit(100, "letters"))
    with pytest.raises(InputError, match="more than 100 letters"):
        opened("0" * 101)


def test_every_guess_can_be_overruled(opened):
    content = "notes\n1:2:3\n1.500:5:é\n2.250:6:b\n".encode("mac_roman")
    reading = opened(content, encoding="mac_roman", separator=":", decimal=",", header=2, label="3")
    assert cells(reading.dataset.items) == {"1": [1500, 2250], "2": [5, 6]}
    assert labels(reading.dataset) == ["é", "b"]
    assert not reading.guesses


@pytest.mark.parametrize(
    ("content", "value"), [('x,k\n"1,234",a\n5,b\n', 1234), ("x;k\n1,234;a\n5;b\n", 1.234)]
)
def test_an_ambiguous_number_is_pointed_out(opened, content, value):
    reading = opened(content)
    assert cells(reading.dataset.items)["x"][0] == value
    assert warned(reading, "1,234", "decimal mark")


def test_a_decimal_comma_far_down_is_found(opened):
    reading = opened("x;k\n" + "1;a\n2;b\n" * 400 + "2,5;a\n")
    assert cells(reading.dataset.items)["x"][-1] == 2.5


def test_quotes_that_first_come_far_down(opened):
    rows = "".join(f"plain message number {n},ham\n" for n in range(3000))
    dataset = opened(f'text,label\n{rows}"Dear sir, hello\n""win"" now",spam\n').dataset
    assert bodies(dataset.items)[-1] == 'Dear sir, hello\n"win" now'


def test_odd_line_breaks_and_long_cells_stay_in_their_cell(opened):
    texts = ["one\x85two\u2028three four", "word " * 40_000 + "end"]
    assert bodies(opened(f"label\ttext\na\t{texts[0]}\nb\t{texts[1]}\n").dataset.items) == texts


def test_a_ragged_row_is_refused_or_skipped_on_request(opened):
    content = CLEAN + "1,2,red,good,extra\n" + ROWS
    with pytest.raises(Correctable, match="Line 6 has 5 cells, but the table has 4 columns") as refusal:
        opened(content)
    assert "skip_ragged" in refusal.value.preview.adjustable
    assert refusal.value.preview.rows
    reading = opened(content, skip_ragged=True)
    assert (len(reading.dataset), [item.where for item in reading.skipped]) == (8, ["line 6"])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        ("x\n1\n2\n", {}, "only one column"),
        ("x,k\n1,a\n2,a\n", {"label": "k"}, "only one class"),
        (CLEAN + "1,2,re", {}, "Line 6 has 3 cells"),
        ('text,k\n"one, two",a\n"three, four,b\nfive,a\n', {}, "Line 3 opens a quote"),
        ('k,text\na,"one two"\nb,"three four"\na,"five six"\nb,"cut sh', {}, "Line 5 opens a quote"),
        (CLEAN.replace("980.5", "inf"), {}, "“inf” in line 3"),
        (CLEAN.replace("980.5", "1e51"), {}, "“1e51” in line 3"),
        (CLEAN, {"label": "taste"}, "no column “taste”"),
        (CLEAN, {"label": "1", "text": ("1",)}, "both the label and the text"),
        (CLEAN, {"encoding": "klingon"}, "not the name of a text encoding"),
        (CLEAN.replace("red", "réd"), {"encoding": "ascii"}, "not written in ascii"),
        (CLEAN, {"separator": "::"}, "cannot be the separator"),
        (CLEAN, {"header": 40}, "cannot be the header"),
        (b"%PDF-1.7 and so on", {}, "PDF"),
    ],
)
def test_refusals_name_the_file_and_the_cause(opened, content, options, cause):
    with pytest.raises(InputError, match=rf"^data\.csv: .*{cause}"):
        opened(content, **options)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.lists(st.text("ab ,;\t\"'\n\\", max_size=12).map("x{}z".format), min_size=4, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_spreadsheet_writes_comes_back(tmp_path_factory, texts, separator, quoting):
    written = io.StringIO()
    rows = [("text", "label"), *((text, ("ham", "spam")[n % 2]) for n, text in enumerate(texts))]
    csv.writer(written, delimiter=separator, quoting=quoting).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(written.getvalue().encode())
    assert list(read(path).preview.rows) == rows[1:]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x\ty\r\n1,5\t\r\n\r\n", [["x", "y"], ["1,5", ""]]),
        ('a\t"two\nlines"\n', [["a", "two\nlines"]]),
        ("1,5\n2,25\n", [["1,5"], ["2,25"]]),
        ("x,y,class\n1,2,a\n3,4\n", [["x", "y", "class"], ["1", "2", "a"], ["3", "4", ""]]),
        ("1 2 yes\n3 4 no\n", [["1", "2", "yes"], ["3", "4", "no"]]),
        ("light rain\nheavy rain\n", [["light rain"], ["heavy rain"]]),
        ("", []),
    ],
)
def test_pasted_text(text, rows):
    assert parse_pasted(text) == rows


def test_typing_a_column():
    numbers, words = type_column("x", ["1,5", "", "−2"]), type_column("x", ["1", "2", "3", "many"])
    assert [numbers.cell(row) for row in range(3)] == [1.5, None, -2]
    assert words.type.categories == ("1", "2", "3", "many")
    assert type_column("x", ["2", "10"], "category").type.categories == ("2", "10")
    with pytest.raises(InputError, match="“1_000” in row 2"):
        type_column("x", ["1", "1_000"], "number")


@pytest.mark.parametrize(("separator", "guess"), [(",", True), ("\t", False)])
def test_a_quoted_cell_whose_lines_look_like_rows_is_reported_and_can_be_read_either_way(
    opened, separator, guess
):
    content = 'text,label\nvery good,1\n"so so,0\nnot bad",1\nvery poor,0\n'.replace(",", separator)
    reading = opened(content)
    assert reading.options.quotes is guess and warned(reading, "A quote in line 3")
    assert bodies(opened(content, quotes=True).dataset.items)[1] == f"so so{separator}0\nnot bad"
    assert bodies(opened(content, quotes=False).dataset.items)[1:3] == ['"so so', 'not bad"']


def test_points_that_may_mark_thousands_are_reported(opened):
    content = "sold\tlabel\n1.250\ta\n980\tb\n"
    assert warned(opened(content), "“1.250” is read as 1250")
    assert warned(opened(content.replace("980", "2")), "“1.250” is read as having decimals")
    assert cells(opened(content, decimal=".").dataset.items) == {"sold": [1.25, 980]}
    assert not warned(opened(content.replace("980", "9.800")), "decimal mark")


def test_too_many_rows_are_refused_before_any_is_parsed(opened, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", limits.Limit(1000, "rows"))
    assert len(opened(HEADER + ROWS.replace("\n", "\n\n") * 250).dataset) == 1000
    with pytest.raises(InputError, match="more than 1,000 rows"):
        opened(CLEAN + "1,2,ragged\n" + ROWS * 500)


def test_marked_labels_are_not_columns_even_if_the_texts_are_of_one_length(opened):
    dataset = opened("__label__a fine, warm film\n__label__b dull, slow plot\n", "train.txt").dataset
    assert (bodies(dataset.items), dataset.classes) == (["fine, warm film", "dull, slow plot"], ("a", "b"))


UNTIDY_LINES = [
    "",
    ",,",
    ",w1,a",
    "3,,",
    "x,word,k",
    '7,"two\nlines",a',
    '8,"say ""no""",b',
    "9, spaced,a",
    '1,5" nail,b',
    "2,short",
]


@settings(max_examples=30, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    st.dictionaries(st.integers(0, 1499), st.sampled_from(UNTIDY_LINES), max_size=4),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_compiled_reader_gives_the_cells_that_csv_gives(tmp_path_factory, untidy, end):
    lines = ["x,word,k", *(untidy.get(n, f"{n % 97}.5,w{n % 7},{'ab'[n % 2]}") for n in range(1500))]
    path = tmp_path_factory.getbasetemp() / "blocks.csv"
    path.write_bytes(end.join(lines).encode())
    batches, read_csv = [], arro3.io.read_csv

    def recorded(*arguments, **options):
        batches.append(list(read_csv(*arguments, **options)))
        return batches[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arro3.io, "read_csv", recorded)
        plain = read(path, Options(skip_ragged=True))  # a text of so few blocks is left to `csv`
        assert not batches
        patch.setattr(encoding, "BLOCK", 800)
        quick = read(path, Options(skip_ragged=True))
    assert batches
    assert (fingerprint(quick.dataset), quick.skipped) == (fingerprint(plain.dataset), plain.skipped)


def test_lines_that_start_with_a_bare_label_need_the_option_that_their_refusal_names(opened):
    texts = [
        "see you",
        "win a prize, now",
        "at noon then",
        "free",
        "the keys are on the shelf",
        "call us today",
    ]
    content = "".join(f"{('ham', 'spam')[n % 2]} {text}\n" for n, text in enumerate(texts))
    for form in (content, content.replace(",", "")):
        with pytest.raises(Correctable, match="--separator first-space"):
            opened(form, "train.txt")
    dataset = opened(content, "train.txt", separator="first-space").dataset
    assert (bodies(dataset.items), dataset.classes) == (texts, ("ham", "spam"))


@pytest.mark.parametrize(
    "dialect",
    [{"quotechar": "'"}, {"escapechar": "\\", "doublequote": False}],
    ids=["apostrophes", "backslashes"],
)
def test_other_ways_of_quoting(opened, dialect):
    texts = [
        'a "fine" film, truly',
        "it's long, and slow",
        "not bad at all",
        "dull as a ditch",
        "see it twice",
    ]
    written = io.StringIO()
    csv.writer(written, **dialect).writerows([("text", "label"), *zip(texts, "ababa", strict=True)])
    assert bodies(opened(written.getvalue()).dataset.items) == texts


def test_apostrophes_round_a_few_texts_are_kept(opened):
    texts = [
        "'best film ever'",
        "a fine warm film",
        "'tis slow and dull",
        "the actors' fault",
        "see it twice",
    ]
    content = "text,label\n" + "".join(f"{text},{'ab'[n % 2]}\n" for n, text in enumerate(texts))
    assert bodies(opened(content).dataset.items) == texts


def test_a_number_sign_in_a_name_is_not_a_comment(opened):
    assert list(opened("# of rooms,kind\n1,a\n2,b\n2,a\n").dataset.layout.columns) == ["# of rooms"]
