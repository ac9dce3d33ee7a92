"""What comes back from a file: the data, and an account of how it was understood."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from core.base.errors import InputError
from core.base.frozen import Array, Frozen
from core.data.dataset import Dataset
from core.data.items import Items
from core.readers.options import Options, Role

PREVIEW_ROWS = 100

Known = Mapping[str, Sequence[str]]


class Skipped(msgspec.Struct, frozen=True, gc=False):
    where: str
    """A line, or a file's name."""
    reason: str
    label: str = ""
    """Its class, if that is known."""


class Heading(msgspec.Struct, frozen=True):
    name: str
    role: Role | Literal["label"] | None = None
    """None where there is nothing to choose."""


class Preview(msgspec.Struct, frozen=True):
    format: str
    options: Options
    """With the guesses filled in."""
    adjustable: frozenset[str]
    """The options that bear on this file."""
    choices: dict[str, tuple[str, ...]]
    """What the file offers for `sheet`, `file`, `class_from`, `gmail_labels` and `rename`."""
    columns: tuple[Heading, ...]
    rows: tuple[tuple[str, ...], ...]
    """The first rows, as they stand in the file."""
    lines: tuple[int, ...]
    """Where each of those rows is."""


class LoadResult(Frozen):
    dataset: Dataset
    guesses: dict[str, str]
    """Each option that was guessed, with the guess in words."""
    preview: Preview
    skipped: tuple[Skipped, ...]
    written_counts: dict[str, int]
    """The items kept of each class, under the name that it had before any renaming."""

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
    """Each item's class, or "" for an item without one; None if the file has no classes."""
    columns: dict[str, Sequence[str]]
    """The input's own columns as written, or its file names: one cell per item."""
    warnings: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    preview: Preview | None = None
    """How the file was read, if they came from one."""

    def __len__(self) -> int:
        return len(self.items)


class Correctable(InputError):
    """The file could not be read this way, but other options may do."""

    def __init__(self, message: str, preview: Preview) -> None:
        super().__init__(message)
        self.preview = preview


@dataclass
class Collection:
    """Items that do not come from a table."""

    items: Items
    labels: list[str]
    """Empty for an item with no class."""
    columns: dict[str, Sequence[str]]
    """What tells the items apart. The first column says where each is."""
    standard_test: Array | None = None


def by_class(skipped: Iterable[Skipped]) -> dict[str, int]:
    """Items of no known class are counted under ""."""
    return dict(Counter(item.label for item in skipped))
