"""Size limits on input. Each is checked before the memory for it is allocated."""

from dataclasses import dataclass

from core.base.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    scale: int = 1
    """Divisor that converts `most` to `unit`, such as 10⁹ for bytes shown as GB."""

    def __str__(self) -> str:
        return f"{self.most // self.scale:,} {self.unit}"

    def check(self, amount: int, subject: str = "It") -> None:
        if amount > self.most:
            raise self.refusal(subject)

    def refusal(self, subject: str = "It") -> "TooLarge":
        return TooLarge(f"{subject} has more than {self}, which is the limit.")


class TooLarge(InputError):
    """The input exceeds a size limit."""


_GB, _MB = 10**9, 10**6

FILE_SIZE = Limit(2 * _GB, "GB", _GB)
MAILBOX_SIZE = Limit(20 * _GB, "GB", _GB)  # read a message at a time, and attachments are not kept
UNPACKED_SIZE = Limit(2 * _GB, "GB when unpacked", _GB)
PARSED_SIZE = Limit(500 * _MB, "MB of JSON or sheets", _MB)  # parsed whole, at many times their size
LINE_LENGTH = Limit(100 * _MB, "MB in one line or message", _MB)
FILES = Limit(1_000_000, "files")
ROWS = Limit(5_000_000, "rows")
COLUMNS = Limit(20_000, "columns")
SPARSE_COLUMNS = Limit(2**20, "columns")  # of a SciPy matrix, whose zeros are no cells
CELLS = Limit(100_000_000, "cells")
SHEET_CELLS = Limit(20_000_000, "cells")  # a sheet is laid out whole, its empty cells too
CLASSES = Limit(1_000, "classes")
CATEGORIES = Limit(10_000, "categories")
SCORES = Limit(100_000_000, "scores")  # classes × training items
MODEL_SIZE = Limit(2 * _GB, "GB", _GB)  # what training holds for classes × features
PHOTOS = Limit(100_000, "photographs")
PICTURE_SIZE = Limit(64_000_000, "megapixels", 10**6)
ENCODED_TEXTS = Limit(100_000, "texts")
ENCODED_WORDS = Limit(3_000_000, "words")  # about ten minutes of encoding

LARGEST_NUMBER = 1e50
"""The largest magnitude allowed in a cell, so that squares of products of columns stay finite."""


def check_table(rows: int, columns: int) -> None:
    ROWS.check(rows)
    COLUMNS.check(columns)
    CELLS.check(rows * columns)
