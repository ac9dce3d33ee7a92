"""Labelled items, and those that await a label."""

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
"""Unlabelled items have this class while they stand among the others, as in a sheet that is being edited."""


class Conventions(msgspec.Struct, frozen=True, omit_defaults=True):
    """How the training data was written. Every later input is read by the same conventions."""

    decimal: Literal[".", ","] | None = None
    """The mark is None if no cell called for one."""
    rename: dict[str, str] = {}
    """These classes were given new names. An empty name leaves the class out."""
    merge: bool = True
    """Whether names that differ only in case or spaces are one class or category."""
    bands: tuple[float, ...] = ()
    """A numeric label is cut into classes at these values."""


class Layout(msgspec.Struct, frozen=True):
    """What other files must look like to go through the same model."""

    kind: Kind
    label: str
    columns: dict[str, ColumnKind | Literal["text"]]
    mail: bool = False
    conventions: Conventions = Conventions()
    types: dict[str, AnyType] = {}
    """The types that are more than a plain number or category, without any categories."""

    def type_of(self, column: str) -> ColumnType:
        return self.types.get(column) or (Category() if self.columns.get(column) == "category" else Number())

    def source_of(self, column: str) -> str:
        """The input's column that is read for this one. It is another for a column of amounts' units."""
        source = self.types[column].source(column) if column in self.types else column
        return source if source in self.columns else column

    @property
    def input_columns(self) -> list[str]:
        """The columns that an input must have."""
        return [column for column in self.columns if self.source_of(column) == column]

    @property
    def text_columns(self) -> list[str]:
        return [name for name, kind in self.columns.items() if kind == "text"]

    @property
    def table_columns(self) -> list[str]:
        """The columns that are not text, whether or not they stand beside a text."""
        return [name for name, kind in self.columns.items() if kind != "text"]


class Unlabelled(Frozen):
    """Items that have no class yet. They belong to no part of the split, and nothing is fitted on them."""

    items: Items = Table(())
    places: Array = np.zeros(0, np.intp)
    """Each item's place among the source's rows of data, from 0."""
    source_rows: Array | None = None
    """As in `Dataset`."""
    weights: Array | None = None

    def __len__(self) -> int:
        return len(self.places)


class Dataset(Frozen):
    name: str
    items: Items
    labels: Array
    """int32 positions in `classes`."""
    classes: tuple[str, ...]
    label: str = "class"
    """The name of the label column."""
    text_columns: tuple[str, ...] = ()
    """The columns that were joined into each text."""
    warnings: tuple[str, ...] = ()
    credit: str = ""
    bundled: bool = False
    """A program loaded it by a bundled set's name, so training on it is textbook work."""
    standard_test: Array | None = None
    """bool: the items of a test part that came with the data."""
    taught: Array | None = None
    """bool: the items that the user added with “Teach as…”."""
    conventions: Conventions = Conventions()
    unlabelled: Unlabelled = Unlabelled()
    places: Array | None = None
    """Each labelled item's place among the source's rows of data, unless those are simply 0, 1, 2…"""
    ids: Array | None = None
    """uint64: a number for each item, which follows it through edits. The window gives these."""
    sources: tuple[Source, ...] = ()
    """The items were read from these files or folders, which no output may replace."""
    roles: dict[str, ColumnRole] = {}
    """The roles of the source's columns, by name. The label and plain features have none."""
    source_table: SourceTable = SourceTable()
    """The source's cells as written. Only a saved experiment and the labelled data may hold them."""
    source_rows: Array | None = None
    """Each labelled item's row in `source_table`, which follows it through edits, or NO_ROW."""
    weights: Array | None = None
    """How many items each one counts for, in training and in the figures. Every weight is above 0."""

    picked: Array | None = None
    """bool: the items that the labelling queue picked for being hard, and that are thus no fair sample."""

    @classmethod
    def of(cls, name: str, items: Items, labels: Sequence[str], **details: Any) -> "Dataset":
        """From each item's class name."""
        classes = sorted_classes(labels)
        position = {label: i for i, label in enumerate(classes)}
        codes = np.fromiter(map(position.__getitem__, labels), np.int32, len(labels))
        return cls(name, items, codes, classes, **details)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def kind(self) -> Kind:
        return self.items.kind

    @property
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
        """The column that a user means by a name in any case, or by a number from 1. Otherwise, `typed`."""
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
        """The name of the first column with this role, or "" if there is none."""
        return next((name for name, role in self.roles.items() if role.kind == kind), "")

    def with_roles(self, roles: Mapping[str, ColumnRole]) -> "Dataset":
        return replace(self, roles={**self.roles, **roles})

    @property
    def left_out(self) -> dict[str, str]:
        """The reason why each column that is no feature was left out, unless the user left it out."""
        return {name: role.reason for name, role in self.roles.items() if role.reason and not role.is_feature}

    @property
    def noun(self) -> str:
        """What to call one item."""
        if self.counted:
            return "item"
        layout = self.layout
        is_point = self.kind == "table" and list(layout.columns.values()) == ["number", "number"]
        return "point" if is_point else "email" if layout.mail else self.items.noun

    @property
    def known_places(self) -> Array:
        """The places, in rising order. An item that was added later has one after all of the source's."""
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
        """The distinct cells of a column of `source_table`, and each labelled item's position among them.

        The cell is "" where the user added the item or edited the cell: `items` has its value then.
        """
        return self.source_table[name].coded(self.known_source_rows)

    def has_source_label(self) -> Array:
        """Whether each labelled item still has the class that its cell in the source spells."""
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
        """The ids, or those that the items would be given."""
        return first_ids(self.items) if self.ids is None else self.ids

    def identified(self) -> "Dataset":
        """Gives the dataset with ids, so that its items can be told apart after any edit."""
        return replace(self, ids=self.known_ids) if self.ids is None else self

    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    def weights_of(self, rows: Array) -> Array | None:
        return None if self.weights is None else self.weights[rows]

    def with_classes(self, classes: Iterable[str]) -> "Dataset":
        """The same items, with these classes known as well."""
        return self.reclassed({name: name for name in (*self.classes, *classes)})

    def reclassed(self, names: Mapping[str, str]) -> "Dataset":
        """`names` gives the new name of every class that stays or is added."""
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
        """Gives the dataset with the items of NO_CLASS as its unlabelled ones."""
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
        """With the other's items, which are of the same kind, after its own."""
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
    """By value if all are numbers or bands, so that −1 comes before +1 and 9 before 10; else as text."""
    distinct = sorted(set(names))
    if all(re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", name) for name in distinct):
        distinct.sort(key=float)
    elif all(lowest_value(name) is not None for name in distinct if name):
        distinct.sort(key=lambda name: (bool(name), lowest_value(name) or 0))
    return tuple(distinct)
