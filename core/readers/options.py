"""What the user can say about a file. Whatever is left out is guessed."""

from typing import Literal

import msgspec

from core.data.columns.base import DateOrder
from core.data.numbers import DecimalMark

Role = Literal["number", "category", "date", "text", "ignore"]
ClassSource = Literal["folder", "file", "gmail"]


class Options(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A column is given by its name, or by its number from 1."""

    label: str | None = None
    bands: tuple[float, ...] = ()
    """A numeric label is cut into classes at these values."""
    weight: str | None = None
    """This column says how many items each row counts for."""
    text: tuple[str, ...] = ()
    """These columns are joined into each text."""
    date: tuple[str, ...] = ()
    """These columns hold dates or times."""
    columns: dict[str, Role] = {}
    encoding: str | None = None
    name_encoding: str | None = None
    """The encoding of the names in a zip archive that does not declare it."""
    separator: str | None = None
    """One character, or "first-space". A space stands for any run of spaces and tabs."""
    quotes: bool | None = None
    """Quotes either enclose cells, as a spreadsheet writes them, or are plain text."""
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    """Whether 03/04/05 gives the day, the month or the year first."""
    keep_codes: bool = False
    """A number such as −999 stays a number, even where it looks like a code for a missing value."""
    header: int | None = None
    """This line, counted from 1, names the columns. It is 0 if none does."""
    sheet: str | None = None
    """A workbook's sheet is given by its name or its number."""
    file: str | None = None
    """This chooses one of several tables in a folder or an archive."""
    skip_ragged: bool = False
    """Skip and list the rows that have too few or too many cells, instead of refusing the file."""
    pixels: bool | None = None
    """Each row may be read as a square picture."""
    merge: bool = True
    """Merge labels, and categories, that are spellings of one name. Otherwise “NA” is a class too."""
    rename: dict[str, str] = {}
    """Classes that are given one name become one, and an empty name leaves the class out."""
    class_from: ClassSource | None = None
    gmail_labels: tuple[str, ...] = ()
    """With one, the class is whether a message has it. With more, it is the first of them that it has."""


GUESS = Options()
