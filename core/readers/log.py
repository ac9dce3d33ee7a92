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
    """The item's line, or its file's name."""
    reason: str
    label: str = ""


class Heading(msgspec.Struct, frozen=True):
    name: str
    role: Role | Literal["label", "weight"] | None = None
    """The column's role, or None if there is nothing for the user to choose."""


class Preview(msgspec.Struct, frozen=True):
    format: str
    options: Options
    """The options in force, both given and guessed."""
    adjustable: frozenset[str]
    """Names of the options that apply to this file."""
    choices: dict[str, tuple[str, ...]]
    """The possible values of `sheet`, `file`, `class_from`, `gmail_labels`, `text` and `rename`."""
    columns: tuple[Heading, ...]
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[int, ...]


class LoadResult(Frozen):
    """Labelled data, with an account of how its file was read."""

    dataset: Dataset
    guesses: dict[str, str]
    """A description of each guess, by the name of the option that was guessed."""
    preview: Preview
    skipped: tuple[Skipped, ...]
    written_counts: dict[str, int]
    """The number of kept items in each class, by its name before any renaming."""
    unlabelled: Sequence[str] = ()
    """The location of each item that has no label, such as "line 12"."""

    @property
    def options(self) -> Options:
        return self.preview.options

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.dataset.warnings

    def skipped_by_class(self) -> dict[str, int]:
        return Counter(item.label for item in self.skipped)


class Inputs(Frozen):
    """Items read for a trained model to score, with any labels, original columns and warnings."""

    items: Items
    labels: tuple[str, ...] | None
    """Each item's class, or "" for none. None if the input has no classes at all."""
    columns: dict[str, Sequence[str]]
    """The input's own columns as written, or its file names, with one cell per item."""
    cautions: tuple[str, ...] = ()
    """Warnings of things that may make a prediction wrong."""
    remarks: tuple[str, ...] = ()
    """Notes on harmless things, such as a column that the model does not use."""
    skipped: tuple[Skipped, ...] = ()
    preview: Preview | None = None
    files: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.items)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.cautions + self.remarks


class Correctable(InputError):
    """A reading error that other options may cure. It carries a preview of the file."""

    def __init__(self, message: str, preview: Preview) -> None:
        super().__init__(message)
        self.preview = preview


@dataclass
class Collection:
    """Items that do not come from a table, such as a folder's pictures or a mailbox's messages."""

    items: Items
    labels: list[str]
    columns: dict[str, Sequence[str]]
    """Columns that identify the items. The first gives each one's location, such as its file."""
    standard_test: Array | None = None


@dataclass
class ReadLog:
    """The shared state of reading one input: its options, and the guesses, warnings and skips so far."""

    options: Options
    expected: Expected | None = None
    """What the trained model expects, or None when training data is being read."""
    strict: bool = False
    """Whether a word in a numeric column is an error, and not a missing value with a warning."""
    spools: bool = False
    """Whether a large table goes to temporary files, and not to memory. Only one thread may then use it."""
    format: str = ""
    files: list[str] = field(default_factory=list)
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
        """The conventions saved in training, overridden by any options given now."""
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
        """The trained model's class names, and the names that they had before renaming."""
        return (
            tuple(dict.fromkeys((*self.expected.classes, *self.conventions.rename))) if self.expected else ()
        )

    def mark_adjustable(self, *names: str) -> None:
        """Record that these options apply to the file, so that the preview offers them."""
        for option in names:
            self.in_force.setdefault(option, getattr(self.options, option))

    def decide(self, option: str, value: object, words: str | None = None) -> None:
        """Record the value used for an option, and log it as a guess unless the user gave it."""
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
