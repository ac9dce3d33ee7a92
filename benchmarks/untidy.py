"""Generated tables on which exported code must agree with the app: untidy ones, and ones with awkward names.

Each cell is made twice: as a person would write it in a file, and as a database would store it.
"""

import csv
import math
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

BLANKS = ("", "", "?")
NOT_NUMBERS = (*BLANKS, "NA", "n/a", "-", "#DIV/0!", "unknown")


class Column(NamedTuple):
    cells: list
    """Strings, as the file has them."""
    kind: str = "text"
    """The type in which a database would store them."""
    values: list | None = None
    """The stored values, unless they are the cells."""


class Table(NamedTuple):
    columns: dict
    labels: list
    trained_on: int
    """Only this many rows are in the training file. All are scored."""
    options: dict
    """What `core.load` is told."""
    separator: str = ","
    label: str = "class"

    def write(self, path, rows=None):
        with open(path, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter=self.separator)
            writer.writerow([*self.columns, self.label])
            cells = zip(*(column.cells for column in self.columns.values()), self.labels, strict=True)
            writer.writerows(list(cells)[:rows])
        return path

    def stored(self, natively):
        """Each column's type and values in a database, the label's included."""
        columns = self.columns | {self.label: Column(self.labels)}
        return {
            name: (own.kind, own.values) if natively and own.values else ("text", own.cells)
            for name, own in columns.items()
        }


# Each function below picks one way of writing a column. It returns the column's type in a database, the
# cells that stand for a gap, and a function from a number between 0 and 1 to a cell and its stored value.


def _written(value, decimal, places=2, group=""):
    return f"{value:,.{places}f}".translate({ord(","): group, ord("."): decimal})


def plain_numbers(random, decimal):
    kind = random.choice(("double", "float", "decimal"))
    group = random.choice(("", " ", "\xa0", "'", "," if decimal == "." else "."))
    negative = random.choice(("-{}", "−{}", "({})", "{}-"))

    def cell(u):
        value = round(9000 * u - 2000, 2)
        text = _written(abs(value), decimal, 2, group)
        return negative.format(text) if value < 0 else text, Decimal(
            str(value)
        ) if kind == "decimal" else value

    return kind, NOT_NUMBERS, cell


def small_numbers(random, decimal):
    form = random.choice(("{:.3f}", "{:.3e}", " {:+.3f} "))
    return (
        "double",
        NOT_NUMBERS,
        lambda u: (form.format(9 * u).replace(".", decimal), float(form.format(9 * u))),
    )


def numbers_with_a_code(random, decimal):
    def cell(u):
        value = -999 if random.random() < 0.15 else int(40 * u)
        return str(value), value

    return "integer", BLANKS, cell


def percentages(random, decimal):
    sign = random.choice(("%", " %"))
    return "double", NOT_NUMBERS, lambda u: (_written(90 * u, decimal, 1) + sign, round(90 * u, 1) / 100)


def money(random, decimal):
    form = random.choice(("${}", "{} €", "EUR {}", "R$ {}", "{} kr.", "£ {}"))
    group = "," if decimal == "." else "."
    return (
        "double",
        NOT_NUMBERS,
        lambda u: (form.format(_written(5000 * u, decimal, 2, group)), round(5000 * u, 2)),
    )


def mixed_money(random, decimal):
    forms = random.choice((("${}", "€{}", "{} USD"), ("{} DR", "{} CR", "{}cr")))
    return "text", NOT_NUMBERS, lambda u: (random.choice(forms).format(_written(900 * u, decimal)), None)


def amounts(random, decimal):
    small, large = random.choice(((" g", " kg"), ("m", " KM"), ("", "k"), (" µg", " mg"), (" ml", " L")))

    def cell(u):
        if u < 0.8:
            return f"{int(1200 * u)}{small}", int(1200 * u)
        return _written(5 * u, decimal, 1) + large, round(5 * u, 1) * 1000

    return "double", NOT_NUMBERS, cell


