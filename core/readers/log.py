"""What a reader gives back, and the log in which it records its guesses, warnings and skipped items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from core.base.errors import InputError
from core.base.formatting import counted, quoted
from core.base.frozen import Array, Frozen, replace
from core.data.dataset import Conventions, Dataset
from core.data.items import Items
from core.data.roles import ColumnRole
from core.features.novelty import Expected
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
        """Counts the skipped items by class. Those of no known class are counted under ""."""
        return Counter(item.label for item in self.skipped)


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


@dataclass
class ReadLog:
    """One log is passed to every step that reads an input."""

    options: Options
    """The user gave these options, and the rest are guessed."""
    expected: Expected | None = None
    """It is set when the input is read for a trained model."""
    strict: bool = False
    """A word in a number column is refused, where a file would get a gap and a warning."""
    format: str = ""
    files: list[str] = field(default_factory=list)
    """The paths of the files on the disk that were read."""
    in_force: dict[str, Any] = field(default_factory=dict)
    guesses: dict[str, str] = field(default_factory=dict)
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    roles: dict[str, ColumnRole] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    unlabelled: Sequence[str] = ()
    written_counts: dict[str, int] = field(default_factory=dict)
    columns: Sequence[Heading] = ()
    rows: Sequence[Sequence[str]] = ()
    lines: Sequence[int] = ()

    @property
    def conventions(self) -> Conventions:
        """An option that is given again replaces what training saved."""
        saved = self.expected.layout.conventions if self.expected else Conventions()
        options = self.options
        return Conventions(
            options.decimal or saved.decimal,
            options.rename or saved.rename,
            options.merge and saved.merge,
            options.bands or saved.bands,
        )

    @property
    def for_text(self) -> bool:
        return self.expected is not None and self.expected.layout.kind == "text"

    @property
    def model_columns(self) -> tuple[str, ...]:
        return (*self.expected.layout.columns, self.expected.layout.label) if self.expected else ()

    @property
    def model_classes(self) -> tuple[str, ...]:
        """The model's classes may also be written by the names that they had before renaming."""
        return (
            tuple(dict.fromkeys((*self.expected.classes, *self.conventions.rename))) if self.expected else ()
        )

    def mark_adjustable(self, *names: str) -> None:
        """Notes that these options bear on the file."""
        for option in names:
            self.in_force.setdefault(option, getattr(self.options, option))

    def decide(self, option: str, value: object, words: str | None = None) -> None:
        """Notes the value in force, which is a guess unless it was given."""
        self.in_force[option] = value
        if getattr(self.options, option) in (None, ()):
            self.guesses[option] = words or str(value)

    def warn(self, warning: str) -> None:
        self.warnings.append(warning)

    def skip(self, where: str, reason: str, label: str = "") -> None:
        self.skipped.append(Skipped(where, reason, label))

    def all_warnings(self) -> tuple[str, ...]:
        reasons: dict[str, list[Skipped]] = {}
        for item in self.skipped:
            reasons.setdefault(item.reason, []).append(item)
        return (*map(_summary, reasons.values()), *dict.fromkeys(self.warnings))

    def result(self, dataset: Dataset) -> LoadResult:
        return LoadResult(
            dataset, self.guesses, self.preview(), tuple(self.skipped), self.written_counts, self.unlabelled
        )

    def preview(self) -> Preview:
        return Preview(
            self.format,
            replace(self.options, **self.in_force),
            frozenset(self.in_force),
            self.choices,
            tuple(self.columns),
            tuple(map(tuple, self.rows[:PREVIEW_ROWS])),
            tuple(self.lines[:PREVIEW_ROWS]),
        )


def _summary(alike: list[Skipped]) -> str:
    where = alike[0].where + (f" and {len(alike) - 1:,} more" if alike[1:] else "")
    by_class = Counter(item.label for item in alike if item.label)
    classes = [f"{count:,} of {quoted(name)}" for name, count in by_class.items()]
    details = "; ".join(filter(None, (where, ", ".join(classes[:10]) + (", …" if classes[10:] else ""))))
    return f"Skipped {counted(len(alike), 'item')}: {alike[0].reason} ({details})."
