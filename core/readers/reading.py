"""What comes back from a file: the data, and an account of how it was understood."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from core.base.errors import InputError
from core.base.formatting import counted, quoted
from core.base.frozen import Array, Frozen, replace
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


class Reading(Frozen):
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


@dataclass
class Findings:
    """The account that the readers keep as they go."""

    given: Options
    expected: tuple[str, ...] | None = None
    """When reading for a trained model, the names of its columns."""
    for_text: bool = False
    """That model reads text."""
    classes: tuple[str, ...] = ()
    """That model's classes, if they are known."""
    format: str = ""
    resolved: dict[str, Any] = field(default_factory=dict)
    guesses: dict[str, str] = field(default_factory=dict)
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    written_counts: dict[str, int] = field(default_factory=dict)
    columns: Sequence[Heading] = ()
    rows: Sequence[Sequence[str]] = ()
    lines: Sequence[int] = ()

    def offer(self, *options: str) -> None:
        """Notes that these options bear on the file."""
        for option in options:
            self.resolved.setdefault(option, getattr(self.given, option))

    def settle(self, option: str, value: object, words: str | None = None) -> None:
        """Notes the value in force, which is a guess unless it was given."""
        self.resolved[option] = value
        if getattr(self.given, option) in (None, ()):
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

    def preview(self) -> Preview:
        return Preview(
            self.format,
            replace(self.given, **self.resolved),
            frozenset(self.resolved),
            self.choices,
            tuple(self.columns),
            tuple(map(tuple, self.rows[:PREVIEW_ROWS])),
            tuple(self.lines[:PREVIEW_ROWS]),
        )


def by_class(skipped: Iterable[Skipped]) -> dict[str, int]:
    """Items of no known class are counted under ""."""
    return dict(Counter(item.label for item in skipped))


def _summary(alike: list[Skipped]) -> str:
    where = alike[0].where + (f" and {len(alike) - 1:,} more" if alike[1:] else "")
    classes = [f"{count:,} of {quoted(name)}" for name, count in by_class(alike).items() if name]
    details = "; ".join(filter(None, (where, ", ".join(classes[:10]) + (", …" if classes[10:] else ""))))
    return f"Skipped {counted(len(alike), 'item')}: {alike[0].reason} ({details})."
