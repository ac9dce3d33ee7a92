"""The `Dataset` of labelled and unlabelled items, and the layout that later inputs must follow."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import msgspec
import numpy as np

from core.base.frozen import Array, Frozen, replace
from core.data.bands import lowest_value
from core.data.columns import AnyType, Category, ColumnType, Number
from core.data.columns.base import ColumnKind
from core.data.identity import first_ids, joined_ids
from core.data.items import Items, Kind, SparseTable, Table
from core.data.provenance import Source
from core.data.roles import ColumnRole
from core.data.source import NO_ROW, SourceTable

NO_CLASS = ""
"""The class name of unlabelled items while they are mixed with labelled ones, as during editing."""


class Conventions(msgspec.Struct, frozen=True, omit_defaults=True):
    """How the training data was written. Every later input is read by the same conventions."""

    decimal: Literal[".", ","] | None = None
    rename: dict[str, str] = {}
    """New names for classes, by their names in the source. An empty name drops the class."""
    merge: bool = True
    """Whether names that differ only in case or spaces are one class or category."""
    bands: tuple[float, ...] = ()
    """The cut points at which a numeric label is divided into classes."""


class Layout(msgspec.Struct, frozen=True):
    """The kind of item, columns and conventions that an input must have to be scored by a model."""

    kind: Kind
    label: str
    columns: dict[str, ColumnKind | Literal["text"]]
    mail: bool = False
    conventions: Conventions = Conventions()
    types: dict[str, AnyType] = {}
    """The type of each column that is not a plain number or category, with its categories removed."""

    def type_of(self, column: str) -> ColumnType:
        return self.types.get(column) or (Category() if self.columns.get(column) == "category" else Number())

    def source_of(self, column: str) -> str:
        """The input column that is read for `column`: itself, or for a unit column, its amounts'."""
        source = self.types[column].source(column) if column in self.types else column
        return source if source in self.columns else column

    @property
    def input_columns(self) -> list[str]:
        return [column for column in self.columns if self.source_of(column) == column]

    @property
    def text_columns(self) -> list[str]:
        return [name for name, kind in self.columns.items() if kind == "text"]

    @property
    def table_columns(self) -> list[str]:
        return [name for name, kind in self.columns.items() if kind != "text"]


class Unlabelled(Frozen):
    """Items that have no class yet. They belong to no part of the split, and nothing is fitted on them."""

    items: Items = Table(())
    places: Array = np.zeros(0, np.intp)
    """Each item's position among the source's data rows, from 0."""
    source_rows: Array | None = None
    weights: Array | None = None

    def __len__(self) -> int:
        return len(self.places)


