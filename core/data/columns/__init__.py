"""The types of a table's columns. Each says how its cells are read, shown, made into features and exported.

To add a type, add a module with a subclass of `ColumnType` to this folder. It is found from there.
"""

import pkgutil
from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from operator import or_
from typing import TYPE_CHECKING, TypeAlias

from core.data.columns.base import ColumnType, Feature, FeatureRules
from core.data.columns.category import Category
from core.data.columns.date import Date
from core.data.columns.number import Number

__all__ = ["TYPES", "AnyType", "Category", "ColumnType", "Date", "Feature", "FeatureRules", "Number"]


def _subclasses(base: type[ColumnType]) -> Iterator[type[ColumnType]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

TYPES = sorted(_subclasses(ColumnType), key=lambda each: each.__name__)
"""Every column type, in the order in which they are tried on a column's cells."""

if TYPE_CHECKING:
    AnyType: TypeAlias = ColumnType
else:
    AnyType = reduce(or_, TYPES)