def limits(random, decimal):
    unit = random.choice(("", " mg/dL", " m²", " °C"))

    def cell(u):
        if not 0.1 < u < 0.9:
            return (f"<2{unit}", 1) if u < 0.5 else (random.choice((">18", "≥ 18", "18+")) + unit, 18)
        return _written(20 * u, decimal, 1) + unit, round(20 * u, 1)

    return "double", NOT_NUMBERS, cell


def days(random, decimal):
    form = random.choice(
        ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%A, %B %d, %Y", "%Y/%m/%d")
    )

    def cell(u):
        day = date(2023, 11, 1) + timedelta(int(200 * u))
        return day.strftime(form), day

    return "date", (*NOT_NUMBERS, "2021-02-30"), cell


def moments(random, decimal):
    form = random.choice(
        ("%Y-%m-%d %H:%M:00", "%Y-%m-%dT%H:%M:00.000Z", "%d/%m/%Y %H:%M", "%b %d %Y %I:%M %p")
    )

    def cell(u):
        moment = datetime(2019, 12, 1) + timedelta(int(120 * u), minutes=random.randrange(9 * 60, 14 * 60))
        return moment.strftime(form), moment

    return "timestamp", NOT_NUMBERS, cell


def days_as_numbers(random, decimal):
    return days(random, decimal)


def clock_times(random, decimal):
    form = random.choice(("%H:%M", "%H:%M:00", "%I:%M %p"))

    def cell(u):
        own = time(10 + int(6 * u), random.randrange(60))
        return own.strftime(form), own

    return "time", NOT_NUMBERS, cell


def durations(random, decimal):
    low, high = random.choice(((0, 18_000), (0, 300_000), (-100_000, 200_000)))

    def cell(u):
        own = timedelta(seconds=low + int((high - low) * u))
        return str(own), own

    return "interval", NOT_NUMBERS, cell


def towns(random, decimal):
    names = ("Paris", "Zürich", "São Paulo", "Москва", "L'Aquila", "İzmir", "Αθήνας", "New York", "東京")
    slips = (
        *(str.upper, str.lower, " {} ".format, "{}.".format, "{}\t".format),
        *(lambda name, new=new: name.replace(" ", new) for new in ("\xa0", "  ")),
        lambda name: name.replace("'", "’"),
        lambda name: unicodedata.normalize("NFD", name),
    )

    def cell(u):
        name = names[int(u * len(names))] if random.random() < 0.9 else f"Hamlet {random.randrange(30)}"
        return random.choice(slips)(name) if random.random() < 0.4 else name, None

    return "text", BLANKS, cell


def genotypes(random, decimal):
    return "text", BLANKS, lambda u: (("AA", "Aa", "aa")[int(3 * u)], None)


def flags(random, decimal):
    words = random.choice((("False", "True"), ("no", "yes"), ("N", "Y"), ("0", "1"), ("FALSCH", "WAHR")))
    return random.choice(("boolean", "integer")), BLANKS, lambda u: (words[u > 0.5], u > 0.5)


def codes(random, decimal):
    names = random.choice((("01730", "02139", "10115", "00501"), ("1", "2", "3", "10000000")))
    return random.choice(("double", "integer")), BLANKS, lambda u: (names[int(4 * u)], int(names[int(4 * u)]))


KINDS = (
    *(plain_numbers, small_numbers, numbers_with_a_code, percentages, money, mixed_money, amounts, limits),
    *(days, moments, days_as_numbers, clock_times, durations, towns, genotypes, flags, codes),
)


