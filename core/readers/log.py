"""The record that the readers keep of their guesses, their warnings and the items that they skip."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from core.base.formatting import counted, quoted
from core.base.frozen import replace
from core.data.dataset import Conventions, Dataset
from core.data.roles import ColumnRole
from core.features.novelty import Expected
from core.readers.options import Options
from core.readers.results import PREVIEW_ROWS, Heading, LoadResult, Preview, Skipped, by_class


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
    classes = [f"{count:,} of {quoted(name)}" for name, count in by_class(alike).items() if name]
    details = "; ".join(filter(None, (where, ", ".join(classes[:10]) + (", …" if classes[10:] else ""))))
    return f"Skipped {counted(len(alike), 'item')}: {alike[0].reason} ({details})."
