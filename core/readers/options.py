"""The options for reading a file. Whatever the user leaves out is guessed."""

from typing import Literal

import msgspec

from core.data.columns.base import DateOrder
from core.data.numbers import DecimalMark

Role = Literal["number", "category", "date", "text", "ignore"]
PictureKind = Literal["photographs", "drawings"]
ClassSource = Literal["folder", "file", "gmail"]


class Options(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The user's options for reading a file. A column is given by its name, or by its number from 1."""

    label: str | None = None
    bands: tuple[float, ...] = ()
    weight: str | None = None
    text: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    columns: dict[str, Role] = {}
    encoding: str | None = None
    name_encoding: str | None = None
    """The encoding of the names in a zip archive that does not declare it."""
    separator: str | None = None
    """One character, or "first-space". A space stands for any run of spaces and tabs."""
    quotes: bool | None = None
    """Whether quotes enclose cells, as a spreadsheet writes them, or are plain text."""
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    """Whether 03/04/05 gives the day, the month or the year first."""
    keep_codes: bool = False
    """Whether to keep numbers such as −999 that look like codes for a missing value."""
    header: int | None = None
    """The line number of the header, from 1, or 0 if there is none."""
    sheet: str | None = None
    file: str | None = None
    """Which of several tables in a folder or an archive to read."""
    skip_ragged: bool = False
    """Skip and list the rows that have too few or too many cells, instead of refusing the file."""
    pixels: bool | None = None
    """Whether to read each row as the pixels of a square picture."""
    pictures: PictureKind | None = None
    """Whether picture files are photographs, which stay in colour, or drawings, which are read as ink."""
    merge: bool = True
    """Merge labels, and categories, that are spellings of one name. Otherwise “NA” is a class too."""
    rename: dict[str, str] = {}
    """New names for classes. Those given one name are merged, and an empty name drops the class."""
    class_from: ClassSource | None = None
    gmail_labels: tuple[str, ...] = ()
    """Gmail labels to use as classes: one against the rest, or of several the first that a message has."""


GUESS = Options()