def untidy_table(seed, rows=240):
    """A column of every kind, each of which tells something of the class."""
    random, columns = Random(seed), {}
    decimal, classes = random.choice(".,"), random.choice((2, 3))
    labels = [random.randrange(classes) for _ in range(rows)]
    for maker in KINDS:
        kind, gaps, cell = maker(random, decimal)
        convert = {"double": float, "integer": int}.get(kind, lambda value: value)
        nothing = (None, math.nan) if kind in ("double", "float") else (None,)
        cells, values = [], []
        for label in labels:
            text, value = cell(0.15 * label / classes + 0.85 * random.random())
            is_missing = random.random() < 0.08
            cells.append(random.choice(gaps) if is_missing else text)
            values.append(random.choice(nothing) if is_missing else convert(value))
        columns[maker.__name__.replace("_", " ")] = Column(cells, kind, None if kind == "text" else values)
    options = {"label": "class", "columns": {"codes": "category", "days as numbers": "number"}}
    return Table(columns, ["abc"[y] for y in labels], rows * 3 // 4, options, ";" if decimal == "," else ",")


def _cycled(columns, /, classes=("no", "yes"), label="class", rows=60, separator=",", **options):
    """A table in which the class and every column repeat their few values in step."""

    def repeated(values):
        return values and [values[row % len(values)] for row in range(rows)]

    columns = {name: Column(repeated(c.cells), c.kind, repeated(c.values)) for name, c in columns.items()}
    return Table(columns, repeated(classes), rows, {"label": label, **options}, separator, label)


def awkward_tables():
    """Small tables, by what is awkward in each."""
    number = Column(["1", "7", "2", "9"], "integer", [1, 7, 2, 9])
    as_category, as_number = {"columns": {"x": "category"}}, {"columns": {"x": "number"}}
    hostile = ['a"; --', "b'); DROP TABLE items; --", "c` \\ '''{{ d }} %s ?\ne"]
    cyrillic = "Очень длинное название одного из классов номер "
    spellings = [
        "Paris",
        "Zürich",
        "PARIS",
        "Zu\u0308rich",
        ">50K",
        "Le\xa0Mans",
        ">50K.",
        "Le Mans",
        "paris",
        "ZÜRICH",
    ]
    some_days = [date(2020, 1, 1), date(2020, 9, 5), date(2020, 2, 29), date(2020, 11, 30)]
    return {
        "True and False": _cycled({"x": Column(["False", "True"], "boolean", [False, True])}),
        "yes and no": _cycled({"x": Column(["no", "yes"], "boolean", [False, True])}),
        "codes as doubles": _cycled(
            {"x": Column(list("1232"), "double", [1.0, 2.0, 3.0, 2.0])}, **as_category
        ),
        "leading zeros": _cycled({"x": Column(["01730", "02139"], "integer", [1730, 2139])}, **as_category),
        "merged spellings": _cycled({"x": Column(spellings)}),
        "dates as numbers": _cycled({"x": Column(list(map(str, some_days)), "date", some_days)}, **as_number),
        "NaN": _cycled({"x": Column(["1", "9", "NaN", "8"], "double", [1.0, 9.0, math.nan, 8.0])}),
        "a decimal comma": _cycled(
            {
                "x": Column(
                    ["1,234", "2.500,5", "1,25", "1.800"],
                    "decimal",
                    [*map(Decimal, ("1.234", "2500.5", "1.25", "1800"))],
                )
            },
            separator=";",
        ),
        "double spaces": _cycled({"unit  price": number}),
        "130 classes": _cycled(
            {"x": Column([f"k{n}" for n in range(130)])}, [f"c{n}" for n in range(130)], rows=650
        ),
        "long names": _cycled({cyrillic[:29]: number}, [cyrillic + "один", cyrillic + "два"]),
        "classes that differ in case": _cycled({"x": number}, ["Aa", "aa"]),
        "the query's own names": _cycled(
            dict.fromkeys(("item", "input_row", "value", "score_1", "features", "P(no)"), number),
            label="verdict",
        ),
        "a variable of Spark's": _cycled({"x": Column(["${x}", "${env:HOME}"])}, ["${a}", "${env:HOME}"]),
        "quotes": _cycled({hostile[0]: Column([*hostile, *hostile[::2], "d"]), hostile[1]: number}, hostile),
    }
