"""What a reader gives back: the data, and how it was understood."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from core.base.errors import InputError
from core.base.frozen import Array, Frozen
from core.data.dataset import Dataset
from core.data.items import Items
from core.readers.options import Options, Role

PREVIEW_ROWS = 100


class Skipped(msgspec.Struct, frozen=True, gc=False):
    where: str
    """This is a line, or a file's name."""
    reason: str
    label: str = ""
    """The item's class is given if it is known."""


class Heading(msgspec.Struct, frozen=True):
    name: str
    role: Role | Literal["label", "weight"] | None = None
    """The role is None where there is nothing to choose."""


class Preview(msgspec.Struct, frozen=True):
    format: str
    options: Options
    """The options in force include the guesses."""
    adjustable: frozenset[str]
    """These are the names of the options that bear on this file."""
    choices: dict[str, tuple[str, ...]]
    """The file offers these values for `sheet`, `file`, `class_from`, `gmail_labels`, `text` and `rename`."""
    columns: tuple[Heading, ...]
    rows: tuple[tuple[str, ...], ...]
    """The first rows are kept as they stand in the file."""
    lines: tuple[int, ...]
    """Each of those rows starts on this line."""


class LoadResult(Frozen):
    """Labelled data, with an account of how its file was read."""

    dataset: Dataset
    guesses: dict[str, str]
    """For each option that was guessed, this gives the guess in words."""
    preview: Preview
    skipped: tuple[Skipped, ...]
    written_counts: dict[str, int]
    """The kept items are counted by class, under the names that they had before any renaming."""
    unlabelled: Sequence[str] = ()
    """Each says where an item with no label stands."""

    @property
    def options(self) -> Options:
        return self.preview.options

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.dataset.warnings

    def skipped_by_class(self) -> dict[str, int]:
        return by_class(self.skipped)


class Inputs(Frozen):
    """Items for a trained model."""

    items: Items
    labels: tuple[str, ...] | None
    """An item without a class has "". The whole is None if the input has no classes."""
    columns: dict[str, Sequence[str]]
    """These are the input's own columns as written, or its file names, with one cell per item."""
    cautions: tuple[str, ...] = ()
    """Each tells of something that may make a verdict wrong."""
    remarks: tuple[str, ...] = ()
    """Each tells of something harmless, such as a column that the model does not use."""
    skipped: tuple[Skipped, ...] = ()
    preview: Preview | None = None
    """Items that did not come from a file have no preview."""
    files: tuple[str, ...] = ()
    """The paths of the files on the disk that were read."""

    def __len__(self) -> int:
        return len(self.items)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.cautions + self.remarks


class Correctable(InputError):
    """The file could not be read this way, but other options may do."""

    def __init__(self, message: str, preview: Preview) -> None:
        super().__init__(message)
        self.preview = preview


@dataclass
class Collection:
    """Items that do not come from a table, such as a folder's pictures or a mailbox's messages."""

    items: Items
    labels: list[str]
    """An item with no class has an empty label."""
    columns: dict[str, Sequence[str]]
    """These columns tell the items apart, and the first says where each is."""
    standard_test: Array | None = None


def by_class(skipped: Iterable[Skipped]) -> dict[str, int]:
    """Counts skipped items by class. Those of no known class are counted under ""."""
    return dict(Counter(item.label for item in skipped))