class Dataset(Frozen):
    """Items with their class labels, and what is known of where they came from.

    Get one from `load` or `from_items`. Programs may read `len()`, `kind`, `classes`, `class_counts()`,
    `warnings` and `len(dataset.unlabelled)`.

    >>> perceptory.load("iris").class_counts()
    {'setosa': 50, 'versicolor': 50, 'virginica': 50}
    """

    name: str
    items: Items
    labels: Array
    """int32: each item's index in `classes`."""
    classes: tuple[str, ...]
    label: str = "class"
    """The name of the label column."""
    text_columns: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    credit: str = ""
    bundled: bool = False
    """Whether it was loaded by a bundled set's name, which makes training on it textbook work."""
    standard_test: Array | None = None
    """bool: the items of a test part that came with the data."""
    taught: Array | None = None
    """bool: the items that the user added with “Teach as…”."""
    conventions: Conventions = Conventions()
    unlabelled: Unlabelled = Unlabelled()
    places: Array | None = None
    """Each labelled item's position among the source's data rows. None means 0, 1, 2…"""
    ids: Array | None = None
    """uint64: an identifier for each item, which survives edits. The window assigns these."""
    sources: tuple[Source, ...] = ()
    """The files or folders from which the items were read, which no output may overwrite."""
    roles: dict[str, ColumnRole] = {}
    """The roles of the source's columns, by name. The label and plain features have none."""
    source_table: SourceTable = SourceTable()
    """The source's cells as written. Only a saved experiment and the labelled data may hold them."""
    source_rows: Array | None = None
    """Each labelled item's row in `source_table`, which follows it through edits, or NO_ROW."""
    weights: Array | None = None
    """Each item's sample weight, used in training and in the metrics. Every weight is above 0."""

    picked: Array | None = None
    """bool: the items that the labelling queue picked for being hard, and that are thus no fair sample."""

    @classmethod
    def of(cls, name: str, items: Items, labels: Sequence[str], **details: Any) -> "Dataset":
        """Build a dataset from items and each item's class name."""
        classes = sorted_classes(labels)
        position = {label: i for i, label in enumerate(classes)}
        codes = np.fromiter(map(position.__getitem__, labels), np.int32, len(labels))
        return cls(name, items, codes, classes, **details)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def kind(self) -> Kind:
        return self.items.kind

    @cached_property
    def layout(self) -> Layout:
        columns: dict[str, ColumnKind | Literal["text"]] = dict.fromkeys(self.text_columns, "text")
        types = {}
        if isinstance(table := self.items.table, SparseTable):
            columns = dict.fromkeys(table.names, "number")
        else:
            columns |= {column.name: column.type.kind for column in table.columns}
            types = {c.name: c.type.with_categories(()) for c in table.columns if not c.type.is_plain}
        mail = getattr(self.items, "mail", False)
        return Layout(self.kind, self.label, columns, mail, self.conventions, types)

    @cached_property
    def column_names(self) -> list[str]:
        """Every column in the source's order, including those that were not read, and then added ones."""
        return list(dict.fromkeys([*self.source_table.names, *self.layout.columns]))

    def column_named(self, typed: str) -> str:
        """Resolve a column name in any case, or a number from 1, to the exact name. Else return `typed`."""
        names = self.column_names
        if typed in names:
            return typed
        alike = [name for name in names if name.casefold() == typed.strip().casefold()]
        if not alike and typed.isdecimal() and 1 <= int(typed) <= len(names):
            return names[int(typed) - 1]
        return alike[0] if alike else typed

    def is_feature(self, column: str) -> bool:
        return column not in self.roles or self.roles[column].is_feature

    def column_for(self, kind: str) -> str:
        """The name of the first column whose role is of this `kind`, or "" if there is none."""
        return next((name for name, role in self.roles.items() if role.kind == kind), "")

    def with_roles(self, roles: Mapping[str, ColumnRole]) -> "Dataset":
        return replace(self, roles={**self.roles, **roles}) if roles else self

    @property
    def left_out(self) -> dict[str, str]:
        """The reason for each column that was left out of the features automatically, by its name."""
        return {name: role.reason for name, role in self.roles.items() if role.reason and not role.is_feature}

    @property
    def noun(self) -> str:
        """What to call one item, such as "row", "point" or "email"."""
        if self.counted:
            return "item"
        layout = self.layout
        is_point = self.kind == "table" and list(layout.columns.values()) == ["number", "number"]
        return "point" if is_point else "email" if layout.mail else self.items.noun

    @property
    def known_places(self) -> Array:
        """Each labelled item's position in the source, ascending. Items added later come after the rest."""
        return np.arange(len(self)) if self.places is None else self.places

    @property
    def counted(self) -> bool:
        """Whether the source was a table of counts, each of whose rows gave several items."""
        return bool(self.column_for("weight") and (np.diff(self.known_places) == 0).any())

    @property
    def known_picked(self) -> Array:
        return np.zeros(len(self), bool) if self.picked is None else self.picked

    @property
    def known_source_rows(self) -> Array:
        return np.full(len(self), NO_ROW) if self.source_rows is None else self.source_rows

    def source_column(self, name: str) -> tuple[list[str], Array]:
        """The distinct cells of a column of `source_table`, and each labelled item's index among them.

        The cell is "" where the user added the item or edited the cell: `items` has its value then.
        """
        return self.source_table[name].coded(self.known_source_rows)

    def has_source_label(self) -> Array:
        """Boolean mask of the labelled items whose class is still the one read from the source."""
        table, rows = self.source_table, self.known_source_rows
        same = np.zeros(len(self), bool)
        if table.label == self.label:
            renamed = self.conventions.rename.values()
            position = {name: i for i, name in enumerate(self.classes) if name not in renamed}
            as_read = np.array([position.get(name, -1) for name in table.classes])
            known = (rows != NO_ROW) & (rows < len(table.labels))
            same[known] = as_read[table.labels[rows[known]]] == self.labels[known]
        return same

    def with_edited_cells(self, columns: Collection[str], rows: Array) -> "Dataset":
        """Record that these cells of these items are no longer as the source has them."""
        return replace(self, source_table=self.source_table.with_edits(columns, self.known_source_rows[rows]))

    @cached_property
    def known_ids(self) -> Array:
        """Each item's id, computed from its contents if none have been assigned."""
        return first_ids(self.items) if self.ids is None else self.ids

    def identified(self) -> "Dataset":
        """A copy with ids assigned, so that its items can be tracked through edits."""
        return replace(self, ids=self.known_ids) if self.ids is None else self

    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    def weights_of(self, rows: Array) -> Array | None:
        return None if self.weights is None else self.weights[rows]

    def with_classes(self, classes: Iterable[str]) -> "Dataset":
        return self.reclassed({name: name for name in (*self.classes, *classes)})

    def reclassed(self, names: Mapping[str, str]) -> "Dataset":
        """Rename, merge or add classes. `names` maps every class that stays or is added to its new name."""
        classes = sorted_classes(names.values())
        moved = np.array(
            [classes.index(names[old]) if old in names else -1 for old in self.classes], np.int32
        )
        return replace(self, classes=classes, labels=moved[self.labels])

    def take(self, rows: Array) -> "Dataset":
        return replace(
            self,
            items=self.items.take(rows),
            labels=self.labels[rows],
            places=np.sort(self.known_places[rows]),
            standard_test=None if self.standard_test is None else self.standard_test[rows],
            taught=None if self.taught is None else self.taught[rows],
            picked=None if self.picked is None else self.picked[rows],
            ids=None if self.ids is None else self.ids[rows],
            source_rows=None if self.source_rows is None else self.source_rows[rows],
            weights=self.weights_of(rows),
        )

    def without_blank_class(self) -> "Dataset":
        """Move the items of NO_CLASS out of the labelled items and into `unlabelled`."""
        if NO_CLASS not in self.classes:
            return self
        blank = self.labels == self.classes.index(NO_CLASS)
        rows = np.flatnonzero(blank)
        unlabelled = (
            Unlabelled(self.items.take(rows), self.known_places[rows], self.weights_of(rows))
            if len(rows)
            else Unlabelled()
        )
        unlabelled = replace(unlabelled, source_rows=self.known_source_rows[rows])
        labelled = replace(self.take(np.flatnonzero(~blank)), unlabelled=unlabelled)
        return labelled.reclassed({name: name for name in self.classes if name})

    def joined(self, other: "Dataset") -> "Dataset":
        """Append another dataset's items, which must be of the same kind, and merge the classes."""
        first, second = self.with_classes(other.classes), other.with_classes(self.classes)

        end = max(self.known_places.max(initial=-1), self.unlabelled.places.max(initial=-1)) + 1
        added = other.known_source_rows
        added = np.where(added == NO_ROW, NO_ROW, added + self.source_table.size)
        source_table = self.source_table.joined(other.source_table)

        def both(ours: Array | None, theirs: Array | None, default: float) -> Array | None:
            if ours is None and theirs is None:
                return None
            pairs = ((ours, len(self)), (theirs, len(other)))
            return np.concatenate([np.full(size, default) if own is None else own for own, size in pairs])

        return replace(
            first,
            items=self.items.joined(other.items),  # type: ignore[arg-type]
            labels=np.concatenate([first.labels, second.labels]),
            places=np.append(self.known_places, end + np.arange(len(other))),
            standard_test=both(self.standard_test, other.standard_test, False),
            taught=both(self.taught, other.taught, False),
            picked=both(self.picked, other.picked, False),
            weights=both(self.weights, other.weights, 1.0),
            ids=None if self.ids is None else joined_ids(self.ids, other.known_ids),
            source_table=source_table,
            source_rows=np.append(self.known_source_rows, added) if source_table.size else None,
        )


def sorted_classes(names: Iterable[str]) -> tuple[str, ...]:
    """Sort distinct class names by value if all are numbers or bands, and otherwise as text."""
    distinct = sorted(set(names))
    if all(re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", name) for name in distinct):
        distinct.sort(key=float)
    elif all(lowest_value(name) is not None for name in distinct if name):
        distinct.sort(key=lambda name: (bool(name), lowest_value(name) or 0))
    return tuple(distinct)
